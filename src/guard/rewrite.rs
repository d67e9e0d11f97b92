//! What it costs when an object stays, but comes to mean something else.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::account::{self, Config};
use super::assessment::{Cause, Risk, some_of};
use super::comparison::Comparison;
use super::facts::FACTS;
use super::removal::deletes_in_cloud;
use super::requirements::{self, Requirement};
use super::settings::{differ_at, is_same};
use super::stakes::UNSEEN_COMPOSITES;
use super::terraform;
use super::tracked::{EXTERNAL_NAME, Tracked, external_name};
use super::users::Users;
use crate::inventory::crossplane::{API_GROUP, ProviderGroup, XRD};
use crate::inventory::{FileNode, Object};

const MAKE_SURE: &str = "Git does not show which account or region that is. \
    Make sure that it is the same place, or what is there is left behind and created again";

impl<'a> Comparison<'a> {
    pub(super) fn risk_of_rewriting(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> Option<Risk> {
        let (was, is) = (old.object, new.object);
        // A config can lead elsewhere without changing itself: through its provider's pod, or its Secret.
        if was.is_provider_config() {
            return self.risk_to_config(old, new);
        }
        if is_same(&was, &is) {
            None
        } else if let Some((was, is)) = was.package().zip(is.package()) {
            let (was, is) = (was.name, is.name);
            let users = (was != is).then(|| Users::of(old, &self.before, &self.after))?;
            let reason = format!(
                "would install {is} instead of {was}, while in use by {}",
                some_of(users.certain)?
            );
            Some(Risk::Certain(Cause::Removal, reason))
        } else if self.before.is_resource(&was) {
            let risks =
                [relocation(&was, &is), self.change_of_config(old, new), new_policy(&was, &is)];
            risks.into_iter().flatten().min_by_key(|risk| matches!(risk, Risk::Possible(_)))
        } else if old.is_volume() || old.claims_volumes() {
            scaling_down(&was, &is).filter(|_| new.loses_volumes_when_scaled())
        } else if differ_at("spec", &was, &is) {
            self.risk_to_api(old.identity.cluster, &was, &is)
        } else {
            None
        }
    }

    fn risk_to_config(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> Option<Risk> {
        let risks = self.account_changes(old, new).into_iter().filter_map(|change| {
            let is_affected = |requirement: &Requirement| {
                let provider = change.only_for_provider.as_deref();
                provider
                    .is_none_or(|it| terraform::may_use_provider(requirement.manifest.as_ref(), it))
            };
            let users = Users::among(old, &self.before, &self.after, &is_affected);
            let target = &change.target;
            Some(match (change.is_certain, some_of(users.certain)) {
                (true, Some(users)) => Risk::Certain(
                    Cause::Relocation,
                    format!("would point at {target}, while in use by {users}"),
                ),
                (false, Some(users)) => Risk::Possible(format!(
                    "may point at {target}, while in use by {users}: {MAKE_SURE}"
                )),
                (is_certain, None) => Risk::Possible(format!(
                    "{} point at {target}, and may be in use by {}",
                    if is_certain { "would" } else { "may" },
                    some_of(users.possible)?
                )),
            })
        });
        risks.min_by_key(|risk| matches!(risk, Risk::Possible(_)))
    }

    pub(super) fn account_changes(
        &self,
        old: &Tracked<'a>,
        new: &Tracked<'a>,
    ) -> Vec<account::Change> {
        account::changes(
            Config { managed: old, state: &self.before },
            Config { managed: new, state: &self.after },
        )
    }

    /// A managed resource naming another ProviderConfig.
    fn change_of_config(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> Option<Risk> {
        let wanted = new.object.config_ref().filter(|it| Some(*it) != old.object.config_ref())?;
        let moves = format!("would move to {} {}", wanted.kind, wanted.name);
        let Some((was, is)) = self.before.config_of(old).zip(self.after.config_of(new)) else {
            return Some(Risk::Possible(format!("{moves}: {MAKE_SURE}")));
        };
        let account::Change { is_certain, target, .. } =
            self.account_changes(was, is).into_iter().next()?;
        Some(match is_certain {
            true => Risk::Certain(Cause::Relocation, format!("{moves}, which points at {target}")),
            false => Risk::Possible(format!("{moves}, which may point at {target}: {MAKE_SURE}")),
        })
    }

    /// A Composition or an XRD whose `spec` changes.
    fn risk_to_api(&self, cluster: &'a str, old: &Object<'a>, new: &Object<'a>) -> Option<Risk> {
        let (composites, harm) = if old.is_composition() {
            (self.before.composed_by(cluster, old), recomposition(old, new))
        } else if old.is(API_GROUP, XRD) {
            (self.before.defined_by(cluster, old)?, redefinition(old, new))
        } else {
            return None;
        };
        Some(match (harm, some_of(composites)) {
            (Some(harm), Some(composites)) => {
                Risk::Certain(Cause::Relocation, format!("{harm}, while in use by {composites}"))
            }
            (Some(harm), None) => {
                Risk::Possible(format!("{harm}, which affects {UNSEEN_COMPOSITES}"))
            }
            (None, Some(composites)) => Risk::Possible(format!(
                "would be rewritten while in use by {composites}, and planewright cannot see what that does in the cloud"
            )),
            (None, None) => Risk::Possible(format!(
                "would be rewritten, and planewright cannot see what that does to {UNSEEN_COMPOSITES}"
            )),
        })
    }
}

fn scaling_down(old: &Object, new: &Object) -> Option<Risk> {
    let [had, has] = [old, new].map(|it| {
        it.root.at("spec.replicas").and_then(|count| count.yaml.to_json().as_u64()).unwrap_or(1)
    });
    let reason = format!(
        "would go from {had} replicas to {has}, which deletes the others' data until `whenScaled` is `Retain`"
    );
    (has < had).then_some(Risk::Certain(Cause::Volume, reason))
}

/// A resource that its provider would look for in another place, or a module that would lose resources.
fn relocation(old: &Object, new: &Object) -> Option<Risk> {
    const RECREATES: &str = "which leaves what it made in the cloud behind and creates it again";
    let certain = |reason| Some(Risk::Certain(Cause::Relocation, reason));
    let parents = ["spec.forProvider", "spec.parameters", "spec"];
    for field in FACTS.locating_fields.iter() {
        let [was, is] = [old, new].map(|it| {
            parents.iter().find_map(|up| Some(it.root.at(up)?.get(field)?.yaml.to_json()))
        });
        if was.is_some() && was != is {
            return certain(format!("would get another {field}, {RECREATES}"));
        }
    }
    match [old, new].map(external_name) {
        [Some(was), Some(is)] if was != is => {
            certain(format!("would get the external name {is} instead of {was}, {RECREATES}"))
        }
        [Some(was), None] => certain(format!("would lose the external name {was}, {RECREATES}")),
        [None, Some(is)] => change_of_module(old, new).or_else(|| {
            Some(Risk::Possible(format!(
                "would get the external name {is}: make sure that this is its name in the cloud"
            )))
        }),
        _ => change_of_module(old, new),
    }
}

/// Terraform destroys what a Workspace's new module lacks.
fn change_of_module(old: &Object, new: &Object) -> Option<Risk> {
    let [was, is] = [old, new].map(|it| it.root.text_at("spec.forProvider.module"));
    // A remote module's query is its version.
    let address =
        |module: Option<&'_ str>| module.and_then(|it| it.split('?').next()).map(str::to_owned);
    let lost = match [old, new].map(terraform::inline_addresses) {
        [Some(had), Some(has)] => some_of(had.iter().filter(|it| !has.contains(it)))?,
        [Some(had), None] => some_of(had)?,
        _ if address(was) == address(is) => return None,
        _ => "whatever the new one lacks".to_owned(),
    };
    Some(Risk::Certain(Cause::Removal, format!("would get another module, which destroys {lost}")))
}

fn new_policy(old: &Object, new: &Object) -> Option<Risk> {
    let [had, has] =
        [old, new].map(|it| BTreeSet::from_iter(it.root.texts_at("spec.managementPolicies")));
    let was_limited = !had.is_empty() && !had.contains("*");
    let effect = if !deletes_in_cloud(old) && deletes_in_cloud(new) {
        "deleting it would then delete what it made in the cloud"
    } else if was_limited && (has.is_empty() || !has.is_subset(&had)) {
        "its provider could then change or create what it may not now"
    } else {
        return None;
    };
    Some(Risk::Possible(format!("would lose its protection: {effect}")))
}

/// What a new version of a Composition is sure to delete or to create again.
fn recomposition(old: &Object, new: &Object) -> Option<String> {
    let (had, has) = (composed_names(old), composed_names(new));
    if let Some(lost) = some_of(had.difference(&has)) {
        return Some(format!("would stop composing {lost}, which deletes it"));
    }
    let (had, has) = (composed_groups(old), composed_groups(new));
    if let Some(lost) = some_of(had.difference(&has)) {
        return Some(format!("would stop composing resources of {lost}, which deletes them"));
    }
    old.composed_entries().find_map(|was| {
        let name = was.text_at("name")?;
        let is = new.composed_entries().find(|it| it.text_at("name") == Some(name))?;
        let [old_base, new_base] = [was, is].map(|it| Object::read(0, it.at("base")?));
        let (old_base, new_base) = old_base.zip(new_base)?;
        let is_relocated = !old_base.is(new_base.group, new_base.kind)
            || matches!(relocation(&old_base, &new_base), Some(Risk::Certain(..)))
            || locating_patches(was) != locating_patches(is);
        is_relocated.then(|| format!("would compose {name} in another place or under another name"))
    })
}

/// The names under which Crossplane tracks what a Composition makes.
fn composed_names<'a>(composition: &Object<'a>) -> BTreeSet<&'a str> {
    static IN_TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
        let marker = "composition-resource-name|setResourceNameAnnotation";
        Regex::new(&format!(r#"(?:{marker})["':= ]+([\w.-]+)"#)).expect("the pattern is valid")
    });
    let templated =
        requirements::programs_in(composition).flat_map(|it| IN_TEMPLATE.captures_iter(it));
    let listed = composition.composed_entries().filter_map(|entry| entry.text_at("name"));
    listed.chain(templated.filter_map(|found| Some(found.get(1)?.as_str()))).collect()
}

fn composed_groups<'a>(composition: &Object<'a>) -> BTreeSet<&'a str> {
    let templated = requirements::programs_in(composition).flat_map(requirements::groups_in);
    let mut groups: BTreeSet<_> =
        composition.composed().map(|it| it.group).chain(templated).collect();
    groups.retain(|group| ProviderGroup::parse(group).is_some());
    groups
}

/// The patches of a composed resource that decide where it is and what it is called.
fn locating_patches(entry: FileNode) -> Vec<serde_json::Value> {
    let is_locating = |patch: &FileNode| {
        let field = patch.text_at("toFieldPath").or(patch.text_at("fromFieldPath"));
        let field = field.unwrap_or_default();
        !field.starts_with("status.")
            && (field.contains(EXTERNAL_NAME)
                || field == "metadata.name"
                || FACTS.locating_fields.iter().any(|it| field.rsplit('.').next() == Some(it)))
    };
    entry.items_at("patches").filter(is_locating).map(|patch| patch.yaml.to_json()).collect()
}

/// What a new version of an XRD takes away from its composites.
fn redefinition(old: &Object, new: &Object) -> Option<String> {
    let [had, has] = [old, new].map(|xrd| {
        BTreeSet::from_iter(xrd.root.items_at("spec.versions").filter_map(|it| it.text_at("name")))
    });
    let dropped = some_of(had.difference(&has));
    dropped.map(|it| format!("would stop serving {it}")).or_else(|| {
        let mut fields =
            ["spec.group", "spec.names.kind", "spec.claimNames.kind", "spec.scope"].into_iter();
        let field = fields.find(|it| old.root.at(it).is_some() && differ_at(it, old, new))?;
        Some(format!("would change {field}, which cannot be done in place"))
    })
}
