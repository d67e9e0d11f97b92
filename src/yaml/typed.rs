//! Nodes to Rust types, through serde.
//!
//! The type decides how a scalar is read: where text is wanted, `1.10` and `no` are text as typed.
//! A key with nothing after it is an absent option, or else an empty map, list or text. An enum is
//! one of its names. For a value of several shapes, write a visitor and call `deserialize_any`,
//! which keeps the position of an error inside it; `#[serde(untagged)]` loses it.

use std::fmt;
use std::ops::Range;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, DeserializeSeed, Unexpected, Visitor};

use super::node::{Entry, Node, Route, Step, Value};
use super::parse::parse_document;
use super::scalar::ScalarType;
use crate::error::{Error, Location, Result};
use crate::text;

/// Reads a data file that is compiled into the program, and that the tests therefore read too.
pub fn read_built_in<T: DeserializeOwned>(text: &str) -> T {
    let read = |root| deserialize(&root).map_err(|mismatch| mismatch.in_file("built-in", text));
    parse_document("built-in", text).and_then(read).expect("the built-in data is valid")
}

pub fn deserialize<'n, T: Deserialize<'n>>(node: &'n Node) -> Result<T, Mismatch> {
    T::deserialize(Reader(node)).map_err(|mismatch| mismatch.at(node))
}

/// For a `Deserialize` that refuses a value: serde's error, carrying the message and hint of ours.
pub fn refusal<E: de::Error>(error: Error) -> E {
    E::invalid_value(Unexpected::Other(&error.message), &error.hint.as_deref().unwrap_or_default())
}

/// Where and how a document differs from the type that it was read as.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_error("the document"))]
pub struct Mismatch {
    pub problem: Problem,
    /// The way to the key or value at fault. For a missing key, the way to its map.
    pub route: Route,
    span: Option<Range<usize>>,
}

#[derive(Debug)]
pub enum Problem {
    UnknownKey { key: String, known: &'static [&'static str] },
    MissingKey(&'static str),
    WrongType { expected: String, hint: &'static str },
    Refused { message: String, hint: Option<String> },
}

impl Mismatch {
    /// The message and the hint, with no place yet. `document` is what to call the root.
    pub fn to_error(&self, document: &str) -> Error {
        match &self.problem {
            Problem::UnknownKey { key, known } => Error::input(format!("unknown key `{key}`"))
                .hint(text::suggest(key, known.iter().copied())),
            Problem::MissingKey(key) => {
                Error::input(format!("`{}` is missing", self.route.key(key).to_dotted()))
                    .hint("add it")
            }
            Problem::WrongType { expected, hint } => {
                let path = format!("`{}`", self.route.to_dotted());
                let subject = if self.route.0.is_empty() { document } else { &path };
                Error::input(format!("{subject} has to be {expected}")).hint(*hint)
            }
            Problem::Refused { message, hint } => {
                Error::input(message).hint(hint.as_deref().unwrap_or("correct this value"))
            }
        }
    }

    /// The error at its line in the `text` that was parsed.
    pub fn in_file(&self, file: &str, text: &str) -> Error {
        let span = self.span.clone().unwrap_or_default();
        self.to_error("the file").at(Location::new(file, text, span))
    }

    /// An error passes every node on its way to the root, and the first of them is its place.
    fn at(mut self, node: &Node) -> Self {
        self.span.get_or_insert_with(|| node.span.clone());
        self
    }

    fn below(mut self, step: Step) -> Self {
        self.route.0.insert(0, step);
        self
    }
}

impl From<Problem> for Mismatch {
    fn from(problem: Problem) -> Self {
        Self { problem, route: Route::default(), span: None }
    }
}

fn wrong_type(expected: impl ToString, hint: &'static str) -> Mismatch {
    Problem::WrongType { expected: expected.to_string(), hint }.into()
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Problem::Refused { message: message.to_string(), hint: None }.into()
    }

    fn invalid_type(_: Unexpected, expected: &dyn de::Expected) -> Self {
        wrong_type(expected, "correct this value")
    }

    fn invalid_value(found: Unexpected, expected: &dyn de::Expected) -> Self {
        let Unexpected::Other(message) = found else { return Self::invalid_type(found, expected) };
        let hint = Some(expected.to_string()).filter(|hint| !hint.is_empty());
        Problem::Refused { message: message.to_owned(), hint }.into()
    }

    fn unknown_variant(choice: &str, known: &'static [&'static str]) -> Self {
        let hint = Some(text::suggest(choice, known.iter().copied()));
        Problem::Refused { message: format!("unknown choice `{choice}`"), hint }.into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Problem::UnknownKey { key: key.to_owned(), known }.into()
    }

    fn missing_field(key: &'static str) -> Self {
        Problem::MissingKey(key).into()
    }
}

#[derive(Clone, Copy)]
struct Reader<'n>(&'n Node);

impl<'n> Reader<'n> {
    /// A scalar as typed. Null is empty.
    fn scalar(self) -> Option<&'n str> {
        self.0.scalar_type().map(|_| self.0.text().unwrap_or_default())
    }

    fn integer<V: Visitor<'n>>(self, visitor: V, expected: &str) -> Result<V::Value, Mismatch> {
        let value = de::Deserializer::deserialize_any(self.0.to_json(), visitor);
        value.map_err(|_| wrong_type(expected, "write it without quotes"))
    }
}

impl<'n> de::Deserializer<'n> for Reader<'n> {
    type Error = Mismatch;

    /// With no type to go by, a scalar is a flag or a number only if that spells it the same.
    /// So `1.10`, `007` and `no` are text, and nothing that was typed is lost.
    fn deserialize_any<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let text = match &self.0.value {
            Value::Map(_) => return self.deserialize_map(visitor),
            Value::List(_) => return self.deserialize_seq(visitor),
            Value::Scalar(text) => text,
        };
        let typed = self.0.to_json();
        let as_json = typed.to_string();
        match typed {
            serde_json::Value::Null => visitor.visit_unit(),
            _ if as_json == **text => typed.deserialize_any(visitor).map_err(de::Error::custom),
            _ => visitor.visit_borrowed_str(text),
        }
    }

    /// Editors read YAML 1.2, in which `yes` and `on` are text.
    fn deserialize_bool<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let text = self.scalar().unwrap_or_default();
        let hint = "write `true` or `false`, in lower case and without quotes";
        match self.0.scalar_type() {
            Some(ScalarType::Bool(truth)) if text.eq_ignore_ascii_case(&truth.to_string()) => {
                visitor.visit_bool(truth)
            }
            _ => Err(wrong_type("true or false", hint)),
        }
    }

    fn deserialize_u16<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.integer(visitor, "a whole number up to 65535")
    }

    fn deserialize_u32<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.integer(visitor, "a whole number")
    }

    fn deserialize_u64<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.integer(visitor, "a whole number")
    }

    fn deserialize_i64<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.integer(visitor, "a whole number")
    }

    fn deserialize_str<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let hint = "write a single value, in quotes if it starts with a bracket";
        visitor.visit_borrowed_str(self.scalar().ok_or_else(|| wrong_type("text", hint))?)
    }

    fn deserialize_string<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'n>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if !matches!(self.0.value, Value::List(_)) && !self.0.is_null() {
            return Err(wrong_type("a list", "write it as in `[a, b]`"));
        }
        visitor.visit_seq(Items(self.0.items().iter().enumerate()))
    }

    fn deserialize_map<V: Visitor<'n>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if !matches!(self.0.value, Value::Map(_)) && !self.0.is_null() {
            return Err(wrong_type("a map", "write it as in `{key: value}`"));
        }
        visitor.visit_map(Entries { rest: self.0.effective_entries(), current: None })
    }

    fn deserialize_struct<V: Visitor<'n>>(
        self,
        _name: &str,
        _keys: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'n>>(
        self,
        _name: &str,
        _choices: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let not_a_word = || wrong_type("one of its choices", "write a single word");
        visitor.visit_enum(BorrowedStrDeserializer::new(self.scalar().ok_or_else(not_a_word)?))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'n>>
        i8 i16 i32 u8 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct identifier
        ignored_any
    }
}

struct Items<I>(I);

impl<'n, I: Iterator<Item = (usize, &'n Node)>> de::SeqAccess<'n> for Items<I> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'n>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        let value = seed.deserialize(Reader(item));
        value.map(Some).map_err(|mismatch| mismatch.at(item).below(Step::Index(index)))
    }
}

struct Entries<'n, I> {
    rest: I,
    current: Option<&'n Entry>,
}

impl<'n, I: Iterator<Item = &'n Entry>> de::MapAccess<'n> for Entries<'n, I> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'n>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.current = self.rest.next();
        let Some(entry) = self.current else { return Ok(None) };
        let key = seed.deserialize(BorrowedStrDeserializer::<Mismatch>::new(entry.name()));
        key.map(Some).map_err(|mismatch| mismatch.at(&entry.key).below(step_to(entry)))
    }

    fn next_value_seed<S: DeserializeSeed<'n>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let entry = self.current.expect("serde asks for a key before its value");
        let value = seed.deserialize(Reader(&entry.value));
        value.map_err(|mismatch| mismatch.at(&entry.value).below(step_to(entry)))
    }
}

fn step_to(entry: &Entry) -> Step {
    Step::Key(entry.name().to_owned())
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;
    use crate::error::Place;

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Chart {
        version: String,
        port: Option<u16>,
        #[serde(default)]
        ha: bool,
        sync: Option<Sync>,
        #[serde(default)]
        needs: Vec<Chart>,
        #[serde(default)]
        values: serde_json::Value,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Sync {
        Manual,
    }

    #[test]
    fn the_type_decides_how_a_scalar_is_read() {
        let text =
            "<<: {port: 80}\nversion: 1.10\nsync: manual\nneeds:\nvalues: [1.10, no, '1', 1]";
        let expected = Chart {
            version: "1.10".to_owned(),
            port: Some(80),
            sync: Some(Sync::Manual),
            values: json!(["1.10", "no", "1", 1]),
            ..Chart::default()
        };
        assert_eq!(read_built_in::<Chart>(text), expected);
    }

    #[test]
    fn an_error_has_its_place_its_cause_and_a_hint() {
        for (text, place, message, hint) in [
            ("", "1:1", "`version` is missing", "add it"),
            ("[a]", "1:1", "the file has to be a map", "{key: value}"),
            ("version: a\nprot: 1", "2:1", "unknown key `prot`", "did you mean `port`?"),
            ("sync: Manual", "1:7", "unknown choice `Manual`", "did you mean `manual`?"),
            ("ha: yes", "1:5", "`ha` has to be true or false", "`true` or `false`"),
            ("port: 70000", "1:7", "`port` has to be a whole number up to 65535", "quotes"),
            ("needs: a", "1:8", "`needs` has to be a list", "[a, b]"),
            ("needs:\n- version: []", "2:12", "`needs.0.version` has to be text", "single value"),
            ("needs:\n- ha: true", "2:3", "`needs.0.version` is missing", "add it"),
        ] {
            let root = parse_document("chart.yaml", text).unwrap();
            let error = deserialize::<Chart>(&root).unwrap_err().in_file("chart.yaml", text);
            let Some(Place::Source(location)) = error.place.as_deref() else { panic!("{text}") };
            assert_eq!(location.to_string(), format!("chart.yaml:{place}"), "{text}");
            assert_eq!(error.message, message);
            assert!(error.hint.unwrap().contains(hint), "{text}");
        }
    }
}
