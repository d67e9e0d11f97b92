//! The terminal: results on standard output, everything else on standard error.
//!
//! All output passes [`Ui`], which masks the credentials in it.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use serde::Serialize;

use crate::credential;
use crate::error::{Error, Location, Place, Result};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Gitlab,
    Mermaid,
    Markdown,
}

pub struct Ui {
    pub format: Format,
    pub quiet: bool,
}

impl Ui {
    /// Writes a result.
    pub fn print(&self, text: impl Display) -> Result<()> {
        write_result(&mask_styled(&text.to_string(), credential::mask))
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value).and_then(|json| mask_json(&json));
        write_result(&(json.map_err(unwritable)? + "\n"))
    }

    /// A line of progress or advice, which `--quiet` leaves out.
    pub fn note(&self, line: impl Display) {
        if !self.quiet {
            self.tell(line);
        }
    }

    pub fn advise(&self, line: impl Display) {
        self.note(format_args!("{BOLD}note:{BOLD:#} {line}"));
    }

    pub fn warn(&self, line: impl Display) {
        self.tell(format_args!("{YELLOW}warning:{YELLOW:#} {line}"));
    }

    /// A line that the user has to see, such as the background to a question.
    pub fn tell(&self, line: impl Display) {
        let line = mask_styled(&line.to_string(), credential::mask);
        // With standard error gone there is nowhere left to complain.
        let _ = writeln!(anstream::stderr(), "{line}");
    }

    /// clap repeats what it does not understand, which may be a secret in the wrong place.
    pub fn report_usage(&self, error: &clap::Error) {
        let text = error.render().ansi().to_string();
        self.tell(mask_styled(text.trim_end(), credential::mask_refused));
    }

    pub fn report(&self, error: &Error) {
        let error = error.masked();
        let (flag, location) = match error.place.as_deref() {
            Some(Place::Flag(name) | Place::Key(name)) => (format!("{name}: "), None),
            Some(Place::Source(location)) => (String::new(), Some(location)),
            None => (String::new(), None),
        };
        self.tell(diagnostic(Level::ERROR, None, &(flag + &error.message), location));
        for line in error.details.iter().flat_map(|detail| detail.lines()) {
            self.tell(format_args!("  {line}"));
        }
        if let Some(hint) = &error.hint {
            self.tell(format_args!("{BOLD}hint:{BOLD:#} {hint}"));
        }
    }
}

/// A reader that has gone away is no failure.
fn write_result(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(cause)),
        _ => Ok(()),
    }
}

fn unwritable(cause: impl Display) -> Error {
    Error::environment(format!("cannot write the result: {cause}"))
}

/// Masks the text between the escape sequences that style it, which would pass for parts of words.
fn mask_styled(text: &str, mask: fn(&str) -> Cow<str>) -> String {
    let mut pieces = text.split("\x1b[");
    let mut masked = mask(pieces.next().unwrap_or_default()).into_owned();
    for piece in pieces {
        let style_end = piece.find(|c: char| !c.is_ascii_digit() && c != ';').unwrap_or(0);
        let (style, text) = piece.split_at(piece.ceil_char_boundary(style_end + 1));
        masked.extend(["\x1b[", style, &mask(text)]);
    }
    masked
}

/// Masks each string by what it stands for, so that escapes neither hide a credential nor break.
fn mask_json(mut json: &str) -> serde_json::Result<String> {
    let mut masked = String::with_capacity(json.len());
    while let Some(quote) = json.find('"') {
        let mut strings = serde_json::Deserializer::from_str(&json[quote..]).into_iter::<String>();
        let text = strings.next().transpose()?.unwrap_or_default();
        masked.extend([&json[..quote], &serde_json::to_string(&credential::mask(&text))?]);
        json = &json[quote + strings.byte_offset()..];
    }
    Ok(masked + json)
}

/// A titled message, over its source line with the place marked.
pub fn diagnostic(
    level: Level,
    id: Option<&str>,
    message: &str,
    location: Option<&Location>,
) -> String {
    let mut title = level.primary_title(message);
    if let Some(id) = id {
        title = title.id(id);
    }
    let snippet = location.map(|location| {
        Snippet::source(&location.source_line)
            .path(&location.file)
            .line_start(location.line)
            .annotation(AnnotationKind::Primary.span(location.marked.clone()))
    });
    Renderer::styled().render(&[title.elements(snippet)])
}
