use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::CHARTS;

const KEY: &str = "application.resourceTrackingMethod";

pub fn check(subject: &Subject, findings: &mut Findings) {
    let has_crossplane = subject.pins.iter().any(|pin| CHARTS.contains(&pin.name))
        || subject.objects.iter().any(|object| object.group.ends_with(".crossplane.io"));
    if !has_crossplane {
        return;
    }
    let help = format!("set `{KEY}: annotation` in argocd-cm");
    for node in subject.argocd_setting(KEY).into_iter().filter(|node| node.text() == Some("label"))
    {
        let composes = subject.objects.iter().any(|object| object.is_composition());
        let message = "with label tracking, Argo CD takes what Crossplane composes for its own, and prunes it";
        findings.add(Severity::error_if(composes), node, message, &help);
    }
    if let Some((pin, _)) = subject.argocd_pins().find(|(_, series)| *series < (3, 0))
        && !subject.mentions("resourceTrackingMethod")
    {
        let message = "before 3.0, Argo CD tracks by label, and so prunes what Crossplane composes";
        findings.warn(pin.node, message, help);
    }
}
