//! What Crossplane 2 no longer accepts.

use super::crossplane::PACKAGE_GROUP;
use super::{FileNode, Object};
use crate::placeholder;

pub struct Removal<'a> {
    pub node: FileNode<'a>,
    /// The rest of a sentence that starts with the object's name.
    pub what: &'static str,
    pub remedy: &'static str,
}

const USE_RUNTIME_CONFIG: &str =
    "use a DeploymentRuntimeConfig; `crossplane beta convert deployment-runtime` writes one";
const USE_SECRETS: &str = "write connection details to a Secret, and copy it on from there";

impl<'a> Object<'a> {
    pub fn removed_in_crossplane_2(&self) -> Vec<Removal<'a>> {
        let mut removals = Vec::new();
        let mut note = |node: Option<FileNode<'a>>, what, remedy| {
            removals.extend(node.map(|node| Removal { node, what, remedy }));
        };
        let key = |path| self.root.at(path).and(self.root.key_at(path));
        let kind = Some(self.node_at("kind"));
        if self.is(PACKAGE_GROUP, "ControllerConfig") {
            note(kind, "is of a kind that Crossplane 2 has removed", USE_RUNTIME_CONFIG);
        } else if self.is("secrets.crossplane.io", "StoreConfig")
            || self.kind == "StoreConfig" && self.provider_group().is_some()
        {
            note(kind, "is of a kind that Crossplane 2 has removed", USE_SECRETS);
        } else if let Some(package) = self.package() {
            let what = "names a ControllerConfig, which Crossplane 2 has removed";
            note(key("spec.controllerConfigRef"), what, USE_RUNTIME_CONFIG);
            let is_whole = package.has_host() && package.tag.or(package.digest).is_some();
            let is_written_out = |node: &FileNode| !node.text().is_some_and(placeholder::in_name);
            note(
                self.root.at("spec.package").filter(|node| !is_whole && is_written_out(node)),
                "names a package without a host or a version, which Crossplane 2 refuses",
                "write it in full, as HOST/ORGANISATION/NAME:VERSION",
            );
        } else if self.is_composition() {
            let mode = self.root.at("spec.mode").filter(|mode| mode.text() == Some("Resources"));
            note(
                mode.or(key("spec.resources")),
                "uses the `Resources` mode, which Crossplane 2 has removed",
                "make it a pipeline; `crossplane beta convert pipeline-composition` does that",
            );
            note(
                self.templates().find(asks_for_alpha_environment),
                "asks for an EnvironmentConfig at `v1alpha1`, which Crossplane 2 has removed",
                "write `v1beta1` there, which Crossplane serves from 1.18 on",
            );
        }
        let store = key("spec.publishConnectionDetailsTo")
            .or(key("spec.publishConnectionDetailsWithStoreConfigRef"));
        note(store, "uses an external secret store, which Crossplane 2 has removed", USE_SECRETS);
        removals
    }
}

fn asks_for_alpha_environment(template: &FileNode) -> bool {
    let text = template.text().unwrap_or_default();
    text.contains("apiextensions.crossplane.io/v1alpha1") && text.contains("EnvironmentConfig")
}
