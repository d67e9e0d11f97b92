//! The Applications of an ApplicationSet, each as a derived file.

use std::cell::OnceCell;

use super::Walk;
use crate::expand::applicationset::{
    self, Application, Clusters, Input, Problem, ProblemKind, Repository, Surroundings, Total,
    Unseen,
};
use crate::inventory::budget::Limit;
use crate::inventory::{App, Cause, Derivation, File, FileNode, Object, Obstacle, SetProblem};
use crate::yaml::{self, Route};

const NEW_GLOBBING: &str = "applicationsetcontroller.enable.new.git.file.globbing";

/// What the walk has found out about Argo CD itself.
#[derive(Default)]
pub(super) struct Controller {
    pub clusters: Clusters,
    has_new_globbing: OnceCell<bool>,
}

impl<'a> Walk<'a, '_> {
    pub(super) fn generate_apps(&mut self, set: Object<'a>) -> Vec<App<'a>> {
        let mut apps = Vec::new();
        let mut take = |generated| self.derive_app(set, generated).map(|app| apps.push(app));
        let problems = applicationset::generate(&set.root.yaml.to_json(), self, &mut take);
        if problems.iter().any(|problem| matches!(problem.kind, ProblemKind::TooLarge(_))) {
            apps.iter_mut().for_each(|app| app.has_all_objects &= app.is_sure_to_exist);
        }
        problems.into_iter().for_each(|problem| self.record(set, problem));
        apps
    }

    fn derive_app(&self, set: Object<'a>, generated: Application) -> Result<App<'a>, Total> {
        // Its fields have been paid for as they were filled in.
        self.spend(
            Total::Bytes,
            size_of::<App>() + size_of::<File>() + set.name.len() + set.path().len(),
        )?;
        let file = File::parse_output(yaml::block(&generated.manifest) + "\n");
        let input = |input: &Input| match input {
            Input::Part(route) => Some(Cause::text(nearest(set, route))),
            Input::File(path) => self.files.get(path).map(Cause::file),
        };
        let templates = generated.templates.iter().map(|it| Cause::manifest(nearest(set, it)));
        let patch = set.root.at("spec.templatePatch").map(Cause::text);
        let name = generated.manifest["metadata"]["name"].as_str().unwrap_or_default();
        let derivation = Derivation {
            label: format!("generated as `{name}`"),
            causes: templates
                .chain(patch)
                .chain(generated.inputs.iter().filter_map(input))
                .collect(),
            is_guess: generated.is_guess,
            is_foreign: false,
        };
        // Only a limit of the parser can keep it from reading what was just written.
        let manifest = self.files.keep(file, derivation).root().ok_or(Total::Template)?;
        Ok(App {
            has_final_fields: generated.has_final_fields && !self.patched.contains(&set.id),
            is_sure_to_exist: generated.is_sure_to_exist,
            ..App::read(set, manifest)
        })
    }

    fn record(&mut self, set: Object<'a>, problem: Problem) {
        let node = nearest(set, &problem.route);
        match problem.kind {
            ProblemKind::Unseen => {
                self.cannot_see(node, Obstacle::Generator, problem.message, problem.help)
            }
            ProblemKind::InvalidPattern => self.cannot_follow(node, Obstacle::Pattern),
            ProblemKind::TooLarge(total) => self.cut_short(node, limit(total)),
            _ => self.set_problems.push(SetProblem { set, node, problem }),
        }
    }
}

/// The node at `route`, or the last on the way there.
fn nearest<'a>(set: Object<'a>, route: &Route) -> FileNode<'a> {
    set.root.to(set.root.yaml.towards(&route.0))
}

fn limit(total: Total) -> Limit {
    match total {
        Total::Applications => Limit::Applications,
        Total::Bytes => Limit::Bytes,
        Total::Steps => Limit::Steps,
        Total::Template => Limit::Template,
    }
}

impl Surroundings for Walk<'_, '_> {
    fn clusters(&self) -> &Clusters {
        &self.controller.clusters
    }

    fn repository(&self, url: &str, revision: &str) -> Result<Repository<'_>, Unseen> {
        if self.is_this_tree(url, Some(revision)) {
            let prefix = self.origin.prefix.trim_matches('/');
            return Ok(Repository { files: Box::new(&self.files.tree), prefix, is_own: true });
        }
        let tools = self.tools.ok_or_else(|| Unseen {
            cause: "a generator reads another repository".to_owned(),
            remedy: "pass --download".to_owned(),
        })?;
        match tools.repository(url, revision) {
            Ok(checkout) => {
                Ok(Repository { files: Box::new(checkout.files), prefix: "", is_own: false })
            }
            Err(why) => Err(Unseen { cause: why.to_string(), remedy: why.remedy() }),
        }
    }

    fn has_new_globbing(&self) -> bool {
        let is_on = |line: &str| {
            line.contains(NEW_GLOBBING)
                && line.contains("true")
                && !line.trim_start().starts_with('#')
        };
        let turns_it_on =
            |file: &File| file.text.contains(NEW_GLOBBING) && file.text.lines().any(is_on);
        *self.controller.has_new_globbing.get_or_init(|| self.files.iter().any(turns_it_on))
    }

    fn spend(&self, total: Total, amount: usize) -> Result<(), Total> {
        self.budget.spend(limit(total), amount).map_err(|_| total)
    }
}
