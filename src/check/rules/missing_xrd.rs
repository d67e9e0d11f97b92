use std::collections::HashSet;

use itertools::Itertools;

use crate::check::finding::nearest_or;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::Object;
use crate::inventory::crossplane::{API_GROUP, Api, XRD};
use crate::schema::{Project, TypeName};
use crate::{placeholder, text};

pub fn check(subject: &Subject, findings: &mut Findings) {
    if subject.may_hide(API_GROUP, XRD) {
        return;
    }
    compositions(subject, findings);
    composites(subject, findings);
}

fn compositions(subject: &Subject, findings: &mut Findings) {
    for composition in subject.unpatched() {
        let Some((group, kind)) = composition.composite_type() else { continue };
        let api_version = composition.node_at("spec.compositeTypeRef.apiVersion");
        let version =
            api_version.text().and_then(|text| text.rsplit('/').next()).unwrap_or_default();
        let apis = subject.apis.defining(group, kind);
        let kind_node = composition.node_at("spec.compositeTypeRef.kind");
        if apis.is_empty() {
            let composites = || subject.apis.iter().filter(|api| !api.is_claim);
            let help = match composites().find(|api| api.kind == kind) {
                Some(api) => format!("the XRD of that kind has the group `{}`", api.group),
                None => nearest_or(kind, composites().map(|api| api.kind), "add its XRD"),
            };
            let severity =
                subject.severity_of_absent_package(composition, composites().next().is_some());
            let message = format!("no XRD in the repository defines {kind} in `{group}`");
            findings.add(severity, kind_node, message, help);
        } else if apis.iter().all(|api| api.is_claim) {
            let composite = apis[0].definition.root.text_at("spec.names.kind").unwrap_or_default();
            let message = format!("{kind} is a claim, and a Composition implements the composite");
            findings.error(kind_node, message, format!("name `{composite}`"));
        } else if apis.iter().all(|api| api.version(version).is_none()) {
            let message = format!("the XRD of {kind} has no version `{version}`");
            findings.error(api_version, message, text::suggest(version, apis[0].version_names()));
        }
    }
}

/// An object that has an XRD's kind and fields, and another group.
fn composites(subject: &Subject, findings: &mut Findings) {
    let by_kind = subject.apis.iter().into_group_map_by(|api| api.kind);
    let custom: HashSet<_> = subject.objects.iter().filter_map(Object::defined_kind).collect();
    for object in subject.unpatched() {
        let Some(apis) = by_kind.get(object.kind) else { continue };
        if apis.iter().any(|api| api.group == object.group)
            || !object.group.contains('.')
            || placeholder::in_name(object.group)
            || custom.contains(&(object.group, object.kind))
            || Project::of(object.group).is_some()
        {
            continue;
        }
        let Some(api) = apis.iter().find(|api| has_only_fields_of(subject, object, api)) else {
            continue;
        };
        // Another program's kind may have the same name, and a field or two in common.
        let severity = match subject.apis.is_composite(object) {
            true => subject.severity_of_absent_package(object, true),
            false => Severity::Warning,
        };
        let message =
            format!("no XRD in the repository defines {} in `{}`", object.kind, object.group);
        let help = format!("the XRD of that kind has the group `{}`", api.group);
        findings.add(severity, object.node_at("apiVersion"), message, help);
    }
}

fn has_only_fields_of(subject: &Subject, object: &Object, api: &Api) -> bool {
    let fields = object.root.at("spec").map_or(&[][..], |spec| spec.yaml.entries());
    let has_them = |version| {
        let schemas = subject.kinds.named(TypeName { group: api.group, version, kind: api.kind });
        let mut specs = schemas.kinds.iter().filter_map(|kind| kind.schema.field("spec"));
        specs.any(|spec| fields.iter().all(|entry| spec.field(entry.name()).is_some()))
    };
    !fields.is_empty() && api.version_names().any(has_them)
}
