//! A platform's parts and their pins to a tree of files. Decisions are made here; the templates only
//! spell them.

mod account_policy;
mod addons;
mod apis;
mod application;
mod apps;
mod argocd;
mod crossplane;
mod developers;
mod engine;
mod environments;
mod expose;
mod manual;
mod organisation;
mod output;
mod patches;
mod pinned;
mod projects;
mod providers;
mod resources;
mod secrets;
mod template_folder;
mod terraform;
#[cfg(test)]
mod tests;
mod tooling;

use output::Output;
pub use output::Rendered;
use pinned::Pinned;
pub use resources::{Blueprint, Resource};

use crate::error::Result;
use crate::pins::Pins;
use crate::platform::{Part, PartId, Platform};
use crate::tree::Tree;

/// Renders the repository, and `resources` beside it. Of `user_files` only the folder of the
/// organisation's own templates is read.
pub fn render(
    platform: &Platform,
    pins: &Pins,
    resources: &[Resource],
    user_files: &Tree,
) -> Result<Rendered> {
    let platform = Pinned::new(platform, pins);
    let mut out = Output::new(platform.spec);
    for part in &platform.parts {
        render_part(&platform, part, &mut out)?;
    }
    resources::examples(&platform, &mut out)?;
    tooling::git_and_pipeline(&platform, &mut out)?;
    manual::render(&platform, &mut out)?;
    organisation::render(platform.spec, user_files, &mut out)?;
    let mut rendered = out.finish();
    for resource in resources {
        let mut out = Output::new(platform.spec);
        resource.render(&platform, &mut out)?;
        rendered.resources.append(&mut out.finish().files);
    }
    patches::apply(platform.spec, &mut rendered)?;
    Ok(rendered)
}

fn render_part(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    match part.id {
        PartId::Root => argocd::root(platform, part, out),
        PartId::Project(project) => projects::render(platform, part, project, out),
        PartId::ArgoCd => argocd::install(platform, part, out),
        PartId::CrossplaneBootstrap | PartId::AddonsParent => argocd::parent(platform, part, out),
        PartId::CrossplaneCharts => crossplane::chart_repository(part, out),
        PartId::Crossplane => crossplane::install(platform, part, out),
        PartId::Functions => platform.crossplane_application(part).write(out),
        PartId::Providers(provider) => providers::runtime(platform, part, provider, out),
        PartId::Package(package) => providers::package(platform, part, package, out),
        PartId::ProviderConfigs(provider) => providers::configs(platform, part, provider, out),
        PartId::ProviderConfig(cloud, name) => providers::config(platform, part, cloud, name, out),
        PartId::AdmissionPolicies => account_policy::render(platform, part, out),
        PartId::SecretStore => secrets::render(platform, part, out),
        PartId::EnvironmentConfigs => apis::environment_configs(platform, part, out),
        PartId::Api(name) => apis::render(platform, part, name, out),
        PartId::Addon(name) => addons::render(platform, part, name, out),
        PartId::Expose => expose::render(platform, part, out),
        PartId::Infrastructure(name) => environments::render(platform, part, name, out),
        PartId::Developers(name) => developers::render(platform, part, name, out),
        PartId::App(name) => apps::shared(platform, part, name, out),
        PartId::AppIn { app, environment } => apps::instance(platform, part, app, environment, out),
        PartId::Renovate => tooling::renovate(platform, part, out),
    }
}
