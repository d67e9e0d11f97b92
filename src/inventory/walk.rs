//! Follows each Application's sources to the objects that it holds.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use serde::Serialize;

use super::budget::{Budget, Limit};
use super::parameters::Parameters;
use super::pattern::with_single_stars;
use super::{
    ARGO_GROUP, App, Build, Content, File, FileNode, Files, Glob, Managed, Object, Origin, Pin,
    Source, Text, glob, is_literal,
};
use crate::placeholder;
use crate::tree;

/// What a compiled glob is charged, in bytes: a rough figure for its automaton and its caches.
const GLOB_BYTES: usize = 16 << 10;

/// A reference to something that is not in the tree.
#[derive(Clone, Debug)]
pub struct Broken<'a> {
    pub node: FileNode<'a>,
    pub reference: Reference,
    /// Where it leads, from the top of the tree.
    pub path: String,
    /// The revision at which an Application looks for it, if it names one.
    pub revision: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    SourcePath,
    /// A source says `helm` or `kustomize`, but its folder lacks the file that this takes.
    SourceType,
    ValuesFile,
    /// A `$name/…` values file, where no source has that `ref`.
    SourceRef,
    KustomizeEntry,
    /// A folder listed in a kustomization, without a kustomization of its own.
    KustomizeBase,
    KustomizeCycle,
}

/// Something that cannot be known offline.
#[derive(Clone, Copy, Debug)]
pub struct Unfollowed<'a> {
    pub node: FileNode<'a>,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    Chart,
    OtherRepository,
    OutsideFolder,
    Placeholder,
    Generator,
    /// A config management plugin, or Jsonnet.
    Program,
    /// A limit has cut it short, or has kept one of its files from being read.
    TooLarge,
    /// A glob that cannot be read.
    Pattern,
}

/// A place at which a limit was reached.
#[derive(Clone, Copy, Debug)]
pub struct Cut<'a> {
    pub node: FileNode<'a>,
    pub limit: Limit,
}

impl fmt::Display for Cut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is not followed, since it passes the limit of {}", self.limit.describe())
    }
}

pub(super) struct Walk<'a, 'w> {
    pub files: &'a Files,
    pub origin: &'w Origin,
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
    pub cuts: Vec<Cut<'a>>,
    pub budget: &'w Budget,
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
            cuts: Vec::new(),
            budget,
            skipped: skipped.map(|file| file.path.as_str()).collect(),
            globs: HashMap::new(),
        }
    }

    /// `None` if the pattern cannot be read.
    pub fn glob(&mut self, pattern: &str, stops_at_slash: bool) -> Result<Option<Rc<Glob>>, Limit> {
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
    pub fn paths_under(
        &self,
        folder: &str,
    ) -> Result<impl Iterator<Item = &'a str> + use<'a>, Limit> {
        let paths = || tree::under(&self.files.tree, folder).map(|(path, _)| path);
        paths().try_for_each(|_| self.budget.spend(Limit::Steps, 1))?;
        Ok(paths())
    }

    /// Adds the objects of a file to what an Application or a kustomization has.
    pub fn add_objects(&self, path: &str, to: &mut Vec<Managed<'a>>) -> Result<(), Limit> {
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

    pub fn report(&mut self, node: FileNode<'a>, reference: Reference, path: String) {
        self.broken.push(Broken { node, reference, path, revision: None });
    }

    pub fn cannot_follow(&mut self, node: FileNode<'a>, obstacle: Obstacle) {
        self.unfollowed.push(Unfollowed { node, obstacle });
    }

    pub fn cut_short(&mut self, node: FileNode<'a>, limit: Limit) {
        self.cannot_follow(node, Obstacle::TooLarge);
        self.cuts.push(Cut { node, limit });
    }

    pub fn apps(&mut self, objects: &[Object<'a>]) -> Vec<App<'a>> {
        let mut apps = Vec::new();
        for &object in objects.iter().filter(|object| object.group == ARGO_GROUP) {
            let mut parameters = Parameters::exact(self.budget);
            parameters.has_final_fields = !self.patched.contains(&object.id)
                && object.root.at("spec.templatePatch").is_none();
            match (object.kind, object.root.at("spec.template")) {
                ("Application", _) => apps.push(App::read(object, object.root, &parameters)),
                ("ApplicationSet", Some(template)) => {
                    for generator in object.root.items_at("spec.generators") {
                        apps.extend(self.generate_apps(object, template, generator, &parameters));
                    }
                }
                _ => {}
            }
        }
        // Written ones go first, so that a generator which runs away leaves enough to follow them.
        let (generated, written): (Vec<_>, Vec<_>) =
            apps.iter_mut().partition(|app| app.is_generated());
        written.into_iter().chain(generated).for_each(|app| self.follow(app));
        apps
    }

    fn follow(&mut self, app: &mut App<'a>) {
        let (broken, unfollowed) = (self.broken.len(), self.unfollowed.len());
        let written = app.sources.clone();
        for source in &mut app.sources {
            let first = self.broken.len();
            match self.follow_source(source, &mut app.objects) {
                Ok(has_all_objects) => app.has_all_objects &= has_all_objects,
                Err(limit) => self.cut_short(source.node, limit),
            }
            for broken in &mut self.broken[first..] {
                broken.revision = source.revision.as_deref().map(str::to_owned);
            }
            if let Err(limit) = self.follow_values(source, &written) {
                self.cut_short(source.node, limit);
            }
        }
        if let Err(limit) = self.budget.spend(Limit::Names, bytes_of_names(app)) {
            self.cut_short(app.manifest, limit);
            app.objects = Vec::new();
        }
        app.has_all_objects &= !written.is_empty()
            && (broken, unfollowed) == (self.broken.len(), self.unfollowed.len());
        // A path that is filled in from parameters may belong to a set that a selector drops.
        let is_filled_in = |path: &Text| path.node.text() != Some(path);
        let mut paths = app.sources.iter().filter_map(|source| source.path.as_ref());
        if !app.has_final_fields || !app.is_sure_to_exist && paths.any(is_filled_in) {
            self.broken.truncate(broken);
        }
    }

    /// Returns whether nothing was left out that this walk has not recorded for the source itself.
    fn follow_source(
        &mut self,
        source: &mut Source<'a>,
        objects: &mut Vec<Managed<'a>>,
    ) -> Result<bool, Limit> {
        if source.chart.is_some() || source.url.as_deref().is_some_and(|u| u.starts_with("oci:")) {
            source.content = Content::Helm;
            self.cannot_follow(source.node, Obstacle::Chart);
            return Ok(false);
        }
        if source.path.is_none() && source.node.at("ref").is_some() {
            source.content = Content::Reference;
            return Ok(true);
        }
        let Some(path) = source.path.clone() else { return Ok(false) };
        let Some(folder) = self.locate(source, &path, &path) else { return Ok(false) };
        if !self.files.has_folder(&folder) {
            self.report(path.node, Reference::SourcePath, folder);
            return Ok(false);
        }
        source.content = self.content_of(source, &folder);
        source.folder = Some(folder.clone());
        match (source.content, self.kustomization_in(&folder), self.files.chart(&folder)) {
            (Content::Directory, ..) => self.follow_directory(source, &folder, objects)?,
            (Content::Helm, _, Some(chart)) => self.follow_chart(source, chart, objects)?,
            (Content::Kustomize, Some(file), _) => {
                return self.follow_kustomization(source.node, file, objects);
            }
            (Content::Plugin, ..) => self.cannot_follow(source.node, Obstacle::Program),
            (Content::Helm, ..) if self.files.has_file(&tree::join(&folder, "Chart.yaml")) => {
                return Ok(false);
            }
            _ => self.report(path.node, Reference::SourceType, folder),
        }
        Ok(true)
    }

    /// Where `path`, from the root of `source`'s repository, lies in the tree.
    fn locate(&mut self, source: &Source<'a>, written: &Text<'a>, path: &str) -> Option<String> {
        let url = source.url.as_ref()?;
        let (node, obstacle) = match (url.known(), written.known(), self.origin.local_path(path)) {
            (None, ..) => (url.node, Obstacle::Placeholder),
            (Some(known), ..) if !self.origin.is_this_repository(known) => {
                (url.node, Obstacle::OtherRepository)
            }
            (_, None, _) => (written.node, Obstacle::Placeholder),
            (.., None) => (written.node, Obstacle::OutsideFolder),
            (.., local) => return local,
        };
        self.cannot_follow(node, obstacle);
        None
    }

    fn content_of(&self, source: &Source, folder: &str) -> Content {
        match source.tools().next() {
            Some("plugin") => Content::Plugin,
            Some("helm") => Content::Helm,
            Some("kustomize") => Content::Kustomize,
            None if self.kustomization_in(folder).is_some() => Content::Kustomize,
            None if self.files.has_file(&tree::join(folder, "Chart.yaml")) => Content::Helm,
            _ => Content::Directory,
        }
    }

    fn follow_directory(
        &mut self,
        source: &mut Source<'a>,
        folder: &str,
        objects: &mut Vec<Managed<'a>>,
    ) -> Result<(), Limit> {
        let mut globs = [None, None];
        for (key, glob) in ["directory.include", "directory.exclude"].into_iter().zip(&mut globs) {
            let written = source.node.node_and_text(key).filter(|(_, text)| !text.is_empty());
            let Some((node, pattern)) = written else { continue };
            if placeholder::is_templated(pattern) {
                self.cannot_follow(source.node, Obstacle::Placeholder);
                return Ok(());
            }
            *glob = self.glob(pattern, false)?;
            if glob.is_none() {
                self.cannot_follow(node, Obstacle::Pattern);
                return Ok(());
            }
        }
        let [include, exclude] = globs;
        let recurses = source.node.is_true_at("directory.recurse");
        let is_selected = |path: &&str| {
            let relative = path[folder.len()..].trim_start_matches('/');
            (recurses || !relative.contains('/'))
                && include.as_ref().is_none_or(|glob| glob.is_match(relative))
                && !exclude.as_ref().is_some_and(|glob| glob.is_match(relative))
        };
        let (mut has_jsonnet, mut has_unread) = (false, false);
        for path in self.paths_under(folder)?.filter(is_selected) {
            has_jsonnet |= path.ends_with(".jsonnet");
            if let Some(file) = self.files.get(path).filter(|_| !self.skipped.contains(path)) {
                self.add_objects(path, objects)?;
                source.manifest_files.push(file);
                has_unread |= file.is_past_limit();
            }
        }
        if has_jsonnet {
            self.cannot_follow(source.node, Obstacle::Program);
        }
        if has_unread {
            self.cannot_follow(source.node, Obstacle::TooLarge);
        }
        Ok(())
    }

    /// A chart's files without a placeholder are synced as they are. The rest is not seen.
    fn follow_chart(
        &mut self,
        source: &mut Source<'a>,
        chart: FileNode<'a>,
        objects: &mut Vec<Managed<'a>>,
    ) -> Result<(), Limit> {
        let in_chart = |name| tree::join(chart.file.folder(), name);
        source.value_files.extend(self.files.get(&in_chart("values.yaml")));
        let dependencies = chart.yaml.items_at("dependencies").len();
        self.budget.spend(Limit::Names, dependencies * size_of::<Pin>())?;
        let paths = self.paths_under(&in_chart("crds"))?;
        let paths = paths.chain(self.paths_under(&in_chart("templates"))?);
        let files: Vec<&File> = paths.filter_map(|path| self.files.get(path)).collect();
        for file in files.iter().filter(|file| !file.is_template) {
            self.add_objects(&file.path, objects)?;
        }
        if files.iter().any(|file| file.is_past_limit()) {
            self.cannot_follow(source.node, Obstacle::TooLarge);
        }
        if files.iter().any(|file| file.is_template)
            || chart.items_at("dependencies").next().is_some()
            || self.files.has_folder(&in_chart("charts"))
        {
            self.cannot_follow(source.node, Obstacle::Chart);
        }
        Ok(())
    }

    fn follow_values(&mut self, source: &mut Source<'a>, all: &[Source<'a>]) -> Result<(), Limit> {
        self.budget.spend(Limit::Steps, source.value_paths.len() * all.len())?;
        let may_be_missing = source.node.is_true_at("helm.ignoreMissingValueFiles");
        for written in source.value_paths.clone() {
            let Some((lender, path)) = self.values_path(source, all, &written) else { continue };
            let revision = lender.revision.as_deref().map(str::to_owned);
            if path.contains(['*', '?', '[']) {
                let Some(glob) = self.glob(&path, true)? else {
                    self.cannot_follow(written.node, Obstacle::Pattern);
                    continue;
                };
                let folder = tree::parent(path.split(['*', '?', '[']).next().unwrap_or_default());
                for path in self.paths_under(folder)?.filter(|path| glob.is_match(path)) {
                    self.budget.spend(Limit::Bytes, size_of::<&File>())?;
                    source.value_files.extend(self.files.get(path));
                }
            } else if self.files.has_file(&path) {
                source.value_files.extend(self.files.get(&path));
            } else if !may_be_missing {
                let reference = Reference::ValuesFile;
                self.broken.push(Broken { node: written.node, reference, path, revision });
            }
        }
        Ok(())
    }

    /// The source whose repository holds a values file, and the file's path in the tree.
    fn values_path<'s>(
        &mut self,
        source: &'s Source<'a>,
        all: &'s [Source<'a>],
        written: &Text<'a>,
    ) -> Option<(&'s Source<'a>, String)> {
        if written.contains("://") || written.contains("$ARGOCD_") {
            return None;
        }
        if let Some((name, path)) = written.strip_prefix('$').and_then(|rest| rest.split_once('/'))
        {
            let Some(lender) = all.iter().find(|other| other.node.text_at("ref") == Some(name))
            else {
                if written.known().is_some() {
                    self.report(written.node, Reference::SourceRef, name.to_owned());
                }
                return None;
            };
            return Some((lender, self.locate(lender, written, path)?));
        }
        let chart = source.folder.as_deref().filter(|folder| self.files.chart(folder).is_some())?;
        let from = if written.starts_with('/') { "" } else { &self.origin.repository_path(chart) };
        Some((source, self.locate(source, written, &format!("{from}/{}", &**written))?))
    }
}

/// What it takes to name each of an Application's objects and its file, as findings and plans do.
fn bytes_of_names(app: &App) -> usize {
    let of_object = |managed: &Managed| {
        let namespace = managed.namespace.as_deref().or(app.destination.namespace.as_deref());
        let Object { group, kind, .. } = managed.object;
        let place =
            [app.destination.cluster(), namespace.unwrap_or_default(), managed.object.path()];
        place.into_iter().chain([group, kind, &managed.name]).map(str::len).sum::<usize>()
    };
    app.objects.iter().map(of_object).sum()
}
