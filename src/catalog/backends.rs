//! Terraform's state backends, as `terraform-backends.yaml` lists them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Cloud;
use crate::words::Words;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct BackendFacts {
    pub cloud: Cloud,
    pub auth_settings: Words,
    other_settings: Words,
}

impl BackendFacts {
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.auth_settings.iter().chain(self.other_settings.iter())
    }
}

pub fn named(kind: &str) -> Option<&'static BackendFacts> {
    static ALL: LazyLock<BTreeMap<String, BackendFacts>> = LazyLock::new(|| {
        crate::yaml::read_built_in(include_str!("../../templates/catalog/terraform-backends.yaml"))
    });
    ALL.get(kind)
}
