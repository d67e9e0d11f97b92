//! Charts, with a script in Helm's place.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{BUCKET, application, plan, repository};
use crate::support::Sandbox;
use crate::support::edits::entries;

/// Logs each release's name, and prints its values file with the script's own id for each `RANDOM`.
const SCRIPT: &str = r#"#!/bin/sh
[ "$1" = version ] && { echo v3; exit; }
echo "${3#*=}" >> "$0.log"
printf -- '---\n# Source: web/templates/all.yaml\n'
sed "s/RANDOM/r$$/g" ../values/*
"#;

/// Each Application's values are the manifests that it renders.
fn with_chart(template: &str, apps: &[(&str, &str)]) -> Sandbox {
    let sandbox = repository(&[
        ("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("chart/templates/all.yaml", template),
    ]);
    for (name, manifests) in apps {
        let values = format!("path: chart\n    helm: {{valueFiles: [../values/{name}.yaml]}}");
        sandbox.write(
            &format!("apps/{name}.yaml"),
            application(name, "chart").replace("path: chart", &values),
        );
        sandbox.write(&format!("values/{name}.yaml"), manifests);
    }
    sandbox.commit_all();
    fs::write(sandbox.tool("helm"), SCRIPT).unwrap();
    fs::set_permissions(sandbox.tool("helm"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox
}

const WEB: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: web, labels: {helm.sh/chart: web-1.0.0}}
data: {colour: red}
";

#[test]
fn only_what_a_change_reaches_is_rendered() {
    let sandbox = with_chart("{{ .Values }}", &[("one", WEB), ("two", WEB), ("three", WEB)]);
    sandbox.replace("values/two.yaml", "red", "blue");
    assert_eq!(entries(&plan(&sandbox, 0), "cluster"), ["update ConfigMap two/web"]);
    assert_eq!(fs::read_to_string(sandbox.tool("helm.log")).unwrap(), "two\ntwo\n");
}

#[test]
fn a_namespace_that_goes_reaches_into_charts_that_do_not_change() {
    let sandbox = with_chart("{{ .Values }}", &[("shop", BUCKET)]);
    sandbox.write("prod/shop.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
    sandbox.commit_all();
    sandbox.git("rm -q prod/shop.yaml");
    assert_eq!(plan(&sandbox, 3)["trailers"][0], "Allow-Delete: Bucket shop/logs");
}

#[test]
fn random_values_and_version_labels_are_folded_away() {
    let sandbox = with_chart(
        "{{ randAlphaNum 8 }}",
        &[("one", &WEB.replace("colour:", "salt: RANDOM, peer: 'RANDOM@db-1', colour:"))],
    );
    sandbox.replace("values/one.yaml", "1.0.0", "1.1.0");
    let folded = plan(&sandbox, 0);
    assert_eq!((entries(&folded, "cluster"), &folded["folded"]), (vec![], &1.into()));
    sandbox.replace("values/one.yaml", "db-1", "db-2");
    sandbox.run_idle("plan", 0).says("⟨random⟩@db-2");
    sandbox.replace("values/one.yaml", "db-2", "db-1");
    sandbox.replace("values/one.yaml", "red", "blue");
    assert_eq!(
        plan(&sandbox, 0)["cluster"][0]["diff"],
        "- data.colour: red\n+ data.colour: blue\n"
    );
}

#[test]
fn a_chart_that_is_not_seen_is_named_only_when_its_inputs_change() {
    let sandbox = with_chart("{{ .Values }}", &[("one", BUCKET), ("two", BUCKET)]);
    fs::remove_file(sandbox.tool("helm")).unwrap();
    sandbox.run_idle("plan", 0).says("No effect");
    sandbox.replace("values/two.yaml", "logs", "journal");
    sandbox
        .run_idle("plan", 0)
        .says("two: `helm` is not installed (install helm)")
        .never_says("one:");
}

#[test]
fn what_a_chart_rendered_is_not_called_pruned_when_its_successor_is_not_seen() {
    let sandbox = with_chart("{{ .Values }}", &[("one", BUCKET)]);
    sandbox.replace("apps/one.yaml", "path: chart", "chart: web");
    sandbox.replace(
        "apps/one.yaml",
        "https://github.com/acme/platform.git",
        "https://charts.acme.example",
    );
    let plan = plan(&sandbox, 0);
    assert_eq!(entries(&plan, "cluster"), ["update Application argocd/one"]);
    assert_eq!(plan["notSeen"][0]["remedy"], "pass --download");
}
