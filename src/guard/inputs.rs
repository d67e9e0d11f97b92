//! An Application that stays, while Helm or kustomize gets something else to work with.
//!
//! Neither is run, so only a template that plainly makes a volume or a cloud resource can be followed.

use std::collections::HashSet;

use serde_json::Value;

use super::assessment::{Assessment, Cause, Risk, some_of};
use super::comparison::Comparison;
use super::demands::{groups_in, templates_of};
use super::facts::FACTS;
use super::holdings::{Holding, Holdings};
use crate::inventory::crossplane::ProviderGroup;
use crate::inventory::{App, Content, File, Source, Spot};
use crate::tree;

/// The fields of a kustomization that change its objects in ways that the inventory does not follow.
const PATCH_FIELDS: [&str; 7] = [
    "components",
    "patches",
    "patchesJson6902",
    "patchesStrategicMerge",
    "replacements",
    "transformers",
    "vars",
];

/// The `helm` options that count by the files that they name, or as a new installation.
const COMPARED_ELSEWHERE: [&str; 3] = ["ignoreMissingValueFiles", "releaseName", "valueFiles"];

impl<'a> Comparison<'a> {
    pub(super) fn judge_inputs(&self, found: &mut Assessment) {
        let (mut charts, mut upgraded) = (Vec::new(), Vec::new());
        for old in self.before.apps().filter(|app| (self.is_judged)(app)) {
            let Some(new) = self.after.app_named(&old.name) else { continue };
            let risks = [
                self.risk_of_patches(old, new),
                self.risk_of_options(old, new),
                self.risk_of_overrides(old, new),
            ];
            for risk in risks.into_iter().flatten() {
                found.add(format_args!("Application {}", old.name), old.object.path(), risk);
            }
            if self.before.obstacle(old).is_none() {
                continue;
            }
            if self.before.chart_inputs(old) != self.after.chart_inputs(new) {
                charts.push(&old.name);
                self.find_lost_templates(old, new, found);
            } else if self.before.versions(old) != self.after.versions(new) {
                upgraded.push(&old.name);
            }
        }
        found.warnings.extend(some_of(upgraded).map(|apps| {
            format!(
                "{apps} would get another version of a chart or base, which planewright cannot see \
                 inside: check its release notes for volumes that are dropped or renamed"
            )
        }));
        found.warnings.extend(some_of(charts).map(|apps| {
            format!(
                "{apps} would get other values, options or templates, or another chart repository. planewright \
                 cannot see inside charts: make sure that no volume is dropped or renamed"
            )
        }));
    }

    fn risk_of_patches(&self, old: &'a App<'a>, new: &'a App<'a>) -> Option<Risk> {
        let patched =
            self.before.of_app(old).chain(self.after.of_app(new)).filter(|it| it.is_patched);
        let valuables = some_of(patched.filter(|it| self.before.is_valuable(it)))?;
        (self.before.patches(old) != self.after.patches(new)).then(|| {
            Risk::Possible(format!(
                "would patch {valuables} otherwise. planewright does not run kustomize: make sure \
                 that no name, region or account changes"
            ))
        })
    }

    /// Kustomize's options that patch without a patch. An annotation can name a resource in the
    /// cloud, or have Argo CD recreate an object.
    fn risk_of_options(&self, old: &'a App<'a>, new: &'a App<'a>) -> Option<Risk> {
        let risk_of = |option: &str, is_at_risk: &dyn Fn(&Holding<'a>) -> bool| {
            let at_risk = some_of(self.before.of_app(old).filter(|it| is_at_risk(it)))?;
            let had = self.before.kustomize_inputs(old).values_of(&[option]);
            (had != self.after.kustomize_inputs(new).values_of(&[option])).then(|| {
                Risk::Possible(format!(
                    "would apply other {option} to {at_risk}. planewright does not run kustomize: \
                     make sure that nothing is deleted or created anew"
                ))
            })
        };
        risk_of("commonAnnotations", &|it| self.before.is_valuable(it))
            .or_else(|| risk_of("replicas", &Holding::loses_volumes_when_scaled))
    }

    fn risk_of_overrides(&self, old: &App<'a>, new: &App<'a>) -> Option<Risk> {
        let reason = "would get other overrides from its folder's .argocd-source files. \
                      planewright does not apply them: make sure that nothing is dropped or renamed";
        (self.before.source_overrides(old) != self.after.source_overrides(new))
            .then(|| Risk::Possible(reason.to_owned()))
    }

    fn find_lost_templates(&self, old: &App<'a>, new: &App<'a>, found: &mut Assessment) {
        let templates = templates_of(new, self.after.inventory).into_iter();
        let templated = templates.flat_map(valuable_kinds).map(|(_, kind)| kind);
        let mut kept: Vec<&str> =
            templated.chain(new.holds.iter().map(|it| it.object.kind)).collect();
        for template in templates_of(old, self.before.inventory) {
            for (cause, kind) in valuable_kinds(template) {
                if let Some(place) = kept.iter().position(|it| *it == kind) {
                    kept.swap_remove(place);
                } else if old.prunes() {
                    let risk =
                        Risk::Certain(cause, format!("would prune the {kind} of this template"));
                    found.add(format_args!("Application {}", old.name), &template.path, risk);
                }
            }
        }
    }
}

/// The kind of each cloud resource and volume that a template plainly makes.
pub fn valuable_kinds(template: &File) -> impl Iterator<Item = (Cause, &str)> {
    template.text.split("\n---").filter_map(|document| {
        let field = |name| document.lines().find_map(|line| line.strip_prefix(name));
        let kind = field("kind:")?.split_whitespace().next()?.trim_matches(['"', '\'']);
        let group = groups_in(field("apiVersion:")?).pop_first().unwrap_or_default();
        if ProviderGroup::parse(group).is_some() || FACTS.is_cloud_group(group) {
            return Some((Cause::Removal, kind));
        }
        FACTS.is_volume(group, kind).then_some((Cause::Volume, kind))
    })
}

impl<'a> Holdings<'a> {
    /// All that decides what an Application's charts make, but for their versions and their folders.
    fn chart_inputs(&self, app: &App<'a>) -> Vec<Value> {
        let of_source = |source: &Source<'a>| {
            let chart =
                source.folder.as_deref().and_then(|folder| self.inventory.files.chart(folder));
            let dependencies = chart.into_iter().flat_map(|chart| chart.items_at("dependencies"));
            let without_version = |dependency: Spot| {
                let settings = dependency.node.entries().iter().filter(|it| it.name() != "version");
                settings.map(|it| (it.name(), it.value.to_json())).collect::<Value>()
            };
            let options = source.spot.node.get("helm").map_or(&[][..], |helm| helm.entries());
            let options = options.iter().filter(|it| !COMPARED_ELSEWHERE.contains(&it.name()));
            let inline = options.map(|it| source.spot.to(&it.value));
            let values = source.value_files.iter().flat_map(|file| file.roots());
            // Templates often name their objects after the chart.
            let name = chart.and_then(|chart| chart.at("name"));
            let settings = values.chain(inline).chain(name).map(|it| it.node.to_json());
            let ignored = source
                .folder
                .as_deref()
                .and_then(|folder| self.snapshot.files.get(&tree::join(folder, ".helmignore")));
            let ignored = ignored.map(|rules| Value::from(String::from_utf8_lossy(rules)));
            dependencies.map(without_version).chain(settings).chain(ignored).collect::<Vec<_>>()
        };
        let charts = app.sources.iter().filter(|source| source.content == Content::Helm);
        let templates = templates_of(app, self.inventory).into_iter();
        charts.flat_map(of_source).chain(templates.map(|file| file.text.as_str().into())).collect()
    }

    fn versions(&self, app: &App<'a>) -> Vec<&'a str> {
        self.inventory.pins_of(app).iter().map(|pin| pin.version).collect()
    }

    /// Argo CD merges these files of a source's folder into the source: the one for all
    /// Applications, and then the one for this.
    fn source_overrides(&self, app: &App<'a>) -> Vec<Value> {
        let names = [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", app.name)];
        let folders = app.sources.iter().filter_map(|source| source.folder.as_deref());
        let paths = folders.flat_map(|folder| names.iter().map(|name| tree::join(folder, name)));
        let overrides = paths.filter_map(|path| self.inventory.files.get(&path)?.root());
        overrides.map(|it| it.node.to_json()).collect()
    }

    fn patches(&self, app: &App<'a>) -> Vec<Value> {
        let inputs = self.kustomize_inputs(app);
        let from_files = inputs.patches.iter().map(|it| it.node.to_json());
        inputs.values_of(&PATCH_FIELDS).into_iter().chain(from_files).collect()
    }

    fn kustomize_inputs(&self, app: &App<'a>) -> KustomizeInputs<'a> {
        let mut options: Vec<_> =
            app.sources.iter().filter_map(|it| it.spot.at("kustomize")).collect();
        let mut open: Vec<&str> =
            app.sources.iter().filter_map(|it| it.folder.as_deref()).collect();
        let (mut seen, mut patches) = (HashSet::new(), Vec::new());
        while let Some(folder) = open.pop() {
            let Some(build) = self.inventory.builds.get(folder).filter(|_| seen.insert(folder))
            else {
                continue;
            };
            let Some((kustomization, inputs)) = build.inputs.split_first() else { continue };
            options.extend(kustomization.root());
            let resources: HashSet<&str> =
                build.objects.iter().map(|it| it.object.path()).collect();
            let is_patch = |file: &&&File| !resources.contains(file.path.as_str());
            patches.extend(inputs.iter().filter(is_patch).flat_map(|file| file.roots()));
            open.extend(&build.bases);
        }
        KustomizeInputs { options, patches }
    }
}

/// What an Application gives to kustomize, beside the resources.
struct KustomizeInputs<'a> {
    /// Its own `kustomize` blocks, and its kustomizations at any depth.
    options: Vec<Spot<'a>>,
    /// The documents of the patch files that these list.
    patches: Vec<Spot<'a>>,
}

impl KustomizeInputs<'_> {
    fn values_of(&self, fields: &[&str]) -> Vec<Value> {
        let values =
            self.options.iter().flat_map(|it| fields.iter().filter_map(|field| it.at(field)));
        values.map(|it| it.node.to_json()).collect()
    }
}
