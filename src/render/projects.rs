//! What each of the platform's projects permits.

use std::collections::BTreeSet;

use serde_json::json;

use super::application::Cluster;
use super::output::Output;
use super::project::{CLUSTER_ROLE, CLUSTER_ROLE_BINDING, CRD, Kind, NAMESPACE, Project, kinds};
use super::{Platform, apis, secrets};
use crate::catalog::Cloud;
use crate::catalog::argocd::{PROJECT_KIND_NAMES_SINCE, may_be_private};
use crate::error::Result;
use crate::inventory::EXTERNAL_SECRETS_GROUP;
use crate::names::Group;
use crate::platform::{Part, ProjectId};
use crate::spec::{App, Environment, Restriction};

/// The cluster-scoped kinds that charts commonly ship. Crossplane's are not among them.
const CHART_KINDS: [(&str, &str); 10] = [
    NAMESPACE,
    CRD,
    CLUSTER_ROLE,
    CLUSTER_ROLE_BINDING,
    ("admissionregistration.k8s.io", "*"),
    ("apiregistration.k8s.io", "APIService"),
    ("gateway.networking.k8s.io", "GatewayClass"),
    ("networking.k8s.io", "IngressClass"),
    ("scheduling.k8s.io", "PriorityClass"),
    ("storage.k8s.io", "*"),
];

const ADMISSION_KINDS: [(&str, &str); 2] = [
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicy"),
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"),
];

pub fn render(platform: &Platform, part: &Part, id: ProjectId, out: &mut Output) -> Result<()> {
    let (spec, place) = (platform.spec, &part.place);
    let argocd = vec![spec.argocd.namespace()];
    let pattern;
    let project = match id {
        // It shares the root's file, so that the two are applied together.
        ProjectId::Root => return Ok(()),
        // Taken over from Argo CD, to leave nothing permitted in it.
        ProjectId::Default => {
            out.claim("AppProject", "default")?;
            return out.file(
                &place.file,
                "argocd/default-project.yaml",
                json!({"wave": part.wave}),
            );
        }
        // The layout names a project of the user's in its place.
        _ if place.is_named => return Ok(()),
        ProjectId::ArgoCd => Project {
            cluster_kinds: kinds(&[NAMESPACE, CRD, CLUSTER_ROLE, CLUSTER_ROLE_BINDING]),
            ..Project::new("Argo CD itself", argocd)
        },
        ProjectId::Crossplane => crossplane(platform),
        ProjectId::AdmissionPolicies => Project {
            cluster_kinds: kinds(&ADMISSION_KINDS),
            only_kinds: kinds(&ADMISSION_KINDS),
            ..Project::new("What the API server refuses", argocd)
        },
        ProjectId::Secrets => secret_store(platform),
        ProjectId::Platform => platform_apps(platform),
        ProjectId::Infrastructure(environment) => infrastructure(platform, environment),
        ProjectId::Apps(environment) => {
            pattern = format!("*-{environment}");
            apps(platform, environment, &pattern)
        }
    };
    let text = project.text(&place.name, part.wave, out)?;
    out.add(&place.file, &text)
}

fn crossplane<'s>(platform: &Platform<'s>) -> Project<'s> {
    let spec = platform.spec;
    let mut cluster_kinds = kinds(&[
        NAMESPACE,
        CLUSTER_ROLE,
        CLUSTER_ROLE_BINDING,
        ("apiextensions.crossplane.io", "*"),
        ("pkg.crossplane.io", "*"),
    ]);
    let clouds = spec.clouds.iter().map(|account| platform.group(account.cloud()));
    let groups = clouds.chain(other_providers_groups(platform));
    cluster_kinds.extend(groups.map(|group| Kind::new(group, platform.config_kind())));
    let description = "Crossplane, its packages, their configs and the APIs";
    Project { cluster_kinds, ..Project::new(description, vec![spec.crossplane.namespace()]) }
}

fn secret_store<'p>(platform: &'p Platform) -> Project<'p> {
    let mut namespaces = Vec::from_iter(secrets::readers(platform));
    namespaces.push(secrets::NAMESPACE);
    Project {
        cluster_kinds: kinds(&[(EXTERNAL_SECRETS_GROUP, "ClusterSecretStore")]),
        only_kinds: kinds(&[(EXTERNAL_SECRETS_GROUP, "ExternalSecret"), ("", "ServiceAccount")]),
        ..Project::new("The secret store, and the credentials fetched from it", namespaces)
    }
}

fn platform_apps<'s>(platform: &Platform<'s>) -> Project<'s> {
    let components = || platform.selection.addons.values().map(|addon| addon.component);
    let own_addons = components().filter(|addon| !addon.is_built_in);
    let apps = platform.spec.apps.values().filter(|app| app.platform);
    let granted = BTreeSet::from_iter(components().flat_map(|addon| &addon.facts.cluster_kinds));
    let repos = apps.filter_map(chart_repo).chain(own_addons.map(|addon| &*addon.facts.chart.repo));
    Project {
        chart_repos: private_repos(repos),
        cluster_kinds: kinds(&CHART_KINDS)
            .into_iter()
            .chain(granted.into_iter().map(Kind::from))
            .collect(),
        cloud_kinds: cloud_kinds(platform),
        ..Project::new("Apps that run once, on the management cluster", vec!["*"])
    }
}

fn infrastructure<'s>(platform: &Platform<'s>, name: &'s str) -> Project<'s> {
    let mut cluster_kinds = kinds(&[NAMESPACE]);
    if !platform.is_namespaced() {
        cluster_kinds.extend(cluster_scoped_resources(platform));
    }
    Project {
        cluster_kinds,
        developers: developers_in_argocd(platform, &platform.spec.environments[name]),
        developer_actions: &["applications, get"],
        ..Project::new(format!("The cloud resources of {name}"), vec![name])
    }
}

fn cluster_scoped_resources(platform: &Platform) -> Vec<Kind> {
    let of_cloud = |cloud: Cloud| {
        let group = platform.group(cloud);
        let of_services = Kind::new(format!("*.{group}"), "*");
        match cloud {
            Cloud::Azure => vec![Kind::new(group, "ResourceGroup"), of_services],
            Cloud::Terraform => vec![Kind::new(group, "Workspace")],
            Cloud::Aws | Cloud::Gcp => vec![of_services],
        }
    };
    let others = platform.selection.provider_facts().flat_map(|provider| {
        provider.kinds.iter().map(|kind| Kind::new(provider.group(false), kind))
    });
    platform
        .spec
        .clouds
        .iter()
        .flat_map(|account| of_cloud(account.cloud()))
        .chain(others)
        .collect()
}

/// `namespaces` is the pattern that the environment's apps run in.
fn apps<'s>(platform: &Platform<'s>, name: &str, namespaces: &'s str) -> Project<'s> {
    let (spec, environment) = (platform.spec, &platform.spec.environments[name]);
    let mut cluster_kinds = if spec.restricts(Restriction::Apps) {
        let (group, kind) = NAMESPACE;
        let can_name = platform.pins.argocd_series() >= PROJECT_KIND_NAMES_SINCE;
        vec![Kind { name: can_name.then(|| namespaces.to_owned()), ..Kind::new(group, kind) }]
    } else {
        kinds(&CHART_KINDS)
    };
    cluster_kinds.extend(environment.cluster_kinds.iter().map(Kind::from));
    let apps = spec.apps.values().filter(|app| app.runs_in(name));
    Project {
        chart_repos: private_repos(apps.filter_map(chart_repo)),
        cluster: Cluster::of(environment, "*"),
        cluster_kinds,
        cloud_kinds: cloud_kinds(platform),
        developers: developers_in_argocd(platform, environment),
        developer_actions: &["applications, get", "applications, sync", "logs, get"],
        ..Project::new(format!("The apps of {name}"), vec![namespaces])
    }
}

fn cloud_kinds(platform: &Platform) -> Vec<Kind> {
    let groups = ["*.upbound.io"].into_iter().chain(apis::groups(platform.spec)).map(str::to_owned);
    groups.chain(other_providers_groups(platform)).map(|group| Kind::new(group, "*")).collect()
}

fn other_providers_groups(platform: &Platform) -> Vec<String> {
    platform.selection.provider_facts().map(|it| it.group(platform.is_namespaced())).collect()
}

/// Without single sign-on, Argo CD knows no groups.
fn developers_in_argocd<'e>(platform: &Platform, environment: &'e Environment) -> &'e [Group] {
    if platform.spec.argocd.sso.is_some() { &environment.developers } else { &[] }
}

fn chart_repo(app: &App) -> Option<&str> {
    Some(&app.chart.as_ref()?.repo)
}

/// The repositories that may need credentials. Public ones are left out, since two branches that both
/// change a project conflict in it.
fn private_repos<'s>(urls: impl Iterator<Item = &'s str>) -> BTreeSet<&'s str> {
    // Argo CD knows an OCI repository with or without the scheme, depending on its Secret.
    let private = urls.filter(|url| may_be_private(url));
    private.flat_map(|url| [url, url.trim_start_matches("oci://")]).collect()
}
