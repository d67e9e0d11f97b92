use crate::check::{Findings, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "unawaited-wave",
    summary: "Sync waves order Applications, but Argo CD has no health check to wait on",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    let first_ordered = subject.apps.iter().find_map(|parent| {
        let mut children = parent.children.iter().map(|&child| &subject.apps[child]);
        let first = children.find(|child| !child.is_generated())?;
        let later = children.find(|child| child.object.wave() > first.object.wave())?;
        Some((parent, later.object.wave_annotation().or(first.object.wave_annotation())?))
    });
    if let Some((parent, wave)) = first_ordered.filter(|_| !subject.awaits_applications()) {
        findings.warn(
            wave,
            format!(
                "the waves under `{}` wait for nothing: an Application has no health check",
                parent.name
            ),
            "set `resource.customizations.health.argoproj.io_Application` in argocd-cm",
        );
    }
}
