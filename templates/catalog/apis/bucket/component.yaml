description: A private bucket, or on Azure a storage account
clouds:
  aws: [s3]
  azure: [storage]
  gcp: [storage]
functions: [patch-and-transform, go-templating]
writeOnce: true
