//! What will break a sync, found offline in any Argo CD repository.
//!
//! Each rule reads the same [`Subject`] and reports findings. An error means that a sync will fail
//! or do harm. Where the repository does not show enough to be sure, a rule warns or is silent.

mod chart_values;
mod context;
mod examples;
mod facts;
mod finding;
mod folder;
mod name_index;
mod patch_words;
mod references;
mod resources;
mod rules;
mod set_problems;
mod silence;
mod subject;
mod text_fields;
mod unused;
mod validation;
mod workloads;

use itertools::Itertools;
use rayon::prelude::*;

use crate::inventory::{BlindSpot, Files};
use crate::tree::Tree;
pub use context::Context;
pub use examples::is_example;
pub use finding::{Finding, Severity};
use finding::{Findings, Position};
pub use folder::read as read_folder;
pub use rules::RULES;
use silence::Silencer;
use subject::Subject;
use unused::UnusedFiles;

pub struct Report {
    /// In the order of their files and lines.
    pub findings: Vec<Finding>,
    pub silenced: usize,
    pub files: usize,
    pub objects: usize,
    pub applications: usize,
    pub not_checked: Vec<BlindSpot>,
    /// A URL that is not known as this repository's, though its paths are here.
    pub likely_own_url: Option<String>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// It reads no folder, so the tree may be the work tree, any commit, or one that is not written yet.
pub fn run(tree: &Tree, context: &Context) -> Report {
    let files = Files::parse(tree);
    let inventory = context.inventory(&files);
    let subject = Subject::new(&inventory, context);
    let apply = |rule: &rules::Rule| {
        let mut findings = Findings::new(rule.id);
        (rule.check)(&subject, &mut findings);
        (findings.found, findings.blind_spots)
    };
    let (pending, blind_spots): (Vec<_>, Vec<_>) = RULES.par_iter().map(apply).unzip();
    let found = finding::locate(pending.into_iter().flatten().collect(), &files);

    let mut silencer = Silencer::new(&files, context);
    let (silenced, mut findings): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|finding| silencer.silences(finding));
    let unused_files = UnusedFiles::new(&subject);
    let harmless = findings.par_iter_mut().filter(|finding| unused_files.makes_harmless(finding));
    harmless.for_each(|finding| finding.severity = Severity::Warning);
    findings.sort_by(|a, b| a.order().cmp(&b.order()));

    let not_checked = (inventory.blind_spots().into_iter())
        .chain(subject.composites.blind_spots(&inventory.apps))
        .chain(blind_spots.into_iter().flatten());
    Report {
        findings,
        silenced: silenced.len(),
        files: files.iter().filter(|file| !file.is_template).count(),
        objects: inventory.objects.len(),
        applications: inventory.apps.iter().filter(|app| !app.is_assumed).count(),
        not_checked: not_checked.sorted().dedup().collect(),
        likely_own_url: inventory.likely_own_url(&context.origin),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::GitFacts;

    const URL: &str = "https://github.com/acme/platform.git";

    fn tree_of(path: &str, text: &str) -> Tree {
        Tree::from([(path.to_owned(), text.as_bytes().into())])
    }

    fn context_of(tree: &Tree) -> Context {
        Context::new(tree, &GitFacts::default(), &[URL.to_owned()])
    }

    fn finds(rule: &str, tree: &Tree, context: &Context) -> bool {
        run(tree, context).findings.iter().any(|finding| finding.rule == rule)
    }

    #[test]
    fn a_path_is_not_missing_if_it_may_lie_in_what_was_not_read() {
        let app = format!(
            "{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: web}}, \
             spec: {{source: {{repoURL: '{URL}', path: apps/web}}}}}}"
        );
        let tree = tree_of("web.yaml", &app);
        for (unread, is_missing) in
            [("apps", false), ("apps/web", false), ("apps/web/a.yaml", false), ("apps/w", true)]
        {
            let context = context_of(&tree).with_unread([unread.to_owned()]);
            assert_eq!(finds("missing-path", &tree, &context), is_missing, "{unread}");
        }
    }

    #[test]
    fn a_version_is_compared_with_the_first_earlier_tree_that_differs() {
        let at = |version: &str| {
            let chart =
                format!("name: crossplane, repository: https://a.example, version: {version}");
            tree_of("Chart.yaml", &format!("dependencies: [{{{chart}}}]"))
        };
        let tree = at("1.20.0");
        for (earlier, skips) in [
            (&[][..], false),
            (&["1.18.0"], true),
            (&["1.20.0", "1.18.0"], true),
            (&["1.19.0", "1.18.0"], false),
        ] {
            let mut context = context_of(&tree);
            context.earlier = earlier.iter().copied().map(at).collect();
            assert_eq!(finds("skipped-minor", &tree, &context), skips, "{earlier:?}");
        }
    }
}
