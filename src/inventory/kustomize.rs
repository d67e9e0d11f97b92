//! What a kustomization builds: which objects, under which names, and which of them it patches.

use std::borrow::Cow;

use super::walk::{Obstacle, Reference, Walk};
use super::{File, Held, Spot};
use crate::tree;
use crate::yaml::{self, Node};

pub const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MAX_DEPTH: usize = 64;
const MAX_OBJECTS: usize = 200_000;

pub fn is_kustomization(path: &str) -> bool {
    KUSTOMIZATION_NAMES.contains(&tree::file_name(path))
}

#[derive(Clone, Debug, Default)]
pub struct Build<'a> {
    pub objects: Vec<Held<'a>>,
    /// The kustomization's own file, then those that it lists as resources and patches.
    pub inputs: Vec<&'a File>,
    /// The folders of the kustomizations that it lists.
    pub bases: Vec<&'a str>,
    /// The remote bases and the charts that it pulls in at any depth, whose objects are not seen.
    pub unseen: Vec<Spot<'a>>,
    /// What its patches change. A component's apply to the kustomization that uses it.
    targets: Vec<Target>,
}

/// The objects that a patch may change. What is not named matches all.
#[derive(Clone, Debug, Default)]
struct Target {
    kind: Option<String>,
    name: Option<String>,
}

impl Target {
    fn new(kind: Option<&str>, name: Option<&str>) -> Self {
        let is_literal = |text: &&str| !text.contains(['*', '|', '(', '[', '+', '^', '$', '?']);
        let literal = |text: Option<&str>| text.filter(is_literal).map(str::to_owned);
        Self { kind: literal(kind), name: literal(name) }
    }

    fn selector(node: &Node) -> Self {
        Self::new(node.text_at("kind"), node.text_at("name"))
    }

    fn manifest(node: &Node) -> Self {
        Self::new(node.text_at("kind"), node.text_at("metadata.name"))
    }

    fn matches(&self, held: &Held) -> bool {
        self.kind.as_ref().is_none_or(|kind| kind == held.object.kind)
            && self.name.as_ref().is_none_or(|name| *name == held.name || name == held.object.name)
    }
}

impl<'a> Walk<'a, '_> {
    pub(super) fn kustomization_in(&self, folder: &str) -> Option<&'a File> {
        KUSTOMIZATION_NAMES.iter().find_map(|name| self.files.get(&tree::join(folder, name)))
    }

    pub(super) fn build_kustomizations(&mut self) {
        for file in self.files.iter().filter(|file| is_kustomization(&file.path)) {
            self.build(file, &mut Vec::new());
        }
    }

    /// Fills `builds` for `file`'s folder. `open` holds the folders that wait for this one.
    fn build(&mut self, file: &'a File, open: &mut Vec<&'a str>) {
        if self.builds.contains_key(file.folder()) {
            return;
        }
        let mut build = Build { inputs: vec![file], ..Build::default() };
        if let Some(root) = file.root() {
            open.push(file.folder());
            for key in ["resources", "bases", "components"] {
                for entry in root.items_at(key) {
                    self.add_resource(&mut build, entry, key == "components", open);
                }
            }
            open.pop();
            for generator in root.items_at("helmCharts").chain(root.items_at("generators")) {
                self.cannot_follow(generator, Obstacle::Chart);
                build.unseen.push(generator);
            }
            self.check_data_files(root);
            build.targets.extend(self.patch_targets(root, &mut build.inputs));
            self.patch(&mut build.objects, &build.targets);
            rename(&mut build.objects, root);
        }
        self.builds.insert(file.folder(), build);
    }

    fn add_resource(
        &mut self,
        build: &mut Build<'a>,
        entry: Spot<'a>,
        is_component: bool,
        open: &mut Vec<&'a str>,
    ) {
        let Some(path) = self.entry_path(entry) else {
            return build.unseen.push(entry);
        };
        if self.files.has_file(&path) {
            build.inputs.extend(self.files.get(&path));
            return build.objects.extend(self.objects_in(&path).iter().map(Held::from));
        }
        match self.kustomization_in(&path) {
            None => self.report(entry, Reference::KustomizeBase, path),
            Some(_) if open.contains(&path.as_str()) => {
                self.report(entry, Reference::KustomizeCycle, path);
            }
            Some(_) if open.len() > MAX_DEPTH || build.objects.len() > MAX_OBJECTS => {
                self.cannot_follow(entry, Obstacle::TooLarge);
                build.unseen.push(entry);
            }
            Some(file) => {
                self.build(file, open);
                build.bases.push(file.folder());
                let base = &self.builds[file.folder()];
                build.objects.extend_from_slice(&base.objects);
                build.unseen.extend(base.unseen.iter().take(MAX_DEPTH));
                if is_component {
                    build.targets.extend(base.targets.iter().take(MAX_OBJECTS).cloned());
                }
            }
        }
    }

    /// The existing file or folder that an entry names. Anything else is recorded.
    fn entry_path(&mut self, entry: Spot<'a>) -> Option<String> {
        self.existing(entry, entry.text()?)
    }

    fn existing(&mut self, entry: Spot<'a>, written: &str) -> Option<String> {
        let Some(path) = tree::resolve(entry.file.folder(), written) else {
            self.cannot_follow(entry, Obstacle::OutsideFolder);
            return None;
        };
        if self.files.has_file(&path) || self.files.has_folder(&path) {
            return Some(path);
        }
        if written.contains("{{") || written.contains("${") {
            self.cannot_follow(entry, Obstacle::Placeholder);
        } else if is_remote(written) {
            self.cannot_follow(entry, Obstacle::OtherRepository);
        } else {
            self.report(entry, Reference::KustomizeEntry, path);
        }
        None
    }

    fn check_data_files(&mut self, root: Spot<'a>) {
        let generators =
            root.items_at("configMapGenerator").chain(root.items_at("secretGenerator"));
        let data = generators.flat_map(|spot| spot.items_at("files").chain(spot.items_at("envs")));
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
    fn patch_targets(&mut self, root: Spot<'a>, inputs: &mut Vec<&'a File>) -> Vec<Target> {
        let mut targets = Vec::new();
        let keys = ["patches", "patchesJson6902", "patchesStrategicMerge", "replacements"];
        for patch in keys.iter().flat_map(|key| root.items_at(key)) {
            let is_inline = |text: &&str| text.contains(": ");
            let inline = patch.text_at("patch").or(patch.text().filter(is_inline));
            let path = patch.at("path").or(Some(patch).filter(|_| inline.is_none()));
            let file = path.and_then(|path| self.entry_path(path)).and_then(|p| self.files.get(&p));
            inputs.extend(file);
            self.patch_files.extend(file.map(|file| file.path.as_str()));
            if let Some(target) = patch.at("target") {
                targets.push(Target::selector(target.node));
            } else if patch.at("targets").is_some() {
                let selectors = patch.items_at("targets").filter_map(|target| target.at("select"));
                targets.extend(selectors.map(|selector| Target::selector(selector.node)));
            } else if let Some(file) = file {
                targets.extend(file.roots().map(|root| Target::manifest(root.node)));
            } else if let Some(Ok(documents)) = inline.map(yaml::parse) {
                targets.extend(documents.iter().map(Target::manifest));
            }
        }
        if root.items_at("transformers").chain(root.items_at("vars")).next().is_some() {
            targets.push(Target::default());
        }
        targets
    }

    fn patch(&mut self, objects: &mut [Held<'a>], targets: &[Target]) {
        for held in objects.iter_mut().filter(|held| targets.iter().any(|t| t.matches(held))) {
            held.is_patched = true;
            self.patched.insert(held.object.id);
        }
    }

    /// Applies an Application's own `kustomize` block to what its folder builds.
    pub(super) fn adjust(&mut self, objects: &mut [Held<'a>], options: Spot<'a>) {
        let targets: Vec<Target> = (options.items_at("patches"))
            .chain(options.items_at("components"))
            .map(|patch| patch.at("target").map(|t| Target::selector(t.node)).unwrap_or_default())
            .collect();
        self.patch(objects, &targets);
        rename(objects, options);
    }
}

fn rename<'a>(objects: &mut [Held<'a>], options: Spot<'a>) {
    let affix = |key| options.text_at(key).unwrap_or_default();
    let (prefix, suffix) = (affix("namePrefix"), affix("nameSuffix"));
    let namespace = options.text_at("namespace").map(Cow::from);
    for held in objects {
        let kind = held.object.kind;
        match (&namespace, kind) {
            (Some(namespace), "Namespace") => held.name = namespace.clone(),
            (Some(namespace), _) => held.namespace = Some(namespace.clone()),
            (None, _) => {}
        }
        let keeps_name = matches!(kind, "Namespace" | "CustomResourceDefinition" | "APIService");
        if !keeps_name && (prefix, suffix) != ("", "") {
            held.name = format!("{prefix}{}{suffix}", held.name).into();
        }
    }
}

/// Whether Kustomize would fetch an entry that is no local path.
pub(super) fn is_remote(entry: &str) -> bool {
    let first = entry.split('/').next().unwrap_or_default();
    let is_host = entry.contains('/') && !first.starts_with('.') && first.contains('.');
    is_host || first.contains([':', '@']) || entry.contains("?ref=")
}
