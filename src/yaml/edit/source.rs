//! A parsed text, and where the members of its maps and lists lie, with their comments.

use std::ops::Range;

use serde_json::Value as Data;

use super::EditError;
use crate::error::Location;
use crate::yaml::jsonc;
use crate::yaml::{Node, Style, Value, parse};

/// YAML, or JSON with comments, in the form that [`super::normalize`] gives.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub text: String,
    pub documents: Vec<Node>,
    pub is_json: bool,
}

/// An entry of a map or an item of a list.
#[derive(Clone, Debug)]
pub struct Member<'s> {
    pub key: Option<&'s Node>,
    pub value: &'s Node,
    /// From its key or dash to the end of its value.
    pub(super) span: Range<usize>,
    /// Just past its colon or dash.
    pub(super) lead: usize,
    /// The whole lines before it that have comments or nothing.
    pub(super) above: Range<usize>,
    /// The comment lines after it that are indented further than it is.
    pub(super) below: Range<usize>,
}

/// A member's comments, without their indentation. A blank line is an empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    pub above: Vec<String>,
    pub beside: Option<String>,
}

impl Source {
    /// Reads `text` as JSON if it is that, and otherwise as YAML.
    pub fn read(text: String) -> Result<Self, EditError> {
        let is_json = jsonc::is_json(&text);
        Self::read_as(text, is_json)
    }

    pub fn read_as(text: String, is_json: bool) -> Result<Self, EditError> {
        let documents = if is_json { jsonc::parse(&text) } else { parse(&text) };
        let documents = documents.map_err(|error| {
            let line = Location::new("", &text, error.offset..error.offset).line;
            EditError::Syntax(format!("{}, in line {line}", error.message))
        })?;
        match documents.iter().find_map(Node::duplicate_key) {
            Some(key) => Err(EditError::RepeatedKey(key.text().unwrap_or_default().to_owned())),
            None => Ok(Self { text, documents, is_json }),
        }
    }

    /// Reads an edited version of this text, if it has the `intended` data. JSON stays JSON.
    pub fn reread(&self, text: String, intended: &[Data]) -> Option<Self> {
        let edited = if self.is_json { Self::read_as(text, true) } else { Self::read(text) };
        edited.ok().filter(|edited| edited.data() == intended)
    }

    pub fn data(&self) -> Vec<Data> {
        self.documents.iter().map(Node::to_json).collect()
    }

    /// A value to compare nodes by: their data, their tags, and their numbers as typed.
    ///
    /// `1.10` may well be a version, and `0755` is another number to a reader of YAML 1.2.
    pub fn meaning(&self, node: &Node) -> Data {
        let data = match &node.value {
            Value::Scalar(_) => node.to_json(),
            Value::List(items) => items.iter().map(|item| self.meaning(item)).collect(),
            Value::Map(_) => (node.effective_entries())
                .map(|entry| (entry.name(), self.meaning(&entry.value)))
                .collect(),
        };
        let digits = node.text().filter(|_| data.is_number());
        Data::Array(vec![self.tag(node).into(), digits.into(), data])
    }

    /// The `!tag` before a node, which its span leaves out.
    pub fn tag(&self, node: &Node) -> Option<&str> {
        let mut lines = self.slice(0..node.span.start).rsplit('\n');
        let own = lines.next();
        let above = lines.map(|line| line.split('#').next().unwrap_or_default());
        let words = own.into_iter().chain(above).flat_map(|line| line.split_whitespace().rev());
        let mut words = words.filter_map(|word| word.rsplit(['[', '{', ',']).next());
        words.find(|word| !word.starts_with('&')).filter(|word| word.starts_with('!'))
    }

    pub fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    fn rest(&self, from: usize) -> &str {
        self.slice(from..self.text.len())
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.slice(0..at).rfind('\n').map_or(0, |found| found + 1)
    }

    pub(super) fn line_end(&self, at: usize) -> usize {
        self.rest(at).find('\n').map_or(self.text.len(), |found| at + found)
    }

    pub fn next_line(&self, at: usize) -> usize {
        self.text.len().min(self.line_end(at) + 1)
    }

    pub(super) fn column(&self, at: usize) -> usize {
        at - self.line_start(at)
    }

    /// The white space that opens the line of `at`.
    pub(super) fn margin(&self, at: usize) -> &str {
        let line = self.slice(self.line_start(at)..self.line_end(at));
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.margin(at).len() == self.column(at)
    }

    pub(super) fn is_comment(&self, text: &str) -> bool {
        text.trim_start().starts_with(if self.is_json { "//" } else { "#" })
    }

    /// The first place from `at` on that is neither white space nor comment.
    pub(super) fn next_token(&self, mut at: usize) -> usize {
        loop {
            let rest = self.rest(at).trim_start_matches([' ', '\t', '\n']);
            at = self.text.len() - rest.len();
            match rest.strip_prefix("/*").filter(|_| self.is_json).and_then(|it| it.find("*/")) {
                Some(length) => at += length + "/**/".len(),
                None if rest.starts_with(['#', '/']) && self.is_comment(rest) => {
                    at = self.line_end(at);
                }
                None => return at,
            }
        }
    }

    /// Just past `sign`, if that is the next token from `at` on.
    pub(super) fn past(&self, at: usize, sign: char) -> Option<usize> {
        let at = self.next_token(at);
        self.rest(at).starts_with(sign).then_some(at + 1)
    }

    /// The members of a map or a list, as written. Those of an alias have no comments.
    pub fn members<'s>(&self, node: &'s Node) -> Vec<Member<'s>> {
        let entries = node.entries().iter().map(|entry| (Some(&entry.key), &entry.value));
        let items = node.items().iter().map(|item| (None, item));
        let is_flow = node.style == Style::Flow;
        let is_root = self.documents.iter().any(|root| std::ptr::eq(root, node));
        let mut members: Vec<Member> = Vec::new();
        for (key, value) in entries.chain(items) {
            let previous = members.last();
            let from = previous.map_or(node.span.start + usize::from(is_flow), |it| it.span.end);
            let start = self.next_token(self.past(from, ',').unwrap_or(from));
            let start = start.min(key.unwrap_or(value).span.start);
            let lead = match key {
                Some(key) => self.past(key.span.end, ':').unwrap_or(key.span.end),
                None => start + usize::from(!is_flow),
            };
            let line = self.line_start(start);
            let above = match previous {
                _ if node.is_alias || !self.starts_line(start) => line,
                Some(previous) => self.lines_above(line, previous.below.end),
                // What opens a document is about all of it.
                None if is_root && !is_flow => line,
                None => self.lines_above(line, 0),
            };
            let span = start..value.span.end.max(lead);
            let below = self.next_line(span.end);
            let below = below..if is_flow { below } else { self.lines_below(below, start - line) };
            members.push(Member { key, value, span, lead, above: above..line, below });
        }
        members
    }

    fn lines_above(&self, line: usize, limit: usize) -> usize {
        let lines = self.slice(limit..line).split_inclusive('\n').rev();
        let trivia = lines.take_while(|line| line.trim().is_empty() || self.is_comment(line));
        line - trivia.map(str::len).sum::<usize>()
    }

    fn lines_below(&self, line: usize, column: usize) -> usize {
        let is_deeper = |line: &str| line.len() - line.trim_start().len() > column;
        let lines = self.rest(line).split_inclusive('\n');
        let comments = lines.take_while(|it| self.is_comment(it) && is_deeper(it));
        line + comments.map(str::len).sum::<usize>()
    }

    /// The lines of a member, from the comments that touch it from above.
    pub(super) fn own_lines(&self, member: &Member) -> Range<usize> {
        let lines = self.slice(member.above.clone()).split_inclusive('\n').rev();
        let touching: usize = lines.take_while(|line| self.is_comment(line)).map(str::len).sum();
        member.above.end - touching..member.below.end
    }

    /// The end of the line that a member's comment would share, from the space before the comment.
    pub(super) fn beside(&self, member: &Member) -> Option<Range<usize>> {
        let value = member.value;
        let start = match value.style {
            _ if value.is_alias => member.span.end,
            Style::Block => member.lead,
            Style::Literal | Style::Folded => {
                value.span.start + self.rest(value.span.start).find([' ', '\t', '\n'])?
            }
            _ => member.span.end + usize::from(self.rest(member.span.end).starts_with(',')),
        };
        let rest = self.slice(start..self.line_end(start));
        (rest.trim().is_empty() || self.is_comment(rest)).then_some(start..start + rest.len())
    }

    /// All the lines of a member and of its comments.
    pub fn typed(&self, member: &Member) -> &str {
        self.slice(member.above.start..member.below.end)
    }

    pub(super) fn trimmed_lines(&self, range: Range<usize>) -> Vec<String> {
        self.slice(range).lines().map(|line| line.trim().to_owned()).collect()
    }

    pub fn comments(&self, member: &Member) -> Comments {
        let beside = self.beside(member).map(|range| self.slice(range).trim().to_owned());
        Comments {
            above: self.trimmed_lines(member.above.clone()),
            beside: beside.filter(|comment| !comment.is_empty()),
        }
    }

    /// Every comment of the text, in order.
    pub fn all_comments(&self) -> Vec<&str> {
        let mut scalars = Vec::new();
        self.documents.iter().for_each(|root| self.collect_scalars(root, &mut scalars));
        scalars.push(self.text.len()..self.text.len());
        let (mut comments, mut done) = (Vec::new(), 0);
        for scalar in scalars {
            let mut gap = self.slice(done..scalar.start);
            while let Some(start) = gap.find(if self.is_json { '/' } else { '#' }) {
                gap = &gap[start..];
                let is_block = gap.starts_with("/*");
                let end = if is_block { gap.find("*/").map(|at| at + 2) } else { gap.find('\n') };
                let (comment, rest) = gap.split_at(end.unwrap_or(gap.len()));
                comments.push(comment.trim_end());
                gap = rest;
            }
            done = scalar.end;
        }
        comments
    }

    /// The stretches of a node's text in which no sign opens a comment.
    fn collect_scalars(&self, node: &Node, found: &mut Vec<Range<usize>>) {
        let Range { start, end } = node.span;
        match node.style {
            _ if node.is_alias => found.push(start..end),
            Style::Literal | Style::Folded => {
                found.push(self.line_end(start)..end.max(self.line_end(start)))
            }
            Style::Block | Style::Flow => {
                node.children().for_each(|child| self.collect_scalars(child, found));
            }
            _ => found.push(start..end),
        }
    }
}
