//! The lists in `facts.yaml`, which says what each is for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::Words;
use crate::yaml;

pub static FACTS: LazyLock<Facts> =
    LazyLock::new(|| yaml::read_built_in(include_str!("facts.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Facts {
    pub remote_generators: BTreeMap<String, Option<Words>>,
    pub free_text: Words,
    pub parameter_prefixes: Words,
    pub go_keywords: Words,
}
