//! What a provider, or the API server, makes of an edit to an object that stays.

use super::immutable::{self, Refusal};
use super::parts::Part;
use super::policies::may;
use super::relocation::{NEW_NAME, is_reference};
use super::{CloudAction, CloudEffect, ClusterAction, ClusterChange, Forecast, Forecaster, diff};
use crate::inventory::Object;
use crate::plan::requirements::texts_in;
use crate::plan::terraform;
use crate::plan::tracked::{Tracked, differ_at, is_same};
use crate::resource::FOR_PROVIDER;
use crate::text::some_of;

impl<'c, 'a> Forecaster<'c, 'a> {
    /// For an object that is no cloud resource.
    pub(super) fn judge_update(&self, old: &Tracked<'a>, new: &Tracked<'a>, found: &mut Forecast) {
        if new.is_hook() || new.is_recreated() || old.is_patched || new.is_patched {
            return;
        }
        let refusal = self.refusal(&old.object, &new.object).filter(|it| it.is_certain);
        // A Job that is cleaned up when it ends is gone by the next sync.
        let is_transient = old.object.root.at("spec.ttlSecondsAfterFinished").is_some();
        if let Some(Refusal { fields, .. }) =
            refusal.filter(|it| !is_transient && !is_left_out(new, it))
        {
            let reason = format!(
                "The API server refuses to change {fields}, so the sync of `{}` fails.",
                new.app.name
            );
            let remedy = match old.is_volume() {
                true => "Undo that, and copy the data to a new volume: deleting this one loses it.",
                false => "Give the object a new name, or delete it by hand just before the sync.",
            };
            found.cloud.push(CloudEffect::new(CloudAction::Stuck, new, reason).remedy(remedy));
        }
    }

    fn refusal(&self, old: &Object<'a>, new: &Object<'a>) -> Option<Refusal> {
        immutable::refusal(old, new, &self.surroundings[1].kinds.of(new))
    }

    pub(super) fn judge_part(&self, old: &Part<'c, 'a>, new: &Part<'c, 'a>, found: &mut Forecast) {
        let (was, is) = (&old.object, &new.object);
        if !self.is_in_cloud(old) {
            let diff = if old.is_composed() { diff::between(was, is).text } else { String::new() };
            let change = ClusterChange::new(ClusterAction::Update, new.owner);
            return found.cluster.extend((!diff.is_empty()).then(|| ClusterChange {
                object: new.name(),
                diff,
                ..change
            }));
        }
        if let Some(effect) = self.change_of_account(old, new, found) {
            return found.cloud.push(effect);
        }
        if is_same(was, is) {
            return;
        }
        let effect = self.relocation(old, new, found).or_else(|| self.edit(old, new, found));
        // What the composite itself asks for comes before what exists.
        let is_asked_for = differ_at("spec", &old.owner.object, &new.owner.object);
        let is_foreseeable = |it: &CloudEffect| {
            !it.action.needs_consent() || is_asked_for || !new.may_keep_its_settings()
        };
        match effect {
            Some(effect) if is_foreseeable(&effect) => found.cloud.push(effect),
            Some(CloudEffect { object, .. }) => {
                let reason = format!(
                    "a new {object} would differ from this one, which its Composition may keep as it is"
                );
                found.cannot_see(
                    Some(&new.owner.app.name),
                    reason,
                    Some("run `crossplane render --observed-resources`"),
                );
            }
            None => {}
        }
    }

    /// An edit in place.
    fn edit(
        &self,
        old: &Part<'c, 'a>,
        new: &Part<'c, 'a>,
        found: &mut Forecast,
    ) -> Option<CloudEffect> {
        let (was, is) = (&old.object, &new.object);
        let settings = if is.root.at(FOR_PROVIDER).is_some() { FOR_PROVIDER } else { "spec" };
        if !differ_at(settings, was, is) || !may(is, "Update") {
            return None;
        }
        if let [Some(had), Some(has)] = [was, is].map(terraform::inline_addresses)
            && let Some(lost) =
                some_of(had.iter().filter(|it| !has.contains(it)).map(|it| format!("`{it}`")))
        {
            let effect = old.effect(
                CloudAction::Delete,
                format!("Its module no longer has {lost}, so Terraform destroys that."),
            );
            return Some(effect.remedy(
                "Keep those blocks, or add a `moved` block for each that is only renamed.",
            ));
        }
        if is.root.at("spec.forProvider.module").is_some() {
            let reason = format!(
                "only Terraform knows what the edit to {} replaces or destroys",
                new.name()
            );
            found.cannot_see(Some(&new.owner.app.name), reason, Some("run `terraform plan`"));
        }
        if is.root.at("spec.forProvider.chart").is_some() {
            let reason = format!("the chart of {} is not rendered", new.name());
            found.cannot_see(Some(&new.owner.app.name), reason, Some("run `helm diff upgrade`"));
        }
        let inner = old.wrapped().zip(new.wrapped());
        let (refusal, refuser) = match &inner {
            Some((was, is)) => (self.refusal(was, is), "The API server refuses"),
            None => (
                self.refusal(was, is),
                "Crossplane never replaces a resource, so the provider refuses",
            ),
        };
        let mut reason = self.describe_edit(was, is);
        match refusal {
            Some(Refusal { fields, is_certain: true, .. }) => {
                let reason = format!(
                    "{refuser} to change {fields}. The old value stays, and every later update is blocked too."
                );
                return Some(new.effect(CloudAction::Stuck, reason).remedy(NEW_NAME));
            }
            Some(Refusal { fields, .. }) => {
                reason += &format!(
                    " It may get stuck: not every change to {fields} can be made in place."
                )
            }
            None if inner.is_none() && !immutable::covers(is) => {
                reason += &format!(" Which fields of a {} cannot change is not known.", is.kind);
            }
            None => {}
        }
        let changes = diff::keys_between(was, is);
        let is_resolved_once = |keys: &Vec<String>| {
            keys.iter().any(|key| is_reference(key) && !key.ends_with("SecretRef"))
        };
        let resolves_again = || texts_in(is.root.yaml).contains(&"Always");
        if inner.is_none() && changes.iter().any(is_resolved_once) && !resolves_again() {
            reason += " A reference that has been resolved is not resolved again.";
        }
        Some(new.effect(CloudAction::Update, reason))
    }

    pub(super) fn describe_edit(&self, old: &Object, new: &Object) -> String {
        let changes = diff::keys_between(old, new)
            .into_iter()
            .filter(|keys| keys.first().is_some_and(|it| it == "spec"));
        let fields = changes.map(|keys| {
            let path = keys[1..].join(".");
            format!("`{}`", path.strip_prefix("forProvider.").unwrap_or(&path))
        });
        format!("It changes in {}.", some_of(fields).unwrap_or_else(|| "`spec`".to_owned()))
    }
}

/// Whether the Application leaves the refused fields out of its syncs.
fn is_left_out(managed: &Tracked, refusal: &Refusal) -> bool {
    let rules = managed.app.manifest.items_at("spec.ignoreDifferences");
    let rules =
        rules.filter(|it| [Some("*"), Some(managed.object.kind)].contains(&it.text_at("kind")));
    let ignored =
        rules.flat_map(|it| it.texts_at("jsonPointers").chain(it.texts_at("jqPathExpressions")));
    let ignored = Vec::from_iter(ignored.map(|path| path.replace('/', ".")));
    managed.app.has_sync_option("RespectIgnoreDifferences=true")
        && refusal.paths.iter().all(|path| ignored.iter().any(|it| it.contains(path)))
}
