//! Follows each Application's sources to the objects that it manages.
//!
//! This file has the state that all steps share. `kustomize` first builds every kustomization. Then
//! `apps` reads the Applications, with `generators` for ApplicationSets, and follows each one's
//! `sources` and `values` files.

mod apps;
mod generators;
mod kustomize;
mod sources;
mod values;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use kustomize::Build;

use super::budget::{Budget, Limit};
use super::pattern::with_single_stars;
use super::{
    Broken, FileNode, Files, Glob, Managed, Object, Obstacle, Origin, Overrun, Reference,
    Unfollowed, glob, is_literal,
};
use crate::tree;

/// What a compiled glob is charged, in bytes: a rough figure for its automaton and its caches.
const GLOB_BYTES: usize = 16 << 10;

pub(super) struct Walk<'a, 'w> {
    files: &'a Files,
    origin: &'w Origin,
    /// Sorted by file.
    objects: &'w [Object<'a>],
    pub builds: HashMap<&'a str, Build<'a>>,
    pub patch_files: HashSet<&'a str>,
    /// The files that kustomizations read as something other than manifests.
    pub data_files: HashSet<String>,
    /// The ids of the objects that some kustomization patches.
    pub patched: HashSet<usize>,
    pub broken: Vec<Broken<'a>>,
    pub unfollowed: Vec<Unfollowed<'a>>,
    pub overruns: Vec<Overrun<'a>>,
    budget: &'w Budget,
    /// The files that ask Argo CD to pass over them.
    skipped: HashSet<&'a str>,
    /// Each glob that has been compiled, by its text and by whether `*` stops at a slash.
    globs: HashMap<(String, bool), Option<Rc<Glob>>>,
}

impl<'a, 'w> Walk<'a, 'w> {
    pub fn new(
        files: &'a Files,
        origin: &'w Origin,
        objects: &'w [Object<'a>],
        budget: &'w Budget,
    ) -> Self {
        let skipped = files.iter().filter(|file| file.text.contains("+argocd:skip-file-rendering"));
        Self {
            files,
            origin,
            objects,
            builds: HashMap::new(),
            patch_files: HashSet::new(),
            data_files: HashSet::new(),
            patched: HashSet::new(),
            broken: Vec::new(),
            unfollowed: Vec::new(),
            overruns: Vec::new(),
            budget,
            skipped: skipped.map(|file| file.path.as_str()).collect(),
            globs: HashMap::new(),
        }
    }

    /// `None` if the pattern cannot be read.
    fn glob(&mut self, pattern: &str, stops_at_slash: bool) -> Result<Option<Rc<Glob>>, Limit> {
        let key = (pattern.to_owned(), stops_at_slash);
        if let Some(known) = self.globs.get(&key) {
            return Ok(known.clone());
        }
        let compiled = if is_literal(pattern) { 0 } else { GLOB_BYTES };
        self.budget.spend(Limit::Bytes, compiled + pattern.len())?;
        let pattern = if stops_at_slash { pattern.to_owned() } else { with_single_stars(pattern) };
        Ok(self.globs.entry(key).or_insert(glob(&pattern, stops_at_slash).map(Rc::new)).clone())
    }

    /// The paths at any depth under `folder`, for a caller that goes through all of them.
    fn paths_under(&self, folder: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>, Limit> {
        let paths = || tree::under(&self.files.tree, folder).map(|(path, _)| path);
        paths().try_for_each(|_| self.budget.spend(Limit::Steps, 1))?;
        Ok(paths())
    }

    /// Adds the objects of a file to what an Application or a kustomization has.
    fn add_objects(&self, path: &str, to: &mut Vec<Managed<'a>>) -> Result<(), Limit> {
        let objects = self.objects_in(path);
        // A file without objects is still listed among the inputs.
        self.budget.spend(Limit::Objects, objects.len().max(1))?;
        to.extend(objects.iter().map(Managed::from));
        Ok(())
    }

    fn objects_in(&self, path: &str) -> &'w [Object<'a>] {
        let rest = &self.objects[self.objects.partition_point(|object| object.path() < path)..];
        &rest[..rest.partition_point(|object| object.path() == path)]
    }

    fn report(&mut self, node: FileNode<'a>, reference: Reference, path: String) {
        self.broken.push(Broken { node, reference, path, revision: None });
    }

    fn cannot_follow(&mut self, node: FileNode<'a>, obstacle: Obstacle) {
        self.unfollowed.push(Unfollowed { node, obstacle });
    }

    fn cut_short(&mut self, node: FileNode<'a>, limit: Limit) {
        self.cannot_follow(node, Obstacle::TooLarge);
        self.overruns.push(Overrun { node, limit });
    }
}
