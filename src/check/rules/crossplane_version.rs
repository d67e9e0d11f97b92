use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::{API_GROUP, XRD};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let major = subject.crossplane_major();
    for object in subject.unpatched() {
        let severity = || Severity::error_if(subject.is_synced(object));
        if major == Some(2) {
            for removal in object.removed_in_crossplane_2() {
                let message = format!("{object} {}", removal.what);
                findings.add(severity(), removal.node, message, removal.remedy);
            }
        } else if major == Some(1) && object.is(API_GROUP, XRD) && object.version == "v2" {
            let message =
                format!("{object} needs Crossplane 2, and the repository pins Crossplane 1");
            let help = "upgrade Crossplane, or write a `v1` XRD";
            findings.add(severity(), object.node_at("apiVersion"), message, help);
        }
    }
}
