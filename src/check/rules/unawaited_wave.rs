use crate::check::{Findings, Subject};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let first_ordered = subject.apps.iter().find_map(|parent| {
        let mut children = parent.children.iter().map(|&child| &subject.apps[child]);
        let first = children.find(|child| !child.is_generated())?;
        let later = children.find(|child| child.object.wave() > first.object.wave())?;
        Some((parent, later.object.wave_annotation().or(first.object.wave_annotation())?))
    });
    if let Some((parent, wave)) = first_ordered.filter(|_| !subject.awaits_applications()) {
        let name = &parent.name;
        findings.warn(
            wave,
            format!(
                "the waves under `{name}` wait for nothing: an Application has no health check"
            ),
            "set `resource.customizations.health.argoproj.io_Application` in argocd-cm",
        );
    }
}
