//! Where following a reference ends: at something missing, unknowable, or past a limit.

use std::fmt;

use serde::Serialize;

use super::FileNode;
use super::budget::Limit;

/// A reference to something that is not in the tree.
#[derive(Clone, Debug)]
pub struct Broken<'a> {
    pub node: FileNode<'a>,
    pub reference: Reference,
    /// Where it leads, from the top of the tree.
    pub path: String,
    /// The revision at which an Application looks for it, if it names one.
    pub revision: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    SourcePath,
    /// A source says `helm` or `kustomize`, but its folder lacks the file that this takes.
    SourceType,
    ValuesFile,
    /// A `$name/…` values file, where no source has that `ref`.
    SourceRef,
    KustomizeEntry,
    /// A folder listed in a kustomization, without a kustomization of its own.
    KustomizeBase,
    KustomizeCycle,
}

/// Something that cannot be known offline.
#[derive(Clone, Copy, Debug)]
pub struct Unfollowed<'a> {
    pub node: FileNode<'a>,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    Chart,
    OtherRepository,
    OutsideFolder,
    Placeholder,
    Generator,
    /// A config management plugin, or Jsonnet.
    Program,
    /// A limit has cut it short, or has kept one of its files from being read.
    TooLarge,
    /// A glob that cannot be read.
    Pattern,
}

/// A place at which a limit was reached.
#[derive(Clone, Copy, Debug)]
pub struct Overrun<'a> {
    pub node: FileNode<'a>,
    pub limit: Limit,
}

impl fmt::Display for Overrun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is not followed, since it passes the limit of {}", self.limit.describe())
    }
}
