//! Parses a template, and refuses what Go's parser refuses and the crate's lets through.

use std::collections::HashMap;

use gotmpl::TemplateError;
use gotmpl::parse::{BranchNode, Expr, ListNode, Node, Parser, PipeNode, Pos};

use super::error::{Error, ErrorKind, Result};

/// The crate takes the end of the text for an `end`, and an `end` too many for the end of the
/// text. Only in a balanced template does this come out last, at the top level.
const SENTINEL: char = '\0';
/// The crate's parser recurses without a limit along a chain of `else if`.
const MAX_ELSES: usize = 1000;

pub struct Syntax {
    pub root: ListNode,
    pub definitions: HashMap<String, ListNode>,
}

impl Syntax {
    pub fn parse(
        text: &str,
        left: &str,
        right: &str,
        is_defined: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let is_else =
            |action: &&str| action.trim_start_matches('-').trim_start().starts_with("else");
        if text.split(left).filter(is_else).count() > MAX_ELSES {
            let message = format!("the template has more `else` than the limit of {MAX_ELSES}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let marked = format!("{text}{SENTINEL}");
        let parsed = Parser::new(&marked, left, right).and_then(Parser::parse);
        let (mut root, mut definitions) = parsed.map_err(|error| refusal(error, text))?;
        for body in definitions.iter_mut().map(|it| &mut it.body).chain([&mut root]) {
            place_texts(body, &marked);
        }
        remove_sentinel(&mut root, text.len())?;
        for body in definitions.iter().map(|it| &it.body).chain([&root]) {
            Names { is_defined, variables: vec!["$"] }.list(body)?;
        }
        let definitions = definitions.into_iter().map(|it| (it.name.into(), it.body)).collect();
        Ok(Self { root, definitions })
    }
}

fn refusal(error: TemplateError, text: &str) -> Error {
    match error {
        // Only its limit on nesting has no line.
        TemplateError::Parse { line: 0, message, .. } => Error::new(ErrorKind::TooLarge, message),
        TemplateError::Parse { line, col, message, .. }
        | TemplateError::Lex { line, col, message, .. } => {
            let above: usize = text.split_inclusive('\n').take(line.max(1) - 1).map(str::len).sum();
            let before = text[above..].chars().take(col.max(1) - 1).map(char::len_utf8);
            let message = message.replace("'\\0'", "the end of the text").replace(SENTINEL, "");
            Error::new(ErrorKind::Syntax, message).at(Pos::new(above + before.sum::<usize>(), line))
        }
        other => Error::new(ErrorKind::Syntax, other.to_string()),
    }
}

/// The crate gives a text the offset of its start and the line of its end, both before trimming.
fn place_texts(list: &mut ListNode, source: &str) {
    for node in &mut list.nodes {
        match node {
            Node::Text(node) => {
                let rest = source.get(node.pos.offset..).unwrap_or_default();
                let rest = if rest.starts_with(&*node.text) { rest } else { rest.trim_start() };
                let after = rest.get(node.text.len()..).unwrap_or_default();
                let untrimmed = &rest[..rest.len() - after.trim_start().len()];
                let line = node.pos.line.saturating_sub(untrimmed.matches('\n').count());
                node.pos = Pos::new(source.len() - rest.len(), line);
            }
            Node::If(branch) | Node::Range(branch) | Node::With(branch) => {
                place_texts(&mut branch.body, source);
                branch.else_body.iter_mut().for_each(|body| place_texts(body, source));
            }
            _ => {}
        }
    }
}

fn remove_sentinel(root: &mut ListNode, length: usize) -> Result<()> {
    let place = match root.nodes.last_mut() {
        Some(Node::Text(last)) => match last.text.strip_suffix(SENTINEL) {
            Some(text) => {
                last.text = text.into();
                return Ok(());
            }
            None => {
                let line = last.pos.line + last.text.matches('\n').count();
                Pos::new((last.pos.offset + last.text.len()).min(length), line)
            }
        },
        Some(Node::If(last) | Node::Range(last) | Node::With(last)) => last.pos,
        Some(Node::Action(last)) => last.pos,
        _ => root.pos,
    };
    let message = "each `if`, `range`, `with` and `define` needs exactly one `end`";
    Err(Error::new(ErrorKind::Syntax, message).at(place))
}

/// Checks that each function and variable is defined, even in a branch that is never taken.
struct Names<'s> {
    is_defined: &'s dyn Fn(&str) -> bool,
    variables: Vec<&'s str>,
}

impl<'s> Names<'s> {
    fn list(&mut self, list: &'s ListNode) -> Result<()> {
        list.nodes.iter().try_for_each(|node| match node {
            Node::Action(action) => self.pipe(&action.pipe),
            Node::If(branch) | Node::Range(branch) | Node::With(branch) => self.branch(branch),
            Node::Template(call) => call.pipe.iter().try_for_each(|pipe| self.pipe(pipe)),
            Node::List(list) => self.list(list),
            _ => Ok(()),
        })
    }

    fn branch(&mut self, branch: &'s BranchNode) -> Result<()> {
        let outer = self.variables.len();
        self.pipe(&branch.pipe)?;
        self.list(&branch.body)?;
        branch.else_body.iter().try_for_each(|body| self.list(body))?;
        self.variables.truncate(outer);
        Ok(())
    }

    fn pipe(&mut self, pipe: &'s PipeNode) -> Result<()> {
        self.variables.extend(pipe.decl.iter().map(|name| name.as_str()));
        pipe.commands.iter().flat_map(|command| &command.args).try_for_each(|it| self.operand(it))
    }

    fn operand(&mut self, operand: &'s Expr) -> Result<()> {
        match operand {
            Expr::Identifier(place, name) if !(self.is_defined)(name) => {
                let kind = ErrorKind::UndefinedFunction(name.to_string());
                Err(Error::new(kind, format!("there is no function `{name}`")).at(*place))
            }
            Expr::Variable(place, name, _) if !self.variables.iter().rev().any(|it| it == name) => {
                let message = format!("the variable `{name}` is not defined here");
                Err(Error::new(ErrorKind::Syntax, message).at(*place))
            }
            Expr::Pipe(_, pipe) => self.pipe(pipe),
            Expr::Chain(_, inner, _) => self.operand(inner),
            _ => Ok(()),
        }
    }
}
