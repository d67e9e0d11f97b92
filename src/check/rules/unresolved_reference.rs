use std::collections::HashMap;

use itertools::Itertools;

use crate::check::finding::nearest_or;
use crate::check::references::{KindFacts, Reference, Site, is_optional, may_have_labels};
use crate::check::resources::ManagedResource;
use crate::check::{Findings, Severity, Subject};
use crate::expand::compose::unknown::{self, may_equal};
use crate::inventory::{BlindSpot, Obstacle};
use crate::placeholder;
use crate::yaml::{self, Node, Route};

/// How many resources are compared with the references and selectors of others, in all.
const MAX_COMPARISONS: usize = 20_000_000;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let resources = subject.managed_resources();
    let by_kind = resources.iter().into_group_map_by(|it| it.object.kind);
    let mut rule = Rule { subject, findings, by_kind, comparisons: 0 };
    for user in resources.iter().filter(|it| !it.is_guess) {
        let facts = KindFacts::of(&user.object);
        for at in Site::all_of(user) {
            let Some(facts) = &facts else {
                rule.other_providers(&at);
                continue;
            };
            let parent = at.parent();
            for reference in facts.references.iter().filter(|it| it.parent == parent) {
                rule.reference(&at, reference, facts);
            }
        }
    }
}

struct Rule<'r, 's, 'a> {
    subject: &'s Subject<'a>,
    findings: &'r mut Findings,
    by_kind: HashMap<&'a str, Vec<&'s ManagedResource<'s, 'a>>>,
    comparisons: usize,
}

impl<'s, 'a> Rule<'_, 's, 'a> {
    fn reference(&mut self, at: &Site, reference: &Reference, facts: &KindFacts) {
        let [field, one, several, selector] = &reference.keys();
        // The provider resolves a reference only while the field is empty, and a selector only without one.
        if at.may_have(field) {
            return;
        }
        if let Some(name) = at.get(one) {
            self.by_name(at, name, &at.route.key(one), reference);
        } else if let Some(names) = at.get(several) {
            for (index, name) in names.items().iter().enumerate() {
                self.by_name(at, name, &at.route.key(several).index(index), reference);
            }
        } else if at.may_have(one) || at.may_have(several) {
        } else if at.may_have(selector) {
            self.by_selector(at, selector, Some(reference));
        } else if reference.is_required {
            self.absent(at, reference, facts);
        }
    }

    /// Without the table, only what a selector wants of its own composite can be told.
    fn other_providers(&mut self, at: &Site) {
        for key in at.map.entries().iter().map(yaml::Entry::name) {
            let Some(stem) = key.strip_suffix("Selector") else { continue };
            if !["", "s", "Ref", "Refs"]
                .iter()
                .any(|ending| at.may_have(&format!("{stem}{ending}")))
            {
                self.by_selector(at, key, None);
            }
        }
    }

    fn absent(&mut self, at: &Site, reference: &Reference, facts: &KindFacts) {
        let (user, [field, one, _, selector]) = (at.user, reference.keys());
        let root = user.object.root.yaml;
        let initial =
            root.at("spec.initProvider").and_then(|it| it.follow(&at.route.0[2..]).or(Some(it)));
        let is_initial = initial.is_some_and(|it| {
            it.text().is_some() || reference.keys().iter().any(|key| it.get(key).is_some())
        });
        // What is imported is found by its external name, and the provider fills in the rest.
        let is_imported = user.external_name().is_some() && !facts.is_named_by_object;
        // The table is of the newest release, whose fields an older version may not have.
        let schemas = self.subject.kinds.of(&user.object);
        let is_known =
            schemas.kinds.iter().any(|it| it.schema.follow(&at.route.key(&selector).0).is_some());
        if is_initial || is_imported || !is_known || !user.may(&["Create"]) {
            return;
        }
        let is_certain =
            user.app.is_some() || user.composed.is_some_and(|it| it.composite.is_trial());
        self.findings.add(
            Severity::error_if(is_certain),
            user.spot(&at.route),
            format!("{user} has no `{field}`, without which it cannot be created"),
            format!("set it, or name its {} in `{one}` or `{selector}`", reference.target_kind),
        );
    }

    fn by_name(&mut self, at: &Site, wanted: &Node, route: &Route, reference: &Reference) {
        let Some(name) = wanted.text_at("name").filter(|it| !placeholder::in_name(it)) else {
            return;
        };
        let Some((known, severity)) = self.targets(at, wanted, reference) else { return };
        if known.iter().any(|it| at.reaches(wanted, it) && may_equal(name, &it.name)) {
            return;
        }
        let help = match known.iter().find(|it| it.name == name) {
            Some(other) => format!("the one in {} is in another namespace", other.object.path()),
            None => nearest_or(name, known.iter().map(|it| &*it.name), "add it"),
        };
        let message = format!(
            "{} refers to the {} `{name}`, which is not in the repository",
            at.user, reference.target_kind
        );
        self.findings.add(severity, at.user.spot(&route.key("name")), message, help);
    }

    fn by_selector(&mut self, at: &Site, key: &str, reference: Option<&Reference>) {
        let (user, route) = (at.user, at.route.key(key));
        let Some(selector) = at.get(key).filter(|it| !is_optional(it)) else { return };
        let labels = selector.get("matchLabels").map(Node::to_json).unwrap_or_default();
        let labels = Vec::from_iter(
            labels
                .as_object()
                .into_iter()
                .flatten()
                .filter_map(|(key, it)| Some((key.as_str(), it.as_str()?))),
        );
        let kind = reference.map_or("resource", |it| it.target_kind);
        let wanted = match labels.iter().map(|(key, value)| format!("`{key}: {value}`")).join(", ")
        {
            none if none.is_empty() => kind.to_owned(),
            labels => format!("{kind} with {labels}"),
        };
        let (severity, whose, help) = if selector
            .get("matchControllerRef")
            .is_some_and(Node::is_true)
        {
            let Some(composed) = user.composed else {
                let message = format!("{user} selects within its composite, and has none");
                let help = "select by `matchLabels` alone, or name the resource";
                return self.findings.add(
                    Severity::error_if(user.app.is_some()),
                    user.spot(&route),
                    message,
                    help,
                );
            };
            let composite = composed.composite;
            let mut siblings = composite.resources().filter(|it| {
                reference.is_none_or(|to| it.object.is(&to.target_group, to.target_kind))
            });
            if composite.outcome.may_have_more
                || !self.afford(at, composite.outcome.resources.len())
                || siblings.any(|it| {
                    may_have_labels(it.object.root.yaml, &labels, |field| {
                        it.resource.may_gain(field)
                    })
                })
            {
                return;
            }
            let is_certain = composite.is_synced() || composite.is_trial();
            (
                Severity::error_if(is_certain),
                "its composite",
                "correct the labels, or drop `matchControllerRef` to select from other composites too",
            )
        } else {
            let Some((known, severity)) = reference.and_then(|it| self.targets(at, selector, it))
            else {
                return;
            };
            let matches = |it: &&ManagedResource| {
                at.reaches(selector, it)
                    && may_have_labels(it.object.root.yaml, &labels, |field| it.may_gain(field))
            };
            if known.iter().any(matches)
                || labels.iter().any(|(_, value)| placeholder::in_name(value))
            {
                return;
            }
            (severity, "the repository", "correct the labels here, or on that resource")
        };
        let message = format!("{user} selects a {wanted}, and {whose} has none");
        self.findings.add(severity, user.spot(&route), message, help);
    }

    /// The resources that a reference may lead to, and how bad it is if it leads to none. `None` if
    /// the repository is not seen to keep that kind, so that it may come from anywhere.
    fn targets(
        &mut self,
        at: &Site,
        wanted: &Node,
        reference: &Reference,
    ) -> Option<(Vec<&'s ManagedResource<'s, 'a>>, Severity)> {
        let (group, kind) = (reference.target_group.as_str(), reference.target_kind);
        if at.user.app.is_none() || !self.afford(at, self.by_kind.get(kind)?.len()) {
            return None;
        }
        let known = Vec::from_iter(
            self.by_kind[kind].iter().copied().filter(|it| it.object.group == group),
        );
        let is_composed = |it: &&ManagedResource| it.composed.is_some();
        let is_hidden = self.subject.may_hide(group, kind);
        let may_be_more = known.iter().any(|it| {
            it.is_guess || it.composed.is_some_and(|it| it.composite.outcome.may_have_more)
        });
        if !known.iter().any(|it| it.app.is_some())
            || is_optional(wanted)
            || unknown::within(&wanted.to_json())
            || may_be_more
            || is_hidden && !known.iter().any(is_composed)
        {
            return None;
        }
        Some((known, Severity::error_if(!is_hidden && !self.subject.has_configuration())))
    }

    fn afford(&mut self, at: &Site, comparisons: usize) -> bool {
        let was_within = self.comparisons <= MAX_COMPARISONS;
        self.comparisons += comparisons;
        if was_within && self.comparisons > MAX_COMPARISONS {
            let (cause, remedy) =
                ("there are too many references to follow", "check one folder at a time");
            self.findings.blind_spots.push(BlindSpot::new(
                Obstacle::TooLarge,
                at.user.object.root,
                cause,
                remedy,
            ));
        }
        self.comparisons <= MAX_COMPARISONS
    }
}
