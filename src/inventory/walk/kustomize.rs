//! What a kustomization builds: which objects, under which names, and which of them it patches.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::Walk;
use crate::inventory::budget::Limit;
use crate::inventory::{
    File, FileNode, KUSTOMIZATION_NAMES, Managed, Obstacle, Reference, Source, is_kustomization,
};
use crate::placeholder;
use crate::tree;
use crate::url::is_remote_base;
use crate::yaml::{self, Node};

/// How many of a base's unseen entries its users inherit. One already shows that objects are missing.
const MAX_INHERITED_UNSEEN: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Build<'a> {
    pub objects: Vec<Managed<'a>>,
    /// The kustomization's own file, then those that it lists as resources and patches.
    pub inputs: Vec<&'a File>,
    /// The folders of the kustomizations that it lists.
    pub bases: Vec<&'a str>,
    /// The remote bases and the charts that it pulls in at any depth, whose objects are not seen.
    pub unseen: Vec<FileNode<'a>>,
    /// Whether it or a base does more than list manifests and give them a namespace.
    transforms: bool,
    /// What its patches change. A component's apply to the kustomization that uses it.
    targets: Vec<PatchTarget>,
}

/// The objects that a patch may change. What is not named matches all.
#[derive(Clone, Debug, Default)]
struct PatchTarget {
    kind: Option<Arc<str>>,
    name: Option<Arc<str>>,
}

impl PatchTarget {
    fn new(kind: Option<&str>, name: Option<&str>) -> Self {
        let is_literal = |text: &&str| !text.contains(['*', '|', '(', '[', '+', '^', '$', '?']);
        let literal = |text: Option<&str>| text.filter(is_literal).map(Arc::from);
        Self { kind: literal(kind), name: literal(name) }
    }

    fn selector(node: &Node) -> Self {
        Self::new(node.text_at("kind"), node.text_at("name"))
    }

    fn manifest(node: &Node) -> Self {
        Self::new(node.text_at("kind"), node.text_at("metadata.name"))
    }

    fn matches(&self, managed: &Managed) -> bool {
        let is_its_name = |name: &str| name == managed.name || name == managed.object.name;
        self.kind.as_deref().is_none_or(|kind| kind == managed.object.kind)
            && self.name.as_deref().is_none_or(is_its_name)
    }
}

impl<'a> Walk<'a, '_> {
    pub(super) fn kustomization_in(&self, folder: &str) -> Option<&'a File> {
        KUSTOMIZATION_NAMES.iter().find_map(|name| self.files.get(&tree::join(folder, name)))
    }

    /// Whether the built-in reading of a Kustomize source gives what kustomize would.
    pub(super) fn builds_plainly(&self, source: &Source) -> bool {
        let build = source.folder.as_deref().and_then(|folder| self.builds.get(folder));
        build.is_some_and(|build| !build.transforms) && source.tools().next().is_none()
    }

    pub fn build_kustomizations(&mut self) {
        for file in self.files.iter().filter(|file| is_kustomization(&file.path)) {
            self.build(file, &mut Vec::new());
        }
    }

    /// Fills `builds` for `file`'s folder. `ancestors` are the kustomizations that include this one.
    fn build(&mut self, file: &'a File, ancestors: &mut Vec<&'a str>) {
        if self.builds.contains_key(file.folder()) {
            return;
        }
        let mut build = Build { inputs: vec![file], ..Build::default() };
        if let Some(root) = file.root() {
            let is_plain =
                |key| ["apiVersion", "kind", "resources", "bases", "namespace"].contains(&key);
            build.transforms = !root.yaml.entries().iter().all(|entry| is_plain(entry.name()));
            ancestors.push(file.folder());
            for key in ["resources", "bases", "components"] {
                let is_component = key == "components";
                for entry in root.items_at(key) {
                    let added = self.add_resource(&mut build, entry, is_component, ancestors);
                    if let Err(limit) = added {
                        self.cut_short(entry, limit);
                        build.unseen.push(entry);
                    }
                }
            }
            ancestors.pop();
            for generator in root.items_at("helmCharts").chain(root.items_at("generators")) {
                self.cannot_follow(generator, Obstacle::Chart);
                build.unseen.push(generator);
            }
            self.check_data_files(root);
            build.targets.extend(self.patch_targets(root, &mut build.inputs));
            if let Err(limit) = self.transform(&mut build.objects, &build.targets, root) {
                self.cut_short(root, limit);
                build.unseen.push(root);
                build.objects.clear();
            }
        }
        self.builds.insert(file.folder(), build);
    }

    fn add_resource(
        &mut self,
        build: &mut Build<'a>,
        entry: FileNode<'a>,
        is_component: bool,
        ancestors: &mut Vec<&'a str>,
    ) -> Result<(), Limit> {
        let Some(path) = self.entry_path(entry) else {
            build.unseen.push(entry);
            return Ok(());
        };
        let listed = self.files.get(&path).or_else(|| self.kustomization_in(&path));
        if listed.is_some_and(File::is_past_limit) {
            self.cannot_follow(entry, Obstacle::TooLarge);
            build.unseen.push(entry);
        }
        if self.files.has_file(&path) {
            build.inputs.extend(listed);
            return self.add_objects(&path, &mut build.objects);
        }
        match listed {
            None => self.report(entry, Reference::KustomizeBase, path),
            Some(_) if ancestors.contains(&path.as_str()) => {
                self.report(entry, Reference::KustomizeCycle, path);
            }
            Some(_) if ancestors.len() > Limit::Nesting.size() => return Err(Limit::Nesting),
            Some(file) => {
                self.build(file, ancestors);
                build.bases.push(file.folder());
                let base = &self.builds[file.folder()];
                let unseen = &base.unseen[..base.unseen.len().min(MAX_INHERITED_UNSEEN)];
                let targets = if is_component { &base.targets[..] } else { &[] };
                self.budget.spend(Limit::Bytes, size_of_val(unseen) + size_of_val(targets))?;
                self.copy_objects(base, &mut build.objects)?;
                build.transforms |= base.transforms;
                build.unseen.extend(unseen);
                build.targets.extend_from_slice(targets);
            }
        }
        Ok(())
    }

    fn copy_objects(&self, build: &Build<'a>, to: &mut Vec<Managed<'a>>) -> Result<(), Limit> {
        self.budget.spend(Limit::Objects, build.objects.len())?;
        self.budget.spend(Limit::Bytes, build.objects.iter().map(|it| it.name.len()).sum())?;
        to.extend_from_slice(&build.objects);
        Ok(())
    }

    /// The existing file or folder that an entry names. Anything else is recorded.
    fn entry_path(&mut self, entry: FileNode<'a>) -> Option<String> {
        self.existing(entry, entry.text()?)
    }

    fn existing(&mut self, entry: FileNode<'a>, written: &str) -> Option<String> {
        let Some(path) = tree::resolve(entry.file.folder(), written) else {
            self.cannot_follow(entry, Obstacle::OutsideFolder);
            return None;
        };
        if self.files.has_file(&path) || self.files.has_folder(&path) {
            return Some(path);
        }
        if placeholder::in_path(written) {
            self.cannot_follow(entry, Obstacle::Placeholder);
        } else if is_remote_base(written) {
            self.cannot_follow(entry, Obstacle::OtherRepository);
        } else {
            self.report(entry, Reference::KustomizeEntry, path);
        }
        None
    }

    fn check_data_files(&mut self, root: FileNode<'a>) {
        let generators =
            root.items_at("configMapGenerator").chain(root.items_at("secretGenerator"));
        let data = generators.flat_map(|node| node.items_at("files").chain(node.items_at("envs")));
        let values = root.items_at("helmCharts").flat_map(|chart| {
            chart.at("valuesFile").into_iter().chain(chart.items_at("additionalValuesFiles"))
        });
        for entry in data.chain(values).chain(root.items_at("configurations")) {
            // A generator's file may be written `key=path`.
            if let Some(written) = entry.text().and_then(|text| text.rsplit('=').next())
                && let Some(path) = self.existing(entry, written)
            {
                self.data_files.insert(path);
            }
        }
    }

    /// What the patches, replacements and transformers of a kustomization may change.
    fn patch_targets(
        &mut self,
        root: FileNode<'a>,
        inputs: &mut Vec<&'a File>,
    ) -> Vec<PatchTarget> {
        let (mut targets, mut files) = (Vec::new(), HashSet::new());
        let keys = ["patches", "patchesJson6902", "patchesStrategicMerge", "replacements"];
        for patch in keys.iter().flat_map(|key| root.items_at(key)) {
            let is_inline = |text: &&str| text.contains(": ");
            let inline = patch.text_at("patch").or(patch.text().filter(is_inline));
            let path = patch.at("path").or(Some(patch).filter(|_| inline.is_none()));
            let file = path.and_then(|path| self.entry_path(path)).and_then(|p| self.files.get(&p));
            inputs.extend(file);
            self.patch_files.extend(file.map(|file| file.path.as_str()));
            if let Some(target) = patch.at("target") {
                targets.push(PatchTarget::selector(target.yaml));
            } else if patch.at("targets").is_some() {
                let selectors = patch.items_at("targets").filter_map(|target| target.at("select"));
                targets.extend(selectors.map(|selector| PatchTarget::selector(selector.yaml)));
            } else if let Some(file) = file {
                // A file that is listed again selects nothing new.
                let roots = files.insert(&file.path).then(|| file.roots()).into_iter().flatten();
                targets.extend(roots.map(|root| PatchTarget::manifest(root.yaml)));
            } else if let Some(parsed) = inline.map(yaml::parse_embedded) {
                match parsed {
                    Ok(documents) => targets.extend(documents.iter().map(PatchTarget::manifest)),
                    Err(error) => targets.extend(error.is_limit.then(PatchTarget::default)),
                }
            }
        }
        if root.items_at("transformers").chain(root.items_at("vars")).next().is_some() {
            targets.push(PatchTarget::default());
        }
        targets
    }

    /// Marks what `targets` select as patched, and applies the names and the namespace of `options`.
    fn transform(
        &mut self,
        objects: &mut [Managed<'a>],
        targets: &[PatchTarget],
        options: FileNode<'a>,
    ) -> Result<(), Limit> {
        let affixes =
            ["namePrefix", "nameSuffix"].map(|key| options.text_at(key).map_or(0, str::len));
        self.budget.spend(Limit::Steps, objects.len().saturating_mul(targets.len()))?;
        self.budget.spend(Limit::Bytes, objects.len().saturating_mul(affixes.iter().sum()))?;
        let is_target = |managed: &Managed| targets.iter().any(|target| target.matches(managed));
        for managed in objects.iter_mut().filter(|managed| is_target(managed)) {
            managed.is_patched = true;
            self.patched.insert(managed.object.id);
        }
        rename(objects, options);
        Ok(())
    }

    /// Adds what a source's folder builds, with the Application's own `kustomize` block applied.
    /// Returns whether that is all that it builds.
    pub(super) fn follow_kustomization(
        &mut self,
        source: FileNode<'a>,
        file: &'a File,
        to: &mut Vec<Managed<'a>>,
    ) -> Result<bool, Limit> {
        if file.is_past_limit() {
            self.cannot_follow(source, Obstacle::TooLarge);
        }
        let build = &self.builds[file.folder()];
        let (mut objects, has_all_objects) = (Vec::new(), build.unseen.is_empty());
        self.copy_objects(build, &mut objects)?;
        if let Some(options) = source.at("kustomize") {
            let patches = options.items_at("patches").chain(options.items_at("components"));
            let target = |patch: FileNode| Some(PatchTarget::selector(patch.at("target")?.yaml));
            let targets: Vec<_> = patches.map(|patch| target(patch).unwrap_or_default()).collect();
            self.budget.spend(Limit::Steps, targets.len())?;
            self.transform(&mut objects, &targets, options)?;
        }
        to.append(&mut objects);
        Ok(has_all_objects)
    }
}

fn rename<'a>(objects: &mut [Managed<'a>], options: FileNode<'a>) {
    let affix = |key| options.text_at(key).unwrap_or_default();
    let (prefix, suffix) = (affix("namePrefix"), affix("nameSuffix"));
    let namespace = options.text_at("namespace").map(Cow::from);
    for managed in objects {
        let kind = managed.object.kind;
        match (&namespace, kind) {
            (Some(namespace), "Namespace") => managed.name = namespace.clone(),
            (Some(namespace), _) => managed.namespace = Some(namespace.clone()),
            (None, _) => {}
        }
        let keeps_name = matches!(kind, "Namespace" | "CustomResourceDefinition" | "APIService");
        if !keeps_name && (prefix, suffix) != ("", "") {
            managed.name = format!("{prefix}{}{suffix}", managed.name).into();
        }
    }
}
