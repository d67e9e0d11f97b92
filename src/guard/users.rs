//! What needs a package or a ProviderConfig.

use std::collections::{BTreeSet, HashMap};

use super::requirements::{ConfigChoice, Consumer, Requirement, texts_in};
use super::state::DesiredState;
use super::tracked::Tracked;
use crate::inventory::{Identity, Object};

/// Everything that needs a Provider, arranged so that a config's users are found without a search.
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
        let mut by_config: HashMap<_, HashMap<_, Vec<_>>> = HashMap::new();
        let (mut undetermined, mut by_composition) = (Vec::new(), HashMap::new());
        let mut by_group: HashMap<_, Vec<_>> = HashMap::new();
        for (position, consumer) in all.iter().enumerate() {
            if let Some((identity, composition)) = consumer.composition {
                by_composition.insert(identity, position);
                let groups: BTreeSet<_> = consumer.requirements.iter().map(|it| it.group).collect();
                groups.into_iter().for_each(|it| by_group.entry(it).or_default().push(composition));
            }
            undetermined.extend(consumer.is_opaque.then_some(position));
            for requirement in &consumer.requirements {
                match requirement.config {
                    ConfigChoice::Named { name, namespace, .. } => {
                        let askers = by_config.entry(name).or_default();
                        askers.entry(namespace).or_default().push(position);
                    }
                    ConfigChoice::Computed { .. } => undetermined.push(position),
                }
            }
        }
        Self { all, by_config, undetermined, by_composition, by_group }
    }

    /// At least all that could need an object.
    fn candidates_for(&self, needed: &Tracked<'a>) -> Vec<&Consumer<'a>> {
        if !needed.object.is_provider_config() {
            return self.all.iter().collect();
        }
        let Identity { name, namespace, .. } = needed.identity;
        let lists: Vec<&Vec<usize>> = match self.by_config.get(name) {
            None => Vec::new(),
            Some(askers) if namespace.is_empty() => askers.values().collect(),
            Some(askers) => {
                [None, Some(namespace)].iter().filter_map(|it| askers.get(it)).collect()
            }
        };
        let positions: BTreeSet<_> =
            lists.into_iter().flatten().chain(&self.undetermined).collect();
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

impl Users {
    /// What needs `needed` before the change.
    ///
    /// A resource counts even if the same change removes it: deleting it takes its Provider and its
    /// config too. A Composition counts if it needs them before and after, or has composites in Git.
    /// Others may have been created outside Git.
    pub fn of<'a>(
        needed: &Tracked<'a>,
        before: &DesiredState<'a>,
        after: &DesiredState<'a>,
    ) -> Self {
        Self::among(needed, before, after, &|_| true)
    }

    /// The same, counting only the requirements that are `relevant`.
    pub fn among<'a>(
        needed: &Tracked<'a>,
        before: &DesiredState<'a>,
        after: &DesiredState<'a>,
        relevant: &dyn Fn(&Requirement) -> bool,
    ) -> Self {
        let mut users = Self::default();
        let use_by = |consumer: &Consumer<'a>| use_of(needed, consumer, relevant);
        for consumer in before.consumers().candidates_for(needed) {
            let Some(found) = use_by(consumer) else { continue };
            let mut composites = Vec::new();
            if let Some((identity, composition)) = consumer.composition {
                composites = before.composed_by(identity.cluster, &composition);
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
enum Use {
    /// It makes resources that cannot be seen.
    Unseen,
    /// It works out the name of its config, which may be this one.
    Computed,
    Certain,
}

fn use_of(
    needed: &Tracked,
    consumer: &Consumer,
    relevant: &dyn Fn(&Requirement) -> bool,
) -> Option<Use> {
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

/// Whether one resource is sure to need a Provider or a ProviderConfig.
pub fn is_needed_by(needed: &Tracked, requirement: &Requirement) -> bool {
    use_by_requirement(needed, requirement) == Some(Use::Certain)
}

fn use_by_requirement(needed: &Tracked, requirement: &Requirement) -> Option<Use> {
    match needed.object.is_provider_config() {
        true => use_of_config(needed, requirement),
        false => requirement.needs_package(&needed.object).then_some(Use::Certain),
    }
}

fn use_of_config(config: &Tracked, requirement: &Requirement) -> Option<Use> {
    let config = config.identity;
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
