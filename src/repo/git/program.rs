//! Git through the user's `git`, which does all that they have configured.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::{
    Backend, FALLBACK_EMAIL, FALLBACK_NAME, Head, IndexLock, NewCommit, REMOTE_URLS, branch_ref,
};
use crate::error::{Error, Result};
use crate::inventory::Files;
use crate::process;
use crate::repo::disk::step;

/// Few enough for the shortest command line, which is Windows'.
const PATHS_PER_CALL: usize = 150;

pub struct Program {
    pub dir: PathBuf,
}

impl Program {
    pub fn git(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(args).current_dir(&self.dir).stdin(Stdio::null());
        // Inside a hook these name the caller's repository, which need not be the folder's.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(name);
        }
        command.env_remove("GIT_LITERAL_PATHSPECS").env("GIT_OPTIONAL_LOCKS", "0");
        if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
            forbid_prompts(&mut command);
        }
        command
    }

    /// The work tree, its Git folder, and the Git folder that all worktrees share.
    pub fn locate(&self) -> Result<[PathBuf; 3]> {
        let ask = |flag| self.ask(&["rev-parse", flag]).map(|path| self.dir.join(path));
        Ok([ask("--show-toplevel")?, ask("--git-dir")?, ask("--git-common-dir")?])
    }

    /// The standard output of a command that has to succeed.
    pub fn ask(&self, args: &[&str]) -> Result<String> {
        run(&mut self.git(args))
    }

    pub fn ask_about(&self, args: &[&str], paths: &[String]) -> Result<String> {
        run(self.git(args).args(paths.iter().map(|path| literal(path))))
    }

    /// For a command that says "none" with exit code 1.
    pub fn query(&self, args: &[&str]) -> Result<Option<String>> {
        let mut command = self.git(args);
        let output = output(&mut command)?;
        (output.status.code() != Some(1)).then(|| answer(&command, &output)).transpose()
    }

    fn write(&self, args: &[&str]) -> Result<()> {
        run(&mut self.writing(args)).map(drop)
    }

    /// By default Git flushes neither loose objects nor refs. Before 2.36 it ignores this setting.
    fn writing(&self, args: &[&str]) -> Command {
        self.git(&[&["-c", "core.fsync=added,reference"], args].concat())
    }

    fn on_draft(&self, index: &IndexLock, args: &[&str]) -> Command {
        let mut command = self.writing(args);
        command.env("GIT_INDEX_FILE", index.draft());
        command
    }

    /// Stages the paths in the draft, and returns those that differ from HEAD.
    fn stage(&self, commit: &NewCommit) -> Result<Vec<String>> {
        let list = write_scratch(commit.index, "paths", &(commit.paths.join("\0") + "\0"))?;
        let list = File::open(&list).map_err(|cause| Error::io("read", &list, &cause))?;
        let add = ["update-index", "--add", "--remove", "-z", "--stdin"];
        run(self.on_draft(commit.index, &add).stdin(list))?;
        let diff = ["diff", "--cached", "--name-only", "--no-renames", "-z"];
        let staged = run(&mut self.on_draft(commit.index, &diff))?;
        let staged: BTreeSet<&str> = records(&staged).collect();
        Ok(commit.paths.iter().filter(|path| staged.contains(path.as_str())).cloned().collect())
    }

    /// A hook that ends with `git add -u` takes the user's uncommitted work along, which nothing has judged.
    fn undo_if_hook_added_manifests(&self, parent: Option<&str>, planned: &[String]) -> Result<()> {
        let list = ["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only"];
        let changed = run(self.git(&list).args(parent).arg("HEAD"))?;
        let planned: BTreeSet<&str> = planned.iter().map(String::as_str).collect();
        let is_added = |path: &&str| Files::reads(path) && !planned.contains(path);
        let added: Vec<&str> = records(&changed).filter(is_added).collect();
        if added.is_empty() {
            return Ok(());
        }
        self.write(&parent.map_or(["update-ref", "-d", "HEAD"], |id| ["update-ref", "HEAD", id]))?;
        Err(Error::decision("a Git hook added other manifests to the commit, so it was undone")
            .details(added.into_iter().map(str::to_owned))
            .hint("pass --no-commit and commit it all together, or first commit or undo these changes"))
    }

    /// Names planewright where Git would refuse to commit, or make up an address.
    fn supply_identity(&self, command: &mut Command) -> Result<()> {
        let strict = format!("user.useConfigOnly={}", env::var_os("EMAIL").is_none());
        for role in ["GIT_AUTHOR", "GIT_COMMITTER"] {
            let mut ask = self.git(&["-c", &strict, "var", &format!("{role}_IDENT")]);
            if !output(&mut ask)?.status.success() {
                command.env(format!("{role}_NAME"), FALLBACK_NAME);
                command.env(format!("{role}_EMAIL"), FALLBACK_EMAIL);
            }
        }
        Ok(())
    }
}

impl Backend for Program {
    fn head_ref(&self) -> Result<Option<String>> {
        self.query(&["symbolic-ref", "--quiet", "HEAD"])
    }

    fn tip(&self, name: &str) -> Result<Option<String>> {
        self.query(&["rev-parse", "--quiet", "--verify", name])
    }

    fn remotes(&self) -> Result<Vec<(String, String)>> {
        let settings =
            self.query(&["config", "-z", "--get-regexp", REMOTE_URLS])?.unwrap_or_default();
        let pairs = records(&settings).filter_map(|setting| setting.split_once('\n'));
        Ok(pairs.map(|(key, url)| (key.to_owned(), url.to_owned())).collect())
    }

    fn tracked(&self) -> Result<Vec<String>> {
        Ok(records(&self.ask(&["ls-files", "-z"])?).map(str::to_owned).collect())
    }

    fn uncommitted(&self, paths: &[String]) -> Result<BTreeSet<String>> {
        let status = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored", "--"];
        let mut found = BTreeSet::new();
        for paths in paths.chunks(PATHS_PER_CALL) {
            let changed = self.ask_about(&status, paths)?;
            let tagged = self.ask_about(&["ls-files", "-v", "-z", "--"], paths)?;
            let changed = records(&changed).filter_map(|line| line.get(3..));
            let unwatched = records(&tagged).filter(|line| !line.starts_with("H "));
            let unwatched = unwatched.filter_map(|line| line.get(2..));
            found.extend(changed.chain(unwatched).map(str::to_owned));
        }
        Ok(found)
    }

    fn set_head(&self, head: &Head) -> Result<()> {
        match (&head.branch, &head.commit) {
            (Some(name), _) => self.ask(&["symbolic-ref", "HEAD", &branch_ref(name)]).map(drop),
            (None, Some(id)) => self.write(&["update-ref", "--no-deref", "--", "HEAD", id]),
            (None, None) => Ok(()),
        }
    }

    fn set_branch(&self, name: &str, commit: Option<&str>) -> Result<()> {
        match commit {
            Some(commit) => self.write(&["update-ref", "--", &branch_ref(name), commit, ""]),
            None => self.write(&["update-ref", "-d", "--", &branch_ref(name)]),
        }
    }

    fn set_origin(&self, url: Option<&str>) -> Result<()> {
        match url {
            Some(url) => self.ask(&["remote", "add", "--", "origin", url]).map(drop),
            None => self.ask(&["remote", "remove", "origin"]).map(drop),
        }
    }

    fn commit(&self, commit: &NewCommit) -> Result<()> {
        let paths = self.stage(commit)?;
        if paths.is_empty() {
            return Ok(());
        }
        let parent = self.tip("HEAD")?;
        let args = ["commit", "--quiet", "--only", "--cleanup=whitespace", "--file"];
        let mut command = self.on_draft(commit.index, &args);
        command.arg(write_scratch(commit.index, "message", commit.message)?);
        add_pathspecs(&mut command, commit.index, &paths)?;
        self.supply_identity(&mut command)?;
        // `git` never reads its input here, but holds the lock by it if we are killed.
        command.stdin(commit.lock.try_clone().map_or(Stdio::null(), Stdio::from));
        run(&mut command).map_err(|error| {
            error.hint("nothing was changed: fix the cause and run again, or pass --no-commit")
        })?;
        self.undo_if_hook_added_manifests(parent.as_deref(), commit.paths)?;
        // A hook may have committed other content than was staged.
        self.reset(commit.index, &paths)
    }

    fn reset(&self, index: &IndexLock, paths: &[String]) -> Result<()> {
        let mut command = self.on_draft(index, &["reset", "--quiet"]);
        add_pathspecs(&mut command, index, paths)?;
        run(&mut command).map(drop)
    }
}

/// Git, its credential manager and ssh would each open the terminal behind our back.
fn forbid_prompts(command: &mut Command) {
    command.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
    if env::var_os("SSH_ASKPASS").is_none() {
        command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
    }
}

/// Not `--literal-pathspecs`, which hooks would inherit.
fn literal(path: &str) -> String {
    format!(":(literal){path}")
}

fn add_pathspecs(command: &mut Command, index: &IndexLock, paths: &[String]) -> Result<()> {
    let list: String = paths.iter().map(|path| literal(path) + "\0").collect();
    let list = write_scratch(index, "pathspecs", &list)?;
    command.args(["--pathspec-file-nul", "--pathspec-from-file"]).arg(list);
    Ok(())
}

fn write_scratch(index: &IndexLock, name: &str, content: &str) -> Result<PathBuf> {
    let path = index.scratch(name);
    step("write", &path, || fs::write(&path, content))?;
    Ok(path)
}

pub(super) fn records(output: &str) -> impl Iterator<Item = &str> {
    output.split_terminator('\0')
}

/// The standard output of the user's `git` in a folder, which has to succeed.
pub fn run_git(dir: &Path, args: &[&str]) -> Result<String> {
    Program { dir: dir.to_owned() }.ask(args)
}

pub(super) fn output(command: &mut Command) -> Result<Output> {
    let hint = "install Git: pushing needs it, as do hooks, signing and some other settings";
    command.output().map_err(|cause| process::not_started(command, &cause).hint(hint))
}

fn run(command: &mut Command) -> Result<String> {
    let output = output(command)?;
    answer(command, &output)
}

pub(super) fn answer(command: &Command, output: &Output) -> Result<String> {
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned());
    }
    let is_subcommand = |word: &&OsStr| *word != "-c" && !word.as_encoded_bytes().contains(&b'=');
    let name = command.get_args().find(is_subcommand).unwrap_or_default().display();
    Err(Error::environment(format!("`git {name}` failed"))
        .details(complaints(output))
        .hint("fix the cause and run the command again"))
}

/// What `git` printed, without credentials.
pub fn complaints(output: &Output) -> Vec<String> {
    process::printed_lines(&[output.stdout.as_slice(), &output.stderr].join(&b'\n'))
}
