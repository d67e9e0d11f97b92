//! Data as a Go template sees it.

use std::cell::{Ref, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::error::{Error, Result};
use crate::placeholder;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    Dict(Dict),
}

type Entries = BTreeMap<Rc<str>, Value>;

/// A Go map: every copy of it sees a change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dict {
    entries: Rc<RefCell<Entries>>,
    /// Whether it is a `map[string]string`, whose zero value is empty text.
    pub is_of_strings: bool,
}

impl Dict {
    pub fn entries(&self) -> Ref<'_, Entries> {
        self.entries.borrow()
    }

    /// The value of a key that it has, or may have.
    pub fn get(&self, key: &str) -> Option<Value> {
        let entries = self.entries();
        if let Some(value) = entries.get(key) {
            return Some(value.clone());
        }
        if placeholder::has_unknown(key) && !entries.is_empty() {
            return Some(Value::unknown(key));
        }
        // The mark of an unknown sorts after every usual key.
        let rest = placeholder::unknown_name(entries.last_key_value()?.0)?;
        Some(Value::unknown(&format!("{rest}.{key}")))
    }

    pub fn zero(&self) -> Value {
        if self.is_of_strings { "".into() } else { Value::Nil }
    }

    pub fn of_strings(self) -> Self {
        Self { is_of_strings: true, ..self }
    }

    pub fn insert(&self, key: &str, value: Value) {
        self.entries.borrow_mut().insert(key.into(), value);
    }

    pub(super) fn remove(&self, key: &str) {
        self.entries.borrow_mut().remove(key);
    }

    pub(super) fn clear(&self) {
        self.entries.take();
    }
}

impl<K: Into<Rc<str>>> FromIterator<(K, Value)> for Dict {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self { entries: Rc::new(RefCell::new(entries)), is_of_strings: false }
    }
}

impl Value {
    pub fn unknown(what: &str) -> Self {
        placeholder::unknown(what).into()
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// What it stands for, if nothing is known of it, not even its type.
    pub fn unknown_name(&self) -> Option<&str> {
        placeholder::unknown_name(self.text()?)
    }

    pub fn is_true(&self) -> Result<bool> {
        if let Some(name) = self.unknown_name() {
            return Err(Error::unseen(format!("the template depends on `{name}`")));
        }
        Ok(match self {
            Self::Nil => false,
            Self::Bool(truth) => *truth,
            Self::Int(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Dict(dict) => !dict.entries().is_empty(),
        })
    }

    /// Its type, for a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Nil => "no value",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a floating-point number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Dict(_) => "a map",
        }
    }

    /// As Go's JSON has it, a float without a fraction is an integer.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Nil => Json::Null,
            Self::Bool(truth) => (*truth).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) if *number == (*number as i64) as f64 => (*number as i64).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => (**text).into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Dict(dict) => {
                dict.entries().iter().map(|(key, it)| (key.to_string(), it.to_json())).collect()
            }
        }
    }
}

/// `json` as Go's `encoding/json` reads it, for which every number is a float.
pub fn with_floats(json: Json) -> Json {
    match json {
        Json::Number(number) => number.as_f64().into(),
        Json::Array(items) => items.into_iter().map(with_floats).collect(),
        Json::Object(map) => map.into_iter().map(|(key, it)| (key, with_floats(it))).collect(),
        other => other,
    }
}

/// Go's `%v`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("<nil>"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) => f.write_str(&float_text(*number)),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", items.iter().format(" ")),
            Self::Dict(dict) => {
                let entries = dict.entries();
                let pairs = entries.iter().map(|(key, value)| format!("{key}:{value}"));
                write!(f, "map[{}]", pairs.format(" "))
            }
        }
    }
}

/// A million is `1e+06`, which is why an account's number has to be quoted.
fn float_text(number: f64) -> String {
    let scientific = format!("{number:e}");
    let parts =
        scientific.split_once('e').and_then(|(digits, it)| Some((digits, it.parse().ok()?)));
    match parts {
        Some((digits, exponent @ (..-4i32 | 6..))) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Nil,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => match number.as_i64() {
                Some(integer) => Self::Int(integer),
                None => Self::Float(number.as_f64().unwrap_or_default()),
            },
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().collect(),
            Json::Object(map) => {
                Self::Dict(map.iter().map(|(key, it)| (key.as_str(), it.into())).collect())
            }
        }
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<Dict> for Value {
    fn from(dict: Dict) -> Self {
        Self::Dict(dict)
    }
}
