//! `vocabulary.yaml`, whose comments explain each list.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::Words;

pub static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("vocabulary.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Vocabulary {
    pub names: NameLists,
    pub values: ValueLists,
    pub tokens: BTreeMap<String, usize>,
    pub webhooks: Words,
    pub public_hosts: Words,
    pub waivers: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NameLists {
    pub secret: Words,
    pub ambiguous: Words,
    pub stems: Words,
    pub groups: Words,
    pub attributes: Words,
    pub in_secret: Words,
    pub in_query: Words,
    pub ambiguous_in_query: Words,
    pub unrelated: Words,
    pub user_names: Words,
    pub describing: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ValueLists {
    pub empty: Words,
    pub references: Words,
    pub expressions: Words,
    pub public: Words,
    pub file_endings: Words,
    pub stand_ins: Words,
    pub fakes: Words,
    pub dummies: Words,
    pub documented: Words,
    pub well_known: Words,
    pub telltales: Words,
}
