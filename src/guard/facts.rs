//! The lists in `facts.yaml`, which says what each is for.

use std::sync::LazyLock;

use serde::Deserialize;

pub static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("facts.yaml")).expect("the embedded facts are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Facts {
    pub stateless_packages: Names,
    pub volume_values: Names,
    pub functions_without_resources: Names,
    pub volume_kinds: Names,
    pub claim_template_fields: Names,
    pub runtime_fields: Names,
    pub cloud_groups: Names,
    pub stateless_groups: Names,
    pub stateful_kinds: Names,
    pub descriptive_fields: Names,
    pub locating_fields: Names,
    pub sign_in_fields: Names,
    pub terraform: Terraform,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Terraform {
    pub harmless_backend_settings: Names,
    pub locating_settings: Names,
    pub sign_in_settings: Names,
}

#[derive(Deserialize)]
pub struct Names(Vec<String>);

impl Names {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether an API group is one of these, or lies below one.
    pub fn covers(&self, group: &str) -> bool {
        let is_above = |known| {
            group.strip_suffix(known).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        self.iter().any(is_above)
    }

    /// Whether a kind is among these, which are written KIND or KIND.GROUP.
    fn has_kind(&self, group: &str, kind: &str) -> bool {
        self.iter().any(|it| it.split_once('.').unwrap_or((it, "")) == (kind, group))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|known| known == name)
    }
}

impl Facts {
    pub fn is_volume(&self, group: &str, kind: &str) -> bool {
        self.volume_kinds.has_kind(group, kind)
    }

    pub fn is_stateless(&self, group: &str, kind: &str) -> bool {
        (group.is_empty() || self.stateless_groups.covers(group))
            && !self.stateful_kinds.has_kind(group, kind)
    }
}
