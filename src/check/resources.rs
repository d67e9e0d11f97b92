//! The managed resources of a repository, whether they are written or composed.

use std::borrow::Cow;
use std::fmt;

use super::Subject;
use crate::inventory::{Composed, Object, Spot};
use crate::placeholder;
use crate::yaml::Route;

pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";

pub struct ManagedResource<'s, 'a> {
    pub object: Object<'a>,
    /// The index of the Application that syncs it, or its composite.
    pub app: Option<usize>,
    /// It has a mark if it is generated.
    pub name: Cow<'s, str>,
    /// Empty for a cluster-scoped one, and where it cannot be told.
    pub namespace: &'s str,
    pub composed: Option<Composed<'s, 'a>>,
    /// Whether its manifest may not be the whole truth.
    pub is_guess: bool,
}

impl<'a> Subject<'a> {
    /// Once for each Application that syncs it. The synced ones come first.
    pub fn managed_resources(&self) -> Vec<ManagedResource<'_, 'a>> {
        let written = |object: Object<'a>, app, name, namespace| {
            let is_guess = self.is_patched(&object) || object.root.file.is_guess();
            ManagedResource {
                object,
                app,
                name: Cow::Borrowed(name),
                namespace,
                composed: None,
                is_guess,
            }
        };
        let is_resource = |object: &Object| object.root.at("spec.forProvider").is_some();
        let mut all = Vec::new();
        for (index, app) in self.apps.iter().enumerate() {
            for managed in app.objects.iter().filter(|it| is_resource(&it.object)) {
                let identity = self.identity(app, managed);
                all.push(written(managed.object, Some(index), identity.name, identity.namespace));
            }
        }
        for object in self
            .objects
            .iter()
            .filter(|it| is_resource(it) && !it.name.is_empty() && !self.is_synced(it))
        {
            all.push(written(*object, None, object.name, object.namespace.unwrap_or_default()));
        }
        let composed = self.composites.all.iter().flat_map(|composite| composite.resources());
        for composed in
            composed.filter(|it| it.object.is_managed_resource() && it.resource.nested.is_none())
        {
            let Composed { object, composite, .. } = composed;
            let prefix = object.root.text_at("metadata.generateName").unwrap_or_default();
            let name = match object.name {
                "" => (prefix.to_owned() + &placeholder::unknown("generated")).into(),
                name => name.into(),
            };
            let (app, namespace) = (composite.outermost.app, object.namespace.unwrap_or_default());
            all.push(ManagedResource {
                object,
                app,
                name,
                namespace,
                composed: Some(composed),
                is_guess: composite.is_guess,
            });
        }
        all.sort_by_key(|resource| resource.app.is_none());
        all
    }
}

impl<'a> ManagedResource<'_, 'a> {
    /// Where a field comes from, or as much of the way to it as there is.
    pub fn spot(&self, field: &Route) -> Spot<'a> {
        match self.composed {
            Some(composed) => composed.spot(field),
            None => Spot::of(self.object.root, &field.clone().into()),
        }
    }

    /// Whether a field that it lacks may yet be there in a cluster.
    pub fn may_gain(&self, field: &Route) -> bool {
        self.composed.is_some_and(|composed| composed.resource.may_gain(field))
    }

    pub fn external_name(&self) -> Option<&'a str> {
        self.object.annotation(EXTERNAL_NAME)?.text().filter(|name| !name.is_empty())
    }

    /// Whether its policies are known to allow one of `actions`.
    pub fn may(&self, actions: &[&str]) -> bool {
        let root = self.object.root;
        let field = Route::dotted("spec.managementPolicies");
        match root.at("spec.managementPolicies") {
            _ if root.text_at("spec.managementPolicy") == Some("ObserveOnly") => false,
            Some(policies) => policies
                .items()
                .filter_map(|it| it.text())
                .any(|it| it == "*" || actions.contains(&it)),
            None => !self.may_gain(&field),
        }
    }
}

impl fmt::Display for ManagedResource<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.composed {
            Some(composed) if composed.composite.is_trial() => composed.fmt(f),
            Some(composed) => write!(f, "{composed} of {}", composed.composite.outermost),
            None => self.object.fmt(f),
        }
    }
}
