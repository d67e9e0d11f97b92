//! Each environment's folder of cloud resources, its project, and its developers' access.

use serde_json::json;

use super::application::{Application, CREATE_NAMESPACE, Directory};
use super::output::Output;
use super::project::{Kind, NAMESPACE, Project, kinds};
use super::{Platform, apis, resources};
use crate::catalog::Cloud;
use crate::catalog::argocd::APPLICATION_SKIP_DRY_RUN_SINCE;
use crate::error::Result;
use crate::spec::Environment;
use crate::spec::names::Group;

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    for (name, environment) in &platform.spec.environments {
        let project = format!("infrastructure-{name}");
        Project {
            cluster_kinds: [kinds(&[NAMESPACE]), cluster_scoped_resources(platform)].concat(),
            developers: platform.signed_in(environment),
            developer_actions: &["applications, get"],
            ..Project::new(platform, &project, format!("The cloud resources of {name}"), vec![name])
        }
        .write(out)?;
        infrastructure(platform, name, environment, &project, out)?;
        if !environment.developers.is_empty() {
            developers(platform, name, environment, &project, out)?;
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

/// In an Application of its own, so that access is withdrawn even where resources are never pruned.
fn developers(
    platform: &Platform,
    name: &str,
    environment: &Environment,
    project: &str,
    out: &mut Output,
) -> Result<()> {
    let place = platform.layout.developers(name);
    Application {
        options: vec![CREATE_NAMESPACE],
        cascades: true,
        ..Application::new(platform, &place, project, name)
    }
    .write(out)?;
    let apis: Vec<_> =
        platform.spec.apis.iter().map(|(name, api)| apis::Names::of(name, api)).collect();
    let context = json!({"environment": name, "developers": environment.developers, "apis": apis});
    out.file(&place.inside("developers.yaml"), "environments/developers.yaml", context)
}

fn cluster_scoped_resources(platform: &Platform) -> Vec<Kind> {
    if platform.spec.crossplane.is_namespaced() {
        return Vec::new();
    }
    let of_cloud = |cloud: Cloud| {
        let (group, of_services) =
            (platform.group(cloud), (format!("*.{}", platform.group(cloud)), "*"));
        match cloud {
            Cloud::Azure => vec![(group, "ResourceGroup"), of_services],
            Cloud::Terraform => vec![(group, "Workspace")],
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
