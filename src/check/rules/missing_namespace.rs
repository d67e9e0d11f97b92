use std::collections::HashSet;

use itertools::Itertools;

use crate::check::finding::nearest_or;
use crate::check::unused::final_apps;
use crate::check::workloads::{WORKLOADS, is_seen_whole};
use crate::check::{Findings, Subject};
use crate::inventory::{App, Content};
use crate::placeholder;

const OPTION: &str = "CreateNamespace=true";
/// For each namespace that is missing, the repository has to create this many. Where it creates
/// fewer, something else is making them.
const CREATED_PER_MISSING: usize = 3;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let creators =
        subject.apps.iter().filter(|app| app.may_have_sync_option(OPTION) || !app.has_final_fields);
    let synced = subject.apps.iter().flat_map(|app| &app.objects);
    let synced = synced.filter(|it| it.object.is("", "Namespace")).map(|it| &*it.name);
    let written = subject.objects.iter().chain(&subject.inputs);
    let created: HashSet<&str> = (creators.filter_map(|app| app.destination.namespace.as_deref()))
        .chain(synced)
        .chain(written.filter(|it| it.is("", "Namespace")).map(|it| it.name))
        .collect();
    let homes: HashSet<&str> = subject.apps.iter().filter_map(|app| app.object.namespace).collect();
    let is_there = |name: &str| {
        created.contains(name)
            || homes.contains(name)
            || matches!(name, "default" | "argocd")
            || WORKLOADS.system_namespaces.any_starts(name)
            || placeholder::in_name(name)
    };
    let apps = final_apps(subject).into_iter().filter(|app| !app.is_assumed);
    let missing = apps.filter_map(|app| Some((app, app.destination.namespace.as_ref()?)));
    let missing = missing.filter(|(app, name)| !is_there(name) && needs(subject, app, name));
    let missing = missing.unique_by(|(_, name)| &***name).collect_vec();
    if missing.is_empty()
        || missing.len() * CREATED_PER_MISSING > created.len()
        || subject.may_hide("", "Namespace")
        || subject.mentions("kubernetes_namespace")
    {
        return;
    }
    for (app, name) in missing {
        let help = format!("add `{OPTION}` to `syncPolicy.syncOptions`");
        findings.warn(
            name.node,
            format!("`{}` deploys to `{}`, which nothing here creates", app.name, &**name),
            nearest_or(name, created.iter().copied().sorted(), &help),
        );
    }
}

/// A chart that is not seen hardly ever brings its namespace, but other sources often do.
fn needs(subject: &Subject, app: &App, namespace: &str) -> bool {
    if is_seen_whole(subject, app) {
        app.objects.iter().any(|it| {
            subject.scope(&it.object).is_some() && subject.identity(app, it).namespace == namespace
        })
    } else {
        app.sources.iter().any(|source| source.chart.is_some())
            && app
                .sources
                .iter()
                .all(|source| source.chart.is_some() || source.content == Content::Reference)
    }
}
