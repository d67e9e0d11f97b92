//! Keeps credentials, and the values of Secrets, out of diffs.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex_lite::Regex;
use serde_json::Value;

use crate::credential;
use crate::inventory::{FileNode, Object};

/// Stands for a credential, and for each value of a Secret. Even its length is kept back.
pub const HIDDEN: &str = "(hidden)";

static STARS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*{4,}").expect("the pattern is valid"));

/// Hides in diffs the values of these Secrets, which a chart may have made of an Application's values.
pub fn hide_values_of<'o, 'd>(
    secrets: impl Iterator<Item = Object<'o>>,
    diffs: impl Iterator<Item = &'d mut String>,
) {
    /// A shorter value is likelier to be a setting, such as `true` or a port.
    const SHORTEST: usize = 6;
    let mut known = credential::Known::default();
    for secret in secrets {
        let encoded = secret.root.values_at("data").filter_map(FileNode::text);
        let decoded =
            encoded.filter_map(|it| String::from_utf8(STANDARD.decode(it.trim()).ok()?).ok());
        let plain =
            secret.root.values_at("stringData").filter_map(FileNode::text).map(str::to_owned);
        for value in decoded.chain(plain) {
            value
                .lines()
                .filter(|line| line.trim().len() >= SHORTEST)
                .for_each(|line| known.add(line));
        }
    }
    diffs.for_each(|diff| *diff = STARS.replace_all(&known.mask(diff), HIDDEN).into_owned());
}

pub fn masked(manifest: Value) -> Value {
    let mut masked = credential::mask_data(&manifest);
    hide(&mut masked, false);
    masked
}

/// Replaces each run of stars, and each value of a Secret at any depth.
fn hide(value: &mut Value, is_secret_data: bool) {
    let is_secret = value["kind"] == "Secret";
    match value {
        Value::Object(map) if is_secret_data => map.values_mut().for_each(|it| *it = HIDDEN.into()),
        Value::Object(map) => {
            for (key, value) in map {
                hide(value, is_secret && ["data", "stringData"].contains(&key.as_str()));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| hide(item, false)),
        Value::String(text) if text.contains("****") => {
            *text = STARS.replace_all(text, HIDDEN).into_owned()
        }
        _ => {}
    }
}
