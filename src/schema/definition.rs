//! The kinds that a CRD or an XRD defines.

use serde_json::Value;

use super::facts::FACTS;
use super::kind::Kind;
use super::shape::Schema;

/// Each served version of a CRD's kind, or of an XRD's composite and claim with the fields that
/// Crossplane adds. A `List` defines those of its items, and any other manifest none.
pub fn kinds_defined_by(definition: &Value) -> Vec<Kind> {
    let spec = &definition["spec"];
    let versions = spec["versions"].as_array().into_iter().flatten();
    let served = versions.filter(|version| version["served"] != false);
    match definition["kind"].as_str() {
        // Before `v1` a CRD had other fields, and kept what its schema did not list.
        Some("CustomResourceDefinition")
            if definition["apiVersion"] == "apiextensions.k8s.io/v1" =>
        {
            let kinds = served.filter_map(|version| as_written(spec, &spec["names"], version));
            kinds.map(|kind| kind.completed(None)).collect()
        }
        Some("CompositeResourceDefinition") => {
            served.flat_map(|version| composite_and_claim(definition, version)).collect()
        }
        Some(list) if list.ends_with("List") => definition["items"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(kinds_defined_by)
            .collect(),
        _ => Vec::new(),
    }
}

fn as_written(spec: &Value, names: &Value, version: &Value) -> Option<Kind> {
    Some(Kind {
        group: spec["group"].as_str()?.to_owned(),
        version: version["name"].as_str()?.to_owned(),
        name: names["kind"].as_str()?.to_owned(),
        plural: names["plural"].as_str().unwrap_or_default().to_owned(),
        is_namespaced: spec["scope"] != "Cluster",
        is_deprecated: version["deprecated"] == true,
        schema: Schema::from_openapi(&version["schema"]["openAPIV3Schema"]),
    })
}

fn composite_and_claim(definition: &Value, version: &Value) -> Vec<Kind> {
    let spec = &definition["spec"];
    let is_of_crossplane_1 = definition["apiVersion"] == "apiextensions.crossplane.io/v1";
    let is_legacy = spec["scope"].as_str().map_or(is_of_crossplane_1, |it| it == "LegacyCluster");
    let composite = as_written(spec, &spec["names"], version).map(|kind| match is_legacy {
        true => extended(Kind { is_namespaced: false, ..kind }, &FACTS.legacy_composite_spec.0),
        false => extended(kind, &FACTS.composite_spec.0),
    });
    let claim = as_written(spec, &spec["claimNames"], version)
        .map(|kind| extended(Kind { is_namespaced: true, ..kind }, &FACTS.claim_spec.0));
    composite.into_iter().chain(claim).collect()
}

/// Crossplane takes only `spec` and `status` from an XRD, and its own fields win in both.
fn extended(mut kind: Kind, spec_additions: &Schema) -> Kind {
    let part = |name: &str, additions: &Schema| {
        let extended = match kind.schema.field(name) {
            Some(own) => own.edited(|it| it.fields.extend(additions.fields.clone())),
            None => additions.clone(),
        };
        (name.to_owned(), extended)
    };
    let fields = [part("spec", spec_additions), part("status", &FACTS.composite_status.0)];
    kind.schema = kind.schema.edited(|root| {
        root.fields = fields.into();
        root.rules.required = vec!["spec".to_owned()];
    });
    kind.completed(Some(&FACTS.composite_name.0))
}
