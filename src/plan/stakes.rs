//! What is worth guarding among the managed objects: cloud resources, composites and volumes.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::facts::FACTS;
use super::requirements;
use super::state::DesiredState;
use super::tracked::Tracked;
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP, XRD};
use crate::inventory::{ARGO_GROUP, App, Identity, Object};
use crate::text::some_of;

pub const UNSEEN_COMPOSITES: &str = "composites in charts or outside Git";

impl<'a> DesiredState<'a> {
    /// Whether it stands for something in the cloud: a managed resource, a composite resource or a
    /// claim, or the like of another operator.
    pub fn is_resource(&self, object: &Object<'a>) -> bool {
        // By convention, that is where the composites of a Configuration have their settings.
        let is_packaged = object.root.at("spec.parameters").is_some()
            && (object.group.ends_with(".upbound.io") || self.has_configurations)
            && !FACTS.stateless_kinds.contains_key(object.group);
        object.is_managed_resource()
            || self.inventory.apis.is_composite(object)
            || is_packaged
            || FACTS.is_cloud_group(object.group)
    }

    /// Whether it is a resource or has data.
    pub fn is_valuable(&self, managed: &Tracked<'a>) -> bool {
        self.is_resource(&managed.object) || managed.is_volume() || managed.claims_volumes()
    }

    /// Whether an Application has more than objects that can be applied again with nothing lost.
    pub fn has_much_to_lose(&self, app: &'a App<'a>) -> bool {
        let matters = |it: &Tracked<'a>| {
            let object = &it.object;
            !FACTS.is_stateless(object.group, object.kind)
                || [ARGO_GROUP, PACKAGE_GROUP, API_GROUP].contains(&object.group)
                || self.is_valuable(it)
                || FACTS.is_read_by_others(object) && self.referrers_to(it).next().is_some()
        };
        !app.has_all_objects || self.blind_spot(app).is_some() || self.of_app(app).any(matters)
    }

    /// What Applications sync that cannot be listed, in a few words.
    pub fn unseen_contents(&self) -> Option<String> {
        let apps = || self.apps().filter(|app| self.blind_spot(app).is_some()).map(|app| &app.name);
        let words = || some_of(apps()).map(|apps| format!("the contents of {apps}"));
        self.cache.unseen_contents.get_or_init(words).clone()
    }

    /// The composites in Git, in a few words.
    pub fn any_composites(&self) -> Option<String> {
        let composites = || self.iter().filter(|it| self.inventory.apis.is_composite(&it.object));
        self.cache.composites.get_or_init(|| some_of(composites())).clone()
    }

    /// The resources and volumes in one namespace of a cluster.
    pub fn valuables_in(
        &self,
        cluster: &'a str,
        namespace: &'a str,
    ) -> impl Iterator<Item = &Tracked<'a>> {
        let by_namespace = self.cache.valuables.get_or_init(|| {
            let mut found: HashMap<_, Vec<_>> = HashMap::new();
            for Tracked { identity, .. } in self.iter().filter(|it| self.is_valuable(it)) {
                found.entry((identity.cluster, identity.namespace)).or_default().push(*identity);
            }
            found
        });
        by_namespace.get(&(cluster, namespace)).into_iter().flatten().filter_map(|it| self.get(it))
    }

    pub fn resources(&self) -> impl Iterator<Item = &Tracked<'a>> {
        self.iter().filter(|managed| self.is_resource(&managed.object))
    }

    /// The composites and claims in a cluster whose type has this group and kind.
    fn composites_of(&self, cluster: &'a str, group: &'a str, kind: &'a str) -> Vec<&Tracked<'a>> {
        let api = self.inventory.apis.defining(group, kind).first();
        let claim = api.and_then(|it| it.definition.root.text_at("spec.claimNames.kind"));
        let of_kind = |kind| {
            self.starting_at(cluster, group, kind).take_while(move |it| it.identity.kind == kind)
        };
        [kind].into_iter().chain(claim).flat_map(of_kind).collect()
    }

    /// The composites and claims in a cluster that an XRD defines. `None` if it names no kind.
    pub fn defined_by(&self, cluster: &'a str, xrd: &Object<'a>) -> Option<Vec<&Tracked<'a>>> {
        let (group, kind) = (xrd.root.text_at("spec.group")?, xrd.root.text_at("spec.names.kind")?);
        Some(self.composites_of(cluster, group, kind))
    }

    /// The composites and claims in a cluster that a Composition can compose, itself or as a part.
    pub fn composed_by(&self, cluster: &'a str, composition: &Object<'a>) -> Vec<&Tracked<'a>> {
        let mut types = IndexSet::<_>::from_iter(composition.composite_type());
        let mut next = 0;
        while let Some(&(group, kind)) = types.get_index(next) {
            let composes_it = |outer: &&Object<'a>| {
                outer.composed().any(|part| part.is(group, kind))
                    || requirements::programs_in(outer).any(|program| program.contains(kind))
            };
            let outer = self.consumers().compositions_naming(group).iter().filter(composes_it);
            types.extend(outer.filter_map(Object::composite_type));
            next += 1;
        }
        types.iter().flat_map(|(group, kind)| self.composites_of(cluster, group, kind)).collect()
    }

    /// The ProviderConfig that a managed resource uses.
    pub fn config_of(&self, resource: &Object<'a>, place: Identity<'a>) -> Option<&Tracked<'a>> {
        let wanted = resource.config_ref()?;
        let namespace = if wanted.is_namespaced { place.namespace } else { "" };
        let (group, kind, name) = (wanted.group, wanted.kind, wanted.name);
        self.get(&Identity { group, kind, namespace, name, ..place })
    }
}

/// Whether deleting a resource's object deletes what it made.
pub fn deletes_in_cloud(resource: &Object) -> bool {
    let policies: Vec<&str> = resource.root.texts_at("spec.managementPolicies").collect();
    // The first version of provider-kubernetes' Object has one word for its policies.
    let orphans = resource.root.text_at("spec.deletionPolicy") == Some("Orphan")
        || matches!(
            resource.root.text_at("spec.managementPolicy"),
            Some("Observe" | "ObserveCreateUpdate")
        );
    match policies[..] {
        [] | ["*"] => !orphans,
        _ => policies.contains(&"Delete"),
    }
}

/// Whether cloud resources depend on an object, wherever they are declared.
pub fn is_prerequisite(object: &Object) -> bool {
    object.is_provider_config()
        || object.is("", "Namespace")
        || object.is_composition()
        || object.is(API_GROUP, XRD)
        || object.package().is_some()
}
