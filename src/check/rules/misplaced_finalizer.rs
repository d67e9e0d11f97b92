use crate::check::{Findings, Rule, Subject};
use crate::inventory::{ARGO_GROUP, FINALIZER};

pub const RULE: Rule = Rule {
    id: "misplaced-finalizer",
    summary: "Argo CD's finalizer is on an object that Argo CD never finalizes",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    for object in subject.objects.iter().chain(&subject.patches) {
        if object.group == ARGO_GROUP && object.kind.starts_with("App") {
            continue;
        }
        let mut finalizers = object.root.items_at("metadata.finalizers");
        if let Some(node) =
            finalizers.find(|node| node.text().is_some_and(|name| name.starts_with(FINALIZER)))
        {
            findings.error(
                node,
                format!("{object} has Argo CD's finalizer, so deleting it would hang for ever"),
                "remove it: it belongs on an Application",
            );
        }
    }
}
