//! A tree's YAML and JSON files, parsed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::parsing::{self, Input};
use super::{File, FileNode, is_kustomization};
use crate::tree::{self, Tree};

pub struct Files {
    /// Every file, parsed or not, but for those under `.planewright/`.
    pub tree: Tree,
    parsed: BTreeMap<String, Arc<File>>,
    /// It only grows, so that a walk can add to it while it borrows from it.
    pub(super) derived: boxcar::Vec<File>,
}

impl Files {
    pub fn parse(tree: &Tree) -> Self {
        Self { tree: Tree::new(), parsed: BTreeMap::new(), derived: boxcar::Vec::new() }
            .reparse(tree)
    }

    /// The files of another tree, parsing only those that differ from these.
    pub fn reparse(&self, tree: &Tree) -> Self {
        let mut tree = tree.clone();
        tree.retain(|path, _| !path.split('/').any(|part| part == ".planewright"));
        let inputs = tree.iter().filter(|(path, _)| Self::reads(path)).map(|(path, bytes)| {
            let is_in_chart = is_chart_template(&tree, path);
            let known = self.parsed.get(path).filter(|_| {
                self.tree.get(path) == Some(bytes)
                    && is_chart_template(&self.tree, path) == is_in_chart
            });
            Input { path, bytes, is_in_chart, known }
        });
        let parsed = parsing::parse_all(&inputs.collect::<Vec<_>>());
        Self { tree, parsed, derived: boxcar::Vec::new() }
    }

    /// Whether a file of this name is one that gets parsed.
    pub fn reads(path: &str) -> bool {
        tree::is_yaml(path) || path.ends_with(".json") || is_kustomization(path)
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.parsed.get(path).map(Arc::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.parsed.values().map(Arc::as_ref)
    }

    /// The parsed files at any depth under `folder`.
    pub fn under<'s>(&'s self, folder: &str) -> impl Iterator<Item = &'s File> + use<'s> {
        tree::under(&self.parsed, folder).map(|(_, file)| file.as_ref())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.tree.contains_key(path)
    }

    pub fn has_folder(&self, path: &str) -> bool {
        path.is_empty() || tree::under(&self.tree, path).next().is_some()
    }

    /// Whether `path` is among a chart's templates.
    pub fn is_in_chart(&self, path: &str) -> bool {
        is_chart_template(&self.tree, path)
    }

    /// The root of the chart's `Chart.yaml`, if `folder` is a chart.
    pub fn chart(&self, folder: &str) -> Option<FileNode<'_>> {
        self.get(&tree::join(folder, "Chart.yaml"))?.root()
    }
}

fn is_chart_template(tree: &Tree, path: &str) -> bool {
    path.match_indices("templates/")
        .any(|(start, _)| tree.contains_key(&format!("{}Chart.yaml", &path[..start])))
}
