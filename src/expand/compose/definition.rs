//! What an XRD makes of a composite or a claim before any Composition sees it.

use serde_json::{Map, Value, json};

use super::field_path::put;
use super::json::{items, text};
use super::unknown::{ANY, GENERATED, UID};

pub(super) const COMPOSITE_LABEL: &str = "crossplane.io/composite";
pub(super) const CLAIM_LABELS: [&str; 2] =
    ["crossplane.io/claim-name", "crossplane.io/claim-namespace"];
/// The fields of a claim's spec that its composite does not get.
const CLAIM_FIELDS: [&str; 4] = [
    "compositeDeletePolicy",
    "publishConnectionDetailsTo",
    "resourceRef",
    "writeConnectionSecretToRef",
];

#[derive(Clone, Copy)]
pub(super) struct Definition<'l> {
    pub id: usize,
    pub root: &'l Value,
}

impl Definition<'_> {
    /// Whether Crossplane's own fields lie directly in the spec, and not in `spec.crossplane`.
    pub fn is_legacy(&self) -> bool {
        let is_first_version = text(&self.root["apiVersion"]).ends_with("/v1");
        self.root["spec"]["scope"].as_str().map_or(is_first_version, |it| it == "LegacyCluster")
    }

    fn is_namespaced(&self) -> bool {
        !self.is_legacy() && self.root["spec"]["scope"] != "Cluster"
    }

    fn schema(&self, object: &Value) -> &Value {
        let version = text(&object["apiVersion"]).rsplit('/').next().unwrap_or_default();
        let mut versions = items(&self.root["spec"]["versions"]).iter();
        let entry = versions.find(|entry| entry["name"] == version).unwrap_or(&Value::Null);
        &entry["schema"]["openAPIV3Schema"]
    }

    /// The composite as its controller reads it, given its manifest or that of its claim.
    pub fn admit(&self, mut object: Value) -> Value {
        let spec = &self.root["spec"];
        if !object["spec"].is_object() {
            put(&mut object, &["spec"], json!({}));
        }
        let schema = self.schema(&object);
        fill_defaults(&mut object, schema);
        if object["kind"] != spec["names"]["kind"] {
            object = self.composite_of(&object);
        }
        let mut versions = items(&spec["versions"]).iter();
        if let Some(version) = versions.find(|version| version["referenceable"] == true) {
            let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
            put(&mut object, &["apiVersion"], api_version);
        }
        let name = name_of(&object);
        if text(&object["metadata"]["labels"][COMPOSITE_LABEL]).is_empty() {
            put(&mut object, &["metadata", "labels", COMPOSITE_LABEL], name.as_str());
        }
        put(&mut object, &["metadata", "name"], name);
        put(&mut object, &["metadata", "uid"], UID);
        if !self.is_namespaced() {
            object["metadata"].as_object_mut().map(|it| it.shift_remove("namespace"));
        } else if text(&object["metadata"]["namespace"]).is_empty() {
            put(&mut object, &["metadata", "namespace"], ANY);
        }
        object
    }

    fn composite_of(&self, claim: &Value) -> Value {
        let metadata = &claim["metadata"];
        let (name, namespace) = (name_of(claim), metadata["namespace"].as_str().unwrap_or(ANY));
        let mut composite = json!({
            "apiVersion": claim["apiVersion"],
            "kind": self.root["spec"]["names"]["kind"],
            "metadata": {"generateName": format!("{name}-")},
        });
        for field in ["labels", "annotations"] {
            let entries = metadata[field].as_object().into_iter().flatten();
            for (key, value) in
                entries.filter(|(key, _)| !is_reserved(key) && *key != COMPOSITE_LABEL)
            {
                put(&mut composite, &["metadata", field, key], value.clone());
            }
        }
        for (label, value) in CLAIM_LABELS.into_iter().zip([name.as_str(), namespace]) {
            put(&mut composite, &["metadata", "labels", label], value);
        }
        let fields = claim["spec"].as_object().into_iter().flatten();
        for (key, value) in fields.filter(|(key, _)| !CLAIM_FIELDS.contains(&key.as_str())) {
            put(&mut composite, &["spec", key], value.clone());
        }
        let reference = json!({
            "apiVersion": claim["apiVersion"],
            "kind": claim["kind"],
            "name": name,
            "namespace": namespace,
        });
        put(&mut composite, &["spec", "claimRef"], reference);
        composite
    }

    /// A composite or a claim of the type `reference` with only what the XRD requires.
    pub fn stand_in(&self, reference: &Value) -> Value {
        let names = &self.root["spec"];
        json!({
            "apiVersion": reference["apiVersion"],
            "kind": names["claimNames"]["kind"].as_str().unwrap_or(text(&reference["kind"])),
            "metadata": {"name": ANY},
            "spec": stand_in(&self.schema(reference)["properties"]["spec"]),
        })
    }
}

fn name_of(object: &Value) -> String {
    let metadata = &object["metadata"];
    match text(&metadata["name"]) {
        "" => format!("{}{GENERATED}", text(&metadata["generateName"])),
        name => name.to_owned(),
    }
}

/// Kubernetes' own labels and annotations stay on the claim.
fn is_reserved(key: &str) -> bool {
    let prefix = key.split('/').next().unwrap_or_default();
    prefix.ends_with("kubernetes.io") || prefix.ends_with("k8s.io")
}

/// As the API server does: a default applies only where the map that would hold it exists.
pub fn fill_defaults(value: &mut Value, schema: &Value) {
    match value {
        Value::Object(map) => {
            let properties = &schema["properties"];
            map.retain(|key, value| !value.is_null() || properties[key]["nullable"] == true);
            for (key, property) in properties.as_object().into_iter().flatten() {
                if let Some(default) = property.get("default") {
                    map.entry(key).or_insert_with(|| default.clone());
                }
            }
            for (key, value) in map {
                let own = properties.get(key).or(schema.get("additionalProperties"));
                own.into_iter().for_each(|own| fill_defaults(value, own));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| fill_defaults(it, &schema["items"])),
        _ => {}
    }
}

/// A value that the schema accepts, or the mark for any text.
fn stand_in(schema: &Value) -> Value {
    if let Some(given) = schema.get("default").or(items(&schema["enum"]).first()) {
        return given.clone();
    }
    match text(&schema["type"]) {
        "object" => {
            let is_required = |key: &str| items(&schema["required"]).iter().any(|it| it == key);
            let properties = schema["properties"].as_object().into_iter().flatten();
            let required = properties.filter(|(key, _)| is_required(key));
            required.map(|(key, it)| (key.clone(), stand_in(it))).collect::<Map<_, _>>().into()
        }
        "array" => json!([stand_in(&schema["items"])]),
        "integer" | "number" => schema.get("minimum").cloned().unwrap_or(json!(1)),
        "boolean" => true.into(),
        _ => ANY.into(),
    }
}
