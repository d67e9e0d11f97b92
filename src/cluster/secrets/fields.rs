//! The values in a credential, whether it comes as JSON, as environment variables, or as the
//! `NAME=value` lines of an INI file, an env file or a shell's exports.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::error::{Error, Result};

/// A credential in the form that its Secret has.
pub struct SecretData {
    /// The Secret's keys and values.
    pub data: Vec<(String, String)>,
    /// The parts of it that must never be shown.
    pub sensitive: Vec<String>,
    pub expires: bool,
}

impl SecretData {
    pub fn file(key: &str, text: String, sensitive: Vec<String>) -> Self {
        Self { data: vec![(key.to_owned(), text)], sensitive, expires: false }
    }
}

/// Values by their names in lower case.
pub type Pairs = IndexMap<String, String>;

/// The pairs under each `[section]`. Those before the first count as `default`'s.
pub fn sections(text: &str, hint: &str) -> Result<IndexMap<String, Pairs>> {
    let mut sections: IndexMap<String, Pairs> = IndexMap::new();
    let mut section = "default";
    for (index, line) in text.lines().map(without_comment).enumerate() {
        let refuse = |what| Err(Error::input(format!("{what} on line {}", index + 1)).hint(hint));
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            section = name.trim();
            sections.entry(section.to_owned()).or_default();
        } else if let Some((name, value)) = line.split_once('=') {
            let name = name.trim_start_matches("export ").trim().to_lowercase();
            let value = value.trim().trim_matches(['"', '\'']);
            let pairs = sections.entry(section.to_owned()).or_default();
            if pairs.insert(name, value.into()).is_some_and(|earlier| earlier != value) {
                return refuse("gives a name a second value");
            }
        } else if !line.is_empty() {
            return refuse("has no NAME=value");
        }
    }
    Ok(sections)
}

fn without_comment(line: &str) -> &str {
    let starts_word = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let comment = line.match_indices(['#', ';']).map(|(at, _)| at).find(|at| starts_word(*at));
    line[..comment.unwrap_or(line.len())].trim()
}

pub fn json_object(text: &str, hint: &str) -> Result<Map<String, Value>> {
    match serde_json::from_str(text) {
        Ok(Value::Object(object)) => Ok(object),
        Ok(_) => Err(Error::input("is not a JSON object").hint(hint)),
        // For a `Value`, the cause is a fixed phrase and a position.
        Err(cause) => Err(Error::input(format!("is not JSON: {cause}")).hint(hint)),
    }
}

/// A value that has to be there, and to be one word.
pub fn word<'v>(name: &str, value: Option<&'v str>, hint: &str) -> Result<&'v str> {
    match value.map(str::trim) {
        None | Some("") => Err(Error::input(format!("lacks `{name}`")).hint(hint)),
        Some(value) if value.chars().all(|c| c.is_ascii_graphic()) => Ok(value),
        Some(_) => Err(Error::input(format!("has a space, or what is not ASCII, in `{name}`"))
            .hint("copy the value again, with nothing around it")),
    }
}

/// An environment variable. Pipelines set one to nothing where they have no value for it.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
