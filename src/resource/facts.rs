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
pub(super) static NAMED_BY_OBJECT: LazyLock<BTreeMap<String, BTreeMap<String, Words>>> =
    LazyLock::new(|| yaml::read_built_in(include_str!("named-by-object.yaml")));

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
