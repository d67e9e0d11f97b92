//! The fields in which two documents differ, but for those that are listed as harmless.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

/// A tree of keys. `facts.yaml` says how it is written.
#[derive(Deserialize)]
pub struct Fields(Vec<Field>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Field {
    Whole(String),
    Parts(BTreeMap<String, Fields>),
}

impl Fields {
    /// The lists for what lies below a key.
    pub fn below(&self, key: &str) -> impl Iterator<Item = &Self> {
        let parts = self.0.iter().filter_map(|field| match field {
            Field::Parts(parts) => Some(parts),
            Field::Whole(_) => None,
        });
        parts.flatten().filter(move |(pattern, _)| matches(pattern, key)).map(|(_, inner)| inner)
    }

    fn covers(&self, key: &str, is_new: bool) -> bool {
        self.0.iter().any(|field| match field {
            Field::Whole(pattern) => match pattern.strip_prefix('+') {
                Some(pattern) => is_new && matches(pattern, key),
                None => matches(pattern, key),
            },
            Field::Parts(_) => false,
        })
    }
}

fn matches(pattern: &str, key: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == key, |start| key.starts_with(start))
}

/// The dotted path of each difference that none of the `harmless` lists covers.
pub fn changes(old: &Value, new: &Value, harmless: &[&Fields]) -> Vec<String> {
    let mut found = Vec::new();
    compare([Some(old), Some(new)], harmless, &mut Vec::new(), &mut found);
    found
}

fn compare<'v>(
    [old, new]: [Option<&'v Value>; 2],
    harmless: &[&Fields],
    path: &mut Vec<&'v str>,
    found: &mut Vec<String>,
) {
    if old == new {
        return;
    }
    let parts = parts_of(old, harmless).zip(parts_of(new, harmless));
    // An empty map can mean something that its absence does not.
    let Some((old, new)) = parts.filter(|(old, new)| !old.is_empty() || !new.is_empty()) else {
        return found.push(path.join("."));
    };
    for &key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let values = [&old, &new].map(|parts| parts.get(key).copied());
        if harmless.iter().any(|fields| fields.covers(key, values[0].is_none())) {
            continue;
        }
        let inner: Vec<&Fields> = harmless.iter().flat_map(|fields| fields.below(key)).collect();
        path.push(key);
        compare(values, &inner, path, found);
        path.pop();
    }
}

/// A map's values by key. Where some of a list's items may be harmless, those by their `name`.
fn parts_of<'v>(
    value: Option<&'v Value>,
    harmless: &[&Fields],
) -> Option<BTreeMap<&'v str, &'v Value>> {
    match value {
        None => Some(BTreeMap::new()),
        Some(Value::Object(map)) => Some(map.iter().map(|(key, it)| (key.as_str(), it)).collect()),
        Some(Value::Array(items)) if !harmless.is_empty() => {
            let named = items.iter().map(|item| Some((item.get("name")?.as_str()?, item)));
            named.collect::<Option<BTreeMap<_, _>>>().filter(|named| named.len() == items.len())
        }
        Some(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_listed_is_passed_over() {
        let harmless = serde_yaml::from_str("[a*, +new, map: [x], list: [b: [name, x]]]").unwrap();
        for (old, new, expected) in [
            ("{ab: 1, b: 1}", "{ab: 2, b: 2}", &["b"][..]),
            ("{}", "{new: 1, map: {x: 1}}", &[]),
            ("{new: 1}", "{map: {y: {z: 1}}}", &["map.y.z", "new"]),
            ("{}", "{map: {}}", &["map"]),
            ("{list: [{name: c}]}", "{list: [{name: b, x: 1}, {name: c, x: 1}]}", &["list.c.x"]),
            ("{b: [{name: c}, {name: d}]}", "{b: [{name: d}, {name: c}]}", &["b"]),
        ] {
            let [old, new] = [old, new].map(|text| serde_yaml::from_str(text).unwrap());
            assert_eq!(changes(&old, &new, &[&harmless]), expected, "{new}");
        }
    }
}
