//! Comparisons, defaults and tests of type.

use std::cmp::Ordering;

use crate::expand::template::{Call, Error, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let all = call.arguments;
    // That of `default` and `ternary` is the last argument.
    let deciding = match name {
        "and" | "or" | "index" | "coalesce" => &[],
        "default" | "ternary" => &all[all.len() - 1..],
        _ => all,
    };
    if let Some(unknown) = deciding.iter().find(|value| value.unknown_name().is_some()) {
        return Ok(unknown.clone());
    }
    let is_set = |value: &Value| value.is_true().unwrap_or(true);
    Ok(match name {
        // The earlier arguments have not decided.
        "and" | "or" => call.value(all.len() - 1)?.clone(),
        "not" | "empty" => (!is_set(call.value(0)?)).into(),
        "eq" => {
            let mut equal = all[1..].iter().map(|other| is_equal(call, &all[0], other));
            equal.find(|it| !matches!(it, Ok(false))).unwrap_or(Ok(false))?.into()
        }
        "ne" => (!is_equal(call, &all[0], &all[1])?).into(),
        "lt" => order(call)?.is_lt().into(),
        "le" => order(call)?.is_le().into(),
        "gt" => order(call)?.is_gt().into(),
        "ge" => order(call)?.is_ge().into(),
        "deepEqual" => (all[0] == all[1]).into(),
        "len" => length(call)?,
        "index" => all[1..].iter().try_fold(all[0].clone(), |it, key| index(call, &it, key))?,
        "default" => all.get(1).filter(|given| is_set(given)).unwrap_or(&all[0]).clone(),
        "coalesce" => all.iter().find(|value| is_set(value)).cloned().unwrap_or_default(),
        "all" => all.iter().all(is_set).into(),
        "any" => all.iter().any(is_set).into(),
        "ternary" => all[usize::from(!call.bool(2)?)].clone(),
        "fail" => return Err(Error::failed(format!("the template says: {}", call.text(0)?))),
        "kindOf" => kind(&all[0]).into(),
        "kindIs" => is_named(call.text(0)?, kind(&all[1])).into(),
        "typeOf" => type_name(&all[0]).into(),
        "typeIs" | "typeIsLike" => is_named(call.text(0)?, type_name(&all[1])).into(),
        _ => return Err(call.lacking()),
    })
}

fn incomparable(call: &Call, one: &Value, other: &Value) -> Error {
    call.fail(format!("cannot compare {} with {}", one.noun(), other.noun()))
}

fn is_equal(call: &Call, one: &Value, other: &Value) -> Result<bool> {
    match (one, other) {
        (Value::Nil, _) | (_, Value::Nil) => Ok(one == other),
        (Value::List(_) | Value::Dict(_), _) => Err(incomparable(call, one, other)),
        _ if kind(one) == kind(other) => Ok(one == other),
        _ => Err(incomparable(call, one, other)),
    }
}

fn order(call: &Call) -> Result<Ordering> {
    match (call.value(0)?, call.value(1)?) {
        (Value::Int(one), Value::Int(other)) => Ok(one.cmp(other)),
        (Value::Float(one), Value::Float(other)) => Ok(one.total_cmp(other)),
        (Value::Text(one), Value::Text(other)) => Ok(one.cmp(other)),
        (one, other) => Err(incomparable(call, one, other)),
    }
}

fn length(call: &Call) -> Result<Value> {
    let is_open = |key: &str| crate::placeholder::has_unknown(key);
    let length = match call.value(0)? {
        Value::Text(text) if is_open(text) => return Ok(Value::unknown(text)),
        Value::Text(text) => text.len(),
        Value::List(items) => items.len(),
        Value::Dict(dict) => match dict.entries().last_key_value() {
            Some((last, _)) if is_open(last) => return Ok(Value::unknown(last)),
            _ => dict.entries().len(),
        },
        _ => return Err(call.mismatch(0, "text, a list or a map")),
    };
    Ok(Value::Int(length as i64))
}

fn index(call: &Call, collection: &Value, key: &Value) -> Result<Value> {
    if let Some(name) = collection.unknown_name() {
        return Ok(Value::unknown(&format!("{name}.{}", key.text().unwrap_or("item"))));
    }
    let place = |number: &i64| usize::try_from(*number).unwrap_or(usize::MAX);
    let item = match (collection, key) {
        (Value::Dict(dict), Value::Text(key)) => Some(dict.get(key).unwrap_or(dict.zero())),
        (Value::List(items), Value::Int(number)) => items.get(place(number)).cloned(),
        (Value::Text(text), Value::Int(number)) => {
            text.as_bytes().get(place(number)).map(|byte| Value::Int((*byte).into()))
        }
        _ if key.unknown_name().is_some() => Some(key.clone()),
        _ => {
            return Err(call.fail(format!(
                "cannot look up {} in {}",
                key.noun(),
                collection.noun()
            )));
        }
    };
    item.ok_or_else(|| call.fail(format!("is given {key}, which is out of range")))
}

/// Go's `int` and `int64` are one type here.
fn is_named(asked: &str, name: &str) -> bool {
    asked == name || asked == "int64" && name == "int"
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Nil => "invalid",
        Value::Bool(_) => "bool",
        Value::Int(_) => "int",
        Value::Float(_) => "float64",
        Value::Text(_) => "string",
        Value::List(_) => "slice",
        Value::Dict(_) => "map",
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Nil => "<nil>",
        Value::List(_) => "[]interface {}",
        Value::Dict(dict) if dict.is_of_strings => "map[string]string",
        Value::Dict(_) => "map[string]interface {}",
        scalar => kind(scalar),
    }
}
