//! The objects that a step asks Crossplane for, taken from the repository.

use serde_json::{Map, Value, json};

use crate::expand::compose::field_path::put;
use crate::expand::compose::json::{self, items, text};
use crate::expand::compose::library::Entry;
use crate::expand::compose::state::State;
use crate::expand::compose::unknown;

#[derive(Default)]
pub(super) struct Fetched {
    /// In the form of a request's `requiredResources`.
    pub resources: Map<String, Value>,
    /// The first thing that was asked for and not found, in words.
    pub missing: Option<String>,
}

/// What a step's own `requirements` ask for, in the form of a template's `ExtraResources`.
pub(super) fn of_step(step: &Value) -> Map<String, Value> {
    let wanted = items(&step["requirements"]["requiredResources"]).iter().map(|wanted| {
        let mut selector = wanted.clone();
        put(&mut selector, &["matchName"], wanted["name"].clone());
        (text(&wanted["requirementName"]).to_owned(), selector)
    });
    wanted.collect()
}

pub(super) fn fetch(state: &State, requirements: &Map<String, Value>) -> Fetched {
    let mut fetched = Fetched::default();
    for (key, selector) in requirements {
        // For a made-up composite, any object that a real one could get will do.
        let fits = |wanted: &str, own: &str| {
            wanted == own || state.is_trial && unknown::may_equal(wanted, own)
        };
        let (kind, name) = (text(&selector["kind"]), text(&selector["matchName"]));
        let is_wanted = |entry: &Entry| {
            let namespaces = selector["namespace"].as_str().zip(entry.manifest.namespace);
            namespaces.is_none_or(|(wanted, own)| fits(wanted, own))
                && match name {
                    "" => entry.has_labels(&selector["matchLabels"]),
                    name => fits(name, entry.manifest.name),
                }
        };
        let mut found = state.library.find(json::group(selector), kind, state.near, is_wanted);
        found.truncate(if name.is_empty() { usize::MAX } else { 1 });
        found.sort_by_key(|entry| (entry.manifest.namespace, entry.manifest.name));
        let found: Vec<Value> = found.iter().map(|it| json!({"resource": it.json()})).collect();
        if found.is_empty() {
            let which =
                if name.is_empty() { "with those labels".to_owned() } else { format!("`{name}`") };
            fetched.missing.get_or_insert(format!("{kind} {which}"));
        }
        let answer = if found.is_empty() { json!({}) } else { json!({"items": found}) };
        fetched.resources.insert(key.clone(), answer);
    }
    fetched
}
