//! The repository as the rules see it: its inventory, and what several of them need to know.

use std::collections::HashSet;
use std::ops::Deref;

use itertools::Itertools;
use rayon::prelude::*;

use super::facts::FACTS;
use super::patch_words::PatchWords;
use super::{Context, Severity};
use crate::catalog::{Series, Version};
use crate::inventory::crossplane::{CHARTS, PACKAGE_GROUP};
use crate::inventory::kinds::Kinds;
use crate::inventory::{Composites, Content, File, FileNode, IN_CLUSTER, Inventory, Object, Pin};
use crate::placeholder;
use crate::spec::Spec;

/// The Applications and objects of all installations together. Rules go through each installation,
/// and any number of roots may lead to the same Applications.
const MAX_COMPARED: usize = 5_000_000;

pub struct Subject<'a> {
    inventory: &'a Inventory<'a>,
    pub context: &'a Context,
    pub kinds: Kinds<'a>,
    pub patch_words: PatchWords<'a>,
    pub composites: Composites<'a>,
    /// The apps under each root that one Argo CD runs. Two roots may be alternatives.
    pub installations: Vec<Vec<usize>>,
    /// The root from which on `installations` lacks them, because there is too much to compare.
    pub first_uncompared_root: Option<usize>,
    /// The text of every file that may contain a manifest, by its path.
    texts: Vec<(&'a str, &'a str)>,
    /// The groups and kinds of manifests that lie where they cannot be read as objects.
    hidden: HashSet<(&'a str, &'a str)>,
    kustomized_files: HashSet<&'a str>,
}

impl<'a> Deref for Subject<'a> {
    type Target = Inventory<'a>;

    fn deref(&self) -> &Self::Target {
        self.inventory
    }
}

impl<'a> Subject<'a> {
    pub fn new(inventory: &'a Inventory<'a>, context: &'a Context) -> Self {
        let files = inventory.files;
        let scripts = files.tree.iter().filter(|(path, _)| FACTS.script_endings.any_ends(path));
        let texts: Vec<(&str, &str)> = (files.iter().map(|file| (&*file.path, &*file.text)))
            .chain(scripts.filter_map(|(path, bytes)| Some((&**path, str::from_utf8(bytes).ok()?))))
            .collect();
        // A template hides nothing once it has been rendered with its real values.
        let rendered = inventory.rendered_files.iter().filter(|file| !file.is_guess());
        let rendered: HashSet<&str> = rendered.map(|file| file.path.as_str()).collect();
        let is_seen = |path| rendered.contains(path) && files.is_in_chart(path);
        let unseen = texts.par_iter().filter(|(path, _)| !is_seen(*path));
        let hidden = unseen.flat_map_iter(|&(path, text)| {
            embedded_kinds(text, files.get(path).is_some_and(|file| !file.documents.is_empty()))
        });
        let resources = inventory.builds.values().flat_map(|build| &build.inputs);
        let (installations, first_uncompared_root) = installations(inventory);
        Self {
            inventory,
            context,
            kinds: Kinds::new(inventory, &context.crds),
            patch_words: PatchWords::of(inventory),
            composites: inventory.composites(),
            installations,
            first_uncompared_root,
            hidden: hidden.collect(),
            kustomized_files: resources.map(|file| file.path.as_str()).collect(),
            texts,
        }
    }

    /// The spec, in a repository that has a valid one.
    pub fn spec(&self) -> Option<&'a Spec> {
        self.context.spec.as_ref()
    }

    /// Whether `file` is a kustomization, or a resource or a patch of one.
    pub fn is_kustomized(&self, file: &File) -> bool {
        self.kustomized_files.contains(file.path.as_str())
    }

    pub fn is_synced(&self, object: &Object) -> bool {
        self.managers(object).next().is_some()
    }

    /// The namespaces that `object` ends up in. Empty where they cannot be told.
    pub fn namespaces_of(&self, object: &Object<'a>) -> Vec<&'a str> {
        let managers = self.inventory.managers(object);
        let mut namespaces: Vec<&str> =
            managers.map(|(app, managed)| self.identity(app, managed).namespace).collect();
        if namespaces.is_empty() && !self.is_kustomized(object.root.file) {
            namespaces.extend(object.namespace);
        }
        if namespaces.iter().any(|name| name.is_empty() || placeholder::in_name(name)) {
            namespaces.clear();
        }
        namespaces
    }

    /// Whether a template, a script or another object may create an object of this kind.
    pub fn may_hide(&self, group: &str, kind: &str) -> bool {
        self.hidden.contains(&(group, kind)) || self.hidden.contains(&("?", kind))
    }

    /// The files that contain `text` anywhere.
    pub fn files_mentioning<'s>(&'s self, text: &'s str) -> impl Iterator<Item = &'a str> + 's {
        self.texts.iter().filter(move |(_, content)| content.contains(text)).map(|(path, _)| *path)
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.files_mentioning(text).next().is_some()
    }

    /// How bad it is that `user` needs something that is not here. People create some things by
    /// hand, so it is an error only in a repository that is seen to keep such things.
    pub fn severity_of_absence(&self, user: &Object, keeps_others: bool) -> Severity {
        Severity::error_if(self.is_synced(user) && (keeps_others || self.context.spec.is_some()))
    }

    /// Like [`Self::severity_of_absence`], for what a Configuration package may bring along.
    pub fn severity_of_absent_package(&self, user: &Object, keeps_others: bool) -> Severity {
        let severity = self.severity_of_absence(user, keeps_others);
        if self.has_configuration() { Severity::Warning } else { severity }
    }

    pub fn has_configuration(&self) -> bool {
        self.may_hide(PACKAGE_GROUP, "Configuration")
            || self.of_kind(PACKAGE_GROUP, "Configuration").next().is_some()
    }

    /// Whether Argo CD may hand a plain folder to a plugin that claims it.
    pub fn has_plugins(&self) -> bool {
        self.mentions("ConfigManagementPlugin")
            || self.mentions("  cmp:")
            || self.sources().any(|source| source.content == Content::Plugin)
    }

    /// Whether Argo CD is told how to judge an Application's health, so that waves wait for it.
    pub fn awaits_applications(&self) -> bool {
        ["health.argoproj.io_Application", "argoproj.io/Application", "resourceHealthChecks"]
            .iter()
            .any(|key| self.mentions(key))
    }

    /// Each value that the repository gives to a key of `argocd-cm`, directly or through the chart.
    pub fn argocd_setting(&self, key: &str) -> Vec<FileNode<'a>> {
        let config_maps = self
            .objects_and_patches()
            .filter(|object| object.is("", "ConfigMap") && object.name == "argocd-cm");
        let values = (self.files.iter().filter_map(File::root))
            .chain(self.sources().filter_map(|source| source.node.at("helm.valuesObject")))
            .filter_map(|root| root.at("configs.cm").or(root.at("argo-cd.configs.cm")));
        let maps = config_maps.filter_map(|object| object.root.at("data")).chain(values);
        maps.filter_map(|map| map.get(key)).collect()
    }

    /// Crossplane's major version, if every pin of it names the same.
    pub fn crossplane_major(&self) -> Option<u64> {
        let pins = self.pins.iter().filter(|pin| CHARTS.contains(&pin.name));
        pins.map(|pin| Version::new(pin.version).numbers().next()).all_equal_value().ok()?
    }

    /// Each pin of Argo CD, with the series that it installs.
    pub fn argocd_pins(&self) -> impl Iterator<Item = (&Pin<'a>, Series)> {
        self.pins.iter().filter_map(|pin| Some((pin, pin.argocd_series()?)))
    }
}

/// Applications that are sent to another cluster belong to that cluster's own Argo CD.
///
/// Also returns the first root that [`MAX_COMPARED`] leaves out.
fn installations(inventory: &Inventory) -> (Vec<Vec<usize>>, Option<usize>) {
    let apps = &inventory.apps;
    let is_local = |app: usize| apps[app].destination.cluster() == IN_CLUSTER;
    let remote = (0..apps.len()).filter(|&app| !is_local(app) && !apps[app].children.is_empty());
    // The Applications of one ApplicationSet come and go together.
    let roots = inventory.roots();
    let tops = roots.chunk_by(|&a, &b| apps[a].object.id == apps[b].object.id).map(<[_]>::to_vec);
    let members = tops.chain(remote.map(|app| apps[app].children.clone()));
    let (mut installations, mut size) = (Vec::new(), 0);
    for top in members {
        let reached = inventory.reach_through(top.iter().copied(), is_local);
        size += reached.iter().map(|&app| 1 + apps[app].objects.len()).sum::<usize>();
        if size > MAX_COMPARED {
            return (installations, top.first().copied());
        }
        installations.push(reached.into_iter().collect());
    }
    (installations, None)
}

/// The group (`?` if it is not plain) and kind of each manifest in `text`. Those at the top of a
/// parsed file are objects already.
fn embedded_kinds(text: &str, is_parsed: bool) -> Vec<(&str, &str)> {
    fn value<'t>(line: &'t str, key: &str) -> Option<&'t str> {
        let rest = line.trim_start_matches([' ', '-', '"']).strip_prefix(key)?;
        let rest = rest.trim_start_matches(['"', ' ']).strip_prefix([':', '='])?;
        Some(rest.split_whitespace().next()?.trim_matches(['"', '\'', ',']))
    }
    if !text.contains(if is_parsed { " apiVersion" } else { "apiVersion" }) {
        return Vec::new();
    }
    let pairs = text.lines().zip(text.lines().skip(1));
    let pairs = pairs.filter(|(first, _)| !is_parsed || first.starts_with([' ', '-']));
    let kinds = pairs.flat_map(|(a, b)| [(a, b), (b, a)]).filter_map(|(a, b)| {
        let (api_version, kind) = (value(a, "apiVersion")?, value(b, "kind")?);
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        Some((if placeholder::in_name(api_version) { "?" } else { group }, kind))
    });
    kinds.collect()
}
