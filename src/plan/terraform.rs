//! What sends a Terraform module to another state, account or region.

use std::collections::{BTreeMap, BTreeSet};

use super::account::{self, Account, Change, Config, another};
use super::facts::FACTS;
use crate::catalog::terraform::{Block, Configuration};
use crate::catalog::{Cloud, backends};
use crate::inventory::{FileNode, Object};
use crate::platform::clouds::{self, PodAnnotation, terraform_credentials_file};

/// How two of provider-terraform's configs differ.
pub fn changes(configs: [Config; 2]) -> Vec<Change> {
    let [was, is] = configs.map(|it| it.root.text_at("spec.configuration").unwrap_or_default());
    let is_compared = |key: &str| matches!(key, "configuration" | "credentials" | "pluginCache");
    let mut changes = Vec::from_iter(account::other_fields(configs, is_compared));
    let Some((old_text, new_text)) = Configuration::parse(was).zip(Configuration::parse(is)) else {
        changes.extend(
            another("state", &["configuration"]).filter(|_| was != is).map(Change::possible),
        );
        return changes;
    };
    changes.extend(state_change(old_text.backend(), new_text.backend()));
    let [had, has] = [&old_text, &new_text].map(providers_of);
    changes.extend(lost_state_access(&old_text, &new_text));
    changes.extend(lost_git_access(configs));
    let mut settled_files = BTreeSet::new();
    for name @ (label, alias) in had.keys().chain(has.keys()).collect::<BTreeSet<_>>() {
        let found = provider_changes([had.get(name), has.get(name)], configs);
        match alias {
            None => {
                settled_files.extend(cloud_of(label).map(terraform_credentials_file));
                changes.extend(found);
            }
            // Only the modules that name it use it.
            Some(alias) => changes.extend(found.into_iter().map(|it| Change {
                is_certain: false,
                target: format!("{}, under the alias {alias}", it.target),
                only_for_provider: Some(label.clone()),
            })),
        }
    }
    // Each joins every module, as does whatever else the configuration has.
    let is_known = |it: &str| settled_files.contains(it) || FACTS.terraform.harmless_files.has(it);
    let [old_files, new_files] = configs.map(|config| {
        let files = config.root.items_at("spec.credentials");
        let others = files.filter(|it| !it.text_at("filename").is_some_and(is_known));
        Vec::from_iter(others.map(|it| it.yaml.to_json()))
    });
    let (was_rest, is_rest) = (old_text.rest(), new_text.rest());
    let mut others = was_rest.differences(&is_rest);
    // A local value that comes or goes changes nothing by itself. What reads it does, or fails.
    let [had, has] = [&was_rest, &is_rest]
        .map(|rest| rest.settings.iter().map(|it| &*it.name).collect::<BTreeSet<_>>());
    others.retain(|name| !name.starts_with("locals.") || had.contains(name) && has.contains(name));
    others.extend((old_files != new_files).then_some("credentials"));
    changes.extend(another("place", &others).map(Change::possible));
    changes
}

/// By label and alias.
type Providers = BTreeMap<(String, Option<String>), Block>;

fn providers_of(configuration: &Configuration) -> Providers {
    let defaults = &FACTS.terraform.default_settings;
    let named = |mut block: Block| {
        block.settings.retain(|it| defaults.get(&it.name) != Some(&it.value));
        ((block.label.clone(), block.text("alias").map(str::to_owned)), block)
    };
    configuration.providers().map(named).collect()
}

/// How one provider's block differs. Either configuration may lack it.
fn provider_changes(blocks: [Option<&Block>; 2], [old, new]: [Config; 2]) -> Vec<Change> {
    let for_its_modules =
        |block: &Block, change| Change { only_for_provider: Some(block.label.clone()), ..change };
    let (block, target) = match blocks {
        [Some(before), Some(after)] => {
            // A module's data sources and its backend authenticate with these too, so every module counts.
            let accounts = account_of(before, old).zip(account_of(after, new));
            let of_account = accounts.and_then(|(before, after)| before.change_to(&after));
            let of_place = place_change(before, after).map(|it| for_its_modules(before, it));
            return of_account.into_iter().chain(of_place).collect();
        }
        [Some(dropped), None] => (dropped, "no account"),
        // It overrides whatever a module has had from its environment.
        [None, Some(added)] => (added, "another account or region"),
        [None, None] => return Vec::new(),
    };
    let change = Change::possible(format!("{target} for the provider {}", block.label));
    vec![for_its_modules(block, change)]
}

/// The entry of a config's `credentials` that makes a file of this name.
fn credentials_file<'a>(config: Config<'_, 'a>, name: &str) -> Option<FileNode<'a>> {
    config.root.items_at("spec.credentials").find(|it| it.text_at("filename") == Some(name))
}

fn state_change(old: Option<Block>, new: Option<Block>) -> Option<Change> {
    match (&old, &new) {
        (None, None) => None,
        (Some(old), Some(new)) if old.label == new.label => {
            let mut settings = old.differences(new);
            settings.retain(|name| !FACTS.terraform.harmless_backend_settings.has(name));
            another("state backend", &settings).map(Change::certain)
        }
        _ => {
            let [was, is] = [&old, &new].map(|it| it.as_ref().map_or("local", |it| &it.label));
            Some(Change::certain(format!("another state backend ({is} instead of {was})")))
        }
    }
}

/// Other credentials lead to the same state, but may not open it.
fn lost_state_access(old: &Configuration, new: &Configuration) -> Option<Change> {
    let (was, is) = old.backend().zip(new.backend()).filter(|(was, is)| was.label == is.label)?;
    let facts = backends::named(&was.label)?;
    let mut settings = was.settings.iter().filter(|it| facts.auth_settings.has(&it.name));
    // With no setting of its own, it has the identity that the pod has for that cloud.
    let has_cloud = |it: &Configuration| {
        it.providers().any(|block| cloud_of(&block.label) == Some(facts.cloud))
    };
    (settings.any(|it| !is.settings.contains(it)) || has_cloud(old) && !has_cloud(new))
        .then(|| Change::possible("a state backend that it cannot authenticate to".to_owned()))
}

fn lost_git_access(configs: [Config; 2]) -> Option<Change> {
    let [had, has] = configs.map(|config| credentials_file(config, ".git-credentials").is_some());
    (had && !has).then(|| Change {
        // No resource is of this provider, so only the modules that fetch others count.
        only_for_provider: Some("git".to_owned()),
        ..Change::possible("private modules that it cannot fetch".to_owned())
    })
}

/// A change in a provider's block, other than to how it authenticates.
fn place_change(old: &Block, new: &Block) -> Option<Change> {
    let facts = &FACTS.terraform;
    let mut settings = old.differences(new);
    if let Some(name) = settings.iter().find(|name| facts.locating_settings.has(name)) {
        let [was, is] = [old, new].map(|block| block.text(name).unwrap_or("the default"));
        return Some(Change::certain(format!("another {name} ({is} instead of {was})")));
    }
    let is_understood = cloud_of(&old.label).is_some();
    settings.retain(|name| !(is_understood && is_for_authentication(name)));
    another("place", &settings).map(Change::possible)
}

fn is_for_authentication(setting: &str) -> bool {
    FACTS.terraform.auth_settings.has(setting.split('.').next().unwrap_or(setting))
}

fn cloud_of(provider: &str) -> Option<Cloud> {
    Cloud::all().find(|cloud| cloud.accounts().is_some_and(|it| it.terraform_provider == provider))
}

fn account_of<'s, 'a>(provider: &Block, config: Config<'s, 'a>) -> Option<Account<'s, 'a>> {
    let cloud = cloud_of(&provider.label)?;
    let (facts, file) = (cloud.accounts()?, terraform_credentials_file(cloud));
    let secret = credentials_file(config, &file).and_then(|it| it.get("secretRef"));
    let settings = provider.settings.iter().filter(|it| is_for_authentication(&it.name));
    let is_as_pod = secret.is_none() && settings.clone().next().is_none();
    let pod: PodAnnotation = &|name| account::pod_annotation(Cloud::Terraform, config, name);
    let stated = provider.text(&facts.terraform_id_setting);
    let id = clouds::terraform_account_id(cloud, stated, is_as_pod.then_some(pod));
    let authentication = settings.map(|it| (&*it.name, &*it.value)).collect();
    Some(Account {
        noun: &facts.noun,
        id: id.map(str::to_lowercase),
        secret,
        authentication,
        config,
    })
}

/// A Workspace's module, if it is written in its manifest.
fn inline_module(workspace: &Object) -> Option<Configuration> {
    let settings = workspace.root.at("spec.forProvider")?;
    let is_inline = settings.text_at("source") == Some("Inline");
    Configuration::parse(settings.text_at("module").filter(|_| is_inline)?)
}

/// The addresses of an inline module's resources and modules.
pub fn inline_addresses(workspace: &Object) -> Option<Vec<String>> {
    Some(inline_module(workspace)?.addresses().collect())
}

/// Whether a Workspace has, or for all that can be seen may have, resources or data sources of a provider.
pub fn may_use_provider(workspace: Option<&Object>, provider: &str) -> bool {
    // The resources of `google-beta` are those of `google`.
    let prefix = provider.split('-').next();
    let is_its = |it: String| it.starts_with("module.") || it.split('_').next() == prefix;
    let module = workspace.and_then(inline_module);
    module.is_none_or(|it| it.addresses().chain(it.data_sources()).any(is_its))
}
