//! Runs a template once, as well as can be done without a cluster.
//!
//! First with marks for all that is unknown. If that succeeds or fails, so it does in a cluster. If
//! the template branches on a mark, it runs again as for a new composite, of which nothing is
//! observed yet. Other marks then give way to samples, and what differs between two is unknown.

use std::sync::Arc;

use serde_json::{Value, json};

use super::output::Output;
use super::source::Source;
use crate::expand::compose::field_path::put;
use crate::expand::compose::outcome::{Fault, FaultKind, Reason, Stop, Unseen};
use crate::expand::compose::place::{Place, Written};
use crate::expand::compose::state::State;
use crate::expand::compose::{json, unknown};
use crate::expand::template::{Engine, ErrorKind, Template};
use crate::{placeholder, yaml};

/// What a parsed document takes, for each byte of its text.
const PARSED_BYTES_PER_BYTE: usize = 8;

pub(super) struct Runner<'r> {
    pub source: &'r Source,
    pub engine: &'r Engine<'r>,
    pub template: Template<'r>,
}

pub(super) struct Attempt {
    pub output: Output,
    /// The branch that a cluster may take the other way.
    pub doubt: Option<Unseen>,
}

enum Failure {
    Fault(Fault),
    /// It may come of a mark.
    Doubt(Unseen),
    Limit(Stop),
}

impl Runner<'_> {
    /// `request` lacks what is observed of the composite's status and its resources.
    pub fn attempt(&self, request: &Value, state: &State) -> Result<Attempt, Stop> {
        let observing = |status: Value, resources: Option<&str>| {
            let mut request = request.clone();
            put(&mut request, &["observed", "composite", "resource", "status"], status);
            resources.into_iter().for_each(|it| put(&mut request, &["observed", "resources"], it));
            request
        };
        let doubt =
            match self.run(&observing(unknown::OBSERVED.into(), Some(unknown::OBSERVED)), state) {
                Ok(output) => return Ok(Attempt { output, doubt: None }),
                Err(Failure::Fault(fault)) => return Err(fault.into()),
                Err(Failure::Limit(stop)) => return Err(stop),
                Err(Failure::Doubt(doubt)) => doubt,
            };
        // Crossplane has set a condition by the time that a failed step runs again.
        let new = observing(json!({"conditions": []}), None);
        let [first, second] = unknown::SAMPLES;
        let sampled = || {
            let mut output = self.run(&unknown::sampled(&new, first), state)?;
            output.mark_differences(&self.run(&unknown::sampled(&new, second), state)?);
            Ok(output)
        };
        let result = match self.run(&new, state) {
            Err(Failure::Doubt(_)) => sampled(),
            other => other,
        };
        match result {
            Ok(output) => Ok(Attempt { output, doubt: Some(doubt) }),
            Err(Failure::Limit(stop)) => Err(stop),
            Err(Failure::Fault(fault)) if fault.kind == FaultKind::Invalid => Err(fault.into()),
            Err(_) => Err(Stop::Unseen(doubt)),
        }
    }

    fn run(&self, request: &Value, state: &State) -> Result<Output, Failure> {
        let parts = &self.source.parts;
        let (steps, start) = (self.engine.steps(), parts.place(1));
        let rendered = self.template.render(request);
        (state.budget.read(json::size(request), &start))
            .and_then(|()| state.budget.step(self.engine.steps() - steps, &start))
            .map_err(Failure::Limit)?;
        let rendered = rendered.map_err(|error| {
            let place = parts.place(error.line);
            match error.kind {
                ErrorKind::TooLarge => Failure::Limit(Reason::Limit.stop(place)),
                ErrorKind::Unseen => doubt(&error.message, place),
                _ if placeholder::has_unknown(&error.message)
                    && error.message.contains("observed") =>
                {
                    doubt(&error.message, place)
                }
                _ => Failure::Fault(FaultKind::Fails.at(
                    place,
                    error.message,
                    "correct the composite, or the template",
                )),
            }
        })?;
        state
            .budget
            .keep(rendered.text.len() * PARSED_BYTES_PER_BYTE, &start)
            .map_err(Failure::Limit)?;

        // A mark may stand for a whole block, without which the text is something else.
        let mark = placeholder::first_unknown(&rendered.text).map(str::to_owned);
        let judge = |fault: Fault| match &mark {
            Some(mark) if fault.kind != FaultKind::Invalid => doubt(mark, fault.place),
            _ => Failure::Fault(fault),
        };
        let documents = yaml::parse_embedded(&rendered.text).map_err(|error| {
            let place = parts.place(rendered.line_of(error.offset));
            if error.is_limit {
                return Failure::Limit(Reason::Limit.stop(place));
            }
            let message = format!("the template writes invalid YAML: {}", error.message);
            judge(FaultKind::Fails.at(place, message, "look at the indentation and the quotes"))
        })?;
        let written = Arc::new(Written { parts: parts.clone(), rendered, documents });
        Output::read(&written, &state.composite).map_err(judge)
    }
}

/// `words` name the mark.
fn doubt(words: &str, place: Place) -> Failure {
    let reason = if words.contains("observed") { Reason::Observed } else { Reason::StandIn };
    Failure::Doubt(Unseen { reason, place })
}
