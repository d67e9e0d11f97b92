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
    assert_warned(&sandbox, &restore, "kustomization.yaml.patches");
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
    assert_warned(&sandbox, &restore, "kustomization.yaml.replicas");

    let patch =
        "{spec: {source: {kustomize: {commonAnnotations: {argocd.argoproj.io/hook: Sync}}}}}";
    let line = format!(
        "regenerate --set 'patches=[{{target: {{kind: Application, name: db-dev}}, patch: {patch}}}]'"
    );
    assert_warned(&sandbox, &line, "source.kustomize.commonAnnotations");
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

#[test]
fn any_change_to_a_source_that_cannot_be_read_gets_a_warning() {
    let source = |fields: &str| {
        patching("Application", "db-dev", &format!("{{spec: {{source: {{{fields}}}}}}}"))
    };
    let team = "repoURL: \"https://git.example/team.git\"";
    let plugin = "directory: null, plugin: {name: envsubst, env: [{name: CLAIM, value: data}]}";
    for (before, after, obstacle) in [
        (team, team.replace("team", "other"), "other repositories"),
        (team, format!("{team}, targetRevision: v2"), "other repositories"),
        (plugin, plugin.replace("data", "other"), "plugins"),
    ] {
        let sandbox = Sandbox::init("--set apps.db.kind=manifests");
        sandbox.edit("argocd/applications/project-apps-dev.yaml", &format!("- {URL}"), "- '*'");
        sandbox.run(&source(before)).success();
        assert_warned(&sandbox, &source(&after), &format!("cannot see inside {obstacle}"));
        assert_silent(&sandbox, "add env qa");
    }
}

#[test]
fn an_addons_volume_may_be_asked_for_in_inline_values() {
    for values in [
        "valuesObject: {traefik: {persistence: {enabled: true}}}",
        "values: \"traefik: {persistence: {enabled: true}}\"",
        "parameters: [{name: traefik.persistence.enabled, value: \"true\"}]",
    ] {
        let sandbox = Sandbox::init("--set addons=[traefik]");
        let patch = format!("{{spec: {{source: {{helm: {{{values}}}}}}}}}");
        sandbox.run(&patching("Application", "traefik", &patch)).success();
        assert_warned(&sandbox, "regenerate --set patches=null", "traefik would get other values");
        assert_warned(&sandbox, "regenerate --pin traefik=99.0.0", "would get another version");
    }
}

#[test]
fn every_file_that_a_chart_can_read_counts() {
    let library =
        "name: db\nversion: 0.1.0\ndependencies: [{name: lib, repository: 'file://../../lib'}]\n";
    for (path, reader, text) in [
        ("apps/db/charts/store/templates/claim.yaml", "charts/store/Chart.yaml", "name: store\n"),
        ("apps/db/templates/name.tpl", "README.md", ""),
        ("apps/db/files/name.txt", "templates/own.yaml", "{{ .Files.Get \"files/name.txt\" }}"),
        ("lib/templates/name.tpl", "Chart.yaml", library),
    ] {
        let sandbox = Sandbox::init("--set apps.db.kind=local-chart");
        sandbox.write(&format!("apps/db/{reader}"), text);
        change_template(&sandbox, path, &CLAIM.replace("data}", "before}"));
        assert_warned(&sandbox, "regenerate", "db-dev would get other values");
    }
    for (path, text) in
        [("apps/db/files/name.txt", "before"), ("apps/db/crds/a.yaml", "# before\n")]
    {
        let sandbox = Sandbox::init("--set apps.db.kind=local-chart");
        change_template(&sandbox, path, text);
        assert_silent(&sandbox, "regenerate");
    }
}

#[test]
fn so_does_all_that_a_kustomization_or_jsonnet_names() {
    const OVERLAY: &str = "apps/db/dev/kustomization.yaml";
    let chart = "helmCharts:\n- {name: db, repo: 'https://charts.example', version: 1.0.0, valuesFile: ../v.yaml}\n";
    let sandbox = Sandbox::init("--set apps.db.kind=kustomize");
    sandbox.write(OVERLAY, sandbox.read(OVERLAY) + chart);
    change_template(&sandbox, "apps/db/v.yaml", "claim: before\n");
    assert_warned(&sandbox, "regenerate", "cannot see inside remote bases and generators");

    let sandbox = Sandbox::init("--set apps.db.kind=kustomize");
    sandbox.write(OVERLAY, sandbox.read(OVERLAY) + "  - ../chart\n");
    let chart = chart.replace("valuesFile: ../v.yaml", "releaseName: before");
    change_template(&sandbox, "apps/db/chart/kustomization.yaml", &chart);
    assert_warned(&sandbox, "regenerate", "cannot see inside remote bases and generators");

    let sandbox = Sandbox::init("--set apps.db.kind=manifests");
    sandbox.write("apps/db/all.jsonnet", "import '../../lib/claim.libsonnet'\n");
    change_template(&sandbox, "lib/claim.libsonnet", "{ name: 'before' }\n");
    assert_warned(&sandbox, "regenerate", "cannot see inside templates, Jsonnet");
}

#[test]
fn a_hold_that_comes_with_a_new_version_may_come_too_late() {
    let sandbox = Sandbox::init("--env dev,prod");
    sandbox.run("add app db --chart-repo https://charts.example --version 1.0.0").success();
    let line = "regenerate --set apps.db.chart.version=2.0.0 --set apps.db.versions.prod=1.0.0";
    assert_warned(&sandbox, line, "db-prod may sync the changed chart in apps/db");
}
