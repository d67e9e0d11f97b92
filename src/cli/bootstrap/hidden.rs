//! Asking for a credential without showing it.

use dialoguer::console::{Key, Term};
#[cfg(unix)]
use rustix::termios::{self, LocalModes, OptionalActions, Termios};
use serde_json::Value;

use crate::cli::ask::answered;
use crate::cli::ui::{BOLD, Ui};
use crate::cluster::secrets::NeededSecret;
use crate::error::{Error, Result};
use crate::platform::credentials::Format;

const CTRL_D: char = '\x04';
const CTRL_U: char = '\x15';

/// Asks until the answer is of the right format. Ctrl-D gives up.
pub fn ask(need: &mut NeededSecret, ui: &Ui) -> Result<()> {
    // Windows' console shows no key that is read as a key.
    #[cfg(unix)]
    let _echo_off = EchoOff::begin()?;
    let (name, purpose) = (&need.credential.name, &need.credential.purpose);
    ui.tell(format_args!("{BOLD}{name}{BOLD:#}: {purpose}. What you enter is not shown."));
    loop {
        let Some(answer) = answer(need.credential.format)? else { return Err(need.missing()) };
        let Err(error) = need.take("the prompt", &answer) else { break };
        ui.report(&error);
    }
    need.warning().inspect(|warning| ui.warn(warning));
    Ok(())
}

fn answer(format: Format) -> Result<Option<String>> {
    let is_json = |text: &str| {
        let is_cut_short = serde_json::from_str::<Value>(text).is_err_and(|cause| cause.is_eof());
        !text.starts_with('{') || text.trim_end().ends_with('}') && !is_cut_short
    };
    let is_key = |text: &str| !text.contains("-----BEGIN") || text.contains("-----END");
    match format {
        Format::AwsIni | Format::AwsEnv => {
            let Some(id) = read("Access key ID", |_| true)? else { return Ok(None) };
            let secret = read("Secret access key", |_| true)?.unwrap_or_default();
            Ok(Some(format!("aws_access_key_id={id}\naws_secret_access_key={secret}")))
        }
        Format::AzureJson | Format::AzureEnv => read("Paste the JSON that `az` printed", is_json),
        Format::GcpKey => read("Paste the JSON key", is_json),
        Format::SshKey | Format::GithubAppKey => read("Paste the private key", is_key),
        Format::GitCredentials => read("https://USER:TOKEN@HOST", |_| true),
        Format::Token => read("Value", |_| true),
    }
}

/// Reads lines until they are complete. Key by key, since a terminal cuts a long line short, and
/// so that Ctrl-C is an answer and not a signal that would leave the echo off.
fn read(question: &str, is_complete: impl Fn(&str) -> bool) -> Result<Option<String>> {
    let terminal = Term::stderr();
    let write = |text: &str| answered(terminal.write_str(text).map_err(Into::into));
    write(&format!("  {question}: "))?;
    let mut text = String::new();
    loop {
        match answered(terminal.read_key_raw().map_err(Into::into))? {
            Key::CtrlC => return write("\n").and(Err(Error::interrupted())),
            Key::Char(CTRL_D) => break,
            Key::Char(CTRL_U) => text.clear(),
            Key::Char(typed) => text.push(typed),
            Key::Backspace => drop(text.pop()),
            // After a paste that ended the last answer by itself, people still press Enter.
            Key::Enter if text.trim().is_empty() => text.clear(),
            Key::Enter => {
                text.push('\n');
                if is_complete(&text) {
                    break;
                }
            }
            _ => {}
        }
    }
    write("\n")?;
    Ok((!text.trim().is_empty()).then_some(text))
}

/// Keeps the echo off between two keys as well, which is when most of a paste arrives.
#[cfg(unix)]
struct EchoOff {
    saved: Termios,
}

#[cfg(unix)]
impl EchoOff {
    fn begin() -> Result<Self> {
        let failed = |cause| {
            Error::environment(format!("cannot hide what is typed on this terminal: {cause}"))
                .hint("pass the Secret with --secret NAME=FILE")
        };
        let saved = termios::tcgetattr(std::io::stdin()).map_err(failed)?;
        let mut hidden = saved.clone();
        hidden.local_modes -= LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG;
        termios::tcsetattr(std::io::stdin(), OptionalActions::Drain, &hidden).map_err(failed)?;
        Ok(Self { saved })
    }
}

#[cfg(unix)]
impl Drop for EchoOff {
    fn drop(&mut self) {
        // A terminal that has gone needs no restoring.
        let _ = termios::tcsetattr(std::io::stdin(), OptionalActions::Drain, &self.saved);
    }
}
