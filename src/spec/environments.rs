//! The spec's `environments`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Clouds, Spec, is_default};
use crate::catalog::Cloud;
use crate::names::{ClusterKind, Group, Label, LabelKey, LabelValue, Word};

/// The ProviderConfig of the account that environments without their own share.
pub const DEFAULT_CONFIG: &str = "default";

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Environment {
    /// Its cloud resources outlive their manifests.
    #[serde(skip_serializing_if = "is_default")]
    pub protect: bool,
    /// The cluster where its apps run, by its name in Argo CD. Absent: the management cluster.
    pub cluster: Option<Word>,
    /// Labels that choose a fleet of clusters for its apps.
    pub cluster_selector: Option<BTreeMap<LabelKey, LabelValue>>,
    /// Accounts of its own. Each inherits `auth`, the region and Azure's tenant from the cloud.
    #[serde(skip_serializing_if = "is_default")]
    pub clouds: Clouds,
    /// Groups that may use the APIs here and, with single sign-on, sync its apps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub developers: Vec<Group>,
    /// Further cluster-scoped kinds that its apps may sync, as in `ClusterRole.rbac.authorization.k8s.io`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cluster_kinds: Vec<ClusterKind>,
    /// The configs of other accounts that its resources may use: `default`, or an environment's name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provider_configs: Vec<Label>,
}

impl Environment {
    /// Whether it needs a config of its own. Terraform's has every cloud's credentials.
    pub fn has_own_account(&self, cloud: Cloud) -> bool {
        match cloud {
            Cloud::Terraform => self.clouds.iter().next().is_some(),
            _ => self.clouds.get(cloud).is_some(),
        }
    }
}

impl Spec {
    /// Whether an environment's resources may use the config `default`, or that of an environment.
    pub fn may_use_config(&self, environment: &str, cloud: Cloud, config: &str) -> bool {
        let Some(settings) = self.environments.get(environment) else { return false };
        config == environment
            || config == DEFAULT_CONFIG && !settings.has_own_account(cloud)
            || settings.provider_configs.iter().any(|granted| **granted == *config)
    }
}

pub(super) fn only_dev() -> IndexMap<Label, Environment> {
    IndexMap::from([(Label::fixed("dev"), Environment::default())])
}

pub(super) fn is_only_dev(environments: &IndexMap<Label, Environment>) -> bool {
    *environments == only_dev()
}
