//! The lists in `facts.yaml`, which says what each is for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::Words;
use crate::yaml;

pub static FACTS: LazyLock<CheckFacts> =
    LazyLock::new(|| yaml::read_built_in(include_str!("facts.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct CheckFacts {
    pub example_words: Words,
    pub script_endings: Words,
    pub renovate_ignores: Words,
    pub sync_options: BTreeMap<String, Words>,
    pub hooks: Words,
    pub hook_delete_policies: Words,
    pub annotations: Words,
    pub url_schemes: Words,
    pub oci_hosts: Words,
    pub rbac_resources: Words,
    pub rbac_in_projects: Words,
    pub rbac_actions: Words,
    pub rbac_values: Words,
    pub dropped_switches: Words,
    pub stand_in_values: Words,
    pub template_endings: Words,
    pub applied_by_hand: Words,
    pub tolerated_faults: Words,
    pub named_by_object: Words,
    pub scoping_fields: Words,
    pub scoping_endings: Words,
    pub open_secret_fields: Words,
    pub managed_fields: Words,
    pub cluster_managed_fields: Words,
    pub place_fields: Words,
    pub template_syntax_errors: Words,
    pub cluster_dependent_errors: Words,
}
