//! `planewright completions` and `man`: the program describing itself.

use clap_complete::Shell;
use clap_mangen::Man;

use super::program;
use super::ui::Ui;
use crate::error::{Error, Result};
use crate::text;

/// Print completions for a shell
#[derive(clap::Args)]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Print the manual page, for `man -l -`
#[derive(clap::Args)]
pub struct ManArgs {
    /// The command to describe [default: the program]
    command: Vec<String>,
}

pub fn completions(args: &CompletionsArgs, ui: &Ui) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program(), "planewright", &mut script);
    ui.print(String::from_utf8_lossy(&script))
}

pub fn man(args: &ManArgs, ui: &Ui) -> Result<()> {
    let mut program = program().disable_help_subcommand(true);
    program.build();
    let command = args.command.iter().try_fold(&program, |parent, name| {
        parent.find_subcommand(name).ok_or_else(|| {
            let hint = text::suggest(name, parent.get_subcommands().map(clap::Command::get_name));
            Error::input(format!("there is no command `{name}`")).hint(hint)
        })
    })?;
    let mut page = Vec::new();
    Man::new(command.clone())
        .render(&mut page)
        .map_err(|cause| Error::environment(format!("cannot write the page: {cause}")))?;
    ui.print(String::from_utf8_lossy(&page))
}
