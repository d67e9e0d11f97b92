//! Text to nodes, within limits that keep a hostile file cheap to refuse.

use std::collections::HashMap;
use std::ops::Range;
use std::vec::Drain;

use granit_parser::{Event, Parser, ScalarKind, ScalarStyle, ScanError, Span, StructureStyle};

use super::node::{Entry, Node, Style, Value};
use crate::error::{Error, Location, Result};

pub const MAX_FILE_BYTES: usize = 16 << 20;
pub const MAX_DEPTH: usize = 100;
/// Manifests of the largest size have a third of this. Only a list of tiny values comes near it.
const MAX_NODES: usize = 2_000_000;
/// How much memory the copies for a file's anchors and aliases may take.
pub const MAX_COPIED_BYTES: usize = 32 << 20;
/// Copies of up to this many times a text's length are in proportion to it.
const COPIED_BYTES_PER_BYTE: usize = 16;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub offset: usize,
    /// Whether a limit stopped the parser. The text may then be valid, and Argo CD may apply it.
    pub is_limit: bool,
}

impl SyntaxError {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { message: message.into(), offset: 0, is_limit: false }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self { is_limit: true, ..Self::invalid(message) }
    }

    pub fn file_too_large() -> Self {
        Self::limit(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
    }
}

/// The memory that parsing a text has taken, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// For the nodes that are written out.
    pub written: usize,
    /// For the copies that anchors and aliases need.
    pub copied: usize,
}

/// The documents of a YAML or JSON text, empty ones included. Keys may repeat.
pub fn parse(text: &str) -> Result<Vec<Node>, SyntaxError> {
    parse_within(text, MAX_COPIED_BYTES).0
}

/// The documents of a file, or none if it does not parse.
pub fn documents_in(content: &[u8]) -> Vec<Node> {
    parse(&String::from_utf8_lossy(content)).unwrap_or_default()
}

/// Like [`parse`], for YAML within a scalar. A file may have any number of those, so each may cost
/// only in proportion to its length.
pub fn parse_embedded(text: &str) -> Result<Vec<Node>, SyntaxError> {
    parse_within(text, proportionate_copies(text.len())).0
}

/// How many bytes the aliases in a text of this `length` may expand to without standing out.
pub fn proportionate_copies(length: usize) -> usize {
    length.saturating_mul(COPIED_BYTES_PER_BYTE).min(MAX_COPIED_BYTES)
}

/// Like [`parse`], with aliases that may expand to `max_copied` bytes.
pub fn parse_within(text: &str, max_copied: usize) -> (Result<Vec<Node>, SyntaxError>, Cost) {
    if text.len() > MAX_FILE_BYTES {
        return (Err(SyntaxError::file_too_large()), Cost::default());
    }
    let mut builder = Builder { max_copied, ..Builder::default() };
    let outcome = Parser::new_from_str(text).try_for_each(|event| {
        let (event, span) = event?;
        let taken = builder.take(text, event, &span);
        taken.map_err(|error| SyntaxError { offset: bytes(&span).start, ..error })
    });
    // The children of every collection have passed through `nodes`, which may have grown as large.
    let written = (builder.node_count + builder.nodes.capacity()) * size_of::<Node>();
    builder.nodes.shrink_to_fit();
    (outcome.map(|()| builder.nodes), Cost { written, copied: builder.copied_bytes })
}

/// Like [`parse`], for a file that has to be right: a repeated key is an error too.
pub fn parse_file(file: &str, text: &str) -> Result<Vec<Node>> {
    let documents = parse(text).map_err(|error| {
        if text.len() > MAX_FILE_BYTES {
            return Error::input(format!("{file}: {}", error.message))
                .hint("split it, or check the path");
        }
        let location = Location::new(file, text, error.offset..error.offset);
        let mut near = text.lines().skip(location.line.saturating_sub(2)).take(2);
        let hint = if near.any(|line| line.contains('\u{a0}')) {
            "there is a no-break space here or just above, as web pages have: type a plain one"
        } else if text.contains('\0') {
            "it is not UTF-8 text: save it as UTF-8"
        } else if text.starts_with("```") {
            "remove the lines of backticks, which belong to Markdown"
        } else if location.source_line.contains('\t') {
            "indent with spaces: YAML does not allow tabs there"
        } else if text.lines().any(|line| line.starts_with("<<<<<<< ")) {
            "the file has conflict markers: keep one side of each"
        } else {
            "correct the file at or just before this place"
        };
        Error::input(format!("invalid YAML: {}", error.message)).at(location).hint(hint)
    })?;
    let Some(key) = documents.iter().find_map(Node::duplicate_key) else { return Ok(documents) };
    Err(Error::input(format!("the key `{}` appears twice", key.text().unwrap_or("")))
        .at(Location::new(file, text, key.span.clone()))
        .hint("merge the two, or remove one"))
}

/// Like [`parse_file`], for a file of one document. An empty file is null.
pub fn parse_document(file: &str, text: &str) -> Result<Node> {
    let mut documents = parse_file(file, text)?.into_iter().filter(|document| !document.is_null());
    let first = documents.next();
    if let Some(second) = documents.next() {
        return Err(Error::input(format!("{file} has to be a single YAML document"))
            .at(Location::new(file, text, second.span))
            .hint("remove the `---` above this line"));
    }
    let value = Value::Scalar("".into());
    Ok(first.unwrap_or(Node { span: 0..0, style: Style::Plain, value, is_alias: false }))
}

impl From<ScanError> for SyntaxError {
    fn from(error: ScanError) -> Self {
        Self { offset: error.marker().byte_offset().unwrap_or(0), ..Self::invalid(error.info()) }
    }
}

fn bytes(span: &Span) -> Range<usize> {
    span.byte_range().unwrap_or_default()
}

/// A collection whose end has not been read yet.
struct Open {
    start: usize,
    style: Style,
    is_map: bool,
    anchor: usize,
    /// Where its children start among the builder's nodes.
    first_child: usize,
}

impl Open {
    fn map(&mut self, text: &str, mut children: Drain<Node>) -> Value {
        let mut entries = Vec::with_capacity(children.len() / 2);
        while let Some((key, mut value)) = children.next().zip(children.next()) {
            self.start = self.start.min(key.span.start);
            place_if_omitted(&mut value, text, key.span.end, ':');
            entries.push(Entry { key, value });
        }
        Value::Map(entries)
    }

    fn list(&self, text: &str, children: Drain<Node>) -> Value {
        let mut items: Vec<Node> = children.collect();
        if self.style == Style::Block {
            let mut end = self.start;
            for item in &mut items {
                place_if_omitted(item, text, end, '-');
                end = item.span.end;
            }
        }
        Value::List(items)
    }
}

/// The parser starts a list that is not indented from its key past the dash that opens its line.
fn first_dash(text: &str, reported: usize) -> usize {
    let before = text.get(..reported).unwrap_or_default();
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    if line.starts_with('-') { reported - line.len() } else { reported }
}

/// Moves a value that was left out to just past its colon or dash, the next token after `from`.
fn place_if_omitted(node: &mut Node, text: &str, from: usize, sign: char) {
    let is_empty = matches!(&node.value, Value::Scalar(value) if value.is_empty());
    if !is_empty || node.style != Style::Plain || node.is_alias {
        return;
    }
    let mut rest = text.get(from..).unwrap_or_default().trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
    }
    let at = rest.strip_prefix(sign).map_or(from, |rest| text.len() - rest.len());
    node.span = at..at;
}

#[derive(Default)]
struct Builder {
    /// The finished documents, then the children so far of each open collection.
    nodes: Vec<Node>,
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    copied_bytes: usize,
    max_copied: usize,
    node_count: usize,
}

impl Builder {
    fn take(&mut self, text: &str, event: Event, span: &Span) -> Result<(), SyntaxError> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                self.add(scalar(text, &value, &style, is_text, span), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id);
                let anchored =
                    anchored.ok_or_else(|| SyntaxError::invalid("an alias refers to itself"))?;
                let copy = Node { span: bytes(span), is_alias: true, ..anchored.clone() };
                self.charge_for(&copy)?;
                self.add(copy, 0)
            }
            Event::SequenceStart { style, anchor_id, .. }
            | Event::MappingStart { style, anchor_id, .. } => {
                let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
                let is_map = matches!(event, Event::MappingStart { .. });
                let mut start = bytes(span).start;
                if !is_map && style == Style::Block && self.open.last().is_some_and(|it| it.is_map)
                {
                    start = first_dash(text, start);
                }
                let first_child = self.nodes.len();
                self.open.push(Open { start, style, is_map, anchor: anchor_id, first_child });
                self.check_depth(0)
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(text, span),
            _ => Ok(()),
        }
    }

    fn close(&mut self, text: &str, span: &Span) -> Result<(), SyntaxError> {
        let unopened = || SyntaxError::invalid("a collection ends that never began");
        let mut open = self.open.pop().ok_or_else(unopened)?;
        let children = self.nodes.drain(open.first_child..);
        let value = if open.is_map { open.map(text, children) } else { open.list(text, children) };
        let mut node = Node { span: bytes(span), style: open.style, value, is_alias: false };
        // A block collection's end event lies at the next token, past comments that are not its own.
        let last = node.entries().last().map(|entry| &entry.value).or(node.items().last());
        let end = last.filter(|_| open.style == Style::Block).unwrap_or(&node).span.end;
        node.span = open.start..end.max(open.start);
        self.add(node, open.anchor)
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), SyntaxError> {
        self.node_count += 1;
        if self.node_count > MAX_NODES {
            let message = format!("there are more keys and values than the limit of {MAX_NODES}");
            return Err(SyntaxError::limit(message));
        }
        if anchor != 0 {
            self.charge_for(&node)?;
            self.anchors.insert(anchor, node.clone());
        }
        self.nodes.push(node);
        Ok(())
    }

    fn charge_for(&mut self, copy: &Node) -> Result<(), SyntaxError> {
        let (size, depth) = measure(copy);
        self.copied_bytes += size;
        if self.copied_bytes > self.max_copied {
            let message = format!("aliases expand past the limit of {} MiB", self.max_copied >> 20);
            return Err(SyntaxError::limit(message));
        }
        self.check_depth(depth)
    }

    fn check_depth(&self, more: usize) -> Result<(), SyntaxError> {
        if self.open.len() + more > MAX_DEPTH {
            let message = format!("nesting is deeper than the limit of {MAX_DEPTH} levels");
            return Err(SyntaxError::limit(message));
        }
        Ok(())
    }
}

fn scalar(text: &str, value: &str, style: &ScalarStyle, is_text: bool, span: &Span) -> Node {
    let mut range = bytes(span);
    if let Some(header) = style.block_syntax().and_then(|syntax| syntax.header_byte_range(span)) {
        let content = text.get(header.start..range.end).unwrap_or_default();
        range = header.start..header.start + content.trim_end().len().max(header.len());
    }
    let value = if style.is_omitted() { "" } else { value };
    let style = match style.kind() {
        ScalarKind::SingleQuoted => Style::SingleQuoted,
        ScalarKind::DoubleQuoted => Style::DoubleQuoted,
        ScalarKind::Literal => Style::Literal,
        ScalarKind::Folded => Style::Folded,
        _ if is_text => Style::Tagged,
        _ => Style::Plain,
    };
    Node { span: range, style, value: Value::Scalar(value.into()), is_alias: false }
}

/// The memory that a node takes, and how deep it nests.
fn measure(node: &Node) -> (usize, usize) {
    let own = size_of::<Node>() + node.text().map_or(0, str::len);
    let children = node.children().map(measure);
    children.fold((own, 0), |(size, depth), child| (size + child.0, depth.max(child.1 + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_cover_the_value_and_nothing_after_it() {
        let text = "a:\n  b: 'x' # note\n  c: |\n    é\n\n# next\nd: [1, 2]\n";
        let document = &parse(text).unwrap()[0];
        let slice = |path| &text[document.at(path).unwrap().span.clone()];
        assert_eq!(slice("a.b"), "'x'");
        assert_eq!(slice("a"), "b: 'x' # note\n  c: |\n    é");
        assert_eq!(slice("d"), "[1, 2]");
    }

    #[test]
    fn merge_keys_are_followed() {
        let document = &parse("a: &a {x: 1, y: 2}\nb: {<<: *a, y: no}").unwrap()[0];
        assert_eq!(document.text_at("b.x"), Some("1"));
        assert_eq!(document.at("b").unwrap().to_json(), serde_json::json!({"x": 1, "y": false}));
    }

    #[test]
    fn an_alias_bomb_and_deep_nesting_are_refused() {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
        let bomb = format!("a0: &a0 x\n{}", (1..30).map(level).collect::<String>());
        assert!(parse(&bomb).unwrap_err().message.contains("aliases expand"));
        assert!(parse(&"- ".repeat(500)).unwrap_err().message.contains("limit"));
        assert!(parse(&"- 0\n".repeat(MAX_NODES)).unwrap_err().message.contains("more keys"));
    }
}
