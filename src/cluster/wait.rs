//! Asking a cluster again and again, until it is ready or the time is up.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::kubectl::name_of;
use super::resume::resume;
use super::stuck::{self, Stuck};
use super::{Blueprint, Kubectl, LiveApp, Progress, apps};
use crate::error::{Error, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How many looks in a row a failure has to last, since Argo CD may be about to try again.
const LOOKS_AT_FAILURE: usize = 5;
const ARGOCD_PARTS: &str = "--selector=app.kubernetes.io/part-of=argocd";
const APP_KINDS: &str = "applications.argoproj.io,applicationsets.argoproj.io";

/// A cluster that is waited for. All waiting together may take the time that is `allowed`.
pub struct Watch<'a> {
    pub kubectl: &'a Kubectl,
    pub blueprint: &'a Blueprint,
    pub start: Instant,
    pub allowed: Duration,
}

impl Watch<'_> {
    /// The first answer that is final, or else the last. A server may be away for a while.
    fn poll<T>(
        &self,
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

    /// Returns what is still not ready when the time is up.
    pub fn argocd(&self) -> Result<Vec<Stuck>> {
        let namespace = self.blueprint.namespace();
        let ask = || workloads(self.kubectl, self.blueprint);
        let mut workloads = self.poll(ask, |found| found.iter().all(is_rolled_out))?;
        if workloads.is_empty() {
            return Err(Error::environment(format!("the install put no Argo CD into {namespace}"))
                .hint("see that the install folder and argocd.namespace in the spec agree"));
        }
        workloads.retain(|workload| !is_rolled_out(workload));
        if workloads.is_empty() {
            return Ok(Vec::new());
        }
        let pods = self.kubectl.get(["pods", "--namespace", namespace]).unwrap_or_default();
        Ok(stuck::among_workloads(&workloads, &pods))
    }

    /// Follows the root's tree until all of it is settled, a part has failed, or the time is up.
    pub fn apps(&self, mut show: impl FnMut(&[LiveApp])) -> Result<Convergence> {
        let (kubectl, root) = (self.kubectl, &self.blueprint.root);
        let look = || -> Result<Vec<LiveApp>> {
            Ok(apps::tree(&kubectl.get([APP_KINDS, "--namespace", &root.namespace])?, &root.name))
        };
        refresh(kubectl, &root.namespace, &self.poll(look, |_| true)?)?;

        let (mut resumed, mut failures) = (Vec::new(), 0);
        let look_and_resume = || {
            let mut apps = look()?;
            resume(kubectl, &root.namespace, &mut apps, &mut resumed);
            Ok(apps)
        };
        let apps = self.poll(look_and_resume, |apps| {
            show(apps);
            let has_failure = apps.iter().any(|app| app.state == Progress::Failed);
            failures = if has_failure { failures + 1 } else { 0 };
            failures == LOOKS_AT_FAILURE || apps.iter().all(|app| app.state.is_settled())
        })?;
        Ok(Convergence { stuck: stuck::among_apps(kubectl, &apps), apps })
    }
}

pub(super) fn is_argocd_running(kubectl: &Kubectl, blueprint: &Blueprint) -> Result<bool> {
    let found = workloads(kubectl, blueprint)?;
    let is_controller = |workload| name_of(workload).ends_with("application-controller");
    Ok(found.iter().any(is_controller) && found.iter().all(is_rolled_out))
}

fn workloads(kubectl: &Kubectl, blueprint: &Blueprint) -> Result<Vec<Value>> {
    kubectl.get(["deployments,statefulsets", "--namespace", blueprint.namespace(), ARGOCD_PARTS])
}

fn is_rolled_out(workload: &Value) -> bool {
    let wanted = workload["spec"]["replicas"].as_u64().unwrap_or(1);
    let status = &workload["status"];
    let has = |count: &str| status[count].as_u64().unwrap_or(0) >= wanted;
    status["observedGeneration"].as_u64() >= workload["metadata"]["generation"].as_u64()
        && has("updatedReplicas")
        && has("readyReplicas")
}

pub struct Convergence {
    pub apps: Vec<LiveApp>,
    pub stuck: Vec<Stuck>,
}

/// What an earlier run left, green or red, may be from before the last push or the new Secrets.
fn refresh(kubectl: &Kubectl, namespace: &str, apps: &[LiveApp]) -> Result<()> {
    let compared = apps.iter().filter(|app| app.kind == "Application" && app.sync.is_some());
    let names: Vec<&str> = compared.map(|app| app.name.as_str()).collect();
    // Few enough for the shortest command line, which is Windows'.
    names.chunks(100).try_for_each(|names| {
        let call = kubectl.call(["annotate", "--overwrite", "--namespace", namespace]);
        let call = call.args(["applications.argoproj.io"]).args(names.iter().copied());
        call.args(["argocd.argoproj.io/refresh=normal"]).run().map(drop)
    })
}
