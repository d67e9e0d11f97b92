//! The list generator.

use serde_json::Value as Json;

use super::Yield;
use crate::expand::applicationset::parameters::{Input, Parameters, flatten};
use crate::expand::applicationset::problem::Problem;
use crate::expand::applicationset::{Run, Total, Unseen, entries, items, text};
use crate::expand::template::with_floats;
use crate::placeholder;
use crate::yaml::{self, Route};

impl Run<'_> {
    pub(super) fn list(&mut self, body: &Json, route: &Route) -> Yield {
        let mut all = Vec::new();
        for (index, element) in items(&body["elements"]).iter().enumerate() {
            let route = route.key("elements").index(index);
            let mut parameters = match element {
                Json::Object(_) if self.language.is_go() => {
                    Parameters::new(with_floats(element.clone()))
                }
                Json::Object(_) => {
                    self.demand_texts(element, &route);
                    Parameters::new(Json::from_iter(flatten(element)))
                }
                _ => {
                    let help = "write it as in `- name: web`";
                    all.extend(self.refuse(Problem::failure(
                        &route,
                        "an element has to be a map",
                        help,
                    )));
                    continue;
                }
            };
            parameters.inputs.push(Input::Part(route));
            all.push(self.keep(parameters)?);
        }
        all.extend(self.elements_in_yaml(text(&body["elementsYaml"]), &route.key("elementsYaml"))?);
        Ok(all)
    }

    /// Without Go templates, only `values` may be a map, and all else has to be text.
    fn demand_texts(&mut self, element: &Json, route: &Route) {
        let plain = entries(element).filter(|(key, it)| *key != "values" || !it.is_object());
        let faulty = plain
            .filter(|(key, it)| *key == "values" || !it.is_string())
            .map(|(key, _)| route.key(key));
        let values = entries(&element["values"]).filter(|(_, value)| !value.is_string());
        for route in faulty.chain(values.map(|(key, _)| route.key("values").key(key))) {
            let message =
                "without `goTemplate: true`, an element can only have text, so the set fails";
            let help = "quote a number or a boolean; a list or a map needs `goTemplate: true`";
            self.problems.add(Problem::failure(&route, message, help));
        }
    }

    fn elements_in_yaml(&mut self, text: &str, route: &Route) -> Yield {
        self.surroundings.spend(Total::Steps, text.len() / 8)?;
        let parsed = yaml::parse_embedded(text);
        let document =
            parsed.as_ref().map(|it| it.first().map(yaml::Node::to_json).unwrap_or_default());
        let elements = match document {
            Ok(Json::Null) => Vec::new(),
            Ok(Json::Array(elements)) if elements.iter().all(Json::is_object) => elements,
            _ if placeholder::has_unknown(text) || parsed.as_ref().is_err_and(|it| it.is_limit) => {
                let cause = "`elementsYaml` cannot be worked out".to_owned();
                let remedy = "pass --clusters if a cluster gives its values".to_owned();
                return Ok(self.refuse(Problem::unseen(route, Unseen { cause, remedy })));
            }
            _ => {
                let message = "`elementsYaml` is no list of maps, so the set fails";
                let help =
                    "write one, or fill one in with `toJson` as the second generator of a matrix";
                return Ok(self.refuse(Problem::failure(route, message, help)));
            }
        };
        let inputs = vec![Input::Part(route.clone())];
        let parameters =
            |it| Parameters { inputs: inputs.clone(), ..Parameters::new(with_floats(it)) };
        elements.into_iter().map(|element| self.keep(parameters(element))).collect()
    }
}
