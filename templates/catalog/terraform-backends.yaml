# The state backends in the clouds, as Terraform 1.5 has them. provider-terraform stays at that series.
# The names are from the schemas in hashicorp/terraform v1.5.7, internal/backend/remote-state.
#
# authSettings say where the credentials come from. otherSettings are the rest.
s3:
  cloud: aws
  authSettings: [access_key, profile, secret_key, shared_credentials_file, token]
  otherSettings:
    - acl
    - assume_role_duration_seconds
    - assume_role_policy
    - assume_role_policy_arns
    - assume_role_tags
    - assume_role_transitive_tag_keys
    - bucket
    - dynamodb_endpoint
    - dynamodb_table
    - encrypt
    - endpoint
    - external_id
    - force_path_style
    - iam_endpoint
    - key
    - kms_key_id
    - max_retries
    - region
    - role_arn
    - session_name
    - skip_credentials_validation
    - skip_metadata_api_check
    - skip_region_validation
    - sse_customer_key
    - sts_endpoint
    - workspace_key_prefix
gcs:
  cloud: gcp
  authSettings: [access_token, credentials]
  otherSettings:
    - bucket
    - encryption_key
    - impersonate_service_account
    - impersonate_service_account_delegates
    - kms_encryption_key
    - prefix
    - storage_custom_endpoint
azurerm:
  cloud: azure
  authSettings:
    - access_key
    - client_certificate_password
    - client_certificate_path
    - client_secret
    - oidc_request_token
    - oidc_request_url
    - oidc_token
    - oidc_token_file_path
    - sas_token
    - use_msi
    - use_oidc
  otherSettings:
    - client_id
    - container_name
    - endpoint
    - environment
    - key
    - metadata_host
    - msi_endpoint
    - resource_group_name
    - snapshot
    - storage_account_name
    - subscription_id
    - tenant_id
    - use_azuread_auth
