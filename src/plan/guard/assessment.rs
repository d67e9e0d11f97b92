//! What the guard finds.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP, XRD};
use crate::inventory::{ARGO_GROUP, App, Object};
use crate::plan::tracked::Tracked;
use crate::text::some_of;

#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// Harm that is certain. It stops the change.
    pub hazards: Vec<Hazard>,
    /// Sentences on harm that is possible, where Git does not show enough to tell.
    pub warnings: Vec<String>,
    /// The other objects that Argo CD would no longer manage.
    pub leaving: Vec<Leaving>,
    /// The names for which `plan` asks for a trailer. Each is a hazard's, or follows from one.
    pub foreseen: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Hazard {
    /// Such as `Bucket dev/logs`.
    pub object: String,
    pub file: String,
    /// Reads on from `object`: `would be pruned, …`.
    pub reason: String,
    #[serde(skip)]
    pub cause: Cause,
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.object, self.reason)
    }
}

/// What kind of harm a hazard is, which decides the way out. The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// A cloud resource goes, or something that it depends on.
    Removal,
    /// A cloud resource would be looked for in another place, and created again there.
    Relocation,
    /// A resource's file stays behind when its Application gets another folder.
    MovedFolder,
    /// An Application may sync the change with its old source, which no longer has the object.
    OldSource,
    /// Each sync would delete objects and create them again.
    Recreation,
    /// An XRD goes, of which Git has no composite.
    UnusedApi,
    /// Argo CD would read a branch that lacks a resource.
    OtherBranch,
    /// It harms an object that has left Git, and was not pruned.
    Unpruned,
    /// The harm comes from commits that the remote does not have yet.
    Unpushed,
    Volume,
    Duplicate,
    /// The API server or a provider would refuse an edit.
    Stuck,
    /// Any other file stays behind when its Application gets another folder.
    LeftBehind,
    BrokenLink,
    /// Crossplane 2 has removed a feature. No flag gets past this.
    Unsupported,
    /// A provider's next release lacks a kind, a version or a field. No flag gets past this.
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Leaving {
    pub object: String,
    pub file: String,
    #[serde(skip)]
    pub leftover: Option<Leftover>,
}

/// What stays in the cluster, for a person to delete, when an object leaves Git.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leftover {
    /// All that an Application without a finalizer manages.
    ManagedObjects,
    /// A Provider or an XRD that Argo CD may not prune.
    Itself { kubectl_name: String },
}

impl Leftover {
    pub(super) fn of(object: &Object) -> Option<Self> {
        let is_preserved = |resource: &str| {
            let kubectl_name = format!("{resource}/{}", object.name);
            object.has_sync_option("Prune=false").then_some(Self::Itself { kubectl_name })
        };
        let leaves_objects = match (object.group, object.kind) {
            (PACKAGE_GROUP, "Provider") => return is_preserved("provider.pkg"),
            (API_GROUP, XRD) => return is_preserved("xrd"),
            (ARGO_GROUP, "Application") => object.root.at("metadata.finalizers").is_none(),
            (ARGO_GROUP, "ApplicationSet") => {
                object.root.is_true_at("spec.syncPolicy.preserveResourcesOnDeletion")
            }
            _ => false,
        };
        leaves_objects.then_some(Self::ManagedObjects)
    }
}

/// What could happen to an object, in words that read on from its name.
pub(super) enum Risk {
    Certain(Cause, String),
    Possible(String),
}

impl Risk {
    pub fn certain_if(is_certain: bool, cause: Cause, reason: String) -> Self {
        if is_certain { Self::Certain(cause, reason) } else { Self::Possible(reason) }
    }
}

impl Assessment {
    pub(super) fn add(&mut self, object: impl ToString, file: &str, risk: Risk) {
        let (object, file) = (object.to_string(), file.to_owned());
        match risk {
            Risk::Certain(cause, reason) => {
                self.hazards.push(Hazard { object, file, reason, cause })
            }
            Risk::Possible(reason) => self.warnings.push(format!("{object} {reason}")),
        }
    }

    pub(super) fn add_object(&mut self, object: &Tracked, risk: Risk) {
        self.add(object, object.object.path(), risk);
    }

    pub(super) fn add_app(&mut self, app: &App, file: &str, risk: Risk) {
        self.add(format_args!("Application {}", app.name), file, risk);
    }

    /// One warning for all of these, if there are any. `reason` reads on from their names.
    pub(super) fn warn_of(&mut self, all: impl IntoIterator<Item = impl ToString>, reason: &str) {
        self.warnings.extend(some_of(all).map(|names| format!("{names} {reason}")));
    }

    /// Takes in another's hazards and warnings.
    pub fn extend(&mut self, other: Self) {
        self.hazards.extend(other.hazards);
        self.foreseen.extend(other.foreseen);
        self.warn(other.warnings);
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.extend(warnings);
        self.tidy();
    }

    /// Sorts the findings, and keeps one of each.
    pub(super) fn tidy(&mut self) {
        self.hazards.sort();
        self.hazards.dedup();
        self.warnings.sort();
        self.warnings.dedup();
        self.leaving.sort();
        self.leaving.dedup();
    }

    /// Whether there is a hazard to the same object. Two API groups can each have one of a name.
    pub fn endangers(&self, other: &Hazard) -> bool {
        let wanted = (&other.object, &other.file);
        self.hazards.binary_search_by(|it| (&it.object, &it.file).cmp(&wanted)).is_ok()
    }
}
