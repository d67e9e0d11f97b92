//! Crossplane's paths into an object, such as `spec.rules[0].name` or `metadata.labels[a.b/c]`.

use serde_json::{Value, json};

use super::unknown;
use crate::yaml::{self, Route, Step};

/// The highest index to which Crossplane lets a list grow.
const MAX_INDEX: usize = 1024;
pub const WILDCARD: &str = "*";

/// The error says what is wrong with it.
pub fn parse(path: &str) -> Result<Route, String> {
    let (mut steps, mut rest) = (Vec::new(), path);
    while !rest.is_empty() {
        if let Some(inside) = rest.strip_prefix('[') {
            let (name, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
            if name.is_empty() || name.contains('[') {
                return Err("a pair of brackets holds no key or index".to_owned());
            }
            let key = || Step::Key(name.trim_matches(['\'', '"']).to_owned());
            steps.push(name.parse().map_or_else(|_| key(), Step::Index));
            rest = after;
            continue;
        }
        let field = rest.strip_prefix('.').filter(|_| !steps.is_empty()).unwrap_or(rest);
        let (name, after) = field.split_at(field.find(['.', '[', ']']).unwrap_or(field.len()));
        if name.is_empty() {
            let sign = if field.starts_with(']') { ']' } else { '.' };
            return Err(format!("a `{sign}` is out of place"));
        }
        steps.push(Step::Key(name.trim_matches(['\'', '"']).to_owned()));
        rest = after;
    }
    match steps.len() {
        0 => Err("it is empty".to_owned()),
        length if length > yaml::MAX_DEPTH => Err("it is too long".to_owned()),
        _ => Ok(Route(steps)),
    }
}

/// The value at a path, if there is one. Whatever lies below an unknown value is unknown.
pub(super) fn get<'v>(root: &'v Value, path: &Route) -> Result<Option<&'v Value>, String> {
    let mut value = root;
    for (depth, step) in path.0.iter().enumerate() {
        let next = match (value, step) {
            _ if unknown::is_mark(value) => return Ok(Some(value)),
            (Value::Object(map), Step::Key(key)) => map.get(key).or(map.get(unknown::UNKNOWN)),
            (Value::Array(items), Step::Index(index)) => items.get(*index),
            (Value::Null, Step::Key(_)) => None,
            _ => return Err(mismatch(path, depth)),
        };
        let Some(next) = next else { return Ok(None) };
        value = next;
    }
    Ok(Some(value))
}

/// A path up to its first step that leads nowhere yet.
pub(super) fn first_absent(root: &Value, path: &Route) -> Route {
    let mut value = Some(root);
    let steps = path.0.iter().take_while(|step| {
        let Some(parent) = value else { return false };
        value = match step {
            Step::Key(key) => parent.get(key),
            Step::Index(index) => parent.get(index),
        };
        true
    });
    Route(steps.cloned().collect())
}

/// The place at a path, which is null if it is new. The maps and lists on the way are made.
pub(super) fn entry<'v>(root: &'v mut Value, path: &Route) -> Result<&'v mut Value, String> {
    let mut value = root;
    for (depth, step) in path.0.iter().enumerate() {
        match step {
            Step::Key(_) if unknown::is_mark(value) => unknown::open(value),
            Step::Key(_) if value.is_null() => *value = json!({}),
            Step::Index(_) if value.is_null() || unknown::is_mark(value) => *value = json!([]),
            _ => {}
        }
        value = match (value, step) {
            (Value::Object(map), Step::Key(key)) => map.entry(key).or_insert(Value::Null),
            (Value::Array(_), Step::Index(index)) if *index > MAX_INDEX => {
                return Err(format!("the index {index} is above {MAX_INDEX}"));
            }
            (Value::Array(items), Step::Index(index)) => {
                items.resize(items.len().max(index + 1), Value::Null);
                &mut items[*index]
            }
            _ => return Err(mismatch(path, depth)),
        };
    }
    Ok(value)
}

/// Sets what Crossplane itself sets, at plain keys. Whatever is in the way gives way.
pub(super) fn put(root: &mut Value, keys: &[&str], new: impl Into<Value>) {
    let place = keys.iter().fold(root, |value, key| {
        if unknown::is_mark(value) {
            unknown::open(value);
        } else if !value.is_object() {
            *value = json!({});
        }
        &mut value[key]
    });
    *place = new.into();
}

/// The existing places that a path with wildcards stands for.
pub(super) fn expand(root: &Value, path: &Route) -> Vec<Route> {
    let mut found = vec![(Route::default(), root)];
    for step in &path.0 {
        let is_wildcard = matches!(step, Step::Key(key) if key == WILDCARD);
        let children = found.into_iter().flat_map(|(route, value)| {
            let keys = value.as_object().into_iter().flatten();
            let items = value.as_array().into_iter().flatten().enumerate();
            (keys.map(|(key, child)| (Step::Key(key.clone()), child)))
                .chain(items.map(|(index, child)| (Step::Index(index), child)))
                .filter(move |(own, _)| is_wildcard || own == step)
                .map(move |(own, child)| (Route([&route.0[..], &[own]].concat()), child))
        });
        found = children.collect();
    }
    found.into_iter().map(|(route, _)| route).collect()
}

fn mismatch(path: &Route, depth: usize) -> String {
    let wanted = if matches!(path.0[depth], Step::Key(_)) { "map" } else { "list" };
    format!("`{}` is no {wanted}", Route(path.0[..depth].to_vec()))
}
