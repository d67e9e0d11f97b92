//! function-environment-configs, and the `environment` of a Composition of Crossplane 1.

use serde_json::{Value, json};

use super::json::{self, Merge, items, text};
use super::library::API_GROUP;
use super::outcome::{FaultKind, Reason, Stop};
use super::state::State;
use super::{field_path, unknown};
use crate::yaml::{self, Route};

const KIND: &str = "EnvironmentConfig";

enum Selection<'c> {
    /// In the order of their merging.
    Found(Vec<&'c Value>),
    /// The function needs one that the repository lacks.
    Missing { wanted: String },
    /// The repository does not show which there are.
    Unknown,
}

/// Merges the EnvironmentConfigs that `spec` selects into the environment.
pub(super) fn run(state: &mut State, spec: &Value, route: &Route) -> Result<(), Stop> {
    let mut environment =
        Value::Object(spec["defaultData"].as_object().cloned().unwrap_or_default());
    Merge::OVERRIDE.apply(&mut environment, state.take_environment());
    let mut is_complete = true;
    for (index, source) in items(&spec["environmentConfigs"]).iter().enumerate() {
        let route = route.key("environmentConfigs").index(index);
        let configs = match select(state, source, &environment, &route)? {
            Selection::Found(configs) => configs,
            missed => {
                if let Selection::Missing { wanted } = missed
                    && (source["type"] == "Selector" || spec["policy"]["resolution"] != "Optional")
                {
                    let message = format!("no {KIND} in the repository has {wanted}");
                    let help = "add it, unless something else brings it into the cluster";
                    state.faults.push(FaultKind::Lacks.at(route.clone(), message, help));
                }
                // The cluster may well have it, so the steps go on.
                state.cannot_see(Reason::Required, route);
                is_complete = false;
                continue;
            }
        };
        for config in configs.into_iter().filter(|config| config["data"].is_object()) {
            state.budget.read(json::size(config), &route.clone().into())?;
            let mut data = config["data"].clone();
            if let Some(path) = source["toFieldPath"].as_str().filter(|path| !path.is_empty()) {
                let mut outer = json!({});
                let place =
                    field_path::parse(path).and_then(|it| field_path::entry(&mut outer, &it));
                *place.map_err(|why| bad_path(&route.key("toFieldPath"), &why))? = data;
                data = outer;
            }
            Merge::OVERRIDE.apply(&mut environment, data);
        }
    }
    state.set_environment(environment);
    if !is_complete {
        state.open_context();
    }
    Ok(())
}

fn bad_path(route: &Route, why: &str) -> Stop {
    FaultKind::Invalid.at(route.clone(), format!("has an invalid path: {why}"), "correct it").into()
}

/// The configs that one entry stands for.
fn select<'c>(
    state: &State<'c>,
    source: &Value,
    environment: &Value,
    route: &Route,
) -> Result<Selection<'c>, Stop> {
    let library = state.library;
    if source["type"] != "Selector" {
        let name = text(&source["ref"]["name"]);
        let found = library.find(API_GROUP, KIND, state.near, |it| it.manifest.name == name);
        return Ok(match found.first() {
            Some(entry) => Selection::Found(vec![entry.json()]),
            None => Selection::Missing { wanted: format!("the name `{name}`") },
        });
    }
    let selector = &source["selector"];
    let Some(labels) = labels(state, selector, environment, &route.key("selector"))? else {
        return Ok(Selection::Unknown);
    };
    if labels == json!({}) {
        return Ok(Selection::Found(Vec::new()));
    }
    let found = library.find(API_GROUP, KIND, state.near, |entry| entry.has_labels(&labels));
    let mut configs: Vec<&Value> = found.iter().map(|entry| entry.json()).collect();
    if selector["mode"] != "Multiple" {
        if found.iter().filter(|entry| entry.manifest.is_synced).count() > 1 {
            let message = format!("selects {} EnvironmentConfigs, and needs one", found.len());
            let help = "select by a further label, or set `mode: Multiple`";
            return Err(FaultKind::Lacks.at(route.key("selector"), message, help).into());
        }
        configs.truncate(1);
    }
    let by = field_path::parse(selector["sortByFieldPath"].as_str().unwrap_or("metadata.name"))
        .map_err(|why| bad_path(&route.key("selector").key("sortByFieldPath"), &why))?;
    configs.sort_by(|one, other| {
        let [one, other] = [one, other]
            .map(|config| field_path::get(config, &by).ok().flatten().unwrap_or(&Value::Null));
        let number = |value: &Value| value.as_f64().unwrap_or_default();
        number(one).total_cmp(&number(other)).then(text(one).cmp(text(other)))
    });
    configs.truncate(selector["maxMatch"].as_u64().map_or(usize::MAX, |most| most as usize));
    let needs_one = selector["mode"] != "Multiple" || selector["minMatch"].as_u64() > Some(0);
    Ok(match configs[..] {
        [] if needs_one => {
            Selection::Missing { wanted: format!("the labels `{}`", yaml::flow(&labels)) }
        }
        [] => Selection::Unknown,
        _ => Selection::Found(configs),
    })
}

/// The labels that a selector asks for. `None` if one of them is unknown.
fn labels(
    state: &State,
    selector: &Value,
    environment: &Value,
    route: &Route,
) -> Result<Option<Value>, Stop> {
    let mut labels = json!({});
    for (index, matcher) in items(&selector["matchLabels"]).iter().enumerate() {
        let key = text(&matcher["key"]);
        if matcher["type"] == "Value" {
            labels[key] = matcher["value"].clone();
            continue;
        }
        let route = route.key("matchLabels").index(index).key("valueFromFieldPath");
        let written = text(&matcher["valueFromFieldPath"]);
        let path = field_path::parse(written).map_err(|why| bad_path(&route, &why))?;
        let is_own = matcher["type"] != "FromEnvironmentFieldPath";
        match field_path::get(if is_own { &state.composite } else { environment }, &path) {
            Ok(Some(value)) if unknown::within(value) => return Ok(None),
            Ok(Some(value @ Value::String(_))) => labels[key] = value.clone(),
            _ if state.is_trial || written.starts_with("status") => return Ok(None),
            _ if matcher["fromFieldPathPolicy"] == "Optional" => {}
            _ => {
                let message = format!("`{written}` has no text to select an {KIND} by");
                let help = "set that field, or `fromFieldPathPolicy: Optional`";
                return Err(FaultKind::Fails.at(route, message, help).into());
            }
        }
    }
    Ok(Some(labels))
}
