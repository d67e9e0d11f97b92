//! Functions on dicts. `set`, `unset` and the merges change their first argument.

use crate::expand::template::{Call, Dict, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let all = call.arguments;
    let dicts_from = |first| (first..all.len()).map(|it| call.dict(it)).collect::<Result<Vec<_>>>();
    Ok(match name {
        "dict" => {
            let entry =
                |pair: &[Value]| (pair[0].to_string(), pair.get(1).cloned().unwrap_or("".into()));
            Dict::from_iter(all.chunks(2).map(entry)).into()
        }
        "get" => lookup(call, &all[0], call.text(1)?)?.unwrap_or("".into()),
        "hasKey" => {
            let key = call.text(1)?;
            match (&all[0], lookup(call, &all[0], key)?) {
                (Value::Dict(dict), _) if dict.entries().contains_key(key) => true.into(),
                (_, perhaps) => perhaps.unwrap_or(false.into()),
            }
        }
        "dig" => dig(call)?,
        "set" if all[0] == Value::Nil => return Err(call.mismatch(0, "a map")),
        "set" | "unset" => {
            let (dict, key) = (call.dict(0)?, call.text(1)?);
            call.will_change(&dict)?;
            match all.get(2) {
                Some(value) => dict.insert(key, value.clone()),
                None => dict.remove(key),
            }
            dict.into()
        }
        "pluck" => {
            let key = call.text(0)?;
            dicts_from(1)?.iter().filter_map(|dict| dict.get(key)).collect()
        }
        "keys" => {
            let keys =
                |dict: &Dict| Vec::from_iter(dict.entries().keys().cloned().map(Value::Text));
            dicts_from(0)?.iter().flat_map(keys).collect()
        }
        "values" => call.dict(0)?.entries().values().cloned().collect(),
        "pick" | "omit" => {
            let keys = (1..all.len()).map(|index| call.text(index)).collect::<Result<Vec<_>>>()?;
            let mut entries = call.dict(0)?.entries().clone();
            entries.retain(|key, _| keys.contains(&&**key) == (name == "pick"));
            Dict::from_iter(entries).into()
        }
        "merge" | "mergeOverwrite" => {
            let target = call.dict(0)?;
            for source in dicts_from(1)? {
                merge(call, &target, &source, name == "mergeOverwrite")?;
            }
            target.into()
        }
        "deepCopy" => call.made_anew(copy(&all[0]))?,
        _ => return Err(call.lacking()),
    })
}

fn lookup(call: &Call, dict: &Value, key: &str) -> Result<Option<Value>> {
    match (dict, dict.unknown_name()) {
        (_, Some(name)) => Ok(Some(Value::unknown(&format!("{name}.{key}")))),
        (Value::Nil, _) => Ok(None),
        (Value::Dict(dict), _) if !dict.is_of_strings => Ok(dict.get(key)),
        (Value::Dict(_), _) => Err(call.fail("cannot take a map of strings: use `index`")),
        (other, _) => Err(call.fail(format!("needs a map, and is given {}", other.noun()))),
    }
}

fn dig(call: &Call) -> Result<Value> {
    let mut current = call.value(call.len() - 1)?.clone();
    for index in 0..call.len() - 2 {
        if current == Value::Nil {
            return Err(call.fail("needs a map, and is given no value"));
        }
        match lookup(call, &current, call.text(index)?)? {
            Some(inner) => current = inner,
            None => return call.value(call.len() - 2).cloned(),
        }
    }
    Ok(current)
}

/// Without `overwrite`, what is empty in the target gives way all the same.
fn merge(call: &Call, target: &Dict, source: &Dict, overwrite: bool) -> Result<()> {
    let entries = source.entries().clone();
    for (key, value) in entries {
        call.will_change(target)?;
        let old = target.entries().get(&key).cloned();
        match (&old, &value) {
            (Some(Value::Dict(old)), Value::Dict(new)) => {
                call.run.meter.nested(|| merge(call, old, new, overwrite))?;
            }
            (_, Value::Nil) if !overwrite => {}
            (Some(old), _) if !overwrite && old.is_true().unwrap_or(true) => {}
            _ => target.insert(&key, value),
        }
    }
    Ok(())
}

fn copy(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(copy).collect(),
        Value::Dict(dict) => {
            let new =
                Dict::from_iter(dict.entries().iter().map(|(key, it)| (key.clone(), copy(it))));
            if dict.is_of_strings { new.of_strings() } else { new }.into()
        }
        scalar => scalar.clone(),
    }
}
