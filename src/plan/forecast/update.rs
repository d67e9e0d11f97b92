//! What a provider, or the API server, makes of an edit to an object that stays.

use std::collections::HashMap;

use serde_json::Value;

use super::facts::FACTS;
use super::immutable::{self, Refusal};
use super::parts::Part;
use super::removal::{is_paused, may};
use super::{CloudAction, CloudEffect, ClusterAction, ClusterChange, Forecast, Forecaster, diff};
use crate::expand::compose::unknown;
use crate::inventory::{Identity, Object};
use crate::plan::account::Change;
use crate::plan::facts::FACTS as STAKES;
use crate::plan::terraform;
use crate::plan::tracked::{Tracked, differ_at, external_name, is_same};
use crate::resource::{FOR_PROVIDER, is_named_by_object};
use crate::text::some_of;

const LEFT_BEHIND: &str =
    "The provider makes a second one, and the first stays with nothing to look after it.";
const NEW_NAME: &str =
    "Undo that, and add a new resource under a new name; remove this one once nothing needs it.";

/// How the targets of two ProviderConfigs differ, by the ids of their manifests.
pub type KnownAccounts = HashMap<[usize; 2], Vec<Change>>;

impl<'c, 'a> Forecaster<'c, 'a> {
    /// For an object that is no cloud resource.
    pub(super) fn judge_update(&self, old: &Tracked<'a>, new: &Tracked<'a>, found: &mut Forecast) {
        if new.is_hook() || new.is_recreated() || old.is_patched || new.is_patched {
            return;
        }
        let refusal = self.refusal(&old.object, &new.object).filter(|it| it.is_certain);
        // A Job that is cleaned up when it ends is gone by the next sync.
        let is_transient = old.object.root.at("spec.ttlSecondsAfterFinished").is_some();
        if let Some(Refusal { fields, .. }) = refusal.filter(|_| !is_transient) {
            let reason = format!(
                "The API server refuses to change {fields}, so the sync of `{}` fails.",
                new.app.name
            );
            let remedy = "Give the object a new name, or delete it by hand just before the sync.";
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
        if is_same(was, is) || is_paused(is) {
            return;
        }
        let effect = self.relocation(old, new, found).or_else(|| self.edit(old, new, found));
        found.cloud.extend(effect);
    }

    fn change_of_account(
        &self,
        old: &Part<'c, 'a>,
        new: &Part<'c, 'a>,
        found: &mut Forecast,
    ) -> Option<CloudEffect> {
        let wanted = new.object.config_ref()?;
        let is_redirected = Some(wanted) != old.object.config_ref();
        let mut doubt = |reason| {
            found.cannot_see(
                Some(&new.owner.app.name),
                reason,
                Some("make sure that it is the same place"),
            )
        };
        let was = self.comparison.before.config_of(&old.object, old.identity());
        let Some((was, is)) = was.zip(self.comparison.after.config_of(&new.object, new.identity()))
        else {
            if is_redirected {
                doubt(format!(
                    "{} moves to {} `{}`, and Git does not show where both lead",
                    new.name(),
                    wanted.kind,
                    wanted.name
                ));
            }
            return None;
        };
        let mut known = self.accounts.borrow_mut();
        let changes = known
            .entry([was.object.id, is.object.id])
            .or_insert_with(|| self.comparison.account_changes(was, is));
        let affects_it = |it: &&Change| {
            it.only_for_provider
                .as_deref()
                .is_none_or(|it| terraform::may_use_provider(Some(&old.object), it))
        };
        let Change { is_certain, target, .. } = changes.iter().find(affects_it)?;
        let config = format!("{} `{}`", is.object.kind, is.identity.name);
        if !is_certain {
            doubt(format!("{config} may lead to {target}"));
            return None;
        }
        let cause = match is_redirected {
            true => format!("It moves to {config}, which leads to {target}."),
            false => format!("Its {config} now leads to {target}."),
        };
        let remedy =
            "Keep it in its account, and add a new resource for the other under a new name.";
        may(&new.object, "Create").then(|| {
            old.effect(CloudAction::Strand, format!("{cause} {LEFT_BEHIND}")).remedy(remedy)
        })
    }

    /// An edit after which the provider looks for something else than it has made.
    fn relocation(
        &self,
        old: &Part<'c, 'a>,
        new: &Part<'c, 'a>,
        found: &mut Forecast,
    ) -> Option<CloudEffect> {
        let (was, is) = (&old.object, &new.object);
        // What is only observed was never this object's to look after.
        if !may(was, "Update") && !may(was, "Create") {
            return None;
        }
        let strand = |cause: String| {
            old.effect(CloudAction::Strand, format!("{cause}. {LEFT_BEHIND}")).remedy(NEW_NAME)
        };
        if !was.is(is.group, is.kind) {
            return Some(strand(format!(
                "Its entry in the Composition becomes a {} of `{}`",
                is.kind, is.group
            )));
        }
        if let Some((inner, successor)) = old.wrapped().zip(new.wrapped()) {
            let [inner, successor] =
                [inner, successor].map(|Object { group, kind, namespace, name, .. }| Identity {
                    cluster: "",
                    group,
                    kind,
                    namespace: namespace.unwrap_or_default(),
                    name,
                });
            let reason = format!(
                "{} now wraps {successor}. The provider creates that, and never deletes {inner}.",
                old.name()
            );
            let effect = old
                .effect(CloudAction::Strand, reason)
                .remedy("Rename the Object as well, so that the old one is deleted.");
            return (inner != successor).then(|| CloudEffect {
                object: inner.to_string(),
                allowed_as: inner.to_string(),
                ..effect
            });
        }
        match [old, new].map(cloud_name) {
            [before, after] if before == after => {}
            [Some(before), Some(after)] if !unknown::may_equal(before, after) => {
                return Some(strand(format!(
                    "Its external name goes from `{before}` to `{after}`"
                )));
            }
            // Crossplane's server-side apply takes the annotation away, as Argo CD does.
            [Some(before), None] => {
                return Some(strand(format!("It loses the external name `{before}`")));
            }
            _ => {
                let reason = format!("{} may get another external name than it has", new.name());
                found.cannot_see(
                    Some(&new.owner.app.name),
                    reason,
                    Some("compare it with `kubectl get`"),
                );
            }
        }
        let moves = |field: &String| {
            let [before, after] = [was, is].map(|it| setting(it, field));
            before.zip(after).is_some_and(|(was, is)| {
                !unknown::within(&was) && !unknown::within(&is) && !immutable::is_respelt(&was, &is)
            })
        };
        let field = self.locating_fields(is).into_iter().find(moves)?;
        let [before, after] =
            [was, is].map(|it| diff::shown(&setting(it, &field).unwrap_or_default()));
        Some(strand(format!("Its `{field}` goes from `{before}` to `{after}`")))
    }

    /// The fields of `forProvider` by which a resource is looked up, beside its external name.
    fn locating_fields(&self, resource: &Object<'a>) -> Vec<String> {
        let Some(group) = resource.provider_group() else { return Vec::new() };
        let schemas = self.surroundings[1].kinds.of(resource);
        let schema = schemas.kinds.first().and_then(|kind| kind.schema.fields.get("spec"));
        let mut fields = match schema
            .map(|it| ["forProvider", "initProvider"].map(|name| it.fields.get(name)))
        {
            Some([Some(all), Some(initial)]) => {
                let own = all.field_names().filter(|name| !initial.fields.contains_key(*name));
                own.filter(|name| !is_reference(name)).collect()
            }
            _ if group.cloud().is_some_and(|cloud| cloud.is_family()) => {
                Vec::from_iter(STAKES.locating_fields.iter())
            }
            _ => Vec::new(),
        };
        fields
            .extend(FACTS.locating_fields.get(group.provider).into_iter().flat_map(|it| it.iter()));
        let is_global = group.provider == "aws"
            && group.service.is_some_and(|it| FACTS.global_services.has(it));
        fields
            .into_iter()
            .filter(|name| !is_global || *name != "region")
            .map(str::to_owned)
            .collect()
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
            Some(Refusal { fields, is_certain: true }) => {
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
        if inner.is_none()
            && changes.iter().any(is_resolved_once)
            && !is.root.yaml.to_json().to_string().contains("\"resolve\":\"Always\"")
        {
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

/// The name by which the provider looks it up, unless only the cluster knows that.
fn cloud_name<'a>(part: &Part<'_, 'a>) -> Option<&'a str> {
    let takes_own = part.object.provider_group().is_some_and(|group| {
        FACTS.providers_that_name_by_object.has(group.provider)
            || is_named_by_object(group.provider, group.service, part.object.kind)
    });
    // A composed resource keeps the name that it first got, whatever its Composition says later.
    external_name(&part.object).or((takes_own && !part.is_composed()).then(|| part.identity().name))
}

fn setting(resource: &Object, field: &str) -> Option<Value> {
    Some(resource.root.at(FOR_PROVIDER)?.get(field)?.yaml.to_json()).filter(|it| !it.is_null())
}

fn is_reference(field: &str) -> bool {
    ["Ref", "Refs", "Selector"].iter().any(|ending| field.ends_with(ending))
}
