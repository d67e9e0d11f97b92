//! Following the cluster until it is green, and saying why it is not.

use serde_json::{Value, json};

use super::{APPS, Scene, app};

fn with_error(mut app: Value, message: &str) -> Value {
    app["status"]["conditions"] = json!([{"type": "ComparisonError", "message": message}]);
    app
}

fn states(result: &Value) -> Vec<String> {
    let line = |app: &Value| format!("{} {}", app["name"], app["state"]).replace('"', "");
    result["apps"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_change_is_one_line() {
    let scene = Scene::keyless("");
    let root = |sync, health| app("root", sync, health, &["crossplane"]);
    let early = [root("OutOfSync", "Progressing"), app("crossplane", "Synced", "Progressing", &[])];
    for look in 1..=3 {
        scene.list(&format!("{APPS}.{look}"), &early);
    }
    let stranger = app("stranger", "OutOfSync", "Degraded", &[]);
    scene.list(
        APPS,
        &[root("Synced", "Healthy"), app("crossplane", "Synced", "Healthy", &[]), stranger],
    );
    let run = scene.run("").success().never_says("stranger");
    let lines = "  root: OutOfSync, Progressing\n  crossplane: Synced, Progressing\n  \
                 root: Synced, Healthy\n  crossplane: Synced, Healthy\n";
    assert!(run.stderr.ends_with(lines), "{}", run.stderr);
    assert!(run.stdout.starts_with("✓ root          Synced, Healthy\n✓   crossplane  Synced"));
}

#[test]
fn what_only_a_person_can_move_on_is_listed_and_not_waited_for() {
    let scene = Scene::keyless("");
    let mut root = app("root", "Synced", "Progressing", &["shop-dev", "shop-prod", "fleet"]);
    root["status"]["resources"][2]["kind"] = "ApplicationSet".into();
    let mut manual = app("shop-dev", "OutOfSync", "Missing", &["never-created"]);
    manual["spec"]["syncPolicy"] = Value::Null;
    let homeless = app("shop-prod", "Unknown", "Unknown", &[]);
    let homeless = with_error(homeless, "there are no clusters with this name: prod-eu");
    let conditions = json!([{"type": "ResourcesUpToDate", "status": "True"}]);
    let fleet = json!({"kind": "ApplicationSet", "metadata": {"name": "fleet"}, "status": {"conditions": conditions}});
    let mut member = app("fleet-eu", "Synced", "Healthy", &[]);
    member["metadata"]["ownerReferences"] = json!([{"kind": "ApplicationSet", "name": "fleet"}]);
    scene.list(APPS, &[root, manual, homeless, fleet, member]);

    (scene.run("--timeout 1s").success())
        .says("Left for you to sync: shop-dev.")
        .says("Waiting for a cluster: shop-prod.");
    let result = scene.run("--timeout 1s --output json").success().json();
    assert_eq!(result["converged"], true);
    assert_eq!(result["apps"][4]["parent"], "fleet");
    let expected =
        ["root ready", "shop-dev manual", "shop-prod no-cluster", "fleet ready", "fleet-eu ready"];
    assert_eq!(states(&result), expected);
}

#[test]
fn a_timeout_names_the_stuck_resource_and_not_its_parents() {
    let scene = Scene::keyless("");
    let mut infrastructure = app("infrastructure", "Synced", "Degraded", &[]);
    infrastructure["status"]["resources"] = json!([
        {"group": "s3.aws.m.upbound.io", "version": "v1beta1", "kind": "Bucket", "namespace": "dev", "name": "logs"},
    ]);
    let root = app("root", "OutOfSync", "Progressing", &["infrastructure", "later"]);
    scene.list(APPS, &[root, infrastructure]);
    let conditions = json!([
        {"type": "Ready", "status": "False", "reason": "Creating"},
        {"type": "Synced", "status": "False", "reason": "ReconcileError", "message": "access\ndenied"},
    ]);
    let bucket = json!({"kind": "Bucket", "metadata": {"name": "logs", "namespace": "dev"}, "status": {"conditions": conditions}});
    scene.list("Bucket.v1beta1.s3.aws.m.upbound.io", &[bucket]);

    let result = (scene.run("--timeout 1s --output json").exits(4))
        .says("Bucket dev/logs (in infrastructure): not Synced: ReconcileError: access denied")
        .json();
    assert_eq!(result["converged"], false);
    assert_eq!(result["stuck"].as_array().unwrap().len(), 1);
    assert_eq!(
        states(&result),
        ["root progressing", "infrastructure progressing", "later waiting"]
    );
}

#[test]
fn a_status_that_is_being_refreshed_does_not_count() {
    let scene = Scene::keyless("");
    let mut root = app("root", "Synced", "Healthy", &[]);
    root["metadata"]["annotations"] = json!({"argocd.argoproj.io/refresh": "normal"});
    scene.list(APPS, &[root]);
    scene.run("--timeout 1s").exits(4).says("Application argocd/root");
}

#[test]
fn a_failure_that_lasts_ends_the_wait() {
    let scene = Scene::keyless("");
    let mut root = app("root", "OutOfSync", "Missing", &[]);
    let refused = json!([{"kind": "Provider", "name": "aws", "status": "SyncFailed", "message": "no such kind"}]);
    root["status"]["operationState"] =
        json!({"phase": "Failed", "syncResult": {"resources": refused}});
    scene.list(APPS, &[root]);
    scene.run("").exits(4).says("root failed to sync").says("Provider aws (in root): no such kind");
}

#[test]
fn a_refusal_by_the_remote_comes_with_its_remedy() {
    let scene = Scene::keyless("");
    for (message, remedy) in [
        ("failed to list refs: authentication required", "--secret repo-credentials=FILE"),
        ("ssh: handshake failed: knownhosts: key is unknown", "repo.knownHosts"),
    ] {
        scene.list(APPS, &[with_error(app("root", "Unknown", "Healthy", &[]), message)]);
        scene.run("--timeout 1s").exits(4).says(message).says(remedy);
    }
}

#[test]
fn an_argocd_that_does_not_start_is_explained_by_its_pod() {
    let scene = Scene::keyless("");
    let workload =
        json!({"kind": "Deployment", "metadata": {"name": "argocd-redis"}, "status": {}});
    scene.list("deployments,statefulsets", &[workload]);
    let statuses = json!([{"state": {"waiting": {"reason": "ImagePullBackOff"}}}]);
    let pod = json!({"kind": "Pod", "metadata": {"name": "argocd-redis-x"}, "status": {"containerStatuses": statuses}});
    scene.list("pods", &[pod]);
    (scene.run("--timeout 1s").exits(4))
        .says("Argo CD did not become ready in time")
        .says("Pod argocd-redis-x: ImagePullBackOff");
    assert!(!scene.log("changes").contains("root.yaml"));
}
