//! Which schemas speak for an object: those of `--crds`, or else of the repository's own definitions,
//! or else of the releases in the table that match the repository's pins.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;

use super::crossplane::{API_GROUP, ProviderGroup, XRD};
use super::{Inventory, Object, PinKind};
use crate::catalog::Version;
use crate::schema::{self, Fit, Kind, Project, Release, TypeName, Unserved};

pub struct Kinds<'a> {
    inventory: &'a Inventory<'a>,
    given: &'a [Kind],
    /// The CRDs and XRDs, by the group and the kind that they define.
    definitions: HashMap<(&'a str, &'a str), Vec<&'a Object<'a>>>,
    /// The Providers, Functions and Configurations.
    packages: Vec<&'a Object<'a>>,
    /// By group, version and kind.
    known: Mutex<HashMap<String, Slot>>,
}

/// It is filled outside the lock, so that threads unpack different groups side by side.
type Slot = Arc<OnceLock<Arc<Schemas>>>;

/// What is known of one `apiVersion` and kind.
pub struct Schemas {
    pub source: Source,
    /// The variants that serve it, the likeliest first. What one of them accepts may be right.
    pub kinds: Vec<Kind>,
    /// Why the first variant that does not serve it does not.
    pub unserved: Option<Unserved>,
}

pub enum Source {
    None,
    /// `--crds`.
    Given,
    /// `is_deployed`: whether the cluster is sure to have it as it is written.
    Crd {
        is_deployed: bool,
    },
    Xrd {
        is_deployed: bool,
    },
    Table(Pinned),
}

/// A project, as the repository pins it.
pub struct Pinned {
    pub project: &'static Project,
    /// The oldest pin, as written.
    pub pin: Option<Version>,
    pub fit: Fit,
    pub releases: Vec<Release>,
}

impl Pinned {
    /// Whether the pin may already have the changes of the table's next release.
    pub fn may_have_next(&self) -> bool {
        let majors = self.pin.iter().chain(self.releases.first().map(|next| next.version()));
        self.fit == Fit::Between && majors.map(Version::major).all_equal()
    }
}

impl Schemas {
    fn of(source: Source, answers: impl Iterator<Item = Result<Kind, Unserved>>) -> Self {
        let (kinds, unserved): (Vec<_>, Vec<_>) = answers.partition_result();
        Self { source, kinds, unserved: unserved.into_iter().next() }
    }
}

impl<'a> Kinds<'a> {
    pub fn new(inventory: &'a Inventory<'a>, given: &'a [Kind]) -> Self {
        let is_definition = |object: &&Object| {
            object.is(API_GROUP, XRD)
                || object.is("apiextensions.k8s.io", "CustomResourceDefinition")
                    && object.version == "v1"
        };
        let defined = inventory.objects.iter().filter(is_definition).flat_map(|definition| {
            let text = |path| definition.root.text_at(path);
            let kinds = ["spec.names.kind", "spec.claimNames.kind"].into_iter().filter_map(text);
            kinds.filter_map(move |kind| {
                Some(((definition.root.text_at("spec.group")?, kind), definition))
            })
        });
        let packages = inventory.objects.iter().filter(|it| it.package().is_some()).collect();
        Self {
            inventory,
            given,
            definitions: defined.into_group_map(),
            packages,
            known: Mutex::default(),
        }
    }

    pub fn of(&self, object: &Object) -> Arc<Schemas> {
        self.named(object.type_name())
    }

    pub fn named(&self, name: TypeName) -> Arc<Schemas> {
        let key = [name.group, name.version, name.kind].join("/");
        let slot =
            self.known.lock().expect("nothing panics with it").entry(key).or_default().clone();
        slot.get_or_init(|| Arc::new(self.look_up(name))).clone()
    }

    fn look_up(&self, name: TypeName) -> Schemas {
        if self.given.iter().any(|kind| kind.group == name.group && kind.name == name.kind) {
            let kinds = self.given.iter().filter(|kind| kind.type_name() == name).cloned().map(Ok);
            let unserved = Kind::choose(self.given.iter(), name).err().map(Err);
            return Schemas::of(Source::Given, kinds.chain(unserved));
        }
        if let Some(definitions) = self.definitions.get(&(name.group, name.kind)) {
            return self.defined(name, definitions);
        }
        let Some(project) = Project::of(name.group) else {
            return Schemas::of(Source::None, std::iter::empty());
        };
        let pinned = self.pinned(project, name.group);
        let answers = pinned.releases.clone().into_iter().map(|release| release.kind(name));
        Schemas::of(Source::Table(pinned), answers)
    }

    fn defined(&self, name: TypeName, definitions: &[&Object]) -> Schemas {
        let inventory = self.inventory;
        let is_synced = |definition: &Object| inventory.managers(definition).next().is_some();
        let is_as_written = |definition: &&&Object| !inventory.is_patched(definition);
        let is_deployed = definitions.iter().filter(is_as_written).any(|it| is_synced(it));
        let source = if definitions.iter().any(|definition| definition.kind == XRD) {
            // An XRD that nothing syncs may be the source of a package, which is installed at another version.
            let has_package = self.packages.iter().any(|it| it.kind == "Configuration");
            let is_patched = definitions.iter().any(|definition| inventory.is_patched(definition));
            Source::Xrd { is_deployed: is_deployed || !has_package && !is_patched }
        } else {
            Source::Crd { is_deployed }
        };
        // Many Applications may render the same one.
        let distinct =
            definitions.iter().unique_by(|it| it.root.file.text.get(it.root.yaml.span.clone()));
        let answers = distinct.map(|definition| {
            let kinds = schema::kinds_defined_by(&definition.root.yaml.to_json());
            Kind::choose(kinds.iter(), name).cloned()
        });
        Schemas::of(source, answers)
    }

    fn pinned(&self, project: &'static Project, group: &str) -> Pinned {
        let pins = self.pins(project, group);
        let is_known = |pin: &Version| pin.numbers().next().is_some();
        let all: Vec<_> = match !pins.is_empty() && pins.iter().all(is_known) {
            true => pins.iter().map(|pin| project.candidates(Some(pin))).collect(),
            false => vec![project.candidates(None)],
        };
        // Of several installations any may be this object's, so the least certain fit counts.
        let fit = all.iter().map(|candidates| candidates.fit).max().unwrap_or(Fit::Unpinned);
        let is_candidate = |release: &Release| all.iter().any(|it| it.releases.contains(release));
        Pinned {
            project,
            pin: pins.into_iter().filter(|_| fit != Fit::Unpinned).min_by_key(Version::series),
            fit,
            releases: project.releases().rev().filter(is_candidate).collect(),
        }
    }

    /// The versions at which the repository installs what serves `group`. An unknown one is empty.
    fn pins(&self, project: &Project, group: &str) -> Vec<Version> {
        let inventory = self.inventory;
        let provider_group = ProviderGroup::parse(group);
        let packages = self.packages.iter().filter_map(|object| {
            let package = object.package().filter(|it| project.publishes(it.name))?;
            // The community's provider-aws and Upbound's first share their name, but no group.
            let is_namesake = package.family().is_none()
                && package.registry.ends_with("upbound") != group.ends_with(".upbound.io")
                && provider_group.and_then(|it| it.cloud()).is_some_and(|cloud| cloud.is_family());
            let serves = provider_group.is_none_or(|group| package.serves(&group)) && !is_namesake;
            let tag = package.tag.filter(|_| !inventory.is_patched(object)).unwrap_or_default();
            serves.then(|| (inventory.managers(object).next().is_some(), Version::new(tag)))
        });
        // Beside one that is synced, the others are samples or leftovers.
        let packages =
            packages.max_set_by_key(|(is_synced, _)| *is_synced).into_iter().map(|(_, pin)| pin);
        let others = inventory.pins.iter().filter(|pin| pin.kind != PinKind::Package);
        let others = others.filter_map(|pin| {
            match pin.argocd_series().filter(|_| project.name == crate::catalog::releases::ARGOCD) {
                Some((major, minor))
                    if minor != u64::MAX && Version::new(pin.version).exact().is_some() =>
                {
                    Some(Version::new(format!("v{major}.{minor}")))
                }
                Some(_) => Some(Version::new("")),
                None => project
                    .charts
                    .iter()
                    .any(|it| it == pin.name)
                    .then(|| unless_range(pin.version)),
            }
        });
        packages.chain(others).unique_by(|pin| pin.as_str().to_owned()).collect()
    }
}

/// A range such as `>=0.9.0` or `^1.2` says too little of what is installed.
fn unless_range(version: &str) -> Version {
    Version::new(if version.starts_with(['>', '^']) { "" } else { version })
}
