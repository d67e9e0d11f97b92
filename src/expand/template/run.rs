//! Runs a template's syntax tree.

use std::cell::RefCell;

use gotmpl::parse::{BranchNode, CommandNode, Expr, ListNode, Node, Number, PipeNode, SmolStr};

use super::call::Call;
use super::error::{Error, ErrorKind, Result};
use super::meter::Meter;
use super::syntax::Syntax;
use super::value::{Dict, Value};
use super::{Engine, MissingKey, functions};

#[derive(Debug, Default)]
pub struct Rendered {
    pub text: String,
    /// The first field that came out as `<no value>`.
    pub absent: Option<Error>,
    pieces: Vec<Piece>,
}

/// A stretch of the output that one text or action has written.
#[derive(Debug)]
struct Piece {
    start: usize,
    line: usize,
    is_action: bool,
}

impl Rendered {
    /// The template's line, from 1, that has written the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        let before = &self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)];
        let Some(piece) = before.last() else { return 1 };
        let text = self.text.get(piece.start..offset).filter(|_| !piece.is_action);
        piece.line + text.unwrap_or_default().matches('\n').count()
    }
}

pub fn render(engine: &Engine, syntax: &Syntax, data: Value) -> Result<Rendered> {
    let run = Run { engine, syntax, meter: Meter::default(), changed: RefCell::default() };
    let rendered = run.body(&syntax.root, data);
    engine.steps.update(|steps| steps.saturating_add(run.meter.steps()));
    // They may contain themselves, or each other to a depth that dropping could not recurse to.
    run.changed.borrow().iter().for_each(Dict::clear);
    rendered
}

/// What the templates of one render share.
pub struct Run<'r> {
    engine: &'r Engine<'r>,
    syntax: &'r Syntax,
    pub meter: Meter,
    pub changed: RefCell<Vec<Dict>>,
}

impl Run<'_> {
    pub fn named(&self, name: &str, dot: Value) -> Result<Rendered> {
        let undefined = || Error::failed(format!("no template `{name}` is defined"));
        self.body(self.syntax.definitions.get(name).ok_or_else(undefined)?, dot)
    }

    fn body(&self, body: &ListNode, dot: Value) -> Result<Rendered> {
        let variables = vec![Variable { name: "$", value: dot.clone() }];
        let mut frame = Frame { run: self, variables, output: Rendered::default() };
        frame.list(body, &dot)?;
        Ok(frame.output)
    }
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

struct Variable<'r> {
    name: &'r str,
    value: Value,
}

/// One call of a template.
struct Frame<'r> {
    run: &'r Run<'r>,
    variables: Vec<Variable<'r>>,
    output: Rendered,
}

impl<'r> Frame<'r> {
    fn list(&mut self, list: &'r ListNode, dot: &Value) -> Result<Flow> {
        self.run.meter.nested(|| {
            for node in &list.nodes {
                let flow = self.node(node, dot)?;
                if flow != Flow::Next {
                    return Ok(flow);
                }
            }
            Ok(Flow::Next)
        })
    }

    fn node(&mut self, node: &'r Node, dot: &Value) -> Result<Flow> {
        match node {
            Node::Text(text) => {
                self.write(&text.text, text.pos.line, false).map_err(|it| it.at(text.pos))?;
            }
            Node::Action(action) => {
                self.action(&action.pipe, dot).map_err(|it| it.at(action.pos))?
            }
            Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                let outer = self.variables.len();
                let flow = match node {
                    Node::Range(_) => self.range(branch, dot),
                    _ => self.choose(branch, dot, matches!(node, Node::With(_))),
                };
                self.variables.truncate(outer);
                return flow.map_err(|error| error.at(branch.pos));
            }
            Node::Template(call) => {
                let argument = call.pipe.as_ref().map(|pipe| self.pipe(pipe, dot)).transpose()?;
                let inner = self.run.named(&call.name, argument.unwrap_or_default());
                let written = inner.and_then(|it| self.write(&it.text, call.pos.line, true));
                written.map_err(|error| error.at(call.pos))?;
            }
            Node::List(list) => return self.list(list, dot),
            Node::Define(_) => {}
            Node::Break(_) => return Ok(Flow::Break),
            Node::Continue(_) => return Ok(Flow::Continue),
        }
        Ok(Flow::Next)
    }

    fn write(&mut self, text: &str, line: usize, is_action: bool) -> Result<()> {
        self.run.meter.made(text.len() + size_of::<Piece>())?;
        self.output.pieces.push(Piece { start: self.output.text.len(), line, is_action });
        self.output.text.push_str(text);
        Ok(())
    }

    fn action(&mut self, pipe: &'r PipeNode, dot: &Value) -> Result<()> {
        let value = self.pipe(pipe, dot)?;
        if !pipe.decl.is_empty() {
            return self.bind(pipe, [value]);
        }
        if value != Value::Nil {
            self.run.meter.weigh(std::slice::from_ref(&value))?;
            return self.write(&value.to_string(), pipe.pos.line, true);
        }
        if self.output.absent.is_none()
            && let [CommandNode { args, .. }] = &pipe.commands[..]
            && let [Expr::Field(place, path)] = &args[..]
            && let Err(absent) = fields(dot.clone(), path, MissingKey::Error)
        {
            self.output.absent = Some(absent.at(*place));
        }
        self.write("<no value>", pipe.pos.line, true)
    }

    /// Gives the last of `values` to the variables that `pipe` declares or assigns.
    fn bind<const N: usize>(&mut self, pipe: &'r PipeNode, values: [Value; N]) -> Result<()> {
        for (name, value) in pipe.decl.iter().rev().zip(values.into_iter().rev()) {
            if pipe.is_assign {
                *self.variable(name)? = value;
            } else {
                self.variables.push(Variable { name, value });
            }
        }
        Ok(())
    }

    fn variable(&mut self, name: &str) -> Result<&mut Value> {
        self.run.meter.read(self.variables.len())?;
        let variable = self.variables.iter_mut().rfind(|variable| variable.name == name);
        let undefined = || Error::failed(format!("the variable `{name}` is not defined here"));
        Ok(&mut variable.ok_or_else(undefined)?.value)
    }

    fn choose(&mut self, branch: &'r BranchNode, dot: &Value, is_with: bool) -> Result<Flow> {
        let value = self.pipe(&branch.pipe, dot)?;
        self.bind(&branch.pipe, [value.clone()])?;
        if value.is_true()? {
            return self.list(&branch.body, if is_with { &value } else { dot });
        }
        self.otherwise(branch, dot)
    }

    fn otherwise(&mut self, branch: &'r BranchNode, dot: &Value) -> Result<Flow> {
        branch.else_body.as_ref().map_or(Ok(Flow::Next), |body| self.list(body, dot))
    }

    fn range(&mut self, branch: &'r BranchNode, dot: &Value) -> Result<Flow> {
        let collection = self.pipe(&branch.pipe, dot)?;
        let is_empty = !collection.is_true()?;
        let items: Box<dyn Iterator<Item = [Value; 2]>> = match &collection {
            Value::Nil => Box::new(std::iter::empty()),
            Value::Int(count) => Box::new((0..*count).map(|index| [index.into(), index.into()])),
            Value::List(items) => {
                Box::new(items.iter().zip(0..).map(|(it, index)| [Value::Int(index), it.clone()]))
            }
            Value::Dict(dict) => {
                let entries = dict.entries().clone();
                self.run.meter.step(entries.len())?;
                Box::new(entries.into_iter().map(|(key, value)| [Value::Text(key), value]))
            }
            other => return Err(Error::failed(format!("`range` cannot go over {}", other.noun()))),
        };
        let outer = self.variables.len();
        for [key, item] in items {
            self.run.meter.step(1)?;
            // The last key of a dict may stand for any number of further ones.
            key.unknown_name().map(|_| key.is_true()).transpose()?;
            self.variables.truncate(outer);
            self.bind(&branch.pipe, [key, item.clone()])?;
            if self.list(&branch.body, &item)? == Flow::Break {
                break;
            }
        }
        if is_empty { self.otherwise(branch, dot) } else { Ok(Flow::Next) }
    }

    fn pipe(&mut self, pipe: &'r PipeNode, dot: &Value) -> Result<Value> {
        let mut piped = None;
        for command in &pipe.commands {
            piped = Some(self.command(command, dot, piped).map_err(|it| it.at(command.pos))?);
        }
        Ok(piped.unwrap_or_default())
    }

    fn command(&mut self, it: &'r CommandNode, dot: &Value, piped: Option<Value>) -> Result<Value> {
        match &it.args[..] {
            [Expr::Identifier(_, name), rest @ ..] => self.call(name, rest, dot, piped),
            [Expr::Nil(_)] => Err(Error::failed("`nil` is not a command")),
            [only] if piped.is_none() => self.operand(only, dot),
            // Go takes this for the call of a method, which passes on an absent value.
            [Expr::Field(_, path), ..]
                if let [receiver @ .., _] = &path[..]
                    && fields(dot.clone(), receiver, self.run.engine.missing_key)?
                        == Value::Nil =>
            {
                Ok(Value::Nil)
            }
            _ => Err(Error::failed("only a function can take arguments")),
        }
    }

    fn call(
        &mut self,
        name: &str,
        operands: &'r [Expr],
        dot: &Value,
        piped: Option<Value>,
    ) -> Result<Value> {
        self.run.meter.step(1)?;
        let mut arguments = Vec::with_capacity(operands.len() + 1);
        for operand in operands {
            let value = self.operand(operand, dot)?;
            if matches!(name, "and" | "or")
                && value.is_true().ok().is_none_or(|truth| truth == (name == "or"))
            {
                return Ok(value);
            }
            arguments.push(value);
        }
        arguments.extend(piped);
        let call = Call { name, arguments: &arguments, run: self.run };
        let value = match self.run.engine.functions.get(name) {
            Some(function) => function(&call)?,
            None => return functions::apply(&call),
        };
        call.made(value)
    }

    fn operand(&mut self, operand: &'r Expr, dot: &Value) -> Result<Value> {
        let (meter, missing_key) = (&self.run.meter, self.run.engine.missing_key);
        meter.step(1)?;
        let value = match operand {
            Expr::Dot(_) => Ok(dot.clone()),
            Expr::Field(_, path) => fields(dot.clone(), path, missing_key),
            Expr::Variable(_, name, path) => {
                fields(self.variable(name)?.clone(), path, missing_key)
            }
            Expr::Chain(_, inner, path) => fields(self.operand(inner, dot)?, path, missing_key),
            Expr::Identifier(_, name) => self.call(name, &[], dot, None),
            Expr::Pipe(_, pipe) => meter.nested(|| self.pipe(pipe, dot)),
            Expr::String(_, text) => meter.made(text.len()).map(|()| Value::from(&**text)),
            Expr::Number(_, Number::Int(number)) => Ok(Value::Int(*number)),
            Expr::Number(_, Number::Float(number)) => Ok(Value::Float(*number)),
            Expr::Number(_, Number::Uint(number)) => {
                Err(Error::failed(format!("{number} is too large for an integer")))
            }
            Expr::Bool(_, truth) => Ok(Value::Bool(*truth)),
            Expr::Nil(_) => Ok(Value::Nil),
        };
        value.map_err(|error| error.at(operand.pos()))
    }
}

/// Go tells an absent value, whose fields are absent too, from a null, which has no fields.
fn fields(start: Value, path: &[SmolStr], missing_key: MissingKey) -> Result<Value> {
    let mut current = Some(start).filter(|start| *start != Value::Nil);
    for (index, key) in path.iter().enumerate() {
        let missing = |known: Vec<String>| {
            let path = Vec::from_iter(path[..=index].iter().map(SmolStr::to_string));
            let message = format!("there is no `.{}`", path.join("."));
            Error::new(ErrorKind::MissingKey { path, known }, message)
        };
        current = match current {
            None if missing_key == MissingKey::Error => return Err(missing(Vec::new())),
            None => None,
            Some(Value::Dict(dict)) => match (dict.get(key), missing_key) {
                (None, MissingKey::Error) => {
                    return Err(missing(dict.entries().keys().map(|it| it.to_string()).collect()));
                }
                (None, MissingKey::ZeroValue) => Some(dict.zero()),
                (value, _) => value,
            },
            Some(other) => {
                let no_field = || format!("`.{key}` is asked of {}, not of a map", other.noun());
                let name = other.unknown_name().ok_or_else(|| Error::failed(no_field()))?;
                Some(Value::unknown(&format!("{name}.{key}")))
            }
        };
    }
    Ok(current.unwrap_or_default())
}
