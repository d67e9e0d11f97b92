//! Credentials in a file that does not parse, as far as its lines and their indentation tell.

use super::name::Name;
use super::{Certainty, Credential, CredentialKind, prose, value};

/// The keys that say which object a manifest is.
const IDENTIFYING: [&str; 4] = ["apiVersion", "kind", "name", "namespace"];
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// Whether a text has a Secret with values, rather than only the name of that kind in a list.
pub fn contains_secret(text: &str) -> bool {
    if !text.contains("Secret") && !text.contains("stringData") {
        return false;
    }
    let bare = text.replace(['"', '\'', ' ', '\t'], "");
    let has = |words: &str| {
        bare.match_indices(words).any(|(at, _)| !bare[..at].ends_with(char::is_alphanumeric))
    };
    has("stringData:") || has("kind:Secret") && has("data:")
}

pub fn find(text: &str) -> Vec<Credential> {
    // Without a structure, any value may be the Secret's.
    let is_secret_file = contains_secret(text);
    let mut found = Vec::new();
    // The indentation of the secret key whose value may go on.
    let mut open_key = None;
    let mut last_name = "";
    for line in text.lines() {
        let content = line.trim_start_matches([' ', '\t']);
        if content.is_empty() || CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
            continue;
        }
        let indentation = line.len() - content.len();
        let (key, rest) = split_entry(content);
        let name = if key == "value" { last_name } else { key };
        let is_secret_key = Name::new(name).is_secret();
        let suspect = if open_key.is_some_and(|outer| indentation > outer) {
            Some(rest)
        } else {
            open_key = is_secret_key.then_some(indentation);
            let is_suspect = is_secret_file && !IDENTIFYING.contains(&key) || is_secret_key;
            is_suspect.then_some(rest)
        };
        if key == "name" {
            last_name = rest.trim_matches(['"', '\'']);
        }
        let is_syntax = |value: &str| value.chars().all(|c| "|>+-{}[],".contains(c));
        if let Some(value) = suspect.filter(|it| !is_syntax(it) && value::judge(it).is_some()) {
            let kind = CredentialKind::Value(name.to_owned());
            found.push(Credential::new(kind, value, text, Certainty::Possible));
        }
    }
    found
}

/// A line's key and value. One that is no `key: value` is all value.
fn split_entry(line: &str) -> (&str, &str) {
    let entry = line.trim_start_matches(['-', '#', ' ']).trim_end();
    let split = entry.split_once(": ").or(entry.strip_suffix(':').map(|key| (key, &key[..0])));
    match split.or(entry.split_once(':').filter(|(key, _)| Name::new(key).is_secret())) {
        Some((key, value)) if key.trim().trim_matches(['"', '\'']) == prose::name_before(key) => {
            (prose::name_before(key), value.trim())
        }
        _ => ("", entry),
    }
}
