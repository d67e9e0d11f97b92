//! Composes each composite, and tries each Composition that none uses.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use super::{Composite, Composites, Outermost, ResourceIndex};
use crate::catalog::Version;
use crate::expand::compose::{Composer, Library, Manifest, Outcome, Resource};
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{Cause, Derivation, Inventory, Object};
use crate::yaml;

impl<'a> Inventory<'a> {
    pub fn composites(&self) -> Composites<'a> {
        self.composites_with(|_, _| ())
    }

    /// `amend` may add to a synced composite's manifest what a cluster has written into it.
    pub fn composites_with(&self, amend: impl Fn(&Outermost<'a>, &mut Value)) -> Composites<'a> {
        let written = self.objects.iter().filter(|it| self.apis.is_composite(it));
        let (synced, examples): (Vec<_>, Vec<_>) =
            written.flat_map(|it| self.outermost(it)).partition(|it| it.app.is_some());
        let compositions = Vec::from_iter(self.objects.iter().filter(|it| it.is_composition()));
        if synced.is_empty() && compositions.is_empty() {
            return Composites::default();
        }
        let manifests = self.objects.iter().map(|object| self.as_manifest(object));
        let library = Library::new(manifests, self.pins_crossplane_1());
        let composer = Composer::new(&library);
        let by_id = compositions.iter().map(|it| (it.id, **it)).collect();
        let mut builder = Builder { inventory: self, compositions: by_id, all: Vec::new() };
        let mut undefined = Vec::new();
        for outermost in synced {
            let mut manifest = outermost.manifest();
            amend(&outermost, &mut manifest);
            match composer.compose(manifest, outermost.object.path()) {
                Some(outcome) => builder.add(outermost, None, outcome.into()),
                None => undefined.push(outermost),
            }
        }
        // What only an example uses is tried too, since an example may be wrong or out of date.
        let used: HashSet<usize> =
            builder.all.iter().filter_map(|it| Some(it.composition?.id)).collect();
        for &object in compositions.into_iter().filter(|it| !used.contains(&it.id)) {
            let (name, namespace) = (object.name.to_owned(), String::new());
            if let Some(outcome) = composer.try_out(object.id) {
                builder.add(Outermost { object, app: None, name, namespace }, None, outcome.into());
            }
        }
        for example in examples {
            if let Some(outcome) = composer.compose(example.manifest(), example.object.path()) {
                builder.add(example, None, outcome.into());
            }
        }
        Composites { all: builder.all, undefined }
    }

    /// A composite in each form in which it is synced, or else as it is written.
    fn outermost(&self, object: &Object<'a>) -> Vec<Outermost<'a>> {
        let of = |app, name: &str, namespace: &str| Outermost {
            object: *object,
            app,
            name: name.to_owned(),
            namespace: namespace.to_owned(),
        };
        let Some(managers) = self.managers.get(&object.id) else {
            return vec![of(None, object.name, object.namespace.unwrap_or_default())];
        };
        let synced = managers.iter().map(|manager| {
            let app = &self.apps[manager.app];
            let identity = self.identity(app, &app.objects[manager.position]);
            of(Some(manager.app), identity.name, identity.namespace)
        });
        synced.collect()
    }

    fn as_manifest<'s>(&'s self, object: &'s Object<'a>) -> Manifest<'s> {
        let identity = self.managers(object).next().map(|(app, it)| self.identity(app, it));
        Manifest {
            id: object.id,
            group: object.group,
            kind: object.kind,
            name: identity.map_or(object.name, |it| it.name),
            namespace: identity
                .map(|it| it.namespace)
                .filter(|it| !it.is_empty())
                .or(object.namespace),
            root: object.root.yaml,
            path: object.path(),
            is_synced: identity.is_some(),
        }
    }

    fn pins_crossplane_1(&self) -> bool {
        let pins = self.pins.iter().filter(|pin| CHARTS.contains(&pin.name));
        pins.map(|pin| Version::new(pin.version).numbers().next())
            .all_equal_value()
            .is_ok_and(|major| major == Some(1))
    }
}

struct Builder<'i, 'a> {
    inventory: &'i Inventory<'a>,
    compositions: HashMap<usize, Object<'a>>,
    all: Vec<Composite<'a>>,
}

impl<'a> Builder<'_, 'a> {
    fn add(
        &mut self,
        outermost: Outermost<'a>,
        parent: Option<ResourceIndex>,
        outcome: Arc<Outcome>,
    ) {
        let inventory = self.inventory;
        let composition =
            outcome.composition.as_ref().ok().and_then(|id| self.compositions.get(id)).copied();
        let (mut nesting, mut is_guess) = (Vec::new(), inventory.is_patched(&outermost.object));
        if let Some(ResourceIndex { composite, resource }) = parent {
            let outer = &self.all[composite];
            nesting =
                [&outer.nesting[..], &[outer.outcome.resources[resource].name.clone()]].concat();
            is_guess = outer.is_guess;
        }
        let (group, kind) = composition
            .and_then(|it| it.composite_type())
            .unwrap_or((outermost.object.group, outermost.object.kind));
        let definitions = inventory.apis.defining(group, kind).iter().map(|api| api.definition);
        is_guess |= definitions
            .chain(composition)
            .any(|it| inventory.is_patched(&it) || it.root.file.is_guess());

        let derive = |resource: &Resource| {
            let composition = composition?;
            let causes =
                vec![Cause::text(composition.root), Cause::manifest(outermost.object.root)];
            let label = format!("composed for {outermost}");
            let derivation = Derivation { label, causes, is_guess, ..Derivation::default() };
            let file = inventory.files.derive(yaml::block(&resource.manifest) + "\n", derivation);
            Object::read(composition.id, file.root()?)
        };
        let objects = outcome.resources.iter().map(derive).collect();
        let index = self.all.len();
        let (own, own_outcome) = (outermost.clone(), outcome.clone());
        self.all.push(Composite {
            outermost: own,
            nesting,
            parent,
            composition,
            outcome: own_outcome,
            objects,
            is_guess,
        });
        for (position, resource) in outcome.resources.iter().enumerate() {
            if let Some(nested) = &resource.nested {
                let parent = ResourceIndex { composite: index, resource: position };
                self.add(outermost.clone(), Some(parent), nested.clone());
            }
        }
    }
}

impl Outermost<'_> {
    fn manifest(&self) -> Value {
        let mut manifest = self.object.root.yaml.to_json();
        if let Some(Value::Object(metadata)) = manifest.get_mut("metadata") {
            let given = [("name", &self.name), ("namespace", &self.namespace)];
            let given = given.into_iter().filter(|(_, value)| !value.is_empty());
            metadata.extend(given.map(|(key, value)| (key.to_owned(), value.as_str().into())));
        }
        manifest
    }
}
