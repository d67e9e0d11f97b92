//! Other values, templates, patches and sync options for an Application that stays.

use super::workloads::{CLAIM, SHRINKING_SET};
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
        &format!(
            "regenerate --set 'patches=[{}]'",
            patch.replace("valuesObject: {a: b}", "skipCrds: true")
        ),
    ] {
        assert_warned(&sandbox, line, "db-prod would get other values");
    }
    assert_silent(&sandbox, "add app db --hold prod=1.0.0");
    for line in ["add app db --hold prod=0.9.0", "regenerate --pin db=2.0.0"] {
        assert_warned(&sandbox, line, "db-prod would get another version");
    }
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
fn no_option_or_annotation_recreates_a_resource_or_a_volume() {
    let sandbox = with_bucket("--set apps.db.kind=manifests");
    sandbox.write("apps/db/claim.yaml", CLAIM);
    sandbox.commit_all();
    let options = "{spec: {syncPolicy: {syncOptions: [Replace=true, Force=true]}}}";
    let annotation = |pair| format!("{{metadata: {{annotations: {{argocd.argoproj.io/{pair}}}}}}}");
    let volume = ("apps/db/claim.yaml", "PersistentVolumeClaim db-dev/data");
    for (application, patch, (file, object)) in [
        ("infrastructure-dev", options, (BUCKET, "Bucket dev/logs")),
        ("root", options, volume),
        ("db-dev", &annotation("sync-options: \"Force=true,Replace=true\""), volume),
        ("db-dev", &annotation("hook: PostSync"), volume),
    ] {
        let patches =
            format!("[{{target: {{kind: Application, name: {application}}}, patch: {patch}}}]");
        let reason = format!("{object} would be deleted and created again");
        assert_stopped(&sandbox, &format!("regenerate --set 'patches={patches}'"), file, &reason);
    }
}

#[test]
fn an_alias_or_an_addons_own_volume_is_not_restored_away_unsaid() {
    let sandbox = Sandbox::init("--set addons=[traefik]");
    sandbox.run("add app db --chart-repo https://charts.example --version 1.0.0").success();
    sandbox.edit("apps/db/Chart.yaml", "- name: db\n", "- name: db\n    alias: orders\n");
    assert_warned(&sandbox, "regenerate --restore apps/db", "db-dev would get other values");

    let values = "apps/traefik/values.yaml";
    sandbox.write(values, sandbox.read(values) + "  persistence: {enabled: true}\n");
    sandbox.commit_all();
    assert_warned(&sandbox, "regenerate --restore apps/traefik", "traefik would get other values");
}

#[test]
fn a_charts_name_and_what_it_ignores_may_decide_on_a_volume() {
    let sandbox = Sandbox::init("--set apps.db.kind=local-chart");
    sandbox.write("house/apps/db/.helmignore.j2", "templates/claim.yaml\n");
    sandbox.edit("apps/db/Chart.yaml", "name: db", "name: postgres");
    for line in ["regenerate --restore apps/db/Chart.yaml", "regenerate --set templates=house"] {
        assert_warned(&sandbox, line, "db-dev would get other values");
    }
}

#[test]
fn kustomize_does_not_annotate_or_scale_a_volume_away_unsaid() {
    let (sandbox, overlay) =
        (Sandbox::init("--set apps.db.kind=kustomize"), "apps/db/dev/kustomization.yaml");
    sandbox.write("apps/db/base/configmap.yaml", SHRINKING_SET);
    sandbox.write(overlay, sandbox.read(overlay) + "replicas: [{name: db, count: 5}]\n");
    sandbox.commit_all();
    let restore = format!("regenerate --restore {overlay}");
    assert_warned(&sandbox, &restore, "would apply other replicas to StatefulSet db-dev/db");

    let patch =
        "{spec: {source: {kustomize: {commonAnnotations: {argocd.argoproj.io/hook: Sync}}}}}";
    let line = format!(
        "regenerate --set 'patches=[{{target: {{kind: Application, name: db-dev}}, patch: {patch}}}]'"
    );
    assert_warned(&sandbox, &line, "would apply other commonAnnotations to StatefulSet db-dev/db");
}

#[test]
fn an_override_file_is_not_left_behind_or_added_unsaid() {
    const OVERRIDE: &str = "helm: {releaseName: legacy}\n";
    let sandbox = Sandbox::init("--env dev,prod");
    sandbox.run("add app db --chart-repo https://charts.example --version 1.0.0").success();
    sandbox.write("apps/db/.argocd-source-db-prod.yaml", OVERRIDE);
    sandbox.write("house/apps/db/.argocd-source.yaml.j2", OVERRIDE);
    sandbox.commit_all();
    assert_warned(&sandbox, "add app db --hold prod=0.9.0", "db-prod would get other overrides");
    assert_silent(&sandbox, "add app db --hold dev=1.0.0");
    assert_warned(&sandbox, "regenerate --set templates=house", "db-dev would get other overrides");
}
