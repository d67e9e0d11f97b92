//! Where a ProviderConfig leads: an account, a subscription, a project or a Terraform state.

use std::collections::BTreeSet;

use super::facts::FACTS;
use super::requirements::texts_in;
use super::state::DesiredState;
use super::terraform;
use super::tracked::Tracked;
use crate::catalog::{AccountFacts, Cloud};
use crate::inventory::crossplane::PACKAGE_GROUP;
use crate::inventory::{EXTERNAL_SECRETS_GROUP, FileNode, Object};
use crate::platform::clouds;
use crate::text;
use crate::yaml::Node;

/// A ProviderConfig among the objects of its time.
#[derive(Clone, Copy)]
pub struct Config<'s, 'a> {
    pub managed: &'s Tracked<'a>,
    pub state: &'s DesiredState<'a>,
}

impl<'s, 'a> Config<'s, 'a> {
    /// The objects of an API group in the config's own cluster.
    fn in_group(self, group: &'a str) -> impl Iterator<Item = &'s Tracked<'a>> {
        self.state.in_group(self.managed.identity.cluster, group)
    }
}

/// One way in which two configs lead to different places.
pub struct Change {
    /// Whether both sides say where they lead. Only the cloud knows that of a Secret or of a pod's
    /// identity.
    pub is_certain: bool,
    /// Such as `another account (222 instead of 111)`.
    pub target: String,
    /// Set if only the Terraform modules that use this provider are affected.
    pub only_for_provider: Option<String>,
}

impl Change {
    pub fn certain(target: String) -> Self {
        Self { is_certain: true, target, only_for_provider: None }
    }

    pub fn possible(target: String) -> Self {
        Self { is_certain: false, target, only_for_provider: None }
    }
}

/// How the targets of two ProviderConfigs differ, the certain changes first.
pub fn changes<'s, 'a>(old: Config<'s, 'a>, new: Config<'s, 'a>) -> Vec<Change> {
    let cloud = old.managed.object.provider_group().and_then(|group| group.cloud());
    let mut changes = if cloud == Some(Cloud::Terraform) {
        terraform::changes(old, new)
    } else if let Some((cloud, facts)) = cloud.zip(cloud.and_then(Cloud::accounts)) {
        let [was, is] = [old, new].map(|config| Account::of(cloud, facts, config));
        let of_rest = other_fields(old, new, |name| FACTS.auth_fields.has(name));
        was.change_to(&is).into_iter().chain(of_rest).collect()
    } else {
        Vec::from_iter(other_fields(old, new, |_| false))
    };
    changes.sort_by_key(|change| !change.is_certain);
    changes
}

/// A change to any field of the `spec` that is not known to be compared elsewhere.
pub fn other_fields<'s, 'a>(
    old: Config<'s, 'a>,
    new: Config<'s, 'a>,
    is_known: fn(&str) -> bool,
) -> Option<Change> {
    let [old, new] = [old, new].map(|config| config.managed.object.root.yaml.get("spec"));
    let changed = changed_keys(old, new, is_known);
    (!changed.is_empty()).then(|| Change::possible(another("place", &Vec::from_iter(changed))))
}

/// The keys at which two maps differ, but for those that are exempt.
fn changed_keys<'n>(
    old: Option<&'n Node>,
    new: Option<&'n Node>,
    is_exempt: impl Fn(&str) -> bool,
) -> BTreeSet<&'n str> {
    let value = |map: Option<&Node>, name| map?.get(name).map(Node::to_json);
    let names = old.into_iter().chain(new).flat_map(Node::entries).map(|entry| entry.name());
    names.filter(|name| !is_exempt(name) && value(old, name) != value(new, name)).collect()
}

/// `another place (a and b differ)`. The values are left out, as one may be a credential.
pub fn another(noun: &str, settings: &[&str]) -> String {
    let ending = if settings.len() == 1 { "s" } else { "" };
    format!("another {noun} ({} differ{ending})", text::join_and(settings))
}

/// An account, subscription or project, as far as a config says which.
pub struct Account {
    noun: &'static str,
    id: Option<String>,
    secret: Option<String>,
    /// What fills that Secret, where External Secrets does.
    secret_source: Option<serde_json::Value>,
    /// All that it says on how it authenticates.
    authentication: serde_json::Value,
}

impl Account {
    fn of(cloud: Cloud, facts: &'static AccountFacts, config: Config) -> Self {
        let settings = config.managed.object.root.at("spec");
        let pod = |name: &str| pod_annotation(cloud, config, name);
        let id = settings.and_then(|it| clouds::account_id(cloud, it.yaml, &pod));
        let field = |name| Some((name, settings?.get(name)?.yaml.to_json()));
        let authentication = FACTS.auth_fields.iter().filter_map(field).collect();
        let secret = settings.and_then(|it| it.at("credentials.secretRef"));
        Self::new(facts, id, secret, authentication, config)
    }

    pub fn new(
        facts: &'static AccountFacts,
        id: Option<&str>,
        secret: Option<FileNode>,
        authentication: serde_json::Value,
        config: Config,
    ) -> Self {
        let part = |key| secret.and_then(|it| it.text_at(key)).unwrap_or_default();
        let (namespace, name, key) = (part("namespace"), part("name"), part("key"));
        Self {
            noun: &facts.noun,
            id: id.map(str::to_lowercase),
            secret: secret.map(|_| format!("{namespace}/{name}, key {key}")),
            secret_source: secret.and_then(|_| secret_source(namespace, name, config)),
            authentication,
        }
    }

    pub fn change_to(&self, new: &Self) -> Option<Change> {
        let stated = |noun: &str, was: &Option<String>, is: &Option<String>| {
            let (was, is) = (was.as_ref()?, is.as_ref()?);
            (was != is).then(|| Change::certain(format!("another {noun} ({is} instead of {was})")))
        };
        let is_open = match (&self.id, &new.id) {
            (Some(_), Some(_)) => false,
            (None, None) => {
                (&self.secret, &self.secret_source, &self.authentication)
                    != (&new.secret, &new.secret_source, &new.authentication)
            }
            _ => true,
        };
        stated(self.noun, &self.id, &new.id)
            .or_else(|| stated("credentials Secret", &self.secret, &new.secret))
            .or_else(|| is_open.then(|| Change::possible(format!("another {}", self.noun))))
    }
}

/// The keys that an ExternalSecret fetches into a Secret, and the store that it asks.
fn secret_source(namespace: &str, name: &str, config: Config) -> Option<serde_json::Value> {
    let objects = || config.in_group(EXTERNAL_SECRETS_GROUP);
    let fills_it = |it: &&Tracked| {
        let target = it.object.root.text_at("spec.target.name").unwrap_or(it.identity.name);
        (it.object.kind, it.identity.namespace, target) == ("ExternalSecret", namespace, name)
    };
    let fetcher = objects().find(fills_it)?.object.root;
    let store = objects().find(|it| {
        it.object.kind.ends_with("SecretStore")
            && fetcher.text_at("spec.secretStoreRef.name") == Some(it.identity.name)
    });
    let store = store.and_then(|store| store.object.root.at("spec.provider"));
    // Its annotations say whom the store authenticates as, and so whose store it is.
    let named = store.map(|store| texts_in(store.yaml)).unwrap_or_default();
    let is_named =
        |it: &&Tracked| it.object.kind == "ServiceAccount" && named.contains(&it.identity.name);
    let identities =
        config.in_group("").filter(is_named).map(|it| it.object.root.at("metadata.annotations"));
    let parts = [fetcher.at("spec.data"), fetcher.at("spec.dataFrom"), store];
    Some(parts.into_iter().chain(identities).flatten().map(|part| part.yaml.to_json()).collect())
}

/// An annotation of the ServiceAccount that a cloud's providers run as, if they agree on it.
pub fn pod_annotation<'a>(cloud: Cloud, config: Config<'_, 'a>, key: &str) -> Option<&'a str> {
    let objects = |group| config.in_group(group).map(|managed| managed.object);
    let named = |group, kind, name| objects(group).find(|it| it.kind == kind && it.name == name);
    let is_of_cloud = |it: &Object| it.package().is_some_and(|it| it.name.contains(cloud.name()));
    let mut values = objects(PACKAGE_GROUP).filter(is_of_cloud).filter_map(|provider| {
        let name = provider.root.text_at("spec.runtimeConfigRef.name").unwrap_or("default");
        let runtime = named(PACKAGE_GROUP, "DeploymentRuntimeConfig", name)?.root;
        let annotations = runtime.at("spec.serviceAccountTemplate.metadata.annotations");
        let value = annotations.and_then(|all| all.get(key)).or_else(|| {
            let pod = runtime.at("spec.deploymentTemplate.spec.template.spec")?;
            named("", "ServiceAccount", pod.text_at("serviceAccountName")?)?.annotation(key)
        });
        value?.text()
    });
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
