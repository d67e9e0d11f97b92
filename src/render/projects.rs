//! The AppProjects. Each has a template that says what it permits; here is what the spec adds to that.

use std::collections::BTreeSet;

use serde_json::json;

use super::application::{Cluster, MANAGEMENT_CLUSTER};
use super::output::Output;
use super::{Pinned, apis, secrets};
use crate::catalog::argocd::{PROJECT_KIND_NAMES_SINCE, may_be_private};
use crate::error::Result;
use crate::platform::{Part, ProjectId};
use crate::spec::Restriction;

pub fn render(platform: &Pinned, part: &Part, id: ProjectId, out: &mut Output) -> Result<()> {
    // The layout may name a project of the user's in its place.
    if part.place.is_named && id != ProjectId::Default {
        return Ok(());
    }
    let (spec, name) = (platform.spec, &part.place.name);
    let environment = id.environment().and_then(|name| spec.environments.get(name));
    let own_groups = apis::groups(spec).into_iter().map(str::to_owned);
    let cloud_groups = ["*.upbound.io".to_owned()].into_iter().chain(own_groups);
    let context = json!({
        "name": name,
        "wave": part.wave,
        "environment": id.environment(),
        "management_cluster": MANAGEMENT_CLUSTER,
        "apps_cluster": environment.map(|it| Cluster::of(it, "*")),
        // Without single sign-on, Argo CD knows no groups.
        "developers": environment.filter(|_| spec.argocd.sso.is_some()).map(|it| &it.developers),
        "restricts_apps": spec.restricts(Restriction::Apps),
        "can_name_objects": platform.pins.argocd_series() >= PROJECT_KIND_NAMES_SINCE,
        "granted_kinds": granted_kinds(platform, id),
        "cloud_kinds": in_each("*", cloud_groups.chain(other_providers_groups(platform))),
        "chart_repos": private_chart_repos(platform, id),
        "store_readers": secrets::readers(platform),
    });
    out.claim("AppProject", name)?;
    out.file(&part.place.file, &format!("argocd/projects/{}.yaml", id.purpose()), context)
}

/// The cluster-scoped kinds that this platform's choices add to a project, as `Kind.group`.
fn granted_kinds(platform: &Pinned, id: ProjectId) -> Vec<String> {
    let (spec, selection) = (platform.spec, &platform.selection);
    let clouds = spec.clouds.iter().map(|account| account.cloud());
    match id {
        ProjectId::Crossplane => {
            let groups = clouds.map(|cloud| platform.group(cloud));
            in_each(platform.config_kind(), groups.chain(other_providers_groups(platform)))
        }
        ProjectId::Platform => {
            let kinds = selection.addons.values().flat_map(|it| &it.component.facts.cluster_kinds);
            BTreeSet::from_iter(kinds).into_iter().map(ToString::to_string).collect()
        }
        ProjectId::Infrastructure(_) if !platform.is_namespaced() => {
            let of_others = selection.provider_facts().flat_map(|provider| {
                provider.kinds.iter().map(|kind| format!("{kind}.{}", provider.group))
            });
            clouds.flat_map(|cloud| cloud.cluster_scoped_kinds()).chain(of_others).collect()
        }
        ProjectId::Apps(name) => {
            spec.environments[name].cluster_kinds.iter().map(ToString::to_string).collect()
        }
        _ => Vec::new(),
    }
}

fn in_each(kind: &str, groups: impl Iterator<Item = String>) -> Vec<String> {
    groups.map(|group| format!("{kind}.{group}")).collect()
}

fn other_providers_groups(platform: &Pinned) -> impl Iterator<Item = String> {
    platform.selection.provider_facts().map(|provider| provider.group(platform.is_namespaced()))
}

/// The repositories that may need credentials. Public ones are left out, since two branches that both
/// change a project conflict in it.
fn private_chart_repos<'s>(platform: &Pinned<'s>, id: ProjectId) -> BTreeSet<&'s str> {
    let apps = platform.spec.apps.values().filter(|app| match id {
        ProjectId::Apps(environment) => app.runs_in(environment),
        _ => id == ProjectId::Platform && app.platform,
    });
    let addons = platform.selection.addons.values().filter(|_| id == ProjectId::Platform);
    let urls = apps.filter_map(|app| Some(&*app.chart.as_ref()?.repo));
    let urls = urls.chain(addons.map(|addon| &*addon.component.facts.chart.repo));
    // Argo CD knows an OCI repository with or without the scheme, depending on its Secret.
    urls.filter(|url| may_be_private(url))
        .flat_map(|url| [url, url.trim_start_matches("oci://")])
        .collect()
}
