//! The spec's `addons`: a list of names, or a map from each name to its arguments.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::catalog::{Arguments, Catalog};
use crate::names::Label;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Addons {
    List(Vec<Label>),
    Map(IndexMap<Label, Arguments>),
}

/// Which Application syncs the add-ons and `argocd.expose`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AddonsParent {
    Addons,
    #[default]
    ExposeBootstrap,
}

impl Addons {
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::List(names) => names.iter().map(|name| &**name).collect(),
            Self::Map(entries) => entries.keys().map(|name| &**name).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names().is_empty()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names().contains(&name)
    }

    pub fn arguments(&self, name: &str) -> Arguments {
        match self {
            Self::List(_) => Arguments::new(),
            Self::Map(entries) => entries.get(name).cloned().unwrap_or_default(),
        }
    }

    /// Where the spec names an add-on, for an error to point at.
    pub fn key_of(&self, name: &str) -> String {
        match (self, self.names().iter().position(|listed| *listed == name)) {
            (Self::List(_), Some(index)) => format!("addons.{index}"),
            _ => format!("addons.{name}"),
        }
    }
}

impl Default for Addons {
    fn default() -> Self {
        Self::Map(IndexMap::new())
    }
}

// By hand, since `untagged` would lose the line and the cause of an error inside.
impl<'de> Deserialize<'de> for Addons {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AddonsVisitor)
    }
}

struct AddonsVisitor;

impl<'de> Visitor<'de> for AddonsVisitor {
    type Value = Addons;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list, as in `[traefik]`, or a map, as in `{traefik: {replicas: 2}}`")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Addons, E> {
        Ok(Addons::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Addons, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Addons::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Addons, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(entries)).map(Addons::Map)
    }
}

impl JsonSchema for Addons {
    fn schema_name() -> Cow<'static, str> {
        "Addons".into()
    }

    /// Editors offer the built-in names, and accept an organisation's own.
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let built_in = Vec::from_iter(Catalog::built_in().addons.iter().map(|addon| &addon.name));
        let name = json_schema!({
            "anyOf": [{"type": "string", "enum": built_in}, generator.subschema_for::<Label>()]
        });
        json_schema!({"anyOf": [
            {"type": "array", "items": name},
            {"type": "object", "propertyNames": name, "additionalProperties": {"type": ["object", "null"]}},
        ]})
    }
}
