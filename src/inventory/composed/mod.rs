//! What Crossplane would make of an inventory's composites, as objects in derived files.

mod build;
mod gaps;

use std::fmt;
use std::sync::Arc;

use super::{Object, Spot};
use crate::expand::compose::{Fault, FaultKind, Outcome, Place, Resource};
use crate::yaml::Route;

/// Every composite with its resources: first the synced ones, then the trials, then the examples.
#[derive(Default)]
pub struct Composites<'a> {
    /// A nested one comes after the one that composes it.
    pub all: Vec<Composite<'a>>,
    /// The synced composites and claims whose XRD is not in the repository.
    undefined: Vec<Outermost<'a>>,
}

/// A composite resource or a claim.
pub struct Composite<'a> {
    pub outermost: Outermost<'a>,
    /// The names of the resources that lead from the outermost one to this. With `outermost`, they
    /// identify it from one commit to the next.
    pub nesting: Vec<String>,
    /// If it is nested: the index of the composite that composes it, and of its resource there.
    pub parent: Option<ResourceIndex>,
    pub composition: Option<Object<'a>>,
    pub outcome: Arc<Outcome>,
    /// One for each of the outcome's resources.
    objects: Vec<Option<Object<'a>>>,
    /// Whether a kustomization that was not built changes it, its XRD or its Composition.
    pub is_guess: bool,
}

#[derive(Clone, Copy)]
pub struct ResourceIndex {
    pub composite: usize,
    pub resource: usize,
}

/// What composing starts from.
#[derive(Clone)]
pub struct Outermost<'a> {
    /// A composite or a claim, or else a Composition that nothing uses.
    pub object: Object<'a>,
    /// The index of the Application that syncs the composite.
    pub app: Option<usize>,
    pub name: String,
    /// Empty for a cluster-scoped one, and where it cannot be told.
    pub namespace: String,
}

/// A composed resource.
#[derive(Clone, Copy)]
pub struct Composed<'c, 'a> {
    pub object: Object<'a>,
    pub resource: &'c Resource,
    pub composite: &'c Composite<'a>,
}

impl fmt::Display for Outermost<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.object.is_composition() {
            return f.write_str("any composite");
        }
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} `{}{slash}{}`", self.object.kind, self.namespace, self.name)
    }
}

impl<'a> Composite<'a> {
    pub fn is_synced(&self) -> bool {
        self.outermost.app.is_some()
    }

    /// Whether it is made up, to try a Composition.
    pub fn is_trial(&self) -> bool {
        self.outermost.object.is_composition()
    }

    pub fn resources(&self) -> impl Iterator<Item = Composed<'_, 'a>> {
        (0..self.objects.len()).filter_map(|index| self.resource(index))
    }

    pub fn resource(&self, index: usize) -> Option<Composed<'_, 'a>> {
        Some(Composed {
            object: self.objects[index]?,
            resource: &self.outcome.resources[index],
            composite: self,
        })
    }

    /// Why it composes nothing, if a fault has stopped it.
    pub fn failure(&self) -> Option<String> {
        let stops = |it: &&Fault| !matches!(it.kind, FaultKind::Garbles | FaultKind::NameTaken);
        let fault = self.outcome.faults.iter().rfind(stops).filter(|_| self.objects.is_empty())?;
        let composition = self.composition?;
        Some(format!(
            "{composition} in {} fails for {}: {}",
            composition.path(),
            self.outermost,
            fault.message
        ))
    }

    /// Where a place of its Composition lies.
    pub fn spot(&self, place: &Place) -> Spot<'a> {
        Spot::of(self.composition.unwrap_or(self.outermost.object).root, place)
    }
}

impl<'a> Composed<'_, 'a> {
    /// The base, the patch or the template's line from which a field comes.
    pub fn spot(&self, field: &Route) -> Spot<'a> {
        self.composite.spot(&self.resource.place_of(field))
    }
}

impl fmt::Display for Composed<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the composed {} `{}`", self.object.kind, self.resource.name)
    }
}

impl<'a> Composites<'a> {
    /// Those on which a finding may rest.
    pub fn certain(&self) -> impl Iterator<Item = &Composite<'a>> {
        self.all.iter().filter(|composite| !composite.is_guess)
    }
}
