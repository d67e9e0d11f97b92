//! Applications that would be replaced or duplicated, and the volumes that they have.

use super::*;

pub const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n";
pub const SHRINKING_SET: &str = "apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  volumeClaimTemplates: [{}]
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: postgres}]}
";
const FILE: &str = "apps/db/own.yaml";

/// Each takes `db-prod`, or where it deploys to, away.
const REPLACEMENTS: [&str; 5] = [
    "regenerate --set layout.db-prod.name=database-prod",
    "add env prod --cluster-selector tier=prod",
    "add env prod --cluster elsewhere",
    "add app db --platform",
    "add app db --env dev",
];

fn with_manifest(manifest: &str) -> Sandbox {
    let sandbox = Sandbox::init("--env dev,prod --set apps.db.kind=manifests");
    sandbox.write(FILE, manifest);
    sandbox.commit_all();
    sandbox
}

#[test]
fn a_volume_goes_with_no_application_unasked() {
    let sandbox = with_manifest(CLAIM);
    for line in REPLACEMENTS.into_iter().chain([
        "remove app db",
        "remove env prod",
        "regenerate --set argocd.namespace=cd",
    ]) {
        assert_stopped(&sandbox, line, FILE, "PersistentVolumeClaim db-prod/data");
    }
    sandbox.run("remove env prod --allow-delete").success();
    let trailers = sandbox.git("log -1 '--format=%(trailers:key=Allow-Delete,valueonly)'");
    assert_eq!(trailers, "PersistentVolumeClaim db-prod/data");
}

#[test]
fn a_volume_that_is_kept_is_worth_a_warning() {
    let kept =
        "name: data, annotations: {argocd.argoproj.io/sync-options: 'Prune=false,Delete=false'}";
    let sandbox = with_manifest(&CLAIM.replace("name: data", kept));
    let race = "warning: ConfigMap db-prod/db would move to another Application";
    sandbox.run(&format!("{} --dry-run", REPLACEMENTS[0])).success().says(race).never_says("/data");
    assert_warned(&sandbox, "remove app db", "db-prod/data would be stranded");
}

#[test]
fn a_stateful_set_is_a_volume_if_it_deletes_its_claims() {
    let set = "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: db}\nspec:\n  volumeClaimTemplates: [{}]\n";
    assert_warned(&with_manifest(set), "remove app db", "its data left on a volume");
    let deleting =
        format!("{set}  persistentVolumeClaimRetentionPolicy: {{whenDeleted: Delete}}\n");
    assert_stopped(&with_manifest(&deleting), "remove app db", FILE, "StatefulSet db-dev/db");
}

#[test]
fn a_chart_that_is_installed_anew_may_have_volumes() {
    let chart = "{repo: \"https://charts.example\", name: postgres, version: 1.0.0}";
    let sandbox = Sandbox::init(&format!("--env dev,prod --set 'apps.db.chart={chart}'"));
    for line in REPLACEMENTS.into_iter().chain(["remove app db"]) {
        assert_warned(&sandbox, line, "its volumes included");
    }
    assert_warned(&sandbox, "add app db --chart mysql", "db-prod would get other values");
    assert_silent(&sandbox, "regenerate --set layout.db.path=charts/db");

    sandbox.run("add env prod --cluster-selector tier=prod").success();
    assert_warned(
        &sandbox,
        "add env prod --cluster-selector tier=live",
        "may choose other clusters",
    );
}

#[test]
fn an_application_or_a_config_of_the_users_gets_no_namesake() {
    let sandbox = with_bucket("");
    sandbox.write("team/.gitkeep", "");
    add_application(&sandbox, "", "data-dev", "team");
    for flags in ["", "--no-commit"] {
        let line = format!("add app data --kind manifests {flags}");
        assert_stopped(
            &sandbox,
            &line,
            "argocd/applications/by-hand.yaml",
            "Application data-dev would be overwritten",
        );
    }

    let own = "providers/aws/config/by-hand.yaml";
    sandbox.write(own, sandbox.read(AWS_CONFIG).replace("name: default", "name: prod"));
    sandbox.commit_all();
    let line = "regenerate --set environments.prod.clouds.aws={}";
    assert_stopped(&sandbox, line, own, "ClusterProviderConfig prod would be overwritten");
}

#[test]
fn an_application_that_does_not_parse_is_judged_as_it_last_did() {
    const APPLICATION: &str = "argocd/applications/db-prod.yaml";
    let (sandbox, restore) = (with_manifest(CLAIM), format!("regenerate --restore {APPLICATION}"));
    sandbox.edit(APPLICATION, "namespace: db-prod", "namespace: legacy");
    sandbox.edit(APPLICATION, "limit: -1", "limit: [1");
    assert_stopped(&sandbox, &restore, FILE, "PersistentVolumeClaim legacy/data would be pruned");
    std::fs::remove_dir_all(sandbox.path(".git")).unwrap();
    assert_warned(&sandbox, &restore, "cannot see what its new version replaces");
}

#[test]
fn two_resources_do_not_get_one_name_in_the_cloud() {
    let sandbox = Sandbox::init("--cloud aws --env prod,prod-eu");
    sandbox.run("add resource aws-bucket eu-logs --env prod").success();
    let (file, reason) = (
        "infrastructure/prod/aws-bucket-eu-logs.yaml",
        "Bucket prod/eu-logs would share its cloud resource",
    );
    assert_stopped(&sandbox, "add resource aws-bucket logs --env prod-eu", file, reason);
    assert_silent(&sandbox, "add resource aws-bucket eu-logs --env prod-eu");

    sandbox.run("regenerate --set environments.prod-us.clouds.aws.region=us-west-2").success();
    sandbox.run("add resource aws-bucket us-logs --env prod").success();
    assert_warned(&sandbox, "add resource aws-bucket logs --env prod-us", "us-logs may share");
}

#[test]
fn two_workspaces_do_not_get_one_state() {
    let sandbox = Sandbox::init("--cloud terraform --env prod,prod-eu");
    let add = |name, env| {
        format!(
            "add resource terraform-remote {name} --env {env} --module git::https://git.example/{name}"
        )
    };
    sandbox.run(&add("eu-network", "prod")).success();
    let file = "infrastructure/prod/terraform-remote-eu-network.yaml";
    assert_stopped(
        &sandbox,
        &add("network", "prod-eu"),
        file,
        "Workspace prod/eu-network would share",
    );
    assert_silent(&sandbox, &add("network", "prod"));
}

#[test]
fn a_snapshot_and_an_operators_claims_are_data_too() {
    let prometheus = "apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: db}\n\
                      spec: {storage: {volumeClaimTemplate: {spec: {}}}}\n";
    assert_warned(&with_manifest(prometheus), "remove app db", "its data left on a volume");
    let snapshot = "apiVersion: snapshot.storage.k8s.io/v1\nkind: VolumeSnapshotContent\nmetadata: {name: db}\n";
    assert_stopped(&with_manifest(snapshot), "remove app db", FILE, "VolumeSnapshotContent");
}

#[test]
fn fewer_replicas_delete_volumes_where_the_set_says_so() {
    const TEMPLATE: &str = "house/apps/db/set.yaml.j2";
    let sandbox = Sandbox::init("--set apps.db.kind=manifests");
    let set_replicas = |count: &str| {
        sandbox.write(TEMPLATE, SHRINKING_SET.replace('3', count));
        sandbox.commit_all();
    };
    set_replicas("3");
    sandbox.run("regenerate --set templates=house").success();
    set_replicas("2");
    assert_stopped(
        &sandbox,
        "regenerate",
        "apps/db/set.yaml",
        "StatefulSet db-dev/db would go from 3 replicas to 2",
    );
    set_replicas("4");
    assert_silent(&sandbox, "regenerate");
}

#[test]
fn a_harmless_api_group_may_have_a_kind_that_is_not() {
    let of_kind = |version, kind| {
        with_manifest(&format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: db}}\n"))
    };
    let pushed = of_kind("external-secrets.io/v1alpha1", "PushSecret");
    assert_warned(&pushed, "remove app db", "PushSecret db-dev/db");
    assert_silent(&of_kind("external-secrets.io/v1", "ExternalSecret"), "remove app db");
    let claim = of_kind("objectstorage.k8s.io/v1alpha1", "BucketClaim");
    assert_stopped(&claim, "remove app db", FILE, "BucketClaim db-dev/db");
}

#[test]
fn an_autoscaler_may_take_a_stateful_sets_volumes_away() {
    let sandbox = with_manifest(SHRINKING_SET);
    let scaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: db}\n\
                  spec: {scaleTargetRef: {kind: StatefulSet, name: db}, maxReplicas: 5}\n";
    sandbox.write("house/apps/db/scaler.yaml.j2", scaler);
    sandbox.commit_all();
    let words = "scaling down StatefulSet db-dev/db deletes data";
    assert_warned(&sandbox, "regenerate --set templates=house", words);
    sandbox.run("regenerate --set templates=house").success();
    let patch = "{target: {kind: HorizontalPodAutoscaler}, patch: {spec: {maxReplicas: 2}}}";
    assert_warned(&sandbox, &format!("regenerate --set 'patches=[{patch}]'"), words);
}
