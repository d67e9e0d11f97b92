//! The text that `init` writes for a spec, whichever way the answers came in.

use std::fmt::Write;

use serde_json::{Value, json};

use super::{Patch, Spec};
use crate::yaml;
use crate::yaml::edit::{Fragment, Piece};

pub const SCHEMA_LINE: &str = "# yaml-language-server: $schema=.planewright/schema.json\n";

const COMMENTS: [(&str, &str); 10] = [
    (
        "format",
        "Edit this file, then run `planewright regenerate`. Edits to generated files are kept.",
    ),
    ("repo", "Where Argo CD reads this repository."),
    ("crossplane", "Changing the scope changes every resource's API group, which deletes it."),
    ("leastPrivilege", "Each limits what apps, resources or people may do."),
    ("clouds", "One provider is installed for each service."),
    ("examples", "A first resource for each cloud. These cost money."),
    ("environments", "Each has a folder under infrastructure/ and a namespace."),
    ("addonsParent", "The Application that syncs the add-ons, and `argocd.expose`."),
    ("versions", "First versions only: after that, the manifests own their pins."),
    ("readme", "README.md is yours; the manual is PLATFORM.md."),
];

impl Spec {
    pub fn canonical_text(&self) -> String {
        let mut text = SCHEMA_LINE.to_owned();
        let spec = serde_json::to_value(self).unwrap_or_default();
        for (key, value) in spec.as_object().into_iter().flatten() {
            let entry = if key == "patches" { patches(&self.patches) } else { entry(key, value) };
            let _ = writeln!(text, "{}{entry}", heading(key));
        }
        text
    }
}

/// The `patches` entry. It is written from nodes, since JSON would turn `1.10` into `1.1`.
fn patches(patches: &[Patch]) -> String {
    let item = |patch: &Patch| {
        let entries = patch.entries.iter();
        let body = entries.map(|it| Piece::new(Some(it.name()), Fragment::of_node(&it.value)));
        let target = Piece::new(Some("target"), Fragment::of_data(&json!(patch.target)));
        Piece::new(None, Fragment::map([target, Piece::new(Some("patch"), Fragment::map(body))]))
    };
    Fragment::map([Piece::new(Some("patches"), Fragment::list(patches.iter().map(item)))]).to_yaml()
}

/// The lines that set a top-level key apart, and say what it is for.
pub fn heading(key: &str) -> String {
    let gap = if matches!(key, "format" | "name") { "" } else { "\n" };
    match COMMENTS.iter().find(|(commented, _)| *commented == key) {
        Some((_, comment)) => format!("{gap}# {comment}\n"),
        None => gap.to_owned(),
    }
}

/// How many lines have a comment that somebody else wrote.
pub fn own_comments(text: &str) -> usize {
    let is_generated = |line: &str| {
        line == SCHEMA_LINE.trim_end()
            || COMMENTS.iter().any(|(_, comment)| line.strip_prefix("# ") == Some(comment))
    };
    let has_comment = |line: &str| line.starts_with('#') || line.replace('\t', " ").contains(" #");
    text.lines().map(str::trim_end).filter(|line| has_comment(line) && !is_generated(line)).count()
}

/// Block style, but for short lists of words, which read best on one line.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| entry(key, value)).collect::<Vec<_>>().join("\n")
        }
        _ if is_short_list(value) => yaml::flow(value),
        _ => yaml::block(value),
    }
}

fn is_short_list(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().all(Value::is_string) && yaml::flow(value).len() <= 80)
}

fn entry(key: &str, value: &Value) -> String {
    let (key, text) = (yaml::quote(key), value_text(value));
    let has_children = value.as_object().is_some_and(|map| !map.is_empty()) || value.is_array();
    if has_children && !is_short_list(value) {
        format!("{key}:\n  {}", text.replace('\n', "\n  "))
    } else {
        format!("{key}: {text}")
    }
}
