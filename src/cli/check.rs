//! `planewright check`

mod formats;
mod terminal;

use std::process::ExitCode;

use super::reading::{self, RepositoryArgs};
use super::ui::{Format, Ui};
use crate::check::{self, Severity};
use crate::error::Result;
use crate::repo;

/// Find what will break a sync, without a cluster, in any Argo CD repository
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryArgs,

    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<ExitCode> {
    let folder = args.repository.folder()?;
    let (tree, context) = args.repository.reading.read(&folder, repo::read_manifests(&folder)?)?;
    let report = check::run(&tree, &context);
    // Code scanning and annotations want paths from the top of the Git repository.
    let prefix = || repo::GitFacts::of(&folder).prefix;
    match ui.format {
        Format::Json => ui.print_json(&formats::json(&report))?,
        Format::Sarif => ui.print_json(&formats::sarif(&report, &prefix()))?,
        Format::Github => ui.print(formats::github(&report, &prefix()))?,
        Format::Gitlab => ui.print_json(&formats::gitlab(&report, &prefix()))?,
        Format::Text | Format::Mermaid | Format::Markdown => {
            ui.print(terminal::findings(&report))?
        }
    }
    if matches!(ui.format, Format::Text | Format::Github) {
        ui.print(terminal::summary(&report))?;
        reading::name_blind_spots("Not checked", &report.not_checked, ui);
    }
    reading::suggest_url(report.likely_own_url.as_deref(), ui);
    let fails = report.count(Severity::Error) > 0 || args.strict && !report.findings.is_empty();
    Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
