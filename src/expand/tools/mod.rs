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

use crate::tree::Tree;
use crate::url::Origin;

pub struct Options {
    /// Whether to fetch what the cache lacks.
    pub may_download: bool,
    /// For one run of a tool.
    pub time_limit: Duration,
    /// What charts are told about the cluster, unless their source says.
    pub kube_version: String,
}

pub struct Tools {
    options: Options,
    helm: Program,
    kustomize: Program,
    cache: Cache,
    origin: Origin,
    own: Checkout,
    /// So that threads which want one remote wait for one download.
    remotes: Mutex<HashMap<Remote, Arc<Download>>>,
}

type Download = OnceLock<Result<Checkout, Unavailable>>;

impl Tools {
    /// `files` are those of the repository that `origin` names, with `unread` as in a snapshot.
    pub fn new(options: Options, origin: Origin, files: Tree, unread: Vec<String>) -> Self {
        Self {
            options,
            helm: Program::new(Tool::Helm),
            kustomize: Program::new(Tool::Kustomize),
            cache: Cache::of_user(),
            own: Checkout::own(files, &origin, unread),
            origin,
            remotes: Mutex::default(),
        }
    }

    pub fn kube_version(&self) -> &str {
        &self.options.kube_version
    }

    pub fn has(&self, tool: Tool) -> bool {
        self.program(tool).version().is_ok()
    }

    /// This repository as it is, whatever the revision; another as the cache has it.
    pub fn repository(&self, url: &str, revision: &str) -> Result<Checkout, Unavailable> {
        if self.origin.is_this_repository(url) {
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
        let digest = job.digest();
        let printed = match self.cache.output(digest) {
            Some(printed) => printed,
            None => {
                let printed = job.execute(self.program(job.tool), self.options.time_limit)?;
                self.cache.keep_output(digest, &printed);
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
