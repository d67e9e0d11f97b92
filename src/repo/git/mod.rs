//! The Git repository around a folder, driven by libgit2 or by the user's `git`.

mod choice;
mod index_lock;
mod library;
mod objects;
mod pack;
mod program;
mod push;
mod stage;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use git2::{ErrorCode, ObjectType, Oid, Repository, RepositoryInitOptions, RepositoryOpenFlags};
use serde::{Deserialize, Serialize};

pub use self::index_lock::IndexLock;
use self::objects::Objects;
pub use self::objects::{CommitEntry, EntryKind};
use self::program::Program;
pub use self::program::run_git;
use super::disk::{flush, if_present, real_path, step};
use crate::error::{Error, Result};
use crate::tree;

/// Who commits when Git knows no one.
const FALLBACK_NAME: &str = "planewright";
const FALLBACK_EMAIL: &str = "planewright@localhost";

const REMOTE_URLS: &str = r"^remote\..*\.url$";

/// What Git says about a folder. Outside a repository, all of it is empty.
#[derive(Clone, Debug, Default)]
pub struct GitFacts {
    pub is_repository: bool,
    /// The folder's path inside the work tree, empty at the top.
    pub prefix: String,
    /// The URL of every remote as it is configured, so possibly with credentials.
    pub remotes: Vec<String>,
    pub origin: Option<String>,
    /// `None` on a detached HEAD.
    pub branch: Option<String>,
    pub has_commits: bool,
}

impl GitFacts {
    /// `dir` need not exist.
    pub fn of(dir: &Path) -> Self {
        let Ok(Some(git)) = real_path(dir).and_then(|dir| Git::find(&dir)) else {
            return Self::default();
        };
        let head = git.head().unwrap_or_default();
        Self {
            is_repository: true,
            remotes: git.reader().remotes().into_iter().flatten().map(|(_, url)| url).collect(),
            origin: git.origin().ok().flatten(),
            branch: head.branch,
            has_commits: head.commit.is_some(),
            prefix: git.prefix,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Head {
    pub branch: Option<String>,
    pub commit: Option<String>,
}

pub struct NewCommit<'a> {
    pub paths: &'a [String],
    pub message: &'a str,
    pub index: &'a IndexLock,
    /// The workspace's lock, for a child process to hold should it outlive us.
    pub lock: &'a File,
}

/// What both ways of driving Git can do. Paths start at the top of the work tree.
pub trait Backend: Objects {
    /// The full name of the ref that HEAD points at, unless it is detached.
    fn head_ref(&self) -> Result<Option<String>>;
    /// The commit that a ref is at, if it exists.
    fn tip(&self, name: &str) -> Result<Option<String>>;
    /// The `remote.<name>.url` settings, as key and value.
    fn remotes(&self) -> Result<Vec<(String, String)>>;
    fn tracked(&self) -> Result<Vec<String>>;
    /// A file whose changes Git was told not to look at counts too.
    fn uncommitted(&self, paths: &[String]) -> Result<BTreeSet<String>>;

    /// Points HEAD at the branch, or else at the commit. No file changes.
    fn set_head(&self, head: &Head) -> Result<()>;
    /// Creates a branch, or with `None` deletes it.
    fn set_branch(&self, name: &str, commit: Option<&str>) -> Result<()>;
    /// Adds `origin`, or with `None` removes it.
    fn set_origin(&self, url: Option<&str>) -> Result<()>;
    /// Commits these paths as they are on disk and nothing else, unless none differs from HEAD.
    fn commit(&self, commit: &NewCommit) -> Result<()>;
    /// Makes the draft index agree with HEAD on these paths.
    fn reset(&self, index: &IndexLock, paths: &[String]) -> Result<()>;
}

pub struct Git {
    /// The top of the work tree.
    pub root: PathBuf,
    /// The path from there to the folder. Methods here take paths from the folder.
    pub prefix: String,
    git_dir: PathBuf,
    /// Differs from `git_dir` in a linked worktree.
    common_dir: PathBuf,
    library: Option<Repository>,
    program: Program,
}

impl Git {
    /// The repository that `dir`, a real path, is in or would be in.
    pub fn find(dir: &Path) -> Result<Option<Self>> {
        let start = dir.ancestors().find(|folder| folder.is_dir()).unwrap_or(dir);
        let ceilings = std::env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
        let ceilings = std::env::split_paths(&ceilings);
        let (folders, library) =
            match Repository::open_ext(start, RepositoryOpenFlags::empty(), ceilings) {
                Ok(library) => {
                    let Some(root) = library.workdir() else { return Ok(None) };
                    ([root, library.path(), library.commondir()].map(Path::to_owned), Some(library))
                }
                Err(error) if error.code() == ErrorCode::NotFound => return Ok(None),
                Err(_) => (Program { dir: start.to_owned() }.locate()?, None),
            };
        let [root, git_dir, common_dir] = folders;
        let root = dunce::canonicalize(&root).map_err(|cause| Error::io("open", &root, &cause))?;
        let Ok(inside) = dir.strip_prefix(&root) else { return Ok(None) };
        let Some(parts) = inside.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()
        else {
            return Err(Error::input(format!("the name of {} is not Unicode", dir.display()))
                .hint("rename the folder"));
        };
        let (prefix, program) = (parts.join("/"), Program { dir: root.clone() });
        Ok(Some(Self { root, prefix, git_dir, common_dir, library, program }))
    }

    pub fn require(dir: &Path) -> Result<Self> {
        Self::find(dir)?.ok_or_else(|| {
            Error::environment(format!("{} is not in a Git repository", dir.display()))
                .hint("run `git init` there, and commit the files")
        })
    }

    /// Makes an empty repository in the new folder `dir`.
    pub fn init(dir: &Path) -> Result<()> {
        step("create", dir, || std::fs::create_dir(dir))?;
        if choice::init_needs_program() {
            return run_git(dir, &["init", "--quiet"]).map(drop);
        }
        Repository::init_opts(dir, RepositoryInitOptions::new().external_template(false))?;
        Ok(())
    }

    /// The backend that treats `paths` (from the top) as the user has configured.
    pub fn backend(&self, paths: &[String]) -> &dyn Backend {
        match &self.library {
            Some(library) if !choice::needs_program(library, paths) => library,
            _ => &self.program,
        }
    }

    /// The backend for refs, remotes and objects, which no setting changes the meaning of.
    pub fn reader(&self) -> &dyn Backend {
        self.library.as_ref().map_or(&self.program, |library| library as &dyn Backend)
    }

    /// The lines that `git log` prints for the commits that change `paths` (from the top), or any.
    /// There are none if it cannot be run.
    pub fn log(&self, options: &[&str], paths: &[String]) -> Vec<String> {
        let log = ["-c", "core.quotePath=false", "log", "--no-show-signature", "--no-follow"];
        let printed = self.program.ask_about(&[&log, options, &["--"]].concat(), paths);
        printed.unwrap_or_default().lines().filter(|it| !it.is_empty()).map(str::to_owned).collect()
    }

    /// Runs one step that changes the repository.
    pub fn step(&self, run: impl FnOnce() -> Result<()>) -> Result<()> {
        step("write to", &self.git_dir, || {
            let result = run();
            // Neither backend flushes these two, and Git cannot open a repository whose HEAD is empty.
            flush(&self.git_dir.join("HEAD"))?;
            if_present(flush(&self.common_dir.join("config")))?;
            Ok(result)
        })?
    }

    pub fn paths_of(&self, paths: &[impl AsRef<str>]) -> Vec<String> {
        paths.iter().map(|path| tree::join(&self.prefix, path.as_ref())).collect()
    }

    pub fn head(&self) -> Result<Head> {
        let name = self.reader().head_ref()?;
        let branch = name.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()));
        Ok(Head { branch, commit: self.reader().tip("HEAD")? })
    }

    pub fn branch_tip(&self, name: &str) -> Result<Option<String>> {
        self.reader().tip(&branch_ref(name))
    }

    pub fn origin(&self) -> Result<Option<String>> {
        let mut remotes = self.reader().remotes()?.into_iter();
        Ok(remotes.find(|(key, _)| key == "remote.origin.url").map(|(_, url)| url))
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    pub fn default_branch(&self) -> Option<String> {
        let head = self.library.as_ref()?.find_reference("refs/remotes/origin/HEAD").ok()?;
        let target = str::from_utf8(head.symbolic_target_bytes()?).ok()?;
        Some(target.strip_prefix("refs/remotes/origin/")?.to_owned())
    }

    pub fn remote_names(&self) -> Vec<String> {
        let name = |key: &str| Some(key.strip_prefix("remote.")?.strip_suffix(".url")?.to_owned());
        self.reader().remotes().into_iter().flatten().filter_map(|(key, _)| name(&key)).collect()
    }

    /// Every tracked file, by its path from the top.
    pub fn tracked(&self) -> Result<Vec<String>> {
        self.reader().tracked().or_else(|_| self.program.tracked())
    }

    /// The tracked files below the folder that a sparse checkout keeps off the disk.
    pub fn hidden(&self) -> Result<BTreeSet<String>> {
        if !self.git_dir.join("info/sparse-checkout").exists() {
            return Ok(BTreeSet::new());
        }
        let dir = self.root.join(&self.prefix);
        let files = self.program.ask(&["ls-files", "-t", "-z"])?;
        let skipped = program::records(&files).filter_map(|file| file.strip_prefix("S "));
        let below = skipped.filter_map(|path| match self.prefix.as_str() {
            "" => Some(path),
            prefix => path.strip_prefix(prefix)?.strip_prefix('/'),
        });
        Ok(below.filter(|path| !dir.join(path).exists()).map(str::to_owned).collect())
    }

    pub fn uncommitted<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>> {
        let paths: Vec<&str> = paths.into_iter().collect();
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let from_top = self.paths_of(&paths);
        let found = self.backend(&from_top).uncommitted(&from_top)?;
        let pairs = paths.into_iter().zip(&from_top);
        Ok(pairs.filter(|(_, full)| found.contains(*full)).map(|(path, _)| path.into()).collect())
    }

    /// Makes the index agree with HEAD on these paths.
    pub fn reset_index(&self, paths: &[String]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let (paths, index) = (self.paths_of(paths), IndexLock::take(self)?);
        self.backend(&paths).reset(&index, &paths)?;
        index.install()
    }

    /// The `git` command that is waiting to be continued, if any.
    pub fn operation_in_progress(&self) -> Option<&'static str> {
        let signs = [
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("MERGE_HEAD", "merge"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
        ];
        signs.into_iter().find(|(sign, _)| self.git_dir.join(sign).exists()).map(|(_, name)| name)
    }
}

/// The SHA-1 id that Git gives this content.
pub fn blob_id(content: &[u8]) -> Oid {
    // Hashing fails only on the two halves of a crafted SHA-1 collision.
    Oid::hash_object(ObjectType::Blob, content).unwrap_or(Oid::ZERO_SHA1)
}

fn branch_ref(name: &str) -> String {
    format!("refs/heads/{name}")
}
