use crate::check::finding::nearest_or;
use crate::check::{Findings, Rule, Subject};
use crate::inventory::crossplane::{API_GROUP, XRD};

pub const RULE: Rule = Rule {
    id: "missing-xrd",
    summary: "A Composition implements a kind that no XRD in the repository defines",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    if subject.may_hide(API_GROUP, XRD) {
        return;
    }
    for composition in subject.objects.iter().filter(|object| !subject.is_patched(object)) {
        let Some((group, kind)) = composition.composite_type() else { continue };
        let api_version = composition.node_at("spec.compositeTypeRef.apiVersion");
        let version =
            api_version.text().and_then(|text| text.rsplit('/').next()).unwrap_or_default();
        let apis = subject.apis.defining(group, kind);
        let (node, message, help) = match apis.first() {
            None => {
                let composites = || subject.apis.iter().filter(|api| !api.is_claim);
                let help = match composites().find(|api| api.kind == kind) {
                    Some(api) => format!("the XRD of that kind has the group `{}`", api.group),
                    None => nearest_or(kind, composites().map(|api| api.kind), "add its XRD"),
                };
                let severity =
                    subject.severity_of_absent_package(composition, composites().next().is_some());
                let message = format!("no XRD in the repository defines {kind} in `{group}`");
                findings.add(
                    severity,
                    composition.node_at("spec.compositeTypeRef.kind"),
                    message,
                    help,
                );
                continue;
            }
            Some(api) if apis.iter().all(|api| api.is_claim) => (
                composition.node_at("spec.compositeTypeRef.kind"),
                format!("{kind} is a claim, and a Composition implements the composite"),
                format!(
                    "name `{}`",
                    api.definition.root.text_at("spec.names.kind").unwrap_or_default()
                ),
            ),
            Some(api) if apis.iter().all(|api| api.version(version).is_none()) => (
                api_version,
                format!("the XRD of {kind} has no version `{version}`"),
                crate::text::suggest(version, api.version_names()),
            ),
            Some(_) => continue,
        };
        findings.error(node, message, help);
    }
}
