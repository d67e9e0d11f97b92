//! The spec's text to its types, with serde's complaints put into our words.

use serde_json::Value;

use super::{CONFLICT_HINT, FORMAT, Spec};
use crate::error::{Error, Location, Place, Result};
use crate::names::HINT_SEPARATOR;
use crate::text;
use crate::yaml::{self, Entry, Node, ScalarType, Style};

/// Reads and validates a spec. An error about a key has that key as its place, for [`locate`].
pub(super) fn read(root: &Node) -> Result<Spec> {
    if let Some(format) = root.text_at("format").filter(|format| *format != FORMAT.to_string()) {
        let (message, hint) = if format.parse::<u64>().is_ok_and(|format| format > FORMAT.into()) {
            (
                format!("the spec has format {format}, from a newer planewright"),
                "install a newer planewright",
            )
        } else {
            (format!("there is no format `{format}`"), "write `format: 1`")
        };
        return Err(Error::input(message).at_key("format").hint(hint));
    }
    let mut spec: Spec = serde_yaml::from_str(&respelt(root)).map_err(|error| explain(&error))?;
    for (patch, node) in spec.patches.iter_mut().zip(root.items_at("patches")) {
        let Some(typed) = node.get("patch").map(|patch| patch_node(patch, false)) else { continue };
        patch.entries = typed.entries().to_vec();
        if let Value::Object(data) = typed.to_json() {
            patch.patch = data;
        }
    }
    spec.validate()?;
    Ok(spec)
}

pub(super) fn root(file: &str, text: &str) -> Result<Node> {
    refuse_conflict_markers(file, text)?;
    let mut documents =
        yaml::parse_file(file, text)?.into_iter().filter(|document| !document.is_null());
    let Some(root) = documents.next() else {
        return Err(Error::input(format!("{file} is empty"))
            .hint("a spec needs `format`, `name` and `repo.url`"));
    };
    match documents.next() {
        None => Ok(root),
        Some(second) => Err(Error::input("a spec is a single YAML document")
            .at(Location::new(file, text, second.span))
            .hint("remove the `---` above this line")),
    }
}

/// The usual advice, to keep one side, would here remove whatever the other branch has added.
fn refuse_conflict_markers(file: &str, text: &str) -> Result<()> {
    const MARKER: &str = "<<<<<<< ";
    let opens_line = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    let Some(at) = text.match_indices(MARKER).map(|(at, _)| at).find(opens_line) else {
        return Ok(());
    };
    Err(Error::input(format!("{file} holds Git's conflict markers"))
        .at(Location::new(file, text, at..at + MARKER.trim_end().len()))
        .hint(CONFLICT_HINT))
}

/// The data in one plain spelling, so that how the file was typed matters to our parser alone.
///
/// A null is left out, which serde takes for an empty map too. What may be a flag or a count stays
/// bare, and a key that wants text still gets it as typed.
fn respelt(node: &Node) -> String {
    let text = node.text().unwrap_or_default();
    match (&node.value, node.scalar_type()) {
        (yaml::Value::Map(_), _) => {
            let entries = node.effective_entries().map(|entry| {
                let value =
                    if entry.value.is_null() { String::new() } else { respelt(&entry.value) };
                format!("? {} : {value} ", yaml::quote_in_flow(entry.name()))
            });
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        (yaml::Value::List(items), _) => {
            format!("[{}]", items.iter().map(respelt).collect::<Vec<_>>().join(", "))
        }
        (_, Some(ScalarType::Bool(_) | ScalarType::Integer)) => text.to_owned(),
        _ => yaml::quote_in_flow(text),
    }
}

/// A patch as Kubernetes would type it, but for labels and annotations, which can only be text.
fn patch_node(node: &Node, is_text: bool) -> Node {
    let yaml::Value::Map(_) = node.value else {
        let style = if is_text && node.text().is_some() { Style::DoubleQuoted } else { node.style };
        return Node { style, ..node.clone() };
    };
    let entries = node.effective_entries().map(|entry| {
        let holds_text = matches!(entry.name(), "labels" | "annotations" | "data") || is_text;
        Entry { key: entry.key.clone(), value: patch_node(&entry.value, holds_text) }
    });
    Node { value: yaml::Value::Map(entries.collect()), span: node.span.clone(), ..*node }
}

/// Turns an error's key into its line and column, as far as the text has that key.
pub(super) fn locate(error: Error, file: &str, text: &str) -> Error {
    let (Some(Place::Key(path)), Ok(root)) = (error.place.as_deref(), root(file, text)) else {
        return error;
    };
    let shows_value = |key: &str| {
        !error.message.contains(&format!("key `{key}`"))
            && !error.message.starts_with(super::url::SUBJECT)
    };
    let (mut node, mut span) = (&root, root.span.start..root.span.start);
    for step in path.split('.') {
        let item = step.parse().ok().and_then(|index: usize| node.items().get(index));
        (node, span) = match (node.entry(step), item) {
            (Some(entry), _) if entry.value.text().is_some() && shows_value(step) => {
                (&entry.value, entry.value.span.clone())
            }
            (Some(entry), _) => (&entry.value, entry.key.span.clone()),
            (None, Some(item)) => (item, item.span.clone()),
            (None, None) => break,
        };
    }
    let mut location = Location::new(file, text, span);
    // Nothing after the fault has been read yet, so it may be a secret that has no place here.
    if !location.marked.is_empty() && location.source_line[location.marked.end..].trim().len() > 1 {
        location.source_line.replace_range(location.marked.end.., " …");
    }
    error.at(location)
}

/// serde_yaml offers its path, and the names that it expected, only as parts of one string.
fn explain(error: &serde_yaml::Error) -> Error {
    let whole = error.to_string();
    let whole = whole.rsplit_once(" at line ").map_or(&*whole, |(before, _)| before);
    let (path, complaint) = whole
        .split_once(": ")
        .filter(|(path, _)| !path.contains([' ', '`']))
        .unwrap_or(("", whole));
    let path = path.replace('[', ".").replace(']', "");
    let inner = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let first = quoted.next().unwrap_or_default();

    if let Some((message, hint)) = complaint.split_once(HINT_SEPARATOR) {
        // A map's key that is refused has the map's path, and is the text that the message quotes.
        let key = message.split('"').nth(1).filter(|key| !key.contains('.'));
        let is_named_map = ["apis", "apps", "environments", "layout", "versions"].contains(&&*path);
        Error::input(message)
            .hint(hint)
            .at_key(key.filter(|_| is_named_map).map_or(path.clone(), inner))
    } else if complaint.starts_with("unknown field") {
        Error::input(format!("unknown key `{first}`"))
            .hint(in_place_of(first, quoted))
            .at_key(inner(first))
    } else if complaint.starts_with("unknown variant") {
        Error::input(format!("unknown choice `{first}`"))
            .hint(text::suggest(first, quoted))
            .at_key(path)
    } else if complaint.starts_with("missing field") {
        let key = inner(first);
        Error::input(format!("`{key}` is missing"))
            .hint(format!("add it to the spec, or pass --set {key}=…"))
            .at_key(path)
    } else if let Some((_, expected)) = complaint.rsplit_once(", expected ") {
        let (what, hint) = shape(expected);
        let subject = if path.is_empty() { "the spec".to_owned() } else { format!("`{path}`") };
        Error::input(format!("{subject} has to be {what}")).hint(hint).at_key(path)
    } else {
        Error::input(complaint).hint("`planewright schema` describes every key").at_key(path)
    }
}

/// What to do about an unknown key. The nearest known one is no place to move a credential to.
fn in_place_of<'k>(key: &str, known: impl Iterator<Item = &'k str>) -> String {
    if crate::credential::is_secret_name(key) {
        "remove it: the spec goes into Git, and `planewright bootstrap` takes credentials"
            .to_owned()
    } else {
        text::suggest(key, known)
    }
}

fn shape(expected: &str) -> (&str, &'static str) {
    match expected {
        "a boolean" => {
            ("true or false", "write `true` or `false`, in lower case and without quotes")
        }
        "a sequence" => ("a list", "write it as in `[a, b]`"),
        "text" | "a string" => {
            ("text", "write a single value, in quotes if it starts with a bracket")
        }
        "u16" => ("a whole number up to 65535", "write it without quotes"),
        "u32" | "u64" => ("a whole number", "write it without quotes"),
        _ if expected.starts_with("a YAML tag") => ("one of its choices", "write a single word"),
        _ => ("a map", "write it as in `{key: value}`; `planewright schema` describes every key"),
    }
}
