//! The Applications that planewright generates are those that Argo CD's controller makes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::support::{Sandbox, files_in, project_path};

#[test]
#[ignore = "second tier"]
fn each_generator_gives_the_applications_that_the_controller_makes() {
    let repo = Sandbox::snapshot("default");
    for (path, content) in files_in(&project_path("tests/fixtures/applicationsets")) {
        repo.write(&path, content);
    }
    repo.commit_all();
    let lab = Lab::new("applicationsets", &repo).clusters(&["eu", "test"]);
    let install = "kubectl apply --server-side --force-conflicts -k argocd/install";
    lab.converge_by(&format!("{install} && kubectl apply -f - <<'END'\n{}\nEND", idle_root()))
        .flawless();
    lab.kubectl("label -n argocd secret cluster-eu tier=prod region=north").success();
    lab.kubectl("label -n argocd secret cluster-test tier=test").success();
    lab.kubectl("apply -f fleet/sets").success();
    let wait =
        "wait -n argocd applicationsets --all --for=condition=ResourcesUpToDate --timeout=120s";
    lab.kubectl(wait).success();

    let secrets = "get secrets -n argocd -l argocd.argoproj.io/secret-type=cluster -o yaml";
    let clusters = repo.home().join("clusters.yaml");
    std::fs::write(&clusters, lab.kubectl(secrets).success().stdout).unwrap();
    let report =
        repo.run(&format!("render --clusters {} --output json", clusters.display())).json();
    let ours = report["applications"].as_array().unwrap().iter().map(|app| &app["manifest"]);
    let ours = comparable(ours);
    let theirs = lab.kubectl("get applications -n argocd -o json").success().json();
    let theirs = comparable(theirs["items"].as_array().unwrap().iter());

    assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(theirs.keys()));
    assert_eq!(ours.len(), 20);
    for (name, manifest) in &ours {
        assert_eq!(manifest, &theirs[name], "{name}");
    }
}

/// The lab waits for an Application, and this one needs nothing but Argo CD.
fn idle_root() -> Value {
    let source = json!({"repoURL": crate::support::URL, "path": "fleet/services/web"});
    let destination = json!({"name": "in-cluster", "namespace": "default"});
    let policy = json!({"automated": {}});
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": "root", "namespace": "argocd"},
        "spec": {"project": "default", "source": source, "destination": destination, "syncPolicy": policy},
    })
}

/// The fixture's Applications by their name, without what the API server and the controllers add.
fn comparable<'v>(all: impl Iterator<Item = &'v Value>) -> BTreeMap<String, Value> {
    let is_generated = |app: &&Value| {
        let path = app["spec"]["source"]["path"].as_str().unwrap_or_default();
        path.starts_with("fleet/") && app["metadata"]["name"] != "root"
    };
    let keyed = all.filter(is_generated).map(|app| {
        let keys = ["name", "namespace", "labels", "annotations", "finalizers"];
        let metadata = Value::from_iter(keys.map(|key| (key, app["metadata"][key].clone())));
        (metadata["name"].to_string(), json!({"metadata": metadata, "spec": app["spec"]}))
    });
    keyed.collect()
}
