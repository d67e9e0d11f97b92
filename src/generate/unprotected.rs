//! What turning `protect` on does not cover.
//!
//! It stops Argo CD from pruning, and gives new resources a policy. The manifests and Compositions
//! that exist are the user's, and keep the policy that they have.

use super::Review;
use crate::inventory::crossplane::API_GROUP;
use crate::inventory::{Files, Inventory, Object};
use crate::spec::layout::Layout;
use crate::{guard, yaml};

/// A note for each resource that deleting its object would still delete in the cloud.
pub fn notes(review: &Review) -> Vec<String> {
    let (plan, project) = (review.plan, review.project);
    let layout = Layout::of(&plan.spec);
    let was_pruned = |environment: &str| {
        let file = plan.base.get(&layout.infrastructure(environment).file);
        let documents = file.and_then(|file| yaml::parse(str::from_utf8(file).ok()?).ok());
        let prune =
            documents.as_ref().and_then(|it| it.first()?.at("spec.syncPolicy.automated.prune"));
        prune.is_some_and(yaml::Node::is_true)
    };
    let environments = plan.spec.environments.iter();
    let newly_protected = environments.filter(|(name, it)| it.protect && was_pruned(name));
    let names: Vec<&str> = newly_protected.map(|(name, _)| &**name).collect();
    if names.is_empty() {
        return Vec::new();
    }

    let files = Files::parse(&project.files);
    let inventory = Inventory::of(&files, &project.origin(&plan.spec));
    let remedy = |object: &Object| {
        if object.is_managed_resource() {
            return guard::deletes_in_cloud(object).then_some(
                match plan.spec.crossplane.is_namespaced() {
                    true => {
                        "give it `managementPolicies: [Observe, Create, Update, LateInitialize]`"
                    }
                    false => "give it `deletionPolicy: Orphan`",
                },
            );
        }
        let definition = inventory.apis.defining(object.group, object.kind).first()?.definition;
        let composite = Some((object.group, definition.root.text_at("spec.names.kind")?));
        let mut compositions = inventory.of_kind(API_GROUP, "Composition");
        compositions
            .any(|it| it.composite_type() == composite && !it.sets_deletion_policy())
            .then_some(
                "its Composition sets no policy, and `planewright check` says what to change",
            )
    };
    let applications: Vec<String> = names.iter().map(|it| layout.infrastructure(it).name).collect();
    let apps = inventory.apps.iter().filter(|app| applications.contains(&app.name));
    let objects = apps.flat_map(|app| &app.holds).map(|held| &held.object);
    let note = |object: &Object| {
        let (file, remedy) = (object.path(), remedy(object)?);
        Some(format!(
            "`protect` does not cover {object} in {file}: deleting its object still deletes it in the cloud; {remedy}"
        ))
    };
    objects.filter_map(note).collect()
}
