//! Fetches charts, other repositories and remote manifests into the cache, with the user's tools.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, PoisonError};
use std::time::Duration;
use std::{fmt, fs, io};

use tempfile::TempDir;

use super::program::run_within;
use super::{Checkout, Tool, Tools, Unavailable};
use crate::catalog::Version;
use crate::process;

/// The one file in the checkout of a [`Remote::Manifests`].
pub const MANIFESTS: &str = "manifests.yaml";
/// A network is slower than a template.
const MIN_TIME_LIMIT: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Remote {
    /// An OCI `repository` starts with `oci://`, and one of Helm's own list with `@`.
    Chart {
        repository: String,
        name: String,
        version: String,
    },
    Repository {
        url: String,
        revision: String,
    },
    /// A kustomization's resource at a URL.
    Manifests {
        url: String,
    },
}

impl Remote {
    /// Whether it may be something else tomorrow, as a branch and a range of versions may.
    fn can_move(&self) -> bool {
        let is_version = |it: &str| Version::new(it).exact().is_some();
        let is_commit = |it: &str| it.len() >= 40 && it.chars().all(|c| c.is_ascii_hexdigit());
        let is_fixed = |it: &str| is_version(it) || is_commit(it);
        match self {
            Self::Chart { version, .. } => !is_version(version),
            Self::Repository { revision, .. } => !is_fixed(revision),
            Self::Manifests { url } => !url.split('/').any(is_fixed),
        }
    }

    fn key(&self) -> String {
        match self {
            Self::Chart { repository, name, version } => {
                format!("chart {} {name} {version}", repository.trim_end_matches('/'))
            }
            Self::Repository { url, revision } => format!("git {url} {revision}"),
            Self::Manifests { url } => format!("file {url}"),
        }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chart { name, version, .. } => {
                f.write_str(format!("the chart {name} {version}").trim_end())
            }
            Self::Repository { url, revision } if revision.is_empty() => f.write_str(url),
            Self::Repository { url, revision } => write!(f, "{url} at {revision}"),
            Self::Manifests { url } => f.write_str(url),
        }
    }
}

impl Tools {
    pub(super) fn remote(&self, remote: Remote) -> Result<Checkout, Unavailable> {
        let mut remotes = self.remotes.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(remotes.entry(remote.clone()).or_default());
        drop(remotes);
        cell.get_or_init(|| self.read_or_fetch(&remote)).clone()
    }

    fn read_or_fetch(&self, remote: &Remote) -> Result<Checkout, Unavailable> {
        if let Remote::Repository { url, revision } = remote
            && self.origin.is_this_repository(url)
            && let Some(files) = self.revisions.as_ref().and_then(|it| (it.read)(revision))
        {
            return Ok(Checkout::foreign(files));
        }
        let failed = |cause: io::Error| match cause.kind() {
            io::ErrorKind::FileTooLarge => Unavailable::TooLarge(remote.to_string()),
            _ => Unavailable::DownloadFailed {
                what: remote.to_string(),
                complaint: process::one_line(&cause.to_string()),
            },
        };
        let folder = match self.cache.download(&remote.key()) {
            Some(folder) if !self.options.may_download || !remote.can_move() => folder,
            None if !self.options.may_download => {
                return Err(Unavailable::NotDownloaded(remote.to_string()));
            }
            _ => self.fetch(remote).map_err(failed)?,
        };
        Checkout::read(&folder).map_err(failed)
    }

    fn fetch(&self, remote: &Remote) -> io::Result<PathBuf> {
        let staging = self.cache.staging()?;
        let target = staging.path().join("fetched");
        fs::create_dir(&target)?;
        let run = |command: &mut Command| {
            let limit = self.options.time_limit.max(MIN_TIME_LIMIT);
            run_within(command, staging.path(), limit)?.map_err(|complaint| {
                io::Error::other(process::complaints(complaint.as_bytes()).join(" "))
            })
        };
        let fetched = match remote {
            Remote::Chart { repository, name, version } => {
                let mut helm = self.program(Tool::Helm).online(&staging);
                helm.args(["pull", "--untar", "--destination"]).arg(&target);
                helm.args((!version.is_empty()).then(|| format!("--version={version}")));
                run(helm.args(chart_reference(repository, name)))?;
                // The folder has the chart's own name, which may differ from the one asked for.
                let mut entries = fs::read_dir(&target)?.flatten().map(|entry| entry.path());
                let chart = entries.find(|folder| folder.join("Chart.yaml").is_file());
                chart.ok_or_else(|| io::Error::other("it is no chart"))?
            }
            Remote::Repository { url, revision } => {
                let revision = if revision.is_empty() { "HEAD" } else { revision };
                run(git(&staging).args(["init", "--quiet"]))?;
                run(git(&staging).args(["fetch", "--quiet", "--depth=1", "--", url, revision]))?;
                run(git(&staging).args(["read-tree", "--reset", "-u", "FETCH_HEAD"]))?;
                target
            }
            Remote::Manifests { url } => {
                let kustomization = serde_json::json!({"resources": [url]});
                fs::write(staging.path().join("kustomization.yaml"), kustomization.to_string())?;
                let manifests = run(self.program(Tool::Kustomize).online(&staging).arg("build"))?;
                fs::write(target.join(MANIFESTS), manifests)?;
                target
            }
        };
        self.cache.keep_download(&remote.key(), &fetched)
    }
}

fn chart_reference(repository: &str, name: &str) -> Vec<String> {
    let repository = repository.trim_end_matches('/');
    match repository.strip_prefix('@').or(repository.strip_prefix("alias:")) {
        Some(alias) => vec!["--".to_owned(), format!("{alias}/{name}")],
        None if repository.starts_with("oci://") => vec![format!("{repository}/{name}")],
        None => vec![format!("--repo={repository}"), "--".to_owned(), name.to_owned()],
    }
}

fn git(staging: &TempDir) -> Command {
    let mut git = Command::new("git");
    // In a hook, these would lead to the user's own repository.
    git.env_remove("GIT_INDEX_FILE").env_remove("GIT_OBJECT_DIRECTORY");
    git.env("GIT_DIR", staging.path().join("git"));
    git.env("GIT_WORK_TREE", staging.path().join("fetched"));
    // The URL is a manifest's and not the user's, so it may not name a folder of this machine.
    git.env("GIT_PROTOCOL_FROM_USER", "0").env("GIT_TERMINAL_PROMPT", "0").current_dir(staging);
    git
}
