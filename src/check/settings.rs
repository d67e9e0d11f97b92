//! What the spec, Git and the command line say about the repository under check.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::inventory::Origin;
use crate::repo::{self, GitFacts, History};
use crate::spec::{self, Spec, SpecFile};
use crate::tree::{self, Tree};

pub struct Settings {
    pub origin: Origin,
    /// `None` where the repository has no spec.
    pub(super) spec: Option<Result<Spec>>,
    /// The branches that the tree may stand for, besides the usual default ones.
    branches: Vec<String>,
    dir: PathBuf,
    /// Whether the tree is the work tree, and so follows on from Git's history.
    has_history: bool,
}

impl Settings {
    /// For `tree`, which is the content of `dir`.
    pub fn discover(dir: &Path, tree: &Tree, urls: &[String]) -> Self {
        let git = GitFacts::of(dir);
        let file = tree.get(spec::FILE_NAME).map(|bytes| SpecFile::new(spec::FILE_NAME, bytes));
        // Read loosely, so that a fault elsewhere in the spec does not blind every rule.
        let root = file.as_ref().and_then(|file| file.as_ref().ok()?.root().ok());
        let text = |path| Some(root?.text_at(path)?.to_owned());
        let urls = urls.iter().cloned().chain(text("repo.url")).chain(git.remotes).collect();
        let prefix =
            if root.is_some() { text("repo.path").unwrap_or_default() } else { git.prefix };
        let branches = text("repo.branch").into_iter().chain(git.branch).collect();
        Self {
            origin: Origin { urls, prefix },
            spec: file.map(|file| file?.parse()),
            branches,
            dir: dir.to_owned(),
            has_history: false,
        }
    }

    pub(super) fn with_history(self) -> Self {
        Self { has_history: true, ..self }
    }

    /// A file as the cluster may have it now, the likeliest version first, each in a tree of its own.
    ///
    /// That is where HEAD left the branch that Argo CD follows. On that branch it is HEAD, and then
    /// its parent, for a pipeline that checks what was just pushed.
    pub(super) fn earlier_versions(&self, path: &str) -> Vec<Tree> {
        let history = self.has_history.then(|| History::of(&self.dir).ok()).flatten().flatten();
        let Some((history, head)) = history.as_ref().and_then(|it| Some((it, it.head()?))) else {
            return Vec::new();
        };
        let stated = self.spec.iter().flatten().map(|spec| &*spec.repo.branch);
        let fork = stated.chain(["main", "master"]).find_map(|branch| history.fork_point(branch));
        let commits = match fork.filter(|fork| fork != head) {
            Some(fork) => vec![fork],
            None => [head.to_owned()].into_iter().chain(history.parent_of_head()).collect(),
        };
        let path = [tree::join(history.folder(), path)];
        commits.iter().map_while(|commit| history.read_paths(commit, &path).ok()).collect()
    }

    /// Whether the tree is what an Application sees at `revision`, or will be once it is merged.
    pub(super) fn stands_for(&self, revision: Option<&str>) -> bool {
        let revision = revision.unwrap_or("HEAD").trim_start_matches("refs/heads/");
        matches!(revision, "HEAD" | "main" | "master")
            || self.branches.iter().any(|b| b == revision)
    }

    /// Whether `path` may exist although the tree lacks it: behind a symlink, in a submodule, or
    /// outside a partial checkout.
    pub(super) fn is_unread(&self, path: &str, tree: &Tree) -> bool {
        let submodules = tree.get(".gitmodules").map(|bytes| String::from_utf8_lossy(bytes));
        let is_submodule = |folder: &Path| {
            let mut settings =
                submodules.iter().flat_map(|text| text.lines()).filter_map(|l| l.split_once('='));
            settings.any(|(key, value)| key.trim() == "path" && Path::new(value.trim()) == folder)
        };
        let mut steps = Path::new(path).ancestors().filter(|step| !step.as_os_str().is_empty());
        steps.any(|step| self.dir.join(step).is_symlink() || is_submodule(step))
            || repo::is_withheld(&self.dir, &self.origin.repository_path(path))
    }
}
