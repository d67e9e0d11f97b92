//! The live tree of Applications, and how far each has come.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::kubectl::{items_at, name_of, text_at};
use crate::inventory::ARGO_GROUP;
use crate::process::one_line;

/// What Argo CD says when waiting cannot help.
const PERMANENT_ERRORS: [&str; 5] = [
    "authentication required",
    "repository not found",
    "unable to authenticate",
    "knownhosts: key",
    "app path does not exist",
];
/// For a destination by name, and by URL in Argo CD 2. Later ones repeat the URL in their words.
const UNKNOWN_CLUSTER: [&str; 2] = ["no clusters with this name", "has not been configured"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    /// Its parent has yet to create it.
    Waiting,
    Progressing,
    Failed,
    Ready,
    /// Someone has to sync it.
    Manual,
    /// Someone has to register its cluster, which takes a running Argo CD.
    NoCluster,
}

impl Progress {
    /// Whether there is nothing more to wait for.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Ready | Self::Manual | Self::NoCluster)
    }
}

#[derive(Clone, Serialize)]
pub struct LiveApp {
    pub name: String,
    /// `Application` or `ApplicationSet`.
    pub kind: String,
    pub parent: Option<String>,
    pub state: Progress,
    pub sync: Option<String>,
    pub health: Option<String>,
    pub message: Option<String>,
    #[serde(skip)]
    pub depth: usize,
    /// Whether a sync has just been started in place of one that failed.
    #[serde(skip)]
    pub is_resumed: bool,
    #[serde(skip)]
    pub(super) object: Value,
}

/// The root and all below it, each app before its children.
pub fn tree(objects: &[Value], root: &str) -> Vec<LiveApp> {
    let seen = HashSet::from([("Application", root)]);
    TreeBuilder { objects, seen }.below("Application", root, 0)
}

struct TreeBuilder<'v> {
    objects: &'v [Value],
    seen: HashSet<(&'v str, &'v str)>,
}

impl<'v> TreeBuilder<'v> {
    fn below(&mut self, kind: &str, name: &str, depth: usize) -> Vec<LiveApp> {
        let found = self.objects.iter().find(|it| it["kind"] == kind && name_of(it) == name);
        let object = found.unwrap_or(&Value::Null);
        let mut children = self.children(object);
        children.retain(|child| self.seen.insert(*child));
        let mut rows = Vec::new();
        for (kind, child) in children {
            let mut branch = self.below(kind, child, depth + 1);
            branch[0].parent = Some(name.to_owned());
            rows.append(&mut branch);
        }
        let (state, message) = match found {
            None => (Progress::Waiting, None),
            Some(set) if kind == "ApplicationSet" => judge_set(set, &rows),
            Some(app) => judge(app, &rows),
        };
        if matches!(state, Progress::Manual | Progress::NoCluster) {
            rows.retain(|row| row.state != Progress::Waiting);
        }
        let status = |at| Some(text_at(object, at).to_owned()).filter(|it| !it.is_empty());
        let app = LiveApp {
            name: name.to_owned(),
            kind: kind.to_owned(),
            parent: None,
            state,
            sync: status("/status/sync/status"),
            health: status("/status/health/status"),
            message: message.map(one_line).filter(|message| !message.is_empty()),
            depth,
            is_resumed: false,
            object: object.clone(),
        };
        rows.insert(0, app);
        rows
    }

    /// The kind and name of each app that `parent` syncs or generates, in the order of their waves.
    fn children(&self, parent: &'v Value) -> Vec<(&'v str, &'v str)> {
        if parent["kind"] == "ApplicationSet" {
            let is_owned = |app: &&Value| {
                let mut owners = items_at(app, "/metadata/ownerReferences").iter();
                owners.any(|it| it["kind"] == "ApplicationSet" && it["name"] == name_of(parent))
            };
            let owned = self.objects.iter().filter(is_owned);
            return owned.map(|it| ("Application", name_of(it))).collect();
        }
        let is_child = |resource: &&Value| {
            resource["group"] == ARGO_GROUP
                && text_at(resource, "/kind").starts_with("Application")
                && resource["namespace"] == parent["metadata"]["namespace"]
        };
        let children = items_at(parent, "/status/resources").iter().filter(is_child);
        let in_order = children.sorted_by_key(|it| it["syncWave"].as_i64().unwrap_or(0));
        in_order.map(|it| (text_at(it, "/kind"), text_at(it, "/name"))).collect()
    }
}

pub(super) fn error_of(app: &Value) -> Option<&str> {
    let mut conditions = items_at(app, "/status/conditions").iter();
    conditions.find(|it| text_at(it, "/type").ends_with("Error")).map(|it| text_at(it, "/message"))
}

/// Whether its status is about to be replaced.
pub(super) fn is_refreshing(app: &Value) -> bool {
    app.pointer("/metadata/annotations/argocd.argoproj.io~1refresh").is_some()
}

pub(super) fn is_busy(app: &Value) -> bool {
    app["operation"].is_object()
        || matches!(text_at(app, "/status/operationState/phase"), "Running" | "Terminating")
}

pub(super) fn last_sync_failed(app: &Value) -> bool {
    matches!(text_at(app, "/status/operationState/phase"), "Failed" | "Error")
}

pub(super) fn is_automated(app: &Value) -> bool {
    let automated = &app["spec"]["syncPolicy"]["automated"];
    automated.is_object() && automated["enabled"] != false
}

fn judge<'v>(app: &'v Value, below: &[LiveApp]) -> (Progress, Option<&'v str>) {
    let says = |error: &str, any: &[&str]| any.iter().any(|it| error.to_lowercase().contains(it));
    if is_refreshing(app) {
        return (Progress::Progressing, None);
    }
    let error = error_of(app);
    let is_busy = is_busy(app);
    let server = text_at(app, "/spec/destination/server");
    let no_such_server = format!("cluster \"{server}\" not found");
    let is_synced = text_at(app, "/status/sync/status") == "Synced" && error.is_none();
    let health = text_at(app, "/status/health/status");
    // A parent's health waits for children that only a person can move on.
    let waits_for_a_person = health == "Progressing"
        && below.iter().all(|app| app.state.is_settled())
        && below.iter().any(|app| app.state != Progress::Ready);
    let doing = app["status"]["operationState"]["message"].as_str().unwrap_or("syncing");

    let is_ready = is_synced && (health == "Healthy" && !is_busy || waits_for_a_person);
    match error {
        _ if is_ready => (Progress::Ready, None),
        Some(error) if says(error, &UNKNOWN_CLUSTER) || error.contains(&no_such_server) => {
            (Progress::NoCluster, Some(error))
        }
        _ if !is_automated(app) => (Progress::Manual, error),
        Some(error) if says(error, &PERMANENT_ERRORS) => (Progress::Failed, Some(error)),
        _ if !is_synced && !is_busy && last_sync_failed(app) => (Progress::Failed, Some(doing)),
        _ => (Progress::Progressing, error.or(is_busy.then_some(doing))),
    }
}

fn judge_set<'v>(set: &'v Value, below: &[LiveApp]) -> (Progress, Option<&'v str>) {
    let true_condition = |kind: &str| {
        let mut conditions = items_at(set, "/status/conditions").iter();
        conditions.find(|it| it["type"] == kind && it["status"] == "True")
    };
    match (true_condition("ErrorOccurred"), true_condition("ResourcesUpToDate")) {
        (Some(error), _) => (Progress::Progressing, Some(text_at(error, "/message"))),
        (None, Some(_)) => (Progress::Ready, below.is_empty().then_some("generates nothing yet")),
        (None, None) => (Progress::Progressing, None),
    }
}
