//! An AppProject: what the Applications in it may deploy, and where.

use std::collections::BTreeSet;

use serde::Serialize;

use super::application::{Cluster, MANAGEMENT_CLUSTER};
use super::output::Output;
use crate::error::Result;
use crate::names::{ClusterKind, Group};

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

impl From<&ClusterKind> for Kind {
    fn from(granted: &ClusterKind) -> Self {
        let (group, kind) = granted.group_and_kind();
        Self::new(group, kind)
    }
}

pub const NAMESPACE: (&str, &str) = ("", "Namespace");
pub const CRD: (&str, &str) = ("apiextensions.k8s.io", "CustomResourceDefinition");
pub const CLUSTER_ROLE: (&str, &str) = ("rbac.authorization.k8s.io", "ClusterRole");
pub const CLUSTER_ROLE_BINDING: (&str, &str) = ("rbac.authorization.k8s.io", "ClusterRoleBinding");

pub fn kinds(list: &[(&str, &str)]) -> Vec<Kind> {
    list.iter().map(|&(group, kind)| Kind::new(group, kind)).collect()
}

#[derive(Serialize)]
pub struct Project<'a> {
    pub description: String,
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
    pub fn new(description: impl Into<String>, namespaces: Vec<&'a str>) -> Self {
        Self {
            description: description.into(),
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

    pub fn text(&self, name: &str, wave: i32, out: &mut Output) -> Result<String> {
        out.claim("AppProject", name)?;
        let mut context = serde_json::json!(self);
        (context["name"], context["wave"]) = (name.into(), wave.into());
        out.text("argocd/project.yaml", context)
    }
}
