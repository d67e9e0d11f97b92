//! The annotations that give a ServiceAccount an identity in a cloud.

pub const AWS_ROLE: &str = "eks.amazonaws.com/role-arn";
pub const AZURE_CLIENT: &str = "azure.workload.identity/client-id";
pub const AZURE_TENANT: &str = "azure.workload.identity/tenant-id";
pub const GCP_ACCOUNT: &str = "iam.gke.io/gcp-service-account";
