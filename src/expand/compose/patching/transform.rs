//! What a patch does to a value on its way.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Dialect;
use super::convert::Convert;
use super::input::typed;
use crate::expand::compose::outcome::{Fault, FaultKind, Reason, Stop};
use crate::expand::compose::{json, unknown};
use crate::expand::template::{self, Engine, ErrorKind};
use crate::text;
use crate::yaml::{self, Route};

/// The longest text that a transform may make.
const MAX_TEXT_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Transform {
    Map { map: Map<String, Value> },
    Match { r#match: Match },
    Math { math: Math },
    String { string: Text },
    Convert { convert: Convert },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Match {
    patterns: Vec<Pattern>,
    #[serde(default)]
    fallback_value: Value,
    fallback_to: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Pattern {
    Literal {
        literal: String,
        #[serde(default)]
        result: Value,
    },
    Regexp {
        regexp: String,
        #[serde(default)]
        result: Value,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub(super) enum Math {
    Multiply { multiply: i64 },
    ClampMin { clamp_min: i64 },
    ClampMax { clamp_max: i64 },
}

#[derive(Deserialize)]
#[serde(tag = "type")]
pub(super) enum Text {
    Format { fmt: String },
    Convert { convert: Conversion },
    TrimPrefix { trim: String },
    TrimSuffix { trim: String },
    Regexp { regexp: Capture },
    Join { join: Join },
    Replace { replace: Replace },
}

#[derive(Deserialize)]
pub(super) enum Conversion {
    ToUpper,
    ToLower,
    ToJson,
    ToBase64,
    FromBase64,
    ToSha1,
    ToSha256,
    ToSha512,
    ToAdler32,
}

#[derive(Deserialize)]
pub(super) struct Capture {
    r#match: String,
    group: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Join {
    #[serde(default)]
    separator: String,
}

#[derive(Deserialize)]
pub(super) struct Replace {
    search: String,
    #[serde(default)]
    replace: String,
}

pub(super) enum Error {
    Refused { message: String, help: String },
    TooLarge,
}

impl Error {
    pub fn refused(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Refused { message: message.into(), help: help.into() }
    }

    /// The value is not repeated if it is large.
    pub fn wants(noun: &str, input: &Value) -> Self {
        let shown = yaml::flow(input);
        let shown = if shown.len() > 60 { "its input".to_owned() } else { format!("`{shown}`") };
        let help = "correct the value, or put a `convert` transform before this one";
        Self::refused(format!("the transform needs {noun}, which {shown} is not"), help)
    }

    pub fn at(self, at: Route) -> Stop {
        match self {
            Self::Refused { message, help } => FaultKind::Fails.at(at, message, help).into(),
            Self::TooLarge => Reason::Limit.stop(at),
        }
    }
}

impl Transform {
    pub fn read(written: &Value, at: &Route, dialect: Dialect) -> Result<Self, Fault> {
        let mut written = written.clone();
        // The Composition's own schema has these defaults, and nothing applies a function's.
        if dialect == Dialect::Legacy {
            let default = |value: Option<&mut Value>, kind: &str| {
                value
                    .and_then(Value::as_object_mut)
                    .map(|it| _ = it.entry("type").or_insert(kind.into()))
            };
            default(written.get_mut("string"), "Format");
            default(written.get_mut("math"), "Multiply");
            let patterns = written.pointer_mut("/match/patterns").and_then(Value::as_array_mut);
            patterns.into_iter().flatten().for_each(|it| _ = default(Some(it), "literal"));
        }
        typed(&written, at, "transform")
    }

    pub fn apply(&self, input: Value) -> Result<Value, Error> {
        let output = match self {
            Self::String { string: Text::Format { fmt } } => format(fmt, &[input])?,
            _ if unknown::is_observed(&input) => unknown::OBSERVED.into(),
            _ if unknown::within(&input) => unknown::UNKNOWN.into(),
            Self::Map { map } => {
                let key = input.as_str().ok_or_else(|| Error::wants("text", &input))?;
                let mut found = map.get(key).cloned().ok_or_else(|| {
                    let choices = text::suggest(key, map.keys().map(String::as_str));
                    Error::refused(
                        format!("the map has no key `{key}`"),
                        format!("add it, or {choices}"),
                    )
                })?;
                json::to_floats(&mut found);
                found
            }
            Self::Match { r#match } => r#match.apply(input)?,
            Self::Math { math } => math.apply(input)?,
            Self::String { string } => string.apply(&input)?,
            Self::Convert { convert } => convert.apply(input)?,
        };
        if json::size(&output) > MAX_TEXT_BYTES { Err(Error::TooLarge) } else { Ok(output) }
    }
}

/// Go's `Sprintf`. A mark stays in the text where its verb copies it.
pub(super) fn format(layout: &str, values: &[Value]) -> Result<Value, Error> {
    call("printf", &[&[layout.into()], values].concat())
}

/// What a template's function gives, for the transforms that call the same Go code.
fn call(function: &str, arguments: &[Value]) -> Result<Value, Error> {
    let operands = (0..arguments.len()).map(|index| format!("(index . {index})"));
    let action = format!("{{{{ {function} {} }}}}", operands.format(" "));
    match Engine::default().parse(&action).and_then(|it| it.render(&Value::from(arguments))) {
        Ok(rendered) => Ok(rendered.text.into()),
        Err(error) if error.kind == ErrorKind::TooLarge => Err(Error::TooLarge),
        Err(_) => Ok(unknown::UNKNOWN.into()),
    }
}

/// As Go prints any value.
fn printed(value: &Value) -> String {
    template::Value::from(value).to_string()
}

/// Go's expressions have more syntax, so one that is refused here may be valid there.
fn regex(pattern: &str) -> Option<Regex> {
    Regex::new(pattern).ok()
}

impl Match {
    fn apply(&self, input: Value) -> Result<Value, Error> {
        let text = input.as_str().ok_or_else(|| Error::wants("text", &input))?;
        let mut output = None;
        for pattern in &self.patterns {
            let (is_match, result) = match pattern {
                Pattern::Literal { literal, result } => (literal == text, result),
                Pattern::Regexp { regexp, result } => match regex(regexp) {
                    Some(regex) => (regex.is_match(text), result),
                    None => return Ok(unknown::UNKNOWN.into()),
                },
            };
            if is_match {
                output = Some(result);
                break;
            }
        }
        let keeps_input = self.fallback_to.as_deref() == Some("Input");
        let mut output = match output {
            Some(result) => result.clone(),
            None if !keeps_input => self.fallback_value.clone(),
            None if self.fallback_value.is_null() => input,
            None => {
                let message = "the transform has both a `fallbackValue` and `fallbackTo: Input`";
                return Err(Error::refused(message, "remove one of them"));
            }
        };
        json::to_floats(&mut output);
        Ok(output)
    }
}

impl Math {
    fn apply(&self, input: Value) -> Result<Value, Error> {
        let number = input.as_f64().ok_or_else(|| Error::wants("a number", &input))?;
        Ok(match (self, input.as_i64()) {
            (Self::Multiply { multiply }, Some(whole)) => whole.wrapping_mul(*multiply).into(),
            (Self::Multiply { multiply }, None) => (number * *multiply as f64).into(),
            (&Self::ClampMin { clamp_min }, _) if (number as i64) < clamp_min => clamp_min.into(),
            (&Self::ClampMax { clamp_max }, _) if number as i64 > clamp_max => clamp_max.into(),
            _ => input,
        })
    }
}

impl Text {
    fn apply(&self, input: &Value) -> Result<Value, Error> {
        let text = printed(input);
        Ok(match self {
            Self::Format { fmt } => format(fmt, std::slice::from_ref(input))?,
            Self::Convert { convert } => convert.apply(input, &text)?,
            Self::TrimPrefix { trim } => text.strip_prefix(trim).unwrap_or(&text).into(),
            Self::TrimSuffix { trim } => text.strip_suffix(trim).unwrap_or(&text).into(),
            Self::Regexp { regexp: Capture { r#match, group } } => {
                let Some(regex) = regex(r#match) else { return Ok(unknown::UNKNOWN.into()) };
                let group = group.unwrap_or_default();
                let groups = regex.captures(&text).filter(|groups| group < groups.len());
                let groups = groups.ok_or_else(|| {
                    let message = format!("`{regex}` has no match for group {group}");
                    Error::refused(message, "correct the value, or the expression")
                })?;
                groups.get(group).map_or("", |found| found.as_str()).into()
            }
            Self::Join { join: Join { separator } } => {
                let items = input.as_array().ok_or_else(|| Error::wants("a list", input))?;
                if items.len().saturating_mul(separator.len()) > MAX_TEXT_BYTES {
                    return Err(Error::TooLarge);
                }
                // The function ends every item with the separator, and then cuts off one byte.
                let mut joined = items.iter().map(|item| printed(item) + separator).join("");
                if !separator.is_empty() {
                    joined.pop();
                }
                joined.into()
            }
            Self::Replace { replace: Replace { search, replace } } => {
                if text.matches(search).count().saturating_mul(replace.len()) > MAX_TEXT_BYTES {
                    return Err(Error::TooLarge);
                }
                text.replace(search, replace).into()
            }
        })
    }
}

impl Conversion {
    fn apply(&self, input: &Value, printed: &str) -> Result<Value, Error> {
        let as_json = || call("toJson", std::slice::from_ref(input));
        let digest =
            |name| call(name, &[if input.is_string() { input.clone() } else { as_json()? }]);
        match self {
            Self::ToUpper => Ok(printed.to_uppercase().into()),
            Self::ToLower => Ok(printed.to_lowercase().into()),
            Self::ToJson => as_json(),
            Self::ToBase64 => Ok(BASE64.encode(printed).into()),
            Self::FromBase64 => {
                let decoded = BASE64.decode(printed.replace(['\r', '\n'], ""));
                let bytes = decoded.map_err(|_| Error::wants("base64", input))?;
                Ok(String::from_utf8_lossy(&bytes).into())
            }
            Self::ToSha1 => digest("sha1sum"),
            Self::ToSha256 => digest("sha256sum"),
            Self::ToSha512 => digest("sha512sum"),
            Self::ToAdler32 => digest("adler32sum"),
        }
    }
}
