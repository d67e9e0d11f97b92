//! Runs a generator, and what all of them share: `values`, and the selector that filters them.

mod clusters;
mod combine;
mod git;
mod list;

use serde_json::Value as Json;

use super::facts::FACTS;
use super::language::{BYTES_PER_STEP, Scope};
use super::parameters::{Input, Parameters, weight};
use super::problem::{Problem, ProblemKind};
use super::selector::{Labels, Selector, Verdict};
use super::{Run, Total, Unseen, entries, items, text};
use crate::yaml::Route;
use crate::{placeholder, text as prose};

/// One set of parameters for each Application.
type Yield = Result<Vec<Parameters>, Total>;

impl Run<'_> {
    /// `outer` is what the first generator of a matrix has given, if this is the second.
    pub(super) fn generate(
        &mut self,
        written: &Json,
        route: &Route,
        outer: Option<&Parameters>,
    ) -> Yield {
        self.surroundings.spend(Total::Steps, 1 + weight(written) / BYTES_PER_STEP)?;
        let filled = match outer.filter(|outer| !outer.is_empty()) {
            Some(outer) => Some(self.fill_generator(written, &Scope::new(outer), route)?),
            None => None,
        };
        let generator = filled.as_ref().unwrap_or(written);
        let (mut all, mut is_recognised) = (Vec::new(), false);
        for (kind, body) in entries(generator).filter(|(_, body)| body.is_object()) {
            let route = &route.key(kind);
            all.extend(match kind.as_str() {
                "list" => self.list(body, route)?,
                "git" => self.git(body, route)?,
                "clusters" => self.clusters(body, route)?,
                "matrix" => self.matrix(body, route)?,
                "merge" => self.merge(body, route)?,
                _ if FACTS.remote_generators.contains_key(kind) => {
                    self.remote(kind, body, route)?
                }
                _ => continue,
            });
            is_recognised = true;
        }
        if !is_recognised {
            let help = "name one such as `list`, `git` or `clusters: {}`";
            return Ok(self.refuse(Problem::failure(route, "this is no generator", help)));
        }
        self.select(all, &generator["selector"], &route.key("selector"))
    }

    /// A generator that fails or cannot be seen yields one set that stands for any.
    fn refuse(&mut self, problem: Problem) -> Vec<Parameters> {
        self.problems.add(problem);
        vec![Parameters::unknown()]
    }

    fn keep(&self, parameters: Parameters) -> Result<Parameters, Total> {
        self.surroundings.spend(Total::Bytes, weight(&parameters.values)).map(|()| parameters)
    }

    /// A generator's `values` may also need its own parameters, so those wait until it runs.
    fn fill_generator(
        &mut self,
        generator: &Json,
        scope: &Scope,
        route: &Route,
    ) -> Result<Json, Total> {
        let mut filled = serde_json::Map::new();
        for (kind, body) in entries(generator).filter(|(_, body)| body.is_object()) {
            let mut fields = serde_json::Map::new();
            for (key, value) in entries(body).filter(|(key, _)| *key != "template") {
                let mut route = route.key(kind).key(key);
                let value: Result<Json, Total> = match key.as_str() {
                    "values" => entries(value)
                        .map(|(name, it)| Ok((name.clone(), self.fill_early(text(it), scope)?)))
                        .collect(),
                    "generators" => (items(value).iter().enumerate())
                        .map(|(index, inner)| {
                            self.fill_generator(inner, scope, &route.index(index))
                        })
                        .collect(),
                    _ => self.fill_all(value, scope, &mut route),
                };
                fields.insert(key.clone(), value?);
            }
            filled.insert(kind.clone(), fields.into());
        }
        Ok(filled.into())
    }

    /// Adds the `values` of a generator, which may use its other parameters but not each other.
    fn with_values(
        &mut self,
        mut parameters: Parameters,
        body: &Json,
        route: &Route,
    ) -> Result<Parameters, Total> {
        if entries(&body["values"]).next().is_some() {
            let mut route = route.key("values");
            let values = self.fill_all(&body["values"], &Scope::new(&parameters), &mut route)?;
            parameters.inputs.push(Input::Part(route));
            if self.language.is_go() {
                parameters.values["values"] = values;
                parameters.maps_of_strings.push("/values");
            } else {
                entries(&values)
                    .for_each(|(key, it)| parameters.values[format!("values.{key}")] = it.clone());
            }
        }
        self.keep(parameters)
    }

    fn remote(&mut self, kind: &str, body: &Json, route: &Route) -> Yield {
        let cause = format!("the generator `{kind}` needs a server");
        let remedy = "use a list, Git or cluster generator".to_owned();
        self.problems.add(Problem::unseen(route, Unseen { cause, remedy }));
        let mut parameters = Parameters::unknown();
        if let Some(Some(names)) = FACTS.remote_generators.get(kind) {
            parameters.values = names.iter().map(|it| (it, placeholder::unknown(it))).collect();
        }
        Ok(vec![self.with_values(parameters, body, route)?])
    }

    fn read_selector<'s>(&mut self, selector: &'s Json, route: &Route) -> Option<Selector<'s>> {
        let refusal = |reason| format!("Argo CD refuses this selector: {reason}");
        let refuse =
            |reason| self.problems.add(Problem::failure(route, refusal(reason), "correct it"));
        Selector::read(selector).map_err(refuse).ok()
    }

    fn select(&mut self, mut all: Vec<Parameters>, selector: &Json, route: &Route) -> Yield {
        let Some(selector) = self.read_selector(selector, route) else {
            all.iter_mut().for_each(Parameters::doubt);
            return Ok(all);
        };
        if selector.is_empty() || all.is_empty() {
            return Ok(all);
        }
        let (mut selected, mut seen) = (Vec::new(), Labels::new());
        for mut parameters in all {
            let labels = parameters.flat();
            self.surroundings.spend(Total::Steps, labels.len().saturating_mul(selector.size()))?;
            match selector.judge(&labels) {
                Verdict::No => seen.extend(labels),
                Verdict::Yes => selected.push(parameters),
                Verdict::Perhaps => {
                    parameters.doubt();
                    selected.push(parameters);
                }
            }
        }
        if selected.is_empty() {
            let help = misspelling(&selector, [&seen]);
            let help = help.unwrap_or("correct it, or remove the generator".to_owned());
            let message = "the selector matches none of the generator's parameters";
            self.problems.add_unless_matched(Problem::new(
                ProblemKind::NoMatch,
                route,
                message,
                help,
            ));
        } else {
            self.problems.matched(route);
        }
        Ok(selected)
    }
}

/// Advice, if a key or a value that `selector` needs is nearly there.
fn misspelling<'l>(
    selector: &Selector,
    all: impl IntoIterator<Item = &'l Labels>,
) -> Option<String> {
    let labels = Vec::from_iter(all.into_iter().flatten());
    selector.demands().find_map(|(key, values)| {
        let mut own = labels.iter().filter(|(name, _)| *name == key).peekable();
        let near = if own.peek().is_none() {
            labels
                .iter()
                .map(|(name, _)| name)
                .find(|name| key.len() > 3 && prose::is_within(1, name, key))
        } else {
            let differs_in_case = |it: &&&String| {
                values.iter().any(|value| value != *it && value.eq_ignore_ascii_case(it))
            };
            own.map(|(_, value)| value).find(differs_in_case)
        };
        near.map(|near| format!("did you mean `{near}`?"))
    })
}
