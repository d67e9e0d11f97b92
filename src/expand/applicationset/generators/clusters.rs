//! The cluster generator.

use serde_json::{Value as Json, json};

use super::{Yield, misspelling};
use crate::catalog::argocd::IN_CLUSTER_SERVER;
use crate::expand::applicationset::parameters::{Parameters, any_keys, flatten};
use crate::expand::applicationset::problem::{Problem, ProblemKind};
use crate::expand::applicationset::selector::{Labels, Selector, Verdict};
use crate::expand::applicationset::{Cluster, Run, Total, Unseen, names};
use crate::placeholder;
use crate::yaml::Route;

impl Run<'_> {
    pub(super) fn clusters(&mut self, body: &Json, route: &Route) -> Yield {
        let selector_route = route.key("selector");
        let Some(selector) = self.read_selector(&body["selector"], &selector_route) else {
            return Ok(vec![Parameters::unknown()]);
        };
        let clusters = self.surroundings.clusters();
        let mut all = Vec::new();
        for cluster in &clusters.known {
            self.surroundings
                .spend(Total::Steps, 1 + selector.size() * (1 + cluster.labels.len()))?;
            let verdict = selector.judge(&cluster.labels);
            if verdict != Verdict::No {
                let mut parameters = self.of_cluster(cluster);
                if verdict == Verdict::Perhaps || cluster.is_disputed {
                    parameters.doubt();
                }
                all.push(self.with_values(parameters, body, route)?);
            }
        }
        // Argo CD's own cluster needs no Secret, but without one it has no labels to be selected by.
        let has_local = clusters.known.iter().any(|it| it.server == IN_CLUSTER_SERVER);
        if selector.is_empty() && !has_local && (clusters.is_complete || !all.is_empty()) {
            let (name, server) = ("in-cluster".to_owned(), IN_CLUSTER_SERVER.to_owned());
            let local =
                Cluster { name, server, is_partial: !clusters.is_complete, ..Cluster::default() };
            all.push(self.with_values(self.of_cluster(&local), body, route)?);
        }
        if all.is_empty() {
            self.report_no_cluster(&selector, &selector_route);
        } else {
            self.problems.matched(&selector_route);
        }
        if all.is_empty() && !clusters.is_complete {
            let placeholder = self.of_cluster(&Cluster::partial(None, selector.implied_labels()));
            all.push(self.with_values(placeholder, body, route)?);
        }
        if all.iter().any(|parameters| !parameters.is_sure_to_exist) {
            let cause = "it is not known which clusters the generator selects".to_owned();
            let remedy = "pass --clusters with Argo CD's cluster Secrets".to_owned();
            self.problems.add(Problem::unseen(route, Unseen { cause, remedy }));
        }
        Ok(if body["flatList"] == true { vec![as_one(all)] } else { all })
    }

    /// Where further clusters may exist, only a near miss is worth a word.
    fn report_no_cluster(&mut self, selector: &Selector, route: &Route) {
        let clusters = self.surroundings.clusters();
        let usual = || "correct it, or label a cluster's Secret".to_owned();
        let help = misspelling(selector, clusters.known.iter().map(|cluster| &cluster.labels));
        if let Some(help) = help.or_else(|| clusters.is_complete.then(usual)) {
            let message = "the selector matches no cluster";
            self.problems.add_unless_matched(Problem::new(
                ProblemKind::NoMatch,
                route,
                message,
                help,
            ));
        }
    }

    fn of_cluster(&self, cluster: &Cluster) -> Parameters {
        let mut values = json!({
            "name": cluster.name,
            "nameNormalized": names::normalize(&cluster.name),
            "server": cluster.server,
            "project": cluster.project,
        });
        let map = |name: &str, known: &Labels| {
            let mut map =
                if cluster.is_partial { any_keys(&format!("metadata.{name}")) } else { json!({}) };
            known.iter().for_each(|(key, value)| map[key] = value.as_str().into());
            map
        };
        for (name, known) in [("labels", &cluster.labels), ("annotations", &cluster.annotations)] {
            if cluster.is_partial || !known.is_empty() {
                values["metadata"][name] = map(name, known);
            }
        }
        let is_sure_to_exist = !placeholder::has_unknown(&cluster.name);
        let (values, maps_of_strings) = match self.language.is_go() {
            true => (values, vec!["/metadata/annotations", "/metadata/labels"]),
            false => (Json::from_iter(flatten(&values)), Vec::new()),
        };
        Parameters { maps_of_strings, is_sure_to_exist, ..Parameters::new(values) }
    }
}

fn as_one(all: Vec<Parameters>) -> Parameters {
    let clusters = match all.iter().all(|parameters| parameters.is_sure_to_exist) {
        true => all.into_iter().map(|parameters| parameters.values).collect(),
        false => Json::from(placeholder::unknown("clusters")),
    };
    Parameters::new(json!({"clusters": clusters}))
}
