//! A component's typed parameters. One description validates them and documents them.

use indexmap::IndexMap;
use ipnet::Ipv4Net;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::names::{Label, ModuleSource, ParameterName};
use crate::text;

pub type Parameters = IndexMap<ParameterName, Parameter>;

/// Values for parameters, by name.
pub type Arguments = serde_json::Map<String, Value>;

#[serde_with::skip_serializing_none]
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub description: String,
    #[serde(rename = "type", default)]
    pub kind: ParameterType,
    #[serde(default)]
    pub required: bool,
    pub default: Option<Value>,
    /// The only values that text, or each item of a list, may have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// A regular expression that all of the text, or of each item, has to match.
    pub pattern: Option<String>,
    /// The bounds of an integer, or of a range's prefix length.
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// The kind of resource that it names. Without a value, `add resource` adds one of that kind too.
    pub references: Option<Label>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ParameterType {
    #[default]
    Text,
    Integer,
    Boolean,
    List,
    Cidr,
    TerraformModule,
}

impl Parameter {
    /// Checks a value and gives it this parameter's type. A flag gives every value as text.
    pub fn read(&self, given: &Value) -> Result<Value> {
        let word = || as_typed(given);
        Ok(match self.kind {
            ParameterType::Text => json!(self.text(word()?)?),
            ParameterType::Integer => json!(self.integer(&word()?)?),
            ParameterType::Boolean => json!(boolean(&word()?)?),
            ParameterType::List => json!(self.list(given)?),
            ParameterType::Cidr => json!(self.range(&word()?)?),
            ParameterType::TerraformModule => json!(word()?.parse::<ModuleSource>()?),
        })
    }

    /// The value that a template gets: the given one, or else the default, or else null.
    pub(super) fn for_template(&self, given: Option<&Value>) -> Result<Value> {
        match given.or(self.default.as_ref()) {
            None => Ok(Value::Null),
            Some(address) if self.kind == ParameterType::TerraformModule => {
                Ok(json!(as_typed(address)?.parse::<ModuleSource>()?.remote()))
            }
            Some(value) => self.read(value),
        }
    }

    pub(super) fn regex(&self) -> Result<Option<Regex>> {
        let whole = self.pattern.as_ref().map(|pattern| Regex::new(&format!("^(?:{pattern})$")));
        whole.transpose().map_err(|cause| {
            Error::input(format!("the pattern is no regular expression: {cause}"))
                .hint("write it as in `[a-z]+`")
        })
    }

    fn text(&self, text: String) -> Result<String> {
        if self.references.is_some() {
            text.parse::<Label>()?;
        }
        if !self.choices.is_empty() && !self.choices.contains(&text) {
            let hint = text::suggest(&text, self.choices.iter().map(String::as_str));
            return Err(Error::input(format!("unknown choice `{text}`")).hint(hint));
        }
        match self.regex()? {
            Some(regex) if !regex.is_match(&text) => {
                Err(Error::input(format!("{text:?} does not match `{regex}`"))
                    .hint(&self.description))
            }
            _ => Ok(text),
        }
    }

    fn list(&self, given: &Value) -> Result<Vec<String>> {
        match given {
            Value::Array(items) => items.iter().map(|item| self.text(as_typed(item)?)).collect(),
            _ => as_typed(given)?.split(',').map(|item| self.text(item.trim().into())).collect(),
        }
    }

    fn integer(&self, text: &str) -> Result<i64> {
        let number = text.parse().ok().filter(|&number| self.is_in_bounds(number));
        number.ok_or_else(|| {
            Error::input(format!("{text:?} is not a whole number{}", self.bounds("")))
                .hint(&self.description)
        })
    }

    fn range(&self, text: &str) -> Result<Ipv4Net> {
        let refuse = |message: String, hint: String| Err(Error::input(message).hint(hint));
        match text.parse::<Ipv4Net>() {
            Err(_) => refuse(
                format!("{text:?} is not an IPv4 range"),
                "write it as in 10.20.0.0/16".to_owned(),
            ),
            Ok(range) if !self.is_in_bounds(range.prefix_len().into()) => refuse(
                format!("this network cannot be a /{}", range.prefix_len()),
                format!("choose a size{}", self.bounds("/")),
            ),
            Ok(range) if range != range.trunc() => refuse(
                format!("{range} does not start at its range's first address"),
                format!("did you mean {}?", range.trunc()),
            ),
            Ok(range) => Ok(range),
        }
    }

    fn is_in_bounds(&self, number: i64) -> bool {
        self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max)
    }

    /// ` from 1 to 5`, with `sign` before each number.
    fn bounds(&self, sign: &str) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!(" from {sign}{min} to {sign}{max}"),
            (Some(min), None) => format!(" of at least {sign}{min}"),
            (None, Some(max)) => format!(" of at most {sign}{max}"),
            (None, None) => String::new(),
        }
    }
}

fn as_typed(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err(Error::input("this has to be a single value")
            .hint("write it in quotes if it starts with a bracket")),
    }
}

fn boolean(text: &str) -> Result<bool> {
    text.to_lowercase().parse().map_err(|_| {
        Error::input(format!("{text:?} is neither true nor false")).hint("write `true` or `false`")
    })
}
