//! `planewright schema`, `completions` and `man`: the program describing itself.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::ui::Ui;
use super::{Cli, Outcome};
use crate::error::{Error, Result};
use crate::spec::Spec;

/// Print the JSON Schema of planewright.yaml
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planewright schema")]
pub struct SchemaArgs {}

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planewright completions bash")]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Print the manual page, for `man -l -`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planewright man
  planewright man add app")]
pub struct ManArgs {
    /// The command to describe [default: the program]
    command: Vec<String>,
}

pub fn schema(ui: &Ui) -> Result<Outcome> {
    ui.print(Spec::json_schema()).map(|()| Outcome::Done)
}

pub fn completions(args: &CompletionsArgs, ui: &Ui) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "planewright", &mut script);
    ui.print(String::from_utf8_lossy(&script)).map(|()| Outcome::Done)
}

pub fn man(args: &ManArgs, ui: &Ui) -> Result<Outcome> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let command = args.command.iter().try_fold(&program, |parent, name| {
        parent.find_subcommand(name).ok_or_else(|| {
            let hint =
                crate::text::suggest(name, parent.get_subcommands().map(clap::Command::get_name));
            Error::input(format!("there is no command `{name}`")).hint(hint)
        })
    })?;
    let mut page = Vec::new();
    Man::new(command.clone())
        .render(&mut page)
        .map_err(|cause| Error::environment(format!("cannot write the page: {cause}")))?;
    ui.print(String::from_utf8_lossy(&page)).map(|()| Outcome::Done)
}
