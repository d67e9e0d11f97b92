//! How two manifests of an object differ, key by key, with credentials masked.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use itertools::{EitherOrBoth, Itertools};
use serde_json::Value;
use similar::{Algorithm, DiffOp, TextDiff};

use super::facts::FACTS;
use super::secrets::{HIDDEN, masked};
use crate::inventory::Object;
use crate::yaml;

/// A longer value is shown as a block.
const MAX_INLINE: usize = 80;
/// Argo CD or the API server sets these, or they make it another object.
const IGNORED: [&str; 4] =
    ["status", "metadata.name", "metadata.namespace", "metadata.creationTimestamp"];

pub struct Diff {
    pub text: String,
    /// Whether a label that only repeats a version is left out.
    pub has_folded: bool,
}

/// One value that is added, removed or replaced.
#[derive(Clone, Default)]
struct Difference {
    /// As it is shown: `spec.containers[web].image`.
    path: String,
    /// The keys on the way, without the places in lists.
    keys: Vec<String>,
    /// The JSON pointer to it in each manifest that has it.
    pointers: [Option<String>; 2],
}

pub fn between(old: &Object, new: &Object) -> Diff {
    let manifests = [old, new].map(|it| it.root.yaml.to_json());
    let (folded, differences): (Vec<_>, Vec<_>) =
        differences(&manifests).into_iter().partition(is_version_label);
    let mut text = String::new();
    if !differences.is_empty() {
        let masked = manifests.map(masked);
        differences.iter().for_each(|it| it.write(&masked, &mut text));
    }
    Diff { text, has_folded: !folded.is_empty() }
}

/// The keys that lead to each difference.
pub fn keys_between(old: &Object, new: &Object) -> Vec<Vec<String>> {
    differences(&[old, new].map(|it| it.root.yaml.to_json()))
        .into_iter()
        .map(|it| it.keys)
        .collect()
}

/// A whole manifest, as added lines.
pub fn of_new(object: &Object) -> String {
    yaml::block(&masked(object.root.yaml.to_json()))
        .lines()
        .map(|line| format!("+ {line}\n"))
        .collect()
}

/// A value on one line.
pub fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| yaml::flow(value), str::to_owned)
}

/// Whether a field says no more than its absence would.
pub fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

fn is_version_label(Difference { keys, .. }: &Difference) -> bool {
    matches!(&keys[..], [.., map, label] if map == "labels" && FACTS.version_labels.has(label))
        // A claim's template cannot change at all, so a label there is the cause of a `stuck`.
        && !keys.iter().any(|key| key == "volumeClaimTemplates")
}

fn differences([old, new]: &[Value; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    let top = Difference {
        pointers: [Some(String::new()), Some(String::new())],
        ..Difference::default()
    };
    compare(Some(old), Some(new), top, &mut found);
    found
}

fn compare(
    old: Option<&Value>,
    new: Option<&Value>,
    here: Difference,
    found: &mut Vec<Difference>,
) {
    let [old, new] = [old, new].map(|it| it.filter(|it| !is_blank(it)));
    // A map of labels that is new is compared with an empty one, so that each label can be folded.
    let is_open = here
        .keys
        .last()
        .is_some_and(|key| ["labels", "annotations", "metadata"].contains(&key.as_str()));
    let empty = Value::Object(serde_json::Map::new());
    match [old, new].map(|it| it.or(is_open.then_some(&empty))) {
        [old, new] if old == new || IGNORED.contains(&here.path.as_str()) => {}
        [Some(Value::Object(old)), Some(Value::Object(new))] => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                compare(old.get(key), new.get(key), here.at_key(key), found);
            }
        }
        [Some(Value::Array(old)), Some(Value::Array(new))] => {
            let pairs = pair_items(old, new);
            let old_order =
                pairs.iter().filter_map(|(_, places)| places.both()).map(|(old, _)| old);
            if !old_order.is_sorted() {
                // The order of init containers, or of variables, has a meaning.
                found.push(Difference {
                    path: format!("{} (its order)", here.path),
                    pointers: [None, None],
                    ..here.clone()
                });
            }
            for (label, places) in pairs {
                let (before, after) = places.left_and_right();
                let item = here.at_item(&label, [before, after]);
                compare(before.map(|it| &old[it]), after.map(|it| &new[it]), item, found);
            }
        }
        _ => {
            let [before, after] = here.pointers;
            found.push(Difference {
                pointers: [before.filter(|_| old.is_some()), after.filter(|_| new.is_some())],
                ..here
            });
        }
    }
}

/// Pairs the items of two lists by their names, or else by what they have in common. Each pair has its label.
fn pair_items(old: &[Value], new: &[Value]) -> Vec<(String, EitherOrBoth<usize>)> {
    let names = |items: &[Value]| {
        let names: Option<Vec<String>> =
            items.iter().map(|it| Some(it["name"].as_str()?.to_owned())).collect();
        names.filter(|names| names.iter().all_unique())
    };
    if let Some((old, new)) = names(old).zip(names(new)) {
        let places: HashMap<&String, usize> = old.iter().zip(0..).collect();
        let staying: HashSet<&String> = new.iter().collect();
        let gone = old.iter().zip(0..).filter(|(name, _)| !staying.contains(name));
        let gone = gone.map(|(name, place)| (name.clone(), EitherOrBoth::Left(place)));
        let others = new.iter().zip(0..).map(|(name, after)| {
            let pair = places
                .get(name)
                .map_or(EitherOrBoth::Right(after), |&before| EitherOrBoth::Both(before, after));
            (name.clone(), pair)
        });
        return gone.chain(others).collect();
    }
    let [old, new] = [old, new].map(|items| items.iter().map(canonical).collect_vec());
    let edits = similar::capture_diff_slices(Algorithm::Myers, &old, &new).into_iter();
    let pairs = edits
        .filter(|it| !matches!(it, DiffOp::Equal { .. }))
        .flat_map(|it| it.old_range().zip_longest(it.new_range()));
    pairs.map(|pair| (pair.reduce(|_, after| after).to_string(), pair)).collect()
}

/// The same text for two values that differ only in the order of their keys.
fn canonical(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sorted.to_string()
}

impl Difference {
    fn at_key(&self, key: &str) -> Self {
        let is_plain = key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let path = match (is_plain, self.path.as_str()) {
            (true, "") => key.to_owned(),
            (true, path) => format!("{path}.{key}"),
            (false, path) => format!("{path}[{}]", key.replace(char::is_control, " ")),
        };
        let step = key.replace('~', "~0").replace('/', "~1");
        let pointers = self.pointers.clone().map(|it| Some(format!("{}/{step}", it?)));
        Self { path, keys: [&self.keys[..], &[key.to_owned()]].concat(), pointers }
    }

    fn at_item(&self, label: &str, places: [Option<usize>; 2]) -> Self {
        let pointers =
            [0, 1].map(|side| Some(format!("{}/{}", self.pointers[side].as_ref()?, places[side]?)));
        Self {
            path: format!("{}[{}]", self.path, label.replace(char::is_control, " ")),
            keys: self.keys.clone(),
            pointers,
        }
    }

    fn write(&self, masked: &[Value; 2], out: &mut String) {
        let hidden = Value::from(HIDDEN);
        let values = [0, 1].map(|side| {
            Some(masked[side].pointer(self.pointers[side].as_ref()?).unwrap_or(&hidden))
        });
        let path = &self.path;
        match values {
            [None, None] => _ = writeln!(out, "! {path}"),
            [Some(old), Some(new)] if old == new => {
                _ = writeln!(out, "! {path}: a hidden value changes")
            }
            [Some(Value::String(old)), Some(Value::String(new))]
                if old.contains('\n') || new.contains('\n') =>
            {
                _ = writeln!(out, "  {path}:");
                let lines = TextDiff::from_lines(old, new);
                for hunk in lines
                    .grouped_ops(1)
                    .iter()
                    .map(|it| it.iter().flat_map(|it| lines.iter_changes(it)))
                {
                    hunk.for_each(|line| {
                        _ = writeln!(out, "{}   {}", line.tag(), line.value().trim_end())
                    });
                }
            }
            _ => {
                for (sign, value) in
                    ['-', '+'].into_iter().zip(values).filter_map(|(sign, it)| Some((sign, it?)))
                {
                    let inline = value.as_str().map_or_else(|| yaml::flow(value), yaml::quote);
                    let is_block = inline.len() > MAX_INLINE
                        && value.as_str().is_none_or(|it| it.contains('\n'));
                    if !is_block {
                        _ = writeln!(out, "{sign} {path}: {inline}");
                        continue;
                    }
                    _ = writeln!(out, "{sign} {path}:");
                    let block = value.as_str().map_or_else(|| yaml::block(value), str::to_owned);
                    block.lines().for_each(|line| _ = writeln!(out, "{sign}   {line}"));
                }
            }
        }
    }
}
