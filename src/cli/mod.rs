//! The command line: one file a command. Only this floor prints or prompts.

mod add;
mod adopt;
mod ask;
mod bootstrap;
mod catalog;
mod check;
mod conflicts;
mod diff;
mod graph;
mod improve;
mod init;
mod reference;
mod regenerate;
mod remove;
mod status;
mod summary;
mod ui;
mod upgrade;
mod write;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand, ValueEnum};

use crate::error::{Error, Kind, Result};
use ui::{Format, Ui};

/// Writes an Argo CD and Crossplane GitOps repository, and keeps it current without losing an edit.
#[derive(Parser)]
#[command(name = "planewright", bin_name = "planewright", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
struct GlobalArgs {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    directory: Option<PathBuf>,

    /// The result's format; sarif, github and gitlab are for `check`, mermaid is for `graph`
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    output: Format,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,

    /// Leave out progress and advice
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Regenerate(regenerate::Args),
    Upgrade(upgrade::Args),
    Status(status::Args),
    Diff(diff::Args),
    Add(add::Args),
    Remove(remove::Args),
    Catalog(catalog::Args),
    Check(check::Args),
    Graph(graph::Args),
    Bootstrap(bootstrap::Args),
    Adopt(adopt::Args),
    Improve(improve::Args),
    Schema(reference::SchemaArgs),
    Completions(reference::CompletionsArgs),
    Man(reference::ManArgs),
}

/// How a command ended, short of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done,
    /// Findings or drift.
    Findings,
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            Ui { format: Format::Text, quiet: false }.report_usage(&error);
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    match cli.global.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let ui = Ui { format: cli.global.output, quiet: cli.global.quiet };
    ExitCode::from(match run(cli, &ui) {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::Findings) => 1,
        Err(error) => {
            ui.report(&error);
            match error.kind {
                Kind::Input => 2,
                Kind::Decision => 3,
                Kind::Environment => 4,
                Kind::Interrupted => 130,
            }
        }
    })
}

fn run(cli: Cli, ui: &Ui) -> Result<Outcome> {
    check_format(&cli.command, cli.global.output)?;
    if let Some(directory) = &cli.global.directory {
        std::env::set_current_dir(directory).map_err(|cause| {
            Error::input(format!("cannot enter {}: {cause}", directory.display())).at_flag("-C")
        })?;
    }
    match cli.command {
        Command::Init(args) => init::run(args, ui),
        Command::Regenerate(args) => regenerate::run(args, ui),
        Command::Upgrade(args) => upgrade::run(args, ui),
        Command::Status(args) => status::run(args, ui),
        Command::Diff(args) => diff::run(args, ui),
        Command::Add(args) => add::run(args, ui),
        Command::Remove(args) => remove::run(args, ui),
        Command::Catalog(args) => catalog::run(&args, ui),
        Command::Check(args) => check::run(args, ui),
        Command::Graph(args) => graph::run(args, ui),
        Command::Bootstrap(args) => bootstrap::run(args, ui),
        Command::Adopt(args) => adopt::run(args, ui),
        Command::Improve(args) => improve::run(args, ui),
        Command::Schema(_) => reference::schema(ui),
        Command::Completions(args) => reference::completions(&args, ui),
        Command::Man(args) => reference::man(&args, ui),
    }
}

fn check_format(command: &Command, format: Format) -> Result<()> {
    let owner = match (format, command) {
        (Format::Text | Format::Json, _)
        | (Format::Sarif | Format::Github | Format::Gitlab, Command::Check(_))
        | (Format::Mermaid, Command::Graph(_)) => return Ok(()),
        (Format::Sarif | Format::Github | Format::Gitlab, _) => "check",
        (Format::Mermaid, _) => "graph",
    };
    let name =
        format.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    Err(Error::input(format!("only `{owner}` can write {name}"))
        .at_flag("--output")
        .hint("choose text or json"))
}
