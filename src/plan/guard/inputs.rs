//! An Application that stays, while Helm, kustomize or a plugin gets something else to work with.
//!
//! None of them is run. So any difference in a source, or in a file that it can read, gets a warning,
//! unless `facts.yaml` lists it as harmless.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::assessment::{Assessment, Cause, Risk};
use crate::expand::tools::override_paths;
use crate::inventory::crossplane::ProviderGroup;
use crate::inventory::{App, Content, File, Source};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::fields;
use crate::plan::itemised::drop_default_exclusions;
use crate::plan::requirements::{groups_in, templates_of};
use crate::plan::source_files::{self, SourceRoot};
use crate::plan::state::DesiredState;
use crate::text::some_of;
use crate::{placeholder, yaml};

/// What differs in the files that two sources read, by whether all that they make is listed.
pub type KnownChanges = HashMap<([Option<SourceRoot>; 2], bool), Vec<String>>;

impl<'a> Comparison<'a> {
    /// What differs between the inputs of an Application before and after the change.
    fn changed_inputs(&self, apps: [&App<'a>; 2], known: &mut KnownChanges) -> Vec<String> {
        let is_listed = apps.iter().all(|app| app.has_all_objects && app.has_final_fields);
        let lists = &FACTS.harmless_fields;
        let mut harmless = vec![&lists.inputs];
        harmless.extend(is_listed.then_some(&lists.listed_inputs));

        let mut changes = Vec::new();
        let sides = [(&self.before, apps[0]), (&self.after, apps[1])];
        for index in 0..apps[0].sources.len().max(apps[1].sources.len()) {
            // A source that one side lacks counts as empty there.
            let [old, new] = sides.map(|(state, app)| {
                app.sources.get(index).map_or(json!({}), |it| state.settings(app, it))
            });
            changes.extend(fields::changes(&old, &new, &harmless));
            let roots =
                sides.map(|(state, app)| Some(SourceRoot::of(app.sources.get(index)?, state)));
            let in_files = known.entry((roots, is_listed)).or_insert_with_key(|([old, new], _)| {
                let [old, new] = [(old, &self.before), (new, &self.after)].map(|(root, state)| {
                    root.as_ref().map_or(json!({}), |it| source_files::contents(it, state))
                });
                fields::changes(&old, &new, &harmless)
            });
            changes.extend_from_slice(in_files);
        }
        changes
    }

    /// Whether a tool would get anything else to work with, be it only another version.
    pub fn has_other_inputs(&self, [old, new]: [&App<'a>; 2], known: &mut KnownChanges) -> bool {
        let settings = |app: &App| {
            let of_source = |it: &Source| (it.node.yaml.to_json(), values_of(it));
            Vec::from_iter(app.sources.iter().map(of_source))
        };
        settings(old) != settings(new)
            || self.before.versions(old) != self.after.versions(new)
            || self.before.source_overrides(old) != self.after.source_overrides(new)
            || !self.changed_inputs([old, new], known).is_empty()
    }

    pub fn judge_inputs(&self, found: &mut Assessment) {
        let mut known = KnownChanges::new();
        let (mut unseen, mut upgraded) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (old, new) in self.kept_apps().filter(|(old, _)| (self.is_judged)(old)) {
            let mut report = |risk| found.add_app(old, old.object.path(), risk);
            self.risk_of_overrides(old, new).into_iter().for_each(&mut report);
            self.risk_of_old_chart(old, new).into_iter().for_each(&mut report);

            let blind_spot = self.before.blind_spot(old).or_else(|| self.after.blind_spot(new));
            let is_built = |it: &Source| matches!(it.content, Content::Helm | Content::Kustomize);
            let is_built = old.sources.iter().chain(&new.sources).any(is_built);
            if blind_spot.is_none() && !(is_built && self.before.has_much_to_lose(old)) {
                continue;
            }
            match (some_of(self.changed_inputs([old, new], &mut known)), blind_spot) {
                (Some(_), Some(blind_spot)) => {
                    unseen.entry(blind_spot).or_default().push(&old.name);
                    self.find_lost_templates(old, new, found);
                }
                (Some(changes), None) => report(Risk::Possible(format!(
                    "would get other values, options or patches ({changes}). planewright runs neither \
                     Helm nor kustomize: make sure that nothing is dropped, renamed or sent elsewhere"
                ))),
                (None, Some(_)) if self.before.versions(old) != self.after.versions(new) => {
                    upgraded.push(&old.name);
                }
                (None, _) => {}
            }
        }
        let reason = "would get another version of a chart or base, which planewright cannot see \
                      inside: check its release notes for volumes that are dropped or renamed";
        found.warn_of(upgraded, reason);
        for (blind_spot, apps) in unseen {
            let reason = format!(
                "would get other values, options, files or sources. planewright cannot see inside \
                 {blind_spot}: make sure that no resource or volume is dropped or renamed"
            );
            found.warn_of(apps, &reason);
        }
    }

    /// An Application may sync a commit before its parent has given it that commit's folder.
    fn risk_of_old_chart(&self, old: &App<'a>, new: &App<'a>) -> Option<Risk> {
        let is_left =
            |folder: &&str| new.sources.iter().all(|it| it.folder.as_deref() != Some(folder));
        let is_changed = |folder: &&str| {
            let [was, is] = [&self.before, &self.after].map(|it| {
                Some(it.inventory.files.chart(folder)?.at("dependencies")?.yaml.to_json())
            });
            is.is_some() && was != is
        };
        let folders = old.sources.iter().filter_map(|source| source.folder.as_deref());
        let folder = folders.filter(is_left).find(is_changed).filter(|_| old.is_automated())?;
        Some(Risk::Possible(format!(
            "may sync the changed chart in {folder} before it gets its new folder: \
             push the move first, and change that chart once it has synced"
        )))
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
            templated.chain(new.objects.iter().map(|it| it.object.kind)).collect();
        for template in templates_of(old, self.before.inventory) {
            for (cause, kind) in valuable_kinds(template) {
                if let Some(place) = kept.iter().position(|it| *it == kind) {
                    kept.swap_remove(place);
                } else if old.prunes() {
                    let reason = format!("would prune the {kind} of this template");
                    found.add_app(old, &template.path, Risk::Certain(cause, reason));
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

impl<'a> DesiredState<'a> {
    /// A source's settings, without the paths of files whose content is compared instead.
    fn settings(&self, app: &App<'a>, source: &Source<'a>) -> Value {
        let Value::Object(mut options) = self.without_pins(source.node.yaml) else {
            return source.node.yaml.to_json();
        };
        // Another branch or address of this repository is judged apart.
        if source.url.as_deref().is_some_and(|url| self.origin.is_this_repository(url)) {
            options.retain(|key, _| key != "repoURL" && key != "targetRevision");
        }
        if source.folder.as_ref().is_some_and(|folder| !self.snapshot.has_unread(folder)) {
            options.remove("path");
        }
        if let Some(Value::Object(helm)) = options.get_mut("helm") {
            helm.remove("values");
            helm.remove("valuesObject");
            let is_here = |path: &str| source.folder.is_some() && !path.contains(['$', ':']);
            if source.value_paths.iter().all(|path| is_here(path)) {
                helm.retain(|key, _| key != "valueFiles" && key != "ignoreMissingValueFiles");
            }
        }
        options.retain(|key, value| key != "helm" || *value != json!({}));

        let (options, values) = (Value::from(options), values_of(source));
        let has_placeholder = |value: &Value| placeholder::is_templated(&value.to_string());
        let is_filled_in =
            app.is_generated() && [&options, &values].into_iter().any(has_placeholder);
        let mut settings = json!({"source": options, "values": values});
        if is_filled_in || !app.has_final_fields {
            for field in ["generators", "templatePatch"] {
                let written = app.object.root.at("spec").and_then(|spec| spec.get(field));
                settings[field] = written.map(|it| it.yaml.to_json()).into();
            }
        }
        settings
    }

    fn versions(&self, app: &App<'a>) -> Vec<&'a str> {
        self.inventory.pins_of(app).iter().map(|pin| pin.version).collect()
    }

    /// Argo CD merges these files of a source's folder into the source: the one for all
    /// Applications, and then the one for this.
    fn source_overrides(&self, app: &App<'a>) -> Vec<Value> {
        let folders = app.sources.iter().filter_map(|source| source.folder.as_deref());
        let paths = folders.flat_map(|folder| override_paths(folder, &app.name));
        let overrides = paths.filter_map(|path| self.inventory.files.get(&path)?.root());
        overrides.map(|it| it.yaml.to_json()).collect()
    }
}

/// The values that Helm lays over one another, below the name of the chart that they are for.
fn values_of(source: &Source) -> Value {
    let in_files = source.value_files.iter().flat_map(|file| match source_files::is_data(file) {
        true => file.roots().map(|root| root.yaml.to_json()).collect(),
        false => vec![json!({file.name(): file.text})],
    });
    let in_text = source.node.text_at("helm.values").map(|text| match yaml::parse_embedded(text) {
        Ok(documents) if !text.contains("{{") => {
            documents.iter().map(yaml::Node::to_json).collect()
        }
        _ => vec![json!({"values": text})],
    });
    // Argo CD takes `valuesObject` in place of `values`.
    let inline = source.node.at("helm.valuesObject").map(|it| vec![it.yaml.to_json()]).or(in_text);
    let mut values = json!({});
    for layer in in_files.chain(inline.into_iter().flatten()).filter(|it| !it.is_null()) {
        lay_over(&mut values, layer);
    }
    if let Some(chart) = source.chart.as_deref() {
        values = json!({chart: values});
    }
    drop_default_exclusions(values.pointer_mut("/argo-cd/configs/cm"));
    values
}

fn lay_over(below: &mut Value, above: Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            for (key, value) in above {
                lay_over(below.entry(key).or_insert(Value::Null), value);
            }
        }
        (below, above) => *below = above,
    }
}
