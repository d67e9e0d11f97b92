//! Runs the user's `git`, `kubectl` and `helm`, and passes on what they print. Also reads standard input.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};
use crate::{credential, text};

/// How many lines of a program's complaint are passed on.
const MAX_LINES: usize = 12;

/// A command line that can be shown as well as run.
pub struct Call {
    program: &'static str,
    args: Vec<String>,
}

impl Call {
    pub fn new(program: &'static str) -> Self {
        Self { program, args: Vec::new() }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// The standard output of a run that has to succeed.
    pub fn run(&self) -> Result<String> {
        self.feed("")
    }

    /// Like [`Call::run`], with `input` on standard input.
    pub fn feed(&self, input: &str) -> Result<String> {
        let output = self.output(input)?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Err(Error::environment(format!("`{self}` failed")).details(complaints(&output.stderr)))
    }

    /// An error means that the program did not start.
    pub fn output(&self, input: &str) -> Result<Output> {
        output_fed(Command::new(self.program).args(&self.args), input)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.program)?;
        self.args.iter().try_for_each(|arg| write!(f, " {}", text::shell_word(arg)))
    }
}

/// Reads a file, or standard input for `-`, up to one byte past `limit`.
pub fn read_input(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut content = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut content).map(|_| content)
}

/// Runs a command to its end, with `input` on standard input. An error means that it did not start.
pub fn output_fed(command: &mut Command, input: &str) -> Result<Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = command.spawn().and_then(|mut child| {
        let stdin = child.stdin.take();
        // A program may answer while it reads, so one thread doing both could wait for ever.
        std::thread::scope(|scope| {
            // A program that stops reading says why by itself.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
            child.wait_with_output()
        })
    });
    output.map_err(|cause| not_started(command, &cause))
}

pub fn not_started(command: &Command, cause: &io::Error) -> Error {
    let program = command.get_program().display();
    let message = match cause.kind() {
        io::ErrorKind::NotFound => format!("`{program}` is not installed"),
        _ => format!("cannot run `{program}`: {cause}"),
    };
    Error::environment(message).hint(format!("install {program}, and put it on PATH"))
}

/// The lines that a program printed, less the empty ones, and with credentials masked.
pub fn printed_lines(printed: &[u8]) -> Vec<String> {
    let printed = String::from_utf8_lossy(printed);
    let masked = credential::mask(&printed);
    masked.lines().map(str::trim_end).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// The last lines of a program's standard error, less the log lines of Kubernetes' client library.
pub fn complaints(stderr: &[u8]) -> Vec<String> {
    let is_log = |line: &str| {
        let level = line.split(' ').next().unwrap_or_default().strip_prefix(['E', 'W', 'I']);
        level.is_some_and(|date| date.len() == 4 && date.parse::<u16>().is_ok())
    };
    let mut lines = printed_lines(stderr);
    lines.retain(|line| !is_log(line));
    lines[lines.len().saturating_sub(MAX_LINES)..].iter().map(|line| one_line(line)).collect()
}

/// A program's or a server's text on one line, with credentials masked.
pub fn one_line(foreign: &str) -> String {
    let words = foreign.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    credential::mask(&words.join(" ")).into_owned()
}
