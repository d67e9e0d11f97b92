//! `check` and `render` with the real Helm and kustomize, offline.

use std::io::ErrorKind;
use std::net::TcpListener;

use crate::support::{Sandbox, URL, snapshot_names};
use crate::tools::with_real_tools;

pub fn fixture() -> Sandbox {
    let sandbox = with_real_tools(Sandbox::copy_of("tests/fixtures/sources"));
    sandbox.git(&format!("remote add origin {URL}"));
    sandbox
}

#[test]
fn every_snapshot_passes_a_strict_check_of_what_is_rendered() {
    for name in snapshot_names() {
        with_real_tools(Sandbox::snapshot(&name)).run_idle("check --strict", 0).never_says("fails");
    }
}

#[test]
fn a_finding_points_to_the_template_the_value_or_the_patch_that_caused_it() {
    let repo = fixture();
    repo.run_idle("check --strict", 0).says("10 Applications");
    for (file, right, wrong, line, rule) in [
        ("charts/web/values-prod.yaml", "\"1\"", "1234", 1, "retyped-value"),
        // Through the Application that one chart emits, and its inline values, into another chart.
        ("charts/tenants/values.yaml", "navy", "0.5", 7, "retyped-value"),
        ("charts/tenants/templates/tenants.yaml", "charts/web", "charts/wbe", 15, "missing-path"),
        ("charts/sidecar/templates/account.yaml", "kind:", "kind: Role\nkind:", 3, "duplicate-key"),
        (
            "charts/web/templates/settings.yaml",
            ".Release.Namespace",
            ".Values.a.b",
            8,
            "render-failed",
        ),
        ("kustomize/overlay/colour.yaml", "\"8\"", "8", 12, "retyped-value"),
        ("kustomize/base/kustomization.yaml", "resources:", "resourcez:", 1, "render-failed"),
    ] {
        repo.replace(file, right, wrong);
        let report = repo.run("check --output json").json();
        let findings = report["findings"].as_array().unwrap();
        let is_there = |it: &serde_json::Value| it["file"] == file && it["line"] == line;
        assert!(
            findings.iter().any(|it| it["rule"] == rule && is_there(it)),
            "{file}: {findings:#?}"
        );
        assert!(findings.iter().all(is_there), "{file}: {findings:#?}");
        repo.git("checkout .");
    }
}

#[test]
fn nothing_goes_online_and_no_program_of_the_repository_runs() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let host = format!("http://{}", listener.local_addr().unwrap());
    let repo = fixture();
    let exec = "apiVersion: acme.example/v1\nkind: Exec\nmetadata:\n  name: a\n  annotations:\n    \
                config.kubernetes.io/function: 'exec: {path: ./run}'\n";
    repo.write("kustomize/chart/exec.yaml", exec);
    let outside = repo.home().display().to_string();
    for (kustomization, cause) in [
        (format!("resources: [{host}/a.yaml]"), "is not in the cache"),
        (format!("Resources: ['{host}/a/b//c?ref=v1']"), "at v1 is not in the cache"),
        (format!("patches: [path: {host}/a.yaml]"), "only Argo CD fetches"),
        (format!("helmCharts: [{{name: a, repo: {host}}}]"), "the chart a is not in the cache"),
        (format!("resources: [{outside}]"), "lies outside this folder"),
        ("generators: [exec.yaml]".to_owned(), "its `Exec` needs a plugin"),
        ("helmCharts: [{name: a, releaseName: --post-renderer=./run}]".to_owned(), "is not valid"),
    ] {
        repo.write("kustomize/chart/kustomization.yaml", kustomization);
        repo.run("render kustomize-chart").says(cause);
    }
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_chart_whose_dependency_is_not_at_hand_still_shows_its_own_templates() {
    let repo = fixture();
    repo.replace("charts/web/Chart.yaml", "file://../sidecar", "https://charts.acme.example");
    let run = repo.run("render helm-values").success().says("name: front");
    run.says("the chart sidecar 1.0.0 is not in the cache").says("(not all of it is seen)");
}

#[test]
fn applications_are_read_as_the_kustomization_that_is_applied_by_hand_builds_them() {
    let repo = fixture();
    repo.replace("root.yaml", "path: apps", "path: elsewhere");
    let patch = r#"[{"op": "replace", "path": "/spec/source/path", "value": "apps"}]"#;
    let patches = format!("patches: [{{target: {{kind: Application}}, patch: '{patch}'}}]");
    repo.write("bootstrap/root.yaml", repo.read("root.yaml"));
    repo.write("bootstrap/kustomization.yaml", format!("resources: [root.yaml]\n{patches}\n"));
    repo.git("rm -qf root.yaml");
    let roots = repo.run("graph --output json").success().json()["roots"].take();
    assert_eq!((roots.as_array().unwrap().len(), &roots[0]["sources"][0]), (1, &"apps".into()));
    repo.run("check --strict").success();
}

#[test]
fn the_old_spelling_of_a_kustomizations_charts_is_rendered() {
    let repo = fixture();
    let chart =
        "{chartName: sidecar, chartHome: ../../charts, releaseName: old, values: values.yaml}";
    repo.write(
        "kustomize/chart/kustomization.yaml",
        format!("helmChartInflationGenerator: [{chart}]"),
    );
    repo.run("render kustomize-chart").success().says("name: old-sidecar").never_says("Not seen");
}
