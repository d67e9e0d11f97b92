//! Each cloud's Providers and ProviderConfigs.

use serde_json::json;

use super::accounts::{DEFAULT, Pod, SignIn};
use super::application::bootstrap_wave;
use super::output::Output;
use super::{Platform, terraform};
use crate::catalog::{Cloud, Series};
use crate::error::Result;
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
    let runtime_config = pod.needs_service_account.then(|| service_account(cloud));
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
        let is_terraform = cloud == Cloud::Terraform;
        let mut pod = Pod::new(
            is_terraform || self.pins.lowest(&cloud.pin()).series() < AZURE_FINDS_TOKEN_SINCE,
        );
        let served = Cloud::ALL
            .into_iter()
            .filter(|other| other.is_family() && (is_terraform || *other == cloud));
        let sign_ins = served
            .flat_map(|cloud| self.accounts.all(cloud))
            .map(|owned| pod.sign_in(owned))
            .collect();
        (pod, sign_ins)
    }
}
