//! `facts.yaml`, whose comments explain each list.

use std::sync::LazyLock;

use crate::words::Words;

pub static FACTS: LazyLock<Facts> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("facts.yaml")));

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Facts {
    pub natural_keys: indexmap::IndexMap<String, Words>,
    pub independent_members: Words,
    pub rule_sets: Words,
}
