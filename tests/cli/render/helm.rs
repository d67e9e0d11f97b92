//! How Helm is run, seen by a script in its place.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{CONFIG_MAP, application, with_source};
use crate::support::{Sandbox, URL};

/// Logs each render, and prints the chart's one template with the release's name filled in.
const SCRIPT: &str = r#"
[ "$1" = version ] && { echo v3; exit; }
printf '%s\n' "$*" >> "$0.log"
touch litter
printf -- '---\n# Source: web/templates/all.yaml\n'
sed "s/{{ .Release.Name }}/${3#*=}/" templates/all.yaml
"#;

fn with_chart(helm: &Value) -> Sandbox {
    let sandbox = with_source(&json!({"repoURL": URL, "path": "web", "helm": helm}));
    sandbox.write("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    sandbox.write("web/templates/all.yaml", CONFIG_MAP.replace("settings", "{{ .Release.Name }}"));
    install(&sandbox, SCRIPT);
    sandbox
}

fn install(sandbox: &Sandbox, script: &str) {
    fs::write(sandbox.tool("helm"), format!("#!/bin/sh\n{script}")).unwrap();
    fs::set_permissions(sandbox.tool("helm"), fs::Permissions::from_mode(0o755)).unwrap();
}

fn calls(sandbox: &Sandbox) -> Vec<String> {
    let log = fs::read_to_string(sandbox.tool("helm.log")).unwrap_or_default();
    let without_apis = |line: &str| {
        line.split(' ')
            .filter(|word| !word.starts_with("--api-versions"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    log.lines().map(without_apis).collect()
}

#[test]
fn it_gets_argo_cds_arguments_and_works_in_a_copy() {
    let sandbox = with_chart(&json!({
        "releaseName": "front",
        "valueFiles": ["prod.yaml", "absent.yaml"],
        "ignoreMissingValueFiles": true,
        "values": "a: b",
        "parameters": [
            {"name": "hosts", "value": "a,$ARGOCD_APP_NAME"},
            {"name": "tag", "value": "1", "forceString": true},
            {"name": "db.password", "value": "h0rse-Battery"},
        ],
        "skipTests": true,
    }));
    sandbox.write("web/prod.yaml", "replicas: 2\n");
    sandbox.run_idle("render --kube-version v1.31", 0).says("name: front");
    let expected = "template . --name-template=front --namespace=shop \
        --values=../values/0-prod.yaml --values=../values/1-inline \
        --set-file=db.password=../values/2-set --set=hosts=a\\,web --set-string=tag=1 \
        --kube-version=1.31.0 --include-crds --skip-tests";
    assert_eq!(calls(&sandbox), [expected]);
}

#[test]
fn it_runs_again_only_when_one_of_its_inputs_has_changed() {
    let sandbox = with_chart(&json!({"valueFiles": ["../prod.yaml"]}));
    for (path, content, runs) in [
        ("prod.yaml", "a: 1\n", 1),
        ("dev.yaml", "a: 1\n", 1),
        ("prod.yaml", "a: 2\n", 2),
        ("web/files/motd", "hello\n", 3),
        ("web/.argocd-source-web.yaml", "helm: {releaseName: other}\n", 4),
    ] {
        sandbox.write(path, content);
        sandbox.run("check").success().never_says("blind spot");
        assert_eq!(calls(&sandbox).len(), runs, "{path}");
    }
    install(&sandbox, &SCRIPT.replace("v3", "v4"));
    sandbox.run("render").says("name: other");
    assert_eq!(calls(&sandbox).len(), 5);
}

#[test]
fn a_run_that_does_not_end_is_stopped_and_named() {
    let sandbox = with_chart(&json!({}));
    install(&sandbox, "[ $1 = version ] || exec sleep 600");
    let run = sandbox.run("check --time-limit 200ms").success();
    run.says("web: `helm` did not finish in 200ms").says("pass a longer --time-limit");
}

#[test]
fn render_failed() {
    let sandbox = with_chart(&json!({}));
    let complaint = "Error: execution error at (web/templates/all.yaml:4:9): a name is required";
    install(&sandbox, &format!("[ $1 = version ] || {{ echo '{complaint}' >&2; exit 1; }}"));
    let finding = &sandbox.run("check --output json").exits(1).json()["findings"][0];
    let place = [&finding["rule"], &finding["file"], &finding["line"]];
    assert_eq!(place, [&json!("render-failed"), &json!("web/templates/all.yaml"), &json!(4)]);
    sandbox.run("render web").exits(1).says("a name is required");

    sandbox.write("web/charts/db-1.0.0.tgz", "version https://git-lfs.github.com/spec/v1\n");
    sandbox.run("check").success().says("db-1.0.0.tgz is only a pointer of Git LFS");
}

#[test]
fn a_chart_that_no_application_syncs_is_tried_with_each_values_file() {
    let sandbox = with_chart(&json!({}));
    fs::remove_file(sandbox.path("web.yaml")).unwrap();
    let emitted =
        application("{{ .Release.Name }}-db", &json!({"repoURL": URL, "path": "databsae"}));
    sandbox.write("web/templates/all.yaml", emitted);
    sandbox.write("database/settings.yaml", CONFIG_MAP);
    for environment in ["dev", "prod"] {
        sandbox.write(&format!("web/values-{environment}.yaml"), format!("name: {environment}\n"));
    }
    let run = sandbox.run("check").exits(1).says("1 error").says("2 Applications");
    let run = run.says("web/templates/all.yaml:9").says("did you mean `database`?");
    run.says("no Application syncs this chart, so it was rendered with values-prod.yaml");

    fs::remove_file(sandbox.tool("helm")).unwrap();
    sandbox.run("check").says("1 blind spot").says("web/Chart.yaml: `helm` is not installed");
}

#[test]
fn a_chart_that_emits_ever_new_applications_meets_a_limit() {
    let sandbox = with_chart(&json!({}));
    let emitted = application("{{ .Release.Name }}x", &json!({"repoURL": URL, "path": "web"}));
    sandbox.write("web/templates/all.yaml", emitted);
    sandbox.run("check").exits(1).says("64 levels of rendered Applications");
}

#[test]
fn a_rendered_document_that_does_not_parse_is_named() {
    let sandbox = with_chart(&json!({}));
    sandbox.write("web/templates/all.yaml", "name: {{ .Release.Name }}\nlist: [\n");
    let report = sandbox.run("render --output json").json();
    assert_eq!(report["applications"][0]["complete"], false);
    let cause = report["notSeen"][0]["cause"].as_str().unwrap();
    assert!(cause.starts_with("a document from web/templates/all.yaml cannot be read"), "{cause}");
}
