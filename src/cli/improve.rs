//! `planewright improve`

use super::summary::section;
use super::ui::Ui;
use super::write::{ChangeArgs, Writer};
use crate::adopt::improvements::{self, ALL, Improvement};
use crate::error::{Error, Result};
use crate::generate::{self, Request};
use crate::text;

/// Take what a generated repository has and this one lacks; `status` lists it
#[derive(clap::Args)]
pub struct Args {
    /// The improvements to take
    #[arg(value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,

    /// Take every one that applies
    #[arg(long, conflicts_with = "names")]
    all: bool,

    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    if let Some(unknown) = args.names.iter().find(|name| ALL.iter().all(|it| it.name != *name)) {
        let hint = text::suggest(unknown, ALL.iter().map(|it| it.name));
        return Err(Error::input(format!("there is no improvement `{unknown}`")).hint(hint));
    }
    let writer = Writer::find(&args.change, ui)?;
    let (project, mut spec_file) = (&writer.project, writer.project.spec_file()?);
    let before = generate::preview(project, spec_file.clone())?;
    let available = improvements::available(project, &before);
    let offered: Vec<String> = available.iter().map(|it| it.name.to_owned()).collect();
    let names = match &writer.asker {
        _ if !args.names.is_empty() => args.names,
        _ if args.all || offered.is_empty() => offered,
        Some(asker) => {
            asker.choose_several("Improvements (space selects, enter goes on)", &offered, &[])?
        }
        None => {
            let hint = format!("name some of {}, or pass --all", offered.join(", "));
            return Err(Error::input("no improvement is named").hint(hint));
        }
    };
    // A restriction that is asked for by name is tried, so that `check` says what is in its way.
    let changes_something = |it: &&Improvement| {
        available.iter().any(|offer| offer.name == it.name) || it.restricts_further(&before.spec)
    };
    let named = ALL.iter().filter(|it| names.iter().any(|name| name == it.name));
    let chosen: Vec<&Improvement> = named.filter(changes_something).collect();
    let subject = match chosen.iter().map(|it| it.name).collect::<Vec<_>>() {
        names if names.is_empty() => None,
        names if names.len() <= 3 => Some(format!("Improve {}", text::join_and(&names))),
        names => Some(format!("Take {}", text::count(names.len(), "improvement"))),
    };
    let edits = improvements::apply(project, &before, &chosen, &mut spec_file)?;
    writer.change(spec_file, Request { edits, ..Request::default() }, subject)
}

pub fn offers(improvements: &[&Improvement]) -> String {
    let lines = improvements.iter().map(|it| format!("{:<21}{}", it.name, it.summary));
    section("On offer, for `planewright improve NAME` or `--all`", lines)
}
