//! function-go-templating.

mod attempt;
mod functions;
mod output;
mod requirements;
mod source;

use std::collections::HashSet;

use serde_json::{Value, json};

use self::attempt::{Attempt, Runner};
use self::functions::EXTRA_RESOURCES;
use self::output::Output;
use self::requirements::Fetched;
use self::source::Source;
use super::complaint::Complaint;
use super::field_path::put;
use super::json::{self, Merge};
use super::outcome::{FaultKind, Reason, Stop};
use super::state::State;
use super::unknown;
use crate::expand::template::{Error, ErrorKind};
use crate::placeholder;
use crate::yaml::Route;

/// How often Crossplane runs a step again that asks for other objects than before.
const MAX_ROUNDS: usize = 5;

pub(super) fn run(state: &mut State, step: &Value, at: &Route) -> Result<(), Stop> {
    let (input, at) = (&step["input"], at.key("input"));
    let source = Source::of(input, &at, state)?;
    let engine = functions::engine(input).map_err(|error| {
        FaultKind::Invalid.at(
            at.key("options"),
            format!("has an invalid option: {error}"),
            "remove it",
        )
    })?;
    let template = engine.parse(&source.text).map_err(|error| unparsed(error, &source))?;
    let runner = Runner { source: &source, engine: &engine, template };

    let mut request = request(state, input, &source);
    let (mut asked, mut rounds) = (requirements::of_step(step), 0);
    let (attempt, fetched) = loop {
        let fetched = requirements::fetch(state, &asked);
        for key in ["requiredResources", "extraResources"].iter().filter(|_| !asked.is_empty()) {
            request[key] = fetched.resources.clone().into();
        }
        let attempt = runner.attempt(&request, state).map_err(|it| excuse(it, state, &fetched))?;
        let mut wanted = requirements::of_step(step);
        wanted.extend(attempt.output.requirements.clone());
        if wanted == asked || rounds == MAX_ROUNDS {
            break (attempt, fetched);
        }
        (asked, rounds) = (wanted, rounds + 1);
    };

    let Attempt { mut output, doubt } = attempt;
    let is_doubtful = doubt.is_some() || fetched.missing.is_some() || state.is_trial;
    if is_doubtful {
        let is_observed = doubt.as_ref().is_some_and(|it| it.reason == Reason::Observed);
        output.mark_blanks(if is_observed { unknown::OBSERVED } else { unknown::UNKNOWN });
    }
    if fetched.missing.is_some() {
        let place = Some(output.asks_at.clone()).filter(|it| it.line.is_some());
        state.cannot_see(Reason::Required, place.unwrap_or_else(|| source.parts.place(1)));
    }
    let observing = output.resources.iter().find(|it| unknown::is_observed(&it.manifest));
    match (doubt, observing) {
        (Some(doubt), _) => state.unseen.push(doubt),
        (None, Some(resource)) => state.cannot_see(Reason::Observed, resource.place.clone()),
        (None, None) => {}
    }
    accept(state, &source, output, is_doubtful);
    for (key, found) in fetched.resources {
        put(&mut state.context, &[EXTRA_RESOURCES, &key], found);
    }
    Ok(())
}

fn unparsed(error: Error, source: &Source) -> Stop {
    let place = source.parts.place(error.line);
    let help = match error.kind {
        ErrorKind::TooLarge => return Reason::Limit.stop(place),
        ErrorKind::Unseen => return Reason::StandIn.stop(place),
        ErrorKind::UndefinedFunction(_) => {
            "use one of sprig's or the function's own: Helm's are not there"
        }
        _ => "correct it",
    };
    FaultKind::Invalid
        .at(place, format!("has a template that does not parse: {error}"), help)
        .into()
}

/// What the function gets, as far as the template can be seen to look at it.
fn request(state: &State, input: &Value, source: &Source) -> Value {
    let mut request = json!({
        "observed": {"composite": {"resource": state.composite}},
        "desired": {},
        "context": state.context,
    });
    if source.mentions("desired") {
        for (name, resource) in &state.desired {
            put(
                &mut request,
                &["desired", "resources", name, "resource"],
                resource.manifest.clone(),
            );
        }
        if state.may_lack_resources {
            unknown::open(&mut request["desired"]["resources"]);
        }
        if !state.status.is_null() {
            put(
                &mut request,
                &["desired", "composite", "resource", "status"],
                state.status.clone(),
            );
        }
    }
    if source.mentions("input") {
        request["input"] = input.clone();
    }
    json::to_integers(&mut request);
    request
}

/// A failure may come of an object that the repository lacks, or of a made-up composite.
fn excuse(stop: Stop, state: &State, fetched: &Fetched) -> Stop {
    match (stop, &fetched.missing) {
        (Stop::Fault(fault), _) if fault.kind == FaultKind::Fails && state.is_trial => {
            Reason::StandIn.stop(fault.place)
        }
        (Stop::Fault(fault), Some(missing)) if fault.kind == FaultKind::Fails => {
            let help = format!("the template asks for the {missing}, which the repository lacks");
            FaultKind::Lacks.at(fault.place, fault.message, help).into()
        }
        (stop, _) => stop,
    }
}

fn accept(state: &mut State, source: &Source, output: Output, is_doubtful: bool) {
    let mut names = HashSet::new();
    for (index, mut resource) in output.resources.into_iter().enumerate() {
        let mut key = resource.name.clone();
        if placeholder::has_unknown(&key) {
            key += &index.to_string();
        } else if !names.insert(key.clone()) {
            state.name_taken(&key, resource.place.clone());
        }
        if let Some((field, complaint)) = Complaint::within(&resource.manifest) {
            state.garbles(complaint, resource.place_of(&field));
        }
        resource.amenders.extend(is_doubtful.then(|| source.amender()));
        state.desired.insert(key, resource);
    }
    for (own, new) in [(&mut state.context, output.context), (&mut state.status, output.status)] {
        if new.is_object() {
            Merge::OVERRIDE.apply(own, new);
        }
    }
    if is_doubtful {
        state.may_lack_resources |=
            source.mentions("resource-name") || source.mentions("setResourceName");
        if source.mentions("kind: Context") {
            state.open_context();
        }
    }
}
