# The keys are explained in src/catalog/cloud.rs and authentication.rs.
name: azure
title: Azure
package: provider-family-azure
group: azure.upbound.io
namespacedGroup: azure.m.upbound.io
namespacedSince: 2
kinds: [ResourceGroup]
accounts:
  noun: subscription
  regionKey: location
  defaultRegion: westeurope
  configFields: {subscriptionId: subscriptionID, tenantId: tenantID, clientId: clientID}
  idKey: subscriptionId
  terraformProvider: azurerm
  terraformIdSetting: subscription_id
  credentialsFormat: azure-json
  auth:
    secret:
      allows: [secretName, secretNamespace, secretKey]
    workload-identity:
      needs: {subscriptionId: Subscription ID, tenantId: Tenant ID, clientId: The identity's client ID}
      cluster:
        method: "Azure `workload-identity`"
        hosts: [eks, aks, gke]
        note: Outside AKS, also install its webhook.
    managed-identity:
      needs: {subscriptionId: Subscription ID, tenantId: Tenant ID}
      allows: [clientId]
      cluster: {method: "Azure `managed-identity`", hosts: [aks]}
services:
  default: network
  everyMajor: [alertsmanagement, analysisservices, apimanagement, appconfiguration, appplatform, attestation,
    authorization, automation, azurestackhci, botservice, cache, cdn, certificateregistration, cognitiveservices,
    communication, compute, confidentialledger, consumption, containerapp, containerregistry, containerservice,
    cosmosdb, costmanagement, customproviders, databoxedge, databricks, datafactory, datamigration, dataprotection,
    datashare, dbformysql, dbforpostgresql, devices, deviceupdate, devtestlab, digitaltwins, elastic, eventgrid,
    eventhub, fluidrelay, guestconfiguration, hdinsight, healthbot, healthcareapis, insights, iotcentral, keyvault,
    kusto, loadtestservice, logic, machinelearningservices, maintenance, managedidentity, management, maps,
    marketplaceordering, netapp, network, notificationhubs, operationalinsights, operationsmanagement, orbital,
    policyinsights, portal, powerbidedicated, purview, recoveryservices, relay, resources, search, security,
    securityinsights, servicebus, servicefabric, servicelinker, signalrservice, solutions, spring, sql, storage,
    storagecache, storagesync, streamanalytics, synapse, web]
  someMajors:
    - first: 1
      last: 1
      names: [dbformariadb, labservices, logz, media, mixedreality, storagepool, timeseriesinsights]
    - first: 2
      names: [dashboard, desktopvirtualization, devcenter, devopsinfrastructure, oracle, servicenetworking]
