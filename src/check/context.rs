//! What the rules know about a tree besides its files.

use std::collections::BTreeSet;

use super::examples::is_example;
use crate::catalog::{Catalog, Version};
use crate::error::{Error, Result};
use crate::expand::applicationset::Cluster;
use crate::inventory::{Expansion, Files, Inventory, KnownClusters, Origin};
use crate::platform::Platform;
use crate::repo::GitFacts;
use crate::schema::Kind;
use crate::spec::{self, Spec, SpecFile};
use crate::tree::{self, Tree};

pub struct Context {
    pub origin: Origin,
    pub expansion: Expansion,
    /// The kinds that `--crds` defines.
    pub crds: Vec<Kind>,
    /// The cluster's version, where the user has named it.
    pub kubernetes: Option<Version>,
    /// `None` where the repository has no valid spec.
    pub(super) spec: Option<Spec>,
    /// With the spec's own `catalogs`, if they can be read.
    pub(super) catalog: Catalog,
    /// Why `regenerate` would refuse the spec or one of its catalogs.
    pub(super) spec_error: Option<Error>,
    /// The branches that the tree may stand for, besides the usual default ones.
    branches: Vec<String>,
    /// What exists although the tree lacks it: symlinks to folders, submodules, and files outside
    /// a partial checkout.
    pub(super) unread: BTreeSet<String>,
    /// The trees that the cluster may be running now, the likeliest first.
    pub(super) earlier: Vec<Tree>,
    /// The folders of the APIs that were first written with today's safeguards.
    pub(super) safeguarded_apis: Vec<String>,
}

impl Context {
    /// `urls` are further spellings of "this repository".
    pub fn new(tree: &Tree, git: &GitFacts, urls: &[String]) -> Self {
        let file = tree.get(spec::FILE_NAME).map(|bytes| SpecFile::new(spec::FILE_NAME, bytes));
        // Read loosely, so that a fault elsewhere in the spec does not blind every rule.
        let root = file.as_ref().and_then(|file| file.as_ref().ok()?.root().ok());
        let text = |path| Some(root?.text_at(path)?.to_owned());
        let urls = urls.iter().chain(&git.remotes).cloned().chain(text("repo.url")).collect();
        let prefix = match root {
            Some(_) => text("repo.path").unwrap_or_default(),
            None => git.prefix.clone(),
        };
        let branches = text("repo.branch").into_iter().chain(git.branch.clone()).collect();
        let mut context = Self {
            origin: Origin { urls, prefix },
            expansion: Expansion::default(),
            crds: Vec::new(),
            kubernetes: None,
            spec: None,
            catalog: Catalog::built_in().clone(),
            spec_error: None,
            branches,
            unread: submodules(tree),
            earlier: Vec::new(),
            safeguarded_apis: Vec::new(),
        };
        let read = |file: SpecFile| context.read_spec(&file, tree).map_err(|it| file.locate(it));
        context.spec_error = file.and_then(|file| file.and_then(read).err());
        let further = context.spec.iter().flat_map(clusters_of).collect();
        context.expansion.clusters = KnownClusters::Described { further, is_example };
        context
    }

    /// Keeps as much as can be read.
    fn read_spec(&mut self, file: &SpecFile, tree: &Tree) -> Result<()> {
        let spec = self.spec.insert(file.parse()?);
        self.catalog = Catalog::with(&spec.catalogs, tree)?;
        let unknown = Platform::new(spec, &self.catalog)?.unknown_parts().into_iter().next();
        unknown.map_or(Ok(()), |part| Err(part.error))
    }

    /// The branch that the spec has Argo CD follow.
    pub fn branch(&self) -> Option<&str> {
        self.spec.as_ref().map(|spec| &*spec.repo.branch)
    }

    pub fn inventory<'a>(&self, files: &'a Files) -> Inventory<'a> {
        Inventory::expanded(files, &self.origin, &self.expansion)
    }

    pub fn with_unread(mut self, paths: impl IntoIterator<Item = String>) -> Self {
        self.unread.extend(paths);
        self
    }

    /// Whether the tree is what an Application sees at `revision`, or will be once it is merged.
    pub(super) fn stands_for(&self, revision: Option<&str>) -> bool {
        let revision = revision.unwrap_or("HEAD").trim_start_matches("refs/heads/");
        matches!(revision, "HEAD" | "main" | "master")
            || self.branches.iter().any(|b| b == revision)
    }

    /// Whether `path` is of an API that lacks a safeguard only if its owner has taken that out.
    pub(super) fn was_safeguarded(&self, path: &str) -> bool {
        self.safeguarded_apis.iter().any(|folder| tree::is_within(path, folder))
    }

    /// Whether `path` may exist although the tree lacks it.
    pub(super) fn is_unread(&self, path: &str) -> bool {
        tree::overlaps(&self.unread, path)
    }
}

/// As the generated manual has them registered.
fn clusters_of(spec: &Spec) -> impl Iterator<Item = Cluster> {
    spec.environments.values().filter_map(|environment| {
        let selector = environment.cluster_selector.iter().flatten();
        let labels = selector.map(|(key, value)| (key.to_string(), value.to_string())).collect();
        let is_elsewhere = environment.cluster.is_some() || environment.cluster_selector.is_some();
        is_elsewhere.then(|| Cluster::partial(environment.cluster.as_deref(), labels))
    })
}

fn submodules(tree: &Tree) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(tree.get(".gitmodules").map_or(&[], |bytes| bytes));
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let paths = settings.filter(|(key, _)| key.trim() == "path");
    paths.map(|(_, path)| path.trim().trim_end_matches('/').to_owned()).collect()
}
