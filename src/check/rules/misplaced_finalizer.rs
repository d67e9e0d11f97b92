use crate::check::{Findings, Subject};
use crate::inventory::{ARGO_GROUP, FINALIZER};

pub fn check(subject: &Subject, findings: &mut Findings) {
    for object in subject.objects_and_patches() {
        if object.group == ARGO_GROUP && object.kind.starts_with("App") {
            continue;
        }
        let mut finalizers = object.root.items_at("metadata.finalizers");
        let is_argocds = |name: &str| name.starts_with(FINALIZER);
        if let Some(node) = finalizers.find(|node| node.text().is_some_and(is_argocds)) {
            findings.error(
                node,
                format!("{object} has Argo CD's finalizer, so deleting it would hang for ever"),
                "remove it: it belongs on an Application",
            );
        }
    }
}
