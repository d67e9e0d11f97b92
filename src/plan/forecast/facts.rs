//! The lists in `facts.yaml` and `immutable/`, which say what each is for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::Words;
use crate::yaml::read_built_in;

pub static FACTS: LazyLock<ForecastFacts> =
    LazyLock::new(|| read_built_in(include_str!("facts.yaml")));

/// By API group, and then by kind.
pub static IMMUTABLE: LazyLock<BTreeMap<String, BTreeMap<String, Words>>> = LazyLock::new(|| {
    let files = [
        include_str!("immutable/aws.yaml"),
        include_str!("immutable/azure.yaml"),
        include_str!("immutable/gcp.yaml"),
        include_str!("immutable/kubernetes.yaml"),
    ];
    files.into_iter().flat_map(read_built_in::<BTreeMap<_, _>>).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ForecastFacts {
    pub version_labels: Words,
    pub orphaning_annotations: BTreeMap<String, Words>,
    pub deletion_protection_fields: Words,
    pub protected_by_default: Words,
    pub locating_fields: BTreeMap<String, Words>,
    pub providers_that_name_by_object: Words,
    pub global_services: Words,
    pub on_by_default: Words,
    pub defaulted_keys: Words,
}
