//! Reading and merging JSON as Crossplane's Go code does.

use serde_json::Value;

pub(super) use crate::expand::json::{items, text};

/// The API group of an object, or of a reference to its type.
pub(super) fn group(object: &Value) -> &str {
    text(&object["apiVersion"]).split_once('/').map_or("", |(group, _)| group)
}

/// About how much memory a value takes.
pub(super) fn size(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(map) => map.iter().map(|(key, value)| key.len() + size(value)).sum(),
            _ => 0,
        }
}

/// Whether any key or text within a value passes a `test`.
pub(super) fn any_text(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(map) => map.iter().any(|(key, value)| test(key) || any_text(value, test)),
        _ => false,
    }
}

/// Makes every number a float, as it is once it has travelled to a function.
pub(super) fn to_floats(value: &mut Value) {
    each_number(value, &|number| number.as_f64().map(Value::from));
}

/// Makes whole numbers of the floats that are, as writing JSON and reading it again does.
pub(super) fn to_integers(value: &mut Value) {
    each_number(value, &|number| {
        let float = number.as_f64().filter(|_| number.is_f64())?;
        (float as i64 as f64 == float).then(|| Value::from(float as i64))
    });
}

fn each_number(value: &mut Value, change: &impl Fn(&Value) -> Option<Value>) {
    match value {
        Value::Number(_) => *value = change(value).unwrap_or_else(|| value.take()),
        Value::Array(items) => items.iter_mut().for_each(|item| each_number(item, change)),
        Value::Object(map) => map.values_mut().for_each(|value| each_number(value, change)),
        _ => {}
    }
}

/// How two values become one. Maps are merged key by key, at any depth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Merge {
    /// Whether a value that is there stays, unless it is empty.
    pub keeps: bool,
    pub appends: bool,
}

impl Merge {
    pub const OVERRIDE: Self = Self { keeps: false, appends: false };

    pub fn apply(self, old: &mut Value, new: Value) {
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                for (key, value) in new {
                    self.apply(old.entry(key).or_insert(Value::Null), value);
                }
            }
            (Value::Array(old), Value::Array(new)) if self.appends => old.extend(new),
            (old, _) if self.keeps && !is_empty(old) => {}
            (old, new) => *old = new,
        }
    }
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(truth) => !truth,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
    }
}
