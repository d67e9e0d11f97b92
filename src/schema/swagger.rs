//! Reads Kubernetes' own kinds from its OpenAPI document, amended by `kubernetes.yaml`.

use std::collections::HashMap;

use serde_json::Value;

use super::kind::Kind;
use super::openapi;
use super::shape::Schema;

/// The kinds that can be created, by `api/openapi-spec/swagger.json` of Kubernetes' source.
pub fn kinds_in_swagger(document: &Value) -> Vec<Kind> {
    let mut definitions = Definitions {
        all: &document["definitions"],
        amendments: crate::yaml::read_built_in(include_str!("kubernetes.yaml")),
        read: HashMap::new(),
    };
    let paths = document["paths"].as_object().into_iter().flatten();
    let collections = paths.filter(|(path, _)| !path.contains("{name}"));
    let kind_at = |(path, operations): (&String, &Value)| {
        let create = operations.get("post")?;
        let name =
            |part: &str| Some(create["x-kubernetes-group-version-kind"][part].as_str()?.into());
        Some(Kind {
            group: name("group")?,
            version: name("version")?,
            name: name("kind")?,
            plural: path.rsplit('/').next()?.to_owned(),
            is_namespaced: path.contains("{namespace}"),
            is_deprecated: false,
            schema: definitions.resolve(create["responses"]["200"]["schema"]["$ref"].as_str()?),
        })
    };
    collections.filter_map(kind_at).collect()
}

struct Definitions<'d> {
    all: &'d Value,
    amendments: Value,
    read: HashMap<String, Schema>,
}

impl Definitions<'_> {
    fn resolve(&mut self, reference: &str) -> Schema {
        let name = reference.trim_start_matches("#/definitions/");
        if let Some(schema) = self.read.get(name) {
            return schema.clone();
        }
        // A definition that contains itself, as a CRD's schema does, allows anything at that place.
        self.read.insert(name.to_owned(), Schema::any());
        let mut definition = self.all[name].clone();
        // These lists are keyed for merging. The API server accepts most of them with duplicates.
        let fields = definition.get_mut("properties").and_then(Value::as_object_mut);
        for field in fields.into_iter().flat_map(|all| all.values_mut()) {
            if let Some(field) = field.as_object_mut() {
                field.retain(|keyword, _| !keyword.starts_with("x-kubernetes-list-"));
            }
        }
        let mut amendments = self.amendments["amendments"].as_object().into_iter().flatten();
        if let Some((_, amendment)) = amendments.find(|(end, _)| name.ends_with(&format!(".{end}")))
        {
            amend(&mut definition, amendment);
        }
        let schema = openapi::read(&definition, &mut |inner| self.resolve(inner));
        self.read.insert(name.to_owned(), schema.clone());
        schema
    }
}

/// Maps are merged, and anything else is replaced.
fn amend(target: &mut Value, amendment: &Value) {
    match (target, amendment) {
        (Value::Object(target), Value::Object(amendment)) => {
            for (key, value) in amendment {
                amend(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, _) => *target = amendment.clone(),
    }
}
