//! The spec's text to its types, and an error's key to its line.

use serde_json::Value;

use super::{CONFLICT_HINT, FORMAT, Spec};
use crate::credential;
use crate::error::{Error, Location, Place, Result};
use crate::yaml::{self, Entry, Mismatch, Node, Problem, Style};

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
    let mut spec: Spec = yaml::deserialize(root).map_err(|mismatch| spec_error(&mismatch))?;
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
    let root = yaml::parse_document(file, text)?;
    if root.is_null() {
        return Err(Error::input(format!("{file} is empty"))
            .hint("a spec needs `format`, `name` and `repo.url`"));
    }
    Ok(root)
}

/// The usual advice, to keep one side, would here remove whatever the other branch has added.
fn refuse_conflict_markers(file: &str, text: &str) -> Result<()> {
    const MARKER: &str = "<<<<<<< ";
    let opens_line = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    let Some(at) = text.match_indices(MARKER).map(|(at, _)| at).find(opens_line) else {
        return Ok(());
    };
    Err(Error::input(format!("{file} contains Git's conflict markers"))
        .at(Location::new(file, text, at..at + MARKER.trim_end().len()))
        .hint(CONFLICT_HINT))
}

/// A patch as Kubernetes would type it, but for labels and annotations, which can only be text.
fn patch_node(node: &Node, is_text: bool) -> Node {
    let yaml::Value::Map(_) = node.value else {
        let style = if is_text && node.text().is_some() { Style::DoubleQuoted } else { node.style };
        return Node { style, ..node.clone() };
    };
    let entries = node.effective_entries().map(|entry| {
        let is_text = matches!(entry.name(), "labels" | "annotations" | "data") || is_text;
        Entry { key: entry.key.clone(), value: patch_node(&entry.value, is_text) }
    });
    Node { value: yaml::Value::Map(entries.collect()), span: node.span.clone(), ..*node }
}

/// Turns an error's key into its line and column, as far as the text has that key.
pub(super) fn locate(error: Error, file: &str, text: &str) -> Error {
    let (Some(Place::Key(path)), Ok(root)) = (error.place.as_deref(), root(file, text)) else {
        return error;
    };
    // An error about the key itself marks the key. So does one about a URL, which may have a password.
    let shows_value = |key: &str| {
        !error.message.contains(&format!("key `{key}`"))
            && !error.message.starts_with(&format!("{key:?}"))
            && !error.message.starts_with(crate::url::ERROR_SUBJECT)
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

/// The error, with a hint of the spec's own where there is a better one.
fn spec_error(mismatch: &Mismatch) -> Error {
    let error = mismatch.to_error("the spec").at_key(mismatch.route.to_dotted());
    match &mismatch.problem {
        Problem::MissingKey(key) => {
            error.hint(format!("add it to the spec, or pass --set {}=…", mismatch.route.key(key)))
        }
        // The nearest known key is no place to move a credential to.
        Problem::UnknownKey { key, .. } if credential::is_secret_name(key) => error.hint(
            "remove it: the spec goes into Git, and `planewright bootstrap` takes credentials",
        ),
        Problem::WrongType { hint, .. } => {
            error.hint(format!("{hint}; `planewright schema` describes every key"))
        }
        _ => error,
    }
}
