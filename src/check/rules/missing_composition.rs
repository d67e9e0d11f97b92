use itertools::Itertools;

use crate::check::finding::nearest_or;
use crate::check::{Findings, Severity, Subject};
use crate::expand::compose::{Chooser, Unmatched};
use crate::inventory::crossplane::API_GROUP;
use crate::inventory::{Composite, Object, Spot};
use crate::placeholder;
use crate::yaml::{self, Route};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let compositions = Vec::from_iter(subject.of_kind(API_GROUP, "Composition"));
    if subject.may_hide(API_GROUP, "Composition")
        || compositions.iter().any(|it| subject.is_patched(it))
    {
        return;
    }
    let by_type = compositions.iter().copied().into_group_map_by(|it| it.composite_type());
    // A Composition for a kind that no XRD defines may be the one, and `missing-xrd` says so.
    let has_stray =
        by_type.keys().flatten().any(|(group, kind)| subject.apis.defining(group, kind).is_empty());
    for composite in subject.composites.certain() {
        let Err(unmatched) = &composite.outcome.composition else { continue };
        let Some(user) = User::of(subject, composite) else { continue };
        let Some(api) = subject.apis.defining(user.object.group, user.object.kind).first() else {
            continue;
        };
        let kind = api.definition.root.text_at("spec.names.kind").unwrap_or_default();
        let own = by_type.get(&Some((api.group, kind))).map_or(&[][..], Vec::as_slice);
        let names = own.iter().map(|it| it.name);
        let (spot, message, help) = match unmatched {
            Unmatched::Name { name, .. } if placeholder::in_name(name) => continue,
            Unmatched::Name { name, by } => {
                let spot = match by {
                    Chooser::Composite => user.spot("compositionRef.name"),
                    Chooser::Definition { id, field } => {
                        let Some(xrd) = subject.apis.iter().find(|it| it.definition.id == *id)
                        else {
                            continue;
                        };
                        Spot::of(
                            xrd.definition.root,
                            &Route::dotted(&format!("spec.{field}.name")).into(),
                        )
                    }
                };
                let help = match compositions.iter().find(|it| it.name == name) {
                    Some(other) => format!("the one in {} is for another kind", other.path()),
                    None => nearest_or(name, names, "add it"),
                };
                (spot, format!("no Composition for {kind} has the name `{name}`"), help)
            }
            Unmatched::Labels(labels) => {
                let wanted = yaml::flow(labels);
                if wanted.contains(['$', '<']) {
                    continue;
                }
                let offered = own.iter().filter_map(|it| it.root.at("metadata.labels"));
                let help = match offered
                    .map(|it| format!("`{}`", yaml::flow(&it.yaml.to_json())))
                    .take(4)
                    .join(", ")
                {
                    none if none.is_empty() => "give its Composition these labels".to_owned(),
                    offered => format!("those that there are have {offered}"),
                };
                (
                    user.spot("compositionSelector"),
                    format!("no Composition for {kind} has the labels `{wanted}`"),
                    help,
                )
            }
            Unmatched::Kind if composite.is_synced() && !has_stray => (
                user.spot("compositionRef"),
                format!("no Composition in the repository is for {kind}"),
                "add one".to_owned(),
            ),
            Unmatched::Kind | Unmatched::Unseen => continue,
        };
        // Where the repository has none for the kind, they are likely to come from elsewhere.
        if own.is_empty() && !composite.is_synced() {
            continue;
        }
        let severity =
            subject.severity_of_absent_package(&composite.outermost.object, !own.is_empty());
        findings.add(
            if composite.is_synced() { severity } else { Severity::Warning },
            spot,
            message,
            help,
        );
    }
}

/// The manifest of a composite, which is a composed resource if the composite is nested.
struct User<'s, 'a> {
    object: Object<'a>,
    composed: Option<crate::inventory::Composed<'s, 'a>>,
}

impl<'s, 'a> User<'s, 'a> {
    fn of(subject: &'s Subject<'a>, composite: &Composite<'a>) -> Option<Self> {
        let Some(parent) = composite.parent else {
            return Some(Self { object: composite.outermost.object, composed: None });
        };
        let composed = subject.composites.all[parent.composite].resource(parent.resource)?;
        Some(Self { object: composed.object, composed: Some(composed) })
    }

    /// Of one of Crossplane's own fields, in the place of either version.
    fn spot(&self, field: &str) -> Spot<'a> {
        let paths = [format!("spec.crossplane.{field}"), format!("spec.{field}")];
        let path = paths.iter().find(|path| self.object.root.at(path).is_some());
        let route = Route::dotted(path.map_or("kind", String::as_str));
        match self.composed {
            Some(composed) => composed.spot(&route),
            None => Spot::of(self.object.root, &route.into()),
        }
    }
}
