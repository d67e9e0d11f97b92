//! Which Providers and ProviderConfigs the manifests ask for.
//!
//! A managed resource says so itself. A Composition or a chart's template has to be searched for the
//! API groups that it names, since it may be written in any language.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::facts::FACTS;
use super::holdings::{Holding, Holdings};
use crate::inventory::crossplane::{PACKAGE_GROUP, ProviderGroup};
use crate::inventory::{App, File, Identity, Inventory, Object};
use crate::yaml::Node;

const CONFIG_REF: &str = "providerConfigRef";

/// Something that is, or makes, managed resources.
pub struct Consumer<'a> {
    /// The managed resource, Composition or Configuration; for a template, its file.
    pub name: String,
    pub cluster: &'a str,
    /// Set for a Composition.
    pub composition: Option<(Identity<'a>, Object<'a>)>,
    pub demands: Vec<Demand<'a>>,
    /// Whether it may make resources that its text does not show.
    pub is_opaque: bool,
}

pub struct Demand<'a> {
    /// The resource's API group.
    pub group: &'a str,
    pub config: Config<'a>,
    /// The resource's manifest, where it is spelt out.
    pub manifest: Option<Object<'a>>,
}

/// How a resource comes by its ProviderConfig.
pub enum Config<'a> {
    /// `namespace` is the resource's, where that is known.
    Named { kind: Option<&'a str>, name: &'a str, namespace: Option<&'a str> },
    /// A patch or a template chooses it. Its text may hold the name.
    Computed { text: &'a str },
}

pub fn consumers<'a>(holdings: &Holdings<'a>) -> Vec<Consumer<'a>> {
    let manifests = holdings.iter().filter_map(|holding| match holding.object {
        object if object.is_composition() => Some(of_composition(holding)),
        object if object.is_managed_resource() => Some(of_resource(holding)),
        object if object.is(PACKAGE_GROUP, "Configuration") => Some(Consumer {
            name: holding.to_string(),
            cluster: holding.identity.cluster,
            composition: None,
            demands: Vec::new(),
            is_opaque: true,
        }),
        _ => None,
    });
    let templates = holdings.apps().flat_map(|app| {
        templates_of(app, holdings.inventory).into_iter().map(move |file| Consumer {
            name: file.path.clone(),
            cluster: app.destination.cluster(),
            composition: None,
            demands: in_template(&file.text),
            is_opaque: false,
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

fn of_resource<'a>(holding: &Holding<'a>) -> Consumer<'a> {
    let object = holding.object;
    let mut demands = vec![spelt_out(object, Some(holding.identity.namespace))];
    // provider-kubernetes wraps any object, another managed resource too.
    let wrapped = object.root.at("spec.forProvider.manifest").and_then(|it| Object::read(0, it));
    demands.extend(wrapped.map(|inner| spelt_out(inner, inner.namespace)));
    if holding.is_patched {
        let config = Config::Computed { text: "" };
        demands.push(Demand { group: object.group, config, manifest: Some(object) });
    }
    let (name, cluster) = (holding.to_string(), holding.identity.cluster);
    Consumer { name, cluster, composition: None, demands, is_opaque: false }
}

fn of_composition<'a>(holding: &Holding<'a>) -> Consumer<'a> {
    let object = holding.object;
    let texts = object.root.yaml.get("spec").map(texts_in).unwrap_or_default();
    let is_patched_in = holding.is_patched || texts.iter().any(|text| text.contains(CONFIG_REF));
    let mut demands = Vec::new();
    for base in object.composed() {
        demands.push(spelt_out(base, None));
        if is_patched_in {
            let config = Config::Computed { text: "" };
            demands.push(Demand { group: base.group, config, manifest: Some(base) });
        }
    }
    demands.extend(programs_in(&object).flat_map(in_template));
    Consumer {
        name: holding.to_string(),
        cluster: holding.identity.cluster,
        composition: Some((holding.identity, object)),
        demands,
        is_opaque: has_opaque_step(&object),
    }
}

/// `namespace` is the resource's, where that is known.
pub fn spelt_out<'a>(resource: Object<'a>, namespace: Option<&'a str>) -> Demand<'a> {
    let config = Config::Named {
        kind: resource.config_ref().map(|it| it.kind),
        name: resource.root.text_at("spec.providerConfigRef.name").unwrap_or("default"),
        namespace,
    };
    Demand { group: resource.group, config, manifest: Some(resource) }
}

/// The templates and scripts in a Composition: any text of several words.
pub fn programs_in<'a>(composition: &Object<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let texts = composition.root.yaml.get("spec").map(texts_in).unwrap_or_default();
    texts.into_iter().filter(|text| text.contains(char::is_whitespace))
}

fn in_template(text: &str) -> Vec<Demand<'_>> {
    let mut demands = Vec::new();
    for document in text.split("\n---") {
        for group in groups_in(document) {
            if !document.contains(CONFIG_REF) {
                let config = Config::Named { kind: None, name: "default", namespace: None };
                demands.push(Demand { group, config, manifest: None });
            }
            if text.contains(CONFIG_REF) {
                demands.push(Demand { group, config: Config::Computed { text }, manifest: None });
            }
        }
    }
    demands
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

impl Demand<'_> {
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
