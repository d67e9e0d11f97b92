//! Where following a reference ends: at something missing, unknowable, or past a limit.

use std::fmt;

use serde::Serialize;

use super::budget::Limit;
use super::{FileNode, Object};
use crate::expand::applicationset::Problem;
use crate::expand::tools::{Failure, Tool};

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
#[derive(Clone, Debug)]
pub struct Unfollowed<'a> {
    pub node: FileNode<'a>,
    pub obstacle: Obstacle,
    /// The one that is not seen whole because of it.
    pub application: Option<String>,
    /// Where there is more to say than the obstacle does.
    pub(super) explanation: Option<Explanation>,
}

#[derive(Clone, Debug)]
pub(super) struct Explanation {
    pub cause: String,
    pub remedy: String,
}

/// A source that Helm or kustomize refuses.
#[derive(Clone, Debug)]
pub struct RenderFailure<'a> {
    /// `None` for a chart or a kustomization that no Application syncs.
    pub application: Option<String>,
    pub source: FileNode<'a>,
    /// The revision of this repository that the source follows, if it names one.
    pub revision: Option<String>,
    pub tool: Tool,
    pub failure: Failure,
    /// Whether the tool was given something else than Argo CD will give it.
    pub is_guess: bool,
}

/// What Argo CD would refuse in an ApplicationSet, or what looks like a slip.
#[derive(Clone, Debug)]
pub struct SetProblem<'a> {
    pub set: Object<'a>,
    pub node: FileNode<'a>,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    Chart,
    /// One that kustomize has not built, and whose patches or generators are therefore not applied.
    Kustomization,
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
    /// A file or a folder that is missing or not valid.
    Broken,
    /// A kind whose fields are not known.
    Schema,
    /// What a Composition makes of something that only a cluster has, or with another function.
    Composition,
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
