//! The components that a spec chooses, looked up in the catalog and given their arguments.

use indexmap::{IndexMap, IndexSet};

use crate::catalog::kinds::{self, Addon, ApiTemplate, EXTERNAL_SECRETS};
use crate::catalog::{Arguments, Catalog, Cloud, Component, Version};
use crate::error::{Error, Result};
use crate::names::PackageReference;
use crate::spec::{Api, Spec};
use crate::text;

/// Each by the name that it has in the spec.
pub struct Selection<'s> {
    pub addons: IndexMap<&'s str, Instance<'s, Addon>>,
    pub apis: IndexMap<&'s str, Instance<'s, ApiTemplate>>,
    pub providers: IndexMap<&'s str, OtherProvider<'s>>,
    /// Those asked for, and those that the APIs' Compositions run.
    pub functions: IndexSet<&'s str>,
}

pub struct Instance<'s, K> {
    pub component: &'s Component<K>,
    /// A value for each of its parameters.
    pub parameters: Arguments,
}

/// An entry of `crossplane.providers`.
pub struct OtherProvider<'s> {
    /// Where the spec has it.
    pub key: String,
    pub registry: &'s str,
    pub package: &'s str,
    pub first_version: Option<Version>,
    /// Without one, only the package is installed.
    pub component: Option<&'s Component<kinds::Provider>>,
}

impl<'s> Selection<'s> {
    pub(super) fn of(spec: &'s Spec, catalog: &'s Catalog) -> Result<Self> {
        let mut apis = IndexMap::new();
        let mut functions = IndexSet::from_iter(spec.crossplane.functions.iter().map(|it| &**it));
        for (name, settings) in &spec.apis {
            let instance = api(spec, catalog, name, settings)?;
            functions.extend(instance.component.facts.functions.iter().map(|it| &**it));
            apis.insert(&**name, instance);
        }
        let mut providers = IndexMap::new();
        for (index, text) in spec.crossplane.providers.iter().enumerate() {
            let (key, package) =
                (format!("crossplane.providers.{index}"), PackageReference::split(text));
            let found =
                provider(spec, catalog, &package, &key).map_err(|error| error.at_key(&key))?;
            providers.insert(package.provider(), found);
        }
        Ok(Self { addons: addons(spec, catalog)?, apis, providers, functions })
    }

    /// The facts of each provider that comes from the catalog.
    pub fn provider_facts(&self) -> impl Iterator<Item = &'s kinds::Provider> {
        self.providers.values().filter_map(|provider| Some(&provider.component?.facts))
    }
}

fn addons<'s>(
    spec: &'s Spec,
    catalog: &'s Catalog,
) -> Result<IndexMap<&'s str, Instance<'s, Addon>>> {
    let for_the_store = spec.secrets.as_ref().map(|_| EXTERNAL_SECRETS);
    let names = IndexSet::<_>::from_iter(for_the_store.into_iter().chain(spec.addons.names()));
    let mut addons = IndexMap::new();
    for &name in &names {
        let at_entry = |error: Error| error.at_key(spec.addons.key_of(name));
        let component = catalog.addons.get(name).map_err(at_entry)?;
        if let Some(need) = component.facts.needs.iter().find(|need| !names.contains(&***need)) {
            let error = Error::input(format!("{component} needs `{need}`"));
            return Err(at_entry(
                error.hint(format!("keep {need} in `addons`, or remove {name} too")),
            ));
        }
        let parameters =
            component.values(&spec.addons.arguments(name), &format!("addons.{name}"))?;
        addons.insert(name, Instance { component, parameters });
    }
    Ok(addons)
}

fn api<'s>(
    spec: &Spec,
    catalog: &'s Catalog,
    name: &str,
    api: &Api,
) -> Result<Instance<'s, ApiTemplate>> {
    let (key, cloud) = (format!("apis.{name}"), api.cloud);
    let component = catalog
        .apis
        .get(api.template())
        .map_err(|error| error.at_key(format!("{key}.template")))?;
    let services =
        services_on(cloud, component).map_err(|error| error.at_key(format!("{key}.cloud")))?;
    if let Some(service) = services.iter().find(|it| !spec.clouds.services(cloud).contains(it)) {
        return Err(Error::input(format!("the API `{name}` needs the service {cloud}:{service}"))
            .at_key(key)
            .hint(format!(
                "keep `{service}` in clouds.{cloud}.services, or remove the API first"
            )));
    }
    Ok(Instance { component, parameters: component.values(&api.arguments(), &key)? })
}

/// The services that an API template needs on a cloud, if it is offered there.
pub fn services_on(cloud: Cloud, template: &Component<ApiTemplate>) -> Result<Vec<&str>> {
    let clouds = &template.facts.clouds;
    let services = clouds.get(&cloud).ok_or_else(|| {
        let hint = text::suggest("", clouds.keys().map(|cloud| cloud.name()));
        Error::input(format!("{template} is not offered on {}", cloud.title())).hint(hint)
    })?;
    Ok(services.iter().map(|service| &**service).collect())
}

fn provider<'s>(
    spec: &Spec,
    catalog: &'s Catalog,
    given: &PackageReference<'s>,
    key: &str,
) -> Result<OtherProvider<'s>> {
    let name = given.provider();
    refuse_clouds_package(name)?;
    let component = catalog.providers.get(name);
    let (registry, package) = match given.registry {
        Some(registry) => (registry, given.name),
        None => {
            let known = component.clone().map_err(|error| {
                let hint = error.hint.clone().unwrap_or_default();
                let join = if hint.ends_with('?') { " If not," } else { ", or" };
                error.hint(format!("{hint}{join} write its package as HOST/ORGANISATION/NAME:TAG"))
            })?;
            let known = PackageReference::split(&known.facts.package);
            (known.registry.unwrap_or_default(), known.name)
        }
    };
    let has_version =
        given.version.is_some() || spec.versions.contains_key(&*format!("provider-{name}"));
    if component.is_err() && !has_version {
        return Err(Error::input(format!("the catalog has no version of {package}"))
            .hint(format!("add one, as in {registry}/{package}:v1.0.0")));
    }
    let first_version = given.version.map(Version::new);
    Ok(OtherProvider {
        key: key.to_owned(),
        registry,
        package,
        first_version,
        component: component.ok(),
    })
}

/// A cloud's packages share one version, and need an account.
fn refuse_clouds_package(name: &str) -> Result<()> {
    for cloud in Cloud::all() {
        let service = name.strip_prefix(&format!("{cloud}-"));
        let command = match service {
            Some(service) if cloud.services(u64::MAX).contains(&service) => {
                format!("add service {cloud}:{service}")
            }
            None if name.trim_start_matches("family-") == cloud.name() => {
                format!("add cloud {cloud}")
            }
            _ => continue,
        };
        return Err(Error::input(format!("this provider belongs under `clouds.{cloud}`"))
            .hint(format!("run `planewright {command}` instead")));
    }
    Ok(())
}
