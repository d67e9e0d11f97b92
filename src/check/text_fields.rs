//! The fields in which people most often write a number or a boolean where text belongs.
//! `retyped-value` reports those, in patches and in kinds without a schema too.

use crate::inventory::{FileNode, Object};
use crate::yaml::Node;

/// Whether a node is one of these fields, or an annotation.
pub fn include(object: &Object, node: &Node) -> bool {
    let mut all = of(object).into_iter().chain(object.root.values_at("metadata.annotations"));
    all.any(|field| std::ptr::eq(field.yaml, node))
}

/// Kustomize takes a word such as `no` or `on` for text.
pub fn kustomize_quotes(node: &Node) -> bool {
    node.text()
        .is_some_and(|text| text.chars().all(char::is_alphabetic) && text.len() < "true".len())
}

pub fn of<'a>(object: &Object<'a>) -> Vec<FileNode<'a>> {
    let root = object.root;
    let mut fields: Vec<FileNode> = root.values_at("metadata.labels").collect();
    fields.extend(["metadata.name", "metadata.namespace"].iter().filter_map(|path| root.at(path)));
    match (object.group, object.kind) {
        ("", "ConfigMap") => fields.extend(root.values_at("data")),
        ("", "Secret") => fields.extend(root.values_at("stringData")),
        ("", "Service") => fields.extend(root.values_at("spec.selector")),
        ("", "Pod") => pod_fields(root, &mut fields),
        ("apps" | "batch", _) => {
            let workload = root.at("spec.jobTemplate").unwrap_or(root);
            fields.extend(workload.values_at("spec.selector.matchLabels"));
            workload.at("spec.template").into_iter().for_each(|pod| pod_fields(pod, &mut fields));
        }
        _ if object.is_managed_resource() => fields.extend(root.values_at("spec.forProvider.tags")),
        _ => {}
    }
    fields
}

fn pod_fields<'a>(pod: FileNode<'a>, fields: &mut Vec<FileNode<'a>>) {
    for path in ["metadata.labels", "metadata.annotations", "spec.nodeSelector"] {
        fields.extend(pod.values_at(path));
    }
    for container in pod.items_at("spec.containers").chain(pod.items_at("spec.initContainers")) {
        fields.extend(container.items_at("args").chain(container.items_at("command")));
        fields.extend(container.items_at("env").filter_map(|variable| variable.at("value")));
    }
}
