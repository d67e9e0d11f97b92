//! What planewright does to a Git repository and to the disk.

mod commit;
#[cfg(unix)]
mod configured;
#[cfg(unix)]
mod disk;
#[cfg(all(debug_assertions, unix))]
mod faults;
mod push;
mod uncommitted;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::{Files, Run, Sandbox, URL};

/// Edits the spec and README.md, adds a provider and removes another.
const CHANGE: &str = "regenerate --yes --set 'clouds.aws.services=[rds]' --set name=renamed";
const SPEC: &str = "planewright.yaml";
const ROOT_APP: &str = "argocd/root.yaml";
const JOURNAL: &str = ".planewright-journal";

fn init_line(flags: &str) -> String {
    format!("init --repo-url {URL} --cloud aws --yes {flags}")
}

fn platform() -> Sandbox {
    Sandbox::init("--cloud aws")
}

/// A repository that has one commit of the user's, on the branch `work`.
fn repository(init_flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(&format!("init -q -b work {init_flags}"));
    sandbox.write("notes.txt", "one\n");
    sandbox.commit_all();
    sandbox
}

/// Both ways of committing. A setting that libgit2 does not act on brings in the user's `git`.
fn with_each_backend(start: impl Fn() -> Sandbox, test: impl Fn(&Sandbox)) {
    for uses_program in [false, true] {
        let sandbox = start();
        if uses_program {
            sandbox.git("config --global core.hooksPath no-hooks");
        }
        // Copies of the sandbox share this log, in which every `git` notes its start.
        let log = sandbox.path("../git.log");
        sandbox.git(&format!("config --global trace2.normalTarget '{}'", log.display()));
        test(&sandbox);

        // Only planewright stages through a list on standard input.
        let log = fs::read_to_string(log).unwrap_or_default();
        let staged_with_program = log.contains("update-index --add --remove -z --stdin");
        assert_eq!(staged_with_program, uses_program, "the wrong backend ran:\n{log}");
    }
}

/// All that a failed command has to leave as it was.
#[derive(Debug, PartialEq)]
struct State {
    files: Files,
    folders: BTreeSet<String>,
    git: Vec<String>,
}

impl Sandbox {
    fn state(&self) -> State {
        let folders = WalkDir::new(self.dir()).min_depth(1).into_iter();
        let folders = folders.filter_entry(|entry| entry.file_name() != ".git").map(Result::unwrap);
        let folders = folders.filter(|entry| entry.file_type().is_dir());
        let questions = ["status --porcelain=v2 --branch", "for-each-ref", "remote -v"];
        let questions = questions.into_iter().filter(|_| self.exists(".git"));
        State {
            files: self.files(),
            folders: folders.map(|entry| entry.path().display().to_string()).collect(),
            git: questions.map(|question| self.git(question)).collect(),
        }
    }

    /// Runs a command that has to fail with `code` and change nothing.
    #[track_caller]
    fn refuses(&self, line: &str, code: i32) -> Run {
        let before = self.state();
        let run = self.run(line).exits(code);
        assert!(self.state() == before, "something changed:\n{}", run.stderr);
        self.assert_no_leftovers();
        run
    }

    #[track_caller]
    fn assert_no_leftovers(&self) {
        for entry in WalkDir::new(self.dir()).into_iter().map(Result::unwrap) {
            let name = entry.file_name().to_string_lossy();
            let is_leftover = name.ends_with(".lock") || name == JOURNAL || name == "planewright";
            assert!(!is_leftover, "{} is left", entry.path().display());
        }
    }

    #[track_caller]
    fn assert_sound(&self) {
        self.assert_clean();
        self.assert_no_leftovers();
        self.git("fsck --strict --no-dangling");
    }

    fn run_with(&self, line: &str, variables: &[(&str, &str)]) -> Run {
        self.command(line).envs(variables.iter().copied()).output().unwrap().into()
    }

    fn branch(&self) -> String {
        self.git("branch --show-current")
    }

    fn last_commit(&self, format: &str) -> String {
        self.git(&format!("log -1 '--format={format}'"))
    }

    fn committed_paths(&self) -> String {
        self.git("show --format= --name-only --no-renames")
    }

    fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// The generated file that declares a provider.
    fn provider_file(&self, service: &str) -> String {
        let package = format!("provider-aws-{service}:");
        let mut files = self.files().into_iter();
        let found = files.find(|(path, content)| {
            path.starts_with("providers/") && String::from_utf8_lossy(content).contains(&package)
        });
        found.unwrap_or_else(|| panic!("no provider for {service}")).0
    }

    /// The same HOME and working folder, `.git` included, in a new place.
    fn duplicate(&self) -> Self {
        let copy = Self::new();
        copy_folder(&self.home(), &copy.home());
        copy_folder(&self.dir(), &copy.dir());
        copy
    }

    #[cfg(unix)]
    fn script(&self, path: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;

        self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
