//! The objects that a cluster would have, as far as the repository shows them.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

use super::json;
use crate::yaml::Node;

pub(super) const API_GROUP: &str = "apiextensions.crossplane.io";

pub struct Manifest<'a> {
    /// The caller's name for it, which results repeat.
    pub id: usize,
    pub group: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    pub root: &'a Node,
    pub path: &'a str,
    /// Whether an Application syncs it.
    pub is_synced: bool,
}

pub(super) struct Entry<'a> {
    pub manifest: Manifest<'a>,
    json: OnceCell<Value>,
}

impl Entry<'_> {
    pub fn json(&self) -> &Value {
        self.json.get_or_init(|| self.manifest.root.to_json())
    }

    pub fn has_labels(&self, wanted: &Value) -> bool {
        let labels = &self.json()["metadata"]["labels"];
        wanted.as_object().into_iter().flatten().all(|(key, value)| labels[key] == *value)
    }
}

pub struct Library<'a> {
    /// By kind.
    entries: HashMap<&'a str, Vec<Entry<'a>>>,
    pub(super) is_crossplane_1: bool,
}

impl<'a> Library<'a> {
    pub fn new(manifests: impl IntoIterator<Item = Manifest<'a>>, is_crossplane_1: bool) -> Self {
        let mut entries: HashMap<_, Vec<_>> = HashMap::new();
        for manifest in manifests {
            let of_kind = entries.entry(manifest.kind).or_default();
            of_kind.push(Entry { manifest, json: OnceCell::new() });
        }
        Self { entries, is_crossplane_1 }
    }

    /// The objects of a kind that are `wanted`, the likeliest to share a cluster with the file
    /// `near` first. Of those that have one name, only the likeliest counts.
    pub(super) fn find(
        &self,
        group: &str,
        kind: &str,
        near: &str,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<&Entry<'a>> {
        let of_kind = self.entries.get(kind).into_iter().flatten();
        let mut found: Vec<_> =
            of_kind.filter(|entry| entry.manifest.group == group && wanted(entry)).collect();
        found.sort_by_cached_key(|Entry { manifest, .. }| {
            let shared = manifest.path.split('/').zip(near.split('/')).take_while(|(a, b)| a == b);
            Reverse((manifest.is_synced, shared.count()))
        });
        let identity = |entry: &&Entry<'a>| (entry.manifest.namespace, entry.manifest.name);
        itertools::Itertools::unique_by(found.into_iter(), identity).collect()
    }

    /// The XRD of a composite, of a claim, or of a reference to the type of one.
    pub(super) fn definition_of(&self, object: &Value, near: &str) -> Option<&Entry<'a>> {
        let kind = object["kind"].as_str()?;
        let defines = |entry: &Entry| {
            let text = |path| entry.manifest.root.text_at(path);
            text("spec.group") == Some(json::group(object))
                && [text("spec.names.kind"), text("spec.claimNames.kind")].contains(&Some(kind))
        };
        self.find(API_GROUP, "CompositeResourceDefinition", near, defines).first().copied()
    }
}
