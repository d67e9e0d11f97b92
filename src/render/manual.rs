//! The generated repository's own manual, with only what applies to its spec.
//!
//! It names no app, add-on or version, and an environment or an API only where that has something
//! special. So most changes leave it alone, and two branches do not conflict in it.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};

use super::output::Output;
use super::{Pinned, secrets};
use crate::catalog::Cloud;
use crate::catalog::kinds::TRAEFIK;
use crate::error::Result;
use crate::platform::authentication::Trust;
use crate::platform::credentials::{Credential, by_secret};
use crate::platform::hosting::Hosting;
use crate::platform::{Part, PartId, ProviderId};
use crate::spec::{Account, RepoAuth};
use crate::{text, tree};

pub fn render(platform: &Pinned, out: &mut Output) -> Result<()> {
    let (spec, layout) = (platform.spec, platform.layout);
    let (stored, created): (Vec<&Credential>, Vec<_>) =
        platform.credentials.iter().partition(|it| it.store_key.is_some());
    let namespaces =
        created.iter().map(|it| &*it.namespace).filter(|it| *it != spec.argocd.namespace());
    let expose = spec.argocd.expose.as_ref();
    let protected = spec.environments.iter().filter(|(_, environment)| environment.protect);
    let protected = Vec::from_iter(protected.map(|(name, _)| format!("`{name}`")));
    let first_cloud = spec.clouds.iter().map(Account::cloud).next();
    let simplest_resource = (platform.catalog.resources.iter())
        .filter(|kind| Some(kind.facts.cloud) == first_cloud && kind.facts.example.is_some())
        .min_by_key(|kind| kind.about.parameters.len());
    let context = json!({
        "graph": graph(&platform.parts),
        "folders": folders(platform),
        "hosting": Hosting::of(spec),
        "regions": Cloud::all().map(|it| (it, spec.clouds.region(it))).collect::<IndexMap<_, _>>(),
        "has_traefik": spec.addons.contains(TRAEFIK),
        "has_admin": spec.has_admin(),
        "install": layout.place(PartId::ArgoCd).path,
        "root_file": layout.place(PartId::Root).file,
        "repo_is_public": spec.repo.auth() == RepoAuth::None,
        "lacks_host_key": spec.repo.lacks_host_key(),
        // Azure DevOps takes no other.
        "ssh_key_type": if spec.repo.url.host().ends_with("azure.com") { "rsa -b 4096" } else { "ed25519" },
        "credentials": platform.credentials,
        "secret_namespaces": namespaces.collect::<IndexSet<_>>(),
        "stored": stored,
        "created": by_secret(created),
        "store_property": spec.secrets.as_ref().and_then(secrets::property),
        "own_tls_secret": expose.filter(|it| it.issuer().is_none()).and_then(|it| it.tls_secret()),
        "trusts": trusts(platform),
        "first_cloud": first_cloud.map(|it| json!({"name": it, "is_family": it.is_family()})),
        "simplest_resource": simplest_resource.map(|kind| &kind.name),
        "protected": text::join_and(&protected),
    });
    out.file(layout.manual(), "README.md", context)
}

/// One line for each Application, or for all that differ only in their environment, API or add-on.
fn graph(parts: &[Part]) -> IndexSet<Value> {
    let mut by_name = IndexMap::new();
    for part in parts.iter().filter(|part| part.id.is_platform_application()) {
        by_name.entry(&*part.place.name).or_insert(part);
    }
    let mut sorted: Vec<&Part> = by_name.values().copied().collect();
    sorted.sort_by_key(|part| {
        (part.place.parent.as_deref().and_then(|parent| by_name.get_index_of(parent)), part.wave)
    });
    // The prefix keeps a name such as `end` from being one of Mermaid's words.
    let id = |name: &str| format!("n_{}", name.replace(['-', '.'], "_"));
    let node = |Part { id: part, place, wave }: &Part| {
        let name = match part {
            _ if place.is_named => &place.name,
            PartId::Infrastructure(_) => "infrastructure-ENV",
            PartId::Developers(_) => "developers-ENV",
            PartId::Api(_) => "api-NAME",
            PartId::Addon(_) if part.parent() == Some(PartId::AddonsParent) => "ADDON",
            _ => &place.name,
        };
        json!({"name": name, "id": id(name), "parent": place.parent.as_deref().map(id), "wave": wave})
    };
    sorted.into_iter().map(node).collect()
}

/// A row for each folder that people will look for: its path, and what is in it.
fn folders(platform: &Pinned) -> IndexSet<[String; 2]> {
    let row = |path: &str, content: &str| [path.to_owned(), content.to_owned()];
    let of_part = |part: &Part| {
        let path = &part.place.path;
        Some(match part.id {
            PartId::Root => row(path, "Its children: projects and Applications"),
            PartId::ArgoCd => row(path, "Argo CD's own install and settings"),
            PartId::Crossplane => row(path, "Crossplane's chart and values"),
            PartId::Providers(ProviderId::Cloud(cloud)) => {
                row(tree::parent(path), &format!("{}: providers and their configs", cloud.title()))
            }
            PartId::Providers(ProviderId::Other(name)) => {
                row(tree::parent(path), &format!("The provider `{name}`"))
            }
            PartId::AdmissionPolicies => {
                row(path, "What keeps each environment's resources in its own account")
            }
            PartId::SecretStore => row(path, "The secret store, and what is fetched from it"),
            PartId::Api(name) => {
                row(&with_placeholder(path, name, "NAME"), "An API, with an example to copy")
            }
            PartId::EnvironmentConfigs => row(path, "What the APIs know of each environment"),
            PartId::Infrastructure(name) => {
                row(&with_placeholder(path, name, "ENV"), "An environment's cloud resources")
            }
            _ => return None,
        })
    };
    let root = row(&platform.layout.place(PartId::Root).file, "The root Application");
    let base =
        row(".planewright", "What was last generated, for merging. Commit it; never edit it");
    [root].into_iter().chain(platform.parts.iter().filter_map(of_part)).chain([base]).collect()
}

/// A path whose last part is `name`, with a placeholder for that. Any other stays as it is.
fn with_placeholder(path: &str, name: &str, placeholder: &str) -> String {
    match tree::file_name(path) == name {
        true => tree::join(tree::parent(path), placeholder),
        false => path.to_owned(),
    }
}

#[derive(PartialEq, Serialize)]
struct TrustRow<'a> {
    #[serde(flatten)]
    trust: Trust<'a>,
    namespace: &'a str,
    service_account: String,
}

fn trusts<'a>(platform: &'a Pinned) -> Vec<TrustRow<'a>> {
    let (spec, mut rows) = (platform.spec, Vec::new());
    for cloud in spec.clouds.iter().map(Account::cloud) {
        for trust in platform.pod(cloud).trusts {
            // With a name that it does not use, a row would repeat for Terraform's pod.
            let name = trust.names_service_account().then(|| cloud.pin());
            let namespace = spec.crossplane.namespace();
            let row = TrustRow { trust, namespace, service_account: name.unwrap_or_default() };
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    rows.extend(secrets::trust(spec).map(|(trust, service_account)| TrustRow {
        trust,
        namespace: secrets::NAMESPACE,
        service_account: service_account.to_owned(),
    }));
    rows
}
