use crate::catalog::Cloud;
use crate::check::{Findings, Rule, Subject};
use crate::inventory::Object;
use crate::names::ModuleSource;

pub const RULE: Rule = Rule {
    id: "unfetchable-module",
    summary: "A Workspace names a module that provider-terraform cannot fetch",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    let objects = subject.objects.iter().filter(|object| !subject.is_patched(object));
    let is_remote = |object: &Object| {
        object.provider_group().is_some_and(|group| group.cloud() == Some(Cloud::Terraform))
            && object.root.text_at("spec.forProvider.source") == Some("Remote")
    };
    for workspace in objects.flat_map(|it| it.composed().chain([*it])).filter(is_remote) {
        let Some((node, address)) = workspace.root.node_and_text("spec.forProvider.module") else {
            continue;
        };
        if let Ok(Err(problem)) = address.parse::<ModuleSource>().map(|it| it.check_fetchable()) {
            findings.warn(node, problem.message, problem.hint.unwrap_or_default());
        }
    }
}
