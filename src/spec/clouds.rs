//! The spec's `clouds`, at the top and in an environment.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{present, spelling};
use crate::catalog::authentication::Method;
use crate::catalog::{self, Cloud, backends};
use crate::names::{
    AwsRegion, AzureLocation, DnsName, GcpProject, GcpRegion, GcpServiceAccount, Identifier, Label,
    Registry, RoleArn, Uuid, Word,
};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Clouds {
    /// Amazon Web Services.
    #[serde(deserialize_with = "present")]
    pub aws: Option<Aws>,
    /// Microsoft Azure.
    #[serde(deserialize_with = "present")]
    pub azure: Option<Azure>,
    /// Google Cloud.
    #[serde(deserialize_with = "present")]
    pub gcp: Option<Gcp>,
    /// Terraform modules, with access to the other clouds.
    #[serde(deserialize_with = "present")]
    pub terraform: Option<Terraform>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Aws {
    /// The services to install a provider for. Absent: `s3`.
    pub services: Option<Vec<Label>>,
    /// Another package host and organisation.
    pub registry: Option<Registry>,
    /// The region of new resources. Absent: `eu-central-1`.
    pub region: Option<AwsRegion>,
    /// How the provider authenticates. Absent: `secret`.
    pub auth: Option<AwsAuth>,
    /// The role to act as. `irsa` and `web-identity` need it.
    pub role_arn: Option<RoleArn>,
    /// Further roles to assume, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assume_roles: Vec<AssumedRole>,
    /// The Secret with the credentials, for `auth: secret`. Absent: `aws-credentials`.
    pub secret_name: Option<DnsName>,
    /// Its namespace. Absent: Crossplane's.
    pub secret_namespace: Option<Label>,
    /// Its key. Absent: `credentials`.
    pub secret_key: Option<Identifier>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AwsAuth {
    #[default]
    Secret,
    Irsa,
    PodIdentity,
    WebIdentity,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AssumedRole {
    /// The role's ARN.
    pub role_arn: RoleArn,
    /// The external ID that its trust policy asks for.
    pub external_id: Option<Word>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Azure {
    /// The services to install a provider for. Absent: `network`.
    pub services: Option<Vec<Label>>,
    /// Another package host and organisation.
    pub registry: Option<Registry>,
    /// The location of new resources. Absent: `westeurope`.
    pub location: Option<AzureLocation>,
    /// How the provider authenticates. Absent: `secret`.
    pub auth: Option<AzureAuth>,
    /// The subscription, which keyless authentication needs.
    pub subscription_id: Option<Uuid>,
    /// The directory, which keyless authentication needs.
    pub tenant_id: Option<Uuid>,
    /// The identity's client ID. With `managed-identity` and none, the system-assigned one is used.
    pub client_id: Option<Uuid>,
    /// The Secret with the credentials, for `auth: secret`. Absent: `azure-credentials`.
    pub secret_name: Option<DnsName>,
    /// Its namespace. Absent: Crossplane's.
    pub secret_namespace: Option<Label>,
    /// Its key. Absent: `credentials`.
    pub secret_key: Option<Identifier>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AzureAuth {
    #[default]
    Secret,
    WorkloadIdentity,
    ManagedIdentity,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Gcp {
    /// The services to install a provider for. Absent: `storage`.
    pub services: Option<Vec<Label>>,
    /// Another package host and organisation.
    pub registry: Option<Registry>,
    /// The project's ID. Required.
    pub project: Option<GcpProject>,
    /// The region of new resources. Absent: `europe-west1`.
    pub region: Option<GcpRegion>,
    /// How the provider authenticates. Absent: `secret`.
    pub auth: Option<GcpAuth>,
    /// The Google service account to act as, for `workload-identity`.
    pub service_account: Option<GcpServiceAccount>,
    /// The Secret with the key, for `auth: secret`. Absent: `gcp-credentials`.
    pub secret_name: Option<DnsName>,
    /// Its namespace. Absent: Crossplane's.
    pub secret_namespace: Option<Label>,
    /// Its key. Absent: `credentials`.
    pub secret_key: Option<Identifier>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GcpAuth {
    #[default]
    Secret,
    WorkloadIdentity,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Terraform {
    /// Another package host and organisation.
    pub registry: Option<Registry>,
    /// Where state is kept. Absent: in Secrets in Crossplane's namespace.
    pub backend: Option<Backend>,
    /// Read Git credentials for private modules from the Secret `git-credentials`. Absent: `true`.
    pub git_credentials: Option<bool>,
    /// The clouds that modules authenticate to. Each module downloads their providers. Absent: all.
    pub clouds: Option<Vec<ModuleCloud>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ModuleCloud {
    Aws,
    Azure,
    Gcp,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Backend {
    /// The backend's type, such as `s3`, `azurerm` or `gcs`.
    pub kind: Identifier,
    /// Its settings, such as `bucket` and `key`. They go into Git, so none may be a secret.
    #[serde(default)]
    pub settings: BTreeMap<Identifier, String>,
}

/// One cloud's entry, whichever cloud that is.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Account<'s> {
    Aws(&'s Aws),
    Azure(&'s Azure),
    Gcp(&'s Gcp),
    Terraform(&'s Terraform),
}

/// Where an account's credentials are, as far as the spec says.
pub struct SecretLocation<'s> {
    pub name: Option<&'s str>,
    pub namespace: Option<&'s str>,
    pub key: Option<&'s str>,
}

impl Clouds {
    pub fn get(&self, cloud: Cloud) -> Option<Account<'_>> {
        match cloud {
            Cloud::Aws => self.aws.as_ref().map(Account::Aws),
            Cloud::Azure => self.azure.as_ref().map(Account::Azure),
            Cloud::Gcp => self.gcp.as_ref().map(Account::Gcp),
            Cloud::Terraform => self.terraform.as_ref().map(Account::Terraform),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Account<'_>> {
        Cloud::all().filter_map(|cloud| self.get(cloud))
    }

    pub fn services(&self, cloud: Cloud) -> Vec<&str> {
        self.get(cloud).map(Account::services).unwrap_or_default()
    }

    /// A cloud's region, whether or not the spec has that cloud.
    pub fn region(&self, cloud: Cloud) -> Option<&str> {
        self.get(cloud).map_or(cloud.default_region(), Account::region)
    }

    /// These accounts, with the method and the place that they leave open taken from `defaults`.
    /// What identifies an account is never inherited.
    pub fn inheriting(&self, defaults: &Self) -> Self {
        Self {
            aws: self.aws.clone().zip(defaults.aws.clone()).map(|(own, default)| Aws {
                region: own.region.or(default.region),
                auth: own.auth.or(default.auth),
                ..own
            }),
            azure: self.azure.clone().zip(defaults.azure.clone()).map(|(own, default)| {
                let auth = own.auth.or(default.auth);
                let is_keyless = auth.unwrap_or_default() != AzureAuth::Secret;
                let tenant_id = own.tenant_id.or(default.tenant_id.filter(|_| is_keyless));
                Azure { location: own.location.or(default.location), auth, tenant_id, ..own }
            }),
            gcp: self.gcp.clone().zip(defaults.gcp.clone()).map(|(own, default)| Gcp {
                region: own.region.or(default.region),
                auth: own.auth.or(default.auth),
                ..own
            }),
            terraform: None,
        }
    }
}

impl Terraform {
    pub fn reads_git_credentials(&self) -> bool {
        self.git_credentials != Some(false)
    }

    pub fn has_access_to(&self, cloud: Cloud) -> bool {
        let wanted = match cloud {
            Cloud::Aws => ModuleCloud::Aws,
            Cloud::Azure => ModuleCloud::Azure,
            Cloud::Gcp => ModuleCloud::Gcp,
            Cloud::Terraform => return false,
        };
        self.clouds.as_ref().is_none_or(|listed| listed.contains(&wanted))
    }
}

impl Backend {
    /// The cloud that keeps the state, if it is one that planewright knows.
    pub fn cloud(&self) -> Option<Cloud> {
        backends::named(&self.kind).map(|facts| facts.cloud)
    }

    /// Whether the settings say how to authenticate, so that planewright should add nothing.
    pub fn has_own_authentication(&self) -> bool {
        backends::named(&self.kind)
            .is_some_and(|facts| self.settings.keys().any(|name| facts.auth_settings.has(name)))
    }
}

impl<'s> Account<'s> {
    pub fn cloud(self) -> Cloud {
        match self {
            Self::Aws(_) => Cloud::Aws,
            Self::Azure(_) => Cloud::Azure,
            Self::Gcp(_) => Cloud::Gcp,
            Self::Terraform(_) => Cloud::Terraform,
        }
    }

    pub fn services(self) -> Vec<&'s str> {
        let listed = match self {
            Self::Aws(Aws { services, .. })
            | Self::Azure(Azure { services, .. })
            | Self::Gcp(Gcp { services, .. }) => services.as_ref(),
            Self::Terraform(_) => None,
        };
        match listed {
            Some(services) => services.iter().map(|service| &**service).collect(),
            None => self.cloud().default_service().into_iter().collect(),
        }
    }

    pub fn registry(self) -> &'s str {
        let (Self::Aws(Aws { registry, .. })
        | Self::Azure(Azure { registry, .. })
        | Self::Gcp(Gcp { registry, .. })
        | Self::Terraform(Terraform { registry, .. })) = self;
        registry.as_deref().unwrap_or(catalog::REGISTRY)
    }

    /// Where new resources go.
    pub fn region(self) -> Option<&'s str> {
        let given = match self {
            Self::Aws(aws) => aws.region.as_deref(),
            Self::Azure(azure) => azure.location.as_deref(),
            Self::Gcp(gcp) => gcp.region.as_deref(),
            Self::Terraform(_) => None,
        };
        given.or(self.cloud().default_region())
    }

    /// The value of `auth`, or its default.
    pub fn auth(self) -> Option<String> {
        match self {
            Self::Aws(aws) => Some(spelling(&aws.auth.unwrap_or_default())),
            Self::Azure(azure) => Some(spelling(&azure.auth.unwrap_or_default())),
            Self::Gcp(gcp) => Some(spelling(&gcp.auth.unwrap_or_default())),
            Self::Terraform(_) => None,
        }
    }

    /// What the catalog says of that `auth`.
    pub fn method(self) -> Option<&'static Method> {
        self.cloud().accounts()?.auth.get(&self.auth()?)
    }

    pub fn is_keyless(self) -> bool {
        self.auth().is_some_and(|auth| auth != "secret")
    }

    pub fn secret(self) -> Option<SecretLocation<'s>> {
        match self {
            Self::Aws(Aws { secret_name, secret_namespace, secret_key, .. })
            | Self::Azure(Azure { secret_name, secret_namespace, secret_key, .. })
            | Self::Gcp(Gcp { secret_name, secret_namespace, secret_key, .. }) => {
                (!self.is_keyless()).then_some(SecretLocation {
                    name: secret_name.as_deref(),
                    namespace: secret_namespace.as_deref(),
                    key: secret_key.as_deref(),
                })
            }
            Self::Terraform(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::catalog::Cloud;
    use crate::spec::Spec;

    #[test]
    fn the_catalog_has_the_methods_and_keys_of_each_type() {
        let schema: Value = serde_json::from_str(&Spec::json_schema()).unwrap();
        let type_of = |optional: &Value| {
            schema.pointer(&optional["anyOf"][0]["$ref"].as_str().unwrap()[1..]).unwrap()
        };
        for cloud in Cloud::all() {
            let keys = &type_of(&schema["definitions"]["Clouds"]["properties"][cloud.name()]);
            let keys = keys["properties"].as_object().unwrap();
            assert_eq!(cloud.accounts().is_some(), keys.contains_key("auth"), "{cloud}");
            let Some(facts) = cloud.accounts() else { continue };
            assert_eq!(type_of(&keys["auth"])["enum"], json!(Vec::from_iter(facts.auth.keys())));
            let named = facts.needs.keys().chain(facts.config_fields.keys());
            let named = named.chain([&facts.region_key]).map(String::as_str);
            for key in named.chain(facts.auth.values().flat_map(|method| method.keys())) {
                assert!(keys.contains_key(key), "{cloud} has no key {key}");
            }
        }
    }
}
