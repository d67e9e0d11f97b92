//! Which bytes to replace, and by what, for each kind of edit in each style.

use std::ops::Range;

use super::fragment::{Fragment, Piece};
use super::indentation::{Indentation, lines};
use super::source::{Comments, Member, Source};
use crate::yaml::{Node, Style, Value, quote_like};

pub(super) type Splice = (Range<usize>, String);

/// A node, and where it is in its collection.
pub(super) struct Cursor<'s> {
    source: &'s Source,
    indentation: &'s Indentation,
    pub node: &'s Node,
    /// None for a document's root.
    parent: Option<(&'s Cursor<'s>, usize)>,
    members: Vec<Member<'s>>,
}

impl<'s> Cursor<'s> {
    pub fn root(source: &'s Source, indentation: &'s Indentation, node: &'s Node) -> Self {
        Self { source, indentation, node, parent: None, members: source.members(node) }
    }

    /// The value of one of its members. Those of an alias are written elsewhere.
    pub fn child(&'s self, position: usize) -> Option<Self> {
        let member = self.members.get(position).filter(|_| !self.node.is_alias)?;
        let child = Self::root(self.source, self.indentation, member.value);
        Some(Self { parent: Some((self, position)), ..child })
    }

    fn member(&self) -> Option<&Member<'_>> {
        let (parent, position) = self.parent?;
        parent.members.get(position)
    }

    fn is_in_flow(&self) -> bool {
        self.source.is_json || self.parent.is_some_and(|(it, _)| it.node.style == Style::Flow)
    }

    pub fn replace(&self, value: &Fragment) -> Vec<Splice> {
        let Self { source, indentation, .. } = self;
        let (member, span) = (self.member(), self.node.span.clone());
        if self.is_in_flow() {
            let has_room = member.is_none_or(|member| source.starts_line(member.span.start));
            let margin = has_room.then(|| source.margin(span.start));
            let text = self.requoted(value).unwrap_or_else(|| indentation.flow(value, margin));
            let gap = if span.is_empty() { " " } else { "" };
            return vec![(span, format!("{gap}{text}"))];
        }
        let is_in_line = self.node.is_alias
            || !matches!(self.node.style, Style::Block | Style::Literal | Style::Folded);
        let line = self.requoted(value).or_else(|| indentation.one_line(value));
        match (member, line) {
            (_, Some(line)) if is_in_line && !span.is_empty() => vec![(span, line)],
            (None, _) => {
                let gap = if source.starts_line(span.start) { "" } else { "\n" };
                let line = span.start..source.line_end(span.end);
                let comment = source.slice(span.end..line.end).trim();
                let above = lines(Some(comment).filter(|it| !it.is_empty()), "");
                vec![(line, format!("{gap}{above}{}", indentation.block(value, 0)))]
            }
            (Some(member), _) => {
                let beside = source.beside(member).map_or("", |range| source.slice(range));
                let column = source.column(member.span.start);
                let indentation = indentation.in_place_of(source, self.node, column);
                let text = indentation.after_lead(value, column, member.key.is_some(), beside);
                // Left as deep as they are, these would become part of a block scalar.
                let is_text = value.spelling().is_some_and(|it| it.contains('\n'));
                let below = if is_text { member.below.clone() } else { 0..0 };
                let comments = lines(source.trimmed_lines(below.clone()), &" ".repeat(column));
                let mut splices = vec![(member.lead..source.line_end(member.span.end), text)];
                splices.extend(is_text.then_some((below, comments)));
                splices
            }
        }
    }

    /// Text in the quotes that the value here has.
    fn requoted(&self, value: &Fragment) -> Option<String> {
        let Fragment::Scalar(scalar) = value else { return None };
        let text = scalar.data.as_str().filter(|it| !it.contains(char::is_control))?;
        quote_like(self.node.style, text)
    }

    pub fn insert(&self, position: usize, piece: &Piece) -> Vec<Splice> {
        let Self { source, members, .. } = self;
        let Some(first) = members.first() else { return self.fill(piece) };
        let position = position.min(members.len());
        if self.node.style == Style::Flow {
            return self.insert_in_flow(members, position, piece);
        }
        let column = source.column(first.span.start);
        let text = self.indentation.member(piece, column);
        let (at, text) = match position.checked_sub(1) {
            Some(previous) => (members[previous].below.end, text),
            None if source.starts_line(first.span.start) => {
                (source.own_lines(first).start, text.trim_start_matches('\n').to_owned())
            }
            None => (first.span.start, format!("{}{:column$}", text.trim_start(), "")),
        };
        vec![(at..at, text)]
    }

    /// Gives a null or empty collection its first member.
    fn fill(&self, piece: &Piece) -> Vec<Splice> {
        let indentation = self.indentation;
        let span = &self.node.span;
        let inside = self.source.slice(span.start + 1..span.end.saturating_sub(1));
        if self.node.style == Style::Flow && !inside.trim().is_empty() {
            let (at, margin) = (span.end - 1, self.source.margin(span.end - 1));
            return vec![(at..at, format!("  {}\n{margin}", indentation.flow_member(piece, None)))];
        }
        let is_map = piece.key.is_some();
        let is_one_line = !is_map
            && matches!(self.node.value, Value::List(_))
            && indentation.one_line(&piece.value).is_some();
        self.replace(&Fragment::Collection { is_map, is_one_line, pieces: vec![piece.clone()] })
    }

    fn insert_in_flow(&self, members: &[Member], position: usize, piece: &Piece) -> Vec<Splice> {
        let source = self.source;
        let neighbour = &members[position.min(members.len() - 1)];
        let Range { start, end } = neighbour.span;
        let margin = source.starts_line(start).then(|| source.margin(start));
        let text = self.indentation.flow_member(piece, margin);
        let put = |at: usize, text: String| (at..at, text);
        // Kubernetes' parser takes no comma right after the colon of a key without a value.
        let comma = if neighbour.value.span.is_empty() { " ," } else { "," };
        match (margin, source.beside(neighbour)) {
            (Some(margin), _) if position < members.len() => {
                vec![put(source.own_lines(neighbour).start, format!("{margin}{text},\n"))]
            }
            (None, _) if position < members.len() => vec![put(start, format!("{text}, "))],
            (Some(margin), Some(beside)) if beside.start > end => {
                vec![put(beside.end, format!("\n{margin}{text},"))]
            }
            (Some(margin), Some(beside)) => {
                vec![put(end, comma.to_owned()), put(beside.end, format!("\n{margin}{text}"))]
            }
            (Some(margin), None) => vec![put(end, format!("{comma}\n{margin}{text}"))],
            (None, _) => vec![put(end, format!("{comma} {text}"))],
        }
    }

    pub fn remove(&self) -> Option<Vec<Splice>> {
        let source = self.source;
        let (parent, position) = self.parent?;
        let members = &parent.members;
        let member = members.get(position)?;
        if members.len() == 1 {
            let is_map = member.key.is_some();
            let empty = Fragment::Collection { is_map, is_one_line: true, pieces: Vec::new() };
            return Some(parent.replace(&empty));
        }
        let Range { start, end } = member.span;
        let has_own_lines = source.starts_line(start);
        let cut = |range| (range, String::new());
        if parent.node.style == Style::Block {
            return Some(vec![cut(match has_own_lines {
                true => self.with_spare_blank_line(source.own_lines(member)),
                false => start..self.past_spaces(member.below.end),
            })]);
        }
        let comma = source.past(end, ',');
        let itself = match comma {
            _ if has_own_lines && source.beside(member).is_some() => source.own_lines(member),
            Some(comma) => start..self.past_spaces(comma),
            None => source.slice(0..start).trim_end_matches(' ').len()..end,
        };
        let previous = position.checked_sub(1).filter(|_| comma.is_none());
        let spare_comma = previous.and_then(|at| source.past(members[at].span.end, ','));
        let comma_below = comma.filter(|&at| at > itself.end);
        let [before, after] = [spare_comma, comma_below].map(|it| it.map(|at| at - 1..at));
        Some([before, Some(itself), after].into_iter().flatten().map(cut).collect())
    }

    fn past_spaces(&self, at: usize) -> usize {
        let text = &self.source.text;
        text.len() - self.source.slice(at..text.len()).trim_start_matches(' ').len()
    }

    /// Widens `lines` so that their removal leaves neither two blank lines nor one at the end.
    fn with_spare_blank_line(&self, lines: Range<usize>) -> Range<usize> {
        let after = self.source.slice(lines.end..self.source.next_line(lines.end));
        let is_spare =
            self.source.slice(0..lines.start).ends_with("\n\n") && after.trim().is_empty();
        lines.start - usize::from(is_spare)..lines.end
    }

    /// Puts the item that is at `order[position]` at each position.
    pub fn reorder(&self, order: &[usize]) -> Option<Vec<Splice>> {
        let Self { source, members, .. } = self;
        let by_line = self.node.style == Style::Block
            && members.iter().all(|member| source.starts_line(member.span.start));
        let range = |it: &Member| if by_line { source.own_lines(it) } else { it.span.clone() };
        let moved = |(member, from): (&Member, &usize)| {
            Some((range(member), source.slice(range(members.get(*from)?)).to_owned()))
        };
        members.iter().zip(order).map(moved).collect()
    }

    pub fn comment(&self, comments: &Comments) -> Option<Vec<Splice>> {
        let (source, member) = (self.source, self.member()?);
        let now = source.comments(member);
        let mut splices = Vec::new();
        if now.above != comments.above && source.starts_line(member.span.start) {
            let text = lines(&comments.above, source.margin(member.span.start));
            splices.push((member.above.clone(), text));
        }
        if now.beside != comments.beside {
            let text = comments.beside.as_ref().map_or(String::new(), |it| format!(" {it}"));
            splices.push((source.beside(member)?, text));
        }
        Some(splices)
    }
}
