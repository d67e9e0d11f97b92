//! What one source of an Application syncs: a folder of manifests, a chart or a kustomization.

use std::rc::Rc;

use super::Walk;
use crate::inventory::budget::Limit;
use crate::inventory::{
    Content, File, FileNode, Glob, Managed, Obstacle, Pin, Reference, Source, Text,
};
use crate::{placeholder, tree};

/// Which of the files under its folder a directory source reads.
pub(super) struct Selection {
    folder_length: usize,
    recurses: bool,
    include: Option<Rc<Glob>>,
    exclude: Option<Rc<Glob>>,
}

impl Selection {
    pub fn has(&self, path: &str) -> bool {
        let relative = path[self.folder_length..].trim_start_matches('/');
        (self.recurses || !relative.contains('/'))
            && self.include.as_ref().is_none_or(|glob| glob.is_match(relative))
            && !self.exclude.as_ref().is_some_and(|glob| glob.is_match(relative))
    }
}

impl<'a> Walk<'a, '_> {
    /// Adds the source's objects. Returns `false` if some may be missing; a gap that is recorded
    /// in `broken` or `unfollowed` means so too.
    pub(super) fn follow_source(
        &mut self,
        source: &mut Source<'a>,
        objects: &mut Vec<Managed<'a>>,
    ) -> Result<bool, Limit> {
        if source.chart.is_some() || source.url.as_deref().is_some_and(|u| u.starts_with("oci:")) {
            source.content = Content::Helm;
            self.cannot_follow(source.node, Obstacle::Chart);
            return Ok(false);
        }
        if source.path.is_none() && source.node.at("ref").is_some() {
            source.content = Content::Reference;
            return Ok(true);
        }
        let Some(path) = source.path.clone() else { return Ok(false) };
        let Some(folder) = self.locate(source, &path, &path) else { return Ok(false) };
        if !self.files.has_folder(&folder) {
            self.report(path.node, Reference::SourcePath, folder);
            return Ok(false);
        }
        source.content = self.content_of(source, &folder);
        source.folder = Some(folder.clone());
        match (source.content, self.kustomization_in(&folder), self.files.chart(&folder)) {
            (Content::Directory, ..) => self.follow_directory(source, &folder, objects)?,
            (Content::Helm, _, Some(chart)) => self.follow_chart(source, chart, objects)?,
            (Content::Kustomize, Some(file), _) => {
                return self.follow_kustomization(source.node, file, objects);
            }
            (Content::Plugin, ..) => self.cannot_follow(source.node, Obstacle::Program),
            (Content::Helm, ..) if self.files.has_file(&tree::join(&folder, "Chart.yaml")) => {
                return Ok(false);
            }
            _ => self.report(path.node, Reference::SourceType, folder),
        }
        Ok(true)
    }

    /// Where `path`, from the root of `source`'s repository, lies in the tree.
    pub(super) fn locate(
        &mut self,
        source: &Source<'a>,
        written: &Text<'a>,
        path: &str,
    ) -> Option<String> {
        let url = source.url.as_ref()?;
        let (node, obstacle) = match (url.known(), written.known(), self.origin.local_path(path)) {
            (None, ..) => (url.node, Obstacle::Placeholder),
            (Some(known), ..) if !self.is_this_tree(known, source.revision.as_deref()) => {
                (url.node, Obstacle::OtherRepository)
            }
            (_, None, _) => (written.node, Obstacle::Placeholder),
            (.., None) => (written.node, Obstacle::OutsideFolder),
            (.., local) => return local,
        };
        self.cannot_follow(node, obstacle);
        None
    }

    pub(super) fn is_this_tree(&self, url: &str, revision: Option<&str>) -> bool {
        match self.tools {
            Some(tools) => tools.is_this_tree(url, revision.unwrap_or_default()),
            None => self.origin.is_this_repository(url),
        }
    }

    /// Whether it is a folder of this repository that Argo CD reads with no tool.
    pub(super) fn is_plain_folder(&self, source: &Source) -> bool {
        let is_own = source
            .url
            .as_deref()
            .is_some_and(|url| self.is_this_tree(url, source.revision.as_deref()));
        let folder = source.path.as_deref().and_then(|path| self.origin.local_path(path));
        is_own && folder.is_some_and(|it| self.content_of(source, &it) == Content::Directory)
    }

    fn content_of(&self, source: &Source, folder: &str) -> Content {
        match source.tools().next() {
            Some("plugin") => Content::Plugin,
            Some("helm") => Content::Helm,
            Some("kustomize") => Content::Kustomize,
            None if self.kustomization_in(folder).is_some() => Content::Kustomize,
            None if self.files.has_file(&tree::join(folder, "Chart.yaml")) => Content::Helm,
            _ => Content::Directory,
        }
    }

    fn follow_directory(
        &mut self,
        source: &mut Source<'a>,
        folder: &str,
        objects: &mut Vec<Managed<'a>>,
    ) -> Result<(), Limit> {
        let Some(selection) = self.directory_selection(source, folder)? else { return Ok(()) };
        let (mut has_jsonnet, mut has_unread) = (false, false);
        for path in self.paths_under(folder)?.filter(|path| selection.has(path)) {
            has_jsonnet |= path.ends_with(".jsonnet");
            if let Some(file) = self.files.get(path).filter(|_| !self.skipped.contains(path)) {
                self.add_objects(path, objects)?;
                source.manifest_files.push(file);
                has_unread |= file.is_past_limit();
            }
        }
        if has_jsonnet {
            self.cannot_follow(source.node, Obstacle::Program);
        }
        if has_unread {
            self.cannot_follow(source.node, Obstacle::TooLarge);
        }
        Ok(())
    }

    /// `None` if a pattern cannot be read, which is then recorded.
    pub(super) fn directory_selection(
        &mut self,
        source: &Source<'a>,
        folder: &str,
    ) -> Result<Option<Selection>, Limit> {
        let mut globs = [None, None];
        for (key, glob) in ["directory.include", "directory.exclude"].into_iter().zip(&mut globs) {
            let written = source.node.node_and_text(key).filter(|(_, text)| !text.is_empty());
            let Some((node, pattern)) = written else { continue };
            if placeholder::is_templated(pattern) {
                self.cannot_follow(source.node, Obstacle::Placeholder);
                return Ok(None);
            }
            *glob = self.glob(pattern, false)?;
            if glob.is_none() {
                self.cannot_follow(node, Obstacle::Pattern);
                return Ok(None);
            }
        }
        let [include, exclude] = globs;
        let recurses = source.node.is_true_at("directory.recurse");
        Ok(Some(Selection { folder_length: folder.len(), recurses, include, exclude }))
    }

    /// A chart's files without a placeholder are synced as they are. The rest is not seen.
    fn follow_chart(
        &mut self,
        source: &mut Source<'a>,
        chart: FileNode<'a>,
        objects: &mut Vec<Managed<'a>>,
    ) -> Result<(), Limit> {
        let in_chart = |name| tree::join(chart.file.folder(), name);
        source.value_files.extend(self.files.get(&in_chart("values.yaml")));
        let dependencies = chart.yaml.items_at("dependencies").len();
        self.budget.spend(Limit::Names, dependencies * size_of::<Pin>())?;
        let has_crds = !source.node.is_true_at("helm.skipCrds");
        let paths = self.paths_under(&in_chart("crds"))?.filter(|_| has_crds);
        let paths = paths.chain(self.paths_under(&in_chart("templates"))?);
        let files: Vec<&File> = paths.filter_map(|path| self.files.get(path)).collect();
        for file in files.iter().filter(|file| !file.is_template) {
            self.add_objects(&file.path, objects)?;
        }
        if files.iter().any(|file| file.is_past_limit()) {
            self.cannot_follow(source.node, Obstacle::TooLarge);
        }
        if files.iter().any(|file| file.is_template)
            || dependencies > 0
            || self.files.has_folder(&in_chart("charts"))
        {
            self.cannot_follow(source.node, Obstacle::Chart);
        }
        Ok(())
    }
}
