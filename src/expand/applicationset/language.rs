//! Fills parameters into text: as a Go template, or else by replacing each `{{name}}`.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value as Json;

use super::diagnosis::Site;
use super::parameters::{Parameters, weight};
use super::problem::{Problem, ProblemKind, Problems};
use super::{Run, Total, items, names, text};
use crate::expand::template::{self, Engine, ErrorKind, MissingKey, Rendered, Template, Value};
use crate::placeholder;
use crate::yaml::{Route, Step};

/// What a parsed template takes for each byte of its text.
const SYNTAX_BYTES_PER_BYTE: usize = 16;
/// Copying this many bytes of JSON counts as one step.
pub const BYTES_PER_STEP: usize = 128;

pub struct Engines {
    usual: Engine<'static>,
    /// It fails on any missing key.
    strict: Engine<'static>,
}

impl Engines {
    pub fn new(spec: &Json, problems: &mut Problems) -> Self {
        let mut usual = Self::plain();
        for (index, option) in items(&spec["goTemplateOptions"]).iter().enumerate() {
            usual = usual.option(text(option)).unwrap_or_else(|error| {
                let route = Route::dotted("spec.goTemplateOptions").index(index);
                problems.add(Problem::failure(&route, error.message, "write `missingkey=error`"));
                Self::plain()
            });
        }
        Self { usual, strict: Self::plain().missing_key(MissingKey::Error) }
    }

    fn plain() -> Engine<'static> {
        Engine::default()
            .function("normalize", |call| Ok(names::normalize(call.text(0)?).into()))
            .function("slugify", |call| {
                let name = call.text(call.len().saturating_sub(1))?;
                let length = match call.len() {
                    1 => names::USUAL_SLUG_LENGTH,
                    _ => usize::try_from(call.int(0)?).unwrap_or(0),
                };
                Ok(names::slugify(name, length, call.len() < 3 || call.bool(1)?).into())
            })
    }
}

pub struct Language<'e> {
    /// `None` without `goTemplate`.
    engines: Option<&'e Engines>,
    /// By their text, and by whether they are strict.
    parsed: HashMap<(String, bool), template::Result<Template<'e>>>,
}

impl<'e> Language<'e> {
    pub fn new(engines: Option<&'e Engines>) -> Self {
        Self { engines, parsed: HashMap::new() }
    }

    pub fn is_go(&self) -> bool {
        self.engines.is_some()
    }
}

/// The parameters that some texts are filled with.
pub struct Scope<'p> {
    pub parameters: &'p Parameters,
    for_go: OnceCell<Value>,
}

impl<'p> Scope<'p> {
    pub fn new(parameters: &'p Parameters) -> Self {
        Self { parameters, for_go: OnceCell::new() }
    }
}

/// Each `{{…}}` of `text`, with its braces.
pub fn tags(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let from_start = &rest[rest.find("{{")?..];
        let tag;
        (tag, rest) = from_start.split_at(from_start[2..].find("}}")? + 4);
        Some(tag)
    })
}

pub fn name_in(tag: &str) -> &str {
    tag[2..tag.len() - 2].trim()
}

impl Run<'_> {
    /// `None` if the template fails, or its result cannot be seen.
    pub(super) fn fill(
        &mut self,
        text: &str,
        scope: &Scope,
        route: &Route,
    ) -> Result<Option<String>, Total> {
        if !text.contains("{{") {
            return Ok(Some(text.to_owned()));
        }
        let site = Site { text, route, parameters: scope.parameters };
        let Some(outcome) = self.run_go(text, scope, false)? else {
            tags(text).for_each(|tag| self.diagnose_tag(&site, tag));
            return self.replace_tags(text, scope).map(Some);
        };
        match outcome {
            Ok(Rendered { text, absent, .. }) => {
                absent.iter().for_each(|absent| self.diagnose_error(&site, absent, false));
                Ok(Some(text))
            }
            Err(error) if error.kind == ErrorKind::TooLarge => {
                self.problems.add(Problem::new(
                    ProblemKind::TooLarge(Total::Template),
                    route,
                    "",
                    "",
                ));
                Ok(None)
            }
            Err(error) => {
                self.diagnose_error(&site, &error, true);
                Ok(None)
            }
        }
    }

    /// Fills in a text only if that needs no other parameters, and reports nothing.
    pub(super) fn fill_early(&mut self, text: &str, scope: &Scope) -> Result<String, Total> {
        match self.run_go(text, scope, true)? {
            Some(outcome) => Ok(outcome.map_or(text.to_owned(), |rendered| rendered.text)),
            None => self.replace_tags(text, scope),
        }
    }

    /// Fills in every text and key. As in Argo CD, a map loses its nulls.
    pub(super) fn fill_all(
        &mut self,
        json: &Json,
        scope: &Scope,
        route: &mut Route,
    ) -> Result<Json, Total> {
        let mut within = |run: &mut Self, step: Step, inner: &Json| {
            route.0.push(step);
            let filled = run.fill_all(inner, scope, route);
            route.0.pop();
            filled
        };
        Ok(match json {
            Json::Array(all) => {
                let filled =
                    all.iter().enumerate().map(|(at, it)| within(self, Step::Index(at), it));
                filled.collect::<Result<_, _>>()?
            }
            Json::Object(map) => {
                let mut filled = serde_json::Map::new();
                for (key, value) in map.iter().filter(|(_, value)| !value.is_null()) {
                    let value = within(self, Step::Key(key.clone()), value)?;
                    let new_key = match key.contains("{{") {
                        true => within(self, Step::Key(key.clone()), &key.as_str().into())?,
                        false => key.as_str().into(),
                    };
                    filled.insert(text(&new_key).to_owned(), value);
                }
                filled.into()
            }
            Json::String(text) => {
                self.fill(text, scope, route)?.unwrap_or_else(|| stand_in(route, text)).into()
            }
            other => other.clone(),
        })
    }

    fn replace_tags(&self, text: &str, scope: &Scope) -> Result<String, Total> {
        let (mut filled, mut rest) = (String::new(), text);
        self.surroundings.spend(Total::Steps, 1 + text.len() / BYTES_PER_STEP)?;
        for tag in tags(text) {
            let (before, after) = rest.split_once(tag).unwrap_or((rest, ""));
            let value = scope.parameters.text(name_in(tag));
            self.surroundings.spend(Total::Bytes, value.as_ref().map_or(0, String::len))?;
            filled.extend([before, value.as_deref().unwrap_or(tag)]);
            rest = after;
        }
        Ok(filled + rest)
    }

    /// `None` without `goTemplate`.
    fn run_go(
        &mut self,
        text: &str,
        scope: &Scope,
        is_strict: bool,
    ) -> Result<Option<template::Result<Rendered>>, Total> {
        let Some(engines) = self.language.engines else { return Ok(None) };
        let (engine, key) = (
            if is_strict { &engines.strict } else { &engines.usual },
            (text.to_owned(), is_strict),
        );
        if !self.language.parsed.contains_key(&key) {
            self.surroundings.spend(Total::Bytes, text.len() * SYNTAX_BYTES_PER_BYTE)?;
        }
        let template = match self.language.parsed.entry(key).or_insert_with(|| engine.parse(text)) {
            Ok(template) => template,
            Err(error) => return Ok(Some(Err(error.clone()))),
        };
        let data = if template.changes_dicts() {
            self.surroundings
                .spend(Total::Steps, weight(&scope.parameters.values) / BYTES_PER_STEP)?;
            scope.parameters.for_go()
        } else {
            scope.for_go.get_or_init(|| scope.parameters.for_go()).clone()
        };
        let before = engine.steps();
        let outcome = template.render(data);
        self.surroundings
            .spend(Total::Steps, engine.steps() - before + text.len() / BYTES_PER_STEP)?;
        self.surroundings.spend(Total::Bytes, outcome.as_ref().map_or(0, |it| it.text.len()))?;
        Ok(Some(outcome))
    }
}

/// An unknown value for the template `text`, named after the field at `route`.
fn stand_in(route: &Route, text: &str) -> String {
    let key = route.0.iter().rev().find_map(|step| match step {
        Step::Key(key) => Some(key.as_str()),
        Step::Index(_) => None,
    });
    placeholder::unknown(&(placeholder::unknown(key.unwrap_or_default()) + text))
}
