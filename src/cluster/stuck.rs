//! Which resource blocks the sync, and what it says.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::kubectl::{items_at, name_of, text_at};
use super::{Kubectl, LiveApp, Progress};
use crate::inventory::{IN_CLUSTER, IN_CLUSTER_SERVER};
use crate::process::one_line;

/// The conditions that have to be true, the one that says most about a cause first.
const CONDITIONS: [&str; 7] =
    ["Synced", "Installed", "Healthy", "Established", "Ready", "Available", "Progressing"];
/// Each app that is looked into takes several calls, and a fleet fails alike everywhere.
const MAX_INSPECTED: usize = 10;

#[derive(Serialize)]
pub struct Stuck {
    /// The Application that manages the resource.
    pub app: Option<String>,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    pub message: String,
}

impl Stuck {
    /// `reference` is an entry of an Application's status, or else a whole object.
    fn new(reference: &Value, message: &str) -> Self {
        let names = reference.get("metadata").unwrap_or(reference);
        Self {
            app: None,
            kind: text_at(reference, "/kind").to_owned(),
            namespace: names["namespace"].as_str().filter(|it| !it.is_empty()).map(str::to_owned),
            name: text_at(names, "/name").to_owned(),
            message: one_line(message),
        }
    }
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespace = self.namespace.as_ref().map(|it| format!("{it}/")).unwrap_or_default();
        let app = self.app.as_ref().map(|app| format!(" (in {app})")).unwrap_or_default();
        write!(f, "{} {namespace}{}{app}: {}", self.kind, self.name, self.message)
    }
}

/// The apps that block the sync, leaving out a parent that only waits for its children.
pub fn causes(apps: &[LiveApp]) -> impl Iterator<Item = &LiveApp> {
    let is_open = |app: &LiveApp| matches!(app.state, Progress::Progressing | Progress::Failed);
    let is_cause = move |(index, app): &(usize, &LiveApp)| {
        let mut below = apps[index + 1..].iter().take_while(|other| other.depth > app.depth);
        app.state == Progress::Failed || is_open(app) && !below.any(is_open)
    };
    apps.iter().enumerate().filter(is_cause).map(|(_, app)| app)
}

pub fn among_apps(kubectl: &Kubectl, apps: &[LiveApp]) -> Vec<Stuck> {
    let causes = causes(apps).enumerate();
    causes.flat_map(|(count, app)| explain(kubectl, app, count < MAX_INSPECTED)).collect()
}

fn explain(kubectl: &Kubectl, app: &LiveApp, may_inspect: bool) -> Vec<Stuck> {
    let results = items_at(&app.object, "/status/operationState/syncResult/resources");
    let refused = results.iter().filter(|result| result["status"] == "SyncFailed");
    let mut found: Vec<Stuck> = refused.map(|it| Stuck::new(it, text_at(it, "/message"))).collect();
    if found.is_empty() && may_inspect {
        found = live_resources(kubectl, &app.object).iter().filter_map(unready).collect();
    }
    if found.is_empty() {
        found = items_at(&app.object, "/status/resources").iter().filter_map(unhealthy).collect();
    }
    if found.is_empty() {
        let status = |status: &Option<String>| status.clone().unwrap_or("Unknown".to_owned());
        let summary = format!("{}, {}", status(&app.sync), status(&app.health));
        return vec![Stuck::new(&app.object, app.message.as_ref().unwrap_or(&summary))];
    }
    found.into_iter().map(|stuck| Stuck { app: Some(app.name.clone()), ..stuck }).collect()
}

/// Since 3.0 an Application no longer records its resources' health, so they are asked themselves.
fn live_resources(kubectl: &Kubectl, app: &Value) -> Vec<Value> {
    let destination = &app["spec"]["destination"];
    if destination["server"] != IN_CLUSTER_SERVER && destination["name"] != IN_CLUSTER {
        return Vec::new();
    }
    let mut names: IndexMap<(String, &str), Vec<&str>> = IndexMap::new();
    for resource in items_at(app, "/status/resources") {
        let field = |pointer| text_at(resource, pointer);
        let group = field("/group");
        // Kubernetes' own kinds outside `apps` have no conditions to speak of, and may be Secrets.
        if !group.is_empty() && !group.ends_with(".k8s.io") {
            let kind = format!("{}.{}.{group}", field("/kind"), field("/version"));
            names.entry((kind, field("/namespace"))).or_default().push(field("/name"));
        }
    }
    let get = |((kind, namespace), names): (&(String, &str), &Vec<&str>)| {
        let scope = format!("--namespace={namespace}");
        // A kind whose CRD has not come yet is no reason to say nothing of the others.
        kubectl.get([&**kind, &scope].into_iter().chain(names.iter().copied())).unwrap_or_default()
    };
    names.iter().flat_map(get).collect()
}

fn unready(object: &Value) -> Option<Stuck> {
    let conditions = items_at(object, "/status/conditions");
    let failing = |kind| conditions.iter().find(|it| it["type"] == kind && it["status"] != "True");
    let condition = CONDITIONS.into_iter().find_map(failing)?;
    Some(Stuck::new(object, &format!("not {}: {}", text_at(condition, "/type"), cause(condition))))
}

fn unhealthy(resource: &Value) -> Option<Stuck> {
    let status =
        resource["health"]["status"].as_str().filter(|it| !matches!(*it, "Healthy" | "Missing"))?;
    Some(Stuck::new(resource, resource["health"]["message"].as_str().unwrap_or(status)))
}

/// A condition's or a container state's reason and message.
fn cause(state: &Value) -> String {
    let parts = ["reason", "message"].iter().filter_map(|key| state[key].as_str());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

/// Why workloads are not ready: what their pods say, or else what they say themselves.
pub fn among_workloads(workloads: &[Value], pods: &[Value]) -> Vec<Stuck> {
    let of_pod = |pod: &Value| {
        let statuses = ["/status/initContainerStatuses", "/status/containerStatuses"];
        let mut containers = statuses.iter().flat_map(|pointer| items_at(pod, pointer));
        let mut conditions = items_at(pod, "/status/conditions").iter();
        let state = (containers.find_map(|container| container.pointer("/state/waiting")))
            .or(conditions.find(|it| it["type"] == "PodScheduled" && it["status"] == "False"))?;
        Some(Stuck::new(pod, &cause(state)))
    };
    let explain = |workload: &Value| {
        let mut own = pods.iter().filter(|pod| name_of(pod).starts_with(name_of(workload)));
        (own.find_map(of_pod).or_else(|| unready(workload)))
            .unwrap_or_else(|| Stuck::new(workload, "its pods are not ready"))
    };
    workloads.iter().map(explain).collect()
}
