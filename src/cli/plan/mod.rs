//! `planewright plan`

mod markdown;
mod outline;
mod range;
mod terminal;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;

use super::reading::RepositoryArgs;
use super::ui::{Format, Ui};
use crate::check::Context;
use crate::error::{Error, Result};
use crate::expand::tools::{self, Revisions, Tools};
use crate::inventory::{Files, Inventory};
use crate::plan::{self, ALLOW_DELETE_TRAILER, Forecast, Repository, Side};
use crate::repo::{self, GitFacts, History, Snapshot};
use range::Range;

/// Say what a change does to the clusters and the cloud, in any Argo CD repository
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryArgs,

    /// The commit to compare with; for a branch, its merge base with the head [default: the remote's copy of the branch that Argo CD follows]
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// The commit that has the change [default: the work tree]
    #[arg(long, value_name = "REV")]
    head: Option<String>,
}

#[derive(Serialize)]
struct Report<'r> {
    base: &'r str,
    /// `None` for the work tree.
    head: Option<&'r str>,
    #[serde(flatten)]
    forecast: &'r Forecast,
    /// The lines that a commit's message still needs.
    trailers: Vec<String>,
}

pub fn run(args: &Args, ui: &Ui) -> Result<ExitCode> {
    let folder = args.repository.folder()?;
    let history = History::of(&folder)?.ok_or_else(|| {
        Error::input(format!("{} is not in a Git repository", folder.display()))
            .hint("`plan` compares commits: run it in a clone")
    })?;
    let tip = range::tip(&history, args.head.as_deref())?;
    let head = match args.head {
        Some(_) => history.read(&tip, history.folder(), |path| !repo::base::is_own(path))?,
        None => history.to_be_committed(repo::read_folder(&folder)?)?,
    };
    let head_files = Files::parse(&head.files);

    // A first reading, without tools, shows what Applications call this repository and its branch.
    let (git, mut urls) = (GitFacts::of(&folder), args.repository.reading.urls.clone());
    let mut context = Context::new(&head.files, &git, &urls);
    let outline = Inventory::of(&head_files, &context.origin);
    let mut named = outline.sources().filter_map(|source| source.url.as_deref());
    let is_recognised = named.any(|url| context.origin.is_this_repository(url));
    if let Some(url) = outline.likely_own_url(&context.origin).filter(|_| !is_recognised) {
        ui.advise(format_args!("taking {url} for this repository, since its paths are here"));
        urls.push(url.clone());
        context.origin.urls.push(url);
    }
    let range = Range::find(&history, args.base.as_deref(), tip, &context, &outline)?;
    let base = match args.head {
        Some(_) => history.read(&range.base, history.folder(), |path| !repo::base::is_own(path))?,
        None => history.committed_at(&range.base, &head.files)?,
    };
    let base_files = head_files.reparse(&base.files);

    let options =
        tools::Options { marks_random_values: true, ..args.repository.reading.tool_options() };
    let tools = Tools::new(options, context.origin.clone(), Default::default(), Vec::new())
        .with_revisions(revisions(&folder, &range));
    let base_context =
        Context::new(&base.files, &git, &[urls, context.origin.urls.clone()].concat());
    let side = |snapshot, files, mut context: Context| -> Result<Side> {
        args.repository.reading.add_to(&mut context)?;
        let Snapshot { files: tree, unread, .. } = Snapshot::with_linked_folders(snapshot);
        context.expansion.tools =
            Some(tools.for_tree(context.origin.clone(), tree, unread.into_iter().collect()));
        let Context { origin, expansion, crds, .. } = context;
        Ok(Side { snapshot, files, origin, expansion, crds })
    };
    let repository = Repository::new(Some(&history), None, &range.branch).since(&range.base);
    let mut forecast = plan::forecast(
        side(&base, &base_files, base_context)?,
        side(&head, &head_files, context)?,
        &repository,
    )?;
    for path in history.moved_submodules(&range.base, &range.tip)? {
        forecast.cannot_see(
            None,
            format!("the submodule `{path}` changes"),
            Some("run `plan` in it"),
        );
    }
    let trailers = history.trailers_between(&range.base, &range.tip, ALLOW_DELETE_TRAILER);
    forecast.allow(&BTreeSet::from_iter(trailers.into_iter().flat_map(|it| it.values)));

    let report = Report {
        base: &range.base,
        head: args.head.as_ref().map(|_| range.tip.as_str()),
        trailers: forecast
            .unallowed()
            .iter()
            .map(|it| format!("{ALLOW_DELETE_TRAILER}: {it}"))
            .collect(),
        forecast: &forecast,
    };
    match ui.format {
        Format::Json => ui.print_json(&report)?,
        Format::Markdown => ui.print(markdown::page(&report))?,
        _ => ui.print(terminal::page(&report))?,
    }
    Ok(ExitCode::from(if report.trailers.is_empty() { 0 } else { 3 }))
}

/// An Application that is pinned to a tag, or follows another branch, reads that from Git.
fn revisions(folder: &Path, range: &Range) -> Revisions {
    let folder = folder.to_owned();
    let read = move |revision: &str| {
        let history = History::of(&folder).ok()??;
        let commit =
            history.commits_at(revision.trim_start_matches("refs/heads/")).into_iter().next()?;
        Some(history.read(&commit, "", |_| true).ok()?.with_linked_folders().files)
    };
    Revisions { followed: range.followed.clone(), read: Box::new(read) }
}

impl Report<'_> {
    /// Such as `a1b2c3d and the work tree`.
    fn compared(&self) -> String {
        let head = self.head.map_or("the work tree".to_owned(), |head| format!("{head:.7}"));
        format!("{:.7} and {head}", self.base)
    }
}
