//! What Applications put into each namespace, for the rules on how those objects name each other.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::Subject;
use crate::inventory::{App, FileNode, Object};
use crate::placeholder;
use crate::words::Words;

pub static WORKLOADS: LazyLock<WorkloadFacts> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("workloads.yaml")));

/// See `workloads.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct WorkloadFacts {
    pods: BTreeMap<String, String>,
    pub references: Vec<ReferenceField>,
    pub targets: BTreeMap<String, TargetFields>,
    pub given_names: Words,
    pub given_parts: Words,
    pub system_namespaces: Words,
    inert_groups: Words,
    inert_kinds: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReferenceField {
    pub from: String,
    pub to: String,
    pub at: Vec<String>,
    pub name: Option<String>,
    #[serde(default)]
    pub parts: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TargetFields {
    pub gives: Option<String>,
    pub name: Option<String>,
    pub keys: Vec<String>,
    pub values: Vec<String>,
    pub open: Vec<String>,
}

/// The nodes at a dotted path, through every item of each list on the way.
pub fn nodes_at<'a>(root: FileNode<'a>, path: &str) -> Vec<FileNode<'a>> {
    let spread =
        |node: FileNode<'a>| node.items().chain(node.yaml.items().is_empty().then_some(node));
    path.split('.').filter(|key| !key.is_empty()).fold(vec![root], |nodes, key| {
        nodes.into_iter().filter_map(|node| node.at(key)).flat_map(spread).collect()
    })
}

/// The `metadata` and the `spec` of the pods that `object` runs.
pub fn pod_of<'a>(object: &Object<'a>) -> Option<FileNode<'a>> {
    nodes_at(object.root, WORKLOADS.pods.get(object.kind)?).pop()
}

/// Whether Argo CD runs it at some point of a sync, and does not keep it in sync.
pub fn is_hook(object: &Object) -> bool {
    ["argocd.argoproj.io/hook", "helm.sh/hook"].iter().any(|key| object.annotation(key).is_some())
}

/// Whether Argo CD never applies it, as with a chart's tests.
pub fn is_skipped(object: &Object) -> bool {
    let hook = |key| object.annotation(key).and_then(FileNode::text);
    match hook("argocd.argoproj.io/hook") {
        Some(own) => own == "Skip",
        None => hook("helm.sh/hook").is_some_and(|hooks| hooks.starts_with("test")),
    }
}

/// Whether the objects of `app` are all that it syncs, each in its final form.
pub fn is_seen_whole(subject: &Subject, app: &App) -> bool {
    let has_tools = subject.context.expansion.tools.is_some();
    let is_final = |object: &Object| has_tools || !subject.is_kustomized(object.root.file);
    app.has_all_objects
        && app.has_final_fields
        && !app.is_broken
        && app.objects.iter().all(|managed| !managed.is_patched && is_final(&managed.object))
        && app.sources.iter().all(|source| {
            source.folder.is_none() || subject.context.stands_for(source.revision.as_deref())
        })
}

/// The namespaces in which there may be more than the repository shows.
pub struct ObscureNamespaces<'a>(HashSet<&'a str>);

impl<'a> ObscureNamespaces<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let unseen = subject.apps.iter().filter(|app| !is_seen_whole(subject, app));
        Self(unseen.filter_map(|app| app.destination.namespace.as_deref()).collect())
    }

    pub fn has(&self, namespace: &str) -> bool {
        self.0.contains(namespace)
            || WORKLOADS.system_namespaces.any_starts(namespace)
            || placeholder::in_name(namespace)
    }
}

/// The names and kinds of custom resources, after which operators name what they make for them.
pub struct OperatedNames(HashSet<String>);

impl OperatedNames {
    pub fn of(app: &App) -> Self {
        let is_operated = |object: &&Object| {
            object.group.contains('.')
                && !WORKLOADS.inert_groups.has(object.group)
                && !WORKLOADS.inert_kinds.has(object.kind)
                && (!object.group.ends_with(".k8s.io") || object.kind == "Gateway")
        };
        let operated = app.objects.iter().map(|managed| &managed.object).filter(is_operated);
        Self(operated.flat_map(|it| [it.name.to_owned(), it.kind.to_lowercase()]).collect())
    }

    pub fn may_explain(&self, name: &str) -> bool {
        self.0.iter().any(|operated| name.contains(operated))
    }
}
