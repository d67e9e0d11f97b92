//! Walks a manifest along its schema.

use std::collections::HashSet;

use super::problem::{Fault, Problem, excuse_misplaced};
use super::shape::{Rules, Schema, ValueType};
use crate::yaml::{Entry, Node, Route, Step};
use crate::{placeholder, text};

/// Explaining a problem costs far more than finding it, and nobody reads this many.
const MAX_PROBLEMS: usize = 100;

impl Schema {
    /// Where a manifest departs from this schema. A placeholder may stand for any value.
    pub fn validate<'n>(&self, manifest: &'n Node) -> Vec<Problem<'n>> {
        let mut validation = Validation { root: self, trail: Vec::new(), found: Vec::new() };
        let key = manifest.get("kind").unwrap_or(manifest);
        validation.value(self, Place { key, node: manifest }, &[]);
        excuse_misplaced(&mut validation.found);
        validation.found
    }

    /// Why text is refused, if it is meant as it stands and is no placeholder.
    pub fn objection_to(&self, text: &str) -> Option<String> {
        let choices = self.choices();
        let is_allowed = choices.is_empty() || choices.iter().any(|choice| choice == text);
        let advice = || text::suggest(text, choices.iter().map(String::as_str));
        (!is_allowed).then(advice).or_else(|| text_advice(&self.rules, text))
    }
}

/// A value, and what names it.
#[derive(Clone, Copy)]
struct Place<'n> {
    key: &'n Node,
    node: &'n Node,
}

/// A [`Step`] that costs nothing until there is a problem.
#[derive(Clone, Copy)]
enum Turn<'n> {
    Key(&'n str),
    Index(usize),
}

struct Validation<'s, 'n> {
    root: &'s Schema,
    trail: Vec<Turn<'n>>,
    found: Vec<Problem<'n>>,
}

impl<'s, 'n> Validation<'s, 'n> {
    fn report(&mut self, node: &'n Node, fault: Fault) {
        let steps = self.trail.iter().map(|turn| match *turn {
            Turn::Key(key) => Step::Key(key.to_owned()),
            Turn::Index(index) => Step::Index(index),
        });
        self.found.push(Problem { node, route: Route(steps.collect()), fault });
    }

    fn within(&mut self, turn: Turn<'n>, visit: impl FnOnce(&mut Self)) {
        if self.found.len() < MAX_PROBLEMS {
            self.trail.push(turn);
            visit(self);
            self.trail.pop();
        }
    }

    /// A map needs the `parameters` beside its own required fields.
    fn value(&mut self, schema: &'s Schema, place: Place<'n>, parameters: &[&'s str]) {
        let Place { key, node } = place;
        let Some(wanted) = schema.rules.value_type else { return };
        let Some(actual) = ValueType::of(node) else { return };
        let text = node.text().unwrap_or_default();
        if !wanted.accepts(actual) && !is_whole(wanted, actual, text) {
            if !placeholder::in_free_text(text) && !is_bare_template(node) {
                let shown = if text.is_empty() { key } else { node };
                self.report(shown, Fault::WrongType { wanted, actual });
            }
            return;
        }
        match actual {
            ValueType::Map => self.map(schema, place, parameters),
            ValueType::List => self.list(schema, place),
            _ => {
                let fault = scalar_fault(schema, node, actual);
                if let Some(fault) = fault.filter(|_| !placeholder::in_name(text)) {
                    self.report(node, fault);
                }
            }
        }
    }

    fn list(&mut self, schema: &'s Schema, Place { key, node }: Place<'n>) {
        if let Some(advice) = size_advice(&schema.rules, || node.items().len(), "item") {
            self.report(key, Fault::WrongValue { advice });
        }
        if let Some(fields) = &schema.rules.unique_by
            && let Some(second) = repeated_item(node.items(), fields, schema.rest.as_ref())
        {
            self.report(second, Fault::Repeated { fields: fields.clone() });
        }
        let Some(each) = &schema.rest else { return };
        for (index, node) in node.items().iter().enumerate() {
            let key = node.entries().first().map_or(node, |entry| &entry.key);
            self.within(Turn::Index(index), |this| this.value(each, Place { key, node }, &[]));
        }
    }

    fn map(&mut self, schema: &'s Schema, Place { key, node }: Place<'n>, parameters: &[&'s str]) {
        let is_absent = |name: &&str| match node.get(name) {
            Some(value) if value.is_null() => {
                !schema.field(name).is_some_and(|it| it.rules.nullable)
            }
            value => value.is_none(),
        };
        let required = schema.rules.required.iter().map(String::as_str);
        let mut missing: Vec<&str> =
            required.chain(parameters.iter().copied()).filter(is_absent).collect();
        let problems_before = self.found.len();
        for entry in node.effective_entries() {
            let name = entry.name();
            if let Some(advice) = schema.rules.key_format.and_then(|format| format.objection(name))
                && !placeholder::in_name(name)
                && entry.key.text().is_some()
                && self.found.len() < MAX_PROBLEMS
            {
                self.report(&entry.key, Fault::WrongKey { advice });
            }
            match schema.field(name) {
                // The API server drops an object's status.
                _ if name == "status" && self.trail.is_empty() => {}
                Some(field) => {
                    let needed =
                        if name == "forProvider" { needed_of(schema, node) } else { Vec::new() };
                    let place = Place { key: &entry.key, node: &entry.value };
                    self.within(Turn::Key(name), |this| this.value(field, place, &needed));
                }
                None => self.within(Turn::Key(name), |this| {
                    this.unknown(entry, schema.field_names().filter(is_absent), &mut missing);
                }),
            }
        }
        let size = || node.effective_entries().filter(|entry| !entry.value.is_null()).count();
        if !missing.is_empty() {
            let names = missing.into_iter().map(str::to_owned).collect();
            self.report(key, Fault::Missing { names });
        } else if self.found.len() == problems_before
            && let Some(advice) = size_advice(&schema.rules, size, "field")
        {
            self.report(key, Fault::WrongValue { advice });
        }
    }

    /// Reports a field that its map cannot have. If it is a misspelling, the right one is not `missing` too.
    fn unknown(
        &mut self,
        entry: &'n Entry,
        absent: impl Iterator<Item = &'s str>,
        missing: &mut Vec<&str>,
    ) {
        let name = entry.name();
        if entry.key.text().is_none() || placeholder::in_name(name) {
            // It may turn into any field.
            return missing.clear();
        }
        let near = text::nearest(name, absent);
        missing.retain(|name| Some(*name) != near);
        let fault = match (self.home_of(name), near) {
            (_, Some(near)) if text::is_within(2, name, near) => {
                Fault::Misspelt { meant: near.into() }
            }
            (Some(home), _) => Fault::Misplaced { home },
            (None, Some(near)) => Fault::Misspelt { meant: near.into() },
            (None, None) => Fault::Unknown,
        };
        self.report(&entry.key, fault);
    }

    /// The nearest place at which a field of this name belongs, if one is a few steps away.
    fn home_of(&self, name: &str) -> Option<String> {
        const MAX_STEPS_DOWN: usize = 3;
        let mut above = vec![(String::new(), self.root)];
        for turn in &self.trail[..self.trail.len() - 1] {
            let (path, schema) = above.last()?;
            above.push(match turn {
                Turn::Key(key) => (child(path, key), schema.field(key)?),
                Turn::Index(_) => (format!("{path}[]"), schema.item()?),
            });
        }
        let homes = above.into_iter().rev().enumerate().filter_map(|(up, start)| {
            let mut level = vec![start];
            // Further off, a namesake is chance.
            for down in 0..=if up < 2 { MAX_STEPS_DOWN } else { 0 } {
                if let Some((path, _)) = level.iter().find(|(_, it)| it.fields.contains_key(name)) {
                    return Some((up + down, path.clone()));
                }
                level =
                    level.iter().flat_map(|(path, schema)| writable_parts(path, schema)).collect();
            }
            None
        });
        homes.min_by_key(|(distance, _)| *distance).map(|(_, path)| path)
    }
}

/// The maps right below a schema, by their paths, without those in which nobody is meant to write.
fn writable_parts<'s>(path: &str, schema: &'s Schema) -> Vec<(String, &'s Schema)> {
    let fields = schema.fields.iter().filter(|(_, field)| !field.fields.is_empty());
    let writable = fields.filter(|(name, _)| !["status", "operation"].contains(&name.as_str()));
    writable.map(|(name, field)| (child(path, name), field)).collect()
}

fn child(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// The parameters that a managed resource with this `spec` has to have in `forProvider`.
fn needed_of<'s>(schema: &'s Schema, spec: &Node) -> Vec<&'s str> {
    let changes = |policy: &Node| matches!(policy.text(), Some("*" | "Create" | "Update"));
    let policies = spec.get("managementPolicies").filter(|policies| !policies.is_null());
    if policies.is_some_and(|policies| !policies.items().iter().any(changes)) {
        return Vec::new();
    }
    let is_initial = |name: &str| spec.get("initProvider").is_some_and(|it| it.get(name).is_some());
    let needed =
        schema.rules.parameters.iter().filter(|it| !(it.or_initial && is_initial(&it.name)));
    needed.map(|parameter| parameter.name.as_str()).collect()
}

/// On its way through JSON, `2.0` becomes `2`.
fn is_whole(wanted: ValueType, actual: ValueType, text: &str) -> bool {
    actual == ValueType::Number
        && wanted.accepts(ValueType::Integer)
        && text.parse::<f64>().is_ok_and(|number| number.fract() == 0.0)
}

/// Without quotes, `{{ name }}` is a map whose key is a map.
fn is_bare_template(node: &Node) -> bool {
    node.entries().first().is_some_and(|entry| !entry.key.entries().is_empty())
}

fn scalar_fault(schema: &Schema, node: &Node, actual: ValueType) -> Option<Fault> {
    let (rules, text) = (&schema.rules, node.text().unwrap_or_default());
    if !rules.choices.is_empty() {
        let value = node.to_json();
        let is_it = |it: &serde_json::Value| {
            *it == value || it.is_number() && it.as_f64() == value.as_f64()
        };
        if !rules.choices.iter().any(is_it) {
            return Some(Fault::NoChoice { advice: choosing_advice(text, &schema.choices()) });
        }
    }
    let advice = match actual {
        ValueType::Text => text_advice(rules, text),
        _ if rules.least.is_none() && rules.most.is_none() => None,
        _ => match (node.to_json().as_f64()?, rules.least, rules.most) {
            (number, Some(least), _) if number < least => Some(format!("the least is {least}")),
            (number, _, Some(most)) if number > most => Some(format!("the most is {most}")),
            _ => None,
        },
    };
    advice.map(|advice| Fault::WrongValue { advice })
}

fn choosing_advice(text: &str, choices: &[String]) -> String {
    const MAX_LISTED: usize = 12;
    let all = || choices.iter().map(String::as_str);
    let is_slip = |near: &str| {
        near.starts_with(char::is_alphabetic)
            && text::is_within(2, &near.to_lowercase(), &text.to_lowercase())
    };
    if choices.len() > MAX_LISTED || text::nearest(text, all()).is_some_and(is_slip) {
        return text::suggest(text, all());
    }
    format!("choose from {}", choices.join(", "))
}

fn text_advice(rules: &Rules, text: &str) -> Option<String> {
    // The bounds of what may also be a number are that number's.
    let has_length = rules.value_type == Some(ValueType::Text);
    let length = size_advice(rules, || text.chars().count(), "character").filter(|_| has_length);
    let format = || rules.format.filter(|_| !text.is_empty())?.objection(text);
    let pattern = || {
        let broken = rules.pattern.as_ref().filter(|pattern| !pattern.allows(text))?;
        Some(format!("it has to match `{}`", broken.source))
    };
    length.or_else(format).or_else(pattern)
}

fn size_advice(rules: &Rules, size: impl FnOnce() -> usize, noun: &str) -> Option<String> {
    rules.least.or(rules.most)?;
    let size = size();
    let bound = match (rules.least, rules.most) {
        (Some(least), _) if (size as f64) < least => format!("the least is {least}"),
        (_, Some(most)) if size as f64 > most => format!("the most is {most}"),
        _ => return None,
    };
    Some(format!("it has {}, and {bound}", text::count(size, noun)))
}

/// The second of two items that agree in `fields`. One that leaves such a field open agrees with none.
fn repeated_item<'n>(
    items: &'n [Node],
    fields: &[String],
    each: Option<&Schema>,
) -> Option<&'n Node> {
    let identity = |item: &'n Node| -> Option<Vec<&str>> {
        if fields.is_empty() {
            return Some(vec![item.text()?]);
        }
        let default = |name: &str| each?.field(name)?.rules.default.as_ref()?.as_str();
        let value = |name: &String| item.get(name).map_or_else(|| default(name), Node::text);
        fields.iter().map(|name| value(name).filter(|text| !text.is_empty())).collect()
    };
    let mut seen = HashSet::new();
    let mut items = items.iter().filter(|_| items.len() > 1);
    let second =
        items.find(|item| identity(item).is_some_and(|identity| !seen.insert(identity)))?;
    Some(fields.first().and_then(|name| second.get(name)).unwrap_or(second))
}
