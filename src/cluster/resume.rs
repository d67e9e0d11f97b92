//! Starting the syncs that Argo CD has given up.
//!
//! After a sync has failed or timed out, Argo CD never tries that commit again by itself. So a cause
//! that was mended outside Git, such as a role's trust, would block all later waves for good.

use serde_json::{Value, json};

use super::apps::{is_automated, is_busy, is_refreshing, last_sync_failed};
use super::kubectl::{items_at, text_at};
use super::{Kubectl, LiveApp, Progress};

/// How Argo CD ends the message of a sync that outlasted `controller.sync.timeout.seconds`.
const TIMED_OUT: &str = "controller sync timeout";

/// A sync that failed gets one more chance a run, and `resumed` has the apps that have had theirs.
/// One that only ran out of time gets as many as fit into `--timeout`.
pub fn resume(kubectl: &Kubectl, namespace: &str, apps: &mut [LiveApp], resumed: &mut Vec<String>) {
    for app in apps.iter_mut().filter(|app| is_given_up(&app.object)) {
        let reason = text_at(&app.object, "/status/operationState/message");
        if resumed.contains(&app.name) && !reason.contains(TIMED_OUT) {
            continue;
        }
        let patch = format!("--patch={}", sync_request(&app.object));
        let target = ["applications.argoproj.io", &app.name, "--namespace", namespace];
        match kubectl.query(["patch"]).args(target).args(["--type=merge", &patch]).run() {
            Ok(_) => {
                resumed.push(app.name.clone());
                (app.state, app.is_resumed) = (Progress::Progressing, true);
            }
            // Most likely its status has just changed, and the next look tries again.
            Err(error) => {
                let said = error.details.last().unwrap_or(&error.message);
                app.state = Progress::Failed;
                app.message = Some(format!("no new sync could be started: {said}"));
            }
        }
    }
}

/// Whether only the last sync's failure keeps Argo CD from an automatic one.
fn is_given_up(app: &Value) -> bool {
    let (policy, resources) = (&app["spec"]["syncPolicy"], items_at(app, "/status/resources"));
    let would_be_emptied = policy["automated"]["prune"] == true
        && policy["automated"]["allowEmpty"] != true
        && resources.iter().all(|it| it["requiresPruning"] == true);
    last_sync_failed(app)
        && is_automated(app)
        && !is_busy(app)
        && !is_refreshing(app)
        && !would_be_emptied
        && app["metadata"]["deletionTimestamp"].is_null()
        && matches!(text_at(app, "/status/sync/status"), "Synced" | "OutOfSync")
}

/// The operation that Argo CD's own `autoSync` makes, which sync windows delay like any other.
fn sync_request(app: &Value) -> Value {
    let (policy, compared) = (&app["spec"]["syncPolicy"], &app["status"]["sync"]);
    json!({
        // The server refuses the patch if anything has changed since we looked.
        "metadata": {"resourceVersion": app["metadata"]["resourceVersion"]},
        "operation": {
            "initiatedBy": {"username": "planewright", "automated": true},
            "sync": {
                "revision": compared["revision"],
                "revisions": compared["revisions"],
                "prune": policy["automated"]["prune"] == true,
                "syncOptions": policy["syncOptions"],
            },
            "retry": policy.get("retry").unwrap_or(&json!({"limit": 5})),
        },
        "status": {"operationState": null},
    })
}
