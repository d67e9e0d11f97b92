//! Which parts a platform has, and in which sync wave each is.

use super::accounts::Accounts;
use super::id::{Package, PartId, ProjectId, ProviderId};
use super::layout::{APPS_FOLDER, ARGOCD_CM, Layout, Place};
use super::selection::Selection;
use crate::catalog::Catalog;
use crate::catalog::kinds::{self, CERT_MANAGER, EXTERNAL_SECRETS, TRAEFIK};
use crate::spec::{Restriction, Spec, WILDCARD};

/// The root counts from here, so that wave 0, where a user's own Applications are, follows Crossplane.
const FIRST_ROOT_WAVE: i32 = -3;
/// What a flat root adds to the waves that follow Crossplane, since its own low waves bring that up.
const FLAT_ROOT_OFFSET: i32 = 100;

pub struct Part<'s> {
    pub id: PartId<'s>,
    pub place: Place,
    /// Its sync wave among its parent's children.
    pub wave: i32,
}

/// In the order in which they are rendered, which shows where several share a file.
pub(super) fn list<'s>(
    spec: &'s Spec,
    catalog: &Catalog,
    selection: &Selection<'s>,
    accounts: &Accounts<'s>,
) -> Vec<Part<'s>> {
    let ids = [
        argocd(spec),
        crossplane(selection),
        providers(spec, selection, accounts),
        policies_and_secrets(spec, selection),
        apis_and_addons(spec, selection),
        environments(spec),
        apps(spec, selection),
        vec![PartId::Renovate],
    ];
    let layout = Layout::of(spec);
    let is_flat = layout.is_flat();
    let part = |id| Part { id, place: layout.place(id), wave: wave(id, catalog, is_flat) };
    ids.into_iter().flatten().map(part).collect()
}

fn wave(id: PartId, catalog: &Catalog, is_flat: bool) -> i32 {
    let after = |needed| wave(needed, catalog, false) + 1;
    let is_in_root = id.parent() == Some(PartId::Root);
    let usual = match (id, id.needs()) {
        (PartId::Addon(name), _) => catalog.depth_of(name),
        (PartId::Expose, _) => {
            after(PartId::Addon(TRAEFIK)).max(after(PartId::Addon(CERT_MANAGER)))
        }
        (_, Some(needed)) => after(needed),
        (_, None) if is_in_root => FIRST_ROOT_WAVE,
        (_, None) => 0,
    };
    let precedes_crossplane =
        matches!(id, PartId::Project(_) | PartId::ArgoCd | PartId::CrossplaneBootstrap);
    if is_flat && is_in_root && !precedes_crossplane { usual + FLAT_ROOT_OFFSET } else { usual }
}

fn argocd(spec: &Spec) -> Vec<PartId<'static>> {
    let mut ids = vec![PartId::Project(ProjectId::Root), PartId::Root];
    if spec.restricts(Restriction::DefaultProject) {
        ids.push(PartId::Project(ProjectId::Default));
    }
    ids.extend([PartId::Project(ProjectId::ArgoCd), PartId::ArgoCd]);
    ids
}

fn crossplane<'s>(selection: &Selection<'s>) -> Vec<PartId<'s>> {
    let mut ids = vec![
        PartId::CrossplaneBootstrap,
        PartId::CrossplaneCharts,
        PartId::Project(ProjectId::Crossplane),
        PartId::Crossplane,
    ];
    if !selection.functions.is_empty() {
        ids.push(PartId::Functions);
        ids.extend(selection.functions.iter().map(|name| PartId::Package(Package::Function(name))));
    }
    ids
}

fn providers<'s>(
    spec: &'s Spec,
    selection: &Selection<'s>,
    accounts: &Accounts<'s>,
) -> Vec<PartId<'s>> {
    let mut ids = Vec::new();
    for account in spec.clouds.iter() {
        let (cloud, registry) = (account.cloud(), account.registry());
        let services = [None].into_iter().chain(account.services().into_iter().map(Some));
        ids.push(PartId::Providers(ProviderId::Cloud(cloud)));
        ids.extend(
            services.map(|service| PartId::Package(Package::Cloud { cloud, registry, service })),
        );
        ids.push(PartId::ProviderConfigs(ProviderId::Cloud(cloud)));
        ids.extend(
            accounts.configs(cloud).into_iter().map(|name| PartId::ProviderConfig(cloud, name)),
        );
    }
    for (&provider, found) in &selection.providers {
        let package = Package::Other { provider, registry: found.registry, name: found.package };
        ids.extend([PartId::Providers(ProviderId::Other(provider)), PartId::Package(package)]);
        if found.component.is_some_and(|it| it.has_template_for(kinds::Provider::CONFIG)) {
            ids.push(PartId::ProviderConfigs(ProviderId::Other(provider)));
        }
    }
    ids
}

fn policies_and_secrets(spec: &Spec, selection: &Selection) -> Vec<PartId<'static>> {
    let mut ids = Vec::new();
    if spec.restricts(Restriction::Accounts) && spec.clouds.iter().next().is_some() {
        ids.extend([PartId::Project(ProjectId::AdmissionPolicies), PartId::AdmissionPolicies]);
    }
    if selection.addons.contains_key(EXTERNAL_SECRETS) {
        ids.push(PartId::Addon(EXTERNAL_SECRETS));
    }
    if spec.secrets.is_some() {
        ids.extend([PartId::Project(ProjectId::Secrets), PartId::SecretStore]);
    }
    ids
}

fn apis_and_addons<'s>(spec: &Spec, selection: &Selection<'s>) -> Vec<PartId<'s>> {
    let mut ids = Vec::from_iter(selection.apis.keys().map(|name| PartId::Api(name)));
    if !ids.is_empty() {
        ids.push(PartId::EnvironmentConfigs);
    }
    let addons = selection.addons.keys().map(|name| PartId::Addon(name));
    let mut children =
        Vec::from_iter(addons.filter(|id| id.parent() == Some(PartId::AddonsParent)));
    children.extend(spec.argocd.expose.as_ref().map(|_| PartId::Expose));
    if !children.is_empty() {
        ids.push(PartId::AddonsParent);
    }
    [ids, children].concat()
}

fn environments(spec: &Spec) -> Vec<PartId<'_>> {
    let mut ids = Vec::new();
    for (name, environment) in &spec.environments {
        ids.extend([
            PartId::Project(ProjectId::Infrastructure(name)),
            PartId::Infrastructure(name),
        ]);
        if !environment.developers.is_empty() {
            ids.push(PartId::Developers(name));
        }
    }
    ids
}

fn apps<'s>(spec: &'s Spec, selection: &Selection) -> Vec<PartId<'s>> {
    let mut ids = Vec::new();
    if !selection.addons.is_empty() || spec.apps.values().any(|app| app.platform) {
        ids.push(PartId::Project(ProjectId::Platform));
    }
    let with_apps =
        spec.environments.keys().filter(|it| spec.apps.values().any(|app| app.runs_in(it)));
    ids.extend(with_apps.map(|environment| PartId::Project(ProjectId::Apps(environment))));
    for (app, settings) in &spec.apps {
        let environments = spec.environments.keys().filter(|it| settings.runs_in(it));
        ids.push(PartId::App(app));
        ids.extend(environments.map(|environment| PartId::AppIn { app, environment }));
    }
    ids
}

/// The keys that `layout` may have beside those of the parts: a repository can say where a part
/// is to go before it has that part.
pub(super) fn further_layout_keys(spec: &Spec, catalog: &Catalog) -> Vec<String> {
    use ProjectId::{AdmissionPolicies, Apps, Default, Platform, Secrets};
    let projects = [Default, AdmissionPolicies, Secrets, Platform];
    let mut ids = Vec::from(projects.map(PartId::Project));
    ids.extend([PartId::Functions, PartId::AdmissionPolicies, PartId::SecretStore]);
    ids.extend([PartId::EnvironmentConfigs, PartId::AddonsParent, PartId::Expose]);
    ids.extend(catalog.addons.iter().map(|addon| PartId::Addon(&addon.name)));
    for name in spec.environments.keys() {
        ids.extend([PartId::Project(Apps(name)), PartId::Developers(name)]);
    }
    let families = spec.clouds.iter().map(|it| it.cloud().service_package(&WILDCARD.to_string()));
    let keys = ids.into_iter().map(|id| Layout::of(spec).place(id).key);
    keys.chain(families).chain([APPS_FOLDER, ARGOCD_CM].map(str::to_owned)).collect()
}
