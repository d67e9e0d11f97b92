use crate::catalog::Cloud;
use crate::check::{Findings, Subject};
use crate::inventory::Object;
use crate::names::ModuleSource;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let is_remote = |object: &Object| {
        object.provider_group().is_some_and(|group| group.cloud() == Some(Cloud::Terraform))
            && object.root.text_at("spec.forProvider.source") == Some("Remote")
    };
    let objects = subject.unpatched().flat_map(|object| object.composed().chain([*object]));
    for workspace in objects.filter(is_remote) {
        let Some((node, address)) = workspace.root.node_and_text("spec.forProvider.module") else {
            continue;
        };
        if let Ok(Err(problem)) = address.parse::<ModuleSource>().map(|it| it.check_fetchable()) {
            findings.warn(node, problem.message, problem.hint.unwrap_or_default());
        }
    }
}
