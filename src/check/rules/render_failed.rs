use itertools::Itertools;

use crate::check::facts::FACTS;
use crate::check::{Findings, Position, Severity, Subject};
use crate::inventory::RenderFailure;
use crate::location::Location;

const REPEATED_OBJECT: &str = "already registered id";

pub fn check(subject: &Subject, findings: &mut Findings) {
    for failed in &subject.failures {
        let RenderFailure { application, tool, failure, .. } = failed;
        let message = &failure.message;
        let needs_values = !FACTS.template_syntax_errors.any_within(message);
        if failed.is_guess && needs_values
            || message.contains(REPEATED_OBJECT) && has_duplicate_name(subject, failed)
            || !subject.context.stands_for(failed.revision.as_deref())
        {
            continue;
        }
        let needs_cluster = FACTS.cluster_dependent_errors.any_within(message);
        let whose = application.as_ref().map(|name| format!(" for `{name}`")).unwrap_or_default();
        let help = match needs_cluster {
            true => {
                "if the cluster has what the chart asks for, say so in `helm.apiVersions` or with --kube-version"
            }
            false => "correct that: until then, Argo CD can neither compare nor sync this source",
        };
        let message = format!("{tool} fails{whose}: {message}");
        findings.add(Severity::error_if(!needs_cluster), position(subject, failed), message, help);
    }
}

/// Whether `duplicate-name` sees the same fault, and so points at the manifest itself.
fn has_duplicate_name(subject: &Subject, failed: &RenderFailure) -> bool {
    let mut apps = subject.apps.iter().filter(|app| failed.application.as_ref() == Some(&app.name));
    apps.any(|app| {
        app.sources.len() == 1 && !app.unpatched().map(|it| subject.identity(app, it)).all_unique()
    })
}

/// The line that the tool blames, which may be a helper's and so in no parsed file.
fn position<'a>(subject: &Subject, failed: &RenderFailure<'a>) -> Position<'a> {
    let blamed = failed.failure.file.as_ref().and_then(|path| {
        let text = String::from_utf8_lossy(subject.files.tree.get(path)?);
        let lines_before =
            text.split_inclusive('\n').take(failed.failure.line.unwrap_or(1).saturating_sub(1));
        let start = lines_before.map(str::len).sum();
        Some(Location::new(path, &text, start..text.len()))
    });
    blamed.map_or(failed.source.into(), Position::Located)
}
