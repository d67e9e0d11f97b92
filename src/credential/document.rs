//! Credentials that only the structure of YAML or JSON gives away.

use std::collections::HashSet;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::name::Name;
use super::vocabulary::VOCABULARY;
use super::{Certainty, Credential, CredentialKind, lines, prose, span_of, value};
use crate::yaml::{self, Entry, Node, Style};

/// How deep YAML within a block scalar is followed: Helm values in an Application in a patch.
const MAX_EMBEDDING: usize = 3;

/// `documents` were parsed from `text`.
pub fn find(text: &str, documents: &[Node]) -> Vec<Credential> {
    Search::run(text, documents, MAX_EMBEDDING)
}

/// What the map around an entry is.
#[derive(Clone, Copy, PartialEq)]
enum Surrounding {
    Anything,
    /// A Secret, or a patch for one.
    Secret,
    SecretData {
        is_encoded: bool,
    },
}

struct Search<'t> {
    text: &'t str,
    embeddings_left: usize,
    found: Vec<Credential>,
    /// The scalars that have an anchor or may have, in case an alias makes a credential of one.
    anchored: Vec<&'t Node>,
    aliased: HashSet<&'t str>,
}

impl<'t> Search<'t> {
    fn run(text: &'t str, documents: &'t [Node], embeddings_left: usize) -> Vec<Credential> {
        let (found, anchored, aliased) = Default::default();
        let mut search = Self { text, embeddings_left, found, anchored, aliased };
        documents.iter().for_each(|document| search.node(document, Surrounding::Anything));
        for node in std::mem::take(&mut search.anchored) {
            if node.text().is_some_and(|value| search.aliased.contains(value)) {
                search.add(node, CredentialKind::Token, Certainty::Certain);
            }
        }
        search.found
    }

    fn node(&mut self, node: &'t Node, within: Surrounding) {
        if let Some(value) = node.text() {
            return self.scalar(node, value);
        }
        node.items().iter().for_each(|item| self.node(item, within));
        let within =
            if node.text_at("kind") == Some("Secret") { Surrounding::Secret } else { within };
        let patches_secret = node.text_at("target.kind") == Some("Secret");
        let value_name = name_of_value(node);
        for entry in node.entries() {
            let name = value_name.filter(|_| entry.name() == "value").unwrap_or(entry.name());
            self.entry(name, &entry.value, within);
            let inner = match (entry.name(), within) {
                ("<<", _) | (_, Surrounding::SecretData { .. }) => within,
                ("stringData", _) => Surrounding::SecretData { is_encoded: false },
                ("data", Surrounding::Secret) => Surrounding::SecretData { is_encoded: true },
                ("patch", _) if patches_secret => Surrounding::Secret,
                _ => Surrounding::Anything,
            };
            self.node(&entry.value, inner);
        }
    }

    fn entry(&mut self, written: &str, node: &'t Node, within: Surrounding) {
        // A name speaks for each item of its list too, and for the `value` of its map.
        for inner in node.items().iter().chain(node.get("value")) {
            self.entry(written, inner, within);
        }
        let Some(value) = node.text() else { return self.group(written, node) };
        // A JSON patch names its place as a path.
        let is_secret_path = ["/stringData/", "/data/"].iter().any(|it| written.starts_with(it));
        let name = Name::new(written);
        let certainty = match within {
            Surrounding::SecretData { is_encoded } => {
                let value = plain_value(value, is_encoded);
                // Base64 hides a URL's password from the search of the text, whatever the key.
                let hidden = is_encoded.then(|| prose::find(&value)).into_iter().flatten();
                name.judge_in_secret(&value).max(hidden.map(|it| it.certainty).max())
            }
            _ if is_secret_path && name.is_secret_in_secret() => value::judge(value),
            _ => name.judge(value),
        };
        if let Some(certainty) = certainty {
            self.add_value(node, written, certainty);
        }
    }

    /// The entries of a map such as `passwords: {admin: …}`.
    fn group(&mut self, written: &str, map: &'t Node) {
        if map.entries().is_empty() || !Name::new(written).is_group() {
            return;
        }
        for entry in map.entries().iter().filter(|it| !Name::new(it.name()).is_attribute()) {
            let random = entry.value.text().filter(|text| value::looks_random(text));
            if let Some(certainty) = random.and_then(value::judge) {
                self.add_value(&entry.value, entry.name(), certainty);
            }
        }
    }

    /// Looks inside a scalar, for what the search of the file's text cannot see there.
    fn scalar(&mut self, node: &'t Node, value: &str) {
        let Some(written) = self.text.get(node.span.clone()).filter(|_| !node.is_alias) else {
            return;
        };
        let before = self.text[..node.span.start].trim_end();
        if before.trim_end_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)).ends_with('&')
        {
            self.anchored.push(node);
        }
        match node.style {
            Style::Literal | Style::Folded => {
                let content = self.content(node);
                let inner = self.embedded(&self.text[content.clone()]);
                self.found.extend(inner.into_iter().map(|it| it.shifted(content.start)));
            }
            // Escapes leave no way back to a place within the scalar, so all of it counts.
            _ if written.contains(['\\', '\n']) || written.contains("''") => {
                let inner = prose::find(value).into_iter().chain(self.embedded(value));
                let span = self.content(node);
                self.found.extend(inner.map(|it| Credential { span: span.clone(), ..it }));
            }
            _ => {}
        }
    }

    fn embedded(&self, text: &str) -> Vec<Credential> {
        let left = self.embeddings_left.checked_sub(1);
        match left.zip(yaml::parse_embedded(text).ok()) {
            Some((left, documents)) => Search::run(text, &documents, left),
            None => lines::find(text),
        }
    }

    /// A scalar's span, without its quotes or its block's header.
    fn content(&self, node: &Node) -> Range<usize> {
        let Some(written) = self.text.get(node.span.clone()) else { return 0..0 };
        let content = match node.style {
            Style::Literal | Style::Folded => written.split_once('\n').map(|(_, lines)| lines),
            Style::SingleQuoted | Style::DoubleQuoted => {
                written.get(1..written.len().saturating_sub(1))
            }
            _ => None,
        };
        span_of(content.unwrap_or(written), self.text)
    }

    /// What an alias stands for is written at its anchor.
    fn add_value(&mut self, node: &'t Node, name: &str, certainty: Certainty) {
        match node.is_alias {
            true => self.aliased.extend(node.text()),
            false => self.add(node, CredentialKind::Value(name.to_owned()), certainty),
        }
    }

    fn add(&mut self, node: &Node, kind: CredentialKind, certainty: Certainty) {
        let value = node.text().unwrap_or_default().trim().to_owned();
        self.found.push(Credential { kind, span: self.content(node), value, certainty });
    }
}

/// What a map calls its `value`, as a container's variable, a Helm parameter and a JSON patch do.
fn name_of_value(map: &Node) -> Option<&str> {
    map.get("value")?;
    ["name", "key", "path"].iter().find_map(|key| map.text_at(key))
}

/// A Secret's value as its reader gets it, unless that is binary data.
fn plain_value(written: &str, is_encoded: bool) -> String {
    let decode = || {
        let digits = written.replace(|c: char| c == '=' || c.is_whitespace(), "");
        String::from_utf8(STANDARD_NO_PAD.decode(digits).ok()?).ok()
    };
    is_encoded.then(decode).flatten().as_deref().unwrap_or(written).trim().to_owned()
}

/// How much an entry of a Secret gives away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Credential,
    /// A password that a product ships with.
    WellKnown,
}

/// Judges an entry of a Secret by its name and by telltale words. That a value looks random is not
/// enough to accuse it: IDs do too.
pub fn exposure(entry: &Entry, is_encoded: bool) -> Option<Exposure> {
    let (values, written) = (&VOCABULARY.values, entry.value.text()?);
    let plain = plain_value(written, is_encoded);
    let is_certain = |value: &str| value::judge(value) == Some(Certainty::Certain);
    let is_suspect =
        values.telltales.any_within(&plain) || Name::new(entry.name()).is_secret_in_secret();
    if !is_suspect || !is_certain(written) || value::is_dummy(&plain) {
        None
    } else if values.well_known.has(plain.rsplit(['=', ' ']).next().unwrap_or_default()) {
        Some(Exposure::WellKnown)
    } else {
        is_certain(&plain).then_some(Exposure::Credential)
    }
}
