//! What a credential is. Everything that is printed or committed passes this module.
//!
//! A credential is known by its name (`name.rs`), by its looks (`value.rs`), or by where it stands:
//! in a URL (`url.rs`), in running text (`prose.rs`), in YAML (`document.rs`) or in a file that does
//! not parse (`lines.rs`). The names and patterns are data, in `vocabulary.yaml`.
//!
//! Hiding too much costs little, and refusing too much stops someone's work. So whatever may be a
//! credential is masked (`mask.rs`), and only what is certain to be one is refused (`gate.rs`).

mod cue;
mod document;
mod gate;
mod lines;
mod mask;
mod name;
mod prose;
#[cfg(test)]
mod tests;
mod url;
mod value;
mod vocabulary;

use std::fmt;
use std::ops::Range;

pub use document::{Exposure, exposure};
pub use gate::{exposed_in, introduced, refuse_changes, refuse_text, waived_in};
pub use lines::contains_secret;
pub use mask::{Known, mask, mask_data, mask_file, mask_found, mask_refused, mask_spans};
pub use url::{certain_spans as in_urls, is_token_user};
pub use value::is_dummy;

use crate::yaml::{self, Node};
use name::Name;
use vocabulary::VOCABULARY;

/// It has no `Debug`, so that no message can show its value.
pub struct Credential {
    pub kind: CredentialKind,
    /// Its bytes in the text that it was found in.
    pub span: Range<usize>,
    /// Without quotes and escapes, so that it is the same in every file.
    value: String,
    certainty: Certainty,
}

#[derive(Clone)]
pub enum CredentialKind {
    /// The value of a key, a variable or a flag of this name.
    Value(String),
    Url,
    Token,
    PrivateKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// It is masked.
    Possible,
    /// It is also kept out of Git.
    Certain,
}

impl Credential {
    /// `value` has to be a slice of `text`.
    fn new(kind: CredentialKind, value: &str, text: &str, certainty: Certainty) -> Self {
        Self { kind, span: span_of(value, text), value: value.to_owned(), certainty }
    }

    fn shifted(self, offset: usize) -> Self {
        Self { span: self.span.start + offset..self.span.end + offset, ..self }
    }
}

impl fmt::Display for CredentialKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(name) => write!(f, "the value of `{name}`"),
            Self::Url => f.write_str("the password, token or signature in a URL"),
            Self::Token => f.write_str("a token"),
            Self::PrivateKey => f.write_str("a private key"),
        }
    }
}

/// Whatever may be a credential in a file of any type, in the order of the text.
pub fn in_file(text: &str) -> Vec<Credential> {
    if !cue::is_in(text) {
        return Vec::new();
    }
    in_parsed_file(text, &yaml::parse(text).unwrap_or_default())
}

/// Like [`in_file`], for a caller that has parsed it. A file that does not parse has no `documents`.
pub fn in_parsed_file(text: &str, documents: &[Node]) -> Vec<Credential> {
    // A script, an INI file and much else passes for one long scalar.
    let is_structured = documents.iter().any(|root| root.text().is_none() && !root.is_null());
    let mut found = if is_structured { document::find(text, documents) } else { lines::find(text) };
    found.extend(prose::find(text));
    found.sort_by_key(|credential| credential.span.start);
    found
}

/// Whether a key of this name is meant for a credential.
pub fn is_secret_name(name: &str) -> bool {
    Name::new(name).is_secret()
}

/// Whether the key that `text` ends with takes a credential or the name of one, so that a
/// credential may be typed there by mistake.
pub fn ends_with_sensitive_name(text: &str) -> bool {
    Name::new(prose::name_before(text.trim_end_matches([':', '=', ' ', '"', '\'']))).is_sensitive()
}

/// Whether a comment on the rest of the line says that what stands at `offset` is harmless.
pub fn is_waived(text: &str, offset: usize) -> bool {
    /// Keeps a file of one long line from being read again for each of its credentials.
    const REACH: usize = 4096;
    let end = text.floor_char_boundary(offset + REACH);
    let rest_of_line = text.get(offset..end).and_then(|rest| rest.lines().next());
    rest_of_line.is_some_and(|rest| VOCABULARY.waivers.any_within(rest))
}

/// The runs of `text` between white space, control characters and further `separators`.
fn words<'t>(text: &'t str, separators: &'t [char]) -> impl Iterator<Item = &'t str> {
    let separates = |c: char| c.is_whitespace() || c.is_control() || separators.contains(&c);
    text.split(separates).filter(|word| !word.is_empty())
}

/// Where `part`, which has to be a slice of `whole`, lies in it.
fn span_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
