//! Asking a cluster again and again, until it is ready or the time is up.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::kubectl::name_of;
use super::resume::Resumed;
use super::stuck::{self, Stuck};
use super::{Kubectl, LiveApp, Platform, Progress, apps};
use crate::error::{Error, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How many looks in a row a failure has to last, since Argo CD may be about to try again.
const LOOKS_AT_FAILURE: usize = 5;
const ARGOCD_PARTS: &str = "--selector=app.kubernetes.io/part-of=argocd";
const APP_KINDS: &str = "applications.argoproj.io,applicationsets.argoproj.io";

#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { start: Instant::now(), allowed }
    }

    /// The first answer that is final, or else the last. A server may be away for a while.
    fn poll<T>(
        self,
        mut ask: impl FnMut() -> Result<T>,
        mut is_final: impl FnMut(&T) -> bool,
    ) -> Result<T> {
        let mut pause = FIRST_PAUSE;
        loop {
            let answer = ask();
            let left = self.allowed.saturating_sub(self.start.elapsed());
            if answer.as_ref().is_ok_and(&mut is_final) || left.is_zero() {
                return answer;
            }
            std::thread::sleep(pause.min(left));
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

/// Returns what is still not ready when the time is up.
pub fn wait_for_argocd(
    kubectl: &Kubectl,
    platform: &Platform,
    deadline: Deadline,
) -> Result<Vec<Stuck>> {
    let namespace = platform.namespace();
    let ask = || workloads(kubectl, platform);
    let mut workloads = deadline.poll(ask, |found| found.iter().all(is_rolled_out))?;
    if workloads.is_empty() {
        return Err(Error::environment(format!("the install put no Argo CD into {namespace}"))
            .hint("see that the install folder and argocd.namespace in the spec agree"));
    }
    workloads.retain(|workload| !is_rolled_out(workload));
    if workloads.is_empty() {
        return Ok(Vec::new());
    }
    let pods = kubectl.get(["pods", "--namespace", namespace]).unwrap_or_default();
    Ok(stuck::among_workloads(&workloads, &pods))
}

pub(super) fn is_argocd_running(kubectl: &Kubectl, platform: &Platform) -> Result<bool> {
    let found = workloads(kubectl, platform)?;
    let is_controller = |workload| name_of(workload).ends_with("application-controller");
    Ok(found.iter().any(is_controller) && found.iter().all(is_rolled_out))
}

fn workloads(kubectl: &Kubectl, platform: &Platform) -> Result<Vec<Value>> {
    kubectl.get(["deployments,statefulsets", "--namespace", platform.namespace(), ARGOCD_PARTS])
}

fn is_rolled_out(workload: &Value) -> bool {
    let (wanted, status) =
        (workload["spec"]["replicas"].as_u64().unwrap_or(1), &workload["status"]);
    let has = |count: &str| status[count].as_u64().unwrap_or(0) >= wanted;
    status["observedGeneration"].as_u64() >= workload["metadata"]["generation"].as_u64()
        && has("updatedReplicas")
        && has("readyReplicas")
}

pub struct Convergence {
    pub apps: Vec<LiveApp>,
    pub stuck: Vec<Stuck>,
}

/// Follows the root's tree until all of it is settled, a part has failed, or the time is up.
pub fn wait_for_apps(
    kubectl: &Kubectl,
    platform: &Platform,
    deadline: Deadline,
    mut show: impl FnMut(&[LiveApp]),
) -> Result<Convergence> {
    let root = &platform.root;
    let look = || -> Result<Vec<LiveApp>> {
        let objects = kubectl.get([APP_KINDS, "--namespace", &root.namespace])?;
        Ok(apps::tree(&objects, &root.name))
    };
    refresh(kubectl, &root.namespace, &deadline.poll(look, |_| true)?)?;

    let mut resumed = Resumed::default();
    let look_and_resume = || {
        let mut apps = look()?;
        resumed.resume(kubectl, &root.namespace, &mut apps);
        Ok(apps)
    };
    let mut failures = 0;
    let apps = deadline.poll(look_and_resume, |apps| {
        show(apps);
        failures =
            if apps.iter().any(|app| app.state == Progress::Failed) { failures + 1 } else { 0 };
        failures == LOOKS_AT_FAILURE || apps.iter().all(|app| app.state.is_settled())
    })?;
    Ok(Convergence { stuck: stuck::among_apps(kubectl, &apps), apps })
}

/// What an earlier run left, green or red, may be from before the last push or the new Secrets.
fn refresh(kubectl: &Kubectl, namespace: &str, apps: &[LiveApp]) -> Result<()> {
    let compared = apps.iter().filter(|app| app.kind == "Application" && app.sync.is_some());
    let names: Vec<&str> = compared.map(|app| app.name.as_str()).collect();
    // Few enough for the shortest command line, which is Windows'.
    names.chunks(100).try_for_each(|names| {
        let annotate =
            ["annotate", "--overwrite", "--namespace", namespace, "applications.argoproj.io"];
        let call = kubectl.call(annotate).args(names.iter().copied());
        call.args(["argocd.argoproj.io/refresh=normal"]).run().map(drop)
    })
}
