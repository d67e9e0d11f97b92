use crate::catalog::Version;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::{API_GROUP, CHARTS, XRD};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let pins = subject.pins.iter().filter(|pin| CHARTS.contains(&pin.name));
    let majors: Vec<Option<u64>> =
        pins.map(|pin| Version::new(pin.version).numbers().next()).collect();
    let are_all = |major| !majors.is_empty() && majors.iter().all(|own| *own == Some(major));
    let (is_first, is_second) = (are_all(1), are_all(2));
    for object in subject.unpatched() {
        let severity = || Severity::error_if(subject.is_synced(object));
        if is_second {
            for removal in object.removed_in_crossplane_2() {
                let message = format!("{object} {}", removal.what);
                findings.add(severity(), removal.node, message, removal.remedy);
            }
        } else if is_first && object.is(API_GROUP, XRD) && object.version == "v2" {
            let message =
                format!("{object} needs Crossplane 2, and the repository pins Crossplane 1");
            let help = "upgrade Crossplane, or write a `v1` XRD";
            findings.add(severity(), object.node_at("apiVersion"), message, help);
        }
    }
}
