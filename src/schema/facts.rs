//! `facts.yaml`: what no CRD says.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

use super::shape::Schema;
use crate::words::Words;

pub(super) static FACTS: LazyLock<Facts> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("facts.yaml")));

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Facts {
    pub metadata: OpenApi,
    /// By API group and kind.
    pub names: BTreeMap<String, BTreeMap<String, OpenApi>>,
    pub composite_name: OpenApi,
    pub composite_spec: OpenApi,
    pub legacy_composite_spec: OpenApi,
    pub claim_spec: OpenApi,
    pub composite_status: OpenApi,
    removals: Vec<Removal>,
}

pub(super) struct OpenApi(pub Schema);

impl<'de> Deserialize<'de> for OpenApi {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Schema::from_openapi(&serde_json::Value::deserialize(deserializer)?)))
    }
}

/// An API version that Kubernetes has stopped serving.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Removal {
    /// The first minor version without it.
    #[serde(rename = "in")]
    pub release: String,
    api_version: String,
    kinds: Option<Words>,
    /// The `apiVersion` that took its place, if the kind lives on.
    #[serde(rename = "use")]
    pub successor: Option<String>,
}

pub fn removal_of(api_version: &str, kind: &str) -> Option<&'static Removal> {
    FACTS.removals.iter().find(|removal| {
        removal.api_version == api_version && removal.kinds.as_ref().is_none_or(|it| it.has(kind))
    })
}
