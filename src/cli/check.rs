//! `planewright check`

mod github;
mod gitlab;
mod json;
mod sarif;
mod terminal;

use std::path::PathBuf;

use super::Outcome;
use super::ui::{Format, Ui};
use crate::check::{self, Severity};
use crate::error::{Error, Result};
use crate::generate::Project;

/// Find what will break a sync, offline, in any Argo CD repository
#[derive(clap::Args)]
#[command(after_help = "\
To silence a rule, end the line with `# planewright: ignore RULE`, or list the rule under \
`check.ignore` in planewright.yaml.

Examples:
  planewright check --strict
  planewright check ../platform --repo-url https://github.com/acme/platform.git
  planewright check --output sarif > planewright.sarif")]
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

pub fn run(args: Args, ui: &Ui) -> Result<Outcome> {
    let folder = args.repository.folder()?;
    let report = check::folder(&folder, &args.repository.urls)?;
    // Code scanning and annotations want paths from the top of the Git repository.
    let prefix = || crate::repo::GitFacts::of(&folder).prefix;
    match ui.format {
        Format::Json => ui.print_json(&json::document(&report))?,
        Format::Sarif => ui.print_json(&sarif::document(&report, &prefix()))?,
        Format::Github => ui.print(github::annotations(&report, &prefix()))?,
        Format::Gitlab => ui.print_json(&gitlab::document(&report, &prefix()))?,
        Format::Text | Format::Mermaid => ui.print(terminal::findings(&report))?,
    }
    if matches!(ui.format, Format::Text | Format::Github) {
        ui.print(terminal::summary(&report))?;
        if let Some(gaps) = terminal::gaps(&report) {
            ui.note(gaps);
        }
    }
    suggest_url(report.likely_own_url.as_deref(), ui);
    let fails = report.count(Severity::Error) > 0 || args.strict && !report.findings.is_empty();
    Ok(if fails { Outcome::Findings } else { Outcome::Done })
}

pub fn suggest_url(url: Option<&str>, ui: &Ui) {
    if let Some(url) = url {
        let url = crate::text::shell_word(url);
        ui.note(format_args!(
            "If {url} is this repository, pass `--repo-url {url}` to follow its paths."
        ));
    }
}
