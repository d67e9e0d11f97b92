//! What a value has to look like.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, LazyLock, OnceLock};

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::format::Format;
use crate::yaml::{Node, ScalarType, Step, Value};

/// A [`Shape`] with those of its parts. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Schema(Arc<Shape<Schema>>);

/// One level of a schema. `Part` is a [`Schema`], or in the table the number of one.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Shape<Part> {
    #[serde(flatten)]
    pub rules: Rules,
    #[serde(rename = "f", default = "BTreeMap::new", skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, Part>,
    /// For a list's items, or a map's values under the keys that `fields` lacks.
    #[serde(rename = "e", skip_serializing_if = "Option::is_none")]
    pub rest: Option<Part>,
}

/// What a value has to satisfy by itself.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Rules {
    /// Without one, any value will do.
    #[serde(rename = "t", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ValueType>,
    /// The fields that have no default and cannot be left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// On a managed resource's `spec`: what `forProvider` needs unless the resource is only observed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// The format of a map's keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_format: Option<Format>,
    /// The bounds of a number, or of the length of text, a list or a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most: Option<f64>,
    /// The fields in which a list's items have to differ. With none, the items themselves do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique_by: Option<Vec<String>>,
    /// Whether `null` counts as a value, and not as its absence.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub immutable: Option<Immutable>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Parameter {
    pub name: String,
    /// Whether `initProvider` may have it instead.
    pub or_initial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ValueType {
    Text,
    Boolean,
    Integer,
    Number,
    IntegerOrText,
    /// Of Kubernetes' own kinds: any number, or text such as `500m`.
    Quantity,
    List,
    Map,
}

/// Why a field cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Immutable {
    /// The API server refuses the change.
    Refused,
    /// The cloud resource would have to be replaced, which Crossplane never does.
    ForcesReplacement,
}

/// A regular expression, which is compiled when a value first meets it.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    pub source: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    /// One that only Go can read allows everything.
    pub fn allows(&self, text: &str) -> bool {
        let compiled = self.compiled.get_or_init(|| Regex::new(&self.source).ok());
        compiled.as_ref().is_none_or(|regex| regex.is_match(text))
    }
}

impl ValueType {
    /// What Kubernetes takes a node for. Null is nothing.
    pub fn of(node: &Node) -> Option<Self> {
        Some(match (&node.value, node.scalar_type()) {
            (Value::List(_), _) => Self::List,
            (Value::Map(_), _) => Self::Map,
            (_, Some(ScalarType::Text)) => Self::Text,
            (_, Some(ScalarType::Bool(_))) => Self::Boolean,
            (_, Some(ScalarType::Integer)) => Self::Integer,
            (_, Some(ScalarType::Float)) => Self::Number,
            (_, Some(ScalarType::Null) | None) => return None,
        })
    }

    pub fn accepts(self, actual: Self) -> bool {
        self == actual
            || matches!(
                (self, actual),
                (Self::Number, Self::Integer)
                    | (Self::IntegerOrText, Self::Integer | Self::Text)
                    | (Self::Quantity, Self::Integer | Self::Number | Self::Text)
            )
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "a boolean",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::IntegerOrText => "a whole number or text",
            Self::Quantity => "a quantity",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

impl<Part> Shape<Part> {
    pub(super) fn map_parts<To>(&self, mut convert: impl FnMut(&Part) -> To) -> Shape<To> {
        Shape {
            rules: self.rules.clone(),
            fields: self.fields.iter().map(|(name, part)| (name.clone(), convert(part))).collect(),
            rest: self.rest.as_ref().map(convert),
        }
    }
}

impl Schema {
    pub(super) fn new(shape: Shape<Self>) -> Self {
        Self(Arc::new(shape))
    }

    /// Allows any value.
    pub fn any() -> Self {
        static ANY: LazyLock<Schema> = LazyLock::new(|| {
            Schema::new(Shape { rules: Rules::default(), fields: BTreeMap::new(), rest: None })
        });
        ANY.clone()
    }

    pub(super) fn edited(&self, edit: impl FnOnce(&mut Shape<Self>)) -> Self {
        let mut shape = Shape::clone(self);
        edit(&mut shape);
        Self::new(shape)
    }

    /// The schema of a map's value under this key, if it may have one.
    pub fn field(&self, name: &str) -> Option<&Self> {
        match self.rules.value_type {
            None => Some(self),
            Some(ValueType::Map) => self.fields.get(name).or(self.rest.as_ref()),
            Some(_) => None,
        }
    }

    /// The schema of a list's items, if this may be a list.
    pub fn item(&self) -> Option<&Self> {
        match self.rules.value_type {
            None => Some(self),
            Some(ValueType::List) => self.rest.as_ref(),
            Some(_) => None,
        }
    }

    /// The schema at a dotted path of keys, such as `spec.forProvider`.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |schema, name| schema.field(name))
    }

    pub fn follow(&self, steps: &[Step]) -> Option<&Self> {
        steps.iter().try_fold(self, |schema, step| match step {
            Step::Key(name) => schema.field(name),
            Step::Index(_) => schema.item(),
        })
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.keys().map(String::as_str)
    }

    /// The values to choose from, as one types them. With none, the choice is free.
    pub fn choices(&self) -> Vec<String> {
        let typed = |it: &serde_json::Value| it.as_str().map_or(it.to_string(), str::to_owned);
        self.rules.choices.iter().map(typed).filter(|choice| !choice.is_empty()).collect()
    }

    /// The dotted paths of what a new object has to have, parameters of a provider included. A
    /// required map stands for its own required fields, if it has any.
    pub fn required_paths(&self) -> Vec<String> {
        let parameters = self.rules.parameters.iter().map(|it| format!("forProvider.{}", it.name));
        let mut paths = Vec::new();
        for path in self.rules.required.iter().cloned().chain(parameters) {
            match self.at(&path).map(Self::required_paths) {
                Some(inner) if !inner.is_empty() => {
                    paths.extend(inner.iter().map(|inner| format!("{path}.{inner}")));
                }
                _ => paths.push(path),
            }
        }
        let is_implied = |path: &String| paths.iter().any(|it| it.starts_with(&format!("{path}.")));
        paths.iter().filter(|path| !is_implied(path)).cloned().collect()
    }
}

impl Deref for Schema {
    type Target = Shape<Self>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
