//! The matrix and merge generators.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value as Json;

use super::Yield;
use crate::expand::applicationset::language::BYTES_PER_STEP;
use crate::expand::applicationset::parameters::{Parameters, any_keys, weight};
use crate::expand::applicationset::problem::Problem;
use crate::expand::applicationset::{Run, Total, entries, items, text};
use crate::expand::template::Value;
use crate::placeholder;
use crate::yaml::Route;

impl Run<'_> {
    pub(super) fn matrix(&mut self, body: &Json, route: &Route) -> Yield {
        let route = route.key("generators");
        let [first, second] = items(&body["generators"]) else {
            let help = "give it two; one of them can be another matrix";
            return Ok(self.refuse(Problem::failure(
                &route,
                "a matrix needs exactly two generators",
                help,
            )));
        };
        let mut all = Vec::new();
        for outer in self.generate(first, &route.index(0), None)? {
            for mut both in self.generate(second, &route.index(1), Some(&outer))? {
                if !self.language.is_go() {
                    self.demand_agreement(&outer, &both, &route);
                }
                self.surroundings.spend(Total::Bytes, weight(&outer.values))?;
                both.overlay(&outer);
                both.is_sure_to_exist &= outer.is_sure_to_exist;
                if !self.language.is_go() {
                    let scalars = both.values.as_object_mut().into_iter().flatten();
                    for (_, value) in scalars.filter(|(_, value)| !value.is_string()) {
                        *value = Value::from(&*value).to_string().into();
                    }
                }
                all.push(both);
            }
        }
        Ok(all)
    }

    /// With Go templates, the first generator's value wins. Without them, the two have to agree.
    fn demand_agreement(&mut self, one: &Parameters, other: &Parameters, route: &Route) {
        let known = |value: &Json| {
            Some(Value::from(value).to_string()).filter(|it| !placeholder::has_unknown(it))
        };
        let differs = |(key, value): &(&String, &Json)| {
            other.values.get(key).and_then(known).zip(known(value)).is_some_and(|(a, b)| a != b)
        };
        if let Some((key, _)) = entries(&one.values).find(differs) {
            let message =
                format!("both generators give `{key}`, with different values, so the set fails");
            let help = "rename one; a Git generator takes a `pathParamPrefix`";
            let is_certain = !one.is_guess && !other.is_guess;
            self.problems.add(Problem { is_certain, ..Problem::failure(route, message, help) });
        }
    }

    pub(super) fn merge(&mut self, body: &Json, route: &Route) -> Yield {
        let keys = Vec::from_iter(items(&body["mergeKeys"]).iter().map(text));
        let (generators, route) = (items(&body["generators"]), route.key("generators"));
        if generators.len() < 2 || keys.is_empty() {
            let message = "a merge needs two or more generators, and `mergeKeys`";
            return Ok(self.refuse(Problem::failure(&route, message, "add what it lacks")));
        }
        let mut all = self.generate(&generators[0], &route.index(0), None)?;
        let places = self.places(&all, &keys, &route.index(0));
        let is_all_known = all.iter().all(|base| identity(base, &keys).is_some());
        for (index, generator) in generators.iter().enumerate().skip(1) {
            let overrides = self.generate(generator, &route.index(index), None)?;
            self.places(&overrides, &keys, &route.index(index));
            for over in &overrides {
                let own = identity(over, &keys).filter(|_| over.is_sure_to_exist);
                if let Some(&place) = own.as_ref().and_then(|own| places.get(own)) {
                    all[place].overlay(over);
                }
                if own.is_none() || !is_all_known {
                    let steps = 1 + weight(&over.values) / BYTES_PER_STEP;
                    self.surroundings.spend(Total::Steps, steps.saturating_mul(all.len()))?;
                    for base in all.iter_mut().filter(|base| may_be_same(base, over, &keys)) {
                        if own.is_none() || identity(base, &keys).is_none() {
                            self.surroundings.spend(
                                Total::Bytes,
                                add_unknowns(&mut base.values, &over.values),
                            )?;
                            base.is_guess = true;
                        }
                    }
                }
            }
        }
        Ok(all)
    }

    /// Where each identity is among `all`. No two may share one.
    fn places(
        &mut self,
        all: &[Parameters],
        keys: &[&str],
        route: &Route,
    ) -> HashMap<String, usize> {
        let mut places = HashMap::new();
        for (place, parameters) in all.iter().enumerate() {
            let Some(identity) = identity(parameters, keys) else { continue };
            if let Some(earlier) = places.insert(identity.clone(), place) {
                let message = format!("two sets of parameters have {identity}, so the merge fails");
                let help = match keys.iter().any(|key| key.contains('.')) && self.language.is_go() {
                    true => {
                        "with `goTemplate: true`, a merge key cannot be nested: use one at the top"
                    }
                    false => "choose `mergeKeys` that tell them apart",
                };
                let is_certain = parameters.is_sure_to_exist && all[earlier].is_sure_to_exist;
                if is_certain {
                    self.problems.add(Problem::failure(route, message, help));
                }
            }
        }
        places
    }
}

/// The value of a merge key as JSON, unless it is unknown.
fn merge_value(parameters: &Parameters, key: &str) -> Option<String> {
    let value =
        parameters.values.get(key).cloned().or_else(|| parameters.text(key).map(Json::from));
    Some(value.unwrap_or_default().to_string()).filter(|value| !placeholder::has_unknown(value))
}

fn identity(parameters: &Parameters, keys: &[&str]) -> Option<String> {
    let pairs = keys.iter().map(|key| Some(format!("`{key}: {}`", merge_value(parameters, key)?)));
    Some(pairs.collect::<Option<Vec<_>>>()?.iter().join(" and "))
}

fn may_be_same(one: &Parameters, other: &Parameters, keys: &[&str]) -> bool {
    keys.iter()
        .all(|key| merge_value(one, key).zip(merge_value(other, key)).is_none_or(|(a, b)| a == b))
}

/// For an override that may or may not apply: the base keeps its values, and may gain others.
/// Returns the bytes that it has added.
fn add_unknowns(base: &mut Json, over: &Json) -> usize {
    let Json::Object(base) = base else { return 0 };
    let add = |(key, value): (&String, &Json)| match base.get_mut(key) {
        Some(inner) => add_unknowns(inner, value),
        None => {
            let unknown =
                if value.is_object() { any_keys(key) } else { placeholder::unknown(key).into() };
            weight(base.entry(key).or_insert(unknown)) + key.len()
        }
    };
    entries(over).map(add).sum()
}
