use crate::catalog::argocd::{DEFAULT_EXCLUSIONS_SINCE, FACTS};
use crate::check::{Findings, Subject};

pub fn check(subject: &Subject, findings: &mut Findings) {
    if !subject.argocd_pins().any(|(_, series)| series >= DEFAULT_EXCLUSIONS_SINCE) {
        return;
    }
    for node in subject.argocd_setting("resource.exclusions") {
        let Some(text) = node.text() else { continue };
        let defaults =
            || FACTS.default_exclusions.iter().flat_map(|it| &it.kinds).map(String::as_str);
        let lost: Vec<&str> = defaults().filter(|kind| !text.contains(kind)).collect();
        // Whoever kept most of them has left the others out on purpose.
        if lost.len() * 2 > defaults().count() {
            let (count, first) = (lost.len(), lost[0]);
            let message = format!(
                "this replaces Argo CD's own exclusions, and loses {count} kinds such as {first}"
            );
            let help = "repeat the list from Argo CD's argocd-cm, and add your own to it";
            findings.warn(node, message, help);
        }
    }
}
