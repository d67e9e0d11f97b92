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
fn a_log_gets_one_line_when_an_application_settles() {
    let scene = Scene::keyless("");
    let root = |sync, health| app("root", sync, health, &["crossplane"]);
    let early = [root("OutOfSync", "Progressing"), app("crossplane", "Synced", "Progressing", &[])];
    let later = [root("OutOfSync", "Progressing"), app("crossplane", "Synced", "Healthy", &[])];
    for (look, apps) in [&early, &early, &later, &early].into_iter().enumerate() {
        scene.list(&format!("{APPS}.{look}"), apps);
    }
    let stranger = app("stranger", "OutOfSync", "Degraded", &[]);
    scene.list(
        APPS,
        &[root("Synced", "Healthy"), app("crossplane", "Synced", "Healthy", &[]), stranger],
    );
    let run = scene.run("").success().never_says("stranger");
    let (_, log) = run.stderr.split_once("Wait for the Applications\n").unwrap();
    let (times, lines): (Vec<_>, Vec<_>) =
        log.lines().map(|line| line.trim().split_once("  ").unwrap()).unzip();
    assert_eq!(lines, ["crossplane: Synced, Healthy", "root: Synced, Healthy"]);
    assert!(times[0].starts_with("0:") && times[0] < times[1], "{log}");
    assert!(run.stdout.starts_with("✓ root          Synced, Healthy\n✓   crossplane  Synced"));
}

#[test]
fn what_only_a_person_can_move_on_is_listed_and_not_waited_for() {
    let scene = Scene::keyless("");
    let mut root =
        app("root", "Synced", "Progressing", &["shop-dev", "shop-prod", "fleet", "shop-edge"]);
    root["status"]["resources"][2]["kind"] = "ApplicationSet".into();
    let mut manual = app("shop-dev", "OutOfSync", "Missing", &["never-created"]);
    manual["spec"]["syncPolicy"] = Value::Null;
    let homeless = app("shop-prod", "Unknown", "Unknown", &[]);
    let mut unknown_server = with_error(
        app("shop-edge", "Unknown", "Unknown", &[]),
        r#"error getting cluster by server "https://Edge": rpc error: cluster "https://Edge" not found"#,
    );
    unknown_server["spec"]["destination"]["server"] = "https://Edge".into();
    let homeless = with_error(homeless, "there are no clusters with this name: prod-eu");
    let conditions = json!([{"type": "ResourcesUpToDate", "status": "True"}]);
    let fleet = json!({"kind": "ApplicationSet", "metadata": {"name": "fleet"}, "status": {"conditions": conditions}});
    let mut member = app("fleet-eu", "Synced", "Healthy", &[]);
    member["metadata"]["ownerReferences"] = json!([{"kind": "ApplicationSet", "name": "fleet"}]);
    scene.list(APPS, &[root, manual, homeless, fleet, member, unknown_server]);

    (scene.run("--timeout 1s").success())
        .says("Left for you to sync: shop-dev.")
        .says("Waiting for a cluster: shop-prod and shop-edge.");
    let result = scene.run("--timeout 1s --output json").success().json();
    assert_eq!(result["converged"], true);
    assert_eq!(result["apps"][4]["parent"], "fleet");
    let expected = [
        "root ready",
        "shop-dev manual",
        "shop-prod no-cluster",
        "fleet ready",
        "fleet-eu ready",
        "shop-edge no-cluster",
    ];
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
    root["status"]["resources"] = json!([{"kind": "Provider", "name": "aws"}]);
    root["status"]["operationState"] =
        json!({"phase": "Failed", "syncResult": {"resources": refused}});
    scene.list(APPS, &[root]);
    scene.run("").exits(4).says("root failed to sync").says("Provider aws (in root): no such kind");
    assert_eq!(started_syncs(&scene).len(), 1);
}

/// An Application that prunes, and whose last sync ended with this message.
fn given_up(name: &str, message: &str) -> Value {
    let mut app = app(name, "OutOfSync", "Healthy", &[]);
    app["metadata"]["resourceVersion"] = "7".into();
    app["spec"]["syncPolicy"] = json!({"automated": {"prune": true}});
    app["status"]["resources"] = json!([{"kind": "ConfigMap", "name": "settings"}]);
    app["status"]["operationState"] = json!({"phase": "Failed", "message": message});
    app
}

/// The name of each Application that was patched, and the patch.
fn started_syncs(scene: &Scene) -> Vec<(String, Value)> {
    let started = |line: &str| {
        let (name, rest) = line.split_once(" applications.argoproj.io ")?.1.split_once(' ')?;
        Some((name.to_owned(), serde_json::from_str(rest.split_once("--patch=")?.1).unwrap()))
    };
    scene.log("changes").lines().filter_map(started).collect()
}

#[test]
fn a_sync_that_timed_out_is_started_again_as_argocd_would_start_it() {
    let scene = Scene::keyless("");
    let mut root = given_up("root", "Operation terminated, triggered by controller sync timeout");
    root["spec"]["syncPolicy"]["retry"] = json!({"limit": -1});
    root["spec"]["syncPolicy"]["syncOptions"] = json!(["ServerSideApply=true"]);
    root["status"]["sync"]["revision"] = "abc".into();
    // The first look only decides what to refresh.
    for look in 1..=3 {
        scene.list(&format!("{APPS}.{look}"), &[root.clone()]);
    }
    scene.run("").success().says("root: its last sync failed; starting another");
    let sync = json!({"revision": "abc", "revisions": null, "prune": true, "syncOptions": ["ServerSideApply=true"]});
    let by = json!({"username": "planewright", "automated": true});
    let patch = json!({
        "metadata": {"resourceVersion": "7"},
        "operation": {"initiatedBy": by, "sync": sync, "retry": {"limit": -1}},
        "status": {"operationState": null},
    });
    assert_eq!(started_syncs(&scene), [("root".into(), patch.clone()), ("root".into(), patch)]);
}

#[test]
fn no_sync_is_started_that_argocd_would_hold_back_for_another_reason() {
    let scene = Scene::keyless("");
    let cases = [
        ("due", "/metadata", json!({})),
        ("manual", "/spec/syncPolicy/automated", json!({"enabled": false})),
        ("busy", "", json!({"operation": {}})),
        ("stale", "/metadata", json!({"annotations": {"argocd.argoproj.io/refresh": "normal"}})),
        ("leaving", "/metadata", json!({"deletionTimestamp": "2026-01-01T00:00:00Z"})),
        ("unreadable", "/status/sync", json!({"status": "Unknown"})),
        ("emptied", "/status/resources/0", json!({"requiresPruning": true})),
    ];
    let mut apps = vec![app("root", "Synced", "Healthy", &cases.each_ref().map(|case| case.0))];
    for (name, pointer, keys) in cases {
        let mut app = given_up(name, "one or more objects failed to apply");
        let target = app.pointer_mut(pointer).and_then(Value::as_object_mut).unwrap();
        target.extend(keys.as_object().unwrap().clone());
        apps.push(app);
    }
    apps.push(given_up("stranger", "not under this root"));
    scene.list(APPS, &apps);
    scene.run("--timeout 1s").exits(4);
    assert_eq!(Vec::from_iter(started_syncs(&scene).into_iter().map(|it| it.0)), ["due"]);

    scene.put("refuse", "--type=merge");
    scene.run("--timeout 1s").exits(4).says("no new sync could be started: Error from server");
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
