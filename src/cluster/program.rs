//! One run of one of the user's programs.

use std::fmt;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};
use crate::{credential, text};

/// How many lines of a program's complaint are passed on.
const MAX_LINES: usize = 12;

#[derive(Clone)]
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
        let mut command = Command::new(self.program);
        command.args(&self.args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| self.not_started(&cause))?;
        let stdin = child.stdin.take();
        std::thread::scope(|scope| {
            // A program that stops reading says why by itself.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
            child.wait_with_output().map_err(|cause| self.not_started(&cause))
        })
    }

    fn not_started(&self, cause: &io::Error) -> Error {
        let program = self.program;
        let message = match cause.kind() {
            io::ErrorKind::NotFound => format!("`{program}` is not installed"),
            _ => format!("cannot run `{program}`: {cause}"),
        };
        Error::environment(message).hint(format!("install {program}, and put it on PATH"))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.program)?;
        self.args.iter().try_for_each(|arg| write!(f, " {}", text::shell_word(arg)))
    }
}

/// The last lines of a program's standard error, less the log lines of Kubernetes' client library.
pub fn complaints(stderr: &[u8]) -> Vec<String> {
    let is_log = |line: &str| {
        let level = line.split(' ').next().unwrap_or_default().strip_prefix(['E', 'W', 'I']);
        level.is_some_and(|date| date.len() == 4 && date.parse::<u16>().is_ok())
    };
    let mut lines = text::printed_lines(stderr);
    lines.retain(|line| !is_log(line));
    lines[lines.len().saturating_sub(MAX_LINES)..].iter().map(|line| one_line(line)).collect()
}

/// Text from elsewhere, made fit for a line of ours.
pub fn one_line(foreign: &str) -> String {
    let words = foreign.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    credential::mask(&words.join(" ")).into_owned()
}
