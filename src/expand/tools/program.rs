//! One of the user's programs, run in a scratch folder and within a time limit.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fmt};

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::Unavailable;
use crate::process;

const MAX_OUTPUT_BYTES: u64 = 64 << 20;
/// Nothing can listen on port 0, so whatever honours this proxy fails at once.
const DEAD_PROXY: &str = "http://127.0.0.1:0";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    Helm,
    Kustomize,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Helm => "helm",
            Self::Kustomize => "kustomize",
        })
    }
}

/// The standard output of a run that succeeded, or the standard error of one that failed.
pub type Printed = Result<String, String>;

pub struct Program {
    tool: Tool,
    pub command: OsString,
    version: OnceLock<Result<String, Unavailable>>,
}

impl Program {
    pub fn new(tool: Tool) -> Self {
        let variable = format!("PLANEWRIGHT_{}", tool.to_string().to_uppercase());
        let command = match env::var_os(variable).filter(|chosen| !chosen.is_empty()) {
            // It will run in another folder.
            Some(path) => dunce::canonicalize(&path).map_or(path, OsString::from),
            None => tool.to_string().into(),
        };
        Self { tool, command, version: OnceLock::new() }
    }

    /// Asked for once, and only when a source needs the tool.
    pub fn version(&self) -> Result<&str, Unavailable> {
        let ask = || {
            let scratch = self.scratch()?;
            let mut command = self.offline(&scratch);
            let printed = self.finish(command.arg("version"), &scratch, Duration::from_secs(60))?;
            printed.map_err(|complaint| self.cannot_run(process::one_line(&complaint)))
        };
        self.version.get_or_init(ask).as_deref().map_err(Clone::clone)
    }

    pub fn scratch(&self) -> Result<TempDir, Unavailable> {
        let folder = tempfile::Builder::new().prefix("planewright-").tempdir();
        folder.map_err(|cause| self.cannot_run(cause))
    }

    /// With the user's own settings and logins, but for plugins and clusters.
    pub fn online(&self, scratch: &TempDir) -> Command {
        let mut command = Command::new(&self.command);
        let nothing = scratch.path().join("nothing");
        command.current_dir(scratch).env("HELM_PLUGINS", &nothing).env("KUBECONFIG", &nothing);
        command
    }

    /// With none of the user's settings, since the output may depend on the job alone.
    pub fn offline(&self, scratch: &TempDir) -> Command {
        let mut command = self.online(scratch);
        let is_setting = |name: &OsString| {
            let name = name.to_string_lossy();
            name.starts_with("KUSTOMIZE_") || name.starts_with("HELM_") && name != "HELM_PLUGINS"
        };
        for name in env::vars_os().map(|(name, _)| name).filter(is_setting) {
            command.env_remove(name);
        }
        command.envs(["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, DEAD_PROXY)));
        command.env_remove("NO_PROXY").env_remove("no_proxy").env("GIT_ALLOW_PROTOCOL", "");
        command
    }

    pub fn finish(
        &self,
        command: &mut Command,
        scratch: &TempDir,
        time_limit: Duration,
    ) -> Result<Printed, Unavailable> {
        run_within(command, scratch.path(), time_limit).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Unavailable::NotInstalled(self.tool),
            io::ErrorKind::TimedOut => Unavailable::TimeLimit(self.tool, time_limit.into()),
            io::ErrorKind::FileTooLarge => Unavailable::TooLarge(format!("{}'s output", self.tool)),
            _ => self.cannot_run(cause),
        })
    }

    pub fn cannot_run(&self, cause: impl fmt::Display) -> Unavailable {
        Unavailable::CannotRun(self.tool, cause.to_string())
    }
}

/// The output goes to files in `scratch`: a pipe would have to be drained while the clock runs.
pub fn run_within(command: &mut Command, scratch: &Path, limit: Duration) -> io::Result<Printed> {
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| scratch.join(name));
    command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
    let mut child = command.spawn()?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::ErrorKind::TimedOut.into());
    };
    let read = |path: &Path| match fs::metadata(path)?.len() {
        ..=MAX_OUTPUT_BYTES => Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned()),
        _ => Err(io::Error::from(io::ErrorKind::FileTooLarge)),
    };
    match status.code() {
        Some(0) => read(&stdout).map(Ok),
        Some(_) => read(&stderr).map(Err),
        // Being killed says nothing about the input.
        None => Err(io::Error::other(status.to_string())),
    }
}
