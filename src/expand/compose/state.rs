//! What the steps of a pipeline hand on to each other.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::budget::Budget;
use super::complaint::Complaint;
use super::field_path::put;
use super::library::Library;
use super::outcome::{Fault, FaultKind, Reason, Resource, Unseen};
use super::place::Place;
use super::unknown;

/// The key of the context under which functions share the environment.
pub(super) const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";

pub(super) struct State<'c> {
    pub library: &'c Library<'c>,
    pub budget: &'c Budget,
    /// The file of the outermost composite.
    pub near: &'c str,
    /// Whether the composite is made up, so that a real one may have any field that it lacks.
    pub is_trial: bool,
    pub composite: Value,
    /// What the steps want the composite's status to be.
    pub status: Value,
    pub desired: IndexMap<String, Resource>,
    pub context: Value,
    /// Whether a step may have wanted more resources than `desired` has.
    pub may_lack_resources: bool,
    pub faults: Vec<Fault>,
    pub unseen: Vec<Unseen>,
}

impl State<'_> {
    pub fn cannot_see(&mut self, reason: Reason, place: impl Into<Place>) {
        self.unseen.push(Unseen { reason, place: place.into() });
    }

    /// Takes the environment out of the context, for a step that will put it back.
    pub fn take_environment(&mut self) -> Value {
        let mut environment = match self.context.get_mut(ENVIRONMENT).map(Value::take) {
            Some(map @ Value::Object(_)) => map,
            _ => json!({}),
        };
        if environment.get("kind").is_none() {
            put(&mut environment, &["apiVersion"], "internal.crossplane.io/v1alpha1");
            put(&mut environment, &["kind"], "Environment");
        }
        environment
    }

    pub fn set_environment(&mut self, environment: Value) {
        put(&mut self.context, &[ENVIRONMENT], environment);
    }

    /// After a step that may have put anything into the context.
    pub fn open_context(&mut self) {
        fn open_all(value: &mut Value) {
            if let Value::Object(map) = value {
                map.values_mut().for_each(open_all);
                unknown::open(value);
            }
        }
        let environment = self.take_environment();
        self.set_environment(environment);
        open_all(&mut self.context);
    }

    /// Notes that Go has written a complaint of its own into a value.
    pub fn garbles(&mut self, complaint: Complaint, place: Place) {
        let message = format!("a value contains `{}`", complaint.sign);
        self.faults.push(FaultKind::Garbles.at(place, message, complaint.help));
    }

    /// Notes that the resource at `place` replaces an earlier one of the same step.
    pub fn name_taken(&mut self, name: &str, place: Place) {
        let message =
            format!("has two resources with the name `{name}`, and composes only the last");
        self.faults.push(FaultKind::NameTaken.at(place, message, "give each its own name"));
    }
}
