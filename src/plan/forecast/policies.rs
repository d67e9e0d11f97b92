//! What a resource's own manifest lets its provider do.

use super::facts::FACTS;
use crate::inventory::{FileNode, Object};

/// Whether a resource's management policies let its provider do this.
pub fn may(resource: &Object, action: &str) -> bool {
    let policies = Vec::from_iter(resource.root.texts_at("spec.managementPolicies"));
    policies.is_empty() || policies.contains(&"*") || policies.contains(&action)
}

pub fn is_paused(resource: &Object) -> bool {
    let policies = resource.root.at("spec.managementPolicies");
    resource.annotation("crossplane.io/paused").and_then(FileNode::text) == Some("true")
        || policies.is_some_and(|it| it.yaml.to_json() == serde_json::json!([]))
}

pub fn is_orphaned_by_annotation(resource: &Object) -> bool {
    FACTS.orphaning_annotations.iter().any(|(name, values)| {
        resource.annotation(name).and_then(FileNode::text).is_some_and(|value| values.has(value))
    })
}

pub fn has_deletion_protection(resource: &Object) -> bool {
    let settings = resource.root.at("spec.forProvider");
    let mut switches = FACTS.deletion_protection_fields.iter().filter_map(|it| settings?.get(it));
    match (switches.next(), resource.provider_group()) {
        (Some(switch), _) => switch.yaml.is_true(),
        (_, Some(group)) => {
            let kind = [resource.kind, group.service.unwrap_or_default(), group.provider].join(".");
            FACTS.protected_by_default.has(&kind)
        }
        _ => false,
    }
}
