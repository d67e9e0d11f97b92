//! Why a template gives no text.

use gotmpl::parse::Pos;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// In the template's text, from 1. It is 0 if the error has no place.
    pub line: usize,
    /// In bytes of the template's text.
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Go would not parse it, whatever the data.
    Syntax,
    /// It names a function that neither Go, sprig nor the engine has. Go would not parse it.
    UndefinedFunction(String),
    /// Under `missingkey=error`, the last of `path` is not among the `known` keys.
    MissingKey { path: Vec<String>, known: Vec<String> },
    /// Go would fail too, with this data.
    Failed,
    /// The result is random, or depends on the clock, on an unknown value or on a function that
    /// is not built in. This is never a finding.
    Unseen,
    /// It is past a limit of `docs/limits.md`.
    TooLarge,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), line: 0, offset: 0 }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub fn unseen(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unseen, message)
    }

    /// Whether the real program would stop here too.
    pub fn is_certain(&self) -> bool {
        !matches!(self.kind, ErrorKind::Unseen | ErrorKind::TooLarge)
    }

    /// The innermost place is the most useful, so one that it has stays.
    pub(super) fn at(self, place: Pos) -> Self {
        if self.line == 0 { Self { line: place.line, offset: place.offset, ..self } } else { self }
    }
}
