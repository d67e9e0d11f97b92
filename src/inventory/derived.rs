//! YAML that a tool or a template has made, and the places in the repository that it comes from.

use std::ops::Range;

use super::{File, FileNode, Files};

#[derive(Clone, Debug, Default)]
pub struct Derivation {
    /// What was done, as in "rendered for `web`".
    pub label: String,
    /// Where its content may come from, the likeliest first. The first gives the file its path.
    pub causes: Vec<Cause>,
    /// Whether it rests on a stand-in for something unknown, itself or through one of its causes.
    pub is_guess: bool,
    /// Whether its text is someone else's, as a downloaded chart's is.
    pub is_foreign: bool,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub(super) kind: CauseKind,
    pub(super) file: FileId,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CauseKind {
    /// It has the shape of the derived document.
    Manifest,
    /// A key or a value may stand anywhere in it.
    Text,
    /// It gives no content, and is only pointed at for want of a better place.
    Occasion,
}

/// Names a file of one [`Files`]. A path would not do, since a derived file has its cause's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FileId {
    Written(String),
    Derived(usize),
}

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

/// How a file came to be, and its number among the derived ones.
#[derive(Debug)]
pub(super) struct Derived {
    pub derivation: Derivation,
    index: usize,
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
