//! The one error type: what is wrong, where, and what to do next.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::credential;
pub use crate::location::Location;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose move it is. Each kind has its own exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Bad usage or input.
    Input,
    /// A conflict or a guard needs a decision, and nothing was written.
    Decision,
    /// The disk, Git or the cluster failed.
    Environment,
    /// The user pressed Ctrl-C or declined.
    Interrupted,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    pub place: Option<Box<Place>>,
    /// One line for each of several things that the message is about.
    pub details: Vec<String>,
    pub hint: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Place {
    Flag(String),
    /// A dotted path in the spec, until whoever has the spec's text turns it into a location.
    Key(String),
    Source(Location),
}

impl Error {
    fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, details: Vec::new(), hint: None }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Kind::Input, message)
    }

    pub fn decision(message: impl Into<String>) -> Self {
        Self::new(Kind::Decision, message)
    }

    pub fn environment(message: impl Into<String>) -> Self {
        Self::new(Kind::Environment, message)
    }

    pub fn interrupted() -> Self {
        Self::new(Kind::Interrupted, "cancelled")
    }

    /// A failed file operation. `action` is a verb: "read", "write", "create".
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let error = Self::environment(format!("cannot {action} {}: {cause}", path.display()));
        match cause.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                error.hint("check the folder's permissions, or choose another folder")
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                error.hint("free some space and run the command again")
            }
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => error.hint("check the path"),
            _ => error,
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(lines);
        self
    }

    pub fn at(self, location: Location) -> Self {
        Self { place: Some(Box::new(Place::Source(location))), ..self }
    }

    pub fn at_key(self, path: impl Into<String>) -> Self {
        Self { place: Some(Box::new(Place::Key(path.into()))), ..self }
    }

    pub fn at_flag(self, flag: impl Into<String>) -> Self {
        Self { place: Some(Box::new(Place::Flag(flag.into()))), ..self }
    }

    /// The error as it may be shown. It repeats input that was refused, which may be a secret that
    /// was typed in the wrong place.
    pub fn masked(&self) -> Self {
        let mut error = self.clone();
        // The message may repeat a part of it, and in another case.
        let mut masked_place = String::new();
        let is_about_secret = match error.place.as_deref_mut() {
            Some(Place::Flag(name) | Place::Key(name)) => {
                if let Cow::Owned(masked) = credential::mask_refused(name) {
                    masked_place = std::mem::replace(name, masked).to_lowercase();
                }
                credential::ends_with_sensitive_name(name)
            }
            Some(Place::Source(Location { source_line, marked, .. })) => {
                let is_secret = credential::ends_with_sensitive_name(&source_line[..marked.start]);
                let value = is_secret.then(|| marked.clone());
                let line = credential::mask_spans(source_line, value.into_iter());
                *source_line = credential::mask_refused(&line).into_owned();
                is_secret
            }
            None => false,
        };
        // Our own words are not in quotes, and neither are paths, which often look random.
        let message = &self.message;
        let doubtful = quoted(message, '`').chain(quoted(message, '"')).filter(|span| {
            let is_refused_value = is_about_secret && message[..span.start].ends_with('"');
            let text = &message[span.clone()];
            is_refused_value
                || masked_place.ends_with(&text.to_lowercase())
                || credential::mask_refused(text) != credential::mask(text)
        });
        error.message = credential::mask(&credential::mask_spans(message, doubtful)).into_owned();
        error
    }
}

/// The spans between pairs of `quote`.
fn quoted(text: &str, quote: char) -> impl Iterator<Item = Range<usize>> {
    let quotes = text.match_indices(quote).map(|(at, _)| at);
    let mut quotes = quotes.filter(|&at| !text[..at].ends_with('\\'));
    std::iter::from_fn(move || Some(quotes.next()? + 1..quotes.next()?))
}
