//! Other values, templates, patches and sync options for an Application that stays.

use super::workloads::CLAIM;
use super::*;

#[test]
fn a_template_keeps_its_volume() {
    let (sandbox, file) =
        (Sandbox::init("--set apps.db.kind=local-chart"), "apps/db/templates/configmap.yaml");
    sandbox.write(file, format!("{}---\n{CLAIM}", sandbox.read(file)));
    sandbox.commit_all();
    let reason = "Application db-dev would prune the PersistentVolumeClaim";
    assert_stopped(&sandbox, "regenerate --restore apps/db", file, reason);
}

#[test]
fn other_values_or_another_repository_may_drop_a_charts_volume() {
    let sandbox = Sandbox::init("--env dev,prod");
    sandbox.run("add app db --chart-repo https://charts.example --version 1.0.0").success();
    sandbox.write("apps/db/values-prod.yaml", "db: {fullnameOverride: orders}\n");
    sandbox.commit_all();
    let patch = "{target: {kind: Application, name: db-prod}, patch: {spec: {source: {helm: {valuesObject: {a: b}}}}}}";
    for line in [
        "regenerate --restore apps/db/values-prod.yaml",
        "add app db --chart-repo https://other.example",
        &format!("regenerate --set 'patches=[{patch}]'"),
    ] {
        assert_warned(&sandbox, line, "db-prod would get other values");
    }
    assert_silent(&sandbox, "add app db --hold prod=0.9.0");
}

#[test]
fn another_patch_may_rename_a_volume() {
    let (sandbox, overlay) =
        (Sandbox::init("--set apps.db.kind=kustomize"), "apps/db/dev/kustomization.yaml");
    sandbox.write("apps/db/base/configmap.yaml", CLAIM);
    let patch = "patches:\n- target: {kind: PersistentVolumeClaim}\n  \
                 patch: '[{op: replace, path: /metadata/name, value: orders}]'\n";
    sandbox.write(overlay, sandbox.read(overlay) + patch);
    sandbox.commit_all();
    let restore = format!("regenerate --restore {overlay}");
    assert_warned(&sandbox, &restore, "would patch PersistentVolumeClaim db-dev/data otherwise");
    assert_silent(&sandbox, "add env qa");
}

#[test]
fn no_sync_option_recreates_a_resource() {
    let patch = "{spec: {syncPolicy: {syncOptions: [Replace=true, Force=true]}}}";
    let line = format!(
        "regenerate --set 'patches=[{{target: {{kind: Application, name: infrastructure-dev}}, patch: {patch}}}]'"
    );
    let reason = "Application infrastructure-dev would delete and recreate Bucket dev/logs";
    assert_stopped(&with_bucket(""), &line, "argocd/applications/infrastructure-dev.yaml", reason);
}
