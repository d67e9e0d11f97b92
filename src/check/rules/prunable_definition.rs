use std::collections::HashSet;

use crate::check::{Findings, Subject};
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP, XRD};

pub fn check(subject: &Subject, findings: &mut Findings) {
    if subject.spec().is_none() {
        return;
    }
    let definitions =
        subject.of_kind(API_GROUP, XRD).chain(subject.of_kind(PACKAGE_GROUP, "Provider"));
    let mut reported = HashSet::new();
    let definitions = definitions.filter(|it| !subject.context.was_safeguarded(it.path()));
    for object in definitions.filter(|object| !subject.is_patched(object)) {
        let mut managers = subject.managers(object).map(|(app, _)| app);
        let deleter = managers.find(|app| {
            app.prunes() && !object.has_sync_option("Prune=false")
                || app.cascades() && !object.has_sync_option("Delete=false")
        });
        if let Some(app) = deleter.filter(|app| reported.insert(&app.name)) {
            findings.warn(
                object.node_at("metadata.name"),
                format!(
                    "`{}` would delete {object} if it were renamed or removed, which marks every resource of its kinds for deletion",
                    app.name
                ),
                "annotate it with `argocd.argoproj.io/sync-options: Prune=false,Delete=false` and \
                 `argocd.argoproj.io/compare-options: IgnoreExtraneous`",
            );
        }
    }
}
