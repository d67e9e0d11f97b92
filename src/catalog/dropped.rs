//! The kinds and API versions in `dropped-kinds.yaml`, which providers have stopped serving.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::Words;

static STEPS: LazyLock<Vec<Step>> = LazyLock::new(|| {
    crate::yaml::read_built_in(include_str!("../../templates/catalog/dropped-kinds.yaml"))
});

/// From the end of one major version into the next.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Step {
    pub last_seen: String,
    pub gone_by: String,
    kinds: BTreeMap<String, Words>,
    #[serde(default)]
    versions: BTreeMap<String, Words>,
}

pub enum Dropped {
    Kind,
    /// The kind lives on in a later one.
    ApiVersion,
}

/// The first step that takes away what such a manifest needs.
pub fn find(group: &str, version: &str, kind: &str) -> Option<(&'static Step, Dropped)> {
    let api_version = format!("{group}/{version}");
    let lists =
        |table: &BTreeMap<_, Words>, key: &str| table.get(key).is_some_and(|it| it.has(kind));
    STEPS.iter().find_map(|step| match lists(&step.kinds, group) {
        true => Some((step, Dropped::Kind)),
        false => lists(&step.versions, &api_version).then_some((step, Dropped::ApiVersion)),
    })
}
