//! An Application's source, with the fields that bear on what it renders.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::download::Remote;
use super::{Checkout, Tool, Unavailable};
use crate::{tree, yaml};

pub const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// For the commit that is being synced, so that an output does not change with every commit.
const STAND_IN_REVISION: &str = "abcdef0123456789abcdef0123456789abcdef01";

/// One source of one Application, and what Argo CD tells the tools besides.
pub struct Request<'a> {
    pub application: &'a str,
    pub project: &'a str,
    /// The destination's.
    pub namespace: &'a str,
    pub source: Source,
    /// The Application's sources that have a `ref`.
    pub references: Vec<Source>,
    /// Each `group/version` and `group/version/Kind` that the cluster is taken to serve.
    pub api_versions: &'a dyn Fn() -> Vec<String>,
    /// Whether a kustomization may read files outside its own folder.
    pub may_leave_folder: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Source {
    #[serde(rename = "repoURL")]
    pub(super) url: String,
    pub(super) target_revision: String,
    pub(super) path: String,
    chart: String,
    #[serde(rename = "ref")]
    pub(super) reference: String,
    pub(super) helm: HelmSettings,
    pub(super) kustomize: KustomizeSettings,
    directory: Value,
    plugin: Value,
    #[serde(skip)]
    written: Value,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HelmSettings {
    pub release_name: String,
    pub namespace: String,
    pub value_files: Vec<String>,
    pub ignore_missing_value_files: bool,
    pub values: String,
    pub values_object: Value,
    pub parameters: Vec<Parameter>,
    pub file_parameters: Vec<FileParameter>,
    pub skip_crds: bool,
    pub skip_schema_validation: bool,
    pub skip_tests: bool,
    pub kube_version: String,
    pub api_versions: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Parameter {
    pub name: String,
    pub value: String,
    pub force_string: bool,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct FileParameter {
    pub name: String,
    pub path: String,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KustomizeSettings {
    pub name_prefix: String,
    pub name_suffix: String,
    pub namespace: String,
    pub images: Vec<String>,
    pub replicas: Vec<Replicas>,
    pub common_labels: BTreeMap<String, String>,
    pub force_common_labels: bool,
    pub label_without_selector: bool,
    pub label_include_templates: bool,
    pub common_annotations: BTreeMap<String, String>,
    pub force_common_annotations: bool,
    pub common_annotations_envsubst: bool,
    pub patches: Vec<Value>,
    pub components: Vec<String>,
    pub ignore_missing_components: bool,
    pub kube_version: String,
    pub api_versions: Vec<String>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Replicas {
    pub name: String,
    /// A number, or text.
    pub count: Value,
}

impl Source {
    pub fn read(written: Value) -> Result<Self, Unavailable> {
        let mut fields = written.clone();
        drop_nulls(&mut fields);
        let source = Self::deserialize(fields);
        let source =
            source.map_err(|_| Unavailable::Invalid("a field of its source".to_owned()))?;
        Ok(Self { written, ..source })
    }

    pub(super) fn remote_chart(&self) -> Option<Remote> {
        let (repository, name) = match self.url.trim_end_matches('/') {
            url if self.chart.is_empty() => {
                let (repository, name) =
                    url.rsplit_once('/').filter(|_| url.starts_with("oci:"))?;
                (repository.to_owned(), name)
            }
            url if url.contains("://") => (url.to_owned(), &*self.chart),
            registry => (format!("oci://{registry}"), &*self.chart),
        };
        let version = self.target_revision.clone();
        Some(Remote::Chart { repository, name: name.to_owned(), version })
    }

    /// The tool that its settings name, or else the one that its folder calls for.
    pub(super) fn tool(&self, checkout: &Checkout, folder: &str) -> Option<Tool> {
        let has = |name: &str| checkout.files.contains_key(&tree::join(folder, name));
        let is_set = |it: &Value| it != false && it != "" && *it != serde_json::json!({});
        let is_directory = self.directory.as_object().is_some_and(|it| it.values().any(is_set));
        match () {
            () if !self.plugin.is_null() || is_directory => None,
            () if self.helm != HelmSettings::default() => Some(Tool::Helm),
            () if self.kustomize != KustomizeSettings::default() => Some(Tool::Kustomize),
            () if KUSTOMIZATION_NAMES.into_iter().any(has) => Some(Tool::Kustomize),
            () => has("Chart.yaml").then_some(Tool::Helm),
        }
    }
}

/// The API server drops a null field. In Helm's values a null removes a default, and so stays.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            let fields = map.iter_mut().filter(|(key, _)| *key != "valuesObject");
            fields.for_each(|(_, value)| drop_nulls(value));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The files in a source's folder that would override its settings, the weakest first.
pub fn override_paths(folder: &str, application: &str) -> [String; 2] {
    let own = format!(".argocd-source-{application}.yaml");
    [".argocd-source.yaml", &own].map(|name| tree::join(folder, name))
}

impl Request<'_> {
    pub(super) fn override_files(&self, checkout: &Checkout, folder: &str) -> Vec<String> {
        let paths = override_paths(folder, self.application);
        paths.into_iter().filter(|path| checkout.files.contains_key(path)).collect()
    }

    pub(super) fn with_overrides(
        &self,
        checkout: &Checkout,
        folder: &str,
    ) -> Result<Source, Unavailable> {
        let mut merged = self.source.written.clone();
        for path in self.override_files(checkout, folder) {
            let documents = yaml::documents_in(checkout.file(&path)?);
            if let Some(patch) = documents.first().filter(|it| !it.is_null()) {
                json_patch::merge(&mut merged, &patch.to_json());
            }
        }
        Source::read(merged)
    }

    /// Fills in Argo CD's build environment. Any other variable is empty, and `$$` is `$`.
    pub(super) fn substitute(&self, text: &str) -> String {
        static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\$(?:\{([^}]*)\}|([$*#@!?\-0-9])|(\w+))").expect("the pattern is valid")
        });
        let value = |found: &Captures| {
            let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
            match name {
                "$" => "$",
                "ARGOCD_APP_NAME" => self.application,
                "ARGOCD_APP_NAMESPACE" => self.namespace,
                "ARGOCD_APP_PROJECT_NAME" => self.project,
                "ARGOCD_APP_REVISION" => STAND_IN_REVISION,
                "ARGOCD_APP_REVISION_SHORT" => &STAND_IN_REVISION[..7],
                "ARGOCD_APP_REVISION_SHORT_8" => &STAND_IN_REVISION[..8],
                "ARGOCD_APP_SOURCE_REPO_URL" => &self.source.url,
                "ARGOCD_APP_SOURCE_PATH" => &self.source.path,
                "ARGOCD_APP_SOURCE_TARGET_REVISION" => &self.source.target_revision,
                _ => "",
            }
        };
        VARIABLE.replace_all(text, value).into_owned()
    }

    /// The values for `--kube-version` and `--api-versions`, where a source's own settings win.
    pub(super) fn cluster<'s>(
        &'s self,
        tools: &'s super::Tools,
        kube_version: &'s str,
        api_versions: &'s [String],
    ) -> Capabilities<'s> {
        Capabilities {
            kube_version: match kube_version {
                "" => &tools.options.kube_version,
                own => own,
            },
            api_versions: match api_versions {
                [] => (self.api_versions)(),
                own => own.to_vec(),
            },
        }
    }
}

/// What a chart is told about the cluster.
pub struct Capabilities<'s> {
    kube_version: &'s str,
    api_versions: Vec<String>,
}

impl Capabilities<'_> {
    /// kustomize has Helm's flags with the `prefix` `helm-`.
    pub fn flags(&self, prefix: &str) -> Vec<String> {
        let apis = self.api_versions.iter().map(|api| format!("--{prefix}api-versions={api}"));
        apis.chain([format!("--{prefix}kube-version={}", self.kube_version)]).collect()
    }
}
