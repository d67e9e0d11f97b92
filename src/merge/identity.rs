//! What makes a list item or a document the same one after an edit.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value as Data;

use super::facts::FACTS;
use crate::yaml::Node;
use crate::yaml::edit::{Member, Source};

/// An entry, an item or a document, as it is matched with those of another version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub identity: Option<String>,
    pub data: Data,
}

/// A map's or a list's members in one version.
pub struct Collection<'s> {
    pub items: Vec<Item>,
    pub values: Vec<&'s Node>,
    /// Those that are written in place. The entries that `<<` brings come after them.
    pub members: Vec<Member<'s>>,
}

impl<'s> Collection<'s> {
    pub fn of(source: &Source, node: Option<&'s Node>) -> Self {
        let members = node.map(|node| source.members(node)).unwrap_or_default();
        let (items, values) = match node {
            Some(map) if !map.entries().is_empty() => {
                let item = |key: &str| Item { identity: Some(key.to_owned()), data: Data::Null };
                let entries = map.entries().iter().chain(map.inherited_entries());
                entries.map(|entry| (item(entry.name()), &entry.value)).unzip()
            }
            Some(list) => (list_items(list.items()), list.items().iter().collect()),
            None => Default::default(),
        };
        Self { items, values, members }
    }
}

/// Whether a list item that is where another was is that one, edited or renamed.
pub fn is_edited_item(old: &Item, new: &Item) -> bool {
    match (&old.identity, &new.identity) {
        (None, None) if old.data.is_object() => {
            // A map of one line, such as a workflow's `run` step, shares only words with its edit.
            let entries = only_entry(&old.data).zip(only_entry(&new.data));
            entries.is_some_and(|(old, new)| old.0 == new.0 && likeness(old.1, new.1) > 0.6)
                || likeness(&old.data, &new.data) > 0.0
        }
        (None, None) => true,
        _ => old.data == new.data || likeness(&old.data, &new.data) > 0.6,
    }
}

fn only_entry(data: &Data) -> Option<(&String, &Data)> {
    data.as_object()?.iter().exactly_one().ok()
}

fn list_items(list: &[Node]) -> Vec<Item> {
    let item = |(index, node): (usize, &Node)| {
        let previous = index.checked_sub(1).and_then(|previous| list[previous].text());
        let identity = match node.text() {
            Some(text) => option_name(text, previous),
            None => object_name(node).or_else(|| natural_key(node)),
        };
        Item { identity, data: node.to_json() }
    };
    list.iter().enumerate().map(item).collect()
}

fn natural_key(item: &Node) -> Option<String> {
    let text = |key: &str| item.get(key)?.text();
    // A JSON patch may append to one list many times.
    let names = |key: &str| text(key).is_some_and(|it| !it.ends_with("/-"));
    let (key, others) = FACTS.natural_keys.iter().find(|(key, _)| names(key))?;
    let keys = [key.as_str()].into_iter().chain(others.iter());
    Some(keys.filter_map(|key| Some(format!("{key}={}", text(key)?))).join(","))
}

/// The option that a scalar sets: as `Name=value`, or as the word after `--name`.
fn option_name(text: &str, previous: Option<&str>) -> Option<String> {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let flag = previous.filter(|it| it.starts_with('-') && is_name(it) && !text.starts_with('-'));
    let name = text.split_once('=').map(|(name, _)| name).filter(|name| is_name(name));
    match (flag, name) {
        (Some(flag), Some(name)) => Some(format!("{flag} {name}")),
        _ => flag.or(name).map(str::to_owned),
    }
}

/// `Kind name`, for a Kubernetes object.
pub fn object_name(document: &Node) -> Option<String> {
    Some(format!("{} {}", document.text_at("kind")?, document.text_at("metadata.name")?))
}

/// Whether a document only stands for its `items`, as a `List` or an `ApplicationList` does.
pub fn is_list(document: &Node) -> bool {
    document.text_at("kind").is_some_and(|kind| kind.ends_with("List"))
        && document.get("items").is_some()
}

/// From 0 to 1, how much of two values is the same.
pub fn likeness(a: &Data, b: &Data) -> f64 {
    let (a, b) = (leaves(a), leaves(b));
    a.intersection(&b).count() as f64 / a.len().max(b.len()).max(1) as f64
}

/// Each scalar, or line of one, with the key that it is under. Of a lone text, each word.
fn leaves(data: &Data) -> HashSet<(&str, String)> {
    if let Data::String(text) = data {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        return words.map(|word| ("", word.to_owned())).collect();
    }
    let mut leaves = HashSet::new();
    let mut pending = vec![("", data)];
    while let Some((key, data)) = pending.pop() {
        match data {
            Data::Object(map) => pending.extend(map.iter().map(|(key, it)| (key.as_str(), it))),
            Data::Array(items) => pending.extend(items.iter().map(|item| (key, item))),
            Data::String(text) => leaves.extend(text.lines().map(|line| (key, line.to_owned()))),
            other => leaves.extend([(key, other.to_string())]),
        }
    }
    leaves
}
