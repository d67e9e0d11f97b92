//! The versions that manifests name.

use super::app::written_sources;
use super::{
    ARGO_GROUP, App, Content, FileNode, Files, Inventory, Object, Origin, is_kustomization,
};
use crate::catalog::{Series, Version, argocd};
use crate::url::is_remote_base;

#[derive(Clone, Copy, Debug)]
pub struct Pin<'a> {
    pub kind: PinKind,
    /// The chart, package or repository, without its host: `crossplane`, `argo-cd`.
    pub name: &'a str,
    /// As written: perhaps a range, a moving tag or a digest. Empty where there is none.
    pub version: &'a str,
    /// The value that has the version, or else the entry that lacks it.
    pub node: FileNode<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinKind {
    /// A dependency in a `Chart.yaml`.
    ChartDependency,
    /// An Application's source that names a chart.
    SourceChart,
    /// An entry under a kustomization's `helmCharts`.
    KustomizeChart,
    /// A kustomization's base in another Git repository.
    RemoteBase,
    /// A kustomization's resource at a download address on GitHub.
    RemoteFile,
    /// A Crossplane Provider, Function or Configuration.
    Package,
}

impl<'a> Pin<'a> {
    /// The series of Argo CD that it installs, if it is Argo CD's.
    pub fn argocd_series(&self) -> Option<Series> {
        let version = Version::new(self.version);
        match self.kind {
            _ if self.name != argocd::CHART => None,
            PinKind::RemoteBase | PinKind::RemoteFile => Some(version.series()),
            _ => Some(argocd::series_of_chart(&version)),
        }
    }

    fn chart(kind: PinKind, entry: FileNode<'a>, name: &str, version: &str) -> Option<Self> {
        Some(Self {
            kind,
            name: entry.text_at(name).filter(|name| !name.is_empty())?.rsplit('/').next()?,
            version: entry.text_at(version).unwrap_or_default(),
            node: entry.at(version).unwrap_or(entry),
        })
    }

    fn dependencies(chart: FileNode<'a>) -> impl Iterator<Item = Self> {
        let is_fetched = |entry: &FileNode| {
            let url = entry.text_at("repository").unwrap_or_default();
            !url.is_empty() && !url.starts_with("file:")
        };
        let entries = chart.items_at("dependencies").filter(is_fetched);
        entries.filter_map(|entry| Self::chart(PinKind::ChartDependency, entry, "name", "version"))
    }

    fn source(source: FileNode<'a>) -> Option<Self> {
        let is_oci = source.text_at("repoURL").is_some_and(|url| url.starts_with("oci://"));
        let name = if is_oci && source.at("chart").is_none() { "repoURL" } else { "chart" };
        Self::chart(PinKind::SourceChart, source, name, "targetRevision")
    }

    /// A kustomization's entry under `resources` or `helmCharts`.
    fn kustomize(entry: FileNode<'a>) -> Option<Self> {
        let Some(url) = entry.text() else {
            entry.text_at("repo").filter(|url| url.contains("://"))?;
            return Self::chart(PinKind::KustomizeChart, entry, "name", "version");
        };
        let (address, query) = url.split_once('?').unwrap_or((url, ""));
        let address = address.split_once("://").map_or(address, |(_, rest)| rest);
        let (kind, name, version) = match address.split(['/', ':']).collect::<Vec<_>>()[..] {
            _ if !is_remote_base(url) => return None,
            ["raw.githubusercontent.com", _, name, "refs", _, version, ..]
            | ["raw.githubusercontent.com", _, name, version, ..]
            | ["github.com", _, name, "releases", "download", version, ..]
            | ["github.com", _, name, "releases", version, ..] => {
                (PinKind::RemoteFile, name, version)
            }
            [_, _, name, ..] if !Files::reads(address) => {
                let reference =
                    |pair: &'a str| pair.strip_prefix("ref=").or(pair.strip_prefix("version="));
                let version = query.split('&').find_map(reference).unwrap_or_default();
                (PinKind::RemoteBase, name.trim_end_matches(".git"), version)
            }
            _ => return None,
        };
        Some(Self { kind, name, version, node: entry })
    }
}

pub(super) fn find_all<'a>(
    files: &'a Files,
    objects: &[Object<'a>],
    origin: &Origin,
) -> Vec<Pin<'a>> {
    let mut pins = Vec::new();
    for root in files.iter().filter_map(|file| file.root()) {
        if root.file.name() == "Chart.yaml" {
            pins.extend(Pin::dependencies(root));
        } else if is_kustomization(&root.file.path) {
            let keys = ["resources", "bases", "components", "helmCharts"];
            let is_foreign = |entry: &FileNode| {
                let url = entry.text().unwrap_or_default();
                let local = crate::tree::resolve(root.file.folder(), url).unwrap_or_default();
                let is_here = files.has_folder(&local) || files.has_file(&local);
                url.is_empty() || !is_here && !origin.is_this_repository(url)
            };
            let entries = keys.iter().flat_map(|key| root.items_at(key));
            pins.extend(entries.filter(is_foreign).filter_map(Pin::kustomize));
        }
    }
    for object in objects {
        if let Some(package) = object.package() {
            let version = package.tag.or(package.digest).unwrap_or_default();
            let node = object.node_at("spec.package");
            pins.push(Pin { kind: PinKind::Package, name: package.name, version, node });
        } else if object.group == ARGO_GROUP {
            let manifest = object.root.at("spec.template").unwrap_or(object.root);
            pins.extend(written_sources(manifest).into_iter().filter_map(Pin::source));
        }
    }
    pins
}

impl<'a> Inventory<'a> {
    /// The charts and remote bases that `app` installs.
    pub fn pins_of(&self, app: &App<'a>) -> Vec<Pin<'a>> {
        let mut pins = Vec::new();
        for source in &app.sources {
            match (source.content, source.folder.as_deref()) {
                (Content::Helm, Some(folder)) => {
                    pins.extend(self.files.chart(folder).into_iter().flat_map(Pin::dependencies));
                }
                (Content::Helm, None) => pins.extend(Pin::source(source.node)),
                (Content::Kustomize, Some(folder)) => {
                    let unseen = self.builds.get(folder).into_iter().flat_map(|b| &b.unseen);
                    pins.extend(unseen.copied().filter_map(Pin::kustomize));
                }
                _ => {}
            }
        }
        pins
    }
}
