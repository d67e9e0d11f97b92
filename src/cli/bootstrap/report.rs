//! How a bootstrap ended, and what to do next.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::live;
use crate::cli::ui::{BOLD, Format, GREEN, Ui};
use crate::cluster::secrets::{NeededSecret, conceal};
use crate::cluster::{Blueprint, Cluster, Convergence, Progress};
use crate::error::{Error, Result};
use crate::platform::Layout;
use crate::text;

const RUN_AGAIN: &str = "fix the cause and run the command again: it goes on from here";

/// An entry of `problems` in the JSON.
pub fn problem(error: &Error) -> Value {
    json!({"message": error.message, "details": error.details, "hint": error.hint})
}

/// Passes on the error of a step, without the secrets that a server may have repeated in it.
pub fn failing(cluster: &Cluster, needs: &[NeededSecret], mut error: Error, ui: &Ui) -> Error {
    error.details.iter_mut().for_each(|line| *line = conceal(needs, line));
    error.hint.get_or_insert_with(|| RUN_AGAIN.to_owned());
    if ui.format == Format::Json {
        // The error at hand matters more than one about printing.
        let _ = ui.print_json(&json!({
            "converged": false,
            "context": cluster.target.context,
            "server": cluster.target.server,
            "problems": [problem(&error)],
        }));
    }
    error
}

pub fn finish(
    blueprint: &Blueprint,
    cluster: &Cluster,
    mut end: Convergence,
    ui: &Ui,
) -> Result<()> {
    let messages = end.apps.iter_mut().flat_map(|app| &mut app.message);
    for message in messages.chain(end.stuck.iter_mut().map(|stuck| &mut stuck.message)) {
        *message = conceal(&blueprint.needs, message);
    }
    let converged = end.stuck.is_empty() && end.apps.iter().all(|app| app.state.is_settled());
    let access = Access::of(blueprint, cluster);
    if ui.format == Format::Json {
        ui.print_json(&json!({
            "converged": converged,
            "context": cluster.target.context,
            "server": cluster.target.server,
            "kubernetes": cluster.kubernetes,
            "secrets": secrets(blueprint),
            "apps": end.apps,
            "stuck": end.stuck,
            "argocd": access,
        }))?;
    } else {
        ui.print(live::tree(&end.apps).iter().map(|line| format!("{line}\n")).collect::<String>())?;
        if converged {
            ui.print(farewell(blueprint, &end, &access))?;
        }
    }
    if converged { Ok(()) } else { Err(failure(&end)) }
}

fn secrets(blueprint: &Blueprint) -> Vec<Value> {
    let action = |name: &str| match blueprint.needs.iter().find(|it| it.credential.name == name) {
        None => "fetch",
        Some(need) if !need.is_supplied() => "keep",
        Some(need) if need.is_in_cluster => "replace",
        Some(_) => "create",
    };
    let all = blueprint.credentials.iter();
    all.map(|it| json!({"name": it.name, "namespace": it.namespace, "action": action(&it.name)}))
        .collect()
}

fn failure(end: &Convergence) -> Error {
    let failed = end.apps.iter().filter(|app| app.state == Progress::Failed);
    let failed: Vec<&str> = failed.map(|app| app.name.as_str()).collect();
    let says = |phrase| end.stuck.iter().any(|stuck| stuck.message.contains(phrase));
    let (message, hint) = if failed.is_empty() {
        let what = if end.apps.is_empty() { "Argo CD" } else { "the platform" };
        let hint = "fix the cause if there is one, and run this again: it restarts each sync that has stopped";
        (format!("{what} did not become ready in time"), hint)
    } else if says("knownhosts") {
        let hint = "list what `ssh-keyscan` prints for it under repo.knownHosts in the spec, \
                    regenerate, push, and run this again";
        ("Argo CD does not accept the SSH server's host key".to_owned(), hint)
    } else if says("authenticat") {
        let hint =
            "see that repo.auth in the spec is right, and pass --secret repo-credentials=FILE";
        ("Argo CD has no access to a repository".to_owned(), hint)
    } else {
        let hint =
            "fix the cause and run this again: Argo CD does not retry the same commit by itself";
        (format!("{} failed to sync", text::join_and(&failed)), hint)
    };
    Error::environment(message).details(end.stuck.iter().map(ToString::to_string)).hint(hint)
}

/// How to get into Argo CD.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Access {
    url: String,
    port_forward_command: Option<String>,
    password_command: String,
}

impl Access {
    fn of(blueprint: &Blueprint, cluster: &Cluster) -> Self {
        let kubectl = cluster.kubectl.call(["-n", blueprint.namespace()]);
        let url = blueprint.spec.argocd.url();
        let port_forward = format!("{kubectl} port-forward service/argocd-server 8080:443");
        Self {
            port_forward_command: url.is_none().then_some(port_forward),
            url: url.unwrap_or("https://localhost:8080".to_owned()),
            password_command: format!(
                "{kubectl} get secret argocd-initial-admin-secret \
                 -o go-template='{{{{base64decode .data.password}}}}'"
            ),
        }
    }
}

fn farewell(blueprint: &Blueprint, end: &Convergence, access: &Access) -> String {
    let (spec, Access { url, password_command: password, .. }) = (&blueprint.spec, access);
    let in_state = |state| {
        let names = end.apps.iter().filter(|it| it.state == state).map(|it| &it.name).collect_vec();
        (!names.is_empty()).then(|| text::join_and(&names))
    };
    let mut lines = vec![format!("\n{GREEN}{} has converged.{GREEN:#}", spec.name)];
    lines.extend(in_state(Progress::Manual).map(|names| format!("Left for you to sync: {names}.")));
    let unregistered = in_state(Progress::NoCluster);
    lines.extend(unregistered.iter().map(|names| format!("Waiting for a cluster: {names}.")));
    let has_fleet = spec.environments.values().any(|it| it.cluster_selector.is_some());
    if has_fleet || unregistered.is_some() {
        lines.push(format!("{} says how to register a cluster.", Layout::of(spec).manual()));
    }
    lines.push(match spec.has_admin() {
        true => format!("\nThe first password of {BOLD}admin{BOLD:#}:\n  {password}"),
        false => "\nSign in with single sign-on. The user admin is off.".to_owned(),
    });
    lines.push(match &access.port_forward_command {
        Some(command) => format!("Argo CD is at {BOLD}{url}{BOLD:#} while this runs:\n  {command}"),
        None => format!("Argo CD is at {BOLD}{url}{BOLD:#}, once that name points at the cluster."),
    });
    lines.join("\n") + "\n"
}
