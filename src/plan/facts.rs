//! The lists in `facts.yaml`, which says what each is for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::fields::Fields;
use crate::inventory::Object;
use crate::words::Words;

pub static FACTS: LazyLock<GuardFacts> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("facts.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct GuardFacts {
    pub stateless_packages: Words,
    pub volume_values: Words,
    pub chart_parts: Words,
    pub chart_folders: Words,
    pub resource_lists: Words,
    pub copying_fields: Words,
    pub sync_option_pointers: Words,
    pub decisive_keys: Words,
    pub inert_files: Words,
    pub functions_without_resources: Words,
    pub volume_kinds: Words,
    pub claim_template_fields: Words,
    pub cloud_groups: Words,
    pub stateless_kinds: BTreeMap<String, Words>,
    pub referenced_kinds: Words,
    pub reference_fields: Words,
    pub argocd_settings: Words,
    pub kinds_named_by_the_cloud: Words,
    pub descriptive_fields: Words,
    pub locating_fields: Words,
    pub auth_fields: Words,
    pub terraform: TerraformFacts,
    pub harmless_fields: HarmlessFields,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct HarmlessFields {
    pub every_object: Fields,
    pub labels: Fields,
    pub resource: Fields,
    pub managed_resource: Fields,
    pub volume: Fields,
    pub kinds: Fields,
    pub inputs: Fields,
    pub listed_inputs: Fields,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TerraformFacts {
    pub harmless_backend_settings: Words,
    pub locating_settings: Words,
    pub auth_settings: Words,
    pub default_settings: BTreeMap<String, String>,
    pub harmless_files: Words,
}

impl GuardFacts {
    pub fn is_volume(&self, group: &str, kind: &str) -> bool {
        has_kind(&self.volume_kinds, group, kind)
    }

    pub fn is_stateless(&self, group: &str, kind: &str) -> bool {
        self.stateless_kinds.get(group).is_some_and(|kinds| kinds.has(kind))
    }

    pub fn is_read_by_others(&self, object: &Object) -> bool {
        has_kind(&self.referenced_kinds, object.group, object.kind)
    }

    /// Whether an API group is one of `cloud_groups`, or lies below one.
    pub fn is_cloud_group(&self, group: &str) -> bool {
        let mut rests = self.cloud_groups.iter().filter_map(|known| group.strip_suffix(known));
        rests.any(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}

/// Whether a kind is among `kinds`, which are written KIND or KIND.GROUP.
fn has_kind(kinds: &Words, group: &str, kind: &str) -> bool {
    kinds.iter().any(|it| it.split_once('.').unwrap_or((it, "")) == (kind, group))
}
