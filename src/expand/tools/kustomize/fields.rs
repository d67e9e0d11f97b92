//! Reaches the fields of a kustomization. kustomize ignores the case of their names, so we have to.

use serde_json::Value;

/// Every value at a dotted path. A list on the way, or at its end, stands for its items.
pub fn each<'v>(value: &'v mut Value, path: &str) -> Vec<&'v mut Value> {
    match (value, path.split_once('.').unwrap_or((path, ""))) {
        (Value::Null, _) => Vec::new(),
        (Value::Array(items), _) => items.iter_mut().flat_map(|item| each(item, path)).collect(),
        (value, ("", _)) => vec![value],
        (Value::Object(map), (name, rest)) => {
            let fields = map.iter_mut().filter(|(key, _)| is_same_name(key, name));
            fields.flat_map(|(_, value)| each(value, rest)).collect()
        }
        _ => Vec::new(),
    }
}

pub fn texts(value: &mut Value, path: &str) -> Vec<String> {
    each(value, path).into_iter().filter_map(|it| Some(it.as_str()?.to_owned())).collect()
}

/// Go's JSON decoder also takes `ſ` for `s`, and the Kelvin sign for `k`.
fn is_same_name(key: &str, name: &str) -> bool {
    key.to_uppercase().to_lowercase() == name.to_lowercase()
}

/// Removes the fields and the items that have been set to null.
pub fn remove_struck(kustomization: &mut Value) {
    let Value::Object(fields) = kustomization else { return };
    fields.retain(|_, value| !value.is_null());
    for items in fields.values_mut().filter_map(Value::as_array_mut) {
        items.retain(|item| !item.is_null());
    }
}

pub fn append(kustomization: &mut Value, name: &str, items: Vec<Value>) {
    if let (Value::Object(fields), false) = (kustomization, items.is_empty()) {
        match fields.entry(name).or_insert(Value::Null) {
            Value::Array(own) => own.extend(items),
            other => *other = items.into(),
        }
    }
}
