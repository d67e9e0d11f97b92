description: A private S3 bucket
cloud: aws
service: s3
cloudName:
  isGlobal: true
example: {}
