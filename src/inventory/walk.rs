//! Follows each Application's sources to the objects that it holds.

use std::collections::{HashMap, HashSet};

use globset::{GlobBuilder, GlobMatcher};
use serde::Serialize;

use super::generators::Parameters;
use super::{
    ARGO_GROUP, App, Build, Content, File, Files, Held, Object, Origin, Source, Spot, Text,
};
use crate::tree;

/// A reference to something that is not in the tree.
#[derive(Clone, Debug)]
pub struct Broken<'a> {
    pub spot: Spot<'a>,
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
    pub spot: Spot<'a>,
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
    TooLarge,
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
}

/// A glob in which `*` crosses `/`, as in most of Argo CD, unless it `stops_at_slash`.
pub fn glob(pattern: &str, stops_at_slash: bool) -> Option<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(stops_at_slash).build().ok()?;
    Some(glob.compile_matcher())
}

impl<'a, 'w> Walk<'a, 'w> {
    pub fn new(files: &'a Files, origin: &'w Origin, objects: &'w [Object<'a>]) -> Self {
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
        }
    }

    pub fn objects_in(&self, path: &str) -> &'w [Object<'a>] {
        let rest = &self.objects[self.objects.partition_point(|object| object.path() < path)..];
        &rest[..rest.partition_point(|object| object.path() == path)]
    }

    pub fn report(&mut self, spot: Spot<'a>, reference: Reference, path: String) {
        self.broken.push(Broken { spot, reference, path, revision: None });
    }

    pub fn cannot_follow(&mut self, spot: Spot<'a>, obstacle: Obstacle) {
        self.unfollowed.push(Unfollowed { spot, obstacle });
    }

    pub fn apps(&mut self, objects: &[Object<'a>]) -> Vec<App<'a>> {
        let mut apps = Vec::new();
        for &object in objects.iter().filter(|object| object.group == ARGO_GROUP) {
            let mut parameters = Parameters::exact();
            parameters.is_exact = !self.patched.contains(&object.id)
                && object.root.at("spec.templatePatch").is_none();
            match (object.kind, object.root.at("spec.template")) {
                ("Application", _) => apps.push(App::read(object, object.root, &parameters)),
                ("ApplicationSet", Some(template)) => {
                    for generator in object.root.items_at("spec.generators") {
                        let sets = self.generate(generator, &parameters);
                        apps.extend(sets.iter().map(|set| App::read(object, template, set)));
                    }
                }
                _ => {}
            }
        }
        apps.iter_mut().for_each(|app| self.follow(app));
        apps
    }

    fn follow(&mut self, app: &mut App<'a>) {
        let (broken, unfollowed) = (self.broken.len(), self.unfollowed.len());
        let written = app.sources.clone();
        for source in &mut app.sources {
            let first = self.broken.len();
            app.is_complete &= self.follow_source(source, &mut app.holds);
            for broken in &mut self.broken[first..] {
                broken.revision = source.revision.as_deref().map(str::to_owned);
            }
            self.follow_values(source, &written);
        }
        app.is_complete &= !written.is_empty()
            && (broken, unfollowed) == (self.broken.len(), self.unfollowed.len());
        // A path that is filled in from parameters may belong to a set that a selector drops.
        let is_filled_in = |path: &Text| path.spot.text() != Some(path);
        let mut paths = app.sources.iter().filter_map(|source| source.path.as_ref());
        if !app.is_exact || !app.is_sure && paths.any(is_filled_in) {
            self.broken.truncate(broken);
        }
    }

    /// Returns whether nothing was left out that this walk has not recorded for the source itself.
    fn follow_source(&mut self, source: &mut Source<'a>, holds: &mut Vec<Held<'a>>) -> bool {
        if source.chart.is_some() || source.url.as_deref().is_some_and(|u| u.starts_with("oci:")) {
            source.content = Content::Helm;
            self.cannot_follow(source.spot, Obstacle::Chart);
            return false;
        }
        if source.path.is_none() && source.spot.at("ref").is_some() {
            source.content = Content::Reference;
            return true;
        }
        let Some(path) = source.path.clone() else { return false };
        let Some(folder) = self.locate(source, &path, &path) else { return false };
        if !self.files.has_folder(&folder) {
            self.report(path.spot, Reference::SourcePath, folder);
            return false;
        }
        source.content = self.content_of(source, &folder);
        source.folder = Some(folder.clone());
        match (source.content, self.kustomization_in(&folder), self.files.chart(&folder)) {
            (Content::Directory, ..) => self.follow_directory(source, &folder, holds),
            (Content::Helm, _, Some(chart)) => self.follow_chart(source, chart, holds),
            (Content::Kustomize, Some(file), _) => {
                let build = &self.builds[file.folder()];
                let (first, is_complete) = (holds.len(), build.unseen.is_empty());
                holds.extend_from_slice(&build.objects);
                if let Some(options) = source.spot.at("kustomize") {
                    self.adjust(&mut holds[first..], options);
                }
                return is_complete;
            }
            (Content::Plugin, ..) => self.cannot_follow(source.spot, Obstacle::Program),
            (Content::Helm, ..) if self.files.has_file(&tree::join(&folder, "Chart.yaml")) => {
                return false;
            }
            _ => self.report(path.spot, Reference::SourceType, folder),
        }
        true
    }

    /// Where `path`, from the root of `source`'s repository, lies in the tree.
    fn locate(&mut self, source: &Source<'a>, written: &Text<'a>, path: &str) -> Option<String> {
        let url = source.url.as_ref()?;
        let (spot, obstacle) = match (url.known(), written.known(), self.origin.local_path(path)) {
            (None, ..) => (url.spot, Obstacle::Placeholder),
            (Some(known), ..) if !self.origin.is_this_repository(known) => {
                (url.spot, Obstacle::OtherRepository)
            }
            (_, None, _) => (written.spot, Obstacle::Placeholder),
            (.., None) => (written.spot, Obstacle::OutsideFolder),
            (.., local) => return local,
        };
        self.cannot_follow(spot, obstacle);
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
        holds: &mut Vec<Held<'a>>,
    ) {
        let pattern = |key| source.spot.text_at(key).filter(|text| !text.is_empty());
        let patterns = [pattern("directory.include"), pattern("directory.exclude")];
        if patterns.iter().flatten().any(|pattern| pattern.contains("{{")) {
            return self.cannot_follow(source.spot, Obstacle::Placeholder);
        }
        let [include, exclude] = patterns.map(|pattern| pattern.map(|text| glob(text, false)));
        let recurses = source.spot.is_true_at("directory.recurse");
        for (path, _) in tree::under(&self.files.tree, folder) {
            let relative = path[folder.len()..].trim_start_matches('/');
            let matches =
                |glob: &Option<GlobMatcher>| glob.as_ref().is_some_and(|g| g.is_match(relative));
            let is_selected = (recurses || !relative.contains('/'))
                && include.as_ref().is_none_or(matches)
                && !exclude.as_ref().is_some_and(matches);
            match self.files.get(path) {
                _ if !is_selected => {}
                Some(file) if !file.text.contains("+argocd:skip-file-rendering") => {
                    source.manifest_files.push(file);
                    holds.extend(self.objects_in(path).iter().map(Held::from));
                }
                _ if path.ends_with(".jsonnet") => {
                    self.cannot_follow(source.spot, Obstacle::Program)
                }
                _ => {}
            }
        }
    }

    /// A chart's files without a placeholder are synced as they are. The rest is not seen.
    fn follow_chart(
        &mut self,
        source: &mut Source<'a>,
        chart: Spot<'a>,
        holds: &mut Vec<Held<'a>>,
    ) {
        let in_chart = |name| tree::join(chart.file.folder(), name);
        source.value_files.extend(self.files.get(&in_chart("values.yaml")));
        let files: Vec<&File> = self
            .files
            .under(&in_chart("crds"))
            .chain(self.files.under(&in_chart("templates")))
            .collect();
        holds.extend(files.iter().flat_map(|file| self.objects_in(&file.path)).map(Held::from));
        if files.iter().any(|file| file.is_template)
            || chart.items_at("dependencies").next().is_some()
            || self.files.has_folder(&in_chart("charts"))
        {
            self.cannot_follow(source.spot, Obstacle::Chart);
        }
    }

    fn follow_values(&mut self, source: &mut Source<'a>, all: &[Source<'a>]) {
        let may_be_missing = source.spot.is_true_at("helm.ignoreMissingValueFiles");
        for written in source.value_paths.clone() {
            let Some((lender, path)) = self.values_path(source, all, &written) else { continue };
            let revision = lender.revision.as_deref().map(str::to_owned);
            if path.contains(['*', '?', '[']) {
                let matcher = glob(&path, true);
                let folder = tree::parent(path.split(['*', '?', '[']).next().unwrap_or_default());
                let files = self.files.under(folder);
                let matches =
                    |file: &&File| matcher.as_ref().is_some_and(|m| m.is_match(&file.path));
                source.value_files.extend(files.filter(matches));
            } else if self.files.has_file(&path) {
                source.value_files.extend(self.files.get(&path));
            } else if !may_be_missing {
                let reference = Reference::ValuesFile;
                self.broken.push(Broken { spot: written.spot, reference, path, revision });
            }
        }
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
            let Some(lender) = all.iter().find(|other| other.spot.text_at("ref") == Some(name))
            else {
                if written.known().is_some() {
                    self.report(written.spot, Reference::SourceRef, name.to_owned());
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
