//! The one description of an Argo CD Application, or of an ApplicationSet for a fleet.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Pinned;
use super::output::Output;
use crate::catalog::argocd::RETRY_REFRESH_SINCE;
use crate::error::Result;
use crate::inventory::IN_CLUSTER_SERVER;
use crate::names::{LabelKey, LabelValue};
use crate::platform::{Part, PartId, ProjectId};
use crate::spec::Environment;

pub const CREATE_NAMESPACE: &str = "CreateNamespace=true";
pub const SERVER_SIDE_APPLY: &str = "ServerSideApply=true";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cluster<'a> {
    Server(&'a str),
    Name(&'a str),
}

pub const MANAGEMENT_CLUSTER: Cluster = Cluster::Server(IN_CLUSTER_SERVER);

impl<'a> Cluster<'a> {
    /// Where an environment's apps run. A fleet has no one cluster, so it gets `for_a_fleet`.
    pub fn of(environment: &'a Environment, for_a_fleet: &'a str) -> Self {
        match (&environment.cluster, &environment.cluster_selector) {
            (Some(name), _) => Self::Name(name),
            (None, Some(_)) => Self::Server(for_a_fleet),
            (None, None) => MANAGEMENT_CLUSTER,
        }
    }
}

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
    pub part: &'a Part<'a>,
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
    /// Deleting it deletes what it manages. Never so for anything that leads to the cloud.
    pub cascades: bool,
    /// Its parent never prunes it.
    pub permanent: bool,
    pub retries_refresh: bool,
}

impl<'a> Application<'a> {
    /// One that syncs its folder to the management cluster by itself.
    pub fn new(platform: &Pinned, part: &'a Part, project: ProjectId, namespace: &'a str) -> Self {
        let place = &part.place;
        Self {
            part,
            comment: &[],
            name: &place.name,
            project: platform.layout.place(PartId::Project(project)).name,
            wave: part.wave,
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

    pub fn write(&self, out: &mut Output) -> Result<()> {
        // In an adopted repository, one Application may do the work of several generated ones.
        if self.part.id.is_platform_application()
            && self.part.place.is_named
            && out.has("Application", self.name)
        {
            return Ok(());
        }
        let text = self.text(out)?;
        out.add(&self.part.place.file, &text)
    }

    pub fn text(&self, out: &mut Output) -> Result<String> {
        out.claim("Application", self.name)?;
        out.text("argocd/application.yaml", self)
    }
}

impl<'s> Pinned<'s> {
    /// An Application that manages Crossplane's own kinds.
    pub(super) fn crossplane_application<'a>(&self, part: &'a Part) -> Application<'a>
    where
        's: 'a,
    {
        Application::new(self, part, ProjectId::Crossplane, self.spec.crossplane.namespace())
    }
}
