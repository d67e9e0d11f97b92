//! A YAML or JSON text cut into documents, and put together again.

use serde_json::Value as Data;

use super::identity::{Item, is_list, object_name};
use crate::yaml::edit::{EditError, Source};
use crate::yaml::{Node, Value};

/// A document, with the `---` and the comments before it.
pub struct Document {
    pub source: Source,
    /// Which of the source's documents is the one that is not empty.
    pub index: usize,
}

impl Document {
    pub fn root(&self) -> Option<&Node> {
        self.source.documents.get(self.index)
    }

    pub fn name(&self) -> Option<String> {
        let root = self.root()?;
        if is_list(root) { Some("List".to_owned()) } else { object_name(root) }
    }

    pub fn meaning(&self) -> Option<Data> {
        self.root().map(|root| self.source.meaning(root))
    }

    pub fn has_comment_beyond(&self, base: Option<&Self>) -> bool {
        let generated = base.map(|base| base.source.all_comments()).unwrap_or_default();
        self.source.all_comments().iter().any(|comment| !generated.contains(comment))
    }

    pub fn item(&self) -> Item {
        Item { identity: self.name(), data: self.root().map(Node::to_json).unwrap_or_default() }
    }

    /// Whether it is a map that is no Kubernetes object, as a chart's values are.
    pub fn is_bare_map(&self) -> bool {
        self.root()
            .is_some_and(|root| matches!(root.value, Value::Map(_)) && root.get("kind").is_none())
    }

    /// Whether it is a map or a list, and no Helm template that happens to parse as one.
    pub fn is_data(&self) -> bool {
        fn has_plain_keys(node: &Node) -> bool {
            node.entries().iter().all(|entry| entry.key.scalar_type().is_some())
                && node.children().all(has_plain_keys)
        }
        self.source.documents.iter().filter(|root| !root.is_null()).count() <= 1
            && self.root().is_some_and(|root| root.text().is_none() && has_plain_keys(root))
    }
}

pub fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.starts_with([' ', '\t', '\n']))
}

fn is_content(line: &str) -> bool {
    let bare = if is_separator(line) { line[3..].trim() } else { line.trim() };
    !(bare.is_empty() || bare == "..." || bare.starts_with('#') || line.starts_with('%'))
}

/// Cuts a text into documents that add up to it. One that has only comments has none.
pub fn split(text: &str, is_json: bool) -> Result<Vec<Document>, EditError> {
    // The renders of objects that the user has gathered in a JSON file are YAML all the same.
    let is_json = is_json && text.trim_start().starts_with(['{', '[', '/']);
    let mut starts = Vec::new();
    let (mut at, mut pending) = (0, Some(0));
    for line in text.split_inclusive('\n') {
        if is_separator(line) {
            pending.get_or_insert(at);
        }
        if is_content(line) {
            starts.extend(pending.take());
        }
        at += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let document = |(start, end): (&usize, usize)| {
        let text = text[*start..end].to_owned();
        let source = if is_json { Source::read_as(text, true) } else { Source::read(text) }?;
        let index = source.documents.iter().position(|root| !root.is_null()).unwrap_or(0);
        Ok(Document { source, index })
    };
    starts.iter().zip(ends).map(document).collect()
}

/// Like [`split`], but `None` unless every document is data.
pub fn split_data(text: &str, is_json: bool) -> Option<Vec<Document>> {
    split(text, is_json).ok().filter(|all| all.iter().all(Document::is_data))
}

/// Adds a document to a file, with a `---` before it if one is needed or is the user's habit.
pub fn append(file: &mut String, document: &str, user: &[Document]) {
    let opens = |text: &str| {
        let mut lines = text.split_inclusive('\n');
        lines.find(|it| is_separator(it) || is_content(it)).is_some_and(is_separator)
    };
    let wants_separator = !file.is_empty() || user.first().is_some_and(|it| opens(&it.source.text));
    if wants_separator && !document.is_empty() && !opens(document) {
        *file += "---\n";
    }
    *file += document.strip_prefix("---\n").filter(|_| !wants_separator).unwrap_or(document);
}
