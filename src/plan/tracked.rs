//! An object that Argo CD manages, and what a change can do to it.

use std::fmt;

use super::facts::FACTS;
use crate::inventory::{App, FileNode, Identity, Object};
use crate::yaml::Node;

pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";

/// An object, and one Application that manages it.
#[derive(Clone, Copy)]
pub struct Tracked<'a> {
    pub identity: Identity<'a>,
    pub object: Object<'a>,
    pub app: &'a App<'a>,
    /// Whether kustomize changes it further, so that the manifest is not the whole truth.
    pub is_patched: bool,
    /// Whether the manifest is only in Git's history.
    pub has_left_git: bool,
}

/// What becomes of an object in the cluster once a change is synced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Kept,
    Pruned,
    /// Its Application goes, and has the finalizer.
    Cascaded,
    /// Another Application takes it over, but the old one may delete it first.
    HandedOver,
    /// It moves to another folder, but its Application may look in the old one first.
    OldSource,
    /// A sync deletes it, and then applies it.
    Recreated,
    /// It stays in the cluster, with no manifest behind it.
    Stranded,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Kept => "would stay",
            Self::Pruned => "would be pruned",
            Self::Cascaded => "would be deleted with its Application",
            Self::HandedOver => "would move to another Application, and may be deleted on the way",
            Self::OldSource => "may be deleted by a sync that still reads the old folder",
            Self::Recreated => "would be deleted and created again by a sync",
            Self::Stranded => "would be stranded outside Git",
        })
    }
}

impl fmt::Display for Tracked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let note = if self.has_left_git { " (gone from Git, may still run)" } else { "" };
        write!(f, "{}{note}", self.identity)
    }
}

impl Tracked<'_> {
    pub fn is_volume(&self) -> bool {
        let deletes_claims = || {
            let policy = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted";
            self.object.root.text_at(policy) == Some("Delete")
        };
        FACTS.is_volume(self.object.group, self.object.kind)
            || self.claims_volumes() && deletes_claims()
    }

    /// Whether the finalizer of its Application, if that has one, deletes it.
    pub fn is_deleted_with_its_application(&self) -> bool {
        let policy = self.object.annotation("helm.sh/resource-policy").and_then(FileNode::text);
        !self.object.has_sync_option("Delete=false")
            && self.object.defined_kind().is_none()
            && policy != Some("keep")
    }

    /// Whether a sync deletes it and creates it again: as a hook, or by force.
    pub fn is_recreated(&self) -> bool {
        let has = |option| self.object.has_sync_option(option) || self.app.has_sync_option(option);
        let hook = self.object.annotation("argocd.argoproj.io/hook").and_then(FileNode::text);
        has("Replace=true") && has("Force=true") || hook.is_some_and(|phase| phase != "Skip")
    }

    /// Whether it only runs during a sync. Argo CD neither updates nor prunes such an object.
    pub fn is_hook(&self) -> bool {
        let hooks = ["argocd.argoproj.io/hook", "helm.sh/hook"].into_iter();
        hooks.filter_map(|it| self.object.annotation(it)?.text()).any(|it| it != "crd-install")
    }

    /// Whether its pods have volumes of their own, as a StatefulSet's may.
    pub fn claims_volumes(&self) -> bool {
        let root = self.object.root;
        FACTS.claim_template_fields.iter().any(|field| {
            root.items_at(field).next().is_some()
                || root.at(field).is_some_and(|it| !it.yaml.entries().is_empty())
        })
    }

    /// Whether a pod's volumes are deleted when there are fewer replicas.
    pub fn loses_volumes_when_scaled(&self) -> bool {
        let policy = "spec.persistentVolumeClaimRetentionPolicy.whenScaled";
        self.claims_volumes() && self.object.root.text_at(policy) == Some("Delete")
    }
}

pub fn external_name<'a>(object: &Object<'a>) -> Option<&'a str> {
    object.annotation(EXTERNAL_NAME)?.text()
}

/// The two states share the nodes of each file that has not changed.
pub fn is_same(old: &Object, new: &Object) -> bool {
    std::ptr::eq(old.root.yaml, new.root.yaml)
}

pub fn differ_at(path: &str, old: &Object, new: &Object) -> bool {
    old.root.yaml.at(path).map(Node::to_json) != new.root.yaml.at(path).map(Node::to_json)
}
