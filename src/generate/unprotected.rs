//! What turning `protect` on does not cover.
//!
//! It stops Argo CD from pruning, and gives new resources a policy. The manifests and Compositions
//! that exist are the user's, and keep the policy that they have.

use super::Review;
use crate::inventory::crossplane::API_GROUP;
use crate::inventory::{Files, Inventory, Object};
use crate::platform::{Layout, PartId};
use crate::{guard, text, yaml};

/// A note for each manifest and Composition whose resources would still be deleted with their objects.
pub fn notes(review: &Review) -> Vec<String> {
    let (plan, project) = (review.plan, review.project);
    let layout = Layout::of(&plan.spec);
    let was_pruned = |environment: &str| {
        let file = plan.base.get(&layout.place(PartId::Infrastructure(environment)).file);
        let documents = file.map(|file| yaml::documents_in(file)).unwrap_or_default();
        let prune = documents.first().and_then(|it| it.at("spec.syncPolicy.automated.prune"));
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
    let policy = match plan.spec.crossplane.is_namespaced() {
        true => "managementPolicies: [Observe, Create, Update, LateInitialize]",
        false => "deletionPolicy: Orphan",
    };
    let applications: Vec<String> =
        names.iter().map(|it| layout.place(PartId::Infrastructure(it)).name).collect();
    let apps = inventory.apps.iter().filter(|app| applications.contains(&app.name));
    let objects: Vec<&Object> =
        apps.flat_map(|app| &app.objects).map(|managed| &managed.object).collect();
    let resources =
        objects.iter().filter(|it| it.is_managed_resource() && guard::deletes_in_cloud(it));
    let of_resources = resources.map(|object| {
        format!(
            "`protect` does not cover {object} in {}: deleting its object still deletes it in the cloud; give it `{policy}`",
            object.path()
        )
    });

    // Developers also make composites with kubectl, so a Composition counts even with none in Git.
    let compositions = inventory.of_kind(API_GROUP, "Composition");
    let of_compositions = compositions.filter(|it| !it.sets_deletion_policy()).map(|composition| {
        let is_composed = |object: &&&Object| {
            let api = inventory.apis.defining(object.group, object.kind).first();
            let kind = api.and_then(|api| api.definition.root.text_at("spec.names.kind"));
            kind.is_some_and(|kind| composition.composite_type() == Some((object.group, kind)))
        };
        let composites: Vec<String> = objects.iter().filter(is_composed).map(|it| it.to_string()).collect();
        let examples = match composites.is_empty() {
            true => String::new(),
            false => format!(", as for {}", text::join_and(&composites)),
        };
        format!(
            "`protect` does not cover what {composition} composes{examples}: it sets no deletion policy; give each resource in {} one",
            composition.path()
        )
    });
    of_resources.chain(of_compositions).collect()
}
