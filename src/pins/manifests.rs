//! The pins in the generated files: as last rendered, and as the user or Renovate has them now.

use std::collections::BTreeMap;

use super::Pins;
use super::index::{Index, Occurrence, Within, with_pins};
use super::slots::Subject;
use crate::catalog::Version;
use crate::inventory::Files;
use crate::tree::{self, Tree};
use crate::{text, yaml};

/// A subject's version on each side that has one.
#[derive(Clone, Debug, Default)]
pub struct FoundVersions {
    pub base: Option<Version>,
    pub user: Option<Version>,
}

pub struct Manifests {
    /// Also the files that have no pin.
    pub(super) whole_base: Tree,
    pub(super) base: Index,
    pub(super) user: Index,
}

impl Manifests {
    /// Reads both sides. `user` has the user's version of each generated file, at its path in the base.
    pub fn read(base: &Tree, user: &Tree) -> Self {
        let base_files = Files::parse(&with_pins(base));
        let user_files = base_files.reparse(&with_pins(user));
        let whole_base = base.clone();
        let (base, user) = rayon::join(|| Index::of(base_files), || Index::of(user_files));
        Self { whole_base, base, user }
    }

    pub(super) fn find(&self, subject: &Subject, within: Within) -> FoundVersions {
        let version = |side: &Index| side.find(subject, within).next().map(|it| it.version.clone());
        FoundVersions { base: version(&self.base), user: version(&self.user) }
    }

    /// A note on each override that ends while it is ahead of its app.
    pub(super) fn downgrades(&self, pins: &Pins) -> Vec<String> {
        let downgrade = |(subject, ended): (&Subject, &Occurrence)| {
            let name = self.base.chart_name(&ended.file)?;
            let is_its_app = |file: &str| self.base.chart_name(file) == Some(name);
            let mut members = pins.members.iter().filter(|it| it.subject == *subject);
            let app = members.find(|it| it.file.as_deref().is_some_and(is_its_app))?;
            let (file, from, to) = (&ended.file, &ended.version, &app.version);
            from.is_above(to).then(|| {
                format!("{name} goes down from {from} to {to} where {file} overrode it; --pin {name}={from} raises it in every environment")
            })
        };
        let ended = self.user.iter().filter(|(_, it)| !pins.claimed_files.contains(&it.file));
        let mut advice: Vec<_> = ended.filter_map(downgrade).collect();
        advice.sort();
        advice
    }

    /// The user's versions of the packages whose names start with `prefix`, in the order of the files.
    pub(super) fn packages(&self, prefix: &str) -> Vec<&Version> {
        let mut found = Vec::from_iter(self.user.iter());
        found.retain(|(it, _)| matches!(it, Subject::Package(name) if name.starts_with(prefix)));
        found.sort_by_key(|(_, it)| it.position());
        found.into_iter().map(|(_, it)| &it.version).collect()
    }
}

impl FoundVersions {
    /// A pin whose file is gone or unreadable stays where it was.
    pub fn current(&self) -> Option<&Version> {
        self.user.as_ref().or(self.base.as_ref())
    }
}

/// The path that each Application or ApplicationSet of a render syncs, by its name. Only the files
/// that contain `word` are parsed.
pub fn synced_paths(render: &Tree, word: &str) -> BTreeMap<String, String> {
    let synced = |root: yaml::Node| {
        let path = root.at("spec.template").unwrap_or(&root).text_at("spec.source.path")?;
        Some((root.text_at("metadata.name")?.to_owned(), path.to_owned()))
    };
    documents_with(render, word).filter_map(synced).collect()
}

/// The documents of each YAML file that contains `word`.
pub fn documents_with(render: &Tree, word: &str) -> impl Iterator<Item = yaml::Node> {
    let manifests = render.iter().filter(|(path, _)| tree::is_yaml(path));
    let chosen = manifests.filter(move |(_, content)| text::editable(content).contains(word));
    chosen.flat_map(|(_, content)| yaml::documents_in(content))
}
