//! The cloud resources that an object stands for, and what else is known of one side of a change.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::{CloudAction, CloudEffect, stored};
use crate::inventory::kinds::Kinds;
use crate::inventory::{
    App, BlindSpot, Composed, Composite, Composites, FileNode, Identity, Inventory, Object,
};
use crate::plan::tracked::Tracked;
use crate::schema::Kind;

/// What all the Argo CDs of one side have in common.
pub struct Surroundings<'a> {
    inventory: &'a Inventory<'a>,
    /// For the head: the base.
    earlier: Option<&'a Inventory<'a>>,
    pub kinds: Kinds<'a>,
    composites: OnceCell<ByOwner<'a>>,
    /// By the name of their Application.
    gaps: HashMap<Option<String>, Vec<BlindSpot>>,
    failing: HashSet<*const App<'a>>,
}

struct ByOwner<'a> {
    composites: Composites<'a>,
    /// By the Application and the id of the outermost composite.
    places: HashMap<(*const App<'a>, usize), Vec<usize>>,
}

impl<'a> Surroundings<'a> {
    pub fn pair([before, after]: [&'a Inventory<'a>; 2], crds: &'a [Kind]) -> [Self; 2] {
        [Self::of(before, crds), Self { earlier: Some(before), ..Self::of(after, crds) }]
    }

    fn of(inventory: &'a Inventory<'a>, crds: &'a [Kind]) -> Self {
        let failures = inventory.failures.iter().filter(|failure| !failure.is_guess);
        let refused: HashSet<&str> = failures.filter_map(|it| it.application.as_deref()).collect();
        let fails = |app: &&App| {
            app.is_broken
                || !app.has_all_objects && refused.contains(app.name.as_str())
                || app.sources.iter().any(|it| it.misread_kustomizations().next().is_some())
        };
        Self {
            inventory,
            earlier: None,
            kinds: Kinds::new(inventory, crds),
            composites: OnceCell::new(),
            gaps: inventory
                .blind_spots()
                .into_iter()
                .into_group_map_by(|it| it.application.clone()),
            failing: inventory.apps.iter().filter(fails).map(std::ptr::from_ref).collect(),
        }
    }

    pub(super) fn gaps_of(&self, app: &App) -> &[BlindSpot] {
        let gaps = self.gaps.get(&Some(app.name.clone())).filter(|_| !app.has_all_objects);
        gaps.map_or(&[], Vec::as_slice)
    }

    /// Those of generators, and of charts that no Application syncs.
    pub(super) fn unattributed_gaps(&self) -> &[BlindSpot] {
        self.gaps.get(&None).map_or(&[], Vec::as_slice)
    }

    /// Whether Argo CD cannot make an Application's manifests.
    pub(super) fn fails(&self, app: &App<'a>) -> bool {
        self.failing.contains(&std::ptr::from_ref(app))
    }

    /// A composite and those within it, the outermost first. Empty for any other object.
    pub(super) fn composites_of(&self, managed: &Tracked<'a>) -> Vec<&Composite<'a>> {
        if !self.inventory.apis.is_composite(&managed.object) {
            return Vec::new();
        }
        let ByOwner { composites, places } = self.composites.get_or_init(|| {
            let composites = match self.earlier {
                Some(earlier) => stored::composites(earlier, self.inventory),
                None => self.inventory.composites(),
            };
            let owners = composites.all.iter().enumerate().filter_map(|(place, it)| {
                let app = &raw const self.inventory.apps[it.outermost.app?];
                Some(((app, it.outermost.object.id), place))
            });
            ByOwner { places: owners.into_group_map(), composites }
        });
        let places = places.get(&(&raw const *managed.app, managed.object.id));
        places.into_iter().flatten().map(|&place| &composites.all[place]).collect()
    }

    /// What a composite composes at any depth. Any other resource is its own one part.
    pub(super) fn parts_of<'c>(&self, owner: &'c Tracked<'a>) -> Vec<Part<'c, 'a>> {
        let composites = self.composites_of(owner);
        let mut parts = Vec::new();
        for composite in &composites {
            let is_leaf = |it: &Composed| {
                it.resource.nested.as_ref().is_none_or(|it| it.resources.is_empty())
            };
            for composed in composite.resources().filter(is_leaf) {
                let route = composite.nesting.iter().chain([&composed.resource.name]).join("/");
                let above =
                    composites.iter().filter(|it| composite.nesting.starts_with(&it.nesting));
                let compositions = above.filter_map(|it| it.composition).collect();
                parts.push(Part { owner, object: composed.object, route, compositions });
            }
        }
        let hides_more =
            composites.is_empty() || composites.iter().any(|it| it.outcome.may_have_more);
        parts.extend(hides_more.then(|| Part::whole(owner)));
        parts
    }
}

/// A managed resource, or a composite that stands for what is not seen of it.
#[derive(Clone)]
pub struct Part<'c, 'a> {
    /// The object that Argo CD manages.
    pub owner: &'c Tracked<'a>,
    pub object: Object<'a>,
    /// The names in the Compositions that lead to it. Empty for the owner itself.
    pub route: String,
    /// Those Compositions, the outermost first.
    pub compositions: Vec<Object<'a>>,
}

impl<'c, 'a> Part<'c, 'a> {
    pub fn whole(owner: &'c Tracked<'a>) -> Self {
        Self { owner, object: owner.object, route: String::new(), compositions: Vec::new() }
    }

    pub fn is_composed(&self) -> bool {
        !self.route.is_empty()
    }

    pub fn name(&self) -> String {
        match self.is_composed() {
            true => format!("{} {} of {}", self.object.kind, self.route, self.owner.identity),
            false => self.owner.identity.to_string(),
        }
    }

    /// Where it is, as far as a composed resource's name can be told.
    pub fn identity(&self) -> Identity<'a> {
        let (owner, Object { group, kind, name, namespace, .. }) =
            (self.owner.identity, self.object);
        match self.is_composed() {
            true => Identity {
                group,
                kind,
                name,
                namespace: namespace.unwrap_or(owner.namespace),
                ..owner
            },
            false => owner,
        }
    }

    /// Whether its Composition reads back the settings of what exists, as one does to keep a name or
    /// a place. What is composed here is only what a new composite would get.
    pub fn may_keep_its_settings(&self) -> bool {
        static READS_BACK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"resource[". ]+(spec[". ]+forProvider|metadata[". ]+annotations[". ]+crossplane.io/external-name)"#)
                .expect("the pattern is valid")
        });
        let mut templates =
            self.compositions.iter().flat_map(Object::templates).filter_map(FileNode::text);
        templates.any(|it| it.contains("observed.resources") && READS_BACK.is_match(it))
    }

    /// As an object of the cluster, for what is known of those.
    pub fn tracked(&self) -> Tracked<'a> {
        Tracked { identity: self.identity(), object: self.object, ..*self.owner }
    }

    /// The object inside an Object of provider-kubernetes.
    pub fn wrapped(&self) -> Option<Object<'a>> {
        let is_wrapper = self.object.provider_group()?.provider == "kubernetes";
        let manifest = self.object.root.at("spec.forProvider.manifest").filter(|_| is_wrapper)?;
        let inner = Object::read(self.object.id, manifest)?;
        Some(Object {
            name: if inner.name.is_empty() { self.identity().name } else { inner.name },
            ..inner
        })
    }

    pub fn effect(&self, action: CloudAction, reason: impl Into<String>) -> CloudEffect {
        let (object, file) = (self.name(), self.object.path().to_owned());
        CloudEffect {
            group: self.object.group.to_owned(),
            allowed_as: object.clone(),
            object,
            file,
            ..CloudEffect::new(action, self.owner, reason)
        }
    }
}
