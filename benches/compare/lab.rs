//! A scratch folder with its own HOME, and the programs that run in it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use tempfile::TempDir;

use crate::platform::Files;

const PYTHON_TOOLS: [&str; 3] = ["copier==9.19.1", "cruft==2.16.0", "argocd-source-lint==1.2.2"];

/// Git's housekeeping is off, or it would go on in the background of the next run.
const GIT_CONFIG: &str = "[user]\nname = Bench\nemail = bench@example.com
[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";

pub struct Lab {
    pub planewright: PathBuf,
    root: TempDir,
    python_tools: OnceLock<PathBuf>,
}

impl Lab {
    pub fn new(planewright: &Path) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join(".gitconfig"), GIT_CONFIG).unwrap();
        Self { planewright: planewright.to_owned(), root, python_tools: OnceLock::new() }
    }

    /// A new, empty folder, which lasts as long as the lab.
    pub fn folder(&self) -> PathBuf {
        tempfile::Builder::new().prefix("run").tempdir_in(&self.root).unwrap().keep()
    }

    pub fn copy_of(&self, dir: &Path) -> PathBuf {
        let copy = self.folder();
        succeed(self.command("cp", dir).arg("-a").arg(".").arg(&copy));
        // A copy has new inodes, so Git would read every file again at its first use.
        self.git(&copy, &["update-index", "-q", "--refresh"]);
        copy
    }

    /// A program with nothing of the caller's environment but PATH.
    pub fn command(&self, program: impl AsRef<OsStr>, dir: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.root.path()).env("TMPDIR", self.root.path());
        command.current_dir(dir).stdin(Stdio::null());
        command
    }

    pub fn git(&self, dir: &Path, args: &[&str]) -> String {
        succeed(self.command("git", dir).args(args))
    }

    pub fn commit_all(&self, dir: &Path) {
        self.git(dir, &["add", "-A"]);
        self.git(dir, &["commit", "-qm", "Edit"]);
    }

    /// The path of one of the other tools, which the first call installs under `target/`.
    pub fn python_tool(&self, name: &str) -> PathBuf {
        let install = || {
            let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("venv");
            if !venv.exists() {
                succeed(Command::new("python3").args(["-m", "venv"]).arg(&venv));
            }
            succeed(Command::new(venv.join("bin/pip")).arg("install").args(PYTHON_TOOLS));
            venv.join("bin")
        };
        self.python_tools.get_or_init(install).join(name)
    }

    /// A tool's time counts only if it has done the same work as the others.
    pub fn assert_committed(&self, dir: &Path, expected: &Files) {
        for (path, text) in expected {
            let file = dir.join(path);
            assert_eq!(fs::read_to_string(&file).ok().as_ref(), Some(text), "{}", file.display());
        }
        assert_eq!(self.git(dir, &["status", "--porcelain"]), "");
    }
}

pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
