//! What a composite that stays makes of a change to itself, its Composition or its environment.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use super::losses::Losses;
use super::parts::Part;
use super::policies::is_paused;
use super::{CloudAction, CloudEffect, Forecast, Forecaster};
use crate::expand::compose::Reason;
use crate::expand::json;
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP};
use crate::inventory::{Composite, FileNode, Identity, Object};
use crate::plan::tracked::{Tracked, differ_at};

const KEEP_ENTRY: &str = "Keep its name in the Composition, or take `Delete` out of its management policies in an earlier commit.";

impl<'c, 'a> Forecaster<'c, 'a> {
    pub(super) fn judge_composite(
        &self,
        old: &'c Tracked<'a>,
        new: Option<&'c Tracked<'a>>,
        losses: &Losses<'c, 'a>,
        found: &mut Forecast,
    ) {
        let was = self.surroundings[0].composites_of(old);
        let is_edited = new.is_some_and(|new| differ_at("spec", &old.object, &new.object));
        let chooses_anew = new.is_some_and(|new| {
            let [before, after] = [old, new].map(|it| machinery(&it.object, "compositionRef.name"));
            after.is_some() && before != after
        });
        let mut compositions =
            was.iter().skip(usize::from(chooses_anew)).filter_map(|it| it.composition);
        if let Some(effect) = compositions.find_map(|it| self.loss_of_composition(old, &it)) {
            return found.cloud.push(effect);
        }
        let Some(new) = new else { return self.judge_unpruned_composite(old, &was, found) };
        let is = self.surroundings[1].composites_of(new);
        let names = [&was, &is].map(|all| Some(all.first()?.composition?.name));
        if names.contains(&None) {
            if chooses_anew && names[0].is_some() {
                let reason = "It names a Composition that the repository lacks, so it stops being reconciled.";
                found.cloud.push(
                    CloudEffect::new(CloudAction::Stuck, new, reason)
                        .remedy("Name one that exists."),
                );
            } else if is_edited {
                found.cloud.push(CloudEffect::new(
                    CloudAction::Update,
                    new,
                    self.describe_edit(&old.object, &new.object),
                ));
                let reason = format!(
                    "the Composition of {} is not seen, nor what it makes of the edit",
                    new.identity
                );
                found.cannot_see(
                    Some(&new.app.name),
                    reason,
                    Some("keep the XRD and its Compositions here"),
                );
            }
            return;
        }
        if let Some(failure) = is.iter().filter(|it| !it.is_guess).find_map(|it| it.failure()) {
            let is_new = was.iter().all(|it| it.failure().is_none());
            let effect = CloudEffect::new(
                CloudAction::Stuck,
                new,
                format!("{failure}. Nothing of it is reconciled."),
            );
            return found
                .cloud
                .extend(is_new.then(|| effect.remedy("Correct what `check` finds.")));
        }

        let mut own = Forecast::default();
        self.compare_parts([old, new], [&was, &is], losses, &mut own);
        let mut compositions =
            was.iter().zip(&is).filter_map(|(was, is)| was.composition.zip(is.composition));
        let is_recomposed = compositions.any(|(was, is)| differ_at("spec", &was, &is));
        if is_recomposed || super::differs(old, new) || self.has_new_context() {
            self.add_unseen_parts(new, &[&was[..], &is[..]].concat(), &mut own);
        }
        if self.unpins(old, new) {
            let reason = format!(
                "{} leaves its pinned revision, whose content only the cluster knows",
                new.identity
            );
            own.cannot_see(
                Some(&new.app.name),
                reason,
                Some("compare it with `kubectl get compositionrevision`"),
            );
        }
        match self.why_spared(new, &is).filter(|_| is_recomposed) {
            Some(why) => {
                if is_edited {
                    let reason =
                        format!("{} is edited, and composed by an earlier revision", new.identity);
                    found.cannot_see(
                        Some(&new.app.name),
                        reason,
                        Some("edit it in a pull request of its own"),
                    );
                }
                let spare = |it: CloudEffect| CloudEffect {
                    reason: format!("{why} Later: {}", it.reason),
                    allowed: true,
                    ..it
                };
                found.spared.extend(own.cloud.into_iter().map(spare));
            }
            None => {
                found.cloud.append(&mut own.cloud);
                found.cluster.append(&mut own.cluster);
                found.not_seen.append(&mut own.not_seen);
            }
        }
    }

    fn compare_parts(
        &self,
        [old, new]: [&'c Tracked<'a>; 2],
        [was, is]: [&[&Composite<'a>]; 2],
        losses: &Losses<'c, 'a>,
        found: &mut Forecast,
    ) {
        let composed = |side: usize, owner| {
            self.surroundings[side].parts_of(owner).into_iter().filter(Part::is_composed)
        };
        let mut later: HashMap<String, Part> =
            composed(1, new).map(|it| (it.route.clone(), it)).collect();
        // What a function that is not run may add, it could have added before.
        let hides_more = |all: &[&Composite]| all.iter().any(|it| it.outcome.may_have_more);
        let is_sure = !hides_more(is) || hides_more(was) && !later.is_empty();
        for part in composed(0, old) {
            match later.remove(&part.route) {
                Some(successor) if !types(&part).eq(types(&successor)) => {
                    let reason = "The composite around it becomes one of another kind. That composes a second one, and the first stays.";
                    let effect = part
                        .effect(CloudAction::Strand, reason)
                        .remedy("Give the entry a new name too.");
                    found.cloud.extend(self.is_in_cloud(&part).then_some(effect));
                }
                Some(successor) => self.judge_part(&part, &successor, found),
                None if is_sure => {
                    let cause =
                        format!("Composition `{}` no longer composes it", composer_of(&part, is));
                    let effect = self.lose(&part, &cause, KEEP_ENTRY, losses, found);
                    found.cloud.extend(effect);
                }
                None => {
                    let reason =
                        format!("{} may no longer be composed, which would delete it", part.name());
                    found.cannot_see(Some(&new.app.name), reason, Some("run `crossplane render`"));
                }
            }
        }
        for part in later.values() {
            self.add_creation(
                part,
                &format!("Composition `{}` now composes it.", composer_of(part, was)),
                found,
            );
        }
    }

    /// A composite that has left Git and still runs follows its Composition all the same.
    fn judge_unpruned_composite(
        &self,
        old: &Tracked<'a>,
        was: &[&Composite<'a>],
        found: &mut Forecast,
    ) {
        let compositions = was.iter().filter_map(|it| self.tracked(old, &it.composition?));
        let mut changed = compositions.filter(|it| {
            self.successor(it).is_some_and(|new| differ_at("spec", &it.object, &new.object))
        });
        if let Some(composition) = changed.next() {
            let reason =
                format!("{} still runs, and {} changes", old.identity, composition.identity);
            found.cannot_see(
                Some(&old.app.name),
                reason,
                Some("change the Composition in a commit of its own"),
            );
        }
    }

    fn tracked(&self, near: &Tracked<'a>, object: &Object<'a>) -> Option<&'c Tracked<'a>> {
        let Object { group, kind, name, .. } = *object;
        self.comparison.before.get(&Identity { group, kind, name, namespace: "", ..near.identity })
    }

    /// A composite keeps the name of its Composition, and that the names of its Functions.
    fn loss_of_composition(
        &self,
        composite: &Tracked<'a>,
        composition: &Object<'a>,
    ) -> Option<CloudEffect> {
        let managed = self.tracked(composite, composition)?;
        let stuck = |what: String| {
            let reason = format!(
                "{what}, so it stops being reconciled. Nothing is deleted, and a revert mends it."
            );
            CloudEffect::new(CloudAction::Stuck, composite, reason)
        };
        if self.sync.deletion(managed).is_some()
            && self.comparison.after.get(&managed.identity).is_none()
        {
            let effect = stuck(format!(
                "Composition `{}` is deleted while the composite still names it",
                composition.name
            ));
            return Some(effect.remedy(
                "Keep that Composition, or name the new one in the composite's `compositionRef`.",
            ));
        }
        let later = self.successor(managed).unwrap_or(managed).object;
        let lost = later.function_refs().filter_map(FileNode::text).find(|&name| {
            let identity =
                Identity { group: PACKAGE_GROUP, kind: "Function", name, ..managed.identity };
            self.comparison.after.get(&identity).is_none()
                && self
                    .comparison
                    .before
                    .get(&identity)
                    .is_some_and(|it| self.sync.deletion(it).is_some())
        })?;
        let effect = stuck(format!("Function `{lost}` is deleted while its Composition calls it"));
        Some(effect.remedy("Keep the Function until no Composition calls it."))
    }

    fn has_new_context(&self) -> bool {
        let is_context = |it: &&Tracked| {
            it.object.is(PACKAGE_GROUP, "Function") || it.object.is(API_GROUP, "EnvironmentConfig")
        };
        let changes = |old: &Tracked<'a>| {
            self.sync.deletion(old).is_some()
                || self.successor(old).is_some_and(|new| super::differs(old, new))
        };
        *self
            .has_new_context
            .get_or_init(|| self.comparison.before.iter().filter(is_context).any(changes))
    }

    /// `composites` are those of `new` and within it, on either side.
    pub(super) fn add_unseen_parts(
        &self,
        new: &Tracked<'a>,
        composites: &[&Composite],
        found: &mut Forecast,
    ) {
        let is_composite = self.comparison.after.inventory.apis.is_composite(&new.object);
        let hides = |it: &&Composite| {
            it.outcome.may_have_more
                || it.outcome.unseen.iter().any(|it| it.reason == Reason::Required)
        };
        if is_composite && (composites.is_empty() || composites.iter().any(hides)) {
            let reason = format!("not all that {} composes can be seen", new.identity);
            found.cannot_see(
                Some(&new.app.name),
                reason,
                Some("`render --composed` says why; run `crossplane render`"),
            );
        }
    }

    fn definition_of(&self, new: &Tracked<'a>) -> Option<Object<'a>> {
        let apis = self.comparison.after.inventory.apis.defining(new.object.group, new.object.kind);
        Some(apis.first()?.definition)
    }

    fn is_pinned(&self, composite: &Tracked<'a>) -> bool {
        let by_default = || {
            self.definition_of(composite)?
                .root
                .at("spec.defaultCompositionUpdatePolicy")
                .map(|it| it.yaml.to_json())
        };
        machinery(&composite.object, "compositionUpdatePolicy")
            .or_else(by_default)
            .is_some_and(|it| it == "Manual")
    }

    fn unpins(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> bool {
        let [was, is] = [old, new].map(|it| machinery(&it.object, "compositionRevisionRef"));
        self.is_pinned(old) && (!self.is_pinned(new) || was != is)
    }

    /// Why a new revision of its Composition does not reach a composite yet.
    fn why_spared(&self, new: &Tracked<'a>, is: &[&Composite<'a>]) -> Option<&'static str> {
        let labels = is
            .first()?
            .composition?
            .root
            .at("metadata.labels")
            .map(|it| it.yaml.to_json())
            .unwrap_or_default();
        let wanted =
            machinery(&new.object, "compositionRevisionSelector.matchLabels").unwrap_or_default();
        let is_selected = json::entries(&wanted).all(|(key, value)| labels[key] == *value);
        match () {
            () if self.is_pinned(new) => {
                Some("`compositionUpdatePolicy: Manual` pins it to its revision.")
            }
            () if !is_selected => {
                Some("Its `compositionRevisionSelector` does not match the new revision.")
            }
            () => is_paused(&new.object).then_some("It is paused."),
        }
    }
}

/// One of Crossplane's own fields, which Crossplane 2 has moved to `spec.crossplane`.
fn machinery(composite: &Object, path: &str) -> Option<Value> {
    let spec = composite.root.at("spec")?;
    Some(spec.get("crossplane").unwrap_or(spec).at(path)?.yaml.to_json())
}

/// The kinds of the composites that lead to a part.
fn types<'p>(part: &'p Part) -> impl Iterator<Item = Option<(&'p str, &'p str)>> {
    part.compositions.iter().map(Object::composite_type)
}

/// The name of the innermost Composition on the way to a part whose composite the `other` side has too.
fn composer_of<'a>(part: &Part<'_, 'a>, other: &[&Composite]) -> &'a str {
    let is_above = |it: &&&Composite| {
        part.route.starts_with(&it.nesting.iter().map(|name| format!("{name}/")).join(""))
    };
    let depth = other.iter().filter(is_above).map(|it| it.nesting.len()).max().unwrap_or(0);
    part.compositions.get(depth).or(part.compositions.last()).map_or("", |it| it.name)
}
