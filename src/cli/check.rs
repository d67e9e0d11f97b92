//! `planewright check`

mod formats;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use super::ui::{Format, Ui};
use crate::check::{self, Severity};
use crate::error::{Error, Result};
use crate::generate::Project;

/// Find what will break a sync, offline, in any Argo CD repository
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryArgs,

    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
}

/// The repository that `check` or `graph` reads.
#[derive(clap::Args)]
pub struct RepositoryArgs {
    /// The folder to read [default: the spec's, or else the Git repository's, or else this one]
    #[arg(value_name = "DIR")]
    dir: Option<PathBuf>,

    /// A URL by which Applications name this repository, besides the spec's and Git's remotes
    #[arg(long = "repo-url", value_name = "URL")]
    pub urls: Vec<String>,
}

impl RepositoryArgs {
    pub fn folder(&self) -> Result<PathBuf> {
        match &self.dir {
            Some(dir) if dir.is_dir() => Ok(dir.clone()),
            Some(dir) => Err(Error::input(format!("{} is not a folder", dir.display()))
                .hint("name the folder that contains the repository")),
            None => Project::nearest_top(),
        }
    }
}

pub fn run(args: Args, ui: &Ui) -> Result<ExitCode> {
    let folder = args.repository.folder()?;
    let report = check::folder(&folder, &args.repository.urls)?;
    // Code scanning and annotations want paths from the top of the Git repository.
    let prefix = || crate::repo::GitFacts::of(&folder).prefix;
    match ui.format {
        Format::Json => ui.print_json(&formats::json(&report))?,
        Format::Sarif => ui.print_json(&formats::sarif(&report, &prefix()))?,
        Format::Github => ui.print(formats::github(&report, &prefix()))?,
        Format::Gitlab => ui.print_json(&formats::gitlab(&report, &prefix()))?,
        Format::Text | Format::Mermaid => ui.print(terminal::findings(&report))?,
    }
    if matches!(ui.format, Format::Text | Format::Github) {
        ui.print(terminal::summary(&report))?;
        terminal::gaps(&report).inspect(|gaps| ui.note(gaps));
    }
    suggest_url(report.likely_own_url.as_deref(), ui);
    let fails = report.count(Severity::Error) > 0 || args.strict && !report.findings.is_empty();
    Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

pub fn suggest_url(url: Option<&str>, ui: &Ui) {
    let Some(url) = url.map(crate::text::shell_word) else { return };
    ui.note(format!("If {url} is this repository, pass `--repo-url {url}` to follow its paths."));
}
