//! What function-go-templating offers a template besides sprig.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::output::NAME;
use crate::expand::compose::json::{items, text};
use crate::expand::template::{Call, Engine, Error, Result, Value};
use crate::yaml;

pub(super) const EXTRA_RESOURCES: &str = "apiextensions.crossplane.io/extra-resources";
/// These give another result each time, which need not hide the rest of the template.
const RANDOM: [&str; 9] = [
    "date",
    "now",
    "randAlpha",
    "randAlphaNum",
    "randAscii",
    "randInt",
    "randNumeric",
    "randomChoice",
    "uuidv4",
];

/// The engine with the delimiters and options of a step's `input`.
pub(super) fn engine(input: &Json) -> Result<Engine<'static>> {
    let mut engine = Engine::default()
        .function("include", |call| Ok(call.template(call.text(0)?, call.value(1)?)?.into()))
        .function("toYaml", |call| Ok((to_yaml(&call.json(0)?, 0) + "\n").into()))
        .function("fromYaml", from_yaml)
        .function("setResourceNameAnnotation", |call| {
            Ok(format!("{NAME}: {}", call.text(0)?).into())
        })
        .function("getResourceCondition", condition)
        .function("getCompositeResource", |call| {
            within(call, &["observed", "composite", "resource"])
        })
        .function("getComposedResource", |call| {
            within(call, &["observed", "resources", call.text(1)?, "resource"])
        })
        .function("getComposedConnectionDetails", |call| {
            within(call, &["observed", "resources", call.text(1)?, "connectionDetails"])
        })
        .function("getExtraResources", |call| {
            list_within(call, &["requiredResources", call.text(1)?, "items"])
        })
        .function("getExtraResourcesFromContext", |call| {
            list_within(call, &["context", EXTRA_RESOURCES, call.text(1)?, "items"])
        })
        .function("getCredentialData", |_| Ok(Value::unknown("credentials")));
    for name in RANDOM {
        engine = engine.function(name, |_| Ok(Value::unknown("random")));
    }
    if let Some((left, right)) =
        input["delims"]["left"].as_str().zip(input["delims"]["right"].as_str())
    {
        engine = engine.delimiters(left, right);
    }
    items(&input["options"]).iter().try_fold(engine, |engine, option| engine.option(text(option)))
}

/// What lies at a path in the request, which is the first argument.
fn lookup(call: &Call, path: &[&str]) -> Result<Option<Value>> {
    let request = Value::from(call.dict(0)?);
    Ok(path.iter().try_fold(request, |value, key| match value {
        Value::Dict(dict) => dict.get(key),
        unknown => unknown.unknown_name().is_some().then_some(unknown),
    }))
}

/// Go's nil map reads as an empty one.
fn within(call: &Call, path: &[&str]) -> Result<Value> {
    Ok(lookup(call, path)?.unwrap_or_else(|| Value::from(&json!({}))))
}

fn list_within(call: &Call, path: &[&str]) -> Result<Value> {
    Ok(lookup(call, path)?.unwrap_or_else(|| Value::from(&json!([]))))
}

/// A Go struct, whose fields have capitals.
fn condition(call: &Call) -> Result<Value> {
    let (kind, resource) = (call.text(0)?, call.json(1)?);
    let status = resource["resource"].get("status").unwrap_or(&resource["status"]);
    if let Some(unknown) = [&resource, status].into_iter().find(|it| it.is_string()) {
        return Ok(unknown.into());
    }
    let found =
        items(&status["conditions"]).iter().find(|it| it["type"] == kind).unwrap_or(&Json::Null);
    Ok(Value::from(&json!({
        "Type": kind,
        "Status": found["status"].as_str().unwrap_or("Unknown"),
        "Reason": text(&found["reason"]),
        "Message": text(&found["message"]),
    })))
}

fn from_yaml(call: &Call) -> Result<Value> {
    let text = call.text(0)?;
    match yaml::parse_embedded(text) {
        Ok(documents) => {
            Ok((&documents.first().map(yaml::Node::to_json).unwrap_or_default()).into())
        }
        Err(error) if error.is_limit || crate::placeholder::has_unknown(text) => {
            Err(Error::unseen(error.message))
        }
        Err(error) => Err(call.fail(format!("is given no YAML: {}", error.message))),
    }
}

/// In the layout of the function's library, since the text may end up in a string. Each line but
/// the first starts at `column`.
fn to_yaml(value: &Json, column: usize) -> String {
    let line_break = |column| format!("\n{:column$}", "");
    let deeper = column / 4 * 4 + 4;
    let entry = |(key, value): (&String, &Json)| match value {
        Json::Object(map) if map.is_empty() => format!("{}: {{}}", scalar(key)),
        Json::Array(items) if items.is_empty() => format!("{}: []", scalar(key)),
        Json::Object(_) | Json::Array(_) => {
            format!("{}:{}{}", scalar(key), line_break(deeper), to_yaml(value, deeper))
        }
        _ => format!("{}: {}", scalar(key), to_yaml(value, deeper)),
    };
    match value {
        Json::Object(map) if !map.is_empty() => map.iter().map(entry).join(&line_break(column)),
        Json::Array(items) if !items.is_empty() => items
            .iter()
            .map(|it| format!("- {}", to_yaml(it, column + 2)))
            .join(&line_break(column)),
        Json::String(text) if is_block(text) => {
            let header = if text.ends_with('\n') { "|" } else { "|-" };
            let indent = |line: &str| match line {
                "" => "\n".to_owned(),
                line => line_break(column.max(4)) + line,
            };
            header.to_owned() + &text.lines().map(indent).join("")
        }
        Json::String(text) => scalar(text),
        other => other.to_string(),
    }
}

fn is_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && !text.contains(" \n")
        && !text.contains(|it: char| it.is_control() && it != '\n')
}

/// Double quotes keep text from being read as another type, and single ones from being syntax.
fn scalar(text: &str) -> String {
    let documents = yaml::parse_embedded(text).unwrap_or_default();
    let plain =
        documents.first().filter(|it| it.style == yaml::Style::Plain && it.span == (0..text.len()));
    match plain.and_then(yaml::Node::scalar_type) {
        _ if text.is_empty() || text.contains(char::is_control) => Json::from(text).to_string(),
        Some(yaml::ScalarType::Text) => text.to_owned(),
        Some(_) => Json::from(text).to_string(),
        None => format!("'{}'", text.replace('\'', "''")),
    }
}
