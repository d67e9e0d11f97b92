//! Crossplane's chart and functions, and the Application that brings it all up in order.

use serde_json::json;

use super::Platform;
use super::application::{Application, CREATE_NAMESPACE, bootstrap_wave, root_wave};
use super::apps::Dependency;
use super::output::Output;
use super::project::{self, CLUSTER_ROLE, CLUSTER_ROLE_BINDING, Kind, NAMESPACE, Project, kinds};
use crate::catalog::{self, Series};
use crate::error::Result;
use crate::pins::{CROSSPLANE, function_pin};
use crate::spec::layout::Place;

const FUNCTION_V1_SINCE: Series = (1, 17);

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    let (spec, layout) = (platform.spec, platform.layout);
    let namespace = spec.crossplane.namespace();

    let bootstrap = layout.crossplane_bootstrap();
    Application::new(platform, &bootstrap, project::ROOT, spec.argocd.namespace())
        .in_wave(root_wave::CROSSPLANE)
        .write(out)?;
    let secret = layout.object(&bootstrap, "crossplane-helm-secret");
    let context = json!({"name": secret.name, "url": catalog::CROSSPLANE_CHARTS});
    out.file(&secret.file, "argocd/crossplane-bootstrap/crossplane-helm-secret.yaml", context)?;

    let mut cluster_kinds = kinds(&[
        NAMESPACE,
        CLUSTER_ROLE,
        CLUSTER_ROLE_BINDING,
        ("apiextensions.crossplane.io", "*"),
        ("pkg.crossplane.io", "*"),
    ]);
    let clouds = spec.clouds.iter().map(|account| platform.group(account.cloud()));
    cluster_kinds.extend(clouds.map(|group| Kind::new(group, platform.config_kind())));
    let description = "Crossplane, its packages, their configs and the APIs";
    Project {
        cluster_kinds,
        ..Project::new(platform, project::CROSSPLANE, description, vec![namespace])
    }
    .write(out)?;

    let place = layout.crossplane();
    Application { options: vec![CREATE_NAMESPACE], ..platform.crossplane_application(&place, 0) }
        .write(out)?;
    Dependency {
        name: "crossplane",
        repository: catalog::CROSSPLANE_CHARTS,
        version: platform.pins.of(CROSSPLANE),
    }
    .write_chart("crossplane", &place.inside("Chart.yaml"), out)?;
    out.file(&place.inside("values.yaml"), "crossplane/values.yaml", json!({}))?;
    functions(platform, out)
}

fn functions(platform: &Platform, out: &mut Output) -> Result<()> {
    let functions = platform.spec.functions();
    if functions.is_empty() {
        return Ok(());
    }
    platform
        .crossplane_application(&platform.layout.functions(), bootstrap_wave::PACKAGES_AND_SECRETS)
        .write(out)?;
    let is_stable = platform.pins.of(CROSSPLANE).series() >= FUNCTION_V1_SINCE;
    for name in functions {
        let (package, place) = (function_pin(name), platform.function(name));
        let context = json!({
            "api_version": if is_stable { "pkg.crossplane.io/v1" } else { "pkg.crossplane.io/v1beta1" },
            "kind": "Function",
            "name": place.name,
            "package": platform.pins.package(platform.spec.crossplane.registry(), &package),
            "is_family": false,
            "skips_dependencies": false,
            "runtime_config": null,
        });
        out.file(&place.file, "providers/provider/package.yaml", context)?;
    }
    Ok(())
}

impl<'s> Platform<'s> {
    /// A child of crossplane-bootstrap that holds Crossplane's own kinds.
    pub(super) fn crossplane_application<'a>(&self, place: &'a Place, wave: i32) -> Application<'a>
    where
        's: 'a,
    {
        Application::new(self, place, project::CROSSPLANE, self.spec.crossplane.namespace())
            .in_wave(wave)
    }

    pub(super) fn function(&self, name: &str) -> Place {
        // Whatever the registry, since Compositions name it and are written once.
        self.layout.package(&self.layout.functions(), catalog::REGISTRY, &function_pin(name))
    }

    /// The API group of a cloud's configs, in the repository's scope.
    pub(super) fn group(&self, cloud: catalog::Cloud) -> String {
        cloud.group(self.spec.crossplane.is_namespaced())
    }

    pub(super) fn config_kind(&self) -> &'static str {
        if self.spec.crossplane.is_namespaced() {
            "ClusterProviderConfig"
        } else {
            "ProviderConfig"
        }
    }

    /// The API version of kinds whose cluster-scoped `v1beta1` is deprecated or gone.
    pub(super) fn reshaped_version(&self) -> &'static str {
        if self.spec.crossplane.is_namespaced() { "v1beta1" } else { "v1beta2" }
    }
}
