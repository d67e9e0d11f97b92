//! What to expect in the cluster once a change is pushed, of what it takes away or leaves unsynced.

use super::{Effect, FileChange, Review, unprotected};
use crate::guard::Leftover;
use crate::platform::{Layout, PartId, ProjectId};
use crate::tree::{self, Tree};
use crate::{text, yaml};

impl Review<'_> {
    pub fn consequences(&self, files: &[FileChange]) -> Vec<String> {
        let mut notes = Vec::new();
        if self.narrows_charts() {
            notes.push(
                "an app whose chart has a cluster-scoped kind stops syncing until environments.NAME.clusterKinds grants it: \
                 planewright cannot see inside charts"
                    .to_owned(),
            );
        }
        notes.extend(self.left_in_the_cluster());
        // Of a commit, the review has seen for itself.
        notes.extend(self.unsynced_resources(files).filter(|_| self.intent.commit.is_none()));
        notes.extend(self.no_longer_ignored());
        notes.extend(unprotected::notes(self));
        notes
    }

    /// Whether the apps of an environment lose cluster-scoped kinds that a chart may need.
    fn narrows_charts(&self) -> bool {
        let (plan, layout) = (self.plan, Layout::of(&self.plan.spec));
        let count_kinds = |files: &Tree, environment| {
            let file = layout.place(PartId::Project(ProjectId::Apps(environment))).file;
            let project = yaml::parse_document(&file, &text::editable(files.get(&file)?)).ok()?;
            Some(project.items_at("spec.clusterResourceWhitelist").len())
        };
        plan.spec.environments.keys().any(|name| {
            plan.spec.apps.values().any(|app| app.chart.is_some() && app.runs_in(name))
                && count_kinds(&plan.rendered.files, name) < count_kinds(&plan.base, name)
        })
    }

    fn left_in_the_cluster(&self) -> Vec<String> {
        let (mut notes, mut names) = (Vec::new(), Vec::new());
        for leftover in self.assessment.leaving.iter().filter_map(|it| it.leftover.as_ref()) {
            match leftover {
                Leftover::Itself { kubectl_name } => names.push(kubectl_name.as_str()),
                Leftover::ManagedObjects if notes.is_empty() => notes.push(
                    "an Application without a finalizer is removed: what it manages stays in the cluster, no longer managed"
                        .to_owned(),
                ),
                Leftover::ManagedObjects => {}
            }
        }
        if !names.is_empty() {
            notes.push(format!(
                "Providers and XRDs stay in the cluster. Once no resource of their kinds is left there, run `kubectl delete {}`",
                names.join(" ")
            ));
        }
        notes
    }

    /// A resource is added to an environment whose Application the user has deleted, or never had.
    fn unsynced_resources(&self, files: &[FileChange]) -> Option<String> {
        let (plan, layout) = (self.plan, Layout::of(&self.plan.spec));
        let is_missing = |file: &String| {
            plan.base.contains_key(file)
                && !plan.changes.contains_key(file)
                && !self.project.files.contains_key(plan.moves.get(file).unwrap_or(file))
                && plan.regrouping.hosts_of(file).is_empty()
        };
        let gets_file = |folder: &str| {
            files.iter().any(|it| it.change == Effect::Added && tree::parent(it.path) == folder)
        };
        let mut places =
            plan.spec.environments.keys().map(|it| layout.place(PartId::Infrastructure(it)));
        let folder = places.find(|place| is_missing(&place.file) && gets_file(&place.path))?.path;
        Some(format!(
            "no Application syncs {folder} yet: `planewright improve infrastructure` adds one"
        ))
    }

    /// The user's files of credentials that the platform stops needing, and so stops ignoring.
    fn no_longer_ignored(&self) -> Vec<String> {
        let plan = self.plan;
        let ignores = |files: &Tree, file: &str| {
            let rules = files.get(".gitignore").map(|rules| text::editable(rules));
            rules.is_some_and(|rules| rules.lines().any(|rule| rule == file))
        };
        (self.project.files.keys())
            .filter(|file| tree::parent(file).is_empty() && !plan.absent.contains(".gitignore"))
            .filter(|file| ignores(&plan.base, file) && !ignores(&plan.rendered.files, file))
            .map(|file| {
                format!("Git no longer ignores {file}: delete it, so that it is never committed")
            })
            .collect()
    }
}
