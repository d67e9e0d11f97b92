//! All that comes before the first change: the checks, the question, and the missing Secrets.

use serde_json::json;

use super::{Args, hidden, report};
use crate::cli::ask::Asker;
use crate::cli::ui::{BOLD, Format, Ui};
use crate::cluster::secrets::{self, NeededSecret};
use crate::cluster::{Blueprint, Cluster, Preflight};
use crate::error::{Error, Kind, Result};
use crate::platform::{Layout, credentials::Credential};
use crate::spec::{Account, Clouds, StoreAuth};
use crate::text;

/// The checks that need no other program.
pub fn offline(args: &Args, blueprint: &mut Blueprint, ui: &Ui) -> Result<()> {
    conclude(check_files(args, blueprint), &blueprint.needs, ui)
}

/// Returns the cluster once nothing stands in the way and the user agrees.
pub fn online(args: &Args, blueprint: &mut Blueprint, ui: &Ui) -> Result<Cluster> {
    let asker = Asker::new(args.yes);
    ui.note(format_args!("{BOLD}Check the repository and the cluster{BOLD:#}"));
    let mut preflight = check_files(args, blueprint);
    let mut cluster = preflight.reach(blueprint, args.kubectl());
    if let Some(cluster) = &mut cluster {
        // The question has to make sense under --quiet too.
        let say = |line| if asker.is_some() { ui.tell(line) } else { ui.note(line) };
        say(format!("  context  {BOLD}{}{BOLD:#}", cluster.target.context));
        say(format!("  server   {} (Kubernetes {})", cluster.target.server, cluster.kubernetes));
        preflight.check_cluster(blueprint, cluster, args.take_over);
        if cluster.argocd_manages_itself {
            ui.note("  argocd   runs, and manages its own install");
        }
    }
    let has_looked =
        cluster.as_ref().is_some_and(|it| preflight.find_secrets(blueprint, &it.kubectl));
    for need in &mut blueprint.needs {
        preflight.note(need.take_variables());
    }
    if asker.is_none() && !args.yes {
        let error = Error::input("there is no terminal on which to confirm the cluster");
        preflight
            .problems
            .push(error.hint("pass --yes, and --context to be sure which one is changed"));
    }
    // Nobody should paste a key only to hear that something else is wrong.
    if asker.is_none() || !preflight.problems.is_empty() {
        let caveat = (!has_looked).then(|| "unless the cluster has it already".to_owned());
        let open = blueprint.needs.iter().filter(|need| need.is_open());
        preflight.problems.extend(open.map(|need| need.missing().details(caveat.clone())));
    }
    conclude(preflight, &blueprint.needs, ui)?;
    let cluster = cluster.expect("a cluster that does not answer is a problem");

    describe(blueprint, ui);
    if let Some(asker) = asker {
        let question = format!("Bootstrap {} on {}?", blueprint.spec.name, cluster.target.context);
        if !asker.confirm(&question, false)? {
            return Err(Error::interrupted());
        }
        let mut open = blueprint.needs.iter_mut().filter(|it| it.is_open());
        open.try_for_each(|need| hidden::ask(need, ui))?;
    }
    Ok(cluster)
}

fn check_files(args: &Args, blueprint: &mut Blueprint) -> Preflight {
    let mut preflight = Preflight::default();
    preflight.check_files(blueprint);
    for argument in &args.secrets {
        let supplied = secrets::supply(&mut blueprint.needs, &blueprint.credentials, argument);
        preflight.note(supplied.map_err(|error| error.at_flag("--secret")));
    }
    preflight
}

/// Reports all that was found. The exit code is that of the problem to see to first.
fn conclude(preflight: Preflight, needs: &[NeededSecret], ui: &Ui) -> Result<()> {
    let Preflight { problems, warnings } = preflight;
    let of_secrets = needs.iter().filter_map(NeededSecret::warning);
    warnings.into_iter().chain(of_secrets).for_each(|warning| ui.warn(warning));
    let is_found = |kind: &Kind| problems.iter().any(|problem| problem.kind == *kind);
    let by_urgency = [Kind::Environment, Kind::Input, Kind::Decision];
    let Some(kind) = by_urgency.into_iter().find(is_found) else { return Ok(()) };
    for problem in &problems {
        ui.report(problem);
        ui.tell("");
    }
    if ui.format == Format::Json {
        let problems: Vec<_> = problems.iter().map(report::problem).collect();
        ui.print_json(&json!({"converged": false, "problems": problems}))?;
    }
    let count = text::count(problems.len(), "problem");
    Err(Error { kind, ..Error::input(format!("{count} to fix first; nothing was changed")) })
}

/// Where each credential is going to come from.
fn describe(blueprint: &Blueprint, ui: &Ui) {
    let spec = &blueprint.spec;
    for need in &blueprint.needs {
        let fate = match (&need.source, need.is_in_cluster) {
            (Some(source), true) => format!("replaced from {source}"),
            (Some(source), false) => format!("from {source}"),
            (None, true) => "kept as it is".to_owned(),
            (None, false) => "to be asked for".to_owned(),
        };
        ui.note(format_args!("  secret   {}: {fate}", need.credential.name));
    }
    for Credential { name, store_key, .. } in &blueprint.credentials {
        if let Some(key) = store_key {
            ui.note(format_args!("  secret   {name}: has to be in the store, as {key}"));
        }
    }
    let is_keyless = |clouds: &Clouds| clouds.iter().any(Account::is_keyless);
    if is_keyless(&spec.clouds)
        || spec.environments.values().any(|it| is_keyless(&it.clouds))
        || spec.secrets.as_ref().is_some_and(|store| store.auth != StoreAuth::Secret)
    {
        let manual = Layout::of(spec).manual();
        ui.note(format!("  keyless  the cloud has to trust the identities that {manual} lists"));
    }
}
