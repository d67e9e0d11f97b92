//! The one error type: what is wrong, where, and what to do next.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::Path;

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

#[derive(Clone, Debug)]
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
    /// A dotted path in the spec, until whoever holds the spec's text turns it into a location.
    Key(String),
    Source(Location),
}

/// A stretch of one line in a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub source_line: String,
    /// The bytes of `source_line` to mark.
    pub marked: Range<usize>,
}

impl Location {
    /// Resolves a byte span of `text`. A span of several lines marks its first.
    pub fn new(file: &str, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let source_line = text[line_start..].lines().next().unwrap_or_default();
        let within = |offset: usize| source_line.floor_char_boundary(offset - line_start);
        Self {
            file: file.to_owned(),
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            source_line: source_line.to_owned(),
            marked: within(start)..within(span.end.max(start)),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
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

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(lines);
        self
    }

    pub fn at(mut self, location: Location) -> Self {
        self.place = Some(Box::new(Place::Source(location)));
        self
    }

    pub fn at_key(mut self, path: impl Into<String>) -> Self {
        self.place = Some(Box::new(Place::Key(path.into())));
        self
    }

    pub fn at_flag(mut self, flag: impl Into<String>) -> Self {
        self.place = Some(Box::new(Place::Flag(flag.into())));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_counts_characters_and_stops_at_the_line_end() {
        let location = Location::new("a.yaml", "a: 1\r\né: two\r\nb: 3\r\n", 10..99);
        assert_eq!((location.line, location.column), (2, 4));
        assert_eq!(&location.source_line[location.marked], "two");
    }
}
