//! Keeps credentials out of findings, whichever rule happens to point at their line.

use std::ops::Range;

use super::Finding;
use crate::inventory::Files;
use crate::text;
use crate::yaml::Node;

/// Whether a key's name suggests that its value opens something.
pub fn is_sensitive(key: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "cred",
        "credentials",
        "creds",
        "dockerconfigjson",
        "key",
        "kubeconfig",
        "pass",
        "secret",
        "token",
    ];
    let key = key.to_lowercase();
    key.contains("passw") || ENDINGS.iter().any(|end| key.ends_with(end)) && !key.contains("public")
}

pub fn apply(finding: &mut Finding, files: &Files) {
    let location = &mut finding.location;
    let line = &mut location.source_line;
    let mut secrets = Vec::new();
    match files.get(&location.file) {
        Some(file) if !file.documents.is_empty() => {
            let start: usize =
                file.text.split_inclusive('\n').take(location.line - 1).map(str::len).sum();
            for document in &file.documents {
                collect(document, false, &(start..start + line.len()), &mut secrets);
            }
        }
        // Without a structure, any value may be a Secret's.
        Some(file) => {
            let (key, _) = line.split_once(": ").unwrap_or_default();
            let is_marker = ["<<<<<<<", ">>>>>>>"].iter().any(|mark| line.starts_with(mark));
            let has_secret = ["kind: Secret", "\"Secret\"", "stringData", "PRIVATE KEY"]
                .iter()
                .any(|mark| file.text.contains(mark));
            if !is_marker && (has_secret || line.split([':', '=']).any(is_sensitive)) {
                secrets.push(if key.is_empty() { 0 } else { key.len() + 2 }..line.len());
            }
        }
        None => {}
    }
    // One star a byte, so that the marked range stays right.
    for range in secrets {
        line.replace_range(range.clone(), &"*".repeat(range.len()));
    }
    for text in [line, &mut finding.message, &mut finding.help] {
        *text = text::mask_credentials(text).into_owned();
    }
}

/// Adds the parts of `line` that secret values take up, counted from the line's start.
fn collect(node: &Node, is_secret: bool, line: &Range<usize>, secrets: &mut Vec<Range<usize>>) {
    let overlap = node.span.start.max(line.start)..node.span.end.min(line.end);
    if overlap.is_empty() || node.is_alias {
        return;
    }
    if is_secret && node.text().is_some() {
        secrets.push(overlap.start - line.start..overlap.end - line.start);
    }
    for item in node.items() {
        collect(item, is_secret, line, secrets);
    }
    let is_secret_object = node.text_at("kind") == Some("Secret");
    let is_named_secret = node.text_at("name").is_some_and(is_sensitive);
    for entry in node.entries() {
        let holds_secret = match entry.name() {
            "data" | "stringData" => is_secret_object,
            "value" => is_named_secret,
            "key" | "secretKey" => false,
            key => entry.value.text().is_some() && is_sensitive(key),
        };
        collect(&entry.value, is_secret || holds_secret, line, secrets);
    }
}
