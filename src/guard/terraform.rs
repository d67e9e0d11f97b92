//! What sends a Terraform module to another state, account or region.

use super::account::{self, Account, Change, Config, another};
use super::facts::FACTS;
use crate::catalog::Cloud;
use crate::catalog::terraform::{Block, Configuration};
use crate::inventory::Object;

/// How two of provider-terraform's configs differ.
pub fn changes<'s, 'a>(old: Config<'s, 'a>, new: Config<'s, 'a>) -> Vec<Change> {
    let [was, is] = [old, new]
        .map(|config| config.holding.object.root.text_at("spec.configuration").unwrap_or_default());
    let is_compared =
        |field: &str| matches!(field, "configuration" | "credentials" | "pluginCache");
    let mut changes = Vec::from_iter(account::other_fields(old, new, is_compared));
    let Some((old_text, new_text)) = Configuration::parse(was).zip(Configuration::parse(is)) else {
        changes.extend((was != is).then(|| Change::possible(another("state", &["configuration"]))));
        return changes;
    };
    changes.extend(state_change(old_text.backend(), new_text.backend()));
    for before in old_text.providers() {
        let only_for_provider = Some(before.label.clone());
        let Some(after) = new_text.providers().find(|it| it.label == before.label) else {
            let lack = format!("no account for the provider {}", before.label);
            changes.push(Change { only_for_provider, ..Change::possible(lack) });
            continue;
        };
        // A module's data sources and its backend sign in with these too, so every module counts.
        let accounts = account_of(&before, old).zip(account_of(&after, new));
        changes.extend(accounts.and_then(|(before, after)| before.change_to(&after)));
        changes.extend(place_change(&before, &after).map(|it| Change { only_for_provider, ..it }));
    }
    changes
}

fn state_change(old: Option<Block>, new: Option<Block>) -> Option<Change> {
    let target = match (&old, &new) {
        (None, None) => return None,
        (Some(old), Some(new)) if old.label == new.label => {
            let mut settings = old.differences(new);
            settings.retain(|name| !FACTS.terraform.harmless_backend_settings.has(name));
            (!settings.is_empty()).then(|| another("state backend", &settings))?
        }
        _ => {
            let [was, is] = [&old, &new].map(|it| it.as_ref().map_or("local", |it| &it.label));
            format!("another state backend ({is} instead of {was})")
        }
    };
    Some(Change::certain(target))
}

/// A change in a provider's block, other than to how it signs in.
fn place_change(old: &Block, new: &Block) -> Option<Change> {
    let facts = &FACTS.terraform;
    let mut settings = old.differences(new);
    if let Some(name) = settings.iter().find(|name| facts.locating_settings.has(name)) {
        let [was, is] = [old, new].map(|block| block.text(name).unwrap_or("the default"));
        return Some(Change::certain(format!("another {name} ({is} instead of {was})")));
    }
    let is_understood = cloud_of(old).is_some();
    let signs_in = |name: &str| facts.sign_in_settings.has(name.split('.').next().unwrap_or(name));
    settings.retain(|name| !(is_understood && signs_in(name)));
    (!settings.is_empty()).then(|| Change::possible(another("place", &settings)))
}

fn cloud_of(provider: &Block) -> Option<Cloud> {
    match provider.label.as_str() {
        "aws" => Some(Cloud::Aws),
        "azurerm" => Some(Cloud::Azure),
        "google" => Some(Cloud::Gcp),
        _ => None,
    }
}

fn account_of(provider: &Block, config: Config) -> Option<Account> {
    let cloud = cloud_of(provider)?;
    let file = format!("{cloud}-credentials");
    let mut files = config.holding.object.root.items_at("spec.credentials");
    let secret =
        files.find(|it| it.text_at("filename") == Some(&file)).and_then(|it| it.get("secretRef"));
    let pods_role = || account::service_account_role(Cloud::Terraform, config);
    let id = match cloud {
        Cloud::Aws => {
            provider.text("role_arn").or_else(|| pods_role().filter(|_| secret.is_none()))
        }
        Cloud::Azure => provider.text("subscription_id"),
        Cloud::Gcp => provider.text("project"),
        Cloud::Terraform => None,
    };
    Some(Account::new(cloud, id, secret, config))
}

/// The addresses of a Workspace's resources and modules, if its module is written in its manifest.
pub fn inline_addresses(workspace: &Object) -> Option<Vec<String>> {
    let settings = workspace.root.at("spec.forProvider")?;
    let module =
        settings.text_at("module").filter(|_| settings.text_at("source") == Some("Inline"));
    Some(Configuration::parse(module?)?.addresses().collect())
}

/// Whether a Workspace has, or for all that can be seen may have, resources of a provider.
pub fn may_use_provider(workspace: Option<&Object>, provider: &str) -> bool {
    let is_its = |it: &String| it.starts_with("module.") || it.split('_').next() == Some(provider);
    workspace.and_then(inline_addresses).is_none_or(|addresses| addresses.iter().any(is_its))
}
