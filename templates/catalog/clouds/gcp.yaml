# The keys are explained in src/catalog/cloud.rs and authentication.rs.
name: gcp
title: GCP
package: provider-family-gcp
group: gcp.upbound.io
namespacedGroup: gcp.m.upbound.io
namespacedSince: 2
accounts:
  noun: project
  regionKey: region
  defaultRegion: europe-west1
  needs: {project: GCP project ID}
  configFields: {project: projectID}
  idKey: project
  terraformProvider: google
  terraformIdSetting: project
  credentialsFormat: gcp-key
  auth:
    secret:
      allows: [secretName, secretNamespace, secretKey]
    workload-identity:
      needs: {serviceAccount: Its service account}
      cluster: {method: "GCP `workload-identity`", hosts: [gke]}
services:
  default: storage
  everyMajor: [accesscontextmanager, activedirectory, alloydb, apigee, appengine, artifact, beyondcorp, bigquery,
    bigtable, binaryauthorization, certificatemanager, cloud, cloudbuild, cloudfunctions, cloudfunctions2,
    cloudplatform, cloudrun, cloudscheduler, cloudtasks, composer, compute, container, containeranalysis,
    containerattached, containeraws, containerazure, datacatalog, dataflow, datafusion, datalossprevention, dataplex,
    dataproc, datastream, dialogflowcx, dns, documentai, essentialcontacts, eventarc, filestore, firebaserules, gke,
    gkehub, healthcare, iam, iap, identityplatform, kms, logging, memcache, mlengine, monitoring, networkconnectivity,
    networkmanagement, networksecurity, networkservices, notebooks, orgpolicy, osconfig, oslogin, privateca, pubsub,
    redis, secretmanager, servicenetworking, sourcerepo, spanner, sql, storage, storagetransfer, tags, vertexai,
    vpcaccess, workflows]
  someMajors:
    - first: 1
      last: 1
      names: [datastore]
    - first: 1
      last: 2
      names: [tpu]
    - first: 2
      names: [cloudidentity, cloudquotas, developerconnect, gemini, memorystore, modelarmor]
    - first: 3
      names: [firestore]
