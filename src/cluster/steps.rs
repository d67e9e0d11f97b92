//! The changes to a cluster, as data: `--dry-run` prints the same list that a run works through.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::secrets::{LAST_APPLIED, NeededSecret};
use super::stuck::Stuck;
use super::{Blueprint, Cluster, Kubectl, Watch};
use crate::error::Result;
use crate::process::Call;

#[derive(Serialize)]
pub struct Step {
    pub title: &'static str,
    pub commands: Vec<Action>,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Action {
    /// The command as it can be shown.
    pub line: String,
    /// Without one, the action is to wait until Argo CD's workloads are ready.
    #[serde(skip)]
    call: Option<Call>,
    /// For standard input. It may be a secret.
    #[serde(skip)]
    input: String,
}

impl Action {
    fn plain(call: Call) -> Self {
        Self::fed(call.to_string(), call, String::new())
    }

    fn fed(line: String, call: Call, input: String) -> Self {
        Self { line, call: Some(call), input }
    }

    /// Returns what it has waited for in vain.
    pub fn run(&self, watch: &Watch) -> Result<Vec<Stuck>> {
        let Some(call) = &self.call else { return watch.argocd() };
        call.feed(&self.input).map(|_| Vec::new())
    }
}

/// Without a `cluster`, the steps are good only for being shown.
pub fn steps(blueprint: &Blueprint, kubectl: &Kubectl, cluster: Option<&Cluster>) -> Vec<Step> {
    let needs = blueprint.needs.iter().filter(|it| cluster.is_none() || it.is_supplied());
    let namespaces = needs.clone().map(|it| &*it.credential.namespace).unique();
    let namespaces = namespaces.filter(|name| *name != blueprint.namespace());
    let namespaces = namespaces.map(|name| namespace(kubectl, name));
    let secrets = namespaces.chain(needs.flat_map(|need| secret(kubectl, need)));

    let root = &blueprint.root;
    let files = root.files.iter().map(|file| format!("--filename={}", blueprint.path(file)));
    let apply_root = kubectl.call(["apply", "--namespace", &root.namespace]).args(files);
    let steps = [
        Step { title: "Install Argo CD", commands: install(blueprint, kubectl, cluster) },
        Step { title: "Create the Secrets", commands: secrets.collect() },
        Step { title: "Apply the root", commands: vec![Action::plain(apply_root)] },
    ];
    steps.into_iter().filter(|step| !step.commands.is_empty()).collect()
}

/// On the server, since a client-side apply copies the whole object into an annotation: too much
/// for Argo CD's CRDs, and no place for a secret.
fn apply(kubectl: &Kubectl, manager: &str) -> Call {
    let manager = format!("--field-manager={manager}");
    kubectl.call(["apply", "--server-side", "--force-conflicts", &manager, "--filename=-"])
}

fn namespace(kubectl: &Kubectl, name: &str) -> Action {
    let object = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
    let call = apply(kubectl, "planewright");
    Action::fed(format!("echo '{object}' | {call}"), call, object.to_string())
}

fn install(blueprint: &Blueprint, kubectl: &Kubectl, cluster: Option<&Cluster>) -> Vec<Action> {
    let is_needed = !cluster.is_some_and(|cluster| cluster.argocd_manages_itself);
    let Some(install) = blueprint.install.as_ref().filter(|_| is_needed) else { return Vec::new() };
    let manifests = cluster.and_then(|cluster| cluster.manifests.as_ref());
    // Under Argo CD's own name, or a setting that later leaves Git would keep an owner, and stay.
    let mut call = apply(kubectl, "argocd-controller");
    if !manifests.is_some_and(|manifests| manifests.has_other_namespaces) {
        call = call.args(["--namespace", blueprint.namespace()]);
    }
    let line = match install.calls(blueprint, None).iter().join(" && ").as_str() {
        "" => format!("{call}  # the manifests in {}, on standard input", install.folder),
        build => format!("{build} | {call}"),
    };
    let crds = ["crd/applications.argoproj.io", "crd/appprojects.argoproj.io"];
    let established = kubectl.call(["wait", "--for=condition=Established", "--timeout=2m"]);
    let wait = "# wait for Argo CD's Deployments and StatefulSets".to_owned();
    vec![
        namespace(kubectl, blueprint.namespace()),
        Action::fed(line, call, manifests.map(|it| it.text.clone()).unwrap_or_default()),
        Action { line: wait, call: None, input: String::new() },
        Action::plain(established.args(crds)),
    ]
}

fn secret(kubectl: &Kubectl, need: &NeededSecret) -> Vec<Action> {
    let (name, namespace) = (&need.credential.secret, &need.credential.namespace);
    // An apply replaces all that its manager owns, so each further key has a manager of its own.
    let suffix = need.credential.name.strip_prefix(name).unwrap_or_default();
    let call = apply(kubectl, &format!("planewright{suffix}"));
    let line = format!("{call}  # the Secret {namespace}/{name}, on standard input");
    let mut actions = vec![Action::fed(line, call, need.manifest())];
    if need.has_copy_in_annotation {
        let removal = format!("{LAST_APPLIED}-");
        let annotate = ["annotate", "secret", name, "--namespace", namespace, &removal];
        actions.insert(0, Action::plain(kubectl.call(annotate)));
    }
    actions
}
