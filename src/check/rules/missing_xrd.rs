use crate::check::finding::nearest_or;
use crate::check::{Findings, Subject};
use crate::inventory::crossplane::{API_GROUP, XRD};
use crate::text;

pub fn check(subject: &Subject, findings: &mut Findings) {
    if subject.may_hide(API_GROUP, XRD) {
        return;
    }
    for composition in subject.unpatched() {
        let Some((group, kind)) = composition.composite_type() else { continue };
        let api_version = composition.node_at("spec.compositeTypeRef.apiVersion");
        let version =
            api_version.text().and_then(|text| text.rsplit('/').next()).unwrap_or_default();
        let apis = subject.apis.defining(group, kind);
        let kind_node = composition.node_at("spec.compositeTypeRef.kind");
        if apis.is_empty() {
            let composites = || subject.apis.iter().filter(|api| !api.is_claim);
            let help = match composites().find(|api| api.kind == kind) {
                Some(api) => format!("the XRD of that kind has the group `{}`", api.group),
                None => nearest_or(kind, composites().map(|api| api.kind), "add its XRD"),
            };
            let severity =
                subject.severity_of_absent_package(composition, composites().next().is_some());
            let message = format!("no XRD in the repository defines {kind} in `{group}`");
            findings.add(severity, kind_node, message, help);
        } else if apis.iter().all(|api| api.is_claim) {
            let composite = apis[0].definition.root.text_at("spec.names.kind").unwrap_or_default();
            let message = format!("{kind} is a claim, and a Composition implements the composite");
            findings.error(kind_node, message, format!("name `{composite}`"));
        } else if apis.iter().all(|api| api.version(version).is_none()) {
            let message = format!("the XRD of {kind} has no version `{version}`");
            findings.error(api_version, message, text::suggest(version, apis[0].version_names()));
        }
    }
}
