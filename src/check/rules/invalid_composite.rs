use std::collections::HashMap;

use crate::check::facts::FACTS;
use crate::check::shape::{FieldError, FieldProblem, Shape};
use crate::check::{Findings, Severity, Subject};
use crate::inventory::Object;
use crate::inventory::crossplane::Api;
use crate::text;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut shapes = HashMap::new();
    let has_configuration = subject.has_configuration();
    for object in subject.unpatched() {
        let apis = subject.apis.defining(object.group, object.kind);
        if apis.iter().any(|api| subject.is_patched(&api.definition))
            || is_assertion(subject, object)
        {
            continue;
        }
        // An XRD that nothing syncs may be the source of a package, which is installed at another version.
        let is_packaged =
            has_configuration && apis.iter().all(|api| !subject.is_synced(&api.definition));
        let judge = |api: &Api| {
            let shape = shapes
                .entry((api.definition.id, object.version))
                .or_insert_with(|| spec_shape(api, object.version));
            field_errors(object, api, shape.as_ref())
        };
        // Where variants of an XRD lie side by side, the closest one counts.
        for error in apis.iter().map(judge).min_by_key(Vec::len).unwrap_or_default() {
            let is_certain = subject.is_synced(object) || error.problem != FieldProblem::Unknown;
            let severity = Severity::error_if(is_certain && !is_packaged);
            findings.add(severity, error.node, format!("{object} {}", error.what), error.help);
        }
    }
}

/// Chainsaw and KUTTL describe what a test expects in partial manifests, which nobody applies.
fn is_assertion(subject: &Subject, object: &Object) -> bool {
    (object.name.starts_with('(') || object.root.file.name().contains("assert"))
        && !subject.is_synced(object)
}

fn spec_shape(api: &Api, version: &str) -> Option<Shape> {
    let schema = api.version(version)?.at("schema.openAPIV3Schema.properties.spec")?;
    let mut shape = Shape::from_openapi(schema.yaml);
    let definition = api.definition;
    let scope = definition.root.text_at("spec.scope");
    if scope.map_or(definition.version == "v1", |scope| scope == "LegacyCluster") {
        shape.allow(FACTS.legacy_composite_fields.iter())
    } else {
        shape.allow(["crossplane"])
    }
    Some(shape)
}

fn field_errors<'a>(object: &Object<'a>, api: &Api, shape: Option<&Shape>) -> Vec<FieldError<'a>> {
    if api.version(object.version).is_none() {
        return vec![FieldError {
            node: object.node_at("apiVersion"),
            problem: FieldProblem::Wrong,
            what: format!("is of the version `{}`, which its XRD lacks", object.version),
            help: text::suggest(object.version, api.version_names()),
        }];
    }
    match (shape, object.root.at("spec"), object.root.key_at("spec")) {
        (Some(shape), Some(spec), Some(key)) => shape.field_errors(spec, key, "spec"),
        _ => Vec::new(),
    }
}
