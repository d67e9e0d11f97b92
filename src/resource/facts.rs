//! `facts.yaml` and `named-by-object.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog::kinds::CloudName;
use crate::names::Label;
use crate::words::Words;
use crate::yaml;

pub(super) static FACTS: LazyLock<Facts> =
    LazyLock::new(|| yaml::read_built_in(include_str!("facts.yaml")));

/// By provider, and then by service.
static NAMED_BY_OBJECT: LazyLock<BTreeMap<String, BTreeMap<String, Words>>> =
    LazyLock::new(|| yaml::read_built_in(include_str!("named-by-object.yaml")));

/// Whether a kind's cloud resource is named after its object, unless an annotation says otherwise.
pub fn is_named_by_object(provider: &str, service: Option<&str>, kind: &str) -> bool {
    let kinds = NAMED_BY_OBJECT.get(provider).and_then(|it| it.get(service.unwrap_or(provider)));
    kinds.is_some_and(|kinds| kinds.has(kind))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Facts {
    pub region_fields: BTreeMap<String, Vec<String>>,
    pub containers: BTreeMap<String, Container>,
    pub also_required: BTreeMap<String, Vec<String>>,
    pub cloud_names: Vec<Naming>,
}

/// What a resource lies in, such as Azure's resource group.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Container {
    pub field: String,
    /// Its name in the catalog.
    pub resource: Label,
}

/// How some kinds are named in the cloud.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Naming {
    pub(super) kinds: Vec<String>,
    pub name: CloudName,
    #[serde(default)]
    pub drops_hyphens: bool,
}
