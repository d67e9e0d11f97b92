//! Text to nodes, within limits that keep a hostile file cheap to refuse.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarKind, ScalarStyle, ScanError, Span, StructureStyle};

use super::node::{Entry, Node, Style, Value};
use crate::error::{Error, Location, Result};

pub const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 100;
/// How much memory the copies for a file's anchors and aliases may take.
const MAX_COPIED_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub offset: usize,
}

/// The documents of a YAML or JSON text, empty ones included. Keys may repeat.
pub fn parse(text: &str) -> Result<Vec<Node>, SyntaxError> {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(SyntaxError { message, offset: 0 });
    }
    let mut builder = Builder::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event?;
        builder
            .take(text, event, &span)
            .map_err(|message| SyntaxError { message, offset: bytes(&span).start })?;
    }
    Ok(builder.documents)
}

/// Like [`parse`], for a file that has to be right: a repeated key is an error too.
pub fn parse_file(file: &str, text: &str) -> Result<Vec<Node>> {
    let documents = parse(text).map_err(|error| {
        let location = Location::new(file, text, error.offset..error.offset);
        let hint = if location.source_line.contains('\t') {
            "indent with spaces: YAML does not allow tabs there"
        } else if text.lines().any(|line| line.starts_with("<<<<<<< ")) {
            "the file holds conflict markers: keep one side of each"
        } else {
            "correct the file at or just before this place"
        };
        Error::input(format!("invalid YAML: {}", error.message)).at(location).hint(hint)
    })?;
    match documents.iter().find_map(Node::duplicate_key) {
        None => Ok(documents),
        Some(key) => {
            Err(Error::input(format!("the key `{}` appears twice", key.text().unwrap_or("")))
                .at(Location::new(file, text, key.span.clone()))
                .hint("merge the two, or remove one"))
        }
    }
}

impl From<ScanError> for SyntaxError {
    fn from(error: ScanError) -> Self {
        Self { message: error.info(), offset: error.marker().byte_offset().unwrap_or(0) }
    }
}

fn bytes(span: &Span) -> Range<usize> {
    span.byte_range().unwrap_or_default()
}

/// A collection whose end has not been read yet.
struct Open {
    start: usize,
    style: Style,
    anchor: usize,
    children: Vec<Node>,
}

#[derive(Default)]
struct Builder {
    documents: Vec<Node>,
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    copied_bytes: usize,
}

impl Builder {
    fn take(&mut self, text: &str, event: Event, span: &Span) -> Result<(), String> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                self.add(scalar(text, &value, &style, is_text, span), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id).ok_or("an alias refers to itself")?;
                let copy = Node { span: bytes(span), is_alias: true, ..anchored.clone() };
                self.charge_for(&copy)?;
                self.add(copy, 0)
            }
            Event::SequenceStart { style, anchor_id, .. }
            | Event::MappingStart { style, anchor_id, .. } => {
                let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
                let start = bytes(span).start;
                self.open.push(Open { start, style, anchor: anchor_id, children: Vec::new() });
                self.check_depth(0)
            }
            Event::SequenceEnd { .. } => self.close(span, Value::List),
            Event::MappingEnd { .. } => self.close(span, |children| {
                let mut children = children.into_iter();
                let next = || Some(Entry { key: children.next()?, value: children.next()? });
                Value::Map(std::iter::from_fn(next).collect())
            }),
            _ => Ok(()),
        }
    }

    fn close(&mut self, span: &Span, build: fn(Vec<Node>) -> Value) -> Result<(), String> {
        let open = self.open.pop().ok_or("a collection ends that never began")?;
        // A block collection's end event lies at the next token, past comments that are not its own.
        let end = match open.children.last() {
            Some(last) if open.style == Style::Block => last.span.end,
            _ => bytes(span).end,
        };
        let start =
            open.children.first().map_or(open.start, |first| first.span.start.min(open.start));
        let value = build(open.children);
        self.add(
            Node { span: start..end.max(start), style: open.style, value, is_alias: false },
            open.anchor,
        )
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), String> {
        if anchor != 0 {
            self.charge_for(&node)?;
            self.anchors.insert(anchor, node.clone());
        }
        self.open.last_mut().map_or(&mut self.documents, |open| &mut open.children).push(node);
        Ok(())
    }

    fn charge_for(&mut self, copy: &Node) -> Result<(), String> {
        let (size, depth) = measure(copy);
        self.copied_bytes += size;
        if self.copied_bytes > MAX_COPIED_BYTES {
            return Err(format!("aliases expand past the limit of {} MiB", MAX_COPIED_BYTES >> 20));
        }
        self.check_depth(depth)
    }

    fn check_depth(&self, more: usize) -> Result<(), String> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(format!("nesting is deeper than the limit of {MAX_DEPTH} levels"));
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
    Node { span: range, style, value: Value::Scalar(value.to_owned()), is_alias: false }
}

/// The memory that a node takes, and how deep it nests.
fn measure(node: &Node) -> (usize, usize) {
    let entries = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]);
    let own = size_of::<Node>() + node.text().map_or(0, str::len);
    entries
        .chain(node.items())
        .map(measure)
        .fold((own, 0), |(size, depth), child| (size + child.0, depth.max(child.1 + 1)))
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
    }
}
