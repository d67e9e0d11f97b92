//! From a template and one set of parameters to an Application.

use serde_json::{Value as Json, json};

use super::language::Scope;
use super::parameters::{Input, Parameters, weight};
use super::problem::Problem;
use super::{Run, Total, Unseen, entries, items};
use crate::placeholder;
use crate::yaml::{self, Route};

pub const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

#[derive(Debug)]
pub struct Application {
    pub manifest: Json,
    /// The set's template, and before it the generator's if that has one.
    pub templates: Vec<Route>,
    pub inputs: Vec<Input>,
    /// Whether it is not one that stands in for whatever a generator may yield.
    pub is_sure_to_exist: bool,
    /// Whether no Application may have these values, since a selector or a merge is undecided.
    pub is_guess: bool,
    /// Whether the patch has been applied, or cannot bear on more than labels and annotations.
    pub has_final_fields: bool,
}

/// What the Applications of one generator are made from.
pub(super) struct Template {
    /// The strongest last. Each is filled in where it is written, so that a problem has its place.
    layers: Vec<Layer>,
    namespace: Option<String>,
}

struct Layer {
    route: Route,
    fields: Json,
}

impl Run<'_> {
    pub(super) fn template_of(
        &self,
        generator: &Json,
        route: &Route,
        namespace: Option<&str>,
        count: usize,
    ) -> Result<Template, Total> {
        let base =
            Layer { route: Route::dotted("spec.template"), fields: self.spec["template"].clone() };
        let mut layers = vec![base];
        if let Some((kind, body)) = entries(generator).find(|(_, it)| it["template"].is_object()) {
            let mut fields = body["template"].clone();
            divide(&mut layers[0].fields, &mut fields);
            layers.push(Layer { route: route.key(kind).key("template"), fields });
        }
        let size: usize = layers.iter().map(|layer| weight(&layer.fields)).sum();
        // For all of them at once, so that too many are refused before any is made.
        self.surroundings.spend(Total::Bytes, count.max(1).saturating_mul(size))?;
        Ok(Template { layers, namespace: namespace.map(str::to_owned) })
    }

    pub(super) fn application(
        &mut self,
        template: &Template,
        parameters: &Parameters,
    ) -> Result<Application, Total> {
        let scope = Scope::new(parameters);
        let mut manifest =
            json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {}});
        for Layer { route, fields } in &template.layers {
            // Without any parameter, Argo CD takes the template as it is.
            let filled = match parameters.is_empty() {
                true => fields.clone(),
                false => self.fill_all(fields, &scope, &mut route.clone())?,
            };
            let parts = entries(&filled)
                .filter(|(key, it)| matches!(&***key, "metadata" | "spec") && it.is_object());
            parts.for_each(|(key, part)| apply(&mut manifest[key], part));
        }
        let preserves = self.spec["syncPolicy"]["preserveResourcesOnDeletion"] == true;
        if !preserves
            && !parameters.is_empty()
            && items(&manifest["metadata"]["finalizers"]).is_empty()
        {
            manifest["metadata"]["finalizers"] = json!([FINALIZER]);
        }
        let has_final_fields = self.patch(&mut manifest, &scope)?;
        if let Some(Json::Object(metadata)) = manifest.get_mut("metadata") {
            metadata.shift_remove("namespace");
            metadata
                .extend(template.namespace.clone().map(|it| ("namespace".to_owned(), it.into())));
        }
        Ok(Application {
            manifest,
            templates: template.layers.iter().rev().map(|layer| layer.route.clone()).collect(),
            inputs: parameters.inputs.clone(),
            is_sure_to_exist: parameters.is_sure_to_exist,
            is_guess: parameters.is_guess,
            has_final_fields,
        })
    }

    /// Returns whether the Application's fields are final.
    fn patch(&mut self, manifest: &mut Json, scope: &Scope) -> Result<bool, Total> {
        let Some(written) = self.spec["templatePatch"].as_str() else { return Ok(true) };
        let route = Route::dotted("spec.templatePatch");
        let patch = match self.fill(written, scope, &route)? {
            Some(text) => self.read_patch(&text, &route, scope.parameters)?,
            None => None,
        };
        let Some(mut patch) = patch else {
            let is_telling = |line: &str| {
                ["spec:", "finalizers:", "name:"]
                    .iter()
                    .any(|key| line.trim_start().starts_with(key))
            };
            return Ok(written.contains("metadata:") && !written.lines().any(is_telling));
        };
        self.surroundings.spend(Total::Bytes, weight(&patch))?;
        // No patch can move an Application to another project.
        if let Some(Json::Object(spec)) = patch.get_mut("spec") {
            spec.shift_remove("project");
        }
        if let Some(Json::Array(added)) = patch.pointer_mut("/metadata/finalizers") {
            let kept =
                items(&manifest["metadata"]["finalizers"]).iter().filter(|it| !added.contains(it));
            added.extend(kept.cloned().collect::<Vec<_>>());
        }
        apply(manifest, &patch);
        Ok(true)
    }

    fn read_patch(
        &mut self,
        text: &str,
        route: &Route,
        parameters: &Parameters,
    ) -> Result<Option<Json>, Total> {
        self.surroundings.spend(Total::Steps, text.len() / 8)?;
        let patch = yaml::parse_embedded(text).map(|it| it.first().map(yaml::Node::to_json));
        let (reason, is_limit) = match patch {
            Ok(None | Some(Json::Null)) => return Ok(Some(json!({}))),
            Ok(Some(patch @ Json::Object(_))) => {
                let is_map = |key: &str| patch[key].is_object() || patch[key].is_null();
                if is_map("metadata") && is_map("spec") {
                    return Ok(Some(patch));
                }
                ("its `metadata` or its `spec` is no map".to_owned(), false)
            }
            Ok(_) => ("it is no map".to_owned(), false),
            Err(error) => (error.message, error.is_limit),
        };
        let message = format!("the patch is not valid once it is filled in: {reason}");
        self.problems.add(if is_limit || placeholder::has_unknown(text) {
            let remedy = "pass --clusters if a cluster gives its values".to_owned();
            Problem::unseen(
                route,
                Unseen { cause: "the patch cannot be worked out".into(), remedy },
            )
        } else {
            let help = "check its indentation, and the `-` in each `{{-` and `-}}`";
            Problem { is_certain: !parameters.is_guess, ..Problem::failure(route, message, help) }
        });
        Ok(None)
    }
}

/// Leaves each field in one of two templates: the generator's own, unless it is empty there.
fn divide(base: &mut Json, own: &mut Json) {
    let (Json::Object(base), Json::Object(own)) = (base, own) else { return };
    own.retain(|key, value| {
        if value.is_null() || *value == "" || *value == false || *value == json!([]) {
            return false;
        }
        match base.get_mut(key) {
            Some(inner) if inner.is_object() && value.is_object() && key != "valuesObject" => {
                divide(inner, value);
            }
            _ => drop(base.shift_remove(key)),
        }
        true
    });
}

/// A strategic merge patch. An Application's spec has no list that merges.
fn apply(target: &mut Json, patch: &Json) {
    let Json::Object(changes) = patch else { return *target = patch.clone() };
    if !target.is_object() || changes.contains_key("$patch") && patch["$patch"] != "merge" {
        *target = json!({});
    }
    for (key, change) in
        changes.iter().filter(|(key, _)| *key != "$patch" && patch["$patch"] != "delete")
    {
        match target {
            Json::Object(map) if change.is_null() => drop(map.shift_remove(key)),
            _ => apply(&mut target[key], change),
        }
    }
}
