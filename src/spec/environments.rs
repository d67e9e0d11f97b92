//! The spec's `environments`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names::{Group, Label, LabelKey, LabelValue, Word};
use super::{Clouds, is_default};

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
}

pub(super) fn only_dev() -> IndexMap<Label, Environment> {
    IndexMap::from([(Label::fixed("dev"), Environment::default())])
}

pub(super) fn is_only_dev(environments: &IndexMap<Label, Environment>) -> bool {
    *environments == only_dev()
}
