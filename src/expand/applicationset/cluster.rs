//! The clusters that Argo CD knows, and the manifests that describe them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value as Json;

use super::selector::Labels;
use super::{entries, items, text};
use crate::{placeholder, yaml};

pub(super) const TYPE_LABEL: &str = "argocd.argoproj.io/secret-type";

#[derive(Clone, Debug, Default)]
pub struct Clusters {
    pub known: Vec<Cluster>,
    /// Whether there are no others. If there may be, a selector that matches none of these gets a
    /// placeholder.
    pub is_complete: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    pub name: String,
    pub server: String,
    pub project: String,
    pub labels: Labels,
    pub annotations: Labels,
    /// Whether it may have further labels and annotations. No selector is taken to need those.
    pub is_partial: bool,
    pub basis: Basis,
    /// Whether another manifest describes a cluster of this name differently, as for another Argo CD.
    pub is_disputed: bool,
}

/// What describes a cluster. Each overrules those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Basis {
    Assumed,
    #[default]
    Written,
    Rendered,
}

impl Clusters {
    pub fn add(&mut self, mut cluster: Cluster) {
        cluster.labels.insert(TYPE_LABEL.to_owned(), "cluster".to_owned());
        // Placeholders share their name, and are not the same cluster.
        let is_named = !placeholder::has_unknown(&cluster.name);
        let name = cluster.name.clone();
        let is_namesake = |known: &Cluster| is_named && known.name == name;
        self.known.retain(|known| !(is_namesake(known) && known.basis < cluster.basis));
        let is_same = |known: &Cluster| Cluster { is_disputed: false, ..known.clone() } == cluster;
        let overrules = |known: &Cluster| is_named && known.basis > cluster.basis;
        if self.known.iter().any(|known| known.name == name && (is_same(known) || overrules(known)))
        {
            return;
        }
        for namesake in self.known.iter_mut().filter(|known| is_namesake(known)) {
            (namesake.is_disputed, cluster.is_disputed) = (true, true);
        }
        self.known.push(cluster);
    }
}

impl Cluster {
    /// One of which only a name, or only some labels, are known.
    pub fn partial(name: Option<&str>, labels: Labels) -> Self {
        Self {
            name: name.map_or(placeholder::unknown("name"), str::to_owned),
            server: placeholder::unknown(&format!("{}.server", name.unwrap_or_default())),
            project: placeholder::unknown("project"),
            labels,
            is_partial: true,
            basis: Basis::Assumed,
            ..Self::default()
        }
    }

    /// From a cluster Secret, or from an ExternalSecret or a SealedSecret that makes one.
    pub fn of_manifest(manifest: &Json) -> Option<Self> {
        let (kind, target) = (text(&manifest["kind"]), &manifest["spec"]["target"]["template"]);
        let secret = match kind {
            "Secret" => manifest,
            "SealedSecret" => &manifest["spec"]["template"],
            "ExternalSecret" if target.is_object() => target,
            "ExternalSecret" => manifest,
            _ => return None,
        };
        if secret["metadata"]["labels"][TYPE_LABEL] != "cluster" {
            return None;
        }
        let own_name = text(&manifest["metadata"]["name"]);
        let field = |key: &str| {
            let written = match (kind, secret["data"][key].as_str()) {
                ("Secret", _) if secret["stringData"][key].is_string() => {
                    secret["stringData"][key].as_str().map(str::to_owned)
                }
                ("Secret", Some(encoded)) => {
                    STANDARD.decode(encoded.trim()).ok().and_then(|it| String::from_utf8(it).ok())
                }
                ("Secret", None) if key == "project" => Some(String::new()),
                (_, plain) => plain.map(str::to_owned),
            };
            known_or(written.as_deref(), &format!("{own_name}.{key}"))
        };
        Some(Self {
            name: field("name"),
            server: field("server"),
            project: field("project"),
            labels: labels(&secret["metadata"]["labels"]),
            annotations: labels(&secret["metadata"]["annotations"]),
            ..Self::default()
        })
    }

    /// From the argo-cd chart's `configs.clusterCredentials`, at any depth of `document`.
    pub fn in_chart_values(document: &Json) -> Vec<Self> {
        let of_entry = |name: &str, entry: &Json| Self {
            name: known_or(Some(name), "name"),
            server: known_or(entry["server"].as_str(), &format!("{name}.server")),
            project: text(&entry["project"]).to_owned(),
            labels: labels(&entry["labels"]),
            annotations: labels(&entry["annotations"]),
            ..Self::default()
        };
        let credentials = &document["configs"]["clusterCredentials"];
        // Older versions of the chart have a list.
        let listed = items(credentials).iter().map(|entry| of_entry(text(&entry["name"]), entry));
        let named = entries(credentials).map(|(name, entry)| of_entry(name, entry));
        let inline =
            document["helm"]["values"].as_str().and_then(|it| yaml::parse_embedded(it).ok());
        let inline = Vec::from_iter(inline.iter().flatten().map(yaml::Node::to_json));
        let inner = entries(document).map(|(_, it)| it).chain(items(document)).chain(&inline);
        listed.chain(named).chain(inner.flat_map(Self::in_chart_values)).collect()
    }
}

/// Text that a template, a script or a cipher stands in for is unknown.
fn known_or(text: Option<&str>, what: &str) -> String {
    let is_plain = |text: &&str| !placeholder::in_name(text) && !text.starts_with("ENC[");
    text.filter(is_plain).map_or_else(|| placeholder::unknown(what), str::to_owned)
}

fn labels(map: &Json) -> Labels {
    entries(map).map(|(key, value)| (key.clone(), known_or(value.as_str(), key))).collect()
}
