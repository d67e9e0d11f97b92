//! The values files of a Helm source, which may lie in another of the Application's sources.

use super::Walk;
use crate::inventory::budget::Limit;
use crate::inventory::{Broken, File, Obstacle, Reference, Source, Text};
use crate::tree;

impl<'a> Walk<'a, '_> {
    pub(super) fn follow_values(
        &mut self,
        source: &mut Source<'a>,
        all: &[Source<'a>],
    ) -> Result<(), Limit> {
        self.budget.spend(Limit::Steps, source.value_paths.len() * all.len())?;
        let may_be_missing = source.node.is_true_at("helm.ignoreMissingValueFiles");
        for written in source.value_paths.clone() {
            let Some((owner, path)) = self.values_path(source, all, &written) else { continue };
            let revision = owner.revision.as_deref().map(str::to_owned);
            if path.contains(['*', '?', '[']) {
                let Some(glob) = self.glob(&path, true)? else {
                    self.cannot_follow(written.node, Obstacle::Pattern);
                    continue;
                };
                let folder = tree::parent(path.split(['*', '?', '[']).next().unwrap_or_default());
                for path in self.paths_under(folder)?.filter(|path| glob.is_match(path)) {
                    self.budget.spend(Limit::Bytes, size_of::<&File>())?;
                    source.value_files.extend(self.files.get(path));
                }
            } else if self.files.has_file(&path) {
                source.value_files.extend(self.files.get(&path));
            } else if !may_be_missing {
                let reference = Reference::ValuesFile;
                self.broken.push(Broken { node: written.node, reference, path, revision });
            }
        }
        Ok(())
    }

    /// The source whose repository has a values file, and the file's path in the tree.
    fn values_path<'s>(
        &mut self,
        source: &'s Source<'a>,
        all: &'s [Source<'a>],
        written: &Text<'a>,
    ) -> Option<(&'s Source<'a>, String)> {
        if written.contains("://") || written.contains("$ARGOCD_") {
            return None;
        }
        if let Some((name, path)) = written.strip_prefix('$').and_then(|rest| rest.split_once('/'))
        {
            let Some(owner) = all.iter().find(|other| other.node.text_at("ref") == Some(name))
            else {
                if written.known().is_some() {
                    self.report(written.node, Reference::SourceRef, name.to_owned());
                }
                return None;
            };
            return Some((owner, self.locate(owner, written, path)?));
        }
        let chart = source.folder.as_deref().filter(|folder| self.files.chart(folder).is_some())?;
        let from = if written.starts_with('/') { "" } else { &self.origin.repository_path(chart) };
        Some((source, self.locate(source, written, &format!("{from}/{}", &**written))?))
    }
}
