description: A private Cloud Storage bucket
cloud: gcp
service: storage
cloudName:
  isGlobal: true
example: {}
