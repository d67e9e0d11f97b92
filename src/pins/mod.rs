//! The versions to render with. The manifests own them; the spec and the catalog only propose.
//!
//! 1. `slots` lists where a platform's parts need a version.
//! 2. `manifests` reads what the base and the user's files have there, with an `index` of each.
//! 3. `resolve` decides each, taking a step of `upgrade` where that was asked for.
//! 4. `fit` refuses versions that do not go together.
//! 5. `repin` writes the results into both sides, ahead of the merge.

mod fit;
mod index;
mod manifests;
mod repin;
mod resolve;
mod slots;
mod upgrade;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

pub use manifests::{Manifests, documents_with, synced_paths};
pub use resolve::{Request, resolve};
pub use upgrade::Upgrade;

use index::Within;

pub use crate::catalog::releases::{ARGOCD, ARGOCD_CHART, CROSSPLANE};
use crate::catalog::{Series, Version, argocd};

/// The pin of an environment that has its own version of an app.
pub fn override_pin(app: &str, environment: &str) -> String {
    format!("{app}-{environment}")
}

/// A package with its tag or digest.
fn reference(package: &str, version: &Version) -> String {
    format!("{package}{}{version}", if version.as_str().starts_with("sha256:") { '@' } else { ':' })
}

#[derive(Clone, Debug, Serialize)]
pub struct Pin {
    pub name: String,
    /// What the manifests have now, if they have it yet.
    pub current: Option<Version>,
    /// What they will have. For a family at mixed versions, both are its highest.
    pub version: Version,
    /// The newest that the catalog knows.
    pub latest: Option<Version>,
    /// Whether this run changes a version that the manifests have.
    #[serde(skip)]
    pub is_changing: bool,
    #[serde(skip)]
    pub lowest: Version,
    #[serde(skip)]
    pub wanted: Option<Wanted>,
}

/// A version that the spec asks for.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub key: String,
    pub version: Version,
}

impl Pin {
    pub fn is_behind(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.is_above(&self.lowest))
    }

    /// Whether the manifests have it, at a major version below this one.
    pub fn was_below(&self, major: u64) -> bool {
        self.current.as_ref().is_some_and(|current| current.major() < major)
    }

    /// Whether it gets a version that the manifests do not have, as it does on the first render.
    fn is_newly_chosen(&self) -> bool {
        self.current.as_ref() != Some(&self.version)
    }

    /// `crossplane 2.2.4 → 2.3.4`
    pub fn movement(&self) -> String {
        let from = self.current.as_ref().filter(|current| **current != self.version);
        format!("{} {} → {}", self.name, from.map_or("mixed", Version::as_str), self.version)
    }
}

/// One of the subjects that share a pin, such as one provider of a family.
#[derive(Clone)]
struct Member {
    subject: slots::Subject,
    file: Option<String>,
    current: Option<Version>,
    version: Version,
    /// Whether neither the base nor the user's files have it.
    is_new: bool,
}

impl Member {
    fn is_changing(&self) -> bool {
        self.current.as_ref().is_some_and(|current| *current != self.version)
    }
}

/// A change to the version of a package that the manifests have.
#[derive(Clone, Copy)]
pub struct PackageStep<'p> {
    pub package: &'p str,
    pub from: &'p Version,
    pub to: &'p Version,
}

#[derive(Default)]
pub struct Pins {
    members: Vec<Member>,
    /// The members that are Crossplane packages, by name.
    packages: HashMap<String, Member>,
    /// The files that belong to one pin or one app. No other pin is looked for in them.
    claimed_files: HashSet<String>,
    pins: BTreeMap<String, Pin>,
    /// What the user should know: the next step, or why one was not taken.
    pub advice: Vec<String>,
}

impl Pins {
    /// Where to look for a pin: in its own file if it has one, and else in any that is unclaimed.
    fn within<'a>(&'a self, file: Option<&'a str>) -> Within<'a> {
        file.map_or(Within::AnyBut(&self.claimed_files), Within::File)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pin> {
        self.pins.values()
    }

    pub fn get(&self, name: &str) -> Option<&Pin> {
        self.pins.get(name)
    }

    /// The version of a pin that the spec has.
    pub fn of(&self, name: &str) -> &Version {
        &self.pins[name].version
    }

    /// Like [`Pins::of`], but a family's lowest.
    pub fn lowest(&self, name: &str) -> &Version {
        &self.pins[name].lowest
    }

    pub fn has_package(&self, name: &str) -> bool {
        self.packages.contains_key(name)
    }

    /// The version of a package, or of the pin of that name.
    pub fn of_package(&self, name: &str) -> Option<&Version> {
        let member = self.packages.get(name).map(|member| &member.version);
        member.or_else(|| Some(&self.get(name)?.version))
    }

    pub fn package_steps(&self) -> impl Iterator<Item = PackageStep<'_>> {
        self.members.iter().filter(|member| member.is_changing()).filter_map(|member| {
            let slots::Subject::Package(package) = &member.subject else { return None };
            Some(PackageStep { package, from: member.current.as_ref()?, to: &member.version })
        })
    }

    /// The whole reference of a package that the spec has.
    pub fn package(&self, registry: &str, name: &str) -> String {
        reference(&format!("{registry}/{name}"), &self.packages[name].version)
    }

    /// Whether this run adds a package to a platform that has Crossplane already.
    pub fn adds_package(&self, name: &str) -> bool {
        self.packages.get(name).is_some_and(|it| it.is_new)
            && self.pins[CROSSPLANE].current.is_some()
    }

    pub fn argocd_series(&self) -> Series {
        match self.get(ARGOCD_CHART) {
            Some(chart) => argocd::series_of_chart(&chart.version),
            None => self.of(ARGOCD).series(),
        }
    }
}
