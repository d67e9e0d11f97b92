use crate::check::facts::FACTS;
use crate::check::{Findings, Subject};
use crate::inventory::crossplane::{API_GROUP, XRD};
use crate::inventory::{FileNode, Object};
use crate::platform::{Layout, PartId};
use crate::spec::{Api, Spec};
use crate::{text, tree};

const EXTERNAL_NAME: &str = "crossplane.io/external-name";

pub fn check(subject: &Subject, findings: &mut Findings) {
    let Some(spec) = subject.spec() else { return };
    let protected = spec.environments.iter().filter(|(_, environment)| environment.protect);
    let protected: Vec<String> = protected.map(|(name, _)| format!("`{name}`")).collect();
    for (name, api) in &spec.apis {
        let folder = Layout::of(spec).place(PartId::Api(name)).path;
        if subject.context.was_safeguarded(&folder) {
            continue;
        }
        let is_its_own = |object: &&Object| tree::is_within(object.path(), &folder);
        let or_restore = format!(
            ", or take the API as it is generated today with `planewright regenerate --restore {}`. \
             That drops your edits, and keeps the name and region of each resource that exists",
            text::shell_word(&folder)
        );
        for composition in subject.of_kind(API_GROUP, "Composition").filter(is_its_own) {
            if !protected.is_empty() && !composition.sets_deletion_policy() {
                findings.warn(
                    composition.node_at("metadata.name"),
                    format!(
                        "`protect` does not cover what {composition} composes: in {}, deleting a resource of this API deletes it in the cloud",
                        text::join_and(&protected)
                    ),
                    format!("set each resource's management or deletion policy{or_restore}"),
                );
            }
            if let Some(node) = composition.composed_entries().find_map(name_from_uid) {
                findings.warn(
                    node,
                    "this resource's cloud name comes from a UID, so a rebuilt cluster would make a new, empty one",
                    format!("derive `{EXTERNAL_NAME}` from the namespace and the name{or_restore}"),
                );
            }
        }
        for definition in subject.of_kind(API_GROUP, XRD).filter(is_its_own) {
            if let Some((node, environment, region)) = ignored_region(spec, api, definition) {
                let message = format!(
                    "this default also applies in `{environment}`, whose region is {region}"
                );
                findings.warn(node, message, format!("remove it and require `region`{or_restore}"));
            }
        }
    }
}

/// The place at which an entry of a Composition gets its external name from a UID, or lacks one.
/// Crossplane then makes the name from the composite's UID.
fn name_from_uid(entry: FileNode<'_>) -> Option<FileNode<'_>> {
    let names_it = |patch: &FileNode| {
        let target = patch.text_at("toFieldPath").unwrap_or_default();
        target.contains(EXTERNAL_NAME) || target == "metadata.name"
    };
    if let Some(patch) = entry.items_at("patches").find(names_it) {
        return patch.at("fromFieldPath").filter(|source| source.text() == Some("metadata.uid"));
    }
    let base = Object::read(0, entry.at("base")?)?;
    let is_named = base.annotation(EXTERNAL_NAME).is_some() || !base.name.is_empty();
    (FACTS.named_by_object.has(base.kind) && !is_named).then(|| base.node_at("kind"))
}

/// A definition's default region, and an environment whose own region differs from it.
fn ignored_region<'a, 's>(
    spec: &'s Spec,
    api: &Api,
    definition: &Object<'a>,
) -> Option<(FileNode<'a>, &'s str, String)> {
    const DEFAULT: &str = "schema.openAPIV3Schema.properties.spec.properties.region.default";
    let default = definition.root.items_at("spec.versions").find_map(|it| it.at(DEFAULT))?;
    spec.environments.iter().find_map(|(name, environment)| {
        let own = environment.clouds.inheriting(&spec.clouds);
        let region = own.get(api.cloud).or(spec.clouds.get(api.cloud))?.region()?;
        (default.text() != Some(region)).then(|| (default, &**name, region.to_owned()))
    })
}
