//! Base64, digests, JSON and YAML.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use serde_json::Value as Json;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::expand::template::{Call, Result, Value, with_floats};
use crate::text::hex;
use crate::yaml::{self, ScalarType};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let json = || call.arguments[0].to_json();
    Ok(Value::from(match name {
        "b64enc" => STANDARD.encode(call.text(0)?),
        "b64dec" => {
            let bytes = STANDARD.decode(call.text(0)?.replace(['\r', '\n'], "")).ok();
            bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| call.lacking())?
        }
        "sha1sum" => hex(&Sha1::digest(call.text(0)?)),
        "sha256sum" => hex(&Sha256::digest(call.text(0)?)),
        "sha512sum" => hex(&Sha512::digest(call.text(0)?)),
        "adler32sum" => adler32(call.text(0)?).to_string(),
        "toRawJson" => json().to_string(),
        "toJson" => escape_html(&json().to_string()),
        "toPrettyJson" => escape_html(&format!("{:#}", json())),
        "toYaml" => to_yaml(&json(), ""),
        _ if call.arguments[0].unknown_name().is_some() => return Ok(call.arguments[0].clone()),
        _ => return call.made_anew((&with_floats(decode(name, call)?)).into()),
    }))
}

fn decode(name: &str, call: &Call) -> Result<Json> {
    let text = call.text(0)?;
    call.expect(text.len(), size_of::<Json>() / 2)?;
    if name == "fromJson" {
        return match serde_json::from_str(text) {
            Err(_) if crate::placeholder::has_unknown(text) => Err(call.lacking()),
            Err(error) if call.name != name => Err(call.fail(format!("is given no JSON: {error}"))),
            json => Ok(json.unwrap_or_default()),
        };
    }
    let documents = yaml::parse_embedded(text).map_err(|error| match error.is_limit {
        true => call.lacking(),
        false => call.fail(format!("is given no YAML: {}", error.message)),
    })?;
    match (name, documents.first().map(yaml::Node::to_json).unwrap_or_default()) {
        ("fromYaml", Json::Null) => Ok(Json::Object(Default::default())),
        ("fromYamlArray", Json::Null) => Ok(Json::Array(Vec::new())),
        ("fromYaml", json @ Json::Object(_)) | ("fromYamlArray", json @ Json::Array(_)) => Ok(json),
        ("fromYaml", _) => Err(call.fail("needs the YAML of a map")),
        _ => Err(call.fail("needs the YAML of a list")),
    }
}

fn adler32(text: &str) -> u32 {
    const PRIME: u32 = 65521;
    let (mut low, mut high) = (1, 0);
    for byte in text.bytes() {
        low = (low + u32::from(byte)) % PRIME;
        high = (high + low) % PRIME;
    }
    high << 16 | low
}

fn escape_html(json: &str) -> String {
    json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026")
}

/// In the layout of Go's library, since the text may end up in a string, such as `helm.values`.
/// Each line but the first starts with `margin`.
fn to_yaml(json: &Json, margin: &str) -> String {
    let (inner, line_break) = (format!("{margin}  "), format!("\n{margin}"));
    let entry = |(key, value): (&String, &Json)| {
        let key = scalar(key, margin);
        match value {
            Json::Object(map) if !map.is_empty() => {
                format!("{key}:\n{inner}{}", to_yaml(value, &inner))
            }
            Json::Array(all) if !all.is_empty() => {
                format!("{key}:\n{margin}{}", to_yaml(value, margin))
            }
            _ => format!("{key}: {}", to_yaml(value, &inner)),
        }
    };
    match json {
        Json::Object(map) if !map.is_empty() => map.iter().map(entry).join(&line_break),
        Json::Array(items) if !items.is_empty() => {
            items.iter().map(|item| format!("- {}", to_yaml(item, &inner))).join(&line_break)
        }
        Json::String(text) => scalar(text, if margin.is_empty() { "  " } else { margin }),
        other => other.to_string(),
    }
}

fn scalar(text: &str, margin: &str) -> String {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let is_block = text.contains('\n')
        && !body.starts_with([' ', '\n'])
        && !body.ends_with(['\n', ' '])
        && !body.is_empty()
        && !text.contains(" \n")
        && !text.contains(|c: char| c.is_control() && c != '\n');
    if is_block {
        let indent =
            |line: &str| if line.is_empty() { String::new() } else { format!("{margin}{line}") };
        let header = if body == text { "|-" } else { "|" };
        return format!("{header}\n{}", body.split('\n').map(indent).join("\n"));
    }
    let reads_back =
        |node: &yaml::Node| node.style == yaml::Style::Plain && node.text() == Some(text);
    let parsed = yaml::parse_embedded(text).unwrap_or_default();
    match parsed.first().filter(|node| reads_back(node) || node.is_null() && !text.starts_with('#'))
    {
        Some(node) if node.scalar_type() == Some(ScalarType::Text) => text.to_owned(),
        None if !text.is_empty() && !text.contains(char::is_control) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        _ => Json::from(text).to_string(),
    }
}
