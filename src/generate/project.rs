//! A platform's folder, as it was read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::record::Record;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::inventory::Origin;
use crate::merge::Moves;
use crate::repo::{self, Base, GitFacts, Snapshot};
use crate::spec::{self, Spec, SpecFile};
use crate::tree::{self, Bytes, Changes, Tree};
use crate::yaml::edit;
use crate::{pins, text};

const MISNAMED_SPEC: &str = "planewright.yml";

#[derive(Clone)]
pub struct Project {
    pub dir: PathBuf,
    /// Every file.
    pub disk: Tree,
    /// Every file but the spec and `.planewright/`.
    pub files: Tree,
    pub base: Base,
    pub git: GitFacts,
    pub(super) record: Option<Record>,
    pub(super) links: BTreeMap<String, String>,
    pub(super) unread: BTreeSet<String>,
}

/// How Applications spell the platform's folder before a change, and after it.
pub struct Origins {
    pub before: Origin,
    pub after: Origin,
}

impl Project {
    /// The nearest folder at or above the current one that has a spec or is a Git repository's top.
    /// Without one, the current folder.
    pub fn nearest_top() -> Result<PathBuf> {
        let here = current_dir()?;
        let signs = [spec::FILE_NAME, MISNAMED_SPEC, ".git"];
        let top = here.ancestors().find(|dir| signs.iter().any(|name| dir.join(name).exists()));
        Ok(top.unwrap_or(&here).to_owned())
    }

    /// The folder of the platform around the current one.
    pub fn find() -> Result<PathBuf> {
        let (top, name) = (Self::nearest_top()?, spec::FILE_NAME);
        if top.join(name).exists() {
            Ok(top)
        } else if top.join(MISNAMED_SPEC).exists() {
            Err(Error::input(format!("the spec in {} is named {MISNAMED_SPEC}", top.display()))
                .hint(format!("rename it to {name}")))
        } else {
            let message = format!("there is no {name} in {} or above it", current_dir()?.display());
            Err(Error::input(message).hint(
                "name the platform's folder with -C DIR, start one with `init`, \
                 or take one over with `adopt`",
            ))
        }
    }

    /// Reads a folder, which need not exist or have a spec.
    pub fn read(dir: &Path) -> Result<Self> {
        let (snapshot, git) = rayon::join(|| repo::read_folder(dir), || GitFacts::of(dir));
        Self::new(dir, snapshot?, git)
    }

    /// The same folder with other files in it.
    pub(super) fn with_files(&self, snapshot: Snapshot) -> Result<Self> {
        Self::new(&self.dir, snapshot, self.git.clone())
    }

    fn new(dir: &Path, snapshot: Snapshot, git: GitFacts) -> Result<Self> {
        let Snapshot { files: disk, links, unread } = snapshot;
        let record = Record::read(&disk)?;
        let mut files = disk.clone();
        let base = Base::take_from(&mut files)?;
        files.remove(spec::FILE_NAME);
        Ok(Self { dir: dir.to_owned(), disk, files, base, git, record, links, unread })
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let Self { files, links, unread, .. } = self;
        Snapshot { files: files.clone(), links: links.clone(), unread: unread.clone() }
    }

    pub fn spec_file(&self) -> Result<SpecFile> {
        let content = self.disk.get(spec::FILE_NAME).ok_or_else(|| {
            Error::input(format!("{} is not a file in this folder", spec::FILE_NAME))
                .hint("replace the link or folder of that name with the spec itself")
        })?;
        SpecFile::new(spec::FILE_NAME, content)
    }

    /// The built-in components, and those of the `catalogs` that a spec names.
    pub fn catalog(&self, spec_file: &SpecFile) -> Result<Catalog> {
        let folders = spec_file.parse()?.catalogs;
        Catalog::with(&folders, &self.files).map_err(|error| spec_file.locate(error))
    }

    /// The spec as a change to HEAD. It goes into every commit as it is on disk.
    pub(super) fn spec_on_disk(&self) -> Changes {
        Changes::from([(spec::FILE_NAME.to_owned(), self.disk.get(spec::FILE_NAME).cloned())])
    }

    pub fn is_generated(&self) -> bool {
        !self.base.files.is_empty() || !self.base.damaged.is_empty()
    }

    pub fn is_adopted(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.is_adopted)
    }

    pub(super) fn changes_scope(&self, spec: &Spec) -> bool {
        self.record.as_ref().is_some_and(|it| it.is_namespaced != spec.crossplane.is_namespaced())
    }

    /// The user's version of each generated file, under the path that it was generated at.
    pub fn generated_files(&self, moves: &Moves) -> Tree {
        let paths = self.base.files.keys().chain(self.base.damaged.keys());
        let content = |path| self.files.get(moves.current_path(path)).cloned();
        paths.filter_map(|path| Some((path.clone(), content(path)?))).collect()
    }

    /// How Applications spell this folder now.
    pub fn origin(&self, spec: &Spec) -> Origin {
        self.origins(spec).before
    }

    pub(super) fn origins(&self, spec: &Spec) -> Origins {
        // Any Application of the last render shows the URL and the `repo.path` that it was made with.
        let source = pins::documents_with(&self.base.files, "repoURL")
            .find_map(|document| document.at("spec.source").cloned());
        let of_source = |key| source.as_ref().and_then(|source| source.text_at(key));
        let urls = [spec.repo.url.as_str()].into_iter().chain(of_source("repoURL"));
        let urls: Vec<_> = urls.map(str::to_owned).chain(self.git.remotes.clone()).collect();
        let origin = |prefix: &str| Origin { urls: urls.clone(), prefix: prefix.to_owned() };

        // That `repo.path` is the prefix without which the source's path is a folder of the base.
        let path = of_source("path").unwrap_or_default();
        let fits = |prefix: &&str| {
            let folder = origin(prefix).local_path(path).filter(|folder| !folder.is_empty());
            folder.is_some_and(|folder| tree::under(&self.base.files, &folder).next().is_some())
        };
        let (stated, actual) = (spec.repo.prefix(), self.git.prefix.as_str());
        let mut candidates = [stated, actual, ""].into_iter().chain(tree::folders_of(path).rev());
        let old = candidates.find(fits).unwrap_or(stated);
        // A new `repo.path` moves no file: it sends the Applications away from where they are.
        let new = if self.git.is_repository && old == actual { actual } else { stated };
        Origins { before: origin(old), after: origin(new) }
    }

    /// A warning if the folder is not where the Applications say that it is.
    pub(super) fn wrong_folder_warning(&self, spec: &Spec) -> Option<String> {
        let place = |it: &str| if it.is_empty() { "at the top".into() } else { format!("in {it}") };
        (self.git.is_repository && self.git.prefix != spec.repo.prefix()).then(|| {
            let (actual, stated) = (place(&self.git.prefix), place(spec.repo.prefix()));
            format!("the platform lies {actual} of its Git repository, but repo.path says {stated}")
        })
    }

    /// The spec's new content, saved the way that it was, if it has been edited.
    pub(super) fn spec_change(&self, spec_file: &SpecFile) -> Option<(String, Option<Bytes>)> {
        let old = self.disk.get(spec::FILE_NAME);
        if old.is_some_and(|old| text::decode("", old).is_ok_and(|old| old == spec_file.text())) {
            return None;
        }
        let content = match old {
            Some(old) => text::saved_like(old, &edit::normalize(spec_file.text())),
            None => spec_file.text().as_bytes().into(),
        };
        Some((spec::FILE_NAME.to_owned(), Some(content)))
    }
}

fn current_dir() -> Result<PathBuf> {
    std::env::current_dir().map_err(|cause| Error::io("read", Path::new("."), &cause))
}
