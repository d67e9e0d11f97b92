//! One YAML or JSON file, parsed, and the nodes in it.

use super::KUSTOMIZATION_NAMES;
use super::derivation::Derived;
use crate::yaml::{self, Cost, Entry, Node, SyntaxError, Value};
use crate::{placeholder, text, tree};

/// Larger JSON that is no manifest, such as a dashboard or a lock file, is not worth parsing.
const MAX_PLAIN_JSON_BYTES: usize = 64 << 10;

pub fn is_kustomization(path: &str) -> bool {
    KUSTOMIZATION_NAMES.contains(&tree::file_name(path))
}

#[derive(Debug, Default)]
pub struct File {
    pub path: String,
    pub text: String,
    /// Empty for a template and for a file with an `error`.
    pub documents: Vec<Node>,
    pub error: Option<SyntaxError>,
    /// Whether it only becomes YAML once Helm or another program has filled it in.
    pub is_template: bool,
    /// Whether the files before it have used up a total. It then has an `error`, and no `text`.
    pub is_left_out: bool,
    pub(super) cost: Cost,
    pub(super) derived: Option<Derived>,
}

impl File {
    pub(super) fn parse(path: &str, bytes: &[u8], is_in_chart: bool, max_copied: usize) -> Self {
        let mut file = Self::empty(path);
        if bytes.len() > yaml::MAX_FILE_BYTES {
            return Self { error: Some(SyntaxError::file_too_large()), ..file };
        }
        let Ok(text) = text::decode(path, bytes) else {
            let error = SyntaxError::invalid("the file is not UTF-8 text");
            return Self { error: Some(error), ..file };
        };
        let is_bulk = path.ends_with(".json")
            && text.len() > MAX_PLAIN_JSON_BYTES
            && !text.contains("\"apiVersion\"");
        let has_actions = placeholder::is_templated(&text);
        file.is_template = is_in_chart && has_actions;
        if !is_bulk && !file.is_template {
            let parsed;
            (parsed, file.cost) = yaml::parse_within(&text, max_copied);
            file.is_template = match &parsed {
                Ok(documents) => has_actions && documents.iter().any(has_map_as_key),
                Err(error) => !error.is_limit && is_placeholder_error(&text, error),
            };
            match parsed {
                _ if file.is_template => {}
                Ok(documents) => file.documents = documents,
                Err(error) => file.error = Some(error),
            }
        }
        file.cost.written += text.len();
        Self { text: text.into_owned(), ..file }
    }

    /// What a tool has printed is no template, whatever it looks like.
    pub(super) fn parse_output(text: String) -> Self {
        let (parsed, mut cost) = yaml::parse_within(&text, yaml::proportionate_copies(text.len()));
        cost.written += text.len();
        match parsed {
            Ok(documents) => Self { text, cost, documents, ..Self::default() },
            Err(error) => Self { text, cost, error: Some(error), ..Self::default() },
        }
    }

    pub(super) fn left_out(path: &str, error: SyntaxError) -> Self {
        Self { error: Some(error), is_left_out: true, ..Self::empty(path) }
    }

    fn empty(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    /// Whether a limit, its own or a total, has kept it from being read. It may well be valid.
    pub fn is_past_limit(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.is_limit)
    }

    pub fn name(&self) -> &str {
        tree::file_name(&self.path)
    }

    pub fn folder(&self) -> &str {
        tree::parent(&self.path)
    }

    /// The offset of the first marker of an unresolved merge.
    pub fn conflict_marker(&self) -> Option<usize> {
        let text = &self.text;
        let mut starts = text.match_indices("<<<<<<<").map(|(start, _)| start);
        starts
            .find(|&start| start == 0 || text[..start].ends_with('\n'))
            .filter(|_| text.contains("\n>>>>>>>"))
    }

    /// The documents that are not empty.
    pub fn roots(&self) -> impl Iterator<Item = FileNode<'_>> {
        let documents = self.documents.iter().filter(|node| !node.is_null());
        documents.map(|yaml| FileNode { file: self, yaml })
    }

    pub fn root(&self) -> Option<FileNode<'_>> {
        self.roots().next()
    }
}

/// An unquoted `{{ value }}` is valid YAML: a map whose key is a map.
fn has_map_as_key(node: &Node) -> bool {
    let has_it = |it: &Entry| matches!(it.key.value, Value::Map(_)) || has_map_as_key(&it.value);
    node.items().iter().any(has_map_as_key) || node.entries().iter().any(has_it)
}

/// Whether a placeholder is on the line of `error`, or stands before it where it changes the structure.
fn is_placeholder_error(text: &str, error: &SyntaxError) -> bool {
    let start = text.floor_char_boundary(error.offset);
    let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let (earlier, faulty) = text[..end].trim_end().rsplit_once('\n').unwrap_or(("", &text[..end]));
    let is_structural = |line: &str| {
        first_placeholder(line).is_some_and(|at| {
            let (before, is_action) = (line[..at].trim_end(), line[at..].starts_with('{'));
            !before.contains(['"', '\'', '#'])
                && (before.trim_start_matches([' ', '-']).is_empty()
                    || before.contains(['[', '{'])
                    || is_action && before.ends_with(':'))
        })
    };
    !text.contains("\n>>>>>>> ")
        && (first_placeholder(faulty).is_some()
            || outside_block_scalars(earlier).any(is_structural))
}

fn first_placeholder(line: &str) -> Option<usize> {
    let is_token = |start: &usize| line[start + 1..].starts_with(|c: char| c.is_ascii_uppercase());
    let marks = ["{{", "{%", "<%", "${"].iter().filter_map(|mark| line.find(mark));
    marks.chain(line.find('<').filter(is_token)).min()
}

/// The lines that are not within a `|` or a `>`, where scripts and alerts have placeholders of their own.
fn outside_block_scalars(text: &str) -> impl Iterator<Item = &str> {
    let mut header_indent = None;
    text.lines().filter(move |line| {
        let indent = line.len() - line.trim_start().len();
        if line.trim().is_empty() || header_indent.is_some_and(|header| indent > header) {
            return false;
        }
        let is_header = line.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>']);
        header_indent = is_header.then_some(indent);
        true
    })
}

/// A node together with its file, so that it can be pointed at.
#[derive(Clone, Copy, Debug)]
pub struct FileNode<'a> {
    pub file: &'a File,
    pub yaml: &'a Node,
}

impl<'a> FileNode<'a> {
    /// Another node of the same file.
    pub fn to(self, yaml: &'a Node) -> Self {
        Self { file: self.file, yaml }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.yaml.get(key).map(|node| self.to(node))
    }

    /// The value at a dotted path of keys, unless it is null.
    pub fn at(self, path: &str) -> Option<Self> {
        self.yaml.at(path).filter(|node| !node.is_null()).map(|node| self.to(node))
    }

    /// The last key of a dotted path, rather than its value.
    pub fn key_at(self, path: &str) -> Option<Self> {
        let (map, key) = match path.rsplit_once('.') {
            Some((parents, key)) => (self.yaml.at(parents)?, key),
            None => (self.yaml, path),
        };
        map.entry(key).map(|entry| self.to(&entry.key))
    }

    pub fn text(self) -> Option<&'a str> {
        self.yaml.text()
    }

    pub fn text_at(self, path: &str) -> Option<&'a str> {
        self.yaml.text_at(path)
    }

    /// The value at `path` together with its text.
    pub fn node_and_text(self, path: &str) -> Option<(Self, &'a str)> {
        let node = self.at(path)?;
        Some((node, node.text()?))
    }

    pub fn entries_at(self, path: &str) -> &'a [Entry] {
        self.yaml.at(path).map_or(&[], Node::entries)
    }

    /// The values of the map at `path`.
    pub fn values_at(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.entries_at(path).iter().map(move |entry| self.to(&entry.value))
    }

    pub fn is_true_at(self, path: &str) -> bool {
        self.yaml.at(path).is_some_and(Node::is_true)
    }

    pub fn items(self) -> impl Iterator<Item = Self> + use<'a> {
        self.yaml.items().iter().map(move |node| self.to(node))
    }

    pub fn items_at(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.yaml.items_at(path).iter().map(move |node| self.to(node))
    }

    /// The texts of the list at `path`.
    pub fn texts_at(self, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items_at(path).filter_map(Self::text)
    }
}
