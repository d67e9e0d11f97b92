//! What the types alone cannot say: keys that need each other, and names that have to exist.

mod accounts;
mod credentials;
mod pitfalls;
mod workloads;

use std::collections::HashSet;

use serde::Serialize;
use serde_json::json;

pub use credentials::credential_warnings;
pub(super) use credentials::refuse_credentials;
pub use workloads::check_environment_name;

use super::{ExposeKind, Spec};
use crate::catalog::kinds::TRAEFIK;
use crate::error::{Error, Result};
use crate::names::{Label, PackageReference};
use crate::{text, tree, yaml};

impl Spec {
    pub(super) fn validate(&self) -> Result<()> {
        unless(
            self.name.len() <= 63,
            "name",
            "a name is at most 63 characters long",
            "shorten it",
        )?;
        self.repo.validate()?;
        self.argocd.validate()?;
        accounts::validate(self)?;
        self.secrets.iter().try_for_each(|secrets| secrets.validate(&self.clouds))?;
        workloads::validate(self)?;
        super::placement::validate(self)?;
        distinct("crossplane.functions", self.crossplane.functions.iter().map(|name| &**name))?;
        distinct("addons", self.addons.names())?;
        distinct("catalogs", self.catalogs.iter().map(|folder| &**folder))?;
        let providers = self.crossplane.providers.iter().map(|it| PackageReference::split(it));
        distinct("crossplane.providers", providers.map(|package| package.provider()))?;
        unless(
            self.argocd.namespace() != self.crossplane.namespace(),
            "crossplane.namespace",
            "Argo CD and Crossplane cannot share a namespace",
            "give each its own",
        )?;
        let route = self.argocd.expose.as_ref().filter(|expose| expose.kind == ExposeKind::Traefik);
        unless(
            !self.addons.contains(TRAEFIK)
                || route
                    .and_then(|it| it.ingress_class.as_deref())
                    .is_none_or(|it| it == "traefik"),
            "argocd.expose.ingressClass",
            "the Traefik that `addons` installs serves only the class `traefik`",
            "remove `ingressClass`, or take `traefik` out of `addons` and use your own",
        )?;
        unless(
            self.ci.is_none() || self.repo.path.is_none(),
            "ci",
            "a pipeline lies at the top of the Git repository, outside this platform's folder",
            "remove `ci`, and call `planewright check` and `status --check` from your own pipeline",
        )?;
        unless(
            self.templates.as_deref().is_none_or(tree::is_confined),
            "templates",
            "this folder is Git's own",
            "choose another",
        )
    }
}

/// Whether `text` has the type of a dotted key, whatever the rest of a spec would need.
pub fn check_value(key: &str, text: &str) -> Result<()> {
    let alone = key.rsplit('.').fold(json!(text), |value, step| json!({step: value}));
    match yaml::deserialize::<Spec>(&yaml::parse_document("the answer", &yaml::block(&alone))?) {
        Err(mismatch) if mismatch.route.to_dotted() == key => Err(mismatch.to_error("the answer")),
        _ => Ok(()),
    }
}

pub(super) fn refuse(key: &str, message: impl Into<String>, hint: impl Into<String>) -> Result<()> {
    Err(Error::input(message).at_key(key).hint(hint))
}

pub(super) fn unless(is_met: bool, key: &str, message: &str, hint: &str) -> Result<()> {
    if is_met { Ok(()) } else { refuse(key, message, hint) }
}

fn distinct<'a>(key: &str, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.into_iter().enumerate().find(|(_, name)| !seen.insert(*name)) {
        Some((index, name)) => {
            refuse(&format!("{key}.{index}"), format!("`{name}` is listed twice"), "remove one")
        }
        None => Ok(()),
    }
}

fn known_environment(spec: &Spec, key: &str, name: &Label) -> Result<()> {
    if spec.environments.contains_key(name) {
        return Ok(());
    }
    let hint = text::suggest(name, spec.environments.keys().map(|name| &**name));
    refuse(key, format!("there is no environment `{name}`"), hint)
}

/// The keys that a section sets, to be judged by one of its choices.
pub(super) struct Keys {
    section: String,
    set: Vec<String>,
    choice: String,
}

impl Keys {
    pub fn of(section: &str, value: &impl Serialize, choice: impl Into<String>) -> Self {
        let value = serde_json::to_value(value).unwrap_or_default();
        let set = value.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
        Self { section: section.to_owned(), set, choice: choice.into() }
    }

    pub fn need(&self, keys: impl IntoIterator<Item = impl ToString>) -> Result<&Self> {
        let needed = keys.into_iter().map(|key| key.to_string());
        let missing: Vec<String> = needed.filter(|key| !self.set.contains(key)).collect();
        let Some(first) = missing.first() else { return Ok(self) };
        let quoted: Vec<String> = missing.iter().map(|key| format!("`{key}`")).collect();
        Err(Error::input(format!("{} needs {}", self.choice, text::join_and(&quoted)))
            .at_key(&self.section)
            .hint(format!("add it to the spec, or pass --set {}.{first}=…", self.section)))
    }

    pub fn refuse(&self, keys: &[&str]) -> Result<&Self> {
        self.refuse_if(|key| keys.contains(&key))
    }

    pub fn allow_only(&self, keys: &[&str]) -> Result<&Self> {
        self.refuse_if(|key| !keys.contains(&key))
    }

    fn refuse_if(&self, is_refused: impl Fn(&str) -> bool) -> Result<&Self> {
        let Some(key) = self.set.iter().find(|key| is_refused(key)) else { return Ok(self) };
        Err(Error::input(format!("`{key}` does not go with {}", self.choice))
            .at_key(format!("{}.{key}", self.section))
            .hint(format!("remove it, or pass --set {}.{key}=null", self.section)))
    }
}
