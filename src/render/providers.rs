//! Each cloud's Providers and ProviderConfigs.

use serde_json::json;

use super::application::bootstrap_wave;
use super::output::Output;
use super::{Platform, terraform};
use crate::catalog::{self, Cloud, Series};
use crate::error::Result;
use crate::platform::accounts::{DEFAULT, Pod, SignIn};
use crate::spec::Account;
use crate::spec::layout::Place;

const AZURE_FINDS_TOKEN_SINCE: Series = (2, 7);

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    for account in platform.spec.clouds.iter() {
        let cloud = account.cloud();
        let (providers, configs) =
            (platform.layout.providers(cloud), platform.layout.provider_configs(cloud));
        platform
            .crossplane_application(&providers, bootstrap_wave::PACKAGES_AND_SECRETS)
            .write(out)?;
        platform.crossplane_application(&configs, bootstrap_wave::CONFIGS).write(out)?;

        let (mut pod, _) = platform.pod(cloud);
        packages(platform, account, &providers, &pod, out)?;
        for name in platform.accounts.configs(cloud) {
            let place = platform.layout.provider_config(cloud, name);
            let mut context = match account {
                Account::Terraform(settings) => {
                    terraform::config(platform, settings, name, &mut pod, out)?
                }
                _ => {
                    json!({"sign_in": platform.accounts.behind(cloud, name).map(|owned| pod.sign_in(owned))})
                }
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
    let runtime_config =
        (pod.needs_service_account || !pod.variables.is_empty()).then(|| service_account(cloud));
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
    /// The pod of a cloud's providers, and how it signs in to each account that it serves.
    pub(super) fn pod(&self, cloud: Cloud) -> (Pod<'_>, Vec<SignIn<'_>>) {
        let terraform = self.spec.clouds.terraform.as_ref().filter(|_| cloud == Cloud::Terraform);
        let mut pod = Pod::new(
            terraform.is_some()
                || self.pins.lowest(&cloud.pin()).series() < AZURE_FINDS_TOKEN_SINCE,
        );
        let mut sign_ins = Vec::new();
        if let Some(settings) = terraform {
            sign_ins.extend(terraform::sign_in_backend(self, settings, &mut pod));
        }
        let is_served =
            |other: &Cloud| terraform.map_or(*other == cloud, |it| it.signs_in_to(*other));
        let accounts =
            Cloud::ALL.into_iter().filter(is_served).flat_map(|it| self.accounts.all(it));
        sign_ins.extend(accounts.map(|owned| pod.sign_in(owned)));
        (pod, sign_ins)
    }
}
