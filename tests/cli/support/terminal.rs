//! The binary on a pseudo-terminal, with someone at the keys.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::{Run, Sandbox};

pub const ENTER: &str = "\r";
pub const SECOND: &str = "\x1b[B\r";
pub const THIRD: &str = "\x1b[B\x1b[B\r";
pub const CTRL_C: &str = "\x03";

const PATIENCE_MS: u64 = 60_000;

pub struct Terminal {
    session: PtySession,
    screen: String,
}

impl Sandbox {
    pub fn on_terminal(&self, line: &str) -> Terminal {
        Terminal::start(self.command(line))
    }
}

impl Terminal {
    pub fn start(mut command: Command) -> Self {
        // A sandbox's commands read from nowhere, and this one has to read the terminal.
        command.stdin(std::process::Stdio::inherit()).env("TERM", "xterm").env("NO_COLOR", "1");
        Self { session: spawn_command(command, Some(PATIENCE_MS)).unwrap(), screen: String::new() }
    }

    /// Waits for each question in turn, and types its keys.
    #[track_caller]
    pub fn answer(mut self, dialogue: &[(&str, &str)]) -> Self {
        for (question, keys) in dialogue {
            match self.session.exp_string(question) {
                Ok(before) => self.screen += &(before + question),
                Err(cause) => panic!("{cause}\nafter:\n{}", self.screen),
            }
            self.session.send(keys).unwrap();
            self.session.flush().unwrap();
        }
        self
    }

    /// Waits for the end. All that was on the screen counts as standard output.
    #[track_caller]
    pub fn finish(mut self) -> Run {
        self.screen += &self.session.exp_eof().unwrap();
        let code = match self.session.process().wait().unwrap() {
            WaitStatus::Exited(_, code) => Some(code),
            _ => None,
        };
        Run { code, stdout: self.screen.replace("\r\n", "\n"), stderr: String::new() }
    }
}
