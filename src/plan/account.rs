//! Where a ProviderConfig leads: an account, a subscription, a project or a Terraform state.

use std::collections::BTreeSet;

use serde_json::Value;

use super::comparison::Comparison;
use super::facts::FACTS;
use super::requirements::texts_in;
use super::state::DesiredState;
use super::terraform;
use super::tracked::Tracked;
use crate::catalog::Cloud;
use crate::inventory::crossplane::PACKAGE_GROUP;
use crate::inventory::{EXTERNAL_SECRETS_GROUP, FileNode, Object};
use crate::platform::clouds;
use crate::text;
use crate::yaml::Node;

/// A ProviderConfig among the objects of its time.
#[derive(Clone, Copy)]
pub struct Config<'s, 'a> {
    pub root: FileNode<'a>,
    cluster: &'a str,
    state: &'s DesiredState<'a>,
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

impl<'a> Comparison<'a> {
    /// How the targets of two ProviderConfigs differ, the certain changes first.
    pub fn account_changes(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> Vec<Change> {
        let configs = [(old, &self.before), (new, &self.after)].map(|(it, state)| Config {
            root: it.object.root,
            cluster: it.identity.cluster,
            state,
        });
        let cloud = old.object.provider_group().and_then(|group| group.cloud());
        let mut changes = if cloud == Some(Cloud::Terraform) {
            terraform::changes(configs)
        } else if let [Some(was), Some(is)] = configs.map(|config| Account::of(cloud?, config)) {
            let of_rest = other_fields(configs, |name| FACTS.auth_fields.has(name));
            was.change_to(&is).into_iter().chain(of_rest).collect()
        } else {
            Vec::from_iter(other_fields(configs, |_| false))
        };
        changes.sort_by_key(|change| !change.is_certain);
        changes
    }
}

/// A change to any field of the `spec` that is not known to be compared elsewhere.
pub fn other_fields(configs: [Config; 2], is_known: fn(&str) -> bool) -> Option<Change> {
    let [old, new] = configs.map(|config| config.root.yaml.get("spec"));
    let value = |spec: Option<&Node>, name| spec?.get(name).map(Node::to_json);
    let names = old.into_iter().chain(new).flat_map(Node::entries).map(|entry| entry.name());
    let changed = names.filter(|name| !is_known(name) && value(old, name) != value(new, name));
    another("place", &Vec::from_iter(BTreeSet::from_iter(changed))).map(Change::possible)
}

/// `another place (a and b differ)`, if any do. The values are left out, as one may be a credential.
pub fn another(noun: &str, settings: &[&str]) -> Option<String> {
    let ending = if settings.len() == 1 { "s" } else { "" };
    let names = text::join_and(settings);
    (!settings.is_empty()).then(|| format!("another {noun} ({names} differ{ending})"))
}

/// An account, subscription or project, as far as a config says which.
pub struct Account<'s, 'a> {
    pub noun: &'static str,
    pub id: Option<String>,
    /// The `secretRef` of its credentials.
    pub secret: Option<FileNode<'a>>,
    /// All that it says on how it authenticates.
    pub authentication: Value,
    pub config: Config<'s, 'a>,
}

impl<'s, 'a> Account<'s, 'a> {
    fn of(cloud: Cloud, config: Config<'s, 'a>) -> Option<Self> {
        let (noun, settings) = (&cloud.accounts()?.noun, config.root.at("spec"));
        let pod = |name: &str| pod_annotation(cloud, config, name);
        let id = settings.and_then(|it| clouds::account_id(cloud, it.yaml, &pod));
        let field = |name| Some((name, settings?.get(name)?.yaml.to_json()));
        let authentication = FACTS.auth_fields.iter().filter_map(field).collect();
        let secret = config.root.at("spec.credentials.secretRef");
        Some(Self { noun, id: id.map(str::to_lowercase), secret, authentication, config })
    }

    pub fn change_to(&self, new: &Self) -> Option<Change> {
        let stated = |noun: &str, was: &Option<String>, is: &Option<String>| {
            let (was, is) = (was.as_ref()?, is.as_ref()?);
            (was != is).then(|| Change::certain(format!("another {noun} ({is} instead of {was})")))
        };
        let [old_secret, new_secret] = [self, new].map(|it| {
            let [namespace, name, key] = it.secret.map(secret_parts)?;
            Some(format!("{namespace}/{name}, key {key}"))
        });
        let [old_source, new_source] = [self, new].map(|it| secret_source(it.secret?, it.config));
        let is_same_identity = (&old_secret, old_source, &self.authentication)
            == (&new_secret, new_source, &new.authentication);
        let is_open = match (&self.id, &new.id) {
            (Some(_), Some(_)) => false,
            (None, None) => !is_same_identity,
            _ => true,
        };
        stated(self.noun, &self.id, &new.id)
            .or_else(|| stated("credentials Secret", &old_secret, &new_secret))
            .or_else(|| is_open.then(|| Change::possible(format!("another {}", self.noun))))
    }
}

fn secret_parts(secret_ref: FileNode<'_>) -> [&str; 3] {
    ["namespace", "name", "key"].map(|part| secret_ref.text_at(part).unwrap_or_default())
}

/// The keys that an ExternalSecret fetches into a Secret, and the store that it asks.
fn secret_source(secret_ref: FileNode, config: Config) -> Option<Value> {
    let [namespace, name, _] = secret_parts(secret_ref);
    let objects = || config.state.in_group(config.cluster, EXTERNAL_SECRETS_GROUP);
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
    let accounts = config.state.in_group(config.cluster, "").filter(is_named);
    let identities = accounts.map(|it| it.object.root.at("metadata.annotations"));
    let parts = [fetcher.at("spec.data"), fetcher.at("spec.dataFrom"), store];
    Some(parts.into_iter().chain(identities).flatten().map(|part| part.yaml.to_json()).collect())
}

/// An annotation of the ServiceAccount that a cloud's providers run as, if they agree on it.
pub fn pod_annotation<'a>(cloud: Cloud, config: Config<'_, 'a>, key: &str) -> Option<&'a str> {
    let objects = |group| config.state.in_group(config.cluster, group).map(|it| it.object);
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
