//! What it costs when an object stays, but comes to mean something else.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::assessment::{Cause, Risk};
use crate::inventory::crossplane::{API_GROUP, ProviderGroup, XRD};
use crate::inventory::{FileNode, Object};
use crate::plan::account::Change;
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::requirements::{self, Requirement};
use crate::plan::stakes::UNSEEN_COMPOSITES;
use crate::plan::stakes::deletes_in_cloud;
use crate::plan::terraform;
use crate::plan::tracked::differ_at;
use crate::plan::tracked::is_same;
use crate::plan::tracked::{EXTERNAL_NAME, Tracked, external_name};
use crate::text::some_of;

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
            let users = (was != is).then(|| self.before.users_of(old, &self.after))?;
            let users = some_of(users.certain)?;
            let reason = format!("would install {is} instead of {was}, while in use by {users}");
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
            let Change { is_certain, target, only_for_provider } = change;
            let is_affected = |Requirement { manifest, .. }: &Requirement| {
                let may_use = |provider| terraform::may_use_provider(manifest.as_ref(), provider);
                only_for_provider.as_deref().is_none_or(may_use)
            };
            let users = self.before.users_among(old, &self.after, &is_affected);
            let points = format!("{} point at {target}", if is_certain { "would" } else { "may" });
            let Some(certain) = some_of(users.certain) else {
                let possible = some_of(users.possible)?;
                return Some(Risk::Possible(format!("{points}, and may be in use by {possible}")));
            };
            let reason = format!("{points}, while in use by {certain}");
            Some(match is_certain {
                true => Risk::Certain(Cause::Relocation, reason),
                false => Risk::Possible(format!("{reason}: {MAKE_SURE}")),
            })
        });
        risks.min_by_key(|risk| matches!(risk, Risk::Possible(_)))
    }

    /// A managed resource naming another ProviderConfig.
    fn change_of_config(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> Option<Risk> {
        let wanted = new.object.config_ref().filter(|it| Some(*it) != old.object.config_ref())?;
        let moves = format!("would move to {} {}", wanted.kind, wanted.name);
        let Some((was, is)) = self
            .before
            .config_of(&old.object, old.identity)
            .zip(self.after.config_of(&new.object, new.identity))
        else {
            return Some(Risk::Possible(format!("{moves}: {MAKE_SURE}")));
        };
        let Change { is_certain, target, .. } = self.account_changes(was, is).into_iter().next()?;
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
        let is_certain = harm.is_some() && !composites.is_empty();
        let reason = match (harm, some_of(composites)) {
            (Some(harm), Some(composites)) => format!("{harm}, while in use by {composites}"),
            (Some(harm), None) => format!("{harm}, which affects {UNSEEN_COMPOSITES}"),
            (None, Some(composites)) => format!(
                "would be rewritten while in use by {composites}, and planewright cannot see what that does in the cloud"
            ),
            (None, None) => format!(
                "would be rewritten, and planewright cannot see what that does to {UNSEEN_COMPOSITES}"
            ),
        };
        Some(Risk::certain_if(is_certain, Cause::Relocation, reason))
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
        [None, Some(is)] => change_of_module(old, new).or(Some(Risk::Possible(format!(
            "would get the external name {is}: make sure that this is its name in the cloud"
        )))),
        _ => change_of_module(old, new),
    }
}

/// Terraform destroys what a Workspace's new module lacks.
fn change_of_module(old: &Object, new: &Object) -> Option<Risk> {
    // A remote module's query is its version.
    let [was, is] =
        [old, new].map(|it| it.root.text_at("spec.forProvider.module")?.split('?').next());
    let lost = match [old, new].map(terraform::inline_addresses) {
        [Some(had), Some(has)] => some_of(had.iter().filter(|it| !has.contains(it)))?,
        [Some(had), None] => some_of(had)?,
        _ if was == is => return None,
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
    let groups = composition.composed().map(|it| it.group).chain(templated);
    groups.filter(|group| ProviderGroup::parse(group).is_some()).collect()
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
    if let Some(dropped) = some_of(had.difference(&has)) {
        return Some(format!("would stop serving {dropped}"));
    }
    let fields = ["spec.group", "spec.names.kind", "spec.claimNames.kind", "spec.scope"];
    let field = fields.iter().find(|it| old.root.at(it).is_some() && differ_at(it, old, new))?;
    Some(format!("would change {field}, which cannot be done in place"))
}
