//! The one description of an Argo CD Application, or of an ApplicationSet for a fleet.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Platform;
use super::output::{Branch, Output};
use crate::catalog::argocd::RETRY_REFRESH_SINCE;
use crate::error::Result;
use crate::inventory::IN_CLUSTER_SERVER;
use crate::names::{LabelKey, LabelValue};
use crate::spec::layout::Place;

/// The waves of the root's children. All else, a user's own Application too, is in wave 0.
pub mod root_wave {
    pub const PROJECTS: i32 = -3;
    pub const ARGOCD: i32 = -2;
    pub const CROSSPLANE: i32 = -1;
    /// In place of wave 0, where the root's own waves bring up Crossplane and its providers.
    pub const AFTER_FLAT_PLATFORM: i32 = 100;
}

/// The waves of crossplane-bootstrap's children, after Crossplane and External Secrets in wave 0.
pub mod bootstrap_wave {
    pub const PACKAGES_AND_SECRETS: i32 = 1;
    pub const CONFIGS: i32 = 2;
    pub const APIS: i32 = 3;
}

pub const CREATE_NAMESPACE: &str = "CreateNamespace=true";
pub const SERVER_SIDE_APPLY: &str = "ServerSideApply=true";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cluster<'a> {
    Server(&'a str),
    Name(&'a str),
}

pub const MANAGEMENT_CLUSTER: Cluster = Cluster::Server(IN_CLUSTER_SERVER);

#[derive(Serialize)]
pub struct Helm<'a> {
    pub release: &'a str,
    pub value_files: Vec<String>,
    pub files_may_be_missing: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize)]
pub struct Directory {
    pub recurse: Option<bool>,
    pub include: Option<String>,
    pub exclude: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Application<'a> {
    #[serde(skip)]
    pub place: &'a Place,
    pub comment: &'a [&'a str],
    pub name: &'a str,
    pub project: String,
    pub wave: i32,
    pub path: String,
    pub helm: Option<Helm<'a>>,
    pub directory: Option<Directory>,
    pub cluster: Cluster<'a>,
    pub fleet: Option<&'a BTreeMap<LabelKey, LabelValue>>,
    pub namespace: &'a str,
    pub automated: bool,
    pub prune: bool,
    pub allow_empty: bool,
    pub options: Vec<&'static str>,
    /// Deleting it deletes what it holds. Never so for anything that leads to the cloud.
    pub cascades: bool,
    /// Its parent never prunes it.
    pub permanent: bool,
    pub retries_refresh: bool,
}

impl<'a> Application<'a> {
    /// One that syncs its folder to the management cluster by itself.
    pub fn new(platform: &Platform, place: &'a Place, project: &str, namespace: &'a str) -> Self {
        let is_in_flat_root =
            platform.layout.is_flat() && place.parent == Some(platform.layout.root().name);
        Self {
            place,
            comment: &[],
            name: &place.name,
            project: platform.layout.project(project).name,
            wave: if is_in_flat_root { root_wave::AFTER_FLAT_PLATFORM } else { 0 },
            path: platform.layout.in_repository(&place.path),
            helm: None,
            directory: None,
            cluster: MANAGEMENT_CLUSTER,
            fleet: None,
            namespace,
            automated: true,
            prune: true,
            allow_empty: false,
            options: Vec::new(),
            cascades: false,
            permanent: false,
            retries_refresh: platform.pins.argocd_series() >= RETRY_REFRESH_SINCE,
        }
    }

    pub fn in_wave(self, wave: i32) -> Self {
        Self { wave, ..self }
    }

    pub fn text(&self, out: &mut Output) -> Result<String> {
        out.claim("Application", self.name)?;
        out.text("argocd/application.yaml", self)
    }

    /// Writes it, and shows it in the manual's graph.
    pub fn write(&self, out: &mut Output) -> Result<()> {
        // In an adopted repository, one Application may do the work of several of ours.
        if self.place.is_named && out.has("Application", self.name) {
            return Ok(());
        }
        out.branches.push(Branch {
            name: self.name.to_owned(),
            parent: self.place.parent.clone(),
            wave: self.wave,
        });
        self.write_unlisted(out)
    }

    /// For apps, which no shared file may name, so that two branches can each add one.
    pub fn write_unlisted(&self, out: &mut Output) -> Result<()> {
        let text = self.text(out)?;
        out.add(&self.place.file, &text)
    }
}
