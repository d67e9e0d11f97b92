use std::collections::HashSet;

use crate::check::{Findings, Subject};
use crate::inventory::{ARGO_GROUP, App, IN_CLUSTER};
use crate::placeholder;

/// The signs that Argo CD watches further namespaces, or that an operator runs several of it.
const OTHER_NAMESPACES: [&str; 5] = [
    "application.namespaces",
    "application-namespaces",
    "APPLICATION_NAMESPACES",
    "sourceNamespaces",
    "kind: ArgoCD",
];

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut may_be_watched = None;
    // Whoever applies a root by hand sees at once whether Argo CD takes it up.
    let roots = subject.roots().into_iter().map(|root| &subject.apps[root]);
    let homes: HashSet<&str> = roots.filter_map(|app| app.object.namespace).collect();
    let is_parent = |app: &&App| {
        app.has_final_fields && !app.is_assumed && app.destination.cluster() == IN_CLUSTER
    };
    for app in subject.apps.iter().filter(is_parent).filter(|_| !homes.is_empty()) {
        let own = app.unpatched().filter(|it| it.object.group == ARGO_GROUP);
        let mut strays = own.filter(|it| it.object.kind.starts_with("App")).filter_map(|managed| {
            let namespace = subject.identity(app, managed).namespace;
            let is_home = homes.contains(namespace)
                || namespace.contains("argo")
                || namespace.contains("gitops");
            (!is_home && !namespace.is_empty() && !placeholder::in_name(namespace))
                .then_some((managed.object, namespace))
        });
        let Some((object, namespace)) = strays.next() else { continue };
        if *may_be_watched
            .get_or_insert_with(|| OTHER_NAMESPACES.iter().any(|it| subject.mentions(it)))
        {
            return;
        }
        let home = homes.iter().min().unwrap_or(&"argocd");
        findings.warn(
            object.root.at("metadata.namespace").unwrap_or(object.node_at("metadata.name")),
            format!("`{}` puts {object} into `{namespace}`, where Argo CD does not look", app.name),
            format!("give it `metadata.namespace: {home}`"),
        );
    }
}
