//! Reads what was typed as the type that a field has. No error repeats it, as it may be a secret.

use itertools::Itertools;
use serde_json::{Map, Number, Value};

use super::path::no_field;
use crate::error::{Error, Result};
use crate::schema::{Schema, ValueType};
use crate::yaml::{self, Node, Route, Style};

/// More names than this do not help to describe a map.
const MAX_NAMED: usize = 12;

pub fn read(typed: &str, schema: &Schema, route: &Route) -> Result<Value> {
    let as_yaml = || match yaml::parse(typed).as_deref() {
        Ok([node]) if node.duplicate_key().is_none() => of_node(node, schema, route),
        _ => Err(mistyped(schema, route)),
    };
    match (schema.rules.value_type, schema.item()) {
        (Some(ValueType::Map), _) => as_yaml(),
        (None, _) if typed.starts_with(['[', '{']) => as_yaml(),
        (Some(ValueType::List), _) if typed.starts_with('[') || typed.starts_with("- ") => {
            as_yaml()
        }
        (Some(ValueType::List), Some(item)) => {
            let is_whole = typed.starts_with('{') || item.rules.value_type == Some(ValueType::Map);
            let items =
                if is_whole { vec![typed] } else { typed.split(',').map(str::trim).collect() };
            items.iter().enumerate().map(|(at, text)| read(text, item, &route.index(at))).collect()
        }
        _ => scalar(typed, schema, route),
    }
}

fn of_node(node: &Node, schema: &Schema, route: &Route) -> Result<Value> {
    let (wanted, misfit) = (schema.rules.value_type, || mistyped(schema, route));
    match &node.value {
        yaml::Value::List(items) => {
            let item = schema.item().ok_or_else(misfit)?;
            items.iter().enumerate().map(|(at, it)| of_node(it, item, &route.index(at))).collect()
        }
        yaml::Value::Map(_) if matches!(wanted, None | Some(ValueType::Map)) => {
            let mut map = Map::new();
            for entry in node.effective_entries() {
                let key = entry.key.text().ok_or_else(misfit)?;
                let field =
                    schema.field(key).ok_or_else(|| no_field(route, key, schema.field_names()))?;
                map.insert(key.to_owned(), of_node(&entry.value, field, &route.key(key))?);
            }
            Ok(map.into())
        }
        _ => match (node.text(), wanted) {
            (Some(text), None | Some(ValueType::IntegerOrText)) if node.style != Style::Plain => {
                Ok(text.into())
            }
            (Some(text), _) => scalar(text, schema, route),
            (None, None) => Ok(Value::Null),
            (None, Some(_)) => Err(misfit()),
        },
    }
}

fn scalar(text: &str, schema: &Schema, route: &Route) -> Result<Value> {
    // Where text would do too, a number is one only if nothing is lost: `1.10` and `007` are text.
    let exact = text.parse::<Number>().ok().filter(|number| number.to_string() == text);
    let whole = || text.trim().parse::<i64>().ok().map(Value::from);
    let or_text = |value: Option<Value>| value.or_else(|| Some(text.into()));
    let value = match schema.rules.value_type {
        Some(ValueType::Text) => Some(text.into()),
        Some(ValueType::Boolean) => text.trim().to_lowercase().parse().ok().map(Value::Bool),
        Some(ValueType::Integer) => whole(),
        Some(ValueType::Number) => {
            whole().or_else(|| Number::from_f64(text.trim().parse().ok()?).map(Value::Number))
        }
        Some(ValueType::IntegerOrText | ValueType::Quantity) => {
            or_text(exact.filter(Number::is_i64).map(Value::Number))
        }
        Some(ValueType::List | ValueType::Map) => None,
        None => or_text(exact.map(Value::Number).or(text.parse().ok().map(Value::Bool))),
    };
    value.ok_or_else(|| mistyped(schema, route))
}

fn mistyped(schema: &Schema, route: &Route) -> Error {
    let hint = match schema.rules.value_type {
        Some(ValueType::Boolean) => "write `true` or `false`",
        Some(ValueType::Integer | ValueType::Number) => "write it in digits, without a unit",
        Some(ValueType::List) => "write it as `a,b` or as YAML, such as '[a, b]' or '[{name: a}]'",
        Some(ValueType::Map) | None => {
            "write it as YAML with each key once, such as '{name: a}', or give each field its own path"
        }
        Some(_) => "inside a list or a map, put it in quotes",
    };
    Error::input(format!("`{route}` takes {}", describe(schema))).hint(hint)
}

/// What a field takes, such as `a list, each item text`.
pub fn describe(schema: &Schema) -> String {
    let choices = schema.choices();
    match (schema.rules.value_type, schema.rest.as_ref()) {
        _ if !choices.is_empty() => format!("one of {}", choices.join(", ")),
        (None, _) => "any value".to_owned(),
        (Some(ValueType::Boolean), _) => "true or false".to_owned(),
        (Some(ValueType::List), Some(item)) => format!("a list, each item {}", describe(item)),
        (Some(ValueType::Map), _) if !schema.fields.is_empty() => {
            let more = if schema.fields.len() > MAX_NAMED { " and more" } else { "" };
            format!("a map with any of {}{more}", schema.field_names().take(MAX_NAMED).join(", "))
        }
        (Some(other), _) => other.noun().to_owned(),
    }
}

/// What stands for a field's value in a command that is still to be filled in.
pub fn blank(schema: &Schema) -> String {
    let choices = schema.choices();
    let word = match schema.rules.value_type {
        _ if !choices.is_empty() => &choices.join("|"),
        Some(ValueType::Boolean) => "true|false",
        Some(ValueType::Integer | ValueType::Number) => "number",
        Some(ValueType::List) => "list",
        Some(ValueType::Map) => "map",
        _ => "text",
    };
    format!("<{word}>")
}
