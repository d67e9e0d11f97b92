//! An AppProject: what the Applications in it may deploy, and where.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::Platform;
use super::application::{Cluster, MANAGEMENT_CLUSTER, root_wave};
use super::output::Output;
use crate::error::Result;
use crate::names::Group;

/// An entry of a project's list of kinds. Each field may be a pattern.
#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct Kind {
    pub group: String,
    pub kind: String,
    pub name: Option<String>,
}

impl Kind {
    pub fn new(group: impl Into<String>, kind: &str) -> Self {
        Self { group: group.into(), kind: kind.to_owned(), name: None }
    }
}

pub const ROOT: &str = "root";
pub const ARGOCD: &str = "argocd";
pub const CROSSPLANE: &str = "crossplane";
pub const PLATFORM: &str = "platform";

pub const NAMESPACE: (&str, &str) = ("", "Namespace");
pub const CRD: (&str, &str) = ("apiextensions.k8s.io", "CustomResourceDefinition");
pub const CLUSTER_ROLE: (&str, &str) = ("rbac.authorization.k8s.io", "ClusterRole");
pub const CLUSTER_ROLE_BINDING: (&str, &str) = ("rbac.authorization.k8s.io", "ClusterRoleBinding");

pub fn kinds(list: &[(&str, &str)]) -> Vec<Kind> {
    list.iter().map(|&(group, kind)| Kind::new(group, kind)).collect()
}

#[derive(Serialize)]
pub struct Project<'a> {
    #[serde(skip)]
    pub file: String,
    /// Whether the layout names a project of the user's in its place.
    #[serde(skip)]
    pub is_users: bool,
    pub name: String,
    pub description: String,
    pub wave: i32,
    pub permanent: bool,
    pub chart_repos: BTreeSet<&'a str>,
    pub cluster: Cluster<'a>,
    pub namespaces: Vec<&'a str>,
    pub cluster_kinds: Vec<Kind>,
    /// The only namespaced kinds allowed. With none listed, all are.
    pub only_kinds: Vec<Kind>,
    /// Namespaced kinds that are refused because they stand for something in the cloud.
    pub cloud_kinds: Vec<Kind>,
    pub developers: &'a [Group],
    pub developer_actions: &'a [&'a str],
}

impl<'a> Project<'a> {
    /// One that allows namespaced kinds in `namespaces` on the management cluster.
    pub fn new(
        platform: &Platform,
        name: &str,
        description: impl Into<String>,
        namespaces: Vec<&'a str>,
    ) -> Self {
        let place = platform.layout.project(name);
        Self {
            is_users: place.is_named,
            file: place.file,
            name: place.name,
            description: description.into(),
            wave: root_wave::PROJECTS,
            permanent: false,
            chart_repos: BTreeSet::new(),
            cluster: MANAGEMENT_CLUSTER,
            namespaces,
            cluster_kinds: Vec::new(),
            only_kinds: Vec::new(),
            cloud_kinds: Vec::new(),
            developers: &[],
            developer_actions: &[],
        }
    }

    pub fn text(&self, out: &mut Output) -> Result<String> {
        out.claim("AppProject", &self.name)?;
        out.text("argocd/project.yaml", self)
    }

    pub fn write(&self, out: &mut Output) -> Result<()> {
        if self.is_users {
            return Ok(());
        }
        let text = self.text(out)?;
        out.add(&self.file, &text)
    }
}

/// Takes over the project that Argo CD creates by itself, to leave nothing permitted in it.
pub fn lock_default(platform: &Platform, out: &mut Output) -> Result<()> {
    out.claim("AppProject", "default")?;
    let file = platform.layout.project("default").file;
    out.file(&file, "argocd/default-project.yaml", json!({"wave": root_wave::PROJECTS}))
}
