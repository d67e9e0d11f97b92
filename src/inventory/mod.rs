//! What a repository's manifests say, read as Argo CD reads them and without touching the disk.
//!
//! ```text
//! let files = Files::parse(&tree);               every YAML and JSON file, parsed once
//! let inventory = Inventory::of(&files, &origin);
//! inventory.objects                              every manifest, synced or not
//! inventory.apps[0].objects                      what one Application puts into its cluster
//! ```
//!
//! [`Inventory::expanded`] has Helm and kustomize render the sources, and reads what they print as
//! further, derived files. What cannot be known even so is listed in `unfollowed`, and never guessed. So is what a
//! limit cuts short: `parsing.rs` has the totals for the files, and `budget.rs` those for the rest.

mod app;
mod blind_spots;
mod budget;
mod composed;
pub mod crossplane;
mod derivation;
mod derived;
mod facts;
mod file;
mod files;
mod gaps;
mod graph;
pub mod kinds;
mod object;
mod parsing;
mod pins;
mod projects;
mod removals;
mod scope;
mod spot;
mod trace;
mod walk;

use std::collections::{HashMap, HashSet};

pub use crate::catalog::argocd::IN_CLUSTER_SERVER;
pub use crate::expand::applicationset::FINALIZER;
pub use crate::expand::tools::KUSTOMIZATION_NAMES;
pub use crate::pattern::{Glob, glob, is_literal};
pub use crate::url::Origin;
pub use app::{App, Content, Source, Text};
pub use blind_spots::BlindSpot;
pub use composed::{Composed, Composite, Composites, Outermost};
pub use derivation::{Cause, Derivation, FileId};
pub use file::{File, FileNode, is_kustomization};
pub use files::Files;
pub use gaps::{Broken, Obstacle, Overrun, Reference, RenderFailure, SetProblem, Unfollowed};
pub use object::{Identity, Managed, Object, Scope};
pub use pins::{Pin, PinKind};
pub use spot::Spot;
pub use walk::{Build, Fingerprint, KnownClusters, Skip};

use itertools::Itertools;

use crate::error::{Error, Location, Result};
use crate::expand::tools::Tools;

pub const ARGO_GROUP: &str = "argoproj.io";
pub const EXTERNAL_SECRETS_GROUP: &str = "external-secrets.io";
/// The name of the cluster that Argo CD itself runs on.
pub const IN_CLUSTER: &str = "in-cluster";

/// What a reading may draw on besides the repository's files. By default, nothing.
#[derive(Default)]
pub struct Expansion {
    pub tools: Option<Tools>,
    pub clusters: KnownClusters,
    pub skip: Skip,
}

pub struct Inventory<'a> {
    pub files: &'a Files,
    /// Every manifest: the written ones in the order of their files, and then the rendered ones.
    /// Those that are in `patches` or `inputs` are left out.
    pub objects: Vec<Object<'a>>,
    /// The written manifests that reach a cluster only in the form that a tool has given them.
    pub inputs: Vec<Object<'a>>,
    /// What Helm and kustomize have printed, and the manifests of other repositories.
    pub rendered_files: Vec<&'a File>,
    pub failures: Vec<RenderFailure<'a>>,
    pub set_problems: Vec<SetProblem<'a>>,
    /// The partial manifests that kustomizations lay over others.
    pub patches: Vec<Object<'a>>,
    /// Every Application, written or generated. Apps name each other by their index here.
    pub apps: Vec<App<'a>>,
    /// What each kustomization builds, by its folder.
    pub builds: HashMap<&'a str, Build<'a>>,
    pub pins: Vec<Pin<'a>>,
    /// References to files and folders that are not there.
    pub broken: Vec<Broken<'a>>,
    pub unfollowed: Vec<Unfollowed<'a>>,
    /// Which limit is behind each [`Obstacle::TooLarge`] that is not a file's own.
    pub overruns: Vec<Overrun<'a>>,
    pub apis: crossplane::Apis<'a>,
    /// The Applications that a [`Skip`] could have left out, whether it has or not.
    pub skippable: HashSet<Fingerprint>,
    pub has_skipped: bool,
    scopes: scope::Scopes<'a>,
    patched: HashSet<usize>,
    data_files: HashSet<String>,
    /// By an object's id.
    managers: HashMap<usize, Vec<Manager>>,
}

/// An index into `apps`, and one into that app's `objects`.
struct Manager {
    app: usize,
    position: usize,
}

impl<'a> Inventory<'a> {
    /// The built-in reading: a pure function of the files, which runs no tool.
    pub fn of(files: &'a Files, origin: &Origin) -> Self {
        Self::expanded(files, origin, &Expansion::default())
    }

    pub fn expanded(files: &'a Files, origin: &Origin, expansion: &Expansion) -> Self {
        let found = object::find_all(files);
        let budget = budget::Budget::default();
        let mut walk = walk::Walk::new(files, origin, expansion, &found, &budget);
        walk.build_kustomizations();
        let (patches, written): (Vec<_>, Vec<_>) =
            found.iter().partition(|object| walk.patch_files.contains(object.path()));
        let mut apps = walk.apps(&written);
        walk.link(&mut apps);
        let walk::Sorted { objects, inputs } = walk.sort_objects(written, &apps);
        let pins = pins::find_all(files, &objects, origin);
        let argocd = pins.iter().filter_map(Pin::argocd_series).min();
        apps.iter_mut().for_each(|app| app.argocd = argocd);

        let managers = apps.iter().enumerate().flat_map(|(index, app)| {
            let objects = app.objects.iter().enumerate();
            objects.map(move |(position, it)| (it.object.id, Manager { app: index, position }))
        });
        let managers = managers.into_group_map();
        let apis = crossplane::Apis::among(&objects);
        Self {
            files,
            pins,
            scopes: scope::Scopes::among(&objects, &apis),
            builds: walk.builds,
            skippable: walk.skippable,
            has_skipped: walk.has_skipped,
            patched: walk.patched,
            data_files: walk.data_files,
            broken: walk.broken,
            unfollowed: walk.unfollowed,
            overruns: walk.overruns,
            rendered_files: walk.rendered_files,
            failures: walk.failures,
            set_problems: walk.set_problems,
            objects,
            inputs,
            patches,
            apps,
            apis,
            managers,
        }
    }

    /// Fails if a total has run out, for a command whose result would mislead without the rest.
    pub fn check_within_limits(&self) -> Result<()> {
        let hint = "look for something that multiplies by mistake; `planewright check` says more";
        if let Some(file) = self.files.iter().find(|file| file.is_left_out)
            && let Some(error) = &file.error
        {
            let message = format!("{} is not read, since {}", file.path, error.message);
            return Err(Error::input(message).hint(hint));
        }
        self.overruns.first().map_or(Ok(()), |overrun| {
            let at = self.files.trace(overrun.node.file, overrun.node.yaml.span.clone());
            let location = Location::new(&at.file.path, &at.file.text, at.span);
            Err(Error::input(overrun.to_string()).at(location).hint(hint))
        })
    }

    pub fn of_kind<'s>(
        &'s self,
        group: &'s str,
        kind: &'s str,
    ) -> impl Iterator<Item = &'s Object<'a>> {
        self.objects.iter().filter(move |object| object.is(group, kind))
    }

    /// The objects whose manifest is the whole truth: see [`Self::is_patched`].
    pub fn unpatched(&self) -> impl Iterator<Item = &Object<'a>> {
        self.objects.iter().filter(|object| !self.is_patched(object))
    }

    pub fn objects_and_patches(&self) -> impl Iterator<Item = &Object<'a>> {
        self.objects.iter().chain(&self.patches)
    }

    /// The sources of all Applications.
    pub fn sources(&self) -> impl Iterator<Item = &Source<'a>> {
        self.apps.iter().flat_map(|app| &app.sources)
    }

    /// The Applications that sync `object`, each with the form in which it does.
    pub fn managers<'s>(
        &'s self,
        object: &Object,
    ) -> impl Iterator<Item = (&'s App<'a>, &'s Managed<'a>)> + use<'s, 'a> {
        let managers = self.managers.get(&object.id).into_iter().flatten();
        managers
            .map(|&Manager { app, position }| (&self.apps[app], &self.apps[app].objects[position]))
    }

    /// Whether some kustomization changes `object`, so that its manifest is not the whole truth.
    pub fn is_patched(&self, object: &Object) -> bool {
        self.patched.contains(&object.id)
    }

    /// Whether a kustomization reads `file` as something other than manifests.
    pub fn is_data(&self, file: &File) -> bool {
        self.data_files.contains(&file.path)
    }

    /// A URL that `origin` lacks, although at least half of the paths that Applications look for
    /// there are here. Unrelated repositories often share a folder's name or two.
    pub fn likely_own_url(&self, origin: &Origin) -> Option<String> {
        let lookups = self.sources().filter_map(|source| {
            let url = source.url.as_ref()?.known().filter(|url| !origin.is_this_repository(url))?;
            let folder = origin.local_path(source.path.as_ref()?.known()?)?;
            (!folder.is_empty()).then(|| (url, self.files.has_folder(&folder)))
        });
        let lookups: Vec<(&str, bool)> = lookups.collect();
        let mut lead: HashMap<&str, isize> = HashMap::new();
        for &(url, is_here) in &lookups {
            *lead.entry(url).or_default() += if is_here { 1 } else { -1 };
        }
        let (url, _) = lookups.iter().find(|(url, is_here)| *is_here && lead[url] >= 0)?;
        Some(crate::credential::mask(url).into_owned())
    }

    pub fn scope(&self, object: &Object) -> Option<Scope> {
        self.scopes.of(object.group, object.kind)
    }

    /// What `managed` is in the cluster. A kind of unknown scope counts as namespaced.
    pub fn identity<'s>(&self, app: &'s App<'a>, managed: &'s Managed<'a>) -> Identity<'s> {
        let Object { group, kind, .. } = managed.object;
        let namespace = match self.scope(&managed.object) {
            Some(Scope::Cluster) => "",
            _ => app.namespace_of(managed),
        };
        Identity { cluster: app.destination.cluster(), group, kind, namespace, name: &managed.name }
    }
}
