//! What comes of composing.

use std::sync::Arc;

use serde_json::Value;

use super::place::{Maker, Origin, Place};
use crate::yaml::{Route, Step};

/// What Crossplane makes of one composite.
#[derive(Debug)]
pub struct Outcome {
    /// The id of the Composition.
    pub composition: Result<usize, Unmatched>,
    /// None if a step fails.
    pub resources: Vec<Resource>,
    /// Whether it may have more resources in a cluster.
    pub may_have_more: bool,
    pub faults: Vec<Fault>,
    pub unseen: Vec<Unseen>,
}

/// Why a composite has no Composition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unmatched {
    /// None of its kind has this name.
    Name { name: String, by: Chooser },
    /// None of its kind has these labels.
    Labels(Value),
    /// There is none of its kind, and it asks for none in particular.
    Kind,
    /// The choice depends on something unknown, or composing has stopped at a limit.
    Unseen,
}

/// Who names a Composition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chooser {
    Composite,
    /// The XRD with this id, in this field of its spec.
    Definition {
        id: usize,
        field: &'static str,
    },
}

/// A composed resource.
#[derive(Clone, Debug)]
pub struct Resource {
    /// Its name in the Composition, by which Crossplane knows it from one change to the next.
    pub name: String,
    pub manifest: Value,
    /// Where the Composition gives it that name.
    pub place: Place,
    /// Its base or its template, and then its patches in their order.
    pub(super) origins: Vec<Origin>,
    /// Its maps that may have further entries.
    pub(super) open: Vec<Route>,
    /// The steps that may make more of it in a cluster than they do here.
    pub(super) amenders: Vec<Amender>,
    /// What it composes in turn, if it is a composite or a claim.
    pub nested: Option<Arc<Outcome>>,
}

#[derive(Clone, Debug)]
pub(super) enum Amender {
    /// A step that can only add the fields that this text of its own names.
    Naming(Arc<str>),
    Any,
}

impl Resource {
    pub(super) fn new(name: String, manifest: Value, place: Place, origin: Origin) -> Self {
        let (open, amenders) = (Vec::new(), Vec::new());
        Self { name, manifest, place, origins: vec![origin], open, amenders, nested: None }
    }

    /// Whether it is the same in a cluster, but for its marks.
    pub fn is_final(&self) -> bool {
        self.amenders.is_empty()
    }

    /// Whether a field that it lacks may yet be there in a cluster.
    pub fn may_gain(&self, field: &Route) -> bool {
        let Some((Step::Key(name), parent)) = field.0.split_last() else { return false };
        self.open.iter().any(|map| map.0 == parent)
            || self.amenders.iter().any(|amender| match amender {
                Amender::Naming(text) => text.contains(name.as_str()),
                Amender::Any => true,
            })
    }

    /// Where in the Composition a field comes from.
    pub fn place_of(&self, field: &Route) -> Place {
        self.origin_of(field).place_of(field)
    }

    pub fn maker_of(&self, field: &Route) -> Maker<'_> {
        self.origin_of(field).maker()
    }

    fn origin_of(&self, field: &Route) -> &Origin {
        self.origins.iter().rfind(|origin| origin.covers(field)).unwrap_or(&self.origins[0])
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub place: Place,
    pub message: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It fails whatever the composite says.
    Invalid,
    /// It fails for this composite.
    Fails,
    /// It fails unless the cluster has an object that the repository lacks.
    Lacks,
    /// It goes on, but writes Go's complaint where a value belongs.
    Garbles,
    /// It goes on, but one resource takes the place of another.
    NameTaken,
}

impl FaultKind {
    pub(super) fn at(
        self,
        place: impl Into<Place>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Fault {
        Fault { kind: self, place: place.into(), message: message.into(), help: help.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unseen {
    pub reason: Reason,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// A patch or a template reads the state of the cluster.
    Observed,
    /// A function that is not run here, or a template that lies in a function's image.
    Function,
    /// A step asks for an object that the repository lacks.
    Required,
    /// Several Compositions fit, and Crossplane takes any of them.
    Ambiguous,
    /// A step cannot go on with the stand-in for a value.
    StandIn,
    Limit,
}

/// Why a pipeline ends early.
#[derive(Debug)]
pub(super) enum Stop {
    Fault(Fault),
    Unseen(Unseen),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Reason {
    pub(super) fn stop(self, place: impl Into<Place>) -> Stop {
        Stop::Unseen(Unseen { reason: self, place: place.into() })
    }
}
