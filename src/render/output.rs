//! Collects the rendered files, and refuses two that would collide.

use std::collections::{BTreeMap, HashSet};

use minijinja::value::{Serde, merge_maps};
use minijinja::{Environment, Value};
use serde::Serialize;
use serde_json::json;

use super::{engine, template_folder};
use crate::catalog::{Component, TEMPLATE_SUFFIX, Version};
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::tree::{self, Tree};

#[derive(Default)]
pub struct Rendered {
    pub files: Tree,
    /// The write-once files, which are the user's after their first commit. Each is mapped to a path,
    /// its own or its folder's: if the user has anything there already, it is not written at all.
    pub write_once: BTreeMap<String, String>,
    /// The resources that were asked for. No later render knows of them.
    pub resources: Tree,
}

pub struct Output {
    engine: Environment<'static>,
    /// What every template may use.
    common: Value,
    rendered: Rendered,
    names: HashSet<(&'static str, String)>,
    /// The files that the spec's layout names, which may have several objects.
    shared_files: HashSet<String>,
}

impl Output {
    pub fn new(spec: &Spec) -> Self {
        let common = json!({
            "platform_name": spec.name.replace('.', "-"),
            "spec": spec.for_templates(),
            "repo": spec.repo,
            "argocd_namespace": spec.argocd.namespace(),
            "crossplane_namespace": spec.crossplane.namespace(),
            "namespaced": spec.crossplane.is_namespaced(),
        });
        Self {
            engine: engine::built_in(),
            common: Serde(common).into(),
            rendered: Rendered::default(),
            names: HashSet::new(),
            shared_files: spec
                .layout
                .values()
                .filter_map(|placement| placement.file.clone())
                .collect(),
        }
    }

    /// A template's text, to be part of a file.
    pub fn text(&self, template: &str, context: impl Serialize) -> Result<String> {
        let context = merge_maps([self.common.clone(), Serde(context).into()]);
        let template = self.engine.get_template(&format!("{template}{TEMPLATE_SUFFIX}"));
        template.and_then(|template| template.render(context)).map_err(|cause| {
            Error::environment(format!("a built-in template failed: {cause}")).hint(
                "this is a fault in planewright: please report it, with your planewright.yaml",
            )
        })
    }

    /// A Chart.yaml that only wraps `chart`, so that its pin and values are plain files in Git.
    pub fn wrapper_chart(
        &mut self,
        path: &str,
        name: &str,
        chart: &str,
        repo: &str,
        version: &Version,
    ) -> Result<()> {
        let dependency = json!({"name": chart, "repository": repo, "version": version});
        self.file(path, "apps/Chart.yaml", json!({"name": name, "dependency": dependency}))
    }

    /// What a component's templates write, by the path in its folder.
    pub fn component<K>(
        &self,
        component: &Component<K>,
        context: impl Serialize,
    ) -> Result<BTreeMap<String, String>> {
        let context = merge_maps([self.common.clone(), Serde(context).into()]);
        template_folder::render(&component.folder, &component.templates, &context)
    }

    pub fn file(&mut self, path: &str, template: &str, context: impl Serialize) -> Result<()> {
        let text = self.text(template, context)?;
        self.add(path, &text)
    }

    pub fn write_once(
        &mut self,
        path: &str,
        template: &str,
        context: impl Serialize,
    ) -> Result<()> {
        self.write_once_unless(path, path, template, context)
    }

    pub fn add_write_once(&mut self, path: &str, text: &str) -> Result<()> {
        self.rendered.write_once.insert(path.to_owned(), path.to_owned());
        self.add(path, text)
    }

    /// A write-once file that is left out if the user already has anything at `unless`.
    pub fn write_once_unless(
        &mut self,
        unless: &str,
        path: &str,
        template: &str,
        context: impl Serialize,
    ) -> Result<()> {
        self.rendered.write_once.insert(path.to_owned(), unless.to_owned());
        self.file(path, template, context)
    }

    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        if !tree::is_confined(path) {
            return Err(Error::input(format!("{path} lies outside the repository"))
                .hint("choose another path"));
        }
        if self.rendered.files.contains_key(path) && !self.shared_files.contains(path) {
            return Err(clash(format!("the file {path}")));
        }
        self.append(path, text);
        Ok(())
    }

    /// Adds a document to a file that may have others already.
    pub fn append(&mut self, path: &str, text: &str) {
        let earlier = self.rendered.files.get(path).map(|it| [it, &b"---\n"[..]].concat());
        let content = [&earlier.unwrap_or_default(), text.as_bytes()].concat();
        self.rendered.files.insert(path.to_owned(), content.into());
    }

    pub fn has(&self, kind: &'static str, name: &str) -> bool {
        self.names.contains(&(kind, name.to_owned()))
    }

    /// Reserves an object's name.
    pub fn claim(&mut self, kind: &'static str, name: &str) -> Result<()> {
        let is_new = self.names.insert((kind, name.to_owned()));
        if is_new { Ok(()) } else { Err(clash(format!("the {kind} `{name}`"))) }
    }

    pub fn finish(self) -> Rendered {
        self.rendered
    }
}

fn clash(what: String) -> Error {
    Error::input(format!("two parts of the platform would both be {what}"))
        .hint("rename the app, API, environment or template that causes it")
}
