//! The values that generators give one Application.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::expand::template::{Dict, Value};
use crate::placeholder;
use crate::yaml::Route;

/// What a node of JSON takes in a map, besides its text.
const NODE_BYTES: usize = 112;

/// Where some of an Application's values are written.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// In the set.
    Part(Route),
    /// In a file of the repository that is being read.
    File(String),
}

#[derive(Clone, Debug)]
pub(super) struct Parameters {
    /// A map. It is nested for Go templates, and has dotted keys without them. An unknown key
    /// stands for any further ones.
    pub values: Json,
    /// Which of its maps Go has as `map[string]string`, as JSON pointers.
    pub maps_of_strings: Vec<&'static str>,
    pub inputs: Vec<Input>,
    pub is_sure_to_exist: bool,
    /// Whether no Application may have these values, since a selector or a merge is undecided.
    pub is_guess: bool,
}

impl Parameters {
    pub fn new(values: Json) -> Self {
        let (maps_of_strings, inputs) = Default::default();
        Self { values, maps_of_strings, inputs, is_sure_to_exist: true, is_guess: false }
    }

    /// Stands for any number of sets, with any values.
    pub fn unknown() -> Self {
        Self { is_sure_to_exist: false, ..Self::new(any_keys("")) }
    }

    pub fn is_empty(&self) -> bool {
        super::entries(&self.values).next().is_none()
    }

    pub fn doubt(&mut self) {
        (self.is_sure_to_exist, self.is_guess) = (false, true);
    }

    /// Lays `other` over these, map by map.
    pub fn overlay(&mut self, other: &Self) {
        let has = |it: &Self, pointer: &str| it.values.pointer(pointer).is_some();
        let agrees =
            |it: &Self, pointer| !has(it, pointer) || it.maps_of_strings.contains(&pointer);
        let both = self.maps_of_strings.iter().chain(&other.maps_of_strings).copied();
        self.maps_of_strings = both.filter(|it| agrees(self, it) && agrees(other, it)).collect();
        self.maps_of_strings.sort_unstable();
        self.maps_of_strings.dedup();
        overlay(&mut self.values, &other.values);
        self.inputs.splice(..0, other.inputs.iter().cloned());
        self.is_guess |= other.is_guess;
    }

    pub fn for_go(&self) -> Value {
        let root = Value::from(&self.values);
        let inner = |dict: Dict, key: &str| match dict.entries().get(key) {
            Some(Value::Dict(inner)) => Some(inner.clone()),
            _ => None,
        };
        for (parents, key) in self.maps_of_strings.iter().filter_map(|it| it.rsplit_once('/')) {
            if let Value::Dict(root) = &root
                && let Some(parent) = parents.split('/').skip(1).try_fold(root.clone(), inner)
                && let Some(dict) = inner(parent.clone(), key)
            {
                parent.insert(key, dict.of_strings().into());
            }
        }
        root
    }

    /// The text that a `{{name}}` stands for, without Go templates.
    pub fn text(&self, name: &str) -> Option<String> {
        match self.values.get(name) {
            Some(value) => value.as_str().map(str::to_owned),
            None => may_have(super::entries(&self.values).map(|(key, _)| key), name),
        }
    }

    pub fn flat(&self) -> BTreeMap<String, String> {
        flatten(&self.values)
    }
}

/// A map that may have any key. `name` is what it is called.
pub fn any_keys(name: &str) -> Json {
    Json::from_iter([(placeholder::unknown(name), placeholder::unknown(name))])
}

/// An unknown value, if one of the dotted `keys` stands for further ones such as `name`.
pub fn may_have<'k>(mut keys: impl Iterator<Item = &'k String>, name: &str) -> Option<String> {
    let covers =
        |key: &String| placeholder::before_unknown(key).is_some_and(|it| name.starts_with(it));
    keys.any(covers).then(|| placeholder::unknown(name))
}

/// Every scalar as Go prints it, by its dotted path.
pub fn flatten(map: &Json) -> BTreeMap<String, String> {
    fn add(name: String, value: &Json, flat: &mut BTreeMap<String, String>) {
        match value {
            Json::Object(map) => {
                map.iter().for_each(|(key, it)| add(format!("{name}.{key}"), it, flat))
            }
            Json::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(index, it)| add(format!("{name}.{index}"), it, flat));
            }
            scalar => drop(flat.insert(name, Value::from(scalar).to_string())),
        }
    }
    let mut flat = BTreeMap::new();
    super::entries(map).for_each(|(key, value)| add(key.clone(), value, &mut flat));
    flat
}

fn overlay(base: &mut Json, over: &Json) {
    match (base, over) {
        (Json::Object(base), Json::Object(over)) => {
            over.iter().for_each(|(key, it)| overlay(base.entry(key).or_insert(Json::Null), it));
        }
        (base, over) => *base = over.clone(),
    }
}

/// The memory that it takes, as it is or with dotted keys.
pub fn weight(json: &Json) -> usize {
    fn within(path: usize, json: &Json) -> usize {
        let inner = match json {
            Json::String(text) => text.len(),
            Json::Array(items) => items.iter().map(|item| within(path + 2, item)).sum(),
            Json::Object(map) => map.iter().map(|(key, it)| within(path + 1 + key.len(), it)).sum(),
            _ => 0,
        };
        NODE_BYTES + path + inner
    }
    within(0, json)
}
