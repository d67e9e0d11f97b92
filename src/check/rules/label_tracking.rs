use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::crossplane::CHARTS;

pub const RULE: Rule = Rule {
    id: "label-tracking",
    summary: "Argo CD tracks resources by a label that Crossplane copies to what it composes",
    check,
};

const KEY: &str = "application.resourceTrackingMethod";

fn check(subject: &Subject, findings: &mut Findings) {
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
        findings.warn(
            pin.node,
            "before 3.0, Argo CD tracks by label, and so prunes what Crossplane composes",
            help,
        );
    }
}
