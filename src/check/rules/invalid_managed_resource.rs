use crate::check::finding::nearest_or;
use crate::check::{Findings, Rule, Subject};
use crate::inventory::Object;
use crate::yaml::{Entry, Node};

pub const RULE: Rule = Rule {
    id: "invalid-managed-resource",
    summary: "A managed resource has a field that its kind cannot have",
    check,
};

/// The fields that the `spec` of every generated kind has, in either scope.
const FIELDS: &[&str] = &[
    "forProvider",
    "initProvider",
    "managementPolicies",
    "providerConfigRef",
    "writeConnectionSecretToRef",
];
const CLUSTER_FIELDS: &[&str] =
    &["deletionPolicy", "managementPolicy", "providerRef", "publishConnectionDetailsTo"];
/// Fields of `forProvider` that most kinds have, and that no kind has a near namesake of.
const PLACES: &[&str] = &["region", "location"];

fn check(subject: &Subject, findings: &mut Findings) {
    let is_generated =
        |object: &&Object| object.group.ends_with(".upbound.io") && object.is_managed_resource();
    for resource in subject.objects.iter().filter(is_generated) {
        let Some(group) = resource.provider_group() else { continue };
        if !subject.apis.defining(resource.group, resource.kind).is_empty() {
            continue;
        }
        unknown_fields(resource, group.is_namespaced, findings);
        misspelt_places(resource, findings);
        if let Some(reference) = resource.root.key_at("spec.providerConfigRef")
            && group.is_namespaced
            && resource.root.at("spec.providerConfigRef.kind").is_none()
            && !subject.is_patched(resource)
        {
            let message = format!("{resource} lacks `spec.providerConfigRef.kind`");
            findings.error(
                reference,
                message,
                "add `kind: ClusterProviderConfig` or `kind: ProviderConfig`",
            );
        }
    }
}

fn entries<'a>(resource: &Object<'a>, path: &str) -> &'a [Entry] {
    resource.root.yaml.at(path).map_or(&[], Node::entries)
}

fn unknown_fields(resource: &Object, is_namespaced: bool, findings: &mut Findings) {
    for entry in entries(resource, "spec") {
        let name = entry.name();
        if name == "<<"
            || FIELDS.contains(&name)
            || !is_namespaced && CLUSTER_FIELDS.contains(&name)
        {
            continue;
        }
        let help = if name == "deletionPolicy" {
            "a namespaced kind keeps its cloud resource if `managementPolicies` lacks `Delete`"
                .to_owned()
        } else {
            let others = FIELDS.iter().chain(CLUSTER_FIELDS).copied().filter(|own| *own != name);
            nearest_or(name, others, "move it under `forProvider`")
        };
        let message = format!("{resource} has the unknown field `spec.{name}`");
        findings.error(resource.root.to(&entry.key), message, help);
    }
}

fn misspelt_places(resource: &Object, findings: &mut Findings) {
    for entry in entries(resource, "spec.forProvider") {
        let name = entry.name();
        let is_meant = |place: &&&str| {
            strsim::osa_distance(place, name) == 1 && name.strip_suffix('s') != Some(**place)
        };
        if let Some(place) = PLACES.iter().find(is_meant) {
            let message = format!("{resource} has the unknown field `spec.forProvider.{name}`");
            findings.error(
                resource.root.to(&entry.key),
                message,
                format!("did you mean `{place}`?"),
            );
        }
    }
}
