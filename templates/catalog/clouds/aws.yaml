# The keys are explained in src/catalog/cloud.rs and authentication.rs.
name: aws
title: AWS
package: provider-family-aws
group: aws.upbound.io
namespacedGroup: aws.m.upbound.io
namespacedSince: 2
accounts:
  noun: account
  regionKey: region
  defaultRegion: eu-central-1
  # An account's ID is part of a role's ARN, which src/platform/clouds/aws.rs finds.
  terraformProvider: aws
  terraformIdSetting: role_arn
  credentialsFormat: aws-ini
  auth:
    secret:
      allows: [secretName, secretNamespace, secretKey, roleArn]
    irsa:
      needs: {roleArn: Its role's ARN}
      cluster: {method: "AWS `irsa`", hosts: [eks]}
    pod-identity:
      allows: [roleArn]
      # A pod has one identity, from which an environment's role is assumed.
      environmentNeeds: [roleArn]
      cluster: {method: "AWS `pod-identity`", hosts: [eks], eksAddon: eks-pod-identity-agent}
    web-identity:
      needs: {roleArn: Its role's ARN}
      cluster: {method: "AWS `web-identity`", hosts: [eks, aks, gke]}
services:
  default: s3
  everyMajor: [accessanalyzer, account, acm, acmpca, amp, amplify, apigateway, apigatewayv2, appautoscaling,
    appconfig, appflow, appintegrations, applicationinsights, appmesh, apprunner, appstream, appsync, athena,
    autoscaling, autoscalingplans, backup, batch, bedrock, bedrockagent, budgets, ce, chime, cloud9, cloudcontrol,
    cloudformation, cloudfront, cloudsearch, cloudtrail, cloudwatch, cloudwatchevents, cloudwatchlogs, codeartifact,
    codecommit, codeguruprofiler, codepipeline, codestarconnections, codestarnotifications, cognitoidentity,
    cognitoidp, configservice, connect, cur, dataexchange, datapipeline, datasync, dax, deploy, detective, devicefarm,
    directconnect, dlm, dms, docdb, ds, dynamodb, ec2, ecr, ecrpublic, ecs, efs, eks, elasticache, elasticbeanstalk,
    elasticsearch, elastictranscoder, elb, elbv2, emr, emrserverless, evidently, firehose, fis, fsx, gamelift,
    glacier, globalaccelerator, glue, grafana, guardduty, iam, identitystore, imagebuilder, inspector, inspector2,
    iot, ivs, kafka, kafkaconnect, kendra, keyspaces, kinesis, kinesisanalytics, kinesisanalyticsv2, kinesisvideo,
    kms, lakeformation, lambda, lexmodels, licensemanager, lightsail, location, macie2, mediaconvert, medialive,
    mediapackage, mediastore, memorydb, mq, mwaa, neptune, networkfirewall, networkmanager, opensearch,
    opensearchserverless, organizations, osis, pinpoint, pipes, qldb, quicksight, ram, rds, redshift,
    redshiftserverless, resourcegroups, rolesanywhere, route53, route53recoverycontrolconfig,
    route53recoveryreadiness, route53resolver, rum, s3, s3control, sagemaker, scheduler, schemas, secretsmanager,
    securityhub, serverlessrepo, servicecatalog, servicediscovery, servicequotas, ses, sesv2, sfn, signer, sns, sqs,
    ssm, ssoadmin, swf, timestreamwrite, transcribe, transfer, vpc, vpclattice, waf, wafregional, wafv2, workspaces,
    xray]
  someMajors:
    - first: 1
      last: 1
      names: [opsworks, simpledb]
    - first: 2
      names: [bedrockagentcore, codebuild, dsql, emrcontainers, networkmonitor, oam, route53profiles, s3vectors,
        timestreaminfluxdb, verifiedaccess]
