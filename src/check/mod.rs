//! What will break a sync, found offline in any Argo CD repository.
//!
//! Each rule reads the same [`Subject`] and reports findings. An error means that a sync will fail
//! or do harm. Where the repository does not show enough to be sure, a rule warns or is silent.

mod dormant;
mod finding;
mod roster;
mod rules;
mod settings;
mod shape;
mod silence;
mod subject;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::error::Result;
use crate::inventory::{Files, Inventory, Obstacle};
use crate::repo;
use crate::tree::Tree;
use dormant::Dormancy;
pub use dormant::is_example;
pub use finding::{Finding, Severity};
use finding::{Findings, Place};
pub use rules::RULES;
pub use settings::Settings;
use silence::Silencer;
use subject::Subject;

pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    check: fn(&Subject, &mut Findings),
}

pub struct Report {
    /// In the order of their files and lines.
    pub findings: Vec<Finding>,
    pub silenced: usize,
    pub files: usize,
    pub objects: usize,
    pub applications: usize,
    /// What could not be followed, and the file that refers to it.
    pub not_checked: Vec<(Obstacle, String)>,
    /// A URL that is not known as this repository's, though its paths are here.
    pub likely_own_url: Option<String>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// Checks a folder on disk. `urls` are further spellings of "this repository".
pub fn folder(dir: &Path, urls: &[String]) -> Result<Report> {
    let tree = repo::read_manifests(dir)?;
    Ok(run(&tree, &Settings::discover(dir, &tree, urls).with_history()))
}

pub fn run(tree: &Tree, settings: &Settings) -> Report {
    let files = Files::parse(tree);
    let inventory = Inventory::of(&files, &settings.origin);
    let subject = Subject::new(&inventory, settings);
    let pending = RULES
        .par_iter()
        .flat_map_iter(|rule| {
            let mut findings = Findings::new(rule.id);
            (rule.check)(&subject, &mut findings);
            findings.into_vec()
        })
        .collect();
    let found = finding::locate(pending, &files);

    let mut silencer = Silencer::new(&files, settings);
    let (silenced, mut findings): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|finding| silencer.silences(finding));
    let dormancy = Dormancy::new(&subject);
    findings.par_iter_mut().for_each(|finding| {
        if dormancy.covers(finding) {
            finding.severity = Severity::Warning;
        }
    });
    findings.sort_by(|a, b| a.order().cmp(&b.order()));

    let unfollowed: BTreeSet<_> = (inventory.unfollowed.iter())
        .map(|entry| (entry.obstacle, &entry.node.file.path, entry.node.yaml.span.start))
        .collect();
    Report {
        findings,
        silenced: silenced.len(),
        files: files.iter().filter(|file| !file.is_template).count(),
        objects: inventory.objects.len(),
        applications: inventory.apps.len(),
        not_checked: unfollowed.into_iter().map(|(why, file, _)| (why, file.clone())).collect(),
        likely_own_url: inventory.likely_own_url(&settings.origin),
    }
}
