use std::collections::HashMap;

use crate::check::finding::nearest_or;
use crate::check::workloads::is_seen_whole;
use crate::check::{Findings, Subject};
use crate::inventory::{ARGO_GROUP, App, FileNode, Managed, is_literal};
use crate::placeholder;
use crate::schema::Project;

const PROJECT_LISTS: [&str; 5] = [
    "spec.clusterResourceWhitelist",
    "spec.clusterResourceBlacklist",
    "spec.namespaceResourceWhitelist",
    "spec.namespaceResourceBlacklist",
    "spec.orphanedResources.ignore",
];
/// How many of an Application's names are looked at for a suggestion.
const MAX_CANDIDATES: usize = 100;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for project in subject.of_kind(ARGO_GROUP, "AppProject") {
        for entry in PROJECT_LISTS.iter().flat_map(|list| project.root.items_at(list)) {
            if let Some(Fault { node, what, help }) = fault(entry) {
                findings.warn(
                    node,
                    format!("this entry of {project} matches nothing: {what}"),
                    help,
                );
            }
        }
    }
    ignored_differences(subject, findings);
}

struct Fault<'a> {
    node: FileNode<'a>,
    what: String,
    help: String,
}

/// Why no object at all can have the entry's `group` and `kind`.
fn fault(entry: FileNode) -> Option<Fault> {
    let (kind_node, kind) = entry.node_and_text("kind")?;
    let (node, group) = entry.node_and_text("group").unwrap_or((kind_node, ""));
    if placeholder::in_glob(group) || !is_literal(group) {
        return None;
    }
    let is_in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
    let meant = match group.split(|c| !is_in_name(c)).next().unwrap_or_default() {
        "v1" | "core" => "",
        name => name.trim_matches('.'),
    };
    if meant != group {
        let (what, help) = (format!("`{group}` is no API group"), format!("write `\"{meant}\"`"));
        return Some(Fault { node, what, help });
    }
    if placeholder::in_glob(kind) || !is_literal(kind) {
        return None;
    }
    if kind.starts_with(char::is_lowercase) {
        let help = "write it as in a manifest, in the singular and with a capital".to_owned();
        return Some(Fault { node: kind_node, what: format!("`{kind}` is no kind"), help });
    }
    // Kubernetes' own groups are closed, while others may have kinds of any age.
    let kubernetes = Project::named("kubernetes")?;
    let release = kubernetes.releases().next_back()?;
    if !kubernetes.groups().any(|own| own == group) || release.has_kind(group, kind) {
        return None;
    }
    let home = kubernetes.groups().find(|other| release.has_kind(other, kind))?;
    let what = format!("{kind} is not in the group `\"{group}\"`");
    Some(Fault { node, what, help: format!("write `group: \"{home}\"`") })
}

/// An entry that is copied or generated into many Applications needs to match in only one.
fn ignored_differences(subject: &Subject, findings: &mut Findings) {
    let mut unmatched: HashMap<_, Option<(&App, FileNode)>> = HashMap::new();
    for app in subject.apps.iter().filter(|app| app.has_final_fields) {
        let mut is_whole = None;
        for entry in app.manifest.items_at("spec.ignoreDifferences") {
            let is_relative =
                |it: &FileNode| it.text().is_some_and(|it| !it.starts_with(['/', '{']));
            for pointer in entry.items_at("jsonPointers").filter(is_relative) {
                let help = "write it as in `/spec/replicas`, or list it under `jqPathExpressions`";
                findings.warn(pointer, "this is no JSON pointer, so it matches nothing", help);
            }
            if let Some(Fault { node, what, help }) = fault(entry) {
                findings.warn(node, format!("this ignores no difference: {what}"), help);
                continue;
            }
            let key = ["group", "kind", "name"].map(|key| entry.text_at(key));
            let first = unmatched.entry(key).or_insert(Some((app, entry)));
            if first.is_some()
                && (!*is_whole.get_or_insert_with(|| is_seen_whole(subject, app))
                    || app.objects.iter().any(|managed| may_match(entry, managed)))
            {
                *first = None;
            }
        }
    }
    for (app, entry) in unmatched.into_values().flatten() {
        let Some((kind_node, kind)) = entry.node_and_text("kind") else { continue };
        let of_kind = app.objects.iter().filter(|it| it.object.kind == kind).take(MAX_CANDIDATES);
        let group = entry.text_at("group").unwrap_or_default();
        let (node, help) = match (of_kind.clone().next(), entry.node_and_text("name")) {
            (Some(other), _) if other.object.group != group && is_literal(group) => {
                (kind_node, format!("write `group: \"{}\"`", other.object.group))
            }
            (Some(_), Some((node, name))) => {
                (node, nearest_or(name, of_kind.map(|it| &*it.name), "remove the entry"))
            }
            _ => (kind_node, "correct the entry, or remove it".to_owned()),
        };
        let message = format!("this ignores no difference: `{}` syncs no such {kind}", app.name);
        findings.warn(node, message, help);
    }
}

fn may_match(entry: FileNode, managed: &Managed) -> bool {
    let may_be = |wanted: &str, own: &str| {
        wanted == own || !is_literal(wanted) || [wanted, own].into_iter().any(placeholder::in_name)
    };
    let text = |key| entry.text_at(key).unwrap_or_default();
    may_be(text("group"), managed.object.group)
        && may_be(text("kind"), managed.object.kind)
        && (text("name").is_empty() || may_be(text("name"), &managed.name))
}
