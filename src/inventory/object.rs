//! Manifests, as written and as an Application puts them into a cluster.

use std::borrow::Cow;
use std::fmt;

use super::{ARGO_GROUP, File, FileNode, Files, is_kustomization};
use crate::schema::TypeName;

#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// Unique within one inventory.
    pub id: usize,
    /// Empty for Kubernetes' core group.
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    pub namespace: Option<&'a str>,
    /// Empty where the manifest has none.
    pub name: &'a str,
    pub root: FileNode<'a>,
}

impl<'a> Object<'a> {
    /// Reads a manifest, or one embedded in another, which then shares that one's `id`.
    pub fn read(id: usize, root: FileNode<'a>) -> Option<Self> {
        let api_version = root.text_at("apiVersion")?;
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Some(Self {
            id,
            group,
            version,
            kind: root.text_at("kind")?,
            namespace: root.text_at("metadata.namespace").filter(|name| !name.is_empty()),
            name: root.text_at("metadata.name").unwrap_or_default(),
            root,
        })
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    /// An Application or an ApplicationSet.
    pub fn is_application(&self) -> bool {
        self.group == ARGO_GROUP && matches!(self.kind, "Application" | "ApplicationSet")
    }

    /// Of its file, or of the template or the manifest that it has been derived from.
    pub fn type_name(&self) -> TypeName<'a> {
        TypeName { group: self.group, version: self.version, kind: self.kind }
    }

    pub fn path(&self) -> &'a str {
        &self.root.file.path
    }

    /// The value at `path`, or else the best place to point at the object as a whole.
    pub fn node_at(&self, path: &str) -> FileNode<'a> {
        self.root.at(path).or(self.root.at("kind")).unwrap_or(self.root)
    }

    pub fn annotation(&self, name: &str) -> Option<FileNode<'a>> {
        self.root.at("metadata.annotations")?.get(name)
    }

    pub fn wave_annotation(&self) -> Option<FileNode<'a>> {
        self.annotation("argocd.argoproj.io/sync-wave")
    }

    pub fn wave(&self) -> i64 {
        self.wave_annotation().and_then(|wave| wave.text()?.parse().ok()).unwrap_or(0)
    }

    pub fn sync_options_annotation(&self) -> Option<FileNode<'a>> {
        self.annotation("argocd.argoproj.io/sync-options")
    }

    pub fn has_sync_option(&self, option: &str) -> bool {
        let options = self.sync_options_annotation().and_then(FileNode::text).unwrap_or_default();
        options.split(',').any(|written| written.trim() == option)
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)
    }
}

/// An object in the form that an Application or a kustomization gives it.
#[derive(Clone, Debug)]
pub struct Managed<'a> {
    pub object: Object<'a>,
    /// With Kustomize's prefixes and suffixes.
    pub name: Cow<'a, str>,
    /// Kustomize's or else its own. Without one it goes to the Application's destination.
    pub namespace: Option<Cow<'a, str>>,
    /// Whether Kustomize changes it further, so that the manifest is not the whole truth.
    pub is_patched: bool,
}

impl<'a> From<&Object<'a>> for Managed<'a> {
    fn from(object: &Object<'a>) -> Self {
        let namespace = object.namespace.map(Cow::from);
        Self { object: *object, name: object.name.into(), namespace, is_patched: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Cluster,
    Namespaced,
}

/// What makes two manifests one object. The API version does not count; the group does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity<'a> {
    pub cluster: &'a str,
    pub group: &'a str,
    pub kind: &'a str,
    /// Empty for a cluster-scoped object.
    pub namespace: &'a str,
    pub name: &'a str,
}

impl fmt::Display for Identity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{slash}{}", self.kind, self.namespace, self.name)
    }
}

/// Every written manifest, sorted by file.
pub(super) fn find_all(files: &Files) -> Vec<Object<'_>> {
    let mut objects = Vec::new();
    for root in files.iter().filter(|file| !is_kustomization(&file.path)).flat_map(manifests_in) {
        objects.extend(Object::read(objects.len(), root));
    }
    objects
}

/// A `List` stands for its items.
pub(super) fn manifests_in(file: &File) -> impl Iterator<Item = FileNode<'_>> {
    file.roots().flat_map(|root| {
        let is_list = root.text_at("kind").is_some_and(|kind| kind.ends_with("List"))
            && root.get("items").is_some();
        root.items_at("items").filter(move |_| is_list).chain((!is_list).then_some(root))
    })
}
