//! The kinds of the providers in the table, by names such as `aws:sqs/Queue` and `helm:Release`.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::FOR_PROVIDER;
use super::facts::{Container, FACTS, Naming, is_named_by_object};
use crate::catalog::kinds;
use crate::catalog::{Catalog, Cloud, Component, Version};
use crate::error::{Error, Result};
use crate::schema::{Fit, Kind, Project, Release, Schema, TypeName, ValueType};
use crate::{pattern, text};

#[derive(Clone, Copy)]
pub enum Provider {
    Cloud(Cloud),
    Other(&'static Component<kinds::Provider>),
}

impl Provider {
    pub fn all() -> impl Iterator<Item = Self> {
        let others = Catalog::built_in().providers.iter().map(Self::Other);
        Cloud::all().map(Self::Cloud).chain(others).filter(|it| it.project().is_some())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cloud(cloud) => cloud.name(),
            Self::Other(component) => &component.name,
        }
    }

    pub fn project(self) -> Option<&'static Project> {
        Project::named(&format!("provider-{}", self.name()))
    }

    fn group(self, service: Option<&str>, namespaced: bool) -> String {
        let own = match self {
            Self::Cloud(cloud) => cloud.group(namespaced),
            Self::Other(component) => component.facts.group(namespaced),
        };
        service.map_or(own.clone(), |service| format!("{service}.{own}"))
    }

    fn services(self) -> Vec<&'static str> {
        let ending = format!(".{}", self.group(None, false));
        let groups = self.project().into_iter().flat_map(Project::groups);
        groups.filter_map(|group| group.strip_suffix(&ending)).collect()
    }

    /// Its kinds in any release.
    pub fn kinds(self) -> impl Iterator<Item = ProviderKind> {
        let services = [None].into_iter().chain(self.services().into_iter().map(Some));
        services.flat_map(move |service| self.kinds_of(service))
    }

    fn kinds_of(self, service: Option<&'static str>) -> Vec<ProviderKind> {
        let mut names = BTreeSet::new();
        for release in self.project().into_iter().flat_map(Project::releases) {
            for namespaced in [false, true] {
                names.extend(release.kind_names(&self.group(service, namespaced)));
            }
        }
        // Those are the platform's to write, and stand for nothing in a cloud.
        let is_config = |name: &str| name.contains("ProviderConfig") || name == "StoreConfig";
        names.retain(|name| service.is_some() || !is_config(name));
        names.into_iter().map(|name| ProviderKind { provider: self, service, name }).collect()
    }
}

#[derive(Clone, Copy)]
pub struct ProviderKind {
    pub provider: Provider,
    /// Without one, it comes with the provider's main package.
    pub service: Option<&'static str>,
    pub name: &'static str,
}

impl FromStr for ProviderKind {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let (provider, rest) = typed.split_once(':').unwrap_or((typed, ""));
        let provider = Provider::all()
            .find(|it| it.name().eq_ignore_ascii_case(provider))
            .ok_or_else(|| {
                Error::input(format!("planewright knows no kinds of the provider `{provider}`"))
                    .hint(text::suggest(provider, Provider::all().map(Provider::name)))
            })?;
        let services = provider.services();
        let service_named = |name: &str| services.iter().find(|it| it.eq_ignore_ascii_case(name));
        let (service, name) = match rest.split_once('/') {
            Some((service, name)) if service.is_empty() || service == provider.name() => {
                (None, name)
            }
            Some((service, name)) => match service_named(service) {
                Some(found) => (Some(*found), name),
                None => return Err(no_service(provider, service, name)),
            },
            None => service_named(rest).map_or((None, rest), |found| (Some(*found), "")),
        };
        let kinds = provider.kinds_of(service);
        let found = kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| no_kind(provider, typed, name, &kinds))
    }
}

fn no_service(provider: Provider, service: &str, kind: &str) -> Error {
    let services = provider.services();
    let hint = match services.is_empty() {
        true => format!("it has none: write `{}:{kind}`", provider.name()),
        false => text::suggest(service, services),
    };
    Error::input(format!("the provider {} has no service `{service}`", provider.name())).hint(hint)
}

/// `neighbours` are the kinds of the service that was named.
fn no_kind(provider: Provider, typed: &str, name: &str, neighbours: &[ProviderKind]) -> Error {
    let near = text::nearest(name, neighbours.iter().map(|kind| kind.name));
    let mut meant = Vec::from_iter(neighbours.iter().copied().filter(|it| Some(it.name) == near));
    if near.is_none_or(|near| !text::is_within(2, name, near)) {
        meant.extend(provider.kinds().filter(|kind| kind.name.eq_ignore_ascii_case(name)));
    }
    let error = Error::input(format!("`{typed}` names no kind that planewright knows"));
    match meant.as_slice() {
        [] => error
            .details(neighbours.iter().map(ToString::to_string))
            .hint("write it as CLOUD:SERVICE/KIND, as in aws:sqs/Queue"),
        [only] => error.hint(format!("did you mean `{only}`?")),
        several => error
            .details(several.iter().map(ToString::to_string))
            .hint("did you mean one of these?"),
    }
}

impl fmt::Display for ProviderKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let service = self.service.map(|service| format!("{service}/")).unwrap_or_default();
        write!(f, "{}:{service}{}", self.provider.name(), self.name)
    }
}

impl ProviderKind {
    pub fn package(self) -> String {
        match (self.provider, self.service) {
            (Provider::Cloud(cloud), Some(service)) => cloud.service_package(service),
            (Provider::Cloud(cloud), None) => cloud.main_package(),
            (other, _) => format!("provider-{}", other.name()),
        }
    }

    /// Its preferred version at a pin.
    pub fn at(self, pin: Option<&Version>, namespaced: bool) -> Result<Served> {
        let group = self.provider.group(self.service, namespaced);
        let project = self.provider.project();
        let mut releases = project.into_iter().flat_map(|project| speaking_for(project, pin));
        let served = |release: Release| {
            let kind = release.preferred(&group, self.name)?;
            Some(Served { kind, release })
        };
        releases.find_map(served).ok_or_else(|| {
            let pin = pin.map(|pin| format!(" {pin}")).unwrap_or_default();
            let scope = if namespaced { "with" } else { "without" };
            let all = project.into_iter().flat_map(Project::releases);
            let others = all.filter(|release| release.has_kind(&group, self.name));
            let others = Vec::from_iter(others.map(|release| release.version().as_str()));
            let hint = match others.is_empty() {
                true => "choose another kind".to_owned(),
                false => format!("it is in {}: see `upgrade` and --pin", text::join_and(&others)),
            };
            let package = self.package();
            Error::input(format!("{package}{pin} has no {} {scope} a namespace", self.name))
                .hint(hint)
        })
    }

    /// Whether the cloud resource is named after the object, unless an annotation says otherwise.
    pub fn is_named_by_object(self) -> bool {
        is_named_by_object(self.provider.name(), self.service, self.name)
    }

    pub fn naming(self) -> &'static Naming {
        static USUAL: LazyLock<Naming> = LazyLock::new(Naming::default);
        let name = self.to_string();
        let matches = |it: &String| pattern::glob(it, false).is_some_and(|it| it.is_match(&name));
        FACTS.cloud_names.iter().find(|naming| naming.kinds.iter().any(matches)).unwrap_or(&USUAL)
    }

    /// The fields of `forProvider` that take the account's region.
    pub fn region_fields(self, schema: &Schema) -> Vec<&'static str> {
        let known = FACTS.region_fields.get(self.provider.name()).into_iter().flatten();
        let present = known.map(String::as_str).filter(|name| has_text(schema, name));
        let wanted =
            present.enumerate().filter(|(rank, name)| *rank == 0 || requires(schema, name));
        wanted.map(|(_, name)| name).collect()
    }

    /// Whether `forProvider.name` is free to choose, and would be random if it were left out. One
    /// that is required may well have to be a domain, or the name of something else.
    pub fn has_optional_name(self, schema: &Schema) -> bool {
        has_text(schema, "name")
            && !requires(schema, "name")
            && schema.at(&format!("{FOR_PROVIDER}.nameRef")).is_none()
    }

    /// What it can be told to lie in, by a reference.
    pub fn container(self, schema: &Schema) -> Option<&'static Container> {
        let container = FACTS.containers.get(self.provider.name())?;
        schema.at(&format!("{FOR_PROVIDER}.{}Ref", container.field)).and(Some(container))
    }

    /// The paths under `forProvider` that it needs, although its schema does not say so.
    pub fn also_required(self) -> &'static [String] {
        FACTS.also_required.get(&self.to_string()).map_or(&[], Vec::as_slice)
    }
}

fn has_text(schema: &Schema, name: &str) -> bool {
    let field = schema.at(FOR_PROVIDER).and_then(|it| it.fields.get(name));
    field.is_some_and(|it| it.rules.value_type == Some(ValueType::Text) && it.choices().is_empty())
}

fn requires(schema: &Schema, name: &str) -> bool {
    schema.required_paths().contains(&format!("{FOR_PROVIDER}.{name}"))
}

/// A kind, and the release of the table that it is taken from.
pub struct Served {
    pub kind: Kind,
    pub release: Release,
}

impl Served {
    pub fn find(name: TypeName, pin: Option<&Version>) -> Option<Self> {
        let mut releases = speaking_for(Project::of(name.group)?, pin).into_iter();
        releases.find_map(|release| Some(Self { kind: release.kind(name).ok()?, release }))
    }
}

/// The releases to write for, the safest first: within a major version, what an older one accepts a
/// newer one does too.
fn speaking_for(project: &'static Project, pin: Option<&Version>) -> Vec<Release> {
    let candidates = project.candidates(pin);
    let mut releases = candidates.releases;
    if candidates.fit == Fit::Unpinned {
        releases.truncate(1);
    }
    let is_of_major = |it: &Release| Some(it.version().major()) == pin.map(Version::major);
    if releases.iter().any(is_of_major) {
        releases.retain(is_of_major);
    }
    releases.reverse();
    releases
}
