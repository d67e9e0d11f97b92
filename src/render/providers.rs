//! Each cloud's Providers and ProviderConfigs.

use serde_json::json;

use super::application::bootstrap_wave;
use super::output::Output;
use super::{Platform, terraform};
use crate::catalog::{self, Cloud};
use crate::error::Result;
use crate::platform::accounts::DEFAULT;
use crate::platform::authentication::Pod;
use crate::platform::clouds::authenticate;
use crate::spec::Account;
use crate::spec::layout::Place;

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    for account in platform.spec.clouds.iter() {
        let cloud = account.cloud();
        let (providers, configs) =
            (platform.layout.providers(cloud), platform.layout.provider_configs(cloud));
        platform
            .crossplane_application(&providers, bootstrap_wave::PACKAGES_AND_SECRETS)
            .write(out)?;
        platform.crossplane_application(&configs, bootstrap_wave::CONFIGS).write(out)?;

        let mut pod = platform.pod(cloud);
        packages(platform, account, &providers, &pod, out)?;
        for name in platform.accounts.configs(cloud) {
            let place = platform.layout.provider_config(cloud, name);
            let mut context = if let Account::Terraform(settings) = account {
                terraform::config(platform, settings, name, &mut pod, out)?
            } else {
                let owned = platform.accounts.behind(cloud, name);
                json!({"auth": owned.and_then(|owned| authenticate(owned, &mut pod))})
            };
            context["cloud"] = json!(cloud);
            context["group"] = json!(platform.group(cloud));
            context["config_kind"] = json!(platform.config_kind());
            context["name"] = json!(place.name);
            context["is_alias"] = json!(name != DEFAULT && !platform.accounts.is_own(cloud, name));
            out.file(&place.file, "providers/config/config.yaml", context)?;
        }
    }
    Ok(())
}

fn packages(
    platform: &Platform,
    account: Account,
    application: &Place,
    pod: &Pod,
    out: &mut Output,
) -> Result<()> {
    let cloud = account.cloud();
    let runtime_config = pod.needs_runtime_config().then(|| service_account(cloud));
    // A copy of a member still names its family in the registry that it was built for.
    let is_mirror = !catalog::BUILD_REGISTRIES.contains(&account.registry());
    if let Some(name) = &runtime_config {
        let context = json!({"name": name, "identity": pod});
        out.file(
            &application.inside("runtime-config.yaml"),
            "providers/provider/runtime-config.yaml",
            context,
        )?;
    }
    let members = account.services().into_iter().map(|service| cloud.service_package(service));
    for package in [cloud.main_package()].into_iter().chain(members) {
        let place = platform.layout.package(application, account.registry(), &package);
        let context = json!({
            "api_version": "pkg.crossplane.io/v1",
            "kind": "Provider",
            "name": place.name,
            "package": platform.pins.package(account.registry(), &package),
            "is_family": cloud.is_family() && package == cloud.main_package(),
            "skips_dependencies": is_mirror && package != cloud.main_package(),
            "runtime_config": runtime_config,
        });
        out.file(&place.file, "providers/provider/package.yaml", context)?;
    }
    Ok(())
}

pub fn service_account(cloud: Cloud) -> String {
    format!("provider-{cloud}")
}

impl Platform<'_> {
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
