//! The lists in `facts.yaml`, which says what each is for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::Words;
use crate::yaml;

pub static FACTS: LazyLock<GroupFacts> =
    LazyLock::new(|| yaml::read_built_in(include_str!("facts.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct GroupFacts {
    pub cluster_groups: Words,
    pub namespaced_groups: BTreeMap<String, Words>,
    pub not_providers: Words,
    pub composite_fields: Words,
}
