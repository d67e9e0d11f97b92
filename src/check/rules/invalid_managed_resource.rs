use crate::check::facts::FACTS;
use crate::check::finding::nearest_or;
use crate::check::validation::{self, CONFIG_KIND_ADVICE, KEEPING_ADVICE, Topic};
use crate::check::{Findings, Subject};
use crate::inventory::Object;

pub fn check(subject: &Subject, findings: &mut Findings) {
    validation::report(subject, Topic::Provider, findings);
    // Without a schema, there is still what all of upjet's providers have in common.
    let is_generated =
        |object: &&Object| object.group.ends_with(".upbound.io") && object.is_managed_resource();
    for resource in subject.objects.iter().filter(is_generated) {
        let Some(group) = resource.provider_group() else { continue };
        if !subject.kinds.of(resource).kinds.is_empty()
            || !subject.apis.defining(resource.group, resource.kind).is_empty()
        {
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
            findings.error(reference, message, CONFIG_KIND_ADVICE);
        }
    }
}

fn unknown_fields(resource: &Object, is_namespaced: bool, findings: &mut Findings) {
    let (common, of_cluster) = (&FACTS.managed_fields, &FACTS.cluster_managed_fields);
    for entry in resource.root.entries_at("spec") {
        let name = entry.name();
        if name == "<<" || common.has(name) || !is_namespaced && of_cluster.has(name) {
            continue;
        }
        let help = if name == "deletionPolicy" {
            KEEPING_ADVICE.to_owned()
        } else {
            let others = common.iter().chain(of_cluster.iter()).filter(|own| *own != name);
            nearest_or(name, others, "move it under `forProvider`")
        };
        let message = format!("{resource} has the unknown field `spec.{name}`");
        findings.error(resource.root.to(&entry.key), message, help);
    }
}

fn misspelt_places(resource: &Object, findings: &mut Findings) {
    for entry in resource.root.entries_at("spec.forProvider") {
        let name = entry.name();
        let is_meant = |place: &&str| {
            strsim::osa_distance(place, name) == 1 && name.strip_suffix('s') != Some(*place)
        };
        if let Some(place) = FACTS.place_fields.iter().find(is_meant) {
            let message = format!("{resource} has the unknown field `spec.forProvider.{name}`");
            let help = format!("did you mean `{place}`?");
            findings.error(resource.root.to(&entry.key), message, help);
        }
    }
}
