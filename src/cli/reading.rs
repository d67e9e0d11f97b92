//! What `check`, `graph`, `plan` and `render` share: how a repository is read, and what was not seen of it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::crds;
use super::ui::{BOLD, Ui};
use crate::catalog::{Version, argocd};
use crate::check::{self, Context};
use crate::error::{Error, Result};
use crate::expand::applicationset::{Cluster, Clusters};
use crate::expand::tools;
use crate::generate::Project;
use crate::inventory::{BlindSpot, KnownClusters};
use crate::repo::Snapshot;
use crate::tree::Tree;
use crate::{text, yaml};

/// How many Applications or files are named for one cause.
const MAX_NAMES: usize = 8;

#[derive(clap::Args)]
pub struct RepositoryArgs {
    /// The folder to read [default: the spec's, or else the Git repository's, or else this one]
    #[arg(value_name = "DIR")]
    dir: Option<PathBuf>,

    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(clap::Args)]
pub struct ReadingArgs {
    /// A URL by which Applications name this repository, besides the spec's and Git's remotes
    #[arg(long = "repo-url", value_name = "URL")]
    pub urls: Vec<String>,

    /// Let helm, kustomize and git fetch the charts, bases and repositories that the cache lacks
    #[arg(long)]
    download: bool,

    /// A file with all of Argo CD's cluster Secrets, for cluster generators [default: those in the repository]
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,

    /// A file or a folder of CRDs, whose schemas count before all others
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,

    /// The Kubernetes version that charts are rendered for [default: a current one]
    #[arg(long, value_name = "VERSION", value_parser = kube_version)]
    kube_version: Option<String>,

    /// How long one run of helm or kustomize may take
    #[arg(long, value_name = "DURATION", default_value = "90s", value_parser = humantime::parse_duration)]
    time_limit: Duration,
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

impl ReadingArgs {
    /// `snapshot` is what has been read of `folder`.
    pub fn read(&self, folder: &Path, snapshot: Snapshot) -> Result<(Tree, Context)> {
        let (tree, mut context) =
            check::read_folder(folder, snapshot, &self.urls, Some(self.tool_options()));
        self.add_to(&mut context)?;
        Ok((tree, context))
    }

    pub fn tool_options(&self) -> tools::Options {
        tools::Options {
            may_download: self.download,
            time_limit: self.time_limit,
            kube_version: self.kube_version.clone().unwrap_or_else(argocd::usual_kubernetes),
            marks_random_values: false,
        }
    }

    /// Adds what the flags say of the clusters.
    pub fn add_to(&self, context: &mut Context) -> Result<()> {
        if let Some(path) = &self.clusters {
            context.expansion.clusters = KnownClusters::Given(read_clusters(path)?);
        }
        for path in &self.crds {
            context.crds.extend(crds::read(path)?);
        }
        context.kubernetes = self.kube_version.as_ref().map(Version::new);
        Ok(())
    }
}

/// Takes Secrets, and the `List` of them that kubectl prints.
fn read_clusters(path: &Path) -> Result<Clusters> {
    let name = path.display().to_string();
    let hint = "write it with `kubectl get secrets -n argocd -l argocd.argoproj.io/secret-type=cluster -o yaml`";
    let refuse = |why: String| Error::input(format!("--clusters: {name} {why}")).hint(hint);
    let content =
        std::fs::read(path).map_err(|cause| refuse(format!("cannot be read: {cause}")))?;
    // The error would show a line of the file, which may be a credential.
    let documents = yaml::parse_file(&name, &text::decode(&name, &content)?)
        .map_err(|error| Error { hint: error.hint, ..refuse(format!("has {}", error.message)) })?;
    let is_list = |document: &yaml::Node| document.get("items").is_some();
    let manifests = documents.iter().flat_map(|it| it.items_at("items").iter().chain([it]));
    let known =
        manifests.filter_map(|manifest| Cluster::of_manifest(&manifest.to_json())).collect_vec();
    // An empty list is what kubectl prints for an Argo CD with only its own cluster.
    if known.is_empty() && !documents.iter().any(is_list) {
        return Err(refuse("has no cluster Secret".to_owned()));
    }
    Ok(Clusters { known, is_complete: true })
}

fn kube_version(written: &str) -> Result<String, &'static str> {
    let numbers = written.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    match numbers.split('.').map(str::parse::<u16>).collect_vec()[..] {
        [Ok(1), Ok(minor)] => Ok(format!("1.{minor}.0")),
        [Ok(1), Ok(minor), Ok(patch)] => Ok(format!("1.{minor}.{patch}")),
        _ => Err("write a version such as 1.34"),
    }
}

/// One paragraph for each remedy, with a line for each cause.
pub fn name_blind_spots(heading: &str, blind_spots: &[BlindSpot], ui: &Ui) {
    let sorted = blind_spots.iter().sorted_by_key(|it| (&it.remedy, &it.cause)).collect_vec();
    for alike in sorted.chunk_by(|a, b| a.remedy == b.remedy) {
        ui.note(format_args!("{BOLD}{heading}.{BOLD:#} To see this, {}:", alike[0].remedy));
        for same in alike.chunk_by(|a, b| a.cause == b.cause) {
            let names = same.iter().map(|it| it.application.as_ref().unwrap_or(&it.file));
            let names = text::capped(names.unique().cloned(), MAX_NAMES, "").join(", ");
            let line = format!("  {names}: {}", same[0].cause);
            ui.note(line.replace(char::is_control, " "));
        }
    }
}

pub fn suggest_url(url: Option<&str>, ui: &Ui) {
    let Some(url) = url.map(text::shell_word) else { return };
    ui.note(format!("If {url} is this repository, pass `--repo-url {url}` to follow its paths."));
}
