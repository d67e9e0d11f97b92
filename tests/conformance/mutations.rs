//! The table of schemas agrees with a real API server on seeded mutations of valid manifests.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::support::{Sandbox, project_path};

const MUTANTS_EACH: usize = 60;
/// The rest is refused by CEL rules, and by those of Kubernetes' checks that `check` does not make.
const LEAST_PERCENT_FOUND: usize = 95;

/// The releases of the lab's CRDs.
const PINS: &str = "dependencies:
  - {name: argo-cd, repository: 'https://charts.example', version: 10.3.3}
  - {name: crossplane, repository: 'https://charts.example', version: 2.3.4}
  - {name: external-secrets, repository: 'https://charts.example', version: 2.9.0}
  - {name: cert-manager, repository: 'https://charts.example', version: 1.21.1}
";
const PROVIDERS: [&str; 4] =
    ["aws-rds:v2.6.0", "aws-s3:v2.6.0", "azure-storage:v2.7.0", "gcp-sql:v3.0.0"];
const CRDS: [&str; 10] = [
    "argo-cd/v3.5.1/install.yaml",
    "crossplane/v2.3.4/crds/apiextensions.crossplane.io_compositions.yaml",
    "crossplane/v2.3.4/crds/pkg.crossplane.io_deploymentruntimeconfigs.yaml",
    "external-secrets/v2.9.0/crds/external-secrets.io_externalsecrets.yaml",
    "cert-manager/v1.21.1/crds/cert-manager.io_certificates.yaml",
    "provider-aws/v2.6.0/crds/aws.m.upbound.io_clusterproviderconfigs.yaml",
    "provider-aws/v2.6.0/crds/rds.aws.m.upbound.io_instances.yaml",
    "provider-aws/v2.6.0/crds/s3.aws.upbound.io_buckets.yaml",
    "provider-azure/v2.7.0/crds/storage.azure.m.upbound.io_accounts.yaml",
    "provider-gcp/v3.0.0/crds/sql.gcp.m.upbound.io_databaseinstances.yaml",
];
const RULES: [&str; 4] =
    ["invalid-field", "invalid-managed-resource", "retyped-value", "unserved-api"];
/// Findings about what the API server accepts, and Argo CD or Crossplane then refuses.
const BEYOND_THE_SERVER: [&str; 3] =
    ["names no cluster", "has no source", "neither `path` nor `chart`"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mutation {
    None,
    Misspell,
    Retype,
    Remove,
    Spoil,
}

struct Mutant {
    mutation: Mutation,
    /// The kind, and the JSON pointer to what has changed.
    place: String,
    manifest: Value,
}

#[test]
#[expect(clippy::print_stderr, reason = "`--nocapture` shows the figures, and what was missed")]
fn the_table_agrees_with_the_api_server() {
    let (repo, mutants) = (Sandbox::new(), mutants());
    for (name, mutant) in &mutants {
        repo.write(&format!("mutants/{name}.json"), mutant.manifest.to_string());
    }
    let (found, accepted) = (found_by_check(&repo), accepted_by_server(&repo));

    let (mut wrong, mut missed, mut refused) = (Vec::new(), Vec::new(), 0);
    for (name, Mutant { mutation, place, .. }) in &mutants {
        let case = format!("{mutation:?} {place}");
        refused += usize::from(!accepted.contains(name));
        match (accepted.contains(name), found.get(name), mutation) {
            (true, Some(message), _) => wrong.push(format!("{case} is accepted, but {message}")),
            (false, _, Mutation::None) => wrong.push(format!("{place} is not valid to begin with")),
            (false, None, Mutation::Retype) => wrong.push(format!("{case} is missed")),
            (false, None, _) => missed.push(case),
            _ => {}
        }
    }
    eprintln!(
        "{} manifests, {refused} refused, {} missed: {missed:#?}",
        mutants.len(),
        missed.len()
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(
        refused > mutants.len() / 2
            && 100 * (refused - missed.len()) >= LEAST_PERCENT_FOUND * refused
    );
}

/// By their names, each seed as it is and with one change.
fn mutants() -> BTreeMap<String, Mutant> {
    let mut random = Rng::with_seed(1);
    let mut mutants = BTreeMap::new();
    for document in serde_yaml::Deserializer::from_str(include_str!("mutations.yaml")) {
        let seed = Value::deserialize(document).unwrap();
        let mut places = pointers(&seed, "");
        places.retain(|it| {
            !["/apiVersion", "/kind", "/metadata", "/metadata/name"].contains(&it.as_str())
        });
        let mutations = [Mutation::Misspell, Mutation::Retype, Mutation::Remove, Mutation::Spoil];
        let all = itertools::iproduct!(mutations, places.iter().map(String::as_str));
        let mut chosen = Vec::from_iter(all);
        random.shuffle(&mut chosen);
        let changed =
            chosen.into_iter().filter_map(|(how, at)| Some((how, at, mutate(&seed, at, how)?)));
        for (mutation, at, mut manifest) in
            [(Mutation::None, "", seed.clone())].into_iter().chain(changed.take(MUTANTS_EACH))
        {
            let name = format!("m{}", mutants.len());
            manifest["metadata"]["name"] = json!(name);
            let place = format!("{}{at}", seed["kind"].as_str().unwrap());
            mutants.insert(name, Mutant { mutation, place, manifest });
        }
    }
    mutants
}

fn pointers(value: &Value, from: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, it)| (format!("{from}/{key}"), it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, it)| (format!("{from}/{index}"), it)).collect()
        }
        _ => Vec::new(),
    };
    children
        .into_iter()
        .flat_map(|(at, child)| pointers(child, &at).into_iter().chain([at]))
        .collect()
}

fn mutate(seed: &Value, at: &str, mutation: Mutation) -> Option<Value> {
    let mut manifest = seed.clone();
    let (parent, key) = at.rsplit_once('/')?;
    if matches!(mutation, Mutation::Misspell | Mutation::Remove) {
        let map = manifest.pointer_mut(parent)?.as_object_mut()?;
        let value = map.remove(key)?;
        map.extend((mutation == Mutation::Misspell).then(|| (format!("{key}z"), value)));
        return Some(manifest);
    }
    let value = manifest.pointer_mut(at)?;
    *value = match (mutation, &*value) {
        (Mutation::Retype, Value::String(_)) => json!(true),
        (Mutation::Retype, Value::Array(items)) => items.first()?.clone(),
        (Mutation::Retype, Value::Bool(truth)) => json!(truth.to_string()),
        (Mutation::Retype, other) => json!([other]),
        (_, Value::String(text)) => json!(format!("{text} X")),
        (_, Value::Number(_)) => json!(-1),
        (_, Value::Array(items)) => json!([items.clone(), items.clone()].concat()),
        _ => return None,
    };
    Some(manifest)
}

/// The message of a finding, by the name of its mutant.
fn found_by_check(repo: &Sandbox) -> BTreeMap<String, String> {
    repo.write("pins/Chart.yaml", PINS);
    for (number, provider) in PROVIDERS.iter().enumerate() {
        let package = format!("xpkg.example/acme/provider-{provider}");
        let manifest = json!({"apiVersion": "pkg.crossplane.io/v1", "kind": "Provider", "spec": {"package": package}});
        repo.write(&format!("pins/{number}.json"), manifest.to_string());
    }
    let report = repo.run("check --output json").json();
    let findings = report["findings"].as_array().unwrap().iter().filter_map(|finding| {
        let text = |key: &str| finding[key].as_str().unwrap();
        let name = text("file").strip_prefix("mutants/")?.strip_suffix(".json")?;
        let counts = RULES.contains(&text("rule"))
            && !BEYOND_THE_SERVER.iter().any(|it| text("message").contains(it));
        counts.then(|| (name.to_owned(), text("message").to_owned()))
    });
    findings.collect()
}

fn accepted_by_server(repo: &Sandbox) -> BTreeSet<String> {
    let lab = Lab::new("mutations", repo);
    lab.run(&["up"]).success();
    let files = CRDS.map(|file| {
        std::fs::read_to_string(project_path("../shared/upstream").join(file)).unwrap()
    });
    let documents = files.iter().flat_map(|file| file.split("\n---\n"));
    let crds: Vec<&str> =
        documents.filter(|it| it.contains("\nkind: CustomResourceDefinition\n")).collect();
    repo.write("crds.yaml", crds.join("\n---\n"));
    lab.kubectl("apply --server-side -f crds.yaml").success();
    lab.kubectl("wait --for condition=Established --timeout 300s -f crds.yaml").success();
    let run = lab.kubectl("create --dry-run=server --validate=strict -f mutants -o name");
    run.stdout.lines().filter_map(|line| Some(line.rsplit_once('/')?.1.to_owned())).collect()
}
