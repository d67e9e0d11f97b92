//! Reaches the fields of a kustomization. kustomize ignores the case of their names, so we have to.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::yaml;

pub static FIELDS: LazyLock<Fields> =
    LazyLock::new(|| yaml::read_built_in(include_str!("facts.yaml")));

/// The lists in `facts.yaml`, which says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Fields {
    pub resources: Vec<String>,
    pub plugins: Vec<String>,
    pub files: Vec<String>,
    old_chart_fields: BTreeMap<String, String>,
}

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

/// Writes `helmChartInflationGenerator` as the `helmCharts` that kustomize takes it for.
pub fn modernize_charts(kustomization: &mut Value) {
    let (mut charts, mut home) = (Vec::new(), None);
    for old in each(kustomization, "helmChartInflationGenerator") {
        let mut old = old.take();
        home = texts(&mut old, "chartHome").pop().or(home);
        let fields = FIELDS.old_chart_fields.iter();
        charts.push(
            fields.filter_map(|(was, is)| Some((is, each(&mut old, was).pop()?.take()))).collect(),
        );
    }
    append(kustomization, "helmCharts", charts);
    if let Some(home) = home {
        kustomization["helmGlobals"] = json!({"chartHome": home});
    }
}
