//! The changes to a cluster, as data: `--dry-run` prints the same list that a run works through.

use indexmap::IndexSet;
use serde_json::json;

use super::secrets::{LAST_APPLIED, NeededSecret};
use super::{Cluster, Kubectl, Platform};
use crate::error::Result;
use crate::process::Call;

pub struct Step {
    pub title: String,
    pub actions: Vec<Action>,
}

pub enum Action {
    Run(Invocation),
    /// Until Argo CD's workloads are ready.
    AwaitArgoCd,
}

pub struct Invocation {
    call: Call,
    /// For standard input. It may be a secret.
    input: String,
    /// The command as it can be shown.
    pub line: String,
}

impl Invocation {
    pub fn run(&self) -> Result<()> {
        self.call.feed(&self.input).map(drop)
    }
}

impl Action {
    fn plain(call: Call) -> Self {
        Self::fed(call.to_string(), call, String::new())
    }

    fn fed(line: String, call: Call, input: String) -> Self {
        Self::Run(Invocation { call, input, line })
    }
}

/// Without a `cluster`, the steps are good only for being shown.
pub fn steps(
    platform: &Platform,
    kubectl: &Kubectl,
    cluster: Option<&Cluster>,
    needs: &[NeededSecret],
) -> Vec<Step> {
    let needs: Vec<&NeededSecret> =
        needs.iter().filter(|it| cluster.is_none() || it.is_supplied()).collect();
    let mut namespaces: IndexSet<&str> = needs.iter().map(|it| &*it.credential.namespace).collect();
    namespaces.shift_remove(platform.namespace());
    let namespaces = namespaces.into_iter().map(|name| namespace(kubectl, name));
    let secrets = namespaces.chain(needs.iter().flat_map(|need| secret(kubectl, need)));

    let root = &platform.root;
    let files = root.files.iter().map(|file| format!("--filename={}", platform.path(file)));
    let apply_root = kubectl.call(["apply", "--namespace", &root.namespace]).args(files);
    let steps = [
        ("Install Argo CD", install(platform, kubectl, cluster)),
        ("Create the Secrets", secrets.collect()),
        ("Apply the root", vec![Action::plain(apply_root)]),
    ];
    let steps = steps.into_iter().filter(|(_, actions)| !actions.is_empty());
    steps.map(|(title, actions)| Step { title: title.to_owned(), actions }).collect()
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

fn install(platform: &Platform, kubectl: &Kubectl, cluster: Option<&Cluster>) -> Vec<Action> {
    let is_needed = !cluster.is_some_and(|cluster| cluster.argocd_manages_itself);
    let Some(install) = platform.install.as_ref().filter(|_| is_needed) else { return Vec::new() };
    let manifests = cluster.and_then(|cluster| cluster.manifests.as_ref());
    // Under Argo CD's own name, or a setting that later leaves Git would keep an owner, and stay.
    let mut call = apply(kubectl, "argocd-controller");
    if !manifests.is_some_and(|manifests| manifests.has_other_namespaces) {
        call = call.args(["--namespace", platform.namespace()]);
    }
    let build: Vec<String> = install.calls(platform, None).iter().map(Call::to_string).collect();
    let line = match build.join(" && ").as_str() {
        "" => format!("{call}  # the manifests in {}, on standard input", install.folder),
        build => format!("{build} | {call}"),
    };
    let crds = ["crd/applications.argoproj.io", "crd/appprojects.argoproj.io"];
    vec![
        namespace(kubectl, platform.namespace()),
        Action::fed(line, call, manifests.map(|it| it.text.clone()).unwrap_or_default()),
        Action::AwaitArgoCd,
        Action::plain(
            kubectl.call(["wait", "--for=condition=Established", "--timeout=2m"]).args(crds),
        ),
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
