//! One version of a kind.

use serde::{Deserialize, Serialize};

use super::consistency;
use super::facts::FACTS;
use super::problem::Problem;
use super::shape::{Schema, ValueType};
use crate::yaml::Node;

/// What a manifest's `apiVersion` and `kind` say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeName<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

impl<'a> TypeName<'a> {
    pub fn new(api_version: &'a str, kind: &'a str) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self { group, version, kind }
    }

    pub fn of(manifest: &'a Node) -> Option<Self> {
        Some(Self::new(manifest.text_at("apiVersion")?, manifest.text_at("kind")?))
    }

    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }
}

/// A served version of a kind. `S` is its [`Schema`], or in the table the number of one.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Kind<S = Schema> {
    pub group: String,
    pub version: String,
    pub name: String,
    pub plural: String,
    pub is_namespaced: bool,
    pub is_deprecated: bool,
    /// Of the whole manifest.
    pub schema: S,
}

/// Why there is no [`Kind`] of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unserved {
    /// The group has only these kinds.
    Kind { known: Vec<String> },
    /// The kind has only these versions, the preferred one first.
    Version { served: Vec<String> },
}

impl<S> Kind<S> {
    pub fn type_name(&self) -> TypeName<'_> {
        TypeName { group: &self.group, version: &self.version, kind: &self.name }
    }

    /// Sorts a kind's versions, the preferred one last: not deprecated, then stable, then new.
    pub fn preference(&self) -> impl Ord + use<S> {
        let stability = ["alpha", "beta"].iter().position(|stage| self.version.contains(stage));
        let numbers = self.version.split(|c: char| !c.is_ascii_digit());
        let numbers: Vec<u32> = numbers.filter_map(|number| number.parse().ok()).collect();
        (!self.is_deprecated, stability.unwrap_or(usize::MAX), numbers)
    }

    /// Picks one of the kinds that a release or a definition has.
    pub fn choose<'k>(
        kinds: impl Iterator<Item = &'k Self>,
        name: TypeName,
    ) -> Result<&'k Self, Unserved> {
        let (mut versions, others): (Vec<_>, Vec<_>) =
            kinds.filter(|it| it.group == name.group).partition(|it| it.name == name.kind);
        if let Some(found) = versions.iter().find(|it| it.version == name.version) {
            return Ok(found);
        }
        if versions.is_empty() {
            let known: std::collections::BTreeSet<_> = others.iter().map(|it| &it.name).collect();
            return Err(Unserved::Kind { known: known.into_iter().cloned().collect() });
        }
        versions.sort_by_key(|it| it.preference());
        Err(Unserved::Version {
            served: versions.iter().rev().map(|it| it.version.clone()).collect(),
        })
    }

    pub(super) fn with_schema<To>(&self, schema: To) -> Kind<To> {
        Kind {
            group: self.group.clone(),
            version: self.version.clone(),
            name: self.name.clone(),
            plural: self.plural.clone(),
            is_namespaced: self.is_namespaced,
            is_deprecated: self.is_deprecated,
            schema,
        }
    }
}

/// The fields that every manifest has, whatever its kind's own schema says of them.
pub(super) const COMMON_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl Kind {
    /// What the API server would refuse or drop: by the schema, and then by its further checks.
    pub fn validate<'n>(&self, manifest: &'n Node) -> Vec<Problem<'n>> {
        let problems = self.schema.validate(manifest);
        if problems.is_empty() {
            consistency::problems(self.type_name(), manifest)
        } else {
            problems
        }
    }

    /// Adds the [`COMMON_FIELDS`]. Without a schema for the `name`, the kind's usual one applies.
    pub(super) fn completed(mut self, name: Option<&Schema>) -> Self {
        let usual = || Some(&FACTS.names.get(&self.group)?.get(&self.name)?.0);
        let metadata = match name.or_else(usual) {
            Some(name) => FACTS.metadata.0.edited(|metadata| {
                metadata.fields.insert("name".to_owned(), name.clone());
            }),
            None => FACTS.metadata.0.clone(),
        };
        self.schema = self.schema.edited(|root| {
            if root.rules.value_type.replace(ValueType::Map).is_none() {
                root.rest = Some(Schema::any());
            }
            let schemas = [Schema::any(), Schema::any(), metadata];
            root.fields.extend(COMMON_FIELDS.map(str::to_owned).into_iter().zip(schemas));
        });
        self
    }
}
