//! How a derived file came to be: the places in the repository that it comes from.

use std::ops::Range;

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

/// How a file came to be, and its number among the derived ones.
#[derive(Debug)]
pub(super) struct Derived {
    pub derivation: Derivation,
    pub index: usize,
}
