//! Which Providers and ProviderConfigs the manifests ask for.
//!
//! A managed resource says so itself. A Composition or a chart's template has to be searched for the
//! API groups that it names, since it may be written in any language.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::facts::FACTS;
use super::state::DesiredState;
use super::tracked::Tracked;
use crate::inventory::crossplane::{PACKAGE_GROUP, ProviderGroup};
use crate::inventory::{App, File, Identity, Inventory, Object};
use crate::yaml::Node;

const CONFIG_REF: &str = "providerConfigRef";

/// Something that is, or makes, managed resources.
#[derive(Default)]
pub struct Consumer<'a> {
    /// The managed resource, Composition or Configuration; for a template, its file.
    pub name: String,
    pub cluster: &'a str,
    /// Set for a Composition.
    pub composition: Option<(Identity<'a>, Object<'a>)>,
    pub requirements: Vec<Requirement<'a>>,
    /// Whether it may make resources that its text does not show.
    pub is_opaque: bool,
}

pub struct Requirement<'a> {
    /// The resource's API group.
    pub group: &'a str,
    pub config: ConfigChoice<'a>,
    /// The resource's manifest, unless it comes from a template.
    pub manifest: Option<Object<'a>>,
}

/// How a resource gets its ProviderConfig.
#[derive(Clone, Copy)]
pub enum ConfigChoice<'a> {
    /// `namespace` is the resource's, where that is known.
    Named { kind: Option<&'a str>, name: &'a str, namespace: Option<&'a str> },
    /// A patch or a template chooses it. Its text may contain the name.
    Computed { text: &'a str },
}

pub fn consumers<'a>(state: &DesiredState<'a>) -> Vec<Consumer<'a>> {
    let manifests = state.iter().filter_map(Consumer::of);
    let templates = state.apps().flat_map(|app| {
        templates_of(app, state.inventory).into_iter().map(move |file| Consumer {
            name: file.path.clone(),
            cluster: app.destination.cluster(),
            requirements: in_template(&file.text),
            ..Consumer::default()
        })
    });
    manifests.chain(templates).collect()
}

/// The files of an Application that only become manifests once they are filled in.
pub fn templates_of<'a>(app: &App<'a>, inventory: &Inventory<'a>) -> Vec<&'a File> {
    let files = app.sources.iter().flat_map(|source| {
        let chart = source.folder.iter().filter(|folder| inventory.files.chart(folder).is_some());
        let parts =
            chart.flat_map(|it| ["templates", "charts"].map(|part| crate::tree::join(it, part)));
        let chart_files = parts.flat_map(|part| inventory.files.under(&part));
        chart_files.chain(source.manifest_files.iter().copied())
    });
    files.filter(|file| file.is_template).collect()
}

impl<'a> Consumer<'a> {
    fn of(managed: &Tracked<'a>) -> Option<Self> {
        let Tracked { identity, object, is_patched, .. } = *managed;
        let mut consumer = Self::default();
        let requirements = &mut consumer.requirements;
        if object.is_composition() {
            let texts = object.root.yaml.get("spec").map(texts_in).unwrap_or_default();
            let is_patched_in = is_patched || texts.iter().any(|text| text.contains(CONFIG_REF));
            for base in object.composed() {
                requirements.push(of_manifest(base, None));
                requirements.extend(is_patched_in.then(|| of_patched(base)));
            }
            requirements.extend(programs_in(&object).flat_map(in_template));
            consumer.composition = Some((identity, object));
            consumer.is_opaque = has_opaque_step(&object);
        } else if object.is_managed_resource() {
            requirements.push(of_manifest(object, Some(identity.namespace)));
            // provider-kubernetes wraps any object, another managed resource too.
            let wrapped = object.root.at("spec.forProvider.manifest");
            let wrapped = wrapped.and_then(|it| Object::read(0, it));
            requirements.extend(wrapped.map(|inner| of_manifest(inner, inner.namespace)));
            requirements.extend(is_patched.then(|| of_patched(object)));
        } else if object.is(PACKAGE_GROUP, "Configuration") {
            consumer.is_opaque = true;
        } else {
            return None;
        }
        Some(Self { name: managed.to_string(), cluster: identity.cluster, ..consumer })
    }
}

/// `namespace` is the resource's, where that is known.
pub fn of_manifest<'a>(resource: Object<'a>, namespace: Option<&'a str>) -> Requirement<'a> {
    let config = ConfigChoice::Named {
        kind: resource.config_ref().map(|it| it.kind),
        name: resource.root.text_at("spec.providerConfigRef.name").unwrap_or("default"),
        namespace,
    };
    Requirement { group: resource.group, config, manifest: Some(resource) }
}

/// A patch may give a resource any config.
fn of_patched(resource: Object) -> Requirement {
    Requirement { config: ConfigChoice::Computed { text: "" }, ..of_manifest(resource, None) }
}

/// The templates and scripts in a Composition: any text of several words.
pub fn programs_in<'a>(composition: &Object<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let texts = composition.root.yaml.get("spec").map(texts_in).unwrap_or_default();
    texts.into_iter().filter(|text| text.contains(char::is_whitespace))
}

fn in_template(text: &str) -> Vec<Requirement<'_>> {
    let computed = text.contains(CONFIG_REF).then_some(ConfigChoice::Computed { text });
    let mut requirements = Vec::new();
    for document in text.split("\n---") {
        let default = ConfigChoice::Named { kind: None, name: "default", namespace: None };
        let default = (!document.contains(CONFIG_REF)).then_some(default);
        for group in groups_in(document) {
            let configs = default.into_iter().chain(computed);
            requirements.extend(configs.map(|config| Requirement {
                group,
                config,
                manifest: None,
            }));
        }
    }
    requirements
}

/// The group of everything in a text that looks like an `apiVersion`.
pub fn groups_in(text: &str) -> BTreeSet<&str> {
    static API_VERSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([a-z0-9-]+(?:\.[a-z0-9-]+)+)/(?:v\d|\{)").expect("the pattern is valid")
    });
    API_VERSION.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

/// Whether a step of the pipeline keeps its resources elsewhere, or computes their `apiVersion`.
fn has_opaque_step(composition: &Object) -> bool {
    static COMPUTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"apiVersion\W*[:=]\s*["']?[\w.-]*[{$]"#).expect("the pattern is valid")
    });
    composition.root.items_at("spec.pipeline").any(|step| {
        let function = step.text_at("functionRef.name").unwrap_or_default();
        let texts = step.yaml.get("input").map(texts_in).unwrap_or_default();
        let shows_resources = step.at("input.resources").is_some()
            || texts.iter().any(|it| it.contains("apiVersion"));
        !FACTS.functions_without_resources.iter().any(|known| function.ends_with(known))
            && (!shows_resources || texts.iter().any(|text| COMPUTED.is_match(text)))
    })
}

/// Every value below a node that is text.
pub fn texts_in(node: &Node) -> Vec<&str> {
    let children = node.entries().iter().map(|entry| &entry.value).chain(node.items());
    node.text().into_iter().chain(children.flat_map(texts_in)).collect()
}

impl Requirement<'_> {
    /// Whether the resource's kind comes from this package.
    pub fn needs_package(&self, provider: &Object) -> bool {
        let Some(package) = provider.package().filter(|_| provider.kind == "Provider") else {
            return false;
        };
        match (ProviderGroup::parse(self.group), package.family()) {
            (Some(group), Some((cloud, service))) => {
                cloud == group.provider && (service.is_none() || service == group.service)
            }
            (Some(group), None) => package.serves(&group),
            (None, _) => self.group.split('.').any(|it| package.name.ends_with(&format!("-{it}"))),
        }
    }

    /// Whether the resource can see ProviderConfigs of this group.
    pub fn can_use(&self, config_group: &str) -> bool {
        match ProviderGroup::parse(self.group) {
            Some(group) => group.config_group == config_group,
            None => self.group.ends_with(config_group),
        }
    }
}
