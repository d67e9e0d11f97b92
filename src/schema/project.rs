//! The projects of the embedded table, and which of their releases speak for a pin.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use serde::Deserialize;

use super::kind::{Kind, TypeName, Unserved};
use super::table::Table;
use crate::catalog::Version;

static TABLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/schema/tables");
static PROJECTS: LazyLock<Vec<Project>> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("projects.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Project {
    /// That of its pin, where the catalog has one.
    pub name: String,
    title: Option<String>,
    #[serde(default)]
    packages: Vec<String>,
    #[serde(default)]
    pub charts: Vec<String>,
    #[serde(default)]
    pub shares_groups: bool,
    #[serde(skip)]
    table: OnceLock<Table>,
}

/// The releases by which to judge a manifest. What one of them accepts may be right.
pub struct Candidates {
    pub fit: Fit,
    /// The newest first.
    pub releases: Vec<Release>,
}

/// Where a pin lies among the releases of the table, the most certain first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// In the series of one of them.
    Exact,
    Between,
    Older,
    Newer,
    Unpinned,
}

impl Project {
    pub fn all() -> &'static [Self] {
        &PROJECTS
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        PROJECTS.iter().find(|project| project.name == name)
    }

    /// The project that serves an API group, in some release.
    pub fn of(group: &str) -> Option<&'static Self> {
        PROJECTS.iter().find(|project| project.table().has(group))
    }

    pub fn kubernetes() -> &'static Self {
        Self::named("kubernetes").expect("projects.yaml lists it")
    }

    pub fn is_kubernetes(&self) -> bool {
        std::ptr::eq(self, Self::kubernetes())
    }

    /// Whether a Crossplane package, such as `provider-aws-s3`, is one of its own.
    pub fn publishes(&self, package: &str) -> bool {
        self.packages.iter().any(|own| match own.strip_suffix('*') {
            Some(start) => package.starts_with(start),
            None => package == own,
        })
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let file = TABLES.get_file(format!("{}.table", self.name));
            file.map(|file| Table::read(file.contents())).unwrap_or_default()
        })
    }

    /// Its API groups in any release. `s3.aws.upbound.io` stands for `s3.aws.m.upbound.io` too.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.table().bundle_names()
    }

    /// Oldest first.
    pub fn releases(&'static self) -> impl DoubleEndedIterator<Item = Release> {
        (0..self.table().releases.len()).map(move |number| Release { project: self, number })
    }

    pub fn candidates(&'static self, pin: Option<&Version>) -> Candidates {
        let Some(pin) = pin.filter(|pin| pin.numbers().next().is_some()).map(Version::series)
        else {
            return Candidates { fit: Fit::Unpinned, releases: self.releases().rev().collect() };
        };
        let below = self.releases().rfind(|release| release.version().series() <= pin);
        let mut above = self.releases().find(|release| release.version().series() >= pin);
        // A tag such as `v1` floats to the end of its major version, and no further.
        let (major, minor) = pin;
        if minor == u64::MAX && above.is_some() {
            above = below.filter(|release| release.version().major() == major).or(above);
        }
        let fit = match (below, above) {
            (Some(below), Some(above)) if below == above => Fit::Exact,
            (Some(_), Some(_)) => Fit::Between,
            (None, _) => Fit::Older,
            (_, None) => Fit::Newer,
        };
        Candidates { fit, releases: above.into_iter().chain(below).dedup().collect() }
    }
}

impl fmt::Display for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.title.as_ref().unwrap_or(&self.name))
    }
}

/// A release that the table has.
#[derive(Clone, Copy)]
pub struct Release {
    pub project: &'static Project,
    number: usize,
}

impl Release {
    pub fn version(self) -> &'static Version {
        &self.project.table().releases[self.number]
    }

    pub fn kind(self, name: TypeName) -> Result<Kind, Unserved> {
        let bundle = self.project.table().bundle(name.group);
        let bundle = bundle.ok_or(Unserved::Kind { known: Vec::new() })?;
        Kind::choose(bundle.kinds(self.number), name).map(|kind| bundle.load(kind))
    }

    /// The kinds of an API group by name, each in its preferred version.
    pub fn kinds(self, group: &str) -> Vec<Kind> {
        let Some(bundle) = self.project.table().bundle(group) else { return Vec::new() };
        let kinds = bundle.kinds(self.number).filter(|kind| kind.group == group);
        let by_name = kinds.chunk_by(|kind| &kind.name);
        let preferred =
            by_name.into_iter().filter_map(|(_, all)| all.max_by_key(|it| it.preference()));
        preferred.map(|kind| bundle.load(kind)).collect()
    }

    /// Each kind of each group, in every version that is served.
    pub fn type_names<'a>(self) -> impl Iterator<Item = TypeName<'a>> {
        let bundles = self.project.groups().filter_map(|group| self.project.table().bundle(group));
        bundles.flat_map(move |bundle| bundle.kinds(self.number)).map(Kind::type_name)
    }

    /// The names of an API group's kinds, once for each version.
    pub fn kind_names(self, group: &str) -> Vec<&'static str> {
        let bundle = self.project.table().bundle(group);
        let kinds = bundle.into_iter().flat_map(|bundle| bundle.kinds(self.number));
        kinds.filter(|kind| kind.group == group).map(|kind| kind.name.as_str()).collect()
    }

    /// A kind in its preferred version.
    pub fn preferred(self, group: &str, name: &str) -> Option<Kind> {
        let bundle = self.project.table().bundle(group)?;
        let versions = bundle.kinds(self.number).filter(|it| it.group == group && it.name == name);
        versions.max_by_key(|it| it.preference()).map(|kind| bundle.load(kind))
    }

    /// Whether it serves a kind in any version.
    pub fn has_kind(self, group: &str, kind: &str) -> bool {
        self.project.table().bundle(group).is_some_and(|bundle| {
            bundle.kinds(self.number).any(|it| it.group == group && it.name == kind)
        })
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.project, other.project) && self.number == other.number
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.project, self.version())
    }
}
