//! Whose Argo CD is in a cluster.

use serde_json::Value;

use super::kubectl::{items_at, name_of, text_at};
use super::manifests::Manifests;
use super::{Blueprint, Kubectl, apps, wait};
use crate::error::Result;
use crate::process::one_line;

pub enum Owner {
    /// There is no Argo CD.
    Nobody,
    /// `bootstrap` or the manual's steps installed it from this repository.
    ThisRepository,
    /// It is from this repository, runs, and syncs its own install. Another apply would only strip its tracking marks.
    Itself,
    /// With the evidence for that.
    Other(String),
}

/// No label marks an install as this repository's, since the manual's steps would not set it. What counts is
/// that it runs this platform, or else that it runs nothing and has this platform's settings.
pub fn owner(
    kubectl: &Kubectl,
    blueprint: &Blueprint,
    install: Option<&Manifests>,
) -> Result<Owner> {
    let by_name = "--field-selector=metadata.name=argocd-cm";
    let found = kubectl.get(["configmaps", "--all-namespaces", by_name])?;
    let namespace_of = |object| text_at(object, "/metadata/namespace");
    let Some(settings) = found.iter().find(|it| namespace_of(it) == blueprint.namespace()) else {
        return Ok(found.first().map_or(Owner::Nobody, |other| {
            Owner::Other(format!("it is in the namespace {}", namespace_of(other)))
        }));
    };

    let apps = applications(kubectl, blueprint)?;
    let evidence = if let Some(root) = apps.iter().find(|app| name_of(app) == blueprint.root.name) {
        (!is_our_root(root, blueprint)).then(|| syncs(root))
    } else if let Some(app) = apps.first() {
        let has_source_here = |app| sources(app).any(|source| is_from_here(source, blueprint));
        (!apps.iter().any(has_source_here)).then(|| syncs(app))
    } else {
        foreign_settings(settings, install)
    };
    Ok(match evidence {
        Some(evidence) => Owner::Other(evidence),
        None if apps.iter().any(syncs_argocd) && wait::is_argocd_running(kubectl, blueprint)? => {
            Owner::Itself
        }
        None => Owner::ThisRepository,
    })
}

/// One that cannot read the repository may need the install's new host key.
fn syncs_argocd(app: &Value) -> bool {
    let is_settings = |it: &Value| it["kind"] == "ConfigMap" && it["name"] == "argocd-cm";
    items_at(app, "/status/resources").iter().any(is_settings) && apps::error_of(app).is_none()
}

fn applications(kubectl: &Kubectl, blueprint: &Blueprint) -> Result<Vec<Value>> {
    const KIND: &str = "applications.argoproj.io";
    // An install that was cut short may lack the CRD.
    if kubectl.get(["customresourcedefinitions", KIND])?.is_empty() {
        return Ok(Vec::new());
    }
    kubectl.get([KIND, "--namespace", &blueprint.root.namespace])
}

fn sources(app: &Value) -> impl Iterator<Item = &Value> {
    items_at(app, "/spec/sources").iter().chain(app.pointer("/spec/source"))
}

fn is_from_here(source: &Value, blueprint: &Blueprint) -> bool {
    blueprint.origin.is_this_repository(text_at(source, "/repoURL"))
}

/// One Git repository may contain several platforms, so the folder counts too.
fn is_our_root(app: &Value, blueprint: &Blueprint) -> bool {
    let is_our_path = |source| blueprint.root.paths.iter().any(|it| it == text_at(source, "/path"));
    sources(app).any(|source| is_from_here(source, blueprint) && is_our_path(source))
}

fn syncs(app: &Value) -> String {
    let source = sources(app).next().unwrap_or(&Value::Null);
    let (path, url) = (text_at(source, "/path"), text_at(source, "/repoURL"));
    one_line(&format!("its Application `{}` syncs {path} from {url}", name_of(app)))
}

fn foreign_settings(live: &Value, install: Option<&Manifests>) -> Option<String> {
    let release = text_at(live, "/metadata/annotations/meta.helm.sh~1release-name");
    if !release.is_empty() {
        return Some(format!("it belongs to the Helm release `{release}`"));
    }
    if let Some(owner) = items_at(live, "/metadata/ownerReferences").first() {
        return Some(format!("an operator manages it, as {}", text_at(owner, "/kind")));
    }
    let mut settings = install?.settings.iter();
    let (key, _) = settings.find(|(key, value)| live["data"][key.as_str()] != **value)?;
    Some(format!("its setting `{key}` is not this repository's"))
}
