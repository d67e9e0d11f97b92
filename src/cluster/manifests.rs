//! Builds Argo CD's install folder into the manifests to apply.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Blueprint;
use super::install::{Install, Tool};
use crate::catalog::Version;
use crate::error::{Error, Result};
use crate::process::Call;
use crate::yaml;

/// What an install gives.
pub struct Manifests {
    pub text: String,
    /// The content of `argocd-cm`.
    pub settings: BTreeMap<String, String>,
    /// Whether an object names a namespace other than Argo CD's.
    pub has_other_namespaces: bool,
}

impl Install {
    /// The commands that make the manifests. The last one prints them.
    pub fn calls(&self, blueprint: &Blueprint, kubernetes: Option<&Version>) -> Vec<Call> {
        let folder = blueprint.path(&self.folder);
        match &self.tool {
            Tool::Kustomize => vec![Call::new("kubectl").args(["kustomize", &folder])],
            Tool::Plain { .. } => Vec::new(),
            Tool::Helm { release, value_files } => {
                let template = Call::new("helm")
                    .args(["template", release, &folder, "--include-crds", "--skip-tests"])
                    .args([format!("--namespace={}", blueprint.namespace())])
                    .args(value_files.iter().map(|it| format!("--values={}", blueprint.path(it))))
                    .args(kubernetes.map(|version| format!("--kube-version={version}")));
                vec![Call::new("helm").args(["dependency", "update", &folder]), template]
            }
        }
    }

    pub fn build(&self, blueprint: &Blueprint, kubernetes: &Version) -> Result<Manifests> {
        let mut text =
            if let Tool::Plain { stream } = &self.tool { stream.clone() } else { String::new() };
        for call in self.calls(blueprint, Some(kubernetes)) {
            let hint = format!("see that this machine reaches what {} names", self.folder);
            text = call.run().map_err(|it| if it.hint.is_some() { it } else { it.hint(hint) })?;
        }
        Manifests::read(text, blueprint.namespace()).map_err(|cause| {
            Error::input(format!("{} gives what is not a manifest: {cause}", self.folder))
                .hint("see that every document in it is a Kubernetes object")
        })
    }
}

impl Manifests {
    fn read(text: String, namespace: &str) -> Result<Self, String> {
        let (mut settings, mut has_other_namespaces) = (BTreeMap::new(), false);
        for document in yaml::parse(&text).map_err(|error| error.message)? {
            let manifest: Manifest = yaml::deserialize(&document).map_err(|it| it.to_string())?;
            let Manifest { kind, metadata, data } = manifest;
            has_other_namespaces |= metadata.namespace.is_some_and(|named| named != namespace);
            if kind == "ConfigMap" && metadata.name == "argocd-cm" {
                settings = data;
            }
        }
        Ok(Self { text, settings, has_other_namespaces })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    kind: String,
    metadata: Metadata,
    data: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    name: String,
    namespace: Option<String>,
}
