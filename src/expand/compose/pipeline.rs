//! Runs a Composition's steps, and adds what Crossplane itself adds to their resources.

use serde_json::Value;

use super::definition::{CLAIM_LABELS, COMPOSITE_LABEL};
use super::field_path::put;
use super::json::{self, items, text};
use super::outcome::{Amender, FaultKind, Reason, Resource, Stop};
use super::patching::{self, Dialect};
use super::state::State;
use super::{environment, templating};
use crate::yaml::Route;

pub const RESOURCE_NAME: &str = "crossplane.io/composition-resource-name";

pub(super) fn run(state: &mut State, composition: &Value) -> Result<Vec<Resource>, Stop> {
    let (spec, route) = (&composition["spec"], Route::dotted("spec"));
    if spec["environment"].is_object() {
        environment::run(state, &spec["environment"], &route.key("environment"))?;
    }
    let is_legacy = patching::is_legacy(spec);
    if is_legacy || spec["environment"]["patches"].is_array() {
        patching::run(state, spec, &route, Dialect::Legacy)?;
    }
    for (index, step) in items(&spec["pipeline"]).iter().enumerate().filter(|_| !is_legacy) {
        run_step(state, step, &route.key("pipeline").index(index))?;
    }
    let is_crossplane_1 = is_legacy || state.library.is_crossplane_1;
    let desired = std::mem::take(&mut state.desired).into_values();
    desired.map(|resource| adopt(resource, &state.composite, is_crossplane_1)).collect()
}

/// A Function can have any name, so it is known by the group of its input.
fn run_step(state: &mut State, step: &Value, route: &Route) -> Result<(), Stop> {
    let (input, at_input) = (&step["input"], route.key("input"));
    match json::group(input) {
        patching::GROUP => patching::run(state, input, &at_input, Dialect::Function),
        "gotemplating.fn.crossplane.io" if input["source"] != "FileSystem" => {
            templating::run(state, step, route)
        }
        "environmentconfigs.fn.crossplane.io" => {
            environment::run(state, &input["spec"], &at_input.key("spec"))
        }
        // It only says which resources are ready.
        _ if text(&step["functionRef"]["name"]).contains("auto-ready") => Ok(()),
        _ => {
            pass_over(state, input, route);
            Ok(())
        }
    }
}

/// For a function that is not run here. It may add resources, and change those that there are.
fn pass_over(state: &mut State, input: &Value, route: &Route) {
    state.cannot_see(Reason::Function, route.key("functionRef").key("name"));
    state.may_lack_resources = true;
    state.open_context();
    let own_text = input.to_string();
    let has_its_logic_elsewhere = input.is_null()
        || input["source"] == "FileSystem"
        || ["oci://", "https://", "import "].iter().any(|sign| own_text.contains(sign));
    let amender =
        if has_its_logic_elsewhere { Amender::Any } else { Amender::Naming(own_text.into()) };
    state.desired.values_mut().for_each(|resource| resource.amenders.push(amender.clone()));
}

/// Makes a resource the composite's. The owner reference is left out, since it is mostly a UID.
fn adopt(
    mut resource: Resource,
    composite: &Value,
    is_crossplane_1: bool,
) -> Result<Resource, Stop> {
    let manifest = &mut resource.manifest;
    if let Some(field) = ["apiVersion", "kind"].iter().find(|it| text(&manifest[it]).is_empty()) {
        let message = format!("the resource `{}` has no `{field}`", resource.name);
        return Err(FaultKind::Fails.at(resource.place, message, "add it").into());
    }
    let own = &composite["metadata"];
    let is_named =
        ["name", "generateName"].iter().any(|it| !text(&manifest["metadata"][it]).is_empty());
    if is_crossplane_1 || !is_named {
        let prefix = format!("{}-", text(&own["labels"][COMPOSITE_LABEL]));
        put(manifest, &["metadata", "generateName"], prefix);
    }
    if let Some(namespace) = own["namespace"].as_str() {
        put(manifest, &["metadata", "namespace"], namespace);
    }
    put(manifest, &["metadata", "annotations", RESOURCE_NAME], resource.name.as_str());
    for label in [COMPOSITE_LABEL].into_iter().chain(CLAIM_LABELS) {
        let value = text(&own["labels"][label]);
        if is_crossplane_1 || !value.is_empty() {
            put(manifest, &["metadata", "labels", label], value);
        }
    }
    json::to_integers(manifest);
    Ok(resource)
}
