//! `planewright bootstrap`

mod hidden;
mod live;
mod prepare;
mod report;

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::json;

use super::ui::{BOLD, Format, Ui};
use crate::cluster::{self, Blueprint, Convergence, Kubectl, Step, Watch};
use crate::error::Result;
use live::Live;

/// Take an empty cluster to a converged platform, through your own kubectl
#[derive(clap::Args)]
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
    let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
    time.ok_or("write a time such as 90s, 30m or 1h30m")
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let mut blueprint = Blueprint::read()?;
    if args.dry_run {
        prepare::offline(&args, &mut blueprint, ui)?;
        return print_commands(&cluster::steps(&blueprint, &args.kubectl(), None), ui);
    }
    let cluster = prepare::online(&args, &mut blueprint, ui)?;
    let (kubectl, blueprint) = (&cluster.kubectl, &blueprint);
    let watch = Watch { kubectl, blueprint, start: Instant::now(), allowed: args.timeout };
    match converge(&cluster::steps(blueprint, kubectl, Some(&cluster)), &watch, ui) {
        Ok(end) => report::finish(blueprint, &cluster, end, ui),
        Err(error) => Err(report::failing(&cluster, &blueprint.needs, error, ui)),
    }
}

fn converge(steps: &[Step], watch: &Watch, ui: &Ui) -> Result<Convergence> {
    for step in steps {
        ui.note(format_args!("{BOLD}{}{BOLD:#}", step.title));
        for command in &step.commands {
            let stuck = command.run(watch)?;
            if !stuck.is_empty() {
                return Ok(Convergence { apps: Vec::new(), stuck });
            }
        }
    }
    ui.note(format_args!("{BOLD}Wait for the Applications{BOLD:#}"));
    let mut live = Live::new(ui, &watch.blueprint.needs);
    watch.apps(|apps| live.show(apps))
}

fn print_commands(steps: &[Step], ui: &Ui) -> Result<()> {
    if ui.format == Format::Json {
        return ui.print_json(&json!({"dryRun": true, "steps": steps}));
    }
    let lines = |step: &Step| step.commands.iter().map(|command| &command.line).join("\n");
    ui.print(steps.iter().map(|step| format!("# {}\n{}\n", step.title, lines(step))).join("\n"))
}
