//! What the spec, Git and the command line say about the repository under check.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::inventory::Origin;
use crate::repo::GitFacts;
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
        let text = |path| Some(root.as_ref()?.text_at(path)?.to_owned());
        let urls = urls.iter().cloned().chain(text("repo.url")).chain(git.remotes).collect();
        let prefix =
            if root.is_some() { text("repo.path").unwrap_or_default() } else { git.prefix };
        Self {
            origin: Origin { urls, prefix },
            spec: file.map(|file| file?.parse()),
            branches: text("repo.branch").into_iter().chain(git.branch).collect(),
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
            || self.is_not_checked_out(path).unwrap_or(false)
    }

    /// Whether Git tracks `path`, but was told not to check it out or has not fetched its content.
    fn is_not_checked_out(&self, path: &str) -> Option<bool> {
        let git = git2::Repository::discover(&self.dir).ok()?;
        let path = self.origin.repository_path(path);
        let entry = git.head().ok()?.peel_to_tree().ok()?.get_path(Path::new(&path)).ok()?;
        let is_sparse = git.config().ok()?.get_bool("core.sparseCheckout").unwrap_or(false);
        Some(is_sparse || !git.odb().ok()?.exists(entry.id()))
    }
}
