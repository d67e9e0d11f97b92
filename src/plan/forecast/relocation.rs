//! The edits after which a provider looks for another resource than the one that it has made.

use std::collections::HashMap;

use serde_json::Value;

use super::facts::FACTS;
use super::parts::Part;
use super::policies::may;
use super::{CloudAction, CloudEffect, Forecast, Forecaster, diff, immutable};
use crate::expand::compose::unknown;
use crate::inventory::{Identity, Object};
use crate::plan::account::Change;
use crate::plan::facts::FACTS as STAKES;
use crate::plan::terraform;
use crate::plan::tracked::external_name;
use crate::resource::{FOR_PROVIDER, is_named_by_object};

const LEFT_BEHIND: &str =
    "The provider makes a second one, and the first stays with nothing to look after it.";
pub const NEW_NAME: &str =
    "Undo that, and add a new resource under a new name; remove this one once nothing needs it.";

/// How the targets of two ProviderConfigs differ, by the ids of their manifests.
pub type KnownAccounts = HashMap<[usize; 2], Vec<Change>>;

impl<'c, 'a> Forecaster<'c, 'a> {
    pub(super) fn change_of_account(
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
    pub(super) fn relocation(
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

pub fn is_reference(field: &str) -> bool {
    ["Ref", "Refs", "Selector"].iter().any(|ending| field.ends_with(ending))
}
