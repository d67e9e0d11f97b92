//! The generated repository's own manual, with only what applies to its spec.
//!
//! It names no app and no version, and an environment or an API only where that has something
//! special. So most changes leave it alone, and two branches do not conflict in it.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};

use super::output::{Branch, Output};
use super::resources::ResourceKind;
use super::{Platform, providers, secrets};
use crate::catalog::Cloud;
use crate::catalog::addons::EXTERNAL_SECRETS;
use crate::error::Result;
use crate::platform::authentication::Trust;
use crate::platform::credentials::{Credential, by_secret};
use crate::platform::hosting::Hosting;
use crate::spec::{Account, AddonName, Install, RepoAuth, Restriction, Spec, spelling};
use crate::{text, tree};

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    let (spec, layout) = (platform.spec, platform.layout);
    let (stored, created): (Vec<&Credential>, Vec<_>) =
        platform.credentials.iter().partition(|it| it.store_key.is_some());
    let namespaces =
        created.iter().map(|it| &*it.namespace).filter(|it| *it != spec.argocd.namespace());
    let expose = spec.argocd.expose.as_ref();
    let protected: Vec<String> = spec
        .environments
        .iter()
        .filter(|(_, it)| it.protect)
        .map(|(name, _)| format!("`{name}`"))
        .collect();
    let remote = spec
        .environments
        .iter()
        .filter(|(_, it)| it.cluster.is_some() || it.cluster_selector.is_some());
    let remote = remote.map(
        |(name, it)| json!({"name": name, "cluster": it.cluster, "selector": it.cluster_selector}),
    );
    let context = json!({
        "name": spec.name,
        "slug": spec.name.replace('.', "-"),
        "graph": graph(spec, &out.branches),
        "folders": folders(platform),
        "ha": spec.argocd.ha,
        "hosting": Hosting::of(spec),
        "regions": Cloud::all().map(|it| (it, spec.clouds.region(it))).collect::<IndexMap<_, _>>(),
        "has_traefik": spec.addons.contains(&AddonName::Traefik),
        "has_azure": spec.clouds.azure.is_some(),
        "has_admin": spec.has_admin(),
        "is_helm": spec.argocd.install == Install::Helm,
        "install": layout.argocd().path,
        "root_file": layout.root().file,
        "repo_is_public": spec.repo.auth() == RepoAuth::None,
        "lacks_host_key": spec.repo.lacks_host_key(),
        "has_app_ids": spec.repo.app_id.and(spec.repo.installation_id).is_some(),
        // Azure DevOps takes no other.
        "ssh_key_type": if spec.repo.url.host().ends_with("azure.com") { "rsa -b 4096" } else { "ed25519" },
        "credentials": platform.credentials,
        "secret_namespaces": namespaces.collect::<IndexSet<_>>(),
        "stored": stored,
        "created": by_secret(created),
        "store_property": spec.secrets.as_ref().and_then(secrets::property),
        "expose": expose,
        "host": expose.and_then(|it| it.host.as_ref()),
        "own_tls_secret": expose.filter(|it| it.issuer().is_none()).and_then(|it| it.tls_secret()),
        "has_sso": spec.argocd.sso.is_some(),
        "trusts": trusts(platform),
        "remote_environments": remote.collect::<Vec<_>>(),
        "has_fleet": spec.environments.values().any(|it| it.cluster_selector.is_some()),
        "tasks": tasks(platform),
        "protected": text::join_and(&protected),
        "has_terraform": spec.clouds.terraform.is_some(),
    });
    out.file(layout.manual(), "README.md", context)
}

/// One line for each Application, or for all that differ only in their environment or API.
fn graph(spec: &Spec, branches: &[Branch]) -> IndexSet<Value> {
    let place_of = |name: &str| branches.iter().position(|branch| branch.name == name);
    let parent_of = |branch: &Branch| branch.parent.as_deref().and_then(place_of);
    let mut sorted: Vec<&Branch> = branches.iter().collect();
    sorted.sort_by_cached_key(|branch| (parent_of(branch), branch.wave));
    // The prefix keeps a name such as `end` from being one of Mermaid's words.
    let id = |name: &str| format!("n_{}", name.replace(['-', '.'], "_"));
    let node = |branch: &&Branch| {
        let parent = parent_of(branch).map(|parent| id(&branches[parent].name));
        let name = match branch.name.split_once('-') {
            Some((part @ ("infrastructure" | "developers"), name))
                if spec.environments.contains_key(name) =>
            {
                format!("{part}-ENV")
            }
            Some(("api", name)) if spec.apis.contains_key(name) => "api-NAME".to_owned(),
            _ => branch.name.clone(),
        };
        json!({"name": name, "id": id(&name), "parent": parent, "wave": branch.wave})
    };
    sorted.iter().map(node).collect()
}

fn folders(platform: &Platform) -> IndexSet<(String, String)> {
    let (spec, layout) = (platform.spec, platform.layout);
    let mut rows = vec![
        (layout.root().file, "The root Application".to_owned()),
        (layout.root().path, "Its children: projects and Applications".to_owned()),
        (layout.argocd().path, "Argo CD's own install and settings".to_owned()),
        (layout.crossplane().path, "Crossplane's chart and values".to_owned()),
    ];
    for cloud in spec.clouds.iter().map(Account::cloud) {
        let folder = tree::parent(&layout.providers(cloud).path).to_owned();
        rows.push((folder, format!("{}: providers and their configs", cloud.title())));
    }
    if spec.restricts(Restriction::Accounts) && spec.clouds.iter().next().is_some() {
        let holds = "What keeps each environment's resources in its own account";
        rows.push((layout.admission_policies().path, holds.to_owned()));
    }
    if spec.secrets.is_some() {
        rows.push((
            layout.secret_store().path,
            "The secret store, and what is fetched from it".to_owned(),
        ));
    }
    let api = |name: &str| {
        (
            with_placeholder(&layout.api(name).path, name, "NAME"),
            "An API, with an example to copy".to_owned(),
        )
    };
    rows.extend(spec.apis.keys().map(|name| api(name)));
    if !spec.apis.is_empty() {
        let holds = "What the APIs know of each environment";
        rows.push((layout.environment_configs().path, holds.to_owned()));
    }
    let infrastructure = |name: &str| {
        let path = with_placeholder(&layout.infrastructure(name).path, name, "ENV");
        (path, "An environment's cloud resources".to_owned())
    };
    rows.extend(spec.environments.keys().map(|name| infrastructure(name)));
    rows.push((
        ".planewright".to_owned(),
        "What was last generated, for merging. Commit it; never edit it".to_owned(),
    ));
    rows.into_iter().collect()
}

/// A path whose last part is `name`, with a placeholder for that. Any other stays as it is.
fn with_placeholder(path: &str, name: &str, placeholder: &str) -> String {
    match tree::file_name(path) == name {
        true => tree::join(tree::parent(path), placeholder),
        false => path.to_owned(),
    }
}

fn tasks(platform: &Platform) -> Vec<(&'static str, String)> {
    let spec = platform.spec;
    let Some(cloud) = spec.clouds.iter().map(Account::cloud).next() else {
        return vec![("Add a cloud", "add cloud aws".to_owned())];
    };
    let environment = spec.environments.keys().next().map_or("", |name| name);
    let kind = ResourceKind::EXAMPLES
        .iter()
        .find(|kind| kind.provider().0 == cloud)
        .map(spelling)
        .unwrap_or_default();
    let module = if cloud == Cloud::Terraform { " --module URL" } else { "" };
    let mut tasks = vec![
        ("Add a cloud resource", format!("add resource {kind} NAME --env {environment}")),
        ("Offer developers an API", format!("add api NAME --cloud {cloud} --group GROUP{module}")),
    ];
    tasks.extend(
        cloud
            .is_family()
            .then(|| ("Add a service's provider", format!("add service {cloud}:SERVICE"))),
    );
    tasks
}

#[derive(PartialEq, Serialize)]
struct TrustRow<'a> {
    #[serde(flatten)]
    trust: Trust<'a>,
    namespace: &'a str,
    service_account: String,
}

fn trusts<'a>(platform: &'a Platform) -> Vec<TrustRow<'a>> {
    let (spec, mut rows) = (platform.spec, Vec::new());
    for cloud in spec.clouds.iter().map(Account::cloud) {
        for trust in platform.pod(cloud).trusts {
            // With a name that it does not use, a row would repeat for Terraform's pod.
            let name = trust.names_service_account().then(|| providers::service_account(cloud));
            let namespace = spec.crossplane.namespace();
            let row = TrustRow { trust, namespace, service_account: name.unwrap_or_default() };
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    rows.extend(secrets::trust(spec).map(|(trust, service_account)| TrustRow {
        trust,
        namespace: EXTERNAL_SECRETS.name,
        service_account: service_account.to_owned(),
    }));
    rows
}
