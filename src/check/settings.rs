//! What the spec, Git and the command line say about the repository under check.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::inventory::Origin;
use crate::repo::{self, GitFacts};
use crate::spec::{self, Spec, SpecFile};
use crate::tree::Tree;

pub struct Settings {
    pub origin: Origin,
    /// `None` where the repository has no spec.
    pub(super) spec: Option<Result<Spec>>,
    /// The branches that the tree may stand for, besides the usual default ones.
    branches: Vec<String>,
    dir: PathBuf,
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
        }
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
