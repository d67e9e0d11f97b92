//! Values that only a cluster knows.
//!
//! A mark, in the form of [`placeholder::unknown`], stands in the value itself. So it travels through
//! patches, templates, the context and nested composites as the value would. A map with the key
//! [`UNKNOWN`] may have further entries.

use serde_json::{Value, json};

use super::json;
use crate::placeholder::{self, has_unknown};
use crate::yaml::Route;

/// The composite's UID.
pub(super) const UID: &str = "⟨uid⟩";
/// The end of a name that Kubernetes or Crossplane makes up.
pub(super) const GENERATED: &str = "⟨generated⟩";
/// Something from the status of the composite or of a composed resource.
pub(super) const OBSERVED: &str = "⟨observed⟩";
/// What a composite would say, in a Composition that is only tried.
pub(super) const ANY: &str = "⟨any⟩";
/// What is computed from one of the others, or by a function that is not run.
pub(super) const UNKNOWN: &str = "⟨unknown⟩";

/// Two things that a mark could stand for. They differ at each position, and have a UID's form.
pub(super) const SAMPLES: [&str; 2] =
    ["d71b9f04-62c5-4e8a-b3f7-0a95c4d8e261", "ae20c853-19fb-7d46-8c02-f6e1379b5a04"];

/// Whether nothing is known of a value, not even its type.
pub(super) fn is_mark(value: &Value) -> bool {
    value.as_str().and_then(placeholder::unknown_name).is_some()
}

/// Whether a value is unknown anywhere.
pub fn within(value: &Value) -> bool {
    json::any_text(value, &has_unknown)
}

pub(super) fn is_observed(value: &Value) -> bool {
    json::any_text(value, &|text| text.contains("⟨observed"))
}

/// Whether a partly known text may turn out to be `other`, which may be partly known too.
pub fn may_equal(text: &str, other: &str) -> bool {
    match (text.split_once('⟨'), other.split_once('⟨')) {
        (None, None) => text == other,
        (Some((start, _)), None) => other.starts_with(start),
        (None, Some((start, _))) => text.starts_with(start),
        (Some((one, _)), Some((two, _))) => one.starts_with(two) || two.starts_with(one),
    }
}

/// Says of a map that it may have further entries. Anything else becomes such a map.
pub(super) fn open(value: &mut Value) {
    match value {
        Value::Object(map) => _ = map.insert(UNKNOWN.to_owned(), UNKNOWN.into()),
        other => *other = json!({UNKNOWN: UNKNOWN}),
    }
}

/// Undoes [`open`] at every depth, and says where.
pub(super) fn close(value: &mut Value) -> Vec<Route> {
    fn visit(value: &mut Value, route: &Route, open: &mut Vec<Route>) {
        match value {
            Value::Object(map) => {
                open.extend(map.shift_remove(UNKNOWN).map(|_| route.clone()));
                map.iter_mut().for_each(|(key, value)| visit(value, &route.key(key), open));
            }
            Value::Array(items) => (items.iter_mut().enumerate())
                .for_each(|(index, item)| visit(item, &route.index(index), open)),
            _ => {}
        }
    }
    let mut open = Vec::new();
    if within(value) {
        visit(value, &Route::default(), &mut open);
    }
    open
}

/// The value with `sample` in the place of each mark.
pub(super) fn sampled(value: &Value, sample: &str) -> Value {
    let fill = |text: &str| {
        let mut parts = text.split('⟨');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| text + sample + part.split_once('⟩').map_or("", |it| it.1))
    };
    match value {
        Value::String(text) => fill(text).into(),
        Value::Array(items) => items.iter().map(|item| sampled(item, sample)).collect(),
        Value::Object(map) => {
            let entries = map.iter().filter(|(key, _)| *key != UNKNOWN);
            Value::Object(entries.map(|(key, it)| (fill(key), sampled(it, sample))).collect())
        }
        known => known.clone(),
    }
}

/// Marks where `value` differs from `other`. One template has made them, of the two [`SAMPLES`].
pub(super) fn mark_differences(value: &mut Value, other: &Value) {
    match (value, other) {
        (value, other) if value == other => {}
        (Value::Object(map), Value::Object(others)) => {
            let count = map.len();
            map.retain(|key, _| others.contains_key(key));
            let has_same_keys = map.len() == count && count == others.len();
            map.iter_mut().for_each(|(key, value)| mark_differences(value, &others[key]));
            if !has_same_keys {
                map.insert(UNKNOWN.to_owned(), UNKNOWN.into());
            }
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter_mut().zip(others).for_each(|(item, other)| mark_differences(item, other));
        }
        (Value::String(text), Value::String(other)) => *text = difference(text, other),
        (value, _) => *value = UNKNOWN.into(),
    }
}

/// What two texts have in common, around the samples in them.
pub(super) fn difference(text: &str, other: &str) -> String {
    match [text.replace(SAMPLES[0], UNKNOWN), other.replace(SAMPLES[1], UNKNOWN)] {
        [text, other] if text == other => text,
        _ => UNKNOWN.to_owned(),
    }
}
