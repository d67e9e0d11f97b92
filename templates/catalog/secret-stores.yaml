# How External Secrets authenticates to each store. The keys are explained in src/catalog/authentication.rs.
#
# The operator asks Kubernetes for a token itself, and so needs no cloud's webhook.
aws-secrets-manager:
  secret:
    allows: [region]
  irsa:
    needs: {roleArn: The ARN of the role that reads it}
    allows: [region]
    cluster: {method: "The secret store's `irsa`", hosts: [eks, aks, gke]}
  pod-identity:
    allows: [region]
    cluster: {method: "AWS `pod-identity`", hosts: [eks], eksAddon: eks-pod-identity-agent}
azure-key-vault:
  secret:
    needs: {url: The store's URL, tenantId: The store's tenant ID}
  workload-identity:
    needs: {url: The store's URL, tenantId: The store's tenant ID, clientId: The client ID that reads it}
    cluster: {method: "The secret store's `workload-identity`", hosts: [eks, aks, gke]}
gcp-secret-manager:
  secret:
    allows: [project]
  workload-identity:
    needs: {serviceAccount: The service account that reads it}
    allows: [project]
    cluster: {method: "The secret store's `workload-identity`", hosts: [gke]}
vault:
  secret:
    needs: {url: The store's URL}
    allows: [path]
  kubernetes:
    needs: {url: The store's URL}
    allows: [path, role]
doppler:
  secret: {}
