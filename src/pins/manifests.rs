//! The pins in the generated files: as last rendered, and as the user or Renovate has them now.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::slots::Subject;
use crate::catalog::Version;
use crate::inventory::{self, Files, Inventory, Origin, PinKind, is_kustomization};
use crate::tree::{self, Tree};
use crate::yaml;

#[derive(Clone, Debug, Default)]
pub struct Versions {
    pub base: Option<Version>,
    pub ours: Option<Version>,
}

#[derive(Default)]
pub struct Manifests {
    /// By subject, and then by the file's path in the base.
    found: HashMap<Subject, BTreeMap<String, Versions>>,
    /// The base's files with the user's pins in them, where those differ.
    pub rebased: Tree,
}

struct Written {
    file: String,
    subject: Subject,
    version: Version,
    /// The scalar that holds the version, perhaps as a part of it.
    scalar: String,
    span: Range<usize>,
}

impl Manifests {
    /// Reads both sides. `ours` holds the user's version of each generated file, at its path in the base.
    pub fn read(base: &Tree, ours: &Tree) -> Self {
        let base_files = Files::parse(&with_pins(base));
        let mut manifests = Self::default();
        for written in written_in(&base_files.reparse(&with_pins(ours))) {
            manifests.entry(&written).ours.get_or_insert(written.version.clone());
        }
        // From the end, so that an edit leaves the spans before it right.
        for written in written_in(&base_files).into_iter().rev() {
            let versions = manifests.entry(&written);
            versions.base = Some(written.version.clone());
            if let Some(ours) = versions.ours.clone().filter(|ours| *ours != written.version) {
                manifests.rebase(&base[&written.file], &written, &ours);
            }
        }
        manifests
    }

    fn entry(&mut self, written: &Written) -> &mut Versions {
        self.found
            .entry(written.subject.clone())
            .or_default()
            .entry(written.file.clone())
            .or_default()
    }

    /// Makes a changed pin look as if it had been generated, so that raising it again is no conflict.
    fn rebase(&mut self, base: &[u8], written: &Written, ours: &Version) {
        let mut text =
            String::from_utf8_lossy(self.rebased.get(&written.file).map_or(base, |it| it))
                .into_owned();
        let Some((before, after)) = written.scalar.rsplit_once(written.version.as_str()) else {
            return;
        };
        let before = match (&written.subject, before.strip_suffix([':', '@'])) {
            (Subject::Package(_), Some(name)) => format!("{name}{}", super::separator_before(ours)),
            _ => before.to_owned(),
        };
        if text.get(written.span.clone()).is_some() {
            text.replace_range(
                written.span.clone(),
                &yaml::quote(&format!("{before}{ours}{after}")),
            );
            self.rebased.insert(written.file.clone(), text.into_bytes().into());
        }
    }

    /// A subject's versions in `file`, or else in the first file that `is_free` accepts.
    pub(super) fn find(
        &self,
        subject: &Subject,
        file: Option<&str>,
        is_free: impl Fn(&str) -> bool,
    ) -> Versions {
        let files = self.found.get(subject);
        let found = match file {
            Some(file) => files.and_then(|files| files.get(file)),
            None => files
                .into_iter()
                .flatten()
                .find(|(file, _)| is_free(file))
                .map(|(_, versions)| versions),
        };
        found.cloned().unwrap_or_default()
    }

    /// The current versions of the packages whose names start with `prefix`.
    pub(super) fn packages(&self, prefix: &str) -> impl Iterator<Item = &Version> {
        let is_wanted = move |subject: &Subject| matches!(subject, Subject::Package(name) if name.starts_with(prefix));
        let files = self
            .found
            .iter()
            .filter(move |(subject, _)| is_wanted(subject))
            .flat_map(|(_, files)| files.values());
        files.filter_map(Versions::current)
    }
}

impl Versions {
    /// A pin whose file is gone or unreadable stays where it was.
    pub fn current(&self) -> Option<&Version> {
        self.ours.as_ref().or(self.base.as_ref())
    }
}

fn with_pins(tree: &Tree) -> Tree {
    let may_hold_pin = |path: &str, content: &[u8]| {
        tree::file_name(path) == "Chart.yaml"
            || is_kustomization(path)
            || tree::is_yaml(path)
                && crate::text::decode(path, content).is_ok_and(|text| text.contains("package"))
    };
    tree.iter()
        .filter(|(path, content)| may_hold_pin(path, content))
        .map(|(path, content)| (path.clone(), content.clone()))
        .collect()
}

fn written_in(files: &Files) -> Vec<Written> {
    Inventory::of(files, &Origin::default()).pins.iter().filter_map(written).collect()
}

fn written(pin: &inventory::Pin) -> Option<Written> {
    let scalar = pin.spot.text().filter(|_| !pin.version.is_empty())?;
    let (subject, version) = match pin.kind {
        PinKind::RemoteBase | PinKind::RemoteFile if pin.name == "argo-cd" => {
            (Subject::ArgoCdManifests, pin.version)
        }
        PinKind::ChartDependency => (Subject::Chart(pin.name.to_owned()), pin.version),
        // All that follows the name, since a tag may come with a digest.
        PinKind::Package => (
            Subject::Package(pin.name.to_owned()),
            tree::file_name(scalar).split_once([':', '@'])?.1,
        ),
        _ => return None,
    };
    let (file, span) = (pin.spot.file.path.clone(), pin.spot.node.span.clone());
    Some(Written { file, subject, version: Version::new(version), scalar: scalar.to_owned(), span })
}
