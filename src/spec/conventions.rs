//! The spec's `ci`, `patches` and `check`: how an organisation works.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RepoUrl;
use crate::names::{Branch, Identifier, Label};
use crate::yaml::Entry;

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ci {
    /// Where the pipeline runs.
    pub kind: CiKind,
    /// The Git repository from which the pipeline installs planewright.
    pub source: RepoUrl,
    /// The tag to install, which Renovate keeps current. Absent: the default branch.
    pub tag: Option<Branch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CiKind {
    Github,
    Gitlab,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    /// The rendered objects to change. Matching none is an error.
    pub target: Target,
    /// A merge patch: maps merge, `null` removes a key, and anything else replaces.
    pub patch: serde_json::Map<String, serde_json::Value>,
    /// The entries of `patch` as nodes, which unlike JSON keep the spelling of a number.
    #[serde(skip)]
    pub entries: Vec<Entry>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Their kind, such as `Application`.
    pub kind: Identifier,
    /// A pattern for their names, such as `*-prod`. Absent: all.
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Check {
    /// Findings to silence.
    pub ignore: Vec<Ignore>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    /// The rule's name.
    pub rule: Label,
    /// A pattern for the files in which to silence it. Absent: all.
    pub path: Option<String>,
}
