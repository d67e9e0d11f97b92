//! What a manifest does not show, since Kustomize changes it on its way to the cluster.

use crate::check::{Subject, text_fields};
use crate::inventory::Object;
use crate::schema::{Fault, Problem, ValueType};
use crate::yaml::Node;

/// As much of a problem as is sure to reach the cluster, and is no other rule's to report.
pub fn known_part<'a>(
    subject: &Subject,
    object: &Object<'a>,
    mut problem: Problem<'a>,
) -> Option<Problem<'a>> {
    let is_kustomized = !object.root.file.is_derived() && subject.is_kustomized(object.root.file);
    let is_patched = subject.is_patched(object);
    let may_be_set = |field: &str| {
        is_patched && subject.patch_words.may_set(field)
            // A kustomization's own `labels` and `namespace` set these.
            || is_kustomized && ["selector", "namespace"].contains(&field)
    };
    let (field, node) = (problem.field().to_owned(), problem.node);
    let is_unknown = match &mut problem.fault {
        Fault::Missing { names } => {
            names.retain(|name| !may_be_set(name));
            names.is_empty()
        }
        Fault::WrongType { actual: ValueType::List | ValueType::Map, .. } => false,
        Fault::WrongType { wanted: ValueType::Text, .. } => {
            text_fields::include(object, node)
                || is_kustomized && text_fields::kustomize_quotes(node)
                || may_be_set(&field)
        }
        Fault::WrongType { .. } | Fault::NoChoice { .. } | Fault::WrongValue { .. } => {
            may_be_set(&field)
        }
        Fault::Inconsistent { .. } => {
            is_patched || is_kustomized && kustomize_may_mend(object, node)
        }
        _ => false,
    };
    (!is_unknown).then_some(problem)
}

/// Without any patch, Kustomize labels pods and gives a ServiceAccount's subjects their namespace.
fn kustomize_may_mend(object: &Object, node: &Node) -> bool {
    let mut selector = object.root.entries_at("spec.selector.matchLabels").iter();
    object.kind == "ClusterRoleBinding" || selector.any(|entry| std::ptr::eq(&entry.key, node))
}
