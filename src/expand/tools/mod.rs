//! Renders an Application's source with the user's own `helm` or `kustomize`, as Argo CD would.
//!
//! ```text
//! Request ─► prepare ─► Job ─► run ─► Output
//!               │                │
//!               └─ downloads ─ Cache ─ earlier outputs
//! ```
//!
//! A [`Job`] has every file and argument that the tool gets. So it runs in a folder of its own with
//! no network, and its digest says whether it has run before. Only `download.rs` goes online.

mod cache;
mod checkout;
mod download;
mod helm;
mod job;
mod kustomize;
mod program;
mod random;
mod source;
mod unavailable;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use checkout::Checkout;
pub use job::{Digest, Failure, Job, Output, Piece};
pub use program::Tool;
pub use source::{KUSTOMIZATION_NAMES, Request, Source, override_paths};
pub use unavailable::Unavailable;

use cache::Cache;
use download::Remote;
use program::Program;

use crate::placeholder;
use crate::tree::Tree;
use crate::url::Origin;

#[derive(Clone)]
pub struct Options {
    /// Whether to fetch what the cache lacks.
    pub may_download: bool,
    /// For one run of a tool.
    pub time_limit: Duration,
    /// What charts are told about the cluster, unless their source says.
    pub kube_version: String,
    /// Whether to put a mark in the place of each value that a chart makes anew at every render.
    pub marks_random_values: bool,
}

/// The revisions of the repository that is being read.
pub struct Revisions {
    /// The values of `targetRevision` that the tree stands for.
    pub followed: Vec<String>,
    /// The whole repository at any other, if Git has that here.
    pub read: Box<RevisionReader>,
}

type RevisionReader = dyn Fn(&str) -> Option<Tree> + Send + Sync;

/// Cloning it is cheap, and the clones share what they learn.
#[derive(Clone)]
pub struct Tools {
    options: Options,
    helm: Arc<Program>,
    kustomize: Arc<Program>,
    cache: Arc<Cache>,
    origin: Origin,
    own: Checkout,
    /// Without them, `own` stands for every revision.
    revisions: Option<Arc<Revisions>>,
    /// So that threads which want one remote wait for one download.
    remotes: Arc<Mutex<HashMap<Remote, Arc<Download>>>>,
}

type Download = OnceLock<Result<Checkout, Unavailable>>;

impl Tools {
    /// `files` are those of the repository that `origin` names, with `unread` as in a snapshot.
    pub fn new(options: Options, origin: Origin, files: Tree, unread: Vec<String>) -> Self {
        Self {
            options,
            helm: Program::new(Tool::Helm).into(),
            kustomize: Program::new(Tool::Kustomize).into(),
            cache: Cache::of_user().into(),
            own: Checkout::own(files, &origin, unread),
            origin,
            revisions: None,
            remotes: Arc::default(),
        }
    }

    /// The same tools, for another state of the repository.
    pub fn for_tree(&self, origin: Origin, files: Tree, unread: Vec<String>) -> Self {
        Self { own: Checkout::own(files, &origin, unread), origin, ..self.clone() }
    }

    pub fn with_revisions(self, revisions: Revisions) -> Self {
        Self { revisions: Some(revisions.into()), ..self }
    }

    /// Whether the tree is what a source reads at this address.
    pub fn is_this_tree(&self, url: &str, revision: &str) -> bool {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let is_named = |it: &String| it == revision.trim_start_matches("refs/heads/");
        let is_followed = self.revisions.as_ref().is_none_or(|it| it.followed.iter().any(is_named));
        url == Origin::OWN_URL
            || self.origin.is_this_repository(url)
                && (is_followed || placeholder::in_path(revision))
    }

    pub fn kube_version(&self) -> &str {
        &self.options.kube_version
    }

    pub fn has(&self, tool: Tool) -> bool {
        self.program(tool).version().is_ok()
    }

    /// This repository as it is, unless the revision is known to be another; any other as the cache has it.
    pub fn repository(&self, url: &str, revision: &str) -> Result<Checkout, Unavailable> {
        if self.is_this_tree(url, revision) {
            return Ok(self.own.clone());
        }
        self.remote(Remote::Repository { url: url.to_owned(), revision: revision.to_owned() })
    }

    /// `None` for a source that no tool renders, such as a folder of plain manifests.
    pub fn prepare(&self, request: &Request) -> Result<Option<Job>, Unavailable> {
        let written = &request.source;
        let (checkout, folder) = match written.remote_chart() {
            Some(chart) => {
                self.helm.version()?;
                (self.remote(chart)?, String::new())
            }
            None => {
                let checkout = self.repository(&written.url, &written.target_revision)?;
                let folder = checkout.locate("", &written.path)?;
                (checkout, folder)
            }
        };
        let source = request.with_overrides(&checkout, &folder)?;
        Ok(match source.tool(&checkout, &folder) {
            Some(Tool::Helm) => Some(helm::job(self, request, &source, &checkout, &folder)?),
            Some(Tool::Kustomize) => {
                Some(kustomize::job(self, request, &source, &checkout, &folder)?)
            }
            None => None,
        })
    }

    pub fn run(&self, job: &Job) -> Result<Output, Unavailable> {
        let first = self.run_cached(job, job.digest())?;
        if !self.options.marks_random_values || !random::may_occur_in(job) {
            return Ok(first);
        }
        Ok(match (first, self.run_cached(job, job.digest().again())?) {
            (Output::Rendered(first), Output::Rendered(second)) => {
                Output::Rendered(random::marked(first, &second))
            }
            (first, _) => first,
        })
    }

    fn run_cached(&self, job: &Job, key: Digest) -> Result<Output, Unavailable> {
        let printed = match self.cache.output(key) {
            Some(printed) => printed,
            None => {
                let printed = job.execute(self.program(job.tool), self.options.time_limit)?;
                self.cache.keep_output(key, &printed);
                printed
            }
        };
        if printed.is_err() {
            job.check_files_are_whole()?;
        }
        match (job.tool, printed) {
            (Tool::Helm, Ok(text)) => Ok(Output::Rendered(helm::pieces(job, &text))),
            (Tool::Helm, Err(text)) => Ok(Output::Failed(helm::failure(job, &text))),
            (Tool::Kustomize, Ok(text)) => Ok(Output::Rendered(kustomize::pieces(&text))),
            (Tool::Kustomize, Err(text)) => Ok(Output::Failed(kustomize::failure(job, &text))),
        }
    }

    fn program(&self, tool: Tool) -> &Program {
        match tool {
            Tool::Helm => &self.helm,
            Tool::Kustomize => &self.kustomize,
        }
    }
}
