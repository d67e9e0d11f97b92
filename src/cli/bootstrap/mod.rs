//! `planewright bootstrap`

mod hidden;
mod live;
mod log;
mod prepare;
mod report;

use std::time::Duration;

use serde_json::json;

use super::Outcome;
use super::ui::{BOLD, Format, Ui};
use crate::cluster::secrets::{self, NeededSecret};
use crate::cluster::{self, Action, Cluster, Convergence, Deadline, Kubectl, Platform, Step};
use crate::error::Result;
use live::Live;

/// Take an empty cluster to a converged platform, through your own kubectl
#[derive(clap::Args)]
#[command(after_help = "\
Nothing is changed until every check has passed. Running it again is safe, and goes on where it \
stopped. A Secret that is not given with --secret is kept if the cluster has it, or else taken from \
the cloud's usual environment variables, or else asked for.

Examples:
  planewright bootstrap --dry-run
  planewright bootstrap --dry-run --context kind-platform --output json")]
pub struct Args {
    /// The kubeconfig's context to use [default: its current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,

    /// The kubeconfig to use [default: kubectl's]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<String>,

    /// Create or replace the Secret NAME from FILE; - is standard input. Repeats
    #[arg(long = "secret", value_name = "NAME=FILE")]
    secrets: Vec<String>,

    /// How long to wait for everything to turn green, such as 90s, 30m or 1h
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = duration)]
    timeout: Duration,

    /// Go on although something else installed the cluster's Argo CD
    #[arg(long)]
    take_over: bool,

    /// Print the commands, without reaching the cluster or the remote
    #[arg(long)]
    dry_run: bool,

    /// Never ask; needed without a terminal
    #[arg(short, long)]
    yes: bool,
}

impl Args {
    fn kubectl(&self) -> Kubectl {
        Kubectl { kubeconfig: self.kubeconfig.clone(), context: self.context.clone() }
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or("write a time such as 90s, 30m or 1h30m")
}

pub fn run(args: Args, ui: &Ui) -> Result<Outcome> {
    let platform = Platform::read()?;
    let mut needs = secrets::needs(&platform.credentials);
    if args.dry_run {
        prepare::offline(&args, &platform, &mut needs, ui)?;
        print_commands(&cluster::steps(&platform, &args.kubectl(), None, &needs), ui)?;
        return Ok(Outcome::Done);
    }
    let cluster = prepare::online(&args, &platform, &mut needs, ui)?;
    let deadline = Deadline::after(args.timeout);
    let end = converge(&platform, &cluster, &needs, deadline, ui)
        .map_err(|error| report::failing(&cluster, &needs, error, ui))?;
    report::finish(&platform, &cluster, &needs, end, ui).map(|()| Outcome::Done)
}

fn converge(
    platform: &Platform,
    cluster: &Cluster,
    needs: &[NeededSecret],
    deadline: Deadline,
    ui: &Ui,
) -> Result<Convergence> {
    let kubectl = &cluster.kubectl;
    for step in cluster::steps(platform, kubectl, Some(cluster), needs) {
        ui.note(format_args!("{BOLD}{}{BOLD:#}", step.title));
        for action in &step.actions {
            let stuck = match action {
                Action::Run(command) => command.run().map(|()| Vec::new())?,
                Action::AwaitArgoCd => cluster::wait_for_argocd(kubectl, platform, deadline)?,
            };
            if !stuck.is_empty() {
                return Ok(Convergence { apps: Vec::new(), stuck });
            }
        }
    }
    ui.note(format_args!("{BOLD}Wait for the Applications{BOLD:#}"));
    let mut live = Live::new(ui, needs);
    cluster::wait_for_apps(kubectl, platform, deadline, |apps| live.show(apps))
}

fn print_commands(steps: &[Step], ui: &Ui) -> Result<()> {
    let lines = |step: &Step| -> Vec<String> {
        let line = |action: &Action| match action {
            Action::Run(command) => command.line.clone(),
            Action::AwaitArgoCd => "# wait for Argo CD's Deployments and StatefulSets".to_owned(),
        };
        step.actions.iter().map(line).collect()
    };
    if ui.format == Format::Json {
        let steps = steps.iter().map(|step| json!({"title": step.title, "commands": lines(step)}));
        return ui.print_json(&json!({"dryRun": true, "steps": steps.collect::<Vec<_>>()}));
    }
    let blocks = steps.iter().map(|step| format!("# {}\n{}\n", step.title, lines(step).join("\n")));
    ui.print(blocks.collect::<Vec<_>>().join("\n"))
}
