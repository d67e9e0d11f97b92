//! What needs a package or a ProviderConfig.

use std::collections::{BTreeSet, HashMap};

use super::requirements::{ConfigChoice, Consumer, Requirement, texts_in};
use super::state::DesiredState;
use super::tracked::Tracked;
use crate::inventory::{Identity, Object};

/// Everything that needs a Provider, arranged so that a config's users are found without a search.
#[derive(Default)]
pub struct Consumers<'a> {
    all: Vec<Consumer<'a>>,
    /// A config's name → the namespace from which it is asked for → positions in `all`.
    by_config: HashMap<&'a str, HashMap<Option<&'a str>, Vec<usize>>>,
    /// The positions of those that may use any config.
    undetermined: Vec<usize>,
    by_composition: HashMap<Identity<'a>, usize>,
    /// An API group → the Compositions that make resources of it.
    by_group: HashMap<&'a str, Vec<Object<'a>>>,
}

impl<'a> Consumers<'a> {
    pub fn new(all: Vec<Consumer<'a>>) -> Self {
        let mut index = Self::default();
        for (position, consumer) in all.iter().enumerate() {
            if let Some((identity, composition)) = consumer.composition {
                index.by_composition.insert(identity, position);
                for group in BTreeSet::from_iter(consumer.requirements.iter().map(|it| it.group)) {
                    index.by_group.entry(group).or_default().push(composition);
                }
            }
            index.undetermined.extend(consumer.is_opaque.then_some(position));
            for requirement in &consumer.requirements {
                match requirement.config {
                    ConfigChoice::Named { name, namespace, .. } => {
                        let askers = index.by_config.entry(name).or_default();
                        askers.entry(namespace).or_default().push(position);
                    }
                    ConfigChoice::Computed { .. } => index.undetermined.push(position),
                }
            }
        }
        Self { all, ..index }
    }

    /// At least all that could need an object.
    fn candidates_for(&self, needed: &Tracked<'a>) -> Vec<&Consumer<'a>> {
        if !needed.object.is_provider_config() {
            return self.all.iter().collect();
        }
        let Identity { name, namespace, .. } = needed.identity;
        let mut positions = BTreeSet::from_iter(&self.undetermined);
        if let Some(askers) = self.by_config.get(name) {
            let near = [None, Some(namespace)].into_iter().filter_map(|it| askers.get(&it));
            match namespace.is_empty() {
                true => positions.extend(askers.values().flatten()),
                false => positions.extend(near.flatten()),
            }
        }
        positions.into_iter().map(|&position| &self.all[position]).collect()
    }

    pub fn compositions_naming(&self, group: &str) -> &[Object<'a>] {
        self.by_group.get(group).map_or(&[], Vec::as_slice)
    }

    fn composition(&self, identity: &Identity<'a>) -> Option<&Consumer<'a>> {
        self.by_composition.get(identity).map(|&position| &self.all[position])
    }
}

/// The names of what needs an object.
#[derive(Default)]
pub struct Users {
    pub certain: Vec<String>,
    /// Those that may need it, as far as Git shows.
    pub possible: Vec<String>,
}

/// Says which requirements count.
type Relevance<'r> = &'r dyn Fn(&Requirement) -> bool;

impl<'a> DesiredState<'a> {
    /// What needs `needed` in this state, which a change turns into `after`.
    ///
    /// A resource counts even if the same change removes it: deleting it takes its Provider and its
    /// config too. A Composition counts if it needs them before and after, or has composites in Git.
    /// Others may have been created outside Git.
    pub fn users_of(&self, needed: &Tracked<'a>, after: &Self) -> Users {
        self.users_among(needed, after, &|_| true)
    }

    /// The same, counting only the requirements that are `relevant`.
    pub fn users_among(&self, needed: &Tracked<'a>, after: &Self, relevant: Relevance) -> Users {
        let mut users = Users::default();
        let use_by = |consumer: &Consumer<'a>| use_of(needed, consumer, relevant);
        for consumer in self.consumers().candidates_for(needed) {
            let Some(found) = use_by(consumer) else { continue };
            let mut composites = Vec::new();
            if let Some((identity, composition)) = consumer.composition {
                composites = self.composed_by(identity.cluster, &composition);
                let successor = after.consumers().composition(&identity);
                if successor.and_then(use_by).is_none() && composites.is_empty() {
                    continue;
                }
            }
            composites.retain(|it| found == Use::Computed && chooses(it, needed.identity.name));
            match found {
                Use::Certain => users.certain.push(consumer.name.clone()),
                _ if composites.is_empty() => users.possible.push(consumer.name.clone()),
                _ => users.certain.extend(composites.iter().map(ToString::to_string)),
            }
        }
        users
    }
}

/// The surest comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// It makes resources that cannot be seen.
    Unseen,
    /// It works out the name of its config, which may be this one.
    Computed,
    Certain,
}

fn use_of(needed: &Tracked, consumer: &Consumer, relevant: Relevance) -> Option<Use> {
    if consumer.cluster != needed.identity.cluster {
        return None;
    }
    if needed.object.kind == "Function" {
        let Some((_, composition)) = consumer.composition else {
            return consumer.is_opaque.then_some(Use::Unseen);
        };
        let mut functions = composition.function_refs();
        return functions.any(|it| it.text() == Some(needed.identity.name)).then_some(Use::Certain);
    }
    let requirements = consumer.requirements.iter().filter(|requirement| relevant(requirement));
    let shown = requirements.filter_map(|requirement| use_by_requirement(needed, requirement));
    shown.chain(consumer.is_opaque.then_some(Use::Unseen)).max()
}

/// Whether one resource needs a Provider or a ProviderConfig.
pub fn use_by_requirement(needed: &Tracked, requirement: &Requirement) -> Option<Use> {
    if !needed.object.is_provider_config() {
        return requirement.needs_package(&needed.object).then_some(Use::Certain);
    }
    let config = needed.identity;
    match requirement.config {
        _ if !requirement.can_use(config.group) => None,
        ConfigChoice::Named { kind, name, namespace } => {
            let is_in_reach =
                config.namespace.is_empty() || namespace.is_none_or(|it| it == config.namespace);
            (name == config.name && kind.is_none_or(|it| it == config.kind) && is_in_reach)
                .then_some(Use::Certain)
        }
        ConfigChoice::Computed { text } if names_config(text, config.name) => Some(Use::Certain),
        ConfigChoice::Computed { .. } => Some(Use::Computed),
    }
}

/// Whether a template has `name` as the value of the first `name` after a `providerConfigRef`.
fn names_config(template: &str, name: &str) -> bool {
    template.split("providerConfigRef").skip(1).any(|rest| {
        let value = rest.split_once("name").map_or("", |(_, value)| value);
        let mut words = value.split(|c: char| c.is_whitespace() || "\"':=,}".contains(c));
        words.find(|word| !word.is_empty()) == Some(name)
    })
}

/// Whether a composite offers its Composition this name for a config: as its namespace or in a field.
fn chooses(composite: &Tracked, name: &str) -> bool {
    let fields = composite.object.root.yaml.get("spec").map(texts_in).unwrap_or_default();
    composite.identity.namespace == name || fields.contains(&name)
}
