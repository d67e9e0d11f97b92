use std::collections::HashSet;

use crate::check::finding::nearest_or;
use crate::check::name_index::NameIndex;
use crate::check::unused::used_first;
use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::EXTERNAL_SECRETS_GROUP;
use crate::placeholder;

pub const RULE: Rule = Rule {
    id: "missing-secret-store",
    summary: "An ExternalSecret names a store that is not in the repository",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    let stores = NameIndex::of(subject, |object| {
        object.group == EXTERNAL_SECRETS_GROUP && object.kind.ends_with("SecretStore")
    });
    let secrets = subject
        .of_kind(EXTERNAL_SECRETS_GROUP, "ExternalSecret")
        .filter(|secret| !subject.is_patched(secret));
    let mut reported = HashSet::new();
    for secret in used_first(subject, secrets) {
        let Some((node, name)) = secret.root.node_and_text("spec.secretStoreRef.name") else {
            continue;
        };
        let kind = secret.root.text_at("spec.secretStoreRef.kind").unwrap_or("SecretStore");
        let is_local = kind == "SecretStore";
        let namespaces = if is_local { subject.namespaces_of(secret) } else { Vec::new() };
        if placeholder::in_name(name)
            || subject.may_hide(EXTERNAL_SECRETS_GROUP, kind)
            || stores.has(EXTERNAL_SECRETS_GROUP, kind, name, &namespaces)
            || !reported.insert((kind, name))
        {
            continue;
        }
        let place = if is_local { "its namespace" } else { "the repository" };
        let message = format!("{secret} reads from the {kind} `{name}`, which is not in {place}");
        let severity = subject.severity_of_absence(secret, !stores.is_empty());
        let (severity, node, help) = match stores.iter().find(|store| store.name == name) {
            Some(store) if store.kind != kind => (
                Severity::Error,
                secret.root.at("spec.secretStoreRef.kind").unwrap_or(node),
                format!("set `kind: {}`, as in {}", store.kind, store.path()),
            ),
            Some(store) => {
                (severity, node, format!("the one in {} is in another namespace", store.path()))
            }
            None => {
                (severity, node, nearest_or(name, stores.iter().map(|s| s.name), "add the store"))
            }
        };
        findings.add(severity, node, message, help);
    }
}
