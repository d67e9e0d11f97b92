//! Keeps the YAML that a tool or a template has made among the files, each with its causes.

use std::ops::Range;

use super::derivation::{Cause, CauseKind, Derivation, Derived, FileId};
use super::{File, FileNode, Files};

impl Cause {
    /// Such as a kustomization's resource or patch, or an ApplicationSet's template.
    pub fn manifest(node: FileNode) -> Self {
        Self::new(CauseKind::Manifest, node.file, node.yaml.span.clone())
    }

    /// Such as inline values, a generator's elements, or a Go template within a manifest.
    pub fn text(node: FileNode) -> Self {
        Self::new(CauseKind::Text, node.file, node.yaml.span.clone())
    }

    /// Such as a chart's template, or a values file.
    pub fn file(file: &File) -> Self {
        Self::new(CauseKind::Text, file, 0..file.text.len())
    }

    /// A file that has only given rise to the derived one.
    pub fn occasion(file: &File) -> Self {
        Self::new(CauseKind::Occasion, file, 0..0)
    }

    fn new(kind: CauseKind, file: &File, span: Range<usize>) -> Self {
        Self { kind, file: file.id(), span }
    }
}

impl File {
    pub fn id(&self) -> FileId {
        match &self.derived {
            Some(derived) => FileId::Derived(derived.index),
            None => FileId::Written(self.path.clone()),
        }
    }

    pub fn derivation(&self) -> Option<&Derivation> {
        self.derived.as_ref().map(|derived| &derived.derivation)
    }

    pub fn is_derived(&self) -> bool {
        self.derived.is_some()
    }

    pub fn is_guess(&self) -> bool {
        self.derivation().is_some_and(|derivation| derivation.is_guess)
    }
}

impl Files {
    /// Parses `text`, and keeps it for as long as the written files.
    pub fn derive(&self, text: String, derivation: Derivation) -> &File {
        self.keep(File::parse_output(text), derivation)
    }

    pub(super) fn keep(&self, file: File, mut derivation: Derivation) -> &File {
        let causes = Vec::from_iter(derivation.causes.iter().filter_map(|it| self.by_id(&it.file)));
        derivation.is_guess |= causes.iter().any(|file| file.is_guess());
        let path = causes.first().map(|file| file.path.clone()).unwrap_or_default();
        let numbered = |index| File { path, derived: Some(Derived { derivation, index }), ..file };
        &self.derived[self.derived.push_with(numbered)]
    }

    pub fn by_id(&self, id: &FileId) -> Option<&File> {
        match id {
            FileId::Written(path) => self.get(path),
            FileId::Derived(index) => self.derived.get(*index),
        }
    }
}
