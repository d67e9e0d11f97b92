//! The terminal: results on standard output, everything else on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use serde::Serialize;

use crate::error::{Error, Location, Place, Result};
use crate::text;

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
}

pub struct Ui {
    pub format: Format,
    pub quiet: bool,
}

impl Ui {
    /// Whether a question would be seen and could be answered.
    pub fn can_ask(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// Writes a result, as it is. A reader that has gone away is no failure.
    pub fn print(&self, text: impl Display) -> Result<()> {
        let mut stdout = anstream::stdout().lock();
        match stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::environment(format!("cannot write the result: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value)
            .map_err(|cause| Error::environment(format!("cannot write the result: {cause}")))?;
        self.print(format_args!("{json}\n"))
    }

    /// A line of progress or advice, which `--quiet` leaves out.
    pub fn note(&self, line: impl Display) {
        if !self.quiet {
            self.tell(line);
        }
    }

    pub fn warn(&self, line: impl Display) {
        self.tell(format_args!("{YELLOW}warning:{YELLOW:#} {line}"));
    }

    /// A line that the user has to see, such as the background to a question.
    pub fn tell(&self, line: impl Display) {
        // With standard error gone there is nowhere left to complain.
        let _ = writeln!(anstream::stderr(), "{}", text::mask_credentials(&line.to_string()));
    }

    pub fn report(&self, error: &Error) {
        let (message, location) = match error.place.as_deref() {
            Some(Place::Flag(name) | Place::Key(name)) => {
                (format!("{name}: {}", error.message), None)
            }
            Some(Place::Source(location)) => (error.message.clone(), Some(location)),
            None => (error.message.clone(), None),
        };
        self.tell(diagnostic(Level::ERROR, None, &message, location));
        for line in error.details.iter().flat_map(|detail| detail.lines()) {
            self.tell(format_args!("  {line}"));
        }
        if let Some(hint) = &error.hint {
            self.tell(format_args!("{BOLD}hint:{BOLD:#} {hint}"));
        }
    }
}

/// A titled message, over its source line with the place marked.
pub fn diagnostic(
    level: Level,
    id: Option<&str>,
    message: &str,
    location: Option<&Location>,
) -> String {
    let mut title = level.primary_title(text::mask_credentials(message));
    if let Some(id) = id {
        title = title.id(id);
    }
    let snippet = location.map(|location| {
        Snippet::source(text::mask_credentials(&location.source_line))
            .path(&location.file)
            .line_start(location.line)
            .annotation(AnnotationKind::Primary.span(location.marked.clone()))
    });
    Renderer::styled().render(&[title.elements(snippet)])
}
