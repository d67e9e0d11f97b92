//! What a value has to look like, and where one does not.

use std::collections::BTreeMap;

use regex_lite::Regex;

use crate::inventory::FileNode;
use crate::placeholder;
use crate::text;
use crate::yaml::{Node, ScalarType, Value};

#[derive(Clone, Debug, Default)]
pub struct Shape {
    kind: Option<ValueType>,
    fields: BTreeMap<String, Shape>,
    required: Vec<String>,
    /// The shape of a list's items, or of a map's values under keys that `fields` lacks.
    rest: Option<Box<Shape>>,
    choices: Vec<String>,
    pattern: Option<Regex>,
    least: Option<f64>,
    most: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Text,
    Boolean,
    Integer,
    Number,
    List,
    Map,
}

pub struct FieldError<'a> {
    pub node: FileNode<'a>,
    pub problem: FieldProblem,
    /// The rest of a sentence that starts with the object's name.
    pub what: String,
    pub help: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldProblem {
    Missing,
    /// A field that belongs elsewhere.
    Misplaced,
    /// A field that resembles no known one, and so may be newer than this program.
    Unknown,
    Wrong,
}

impl ValueType {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "string" => Self::Text,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "array" => Self::List,
            "object" => Self::Map,
            _ => return None,
        })
    }

    /// What Kubernetes takes a node for. Null is nothing.
    pub fn of(node: &Node) -> Option<Self> {
        Some(match (&node.value, node.scalar_type()) {
            (Value::List(_), _) => Self::List,
            (Value::Map(_), _) => Self::Map,
            (_, Some(ScalarType::Text)) => Self::Text,
            (_, Some(ScalarType::Bool(_))) => Self::Boolean,
            (_, Some(ScalarType::Integer)) => Self::Integer,
            (_, Some(ScalarType::Float)) => Self::Number,
            (_, Some(ScalarType::Null) | None) => return None,
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "a boolean",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

impl Shape {
    /// Reads the notation that `rules/invalid_field.yaml` explains.
    pub fn from_outline(node: &Node) -> Self {
        let kind = node.text().map_or(ValueType::of(node), ValueType::named);
        let rest = node.items().first().or(node.get("*"));
        let mut shape =
            Self { kind, rest: rest.map(|n| Self::from_outline(n).into()), ..Self::default() };
        for entry in node.entries().iter().filter(|entry| entry.name() != "*") {
            let name = entry.name().trim_end_matches('!').to_owned();
            shape.required.extend(entry.name().ends_with('!').then(|| name.clone()));
            shape.fields.insert(name, Self::from_outline(&entry.value));
        }
        shape
    }

    /// Reads a structural OpenAPI schema, as far as a mismatch is certain to be refused or dropped.
    pub fn from_openapi(schema: &Node) -> Self {
        let properties = schema.get("properties");
        let fields = properties.map_or(&[][..], Node::entries).iter();
        let fields = fields.map(|it| (it.name().to_owned(), Self::from_openapi(&it.value)));
        let texts = |key| schema.items_at(key).iter().filter_map(Node::text).map(str::to_owned);
        let has_default =
            |name: &str| properties.and_then(|all| all.get(name)?.get("default")).is_some();
        let is_open = schema.get("x-kubernetes-preserve-unknown-fields").is_some_and(Node::is_true)
            || properties.is_none_or(|all| all.get("<<").is_some());
        let rest =
            schema.get("items").or(schema.get("additionalProperties")).map(Self::from_openapi);
        let bound = |key| schema.text_at(key)?.parse().ok();
        Self {
            kind: schema.text_at("type").and_then(ValueType::named),
            fields: fields.collect(),
            required: texts("required").filter(|name| !has_default(name)).collect(),
            rest: rest.or(is_open.then(Self::default)).map(Box::new),
            choices: texts("enum").collect(),
            pattern: schema.text_at("pattern").and_then(|pattern| Regex::new(pattern).ok()),
            least: bound("minimum"),
            most: bound("maximum"),
        }
    }

    /// Lets the map have these fields too, with any value.
    pub fn allow<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        for name in names {
            self.fields.entry(name.to_owned()).or_default();
        }
    }

    /// Where `node`, which lies at the dotted `path` and is named by `key`, departs from the shape.
    pub fn field_errors<'a>(
        &self,
        node: FileNode<'a>,
        key: FileNode<'a>,
        path: &str,
    ) -> Vec<FieldError<'a>> {
        let mut validation = Validation { root: (self, path), found: Vec::new() };
        validation.value(self, node, key, path);
        validation.found
    }

    /// The dotted paths at which a field of this name belongs.
    fn paths_of_field(&self, name: &str, path: &str, paths_of_field: &mut Vec<String>) {
        paths_of_field.extend(self.fields.contains_key(name).then(|| path.to_owned()));
        for (key, field) in &self.fields {
            field.paths_of_field(name, &child(path, key), paths_of_field);
        }
    }
}

fn child(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

fn retyping_advice(wanted: ValueType, actual: ValueType, path: &str) -> String {
    match (wanted, actual) {
        (ValueType::List, ValueType::Map) if path.ends_with("sources") => {
            "write `source` for one source, or start each with `- `".to_owned()
        }
        (ValueType::List, _) => "start each item with `- `".to_owned(),
        (ValueType::Text, ValueType::Boolean | ValueType::Integer | ValueType::Number) => {
            "put it in quotes".to_owned()
        }
        (ValueType::Text, _) => "write `|` after the key, so that what follows is text".to_owned(),
        (ValueType::Map, _) => "write `key: value` lines below it".to_owned(),
        _ => format!("write {}, without quotes", wanted.noun()),
    }
}

struct Validation<'s, 'a> {
    root: (&'s Shape, &'s str),
    found: Vec<FieldError<'a>>,
}

impl<'a> Validation<'_, 'a> {
    fn value(&mut self, shape: &Shape, node: FileNode<'a>, key: FileNode<'a>, path: &str) {
        let Some((wanted, actual)) = shape.kind.zip(ValueType::of(node.yaml)) else { return };
        let text = node.text().unwrap_or_default();
        if placeholder::in_free_text(text) {
            return;
        }
        match (wanted, actual) {
            (ValueType::Map, ValueType::Map) => self.map(shape, node, key, path),
            (ValueType::List, ValueType::List) => {
                for (item, shape) in node.items().zip(shape.rest.iter().cycle()) {
                    self.value(shape, item, item, &format!("{path}[]"));
                }
            }
            (ValueType::Number, ValueType::Integer) => self.scalar(shape, node, path),
            _ if wanted == actual => self.scalar(shape, node, path),
            _ => {
                let help = retyping_advice(wanted, actual, path);
                let what =
                    format!("has {} at `{path}`, where {} belongs", actual.noun(), wanted.noun());
                let node = if text.is_empty() { key } else { node };
                self.found.push(FieldError { node, problem: FieldProblem::Wrong, what, help });
            }
        }
    }

    fn scalar(&mut self, shape: &Shape, node: FileNode<'a>, path: &str) {
        let text = node.text().unwrap_or_default();
        // What is no number is neither below nor above a bound.
        let number = text.parse::<f64>().unwrap_or(f64::NAN);
        let choices = shape.choices.iter().map(String::as_str);
        let help = if !shape.choices.is_empty() && !choices.clone().any(|choice| choice == text) {
            text::suggest(text, choices)
        } else if let Some(least) = shape.least.filter(|&least| number < least) {
            format!("the least is {least}")
        } else if let Some(most) = shape.most.filter(|&most| number > most) {
            format!("the most is {most}")
        } else if let Some(pattern) = shape.pattern.as_ref().filter(|it| !it.is_match(text)) {
            format!("it has to match `{pattern}`")
        } else {
            return;
        };
        let what = format!("has a value at `{path}` that is not allowed");
        self.found.push(FieldError { node, problem: FieldProblem::Wrong, what, help });
    }

    fn map(&mut self, shape: &Shape, node: FileNode<'a>, key: FileNode<'a>, path: &str) {
        let is_absent = |name: &&str| node.get(name).is_none_or(|value| value.yaml.is_null());
        let absent: Vec<&str> = shape.fields.keys().map(String::as_str).filter(is_absent).collect();
        let mut missing: Vec<&str> =
            shape.required.iter().map(String::as_str).filter(is_absent).collect();
        for entry in node.yaml.entries().iter().filter(|entry| entry.name() != "<<") {
            let (name, own_key) = (entry.name(), node.to(&entry.key));
            if let Some(field) = shape.fields.get(name).or(shape.rest.as_deref()) {
                self.value(field, node.to(&entry.value), own_key, &child(path, name));
                continue;
            }
            let near = text::nearest(name, absent.iter().copied());
            missing.retain(|name| Some(*name) != near);
            let (problem, help) = match (self.home_of(name, path), near) {
                (_, Some(near)) if text::is_within(2, name, near) => {
                    (FieldProblem::Wrong, format!("did you mean `{near}`?"))
                }
                (Some(home), _) if home.is_empty() => {
                    (FieldProblem::Misplaced, "move it to the top level".to_owned())
                }
                (Some(home), _) => (FieldProblem::Misplaced, format!("move it under `{home}`")),
                (None, Some(near)) => (FieldProblem::Wrong, format!("did you mean `{near}`?")),
                (None, None) => (FieldProblem::Unknown, "remove it: it has no effect".to_owned()),
            };
            let what = format!("has the unknown field `{}`", child(path, name));
            self.found.push(FieldError { node: own_key, problem, what, help });
        }
        if !missing.is_empty() {
            let names: Vec<String> =
                missing.iter().map(|name| format!("`{}`", child(path, name))).collect();
            let help = if names.len() == 1 { "add it" } else { "add them" }.to_owned();
            let what = format!("lacks {}", text::join_and(&names));
            self.found.push(FieldError { node: key, problem: FieldProblem::Missing, what, help });
        }
    }

    /// The place nearest to `path` at which a field of this name belongs.
    fn home_of(&self, name: &str, path: &str) -> Option<String> {
        let mut paths_of_field = Vec::new();
        self.root.0.paths_of_field(name, self.root.1, &mut paths_of_field);
        let distance = |home: &String| {
            let shared = home.split('.').zip(path.split('.')).take_while(|(a, b)| a == b).count();
            home.split('.').count() + path.split('.').count() - 2 * shared
        };
        paths_of_field.into_iter().min_by_key(distance)
    }
}
