//! A value lifted out of its text, with its spelling and comments but without its indentation.

use serde_json::Value as Data;

use super::indentation::Indentation;
use super::source::{Comments, Member, Source};
use super::{EditError, normalize};
use crate::yaml::{Node, Style, Value, flow, quote};

#[derive(Clone, Debug)]
pub enum Fragment {
    Scalar(Scalar),
    Collection { is_map: bool, is_one_line: bool, pieces: Vec<Piece> },
}

#[derive(Clone, Debug)]
pub struct Scalar {
    /// One line, or a block scalar's header and then its lines, unindented.
    pub(super) spelling: String,
    pub(super) data: Data,
}

/// An entry or an item.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(super) key: Option<Scalar>,
    pub(super) value: Fragment,
    pub(super) comments: Comments,
    pub(super) below: Vec<String>,
}

impl Fragment {
    /// A map in block style.
    pub fn map(entries: impl IntoIterator<Item = Piece>) -> Self {
        Self::Collection { is_map: true, is_one_line: false, pieces: Vec::from_iter(entries) }
    }

    /// A list in block style.
    pub fn list(items: impl IntoIterator<Item = Piece>) -> Self {
        Self::Collection { is_map: false, is_one_line: false, pieces: Vec::from_iter(items) }
    }

    /// The single value in YAML text.
    pub fn parse(yaml: &str) -> Result<Self, EditError> {
        let source = Source::read_as(normalize(yaml), false)?;
        let mut fragment = match source.documents.as_slice() {
            [] => return Ok(Self::of_data(&Data::Null)),
            [root] => Self::of(&source, root),
            _ => return Err(EditError::Syntax("a value cannot be several documents".to_owned())),
        };
        if let Self::Collection { pieces, .. } = &mut fragment
            && let Some(first) = pieces.first_mut()
        {
            let header = source.text.lines().take_while(|line| source.is_comment(line));
            first.comments.above.splice(..0, header.map(|line| line.trim().to_owned()));
        }
        Ok(fragment)
    }

    pub fn of(source: &Source, node: &Node) -> Self {
        // The anchors that these refer to stay behind.
        if has_alias(node) {
            return Self::of_node(node);
        }
        if let Value::Scalar(_) = node.value {
            return Self::Scalar(Scalar::of(source, node));
        }
        let mut pieces: Vec<Piece> =
            source.members(node).iter().map(|member| Piece::of(source, member)).collect();
        if let Some(last) = pieces.last_mut() {
            // They are below the parent too.
            last.below.clear();
        }
        let is_one_line =
            node.style == Style::Flow && !source.slice(node.span.clone()).contains('\n');
        Self::Collection { is_map: matches!(node.value, Value::Map(_)), is_one_line, pieces }
    }

    /// A node without its comments, anchors and layout, but with its numbers as they were typed.
    pub fn of_node(node: &Node) -> Self {
        match &node.value {
            Value::Map(_) => Self::map(
                (node.effective_entries())
                    .map(|entry| Piece::new(Some(entry.name()), Self::of_node(&entry.value))),
            ),
            Value::List(items) => {
                Self::list(items.iter().map(|item| Piece::new(None, Self::of_node(item))))
            }
            Value::Scalar(typed) if node.is_number() => {
                Self::Scalar(Scalar { spelling: typed.to_string(), data: node.to_json() })
            }
            Value::Scalar(_) => Self::of_data(&node.to_json()),
        }
    }

    pub fn of_data(data: &Data) -> Self {
        Self::of_data_with(data, |_| true)
    }

    /// Text of several lines becomes a `|` scalar only if it `may_be_block`.
    pub fn of_data_with(data: &Data, may_be_block: fn(&str) -> bool) -> Self {
        let piece = |key, value| Piece::new(key, Self::of_data_with(value, may_be_block));
        match data {
            Data::Object(map) => Self::map(map.iter().map(|(key, it)| piece(Some(&**key), it))),
            Data::Array(items) => Self::list(items.iter().map(|item| piece(None, item))),
            Data::String(text) if may_be_block(text) => Self::Scalar(Scalar::lines(text)),
            Data::String(text) => Self::Scalar(Scalar::text(text)),
            _ => Self::Scalar(Scalar { spelling: flow(data), data: data.clone() }),
        }
    }

    /// A block scalar from its header and its unindented lines, if they make one.
    pub fn block_scalar(spelling: &str) -> Option<Self> {
        let yaml = format!("a: {}\n", spelling.replace('\n', "\n "));
        let source = Source::read_as(yaml, false).ok()?;
        Some(Self::of(&source, source.documents.first()?.get("a")?))
    }

    /// The value in block style, without a final line break.
    pub fn to_yaml(&self) -> String {
        Indentation::of(&Source::default()).block(self, 0)
    }

    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) => Some(&scalar.spelling),
            Self::Collection { .. } => None,
        }
    }

    pub fn data(&self) -> Data {
        match self {
            Self::Scalar(scalar) => scalar.data.clone(),
            Self::Collection { is_map: true, pieces, .. } => {
                pieces.iter().map(|piece| (piece.name().to_owned(), piece.value.data())).collect()
            }
            Self::Collection { pieces, .. } => pieces.iter().map(|it| it.value.data()).collect(),
        }
    }
}

impl Scalar {
    fn of(source: &Source, node: &Node) -> Self {
        let typed = source.slice(node.span.clone());
        let data = node.to_json();
        let spelling = match node.style {
            style if node.is_alias || style == Style::Tagged => None,
            Style::Literal | Style::Folded => unindented(source, node),
            _ => Some(typed.to_owned()).filter(|typed| !typed.contains('\n')),
        };
        Self { spelling: spelling.unwrap_or_else(|| flow(&data)), data }
    }

    fn text(text: &str) -> Self {
        Self { spelling: quote(text), data: text.into() }
    }

    /// Text as a `|` scalar if it has several lines and can be one.
    fn lines(text: &str) -> Self {
        let spelling = match text.strip_suffix('\n') {
            Some(body) => format!("|\n{body}"),
            None => format!("|-\n{text}"),
        };
        let fits = text.contains('\n')
            && !text.starts_with(char::is_whitespace)
            && !text.trim_end_matches(' ').ends_with("\n\n")
            && !spelling.lines().last().is_some_and(|line| line.trim().is_empty())
            && !text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t'));
        if fits { Self { spelling, data: text.into() } } else { Self::text(text) }
    }
}

/// Whether a node is an alias, or a map that `<<` adds to.
pub(super) fn has_alias(node: &Node) -> bool {
    node.is_alias || node.entries().iter().any(|entry| entry.name() == "<<")
}

/// A block scalar's spelling, unless its meaning depends on the lines around it.
fn unindented(source: &Source, node: &Node) -> Option<String> {
    let (header, body) =
        source.slice(node.span.start..source.line_end(node.span.end)).split_once('\n')?;
    let header = header.split_whitespace().next().filter(|it| matches!(&it[1..], "" | "-"))?;
    let first = body.lines().find(|line| !line.trim().is_empty())?;
    let indentation = first.len() - first.trim_start_matches(' ').len();
    let lines = body.lines().map(|line| line.get(indentation..).unwrap_or_default());
    Some([header].into_iter().chain(lines).collect::<Vec<_>>().join("\n"))
}

impl Piece {
    pub fn new(key: Option<&str>, value: Fragment) -> Self {
        Self { key: key.map(Scalar::text), value, comments: Comments::default(), below: Vec::new() }
    }

    pub fn of(source: &Source, member: &Member) -> Self {
        let key = member.key.map(|key| match &key.value {
            Value::Scalar(name) => Scalar { data: name.as_str().into(), ..Scalar::of(source, key) },
            _ => Scalar::text(""),
        });
        let mut piece = Self { key, ..Self::new(None, Fragment::of(source, member.value)) };
        if !source.is_json {
            piece.comments = source.comments(member);
            piece.below = source.trimmed_lines(member.below.clone());
        }
        piece
    }

    /// An entry's key. An item's is empty.
    pub fn name(&self) -> &str {
        self.key.as_ref().and_then(|key| key.data.as_str()).unwrap_or_default()
    }
}
