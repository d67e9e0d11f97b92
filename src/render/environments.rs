//! Each environment's folder of cloud resources, and its project.

use serde_json::json;

use super::application::{Application, CREATE_NAMESPACE, Directory};
use super::output::Output;
use super::project::{Kind, NAMESPACE, Project, kinds};
use super::{Platform, developers, resources};
use crate::catalog::Cloud;
use crate::catalog::argocd::APPLICATION_SKIP_DRY_RUN_SINCE;
use crate::error::Result;
use crate::names::Group;
use crate::spec::Environment;

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    for (name, environment) in &platform.spec.environments {
        let project = format!("infrastructure-{name}");
        let mut cluster_kinds = kinds(&[NAMESPACE]);
        cluster_kinds.extend(cluster_scoped_resources(platform));
        Project {
            cluster_kinds,
            developers: platform.signed_in(environment),
            developer_actions: &["applications, get"],
            ..Project::new(platform, &project, format!("The cloud resources of {name}"), vec![name])
        }
        .write(out)?;
        infrastructure(platform, name, environment, &project, out)?;
        if !environment.developers.is_empty() {
            developers::render(platform, name, environment, &project, out)?;
        }
    }
    resources::examples(platform.spec).iter().try_for_each(|example| example.render(platform, out))
}

fn infrastructure(
    platform: &Platform,
    name: &str,
    environment: &Environment,
    project: &str,
    out: &mut Output,
) -> Result<()> {
    let place = platform.layout.infrastructure(name);
    let mut options = vec![CREATE_NAMESPACE];
    if platform.pins.argocd_series() >= APPLICATION_SKIP_DRY_RUN_SINCE {
        options.push("SkipDryRunOnMissingResource=true");
    }
    Application {
        comment: if environment.protect {
            &["Protected: a resource stays when its manifest or this Application is removed."]
        } else {
            &["Removing a manifest deletes its cloud resource. Removing this Application does not."]
        },
        directory: Some(Directory { recurse: Some(true), ..Directory::default() }),
        prune: !environment.protect,
        allow_empty: !environment.protect,
        options,
        ..Application::new(platform, &place, project, name)
    }
    .write(out)?;
    out.starter(&place.path, &place.inside(".gitkeep"), "gitkeep", json!({}))
}

fn cluster_scoped_resources(platform: &Platform) -> Vec<Kind> {
    if platform.spec.crossplane.is_namespaced() {
        return Vec::new();
    }
    let of_cloud = |cloud: Cloud| {
        let group = platform.group(cloud);
        let of_services = Kind::new(format!("*.{group}"), "*");
        match cloud {
            Cloud::Azure => vec![Kind::new(group, "ResourceGroup"), of_services],
            Cloud::Terraform => vec![Kind::new(group, "Workspace")],
            Cloud::Aws | Cloud::Gcp => vec![of_services],
        }
    };
    platform.spec.clouds.iter().flat_map(|account| of_cloud(account.cloud())).collect()
}

impl Platform<'_> {
    /// An environment's developers, if they can sign in to Argo CD.
    pub(super) fn signed_in<'e>(&self, environment: &'e Environment) -> &'e [Group] {
        if self.spec.argocd.sso.is_some() { &environment.developers } else { &[] }
    }
}
