//! Fragments to text, indented the way that the file they go into is.

use serde_json::Value as Data;

use super::fragment::{Fragment, Piece, Scalar};
use super::source::Source;
use crate::yaml::{Node, Style, Value, flow};

/// A flow collection that is wider than this is written on several lines.
const MAX_FLOW_WIDTH: usize = 80;

#[derive(Clone)]
pub(super) struct Indentation {
    is_json: bool,
    /// How much further in than its key a map is.
    map_indent: usize,
    /// How much further in than its key a block scalar's lines are.
    text_indent: usize,
    /// How much further in than its key a list's dashes are.
    list_indent: usize,
    /// One level of a flow collection on several lines.
    flow_indent: String,
}

impl Source {
    /// Whether both are in block style, and lines from `other` would look at home here.
    pub fn is_indented_like(&self, other: &Self) -> bool {
        let (a, b) = (Indentation::of(self), Indentation::of(other));
        (a.map_indent, a.list_indent) == (b.map_indent, b.list_indent)
            && self.documents.iter().chain(&other.documents).all(|it| it.style != Style::Flow)
    }
}

impl Indentation {
    pub fn of(source: &Source) -> Self {
        let measure = |is_map| source.documents.iter().find_map(|it| indent_of(source, it, is_map));
        let map_indent = measure(true).unwrap_or(2).max(1);
        let margins = source.text.lines().map(|line| &line[..line.len() - line.trim_start().len()]);
        let flow_indent = margins.filter(|it| !it.is_empty()).min_by_key(|margin| margin.len());
        Self {
            is_json: source.is_json,
            map_indent,
            text_indent: map_indent.max(2),
            list_indent: measure(false).unwrap_or(map_indent),
            flow_indent: flow_indent.unwrap_or("  ").to_owned(),
        }
    }

    /// The format for what takes the place of `node`, whose key or dash is at `column`.
    pub fn in_place_of(&self, source: &Source, node: &Node, column: usize) -> Self {
        let is_text = matches!(node.style, Style::Literal | Style::Folded) && !node.is_alias;
        let mut body = source.slice(node.span.clone()).lines().skip(1);
        let first = body.find(|line| is_text && !line.trim().is_empty());
        let depth = first.map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
        Self { text_indent: self.text_indent.max(depth.saturating_sub(column)), ..self.clone() }
    }

    /// The whole lines of a member of a block collection whose members are at `column`.
    pub fn member(&self, piece: &Piece, column: usize) -> String {
        let margin = " ".repeat(column);
        let lead = piece.key.as_ref().map_or("-".to_owned(), |key| format!("{}:", key.spelling));
        let beside = piece.comments.beside.as_ref().map_or(String::new(), |it| format!(" {it}"));
        let value = self.after_lead(&piece.value, column, piece.key.is_some(), &beside);
        let above = lines(&piece.comments.above, &margin);
        let below = lines(&piece.below, &" ".repeat(column + 1 + usize::from(self.map_indent > 1)));
        format!("{above}{margin}{lead}{value}\n{below}")
    }

    /// What follows the colon or dash of a member at `column`, with `beside` ending its first line.
    pub fn after_lead(&self, value: &Fragment, column: usize, keyed: bool, beside: &str) -> String {
        if let Some(line) = self.one_line(value) {
            return format!("{}{line}{beside}", if line.is_empty() { "" } else { " " });
        }
        match value {
            Fragment::Scalar(scalar) => {
                let (header, body) = scalar.spelling.split_once('\n').unwrap_or_default();
                let margin = " ".repeat(column + self.text_indent);
                let body = lines(body.split('\n'), &margin);
                format!(" {header}{beside}\n{}", body.trim_end_matches('\n'))
            }
            Fragment::Collection { is_map, .. } if keyed => {
                let indent = if *is_map { self.map_indent } else { self.list_indent };
                format!("{beside}\n{}", self.block(value, column + indent))
            }
            Fragment::Collection { .. } => {
                let block = self.block(value, column + 2);
                let shares_line = beside.is_empty() && !block.trim_start().starts_with('#');
                if shares_line {
                    format!(" {}", block.trim_start())
                } else {
                    format!("{beside}\n{block}")
                }
            }
        }
    }

    /// A value on lines of its own, without the last line break.
    pub fn block(&self, value: &Fragment, column: usize) -> String {
        match value {
            Fragment::Collection { pieces, .. } if self.one_line(value).is_none() => {
                let text: String = pieces.iter().map(|piece| self.member(piece, column)).collect();
                text.trim_end_matches('\n').to_owned()
            }
            _ => self.after_lead(value, column, false, "").trim_start().to_owned(),
        }
    }

    /// A value of a block collection, if it takes one line.
    pub fn one_line(&self, value: &Fragment) -> Option<String> {
        match value {
            Fragment::Scalar(scalar) => {
                Some(scalar.spelling.clone()).filter(|it| !it.contains('\n'))
            }
            Fragment::Collection { is_one_line, pieces, .. }
                if *is_one_line || pieces.is_empty() =>
            {
                Some(self.flow(value, None)).filter(|line| line.len() <= MAX_FLOW_WIDTH)
            }
            Fragment::Collection { .. } => None,
        }
    }

    /// A value between brackets. Given the `margin` of its line, it may take several.
    pub fn flow(&self, value: &Fragment, margin: Option<&str>) -> String {
        let (is_map, pieces) = match value {
            Fragment::Scalar(scalar) => return self.flow_scalar(scalar),
            Fragment::Collection { is_map, pieces, .. } => (*is_map, pieces),
        };
        let (open, close) = if is_map { ('{', '}') } else { ('[', ']') };
        let margin = margin.filter(|_| self.one_line(value).is_none());
        let inner = margin.map(|margin| format!("{margin}{}", self.flow_indent));
        let members: Vec<String> =
            pieces.iter().map(|piece| self.flow_member(piece, inner.as_deref())).collect();
        match margin.zip(inner) {
            Some((margin, inner)) => {
                format!("{open}\n{inner}{}\n{margin}{close}", members.join(&format!(",\n{inner}")))
            }
            None => format!("{open}{}{close}", members.join(", ")),
        }
    }

    pub fn flow_member(&self, piece: &Piece, margin: Option<&str>) -> String {
        let value = self.flow(&piece.value, margin);
        match &piece.key {
            Some(key) => format!("{}: {value}", self.flow_scalar(key)),
            None => value,
        }
    }

    fn flow_scalar(&self, Scalar { spelling, data }: &Scalar) -> String {
        if self.is_json {
            // Two parsers may round a long number differently, which is no reason to rewrite it.
            let is_same = |read: Data| read == *data || read.is_number() && data.is_number();
            let is_json = serde_json::from_str(spelling).is_ok_and(is_same);
            return if is_json { spelling.clone() } else { data.to_string() };
        }
        let is_safe = spelling.starts_with(['"', '\''])
            || !(spelling.is_empty() || spelling.contains([',', '[', ']', '{', '}', '?', '\n']));
        if is_safe { spelling.clone() } else { flow(data) }
    }
}

/// Each line behind `margin`, and ended. Empty ones stay empty.
pub(super) fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>, margin: &str) -> String {
    let indented = |line: &str| format!("{}{line}\n", if line.is_empty() { "" } else { margin });
    lines.into_iter().map(|line| indented(line.as_ref())).collect()
}

/// How far the first block map, or list, that is a key's value is indented from that key.
fn indent_of(source: &Source, node: &Node, is_map: bool) -> Option<usize> {
    let in_entries = node.entries().iter().find_map(|entry| {
        let value = &entry.value;
        let is_example = value.style == Style::Block
            && !value.is_alias
            && matches!(value.value, Value::Map(_)) == is_map;
        if is_example {
            source.column(value.span.start).checked_sub(source.column(entry.key.span.start))
        } else {
            indent_of(source, value, is_map)
        }
    });
    in_entries.or_else(|| node.items().iter().find_map(|item| indent_of(source, item, is_map)))
}
