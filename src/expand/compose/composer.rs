//! From a composite to all that it composes, through the composites among that.

use std::sync::Arc;

use serde_json::{Value, json};

use super::budget::Budget;
use super::definition::Definition;
use super::field_path::put;
use super::library::{API_GROUP, Entry, Library};
use super::outcome::{Outcome, Reason, Stop, Unmatched, Unseen};
use super::place::Place;
use super::state::State;
use super::{choice, json, pipeline, unknown};
use crate::yaml::Route;

/// How deep composites may be nested.
const MAX_DEPTH: usize = 16;

pub struct Composer<'l> {
    library: &'l Library<'l>,
    budget: Budget,
}

/// What the composites within one composite have in common, but for their depth.
#[derive(Clone, Copy)]
struct Run<'r> {
    near: &'r str,
    is_trial: bool,
    depth: usize,
}

impl<'l> Composer<'l> {
    pub fn new(library: &'l Library<'l>) -> Self {
        Self { library, budget: Budget::default() }
    }

    /// What comes of a composite or a claim in the file `path`. `None` if no XRD defines its kind.
    pub fn compose(&self, object: Value, path: &str) -> Option<Outcome> {
        self.choose_and_run(&object, Run { near: path, is_trial: false, depth: 0 })
    }

    /// What the Composition `id` makes of a composite that has only what its XRD requires.
    pub fn try_out(&self, id: usize) -> Option<Outcome> {
        let found = self.library.find(API_GROUP, "Composition", "", |it| it.manifest.id == id);
        let composition = *found.first()?;
        let (reference, near) =
            (&composition.json()["spec"]["compositeTypeRef"], composition.manifest.path);
        // Without its XRD, nothing is known of the composite but its type.
        let bare = json!({"spec": {"names": {"kind": reference["kind"]}, "scope": "Cluster"}});
        let definition =
            self.definition_of(reference, near).unwrap_or(Definition { id, root: &bare });
        let mut composite = definition.admit(definition.stand_in(reference));
        for field in ["labels", "annotations"] {
            put(&mut composite, &["metadata", field, unknown::UNKNOWN], unknown::UNKNOWN);
        }
        if definition.id == id {
            put(&mut composite, &["spec"], unknown::ANY);
        }
        Some(self.run(composition, definition, composite, Run { near, is_trial: true, depth: 0 }))
    }

    fn definition_of(&self, object: &Value, near: &str) -> Option<Definition<'l>> {
        let entry = self.library.definition_of(object, near)?;
        Some(Definition { id: entry.manifest.id, root: entry.json() })
    }

    fn choose_and_run(&self, object: &Value, run: Run) -> Option<Outcome> {
        let definition = self.definition_of(object, run.near)?;
        let composite = definition.admit(object.clone());
        Some(match choice::candidates(self.library, definition, &composite, run.near) {
            Ok(candidates) => {
                let mut outcome = self.run(candidates[0], definition, composite, run);
                if candidates.len() > 1 {
                    let place = Route::dotted("metadata.name").into();
                    outcome.unseen.push(Unseen { reason: Reason::Ambiguous, place });
                }
                outcome
            }
            Err(unmatched) => Outcome::without_composition(unmatched),
        })
    }

    fn run(
        &self,
        entry: &Entry,
        definition: Definition,
        mut composite: Value,
        run: Run,
    ) -> Outcome {
        let composition = entry.json();
        configure(&mut composite, definition, composition);
        let mut state = State {
            library: self.library,
            budget: &self.budget,
            near: run.near,
            is_trial: run.is_trial,
            composite,
            status: Value::Null,
            desired: Default::default(),
            context: json!({}),
            may_lack_resources: false,
            faults: Vec::new(),
            unseen: Vec::new(),
        };
        let place = Place::from(Route::dotted("metadata.name"));
        let cost = json::size(composition) + json::size(&state.composite);
        let result = match self.budget.read(cost, &place) {
            Ok(()) if run.depth > MAX_DEPTH => Err(Reason::Limit.stop(place)),
            charged => charged.and_then(|()| pipeline::run(&mut state, composition)),
        };
        let State { mut faults, mut unseen, may_lack_resources, .. } = state;
        let may_have_more = may_lack_resources || result.is_err();
        let mut resources = result.unwrap_or_else(|stop| {
            match stop {
                Stop::Fault(fault) => faults.push(fault),
                Stop::Unseen(gap) => unseen.push(gap),
            }
            Vec::new()
        });
        for resource in &mut resources {
            let inner =
                Run { depth: run.depth + 1, is_trial: run.is_trial || !resource.is_final(), ..run };
            resource.nested = self.choose_and_run(&resource.manifest, inner).map(Arc::new);
            // Only now, since a nested composite has to know of them.
            resource.open = unknown::close(&mut resource.manifest);
        }
        Outcome { composition: Ok(entry.manifest.id), resources, may_have_more, faults, unseen }
    }
}

impl Outcome {
    fn without_composition(unmatched: Unmatched) -> Self {
        let (resources, faults, unseen) = (Vec::new(), Vec::new(), Vec::new());
        Self { composition: Err(unmatched), resources, may_have_more: true, faults, unseen }
    }
}

/// What Crossplane writes into a composite once it has a Composition.
fn configure(composite: &mut Value, definition: Definition, composition: &Value) {
    if unknown::is_mark(&composite["spec"]) {
        return;
    }
    let name = composition["metadata"]["name"].clone();
    if !definition.is_legacy() {
        return put(composite, &["spec", "crossplane", "compositionRef", "name"], name);
    }
    put(composite, &["spec", "compositionRef", "name"], name);
    if let Some(namespace) = composition["spec"]["writeConnectionSecretsToNamespace"].as_str()
        && composite["spec"]["writeConnectionSecretToRef"].is_null()
    {
        let secret = json!({"name": unknown::UID, "namespace": namespace});
        put(composite, &["spec", "writeConnectionSecretToRef"], secret);
    }
}
