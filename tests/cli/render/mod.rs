//! `planewright render`, and how sources are rendered. The conformance suite has the real tools.

#[cfg(unix)]
mod helm;
mod repositories;

use serde_json::{Value, json};

use crate::support::{Sandbox, URL};

/// A repository with one Application, `web`, which goes to the namespace `shop`.
fn with_source(source: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox.git(&format!("remote add origin {URL}"));
    sandbox.write("web.yaml", application("web", source));
    sandbox
}

fn application(name: &str, source: &Value) -> String {
    let destination = json!({"name": "in-cluster", "namespace": "shop"});
    let spec = json!({"project": "default", "source": source, "destination": destination});
    let manifest = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": spec});
    serde_yaml::to_string(&manifest).unwrap()
}

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

fn with_folder() -> Sandbox {
    let sandbox = with_source(&json!({"repoURL": URL, "path": "web"}));
    sandbox.write("web/settings.yaml", format!("{CONFIG_MAP}data: {{a: 'no'}}\n"));
    sandbox
}

#[test]
fn an_object_is_printed_with_its_origin_and_its_namespace() {
    let expected = "\
---
# Application: web
# Source: web/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data:
  a: \"no\"
";
    let run = with_folder().run_idle("render web", 0);
    assert_eq!((&*run.stdout, &*run.stderr), (expected, ""));
}

#[test]
fn a_misspelt_application_gets_the_nearest() {
    with_folder().run_idle("render wbe", 2).says("did you mean `web`?");
}

#[test]
fn a_secrets_values_are_masked_and_the_output_stays_yaml() {
    let sandbox = with_folder();
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n\
                  stringData:\n  word: h0rse-Battery\n  lines: |\n    f1rst-Line\n    sec0nd-Line\n";
    sandbox.write("web/db.yaml", secret);
    for flags in ["", "--output json"] {
        let run = sandbox.run(&format!("render {flags}")).success();
        let first = run.stdout.trim_start_matches("---").split("\n---").next().unwrap();
        serde_yaml::from_str::<Value>(first).unwrap();
        run.says("name").never_says("h0rse").never_says("f1rst").never_says("sec0nd");
    }
}

#[test]
fn a_source_that_is_missing_or_does_not_parse_is_no_empty_render() {
    let missing = with_source(&json!({"repoURL": URL, "path": "web"}));
    let unreadable = with_folder();
    unreadable.write("web/other.yaml", format!("{CONFIG_MAP}data: [\n"));
    for sandbox in [missing, unreadable] {
        sandbox.run("render").exits(1).says("web: a file or a folder of its sources is missing");
    }
}

#[test]
fn without_kustomize_only_what_it_would_change_is_a_blind_spot() {
    let sandbox = with_folder();
    sandbox.write("web/kustomization.yaml", "namespace: other\nresources: [settings.yaml]\n");
    assert_eq!(sandbox.run("render").success().says("namespace: other").stderr, "");

    sandbox
        .write("web/kustomization.yaml", "resources: [settings.yaml]\ncommonAnnotations: {a: b}\n");
    let report = sandbox.run("render --output json").success().json();
    assert_eq!(report["applications"][0]["complete"], false);
    let blind_spot = json!({
        "reason": "kustomization", "file": "web.yaml", "application": "web",
        "cause": "`kustomize` is not installed", "remedy": "install kustomize",
    });
    assert_eq!(report["notSeen"], json!([blind_spot]));
    sandbox.run("check --quiet").success().says("No findings").says("; 1 blind spot");
}
