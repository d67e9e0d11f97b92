//! Providers and Functions, the pods that they run in, and the providers' configs.

use serde::Serialize;
use serde_json::json;

use super::output::Output;
use super::{Pinned, terraform};
use crate::catalog::kinds::Provider;
use crate::catalog::{self, Cloud, Series};
use crate::error::Result;
use crate::pins::CROSSPLANE;
use crate::platform::accounts::DEFAULT;
use crate::platform::authentication::Pod;
use crate::platform::clouds::authenticate;
use crate::platform::{Package, Part, ProviderId};
use crate::spec::Account;

const FUNCTION_V1_SINCE: Series = (1, 17);

/// The Application of a provider's packages, and what their pods run with.
pub fn runtime(
    platform: &Pinned,
    part: &Part,
    provider: ProviderId,
    out: &mut Output,
) -> Result<()> {
    platform.crossplane_application(part).write(out)?;
    let Some(name) = runtime_config(platform, provider) else { return Ok(()) };
    let path = part.place.inside(Provider::RUNTIME_CONFIG);
    match provider {
        ProviderId::Cloud(cloud) => {
            let context = json!({"name": name, "identity": platform.pod(cloud)});
            out.file(&path, "providers/provider/runtime-config.yaml", context)
        }
        ProviderId::Other(name) => {
            from_catalog(platform, name, Provider::RUNTIME_CONFIG, &path, out)
        }
    }
}

/// The name of a provider's DeploymentRuntimeConfig and ServiceAccount, if it needs them.
fn runtime_config(platform: &Pinned, provider: ProviderId) -> Option<String> {
    let is_needed = match provider {
        ProviderId::Cloud(cloud) => platform.pod(cloud).needs_runtime_config(),
        ProviderId::Other(name) => {
            platform.selection.providers[name].component?.has_template_for(Provider::RUNTIME_CONFIG)
        }
    };
    is_needed.then(|| provider.pin())
}

#[derive(Serialize)]
struct PackageManifest<'a> {
    api_version: &'a str,
    kind: &'a str,
    name: &'a str,
    package: String,
    is_family: bool,
    skips_dependencies: bool,
    runtime_config: Option<String>,
}

pub fn package(platform: &Pinned, part: &Part, package: Package, out: &mut Output) -> Result<()> {
    let provider = |registry, provider: Option<ProviderId>| PackageManifest {
        api_version: "pkg.crossplane.io/v1",
        kind: "Provider",
        name: &part.place.name,
        package: platform.pins.package(registry, &package.name()),
        is_family: false,
        skips_dependencies: false,
        runtime_config: provider.and_then(|provider| runtime_config(platform, provider)),
    };
    let manifest = match package {
        Package::Cloud { cloud, registry, service } => PackageManifest {
            is_family: cloud.is_family() && service.is_none(),
            // A copy of a member still names its family in the registry that it was built for.
            skips_dependencies: service.is_some() && !catalog::BUILD_REGISTRIES.contains(&registry),
            ..provider(registry, Some(ProviderId::Cloud(cloud)))
        },
        Package::Other { provider: name, registry, .. } => {
            provider(registry, Some(ProviderId::Other(name)))
        }
        Package::Function(_) => {
            let is_stable = platform.pins.of(CROSSPLANE).series() >= FUNCTION_V1_SINCE;
            PackageManifest {
                api_version: if is_stable {
                    "pkg.crossplane.io/v1"
                } else {
                    "pkg.crossplane.io/v1beta1"
                },
                kind: "Function",
                ..provider(platform.spec.crossplane.registry(), None)
            }
        }
    };
    out.file(&part.place.file, "providers/provider/package.yaml", manifest)
}

/// The Application of a provider's configs. A cloud's configs are parts of their own.
pub fn configs(
    platform: &Pinned,
    part: &Part,
    provider: ProviderId,
    out: &mut Output,
) -> Result<()> {
    platform.crossplane_application(part).write(out)?;
    let ProviderId::Other(name) = provider else { return Ok(()) };
    from_catalog(platform, name, Provider::CONFIG, &part.place.inside("default.yaml"), out)
}

/// Writes one `file` of a provider's component to `path`.
fn from_catalog(
    platform: &Pinned,
    name: &str,
    file: &str,
    path: &str,
    out: &mut Output,
) -> Result<()> {
    let Some(component) = platform.selection.providers[name].component else { return Ok(()) };
    let context = json!({
        "name": ProviderId::Other(name).pin(),
        "group": component.facts.group(platform.is_namespaced()),
        "config_kind": platform.config_kind(),
    });
    out.component(component, context)?.get(file).map_or(Ok(()), |text| out.add(path, text))
}

pub fn config(
    platform: &Pinned,
    part: &Part,
    cloud: Cloud,
    name: &str,
    out: &mut Output,
) -> Result<()> {
    let mut pod = platform.pod(cloud);
    let mut context = if let Some(Account::Terraform(settings)) = platform.spec.clouds.get(cloud) {
        terraform::config(platform, settings, name, &mut pod, out)?
    } else {
        let owned = platform.accounts.behind(cloud, name);
        json!({"auth": owned.and_then(|owned| authenticate(owned, &mut pod))})
    };
    context["cloud"] = json!(cloud);
    context["group"] = json!(platform.group(cloud));
    context["config_kind"] = json!(platform.config_kind());
    context["name"] = json!(part.place.name);
    context["is_alias"] = json!(name != DEFAULT && !platform.accounts.is_own(cloud, name));
    out.file(&part.place.file, "providers/config/config.yaml", context)
}

impl Pinned<'_> {
    /// The pod of a cloud's providers, with what it needs for every account that it serves.
    pub(super) fn pod(&self, cloud: Cloud) -> Pod<'_> {
        if let Some(Account::Terraform(settings)) = self.spec.clouds.get(cloud) {
            return terraform::pod(self, settings);
        }
        let family_series = Some(self.pins.lowest(&cloud.pin()).series());
        let mut pod = Pod { family_series, ..Pod::default() };
        for owned in self.accounts.all(cloud) {
            authenticate(owned, &mut pod);
        }
        pod
    }
}
