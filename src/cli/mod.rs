//! The command line: one file a command. Only this floor prints or prompts.

mod add;
mod adopt;
mod ask;
mod bootstrap;
mod catalog;
mod check;
mod conflicts;
mod crds;
mod derive_schemas;
mod diff;
mod graph;
mod improve;
mod init;
mod plan;
mod reading;
mod reference;
mod regenerate;
mod remove;
mod render;
mod status;
mod summary;
mod ui;
mod upgrade;
mod write;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::error::{Error, Kind, Result};
use ui::{Format, Ui};

/// Writes an Argo CD and Crossplane GitOps repository, and keeps it current without losing an edit.
#[derive(Parser)]
#[command(name = "planewright", bin_name = "planewright", version, max_term_width = 100)]
#[command(next_help_heading = "Global options")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    directory: Option<PathBuf>,

    /// The result's format; sarif, github and gitlab are for `check`, mermaid is for `graph`, markdown for `plan`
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
    /// Print what `regenerate` would change, as a unified diff
    Diff,
    Add(add::Args),
    Remove(remove::Args),
    Catalog(catalog::Args),
    Check(check::Args),
    Plan(plan::Args),
    Render(render::Args),
    Graph(graph::Args),
    Bootstrap(bootstrap::Args),
    Adopt(adopt::Args),
    Improve(improve::Args),
    /// Print the JSON Schema of planewright.yaml
    Schema,
    Completions(reference::CompletionsArgs),
    Man(reference::ManArgs),
    #[command(hide = true)]
    DeriveSchemas(derive_schemas::Args),
}

/// The commands and flags, with the examples in their help.
fn program() -> clap::Command {
    fn with_examples(
        command: clap::Command,
        path: &str,
        all: &HashMap<String, String>,
    ) -> clap::Command {
        command.mut_subcommands(|command| {
            let path = format!("{path}{}", command.get_name());
            with_examples(command.after_help(&all[&path]), &format!("{path} "), all)
        })
    }
    with_examples(Cli::command(), "", &crate::yaml::read_built_in(include_str!("examples.yaml")))
}

pub fn main() -> ExitCode {
    let cli = match program().try_get_matches().and_then(|it| Cli::from_arg_matches(&it)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            Ui { format: Format::Text, quiet: false }.report_usage(&error);
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let ui = Ui { format: cli.output, quiet: cli.quiet };
    run(cli, &ui).unwrap_or_else(|error| {
        ui.report(&error);
        ExitCode::from(match error.kind {
            Kind::Input => 2,
            Kind::Decision => 3,
            Kind::Environment => 4,
            Kind::Interrupted => 130,
        })
    })
}

fn run(cli: Cli, ui: &Ui) -> Result<ExitCode> {
    check_format(&cli.command, cli.output)?;
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory).map_err(|cause| {
            Error::input(format!("cannot enter {}: {cause}", directory.display())).at_flag("-C")
        })?;
    }
    match cli.command {
        Command::Init(args) => init::run(args, ui),
        Command::Regenerate(args) => regenerate::run(args, ui),
        Command::Upgrade(args) => upgrade::run(args, ui),
        Command::Status(args) => return status::run(args, ui),
        Command::Diff => diff::run(ui),
        Command::Add(args) => add::run(args, ui),
        Command::Remove(args) => remove::run(args, ui),
        Command::Catalog(args) => catalog::run(&args, ui),
        Command::Check(args) => return check::run(args, ui),
        Command::Plan(args) => return plan::run(&args, ui),
        Command::Render(args) => return render::run(&args, ui),
        Command::Graph(args) => graph::run(args, ui),
        Command::Bootstrap(args) => bootstrap::run(args, ui),
        Command::Adopt(args) => adopt::run(args, ui),
        Command::Improve(args) => improve::run(args, ui),
        Command::Schema => ui.print(crate::spec::Spec::json_schema()),
        Command::Completions(args) => reference::completions(&args, ui),
        Command::Man(args) => reference::man(&args, ui),
        Command::DeriveSchemas(args) => derive_schemas::run(&args, ui),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn check_format(command: &Command, format: Format) -> Result<()> {
    let owner = match (format, command) {
        (Format::Text | Format::Json, _)
        | (Format::Sarif | Format::Github | Format::Gitlab, Command::Check(_))
        | (Format::Markdown, Command::Plan(_))
        | (Format::Mermaid, Command::Graph(_)) => return Ok(()),
        (Format::Sarif | Format::Github | Format::Gitlab, _) => "check",
        (Format::Mermaid, _) => "graph",
        (Format::Markdown, _) => "plan",
    };
    let name = format.to_possible_value().unwrap_or_default();
    let error = Error::input(format!("only `{owner}` can write {}", name.get_name()));
    Err(error.at_flag("--output").hint("choose text or json"))
}
