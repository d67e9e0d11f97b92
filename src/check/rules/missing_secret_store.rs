use std::collections::HashSet;

use crate::check::finding::nearest_or;
use crate::check::name_index::NameIndex;
use crate::check::unused::used_first;
use crate::check::{Findings, Subject};
use crate::inventory::EXTERNAL_SECRETS_GROUP;
use crate::placeholder;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let stores = NameIndex::of(subject, |object| {
        object.group == EXTERNAL_SECRETS_GROUP && object.kind.ends_with("SecretStore")
    });
    let secrets = subject.unpatched().filter(|it| it.is(EXTERNAL_SECRETS_GROUP, "ExternalSecret"));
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
        let help = match stores.iter().find(|store| store.name == name) {
            Some(store) if store.kind != kind => {
                let node = secret.root.at("spec.secretStoreRef.kind").unwrap_or(node);
                let help = format!("set `kind: {}`, as in {}", store.kind, store.path());
                findings.error(node, message, help);
                continue;
            }
            Some(store) => format!("the one in {} is in another namespace", store.path()),
            None => nearest_or(name, stores.iter().map(|store| store.name), "add the store"),
        };
        findings.add(subject.severity_of_absence(secret, !stores.is_empty()), node, message, help);
    }
}
