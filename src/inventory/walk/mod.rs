//! Follows each Application's sources to the objects that it manages.
//!
//! This file has the state that all steps share. `kustomize` first reads every kustomization. Then
//! `apps` reads the Applications from the `entry_points` on, with `generators` and their `clusters` for
//! ApplicationSets, and follows each one's `sources` and `values` files. That is the built-in reading. Where there
//! are tools, `rendering` runs them, and `rendered` puts their output in its place. `skipping` spares
//! a comparison the renders that are the same on both sides.

mod apps;
mod clusters;
mod entry_points;
mod generators;
mod kustomize;
mod rendered;
mod rendering;
mod skipping;
mod sources;
mod values;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

pub use clusters::KnownClusters;
pub use kustomize::Build;
pub use skipping::{Fingerprint, Skip};

use super::budget::{Budget, Limit};
use super::gaps::Explanation;
use super::{
    App, Broken, Expansion, File, FileNode, Files, Glob, Managed, Object, Obstacle, Origin,
    Overrun, Reference, RenderFailure, SetProblem, Unfollowed, glob, is_literal,
};
use crate::expand::tools::{Digest, Tools};
use crate::pattern::with_single_stars;
use crate::tree;

/// What a compiled glob is charged, in bytes: a rough figure for its automaton and its caches.
const GLOB_BYTES: usize = 16 << 10;

/// With this in a file, a directory source passes over it.
const SKIP_MARK: &str = "+argocd:skip-file-rendering";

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
    next_id: usize,

    known_clusters: &'w KnownClusters,
    controller: generators::Controller,
    pub set_problems: Vec<SetProblem<'a>>,

    tools: Option<&'w Tools>,
    skip: &'w Skip,
    pub skippable: HashSet<Fingerprint>,
    pub has_skipped: bool,
    assumptions: OnceCell<rendering::Assumptions<'w, 'a>>,
    /// Outputs as the tools have left them. The first Application to use one says where it comes from.
    unplaced: HashMap<Digest, Vec<rendering::Parsed>>,
    outcomes: HashMap<Digest, rendering::Outcome<'a>>,
    /// The objects of other repositories' files, by the checkout's address and the path.
    fetched: HashMap<(usize, String), rendering::Output<'a>>,
    pub rendered_files: Vec<&'a File>,
    pub failures: Vec<RenderFailure<'a>>,
    /// The ids of the written objects that have gone into a tool's output.
    superseded: HashSet<usize>,
    /// What the kustomizations build that no Application syncs.
    applied_by_hand: Vec<Object<'a>>,
    /// The sources' folders that a tool has rendered.
    rendered_folders: HashSet<String>,
    /// The files that a tool has been given, whatever came of it.
    attempted_files: HashSet<String>,
}

/// As in the inventory.
pub(super) struct Sorted<'a> {
    pub objects: Vec<Object<'a>>,
    pub inputs: Vec<Object<'a>>,
}

impl<'a, 'w> Walk<'a, 'w> {
    pub fn new(
        files: &'a Files,
        origin: &'w Origin,
        expansion: &'w Expansion,
        objects: &'w [Object<'a>],
        budget: &'w Budget,
    ) -> Self {
        let skipped = files.iter().filter(|file| file.text.contains(SKIP_MARK));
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
            next_id: objects.len(),
            known_clusters: &expansion.clusters,
            controller: generators::Controller::default(),
            set_problems: Vec::new(),
            tools: expansion.tools.as_ref(),
            skip: &expansion.skip,
            skippable: HashSet::new(),
            has_skipped: false,
            assumptions: OnceCell::new(),
            unplaced: HashMap::new(),
            outcomes: HashMap::new(),
            fetched: HashMap::new(),
            rendered_files: Vec::new(),
            failures: Vec::new(),
            superseded: HashSet::new(),
            applied_by_hand: Vec::new(),
            rendered_folders: HashSet::new(),
            attempted_files: HashSet::new(),
        }
    }

    /// A manifest that one Application syncs as it is written stays, though another's tool reads it.
    pub fn sort_objects(&self, written: Vec<Object<'a>>, apps: &[App<'a>]) -> Sorted<'a> {
        let synced = apps.iter().flat_map(|app| &app.objects).map(|managed| managed.object);
        let in_use = synced.chain(apps.iter().filter(|app| !app.is_assumed).map(|app| app.object));
        let in_use = in_use.chain(self.applied_by_hand.iter().copied());
        let in_use: HashMap<usize, Object> = in_use.map(|object| (object.id, object)).collect();
        let is_input =
            |it: &Object| self.superseded.contains(&it.id) && !in_use.contains_key(&it.id);
        let (inputs, mut objects): (Vec<_>, Vec<_>) = written.into_iter().partition(is_input);
        let derived = in_use.into_values().filter(|object| object.root.file.is_derived());
        objects.extend(derived.sorted_by_key(|object| object.id));
        Sorted { objects, inputs }
    }

    /// Reads a manifest of a derived file.
    fn read_object(&mut self, root: FileNode<'a>) -> Option<Object<'a>> {
        self.next_id += 1;
        Object::read(self.next_id, root)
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
        self.unfollowed.push(Unfollowed { node, obstacle, application: None, explanation: None });
    }

    /// Like [`Self::cannot_follow`], with the words of a [`BlindSpot`](super::BlindSpot).
    fn cannot_see(
        &mut self,
        node: FileNode<'a>,
        obstacle: Obstacle,
        cause: String,
        remedy: impl Into<String>,
    ) {
        let explanation = Some(Explanation { cause, remedy: remedy.into() });
        self.unfollowed.push(Unfollowed { node, obstacle, application: None, explanation });
    }

    fn cut_short(&mut self, node: FileNode<'a>, limit: Limit) {
        self.cannot_follow(node, Obstacle::TooLarge);
        self.overruns.push(Overrun { node, limit });
    }
}
