//! The third tier: `render --composed` against what the real Crossplane and its functions apply.

use std::time::{Duration, Instant};

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::lab::Lab;
use crate::real_crossplane::with_every_api;
use crate::support::{files_in, project_path};

const RESOURCE_NAME: &str = "crossplane.io/composition-resource-name";
/// Crossplane's field manager for composed resources starts so.
const MANAGER: &str = "apiextensions.crossplane.io/composed";
const KINDS: &str = "managed,composite,records.store.acme.example";
/// Later passes fill in what is observed, so the comparison is repeated for this long.
const PATIENCE: Duration = Duration::from_secs(180);

#[test]
#[ignore = "third tier: needs LAB_CROSSPLANE"]
fn what_is_composed_offline_is_what_the_real_functions_compose() {
    let repo = with_every_api();
    for (path, content) in files_in(&project_path("tests/fixtures/compositions")) {
        repo.write(&format!("fixtures/{path}"), content);
    }
    repo.commit_all();
    let rendered = repo.run("render --composed").success().stdout;
    let documents = serde_yaml::Deserializer::from_str(&rendered).map(Value::deserialize);
    let is_composed = |it: &Value| it["metadata"]["annotations"][RESOURCE_NAME].is_string();
    let ours: Vec<Value> = documents.map(Result::unwrap).filter(is_composed).collect();
    assert_eq!(ours.len(), 23, "{rendered}");

    let lab = Lab::new("real-parity", &repo).real_crossplane();
    lab.converge().flawless();
    let apply = |folder| lab.kubectl(&format!("apply -f fixtures/{folder}")).success();
    apply("definitions");
    lab.kubectl("wait xrd --all --for=condition=Established --timeout=5m").success();
    lab.kubectl("wait xrd/xorders.fixtures.acme.example --for=condition=Offered --timeout=5m")
        .success();
    apply("composites");

    let start = Instant::now();
    loop {
        let theirs = applied_by_crossplane(&lab);
        let only_ours =
            Vec::from_iter(ours.iter().filter(|it| !theirs.iter().any(|real| fits(it, real))));
        let only_theirs =
            Vec::from_iter(theirs.iter().filter(|real| !ours.iter().any(|it| fits(it, real))));
        if only_ours.is_empty() && only_theirs.is_empty() && theirs.len() == ours.len() {
            return;
        }
        let [only_ours, only_theirs] =
            [only_ours, only_theirs].map(|it| serde_yaml::to_string(&it).unwrap());
        assert!(
            start.elapsed() < PATIENCE,
            "only offline:\n{only_ours}\nonly in the lab:\n{only_theirs}"
        );
        std::thread::sleep(Duration::from_secs(5));
    }
}

/// Each composed resource, without what the API server or a provider has added.
fn applied_by_crossplane(lab: &Lab) -> Vec<Value> {
    let list =
        lab.kubectl(&format!("get {KINDS} -A -o json --show-managed-fields")).success().json();
    let applied = |object: &Value| {
        let mut managers = object["metadata"]["managedFields"].as_array()?.iter();
        let own =
            managers.find(|it| it["manager"].as_str().is_some_and(|it| it.starts_with(MANAGER)))?;
        let mut applied = owned_part(object, &own["fieldsV1"]);
        let metadata = applied["metadata"].as_object_mut()?;
        metadata.shift_remove("ownerReferences");
        // Nobody owns these. The end of a generated name is made of the composite's UID.
        let name = Some("name").filter(|_| !metadata.contains_key("generateName"));
        for key in name.into_iter().chain(["namespace"]) {
            metadata.extend(object["metadata"].get(key).map(|it| (key.to_owned(), it.clone())));
        }
        // kubectl lists the preferred version, which need not be the one that was applied.
        applied["apiVersion"] = own["apiVersion"].clone();
        applied["kind"] = object["kind"].clone();
        Some(applied)
    };
    list["items"].as_array().unwrap().iter().filter_map(applied).collect()
}

/// The part of a value that an entry of `managedFields` lists.
fn owned_part(value: &Value, fields: &Value) -> Value {
    let owned = |(key, fields): (&String, &Value)| {
        let key = key.strip_prefix("f:")?;
        Some((key.to_owned(), owned_part(value.get(key)?, fields)))
    };
    let part: Map<_, _> = fields.as_object().unwrap().iter().filter_map(owned).collect();
    if part.is_empty() { value.clone() } else { part.into() }
}

/// Whether the two are equal, where a mark such as `⟨uid⟩` in ours stands for any text.
fn fits(ours: &Value, real: &Value) -> bool {
    match (ours, real) {
        (Value::String(ours), Value::String(real)) if ours.contains('⟨') => {
            let known = Regex::new("⟨[^⟩]*⟩").unwrap();
            let known = Vec::from_iter(known.split(ours).map(regex_lite::escape));
            Regex::new(&format!("^{}$", known.join(".+"))).unwrap().is_match(real)
        }
        (Value::Array(ours), Value::Array(real)) => {
            ours.len() == real.len() && ours.iter().zip(real).all(|(ours, real)| fits(ours, real))
        }
        (Value::Object(ours), Value::Object(real)) => {
            ours.len() == real.len()
                && ours.iter().all(|(key, it)| real.get(key).is_some_and(|real| fits(it, real)))
        }
        _ => ours == real,
    }
}
