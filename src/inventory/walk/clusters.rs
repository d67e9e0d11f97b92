//! The clusters that cluster generators choose from.

use super::Walk;
use crate::expand::applicationset::{Basis, Cluster, Clusters};
use crate::inventory::budget::Limit;
use crate::inventory::{File, FileNode, Object};

#[derive(Default)]
pub enum KnownClusters {
    /// None: each cluster generator gets a placeholder.
    #[default]
    None,
    /// Those that the manifests describe, and these.
    Described { further: Vec<Cluster>, is_example: fn(&File) -> bool },
    /// These, and no others.
    Given(Clusters),
}

impl<'a> Walk<'a, '_> {
    pub(super) fn learn_written_clusters(&mut self, written: &[Object<'a>]) {
        match self.known_clusters {
            KnownClusters::None => {}
            KnownClusters::Given(clusters) => self.controller.clusters = clusters.clone(),
            KnownClusters::Described { further, .. } => {
                further.iter().for_each(|it| self.controller.clusters.add(it.clone()));
                let values = self.files.iter().filter(|it| it.text.contains("clusterCredentials"));
                for root in values.flat_map(File::roots) {
                    self.learn(root, Cluster::in_chart_values(&root.yaml.to_json()));
                }
                self.learn_clusters(written.iter());
            }
        }
    }

    pub(super) fn learn_clusters<'o>(&mut self, objects: impl Iterator<Item = &'o Object<'a>>)
    where
        'a: 'o,
    {
        for object in objects.filter(|object| object.kind.ends_with("Secret")) {
            let text = object.root.file.text.get(object.root.yaml.span.clone()).unwrap_or_default();
            if text.contains("argocd.argoproj.io/secret-type") {
                self.learn(object.root, Cluster::of_manifest(&object.root.yaml.to_json()));
            }
        }
    }

    fn learn(&mut self, at: FileNode<'a>, clusters: impl IntoIterator<Item = Cluster>) {
        let KnownClusters::Described { is_example, .. } = self.known_clusters else { return };
        if is_example(at.file) || at.file.is_guess() {
            return;
        }
        let basis = if at.file.is_derived() { Basis::Rendered } else { Basis::Written };
        for cluster in clusters {
            match self.budget.spend(Limit::Steps, self.controller.clusters.known.len()) {
                Ok(()) => self.controller.clusters.add(Cluster { basis, ..cluster }),
                Err(limit) => return self.cut_short(at, limit),
            }
        }
    }
}
