//! How people and Argo CD get in: exposure, sign-on, the secret store, and SSH host keys.
//!
//! These are taken over only in the shape that planewright gives them. In any other they stay the
//! user's, since new credentials would otherwise be wired to a store that is not there.

use serde_json::{Value, json};

use super::proposal::Proposal;
use super::survey::{Survey, folder};
use crate::catalog::Catalog;
use crate::catalog::kinds::EXTERNAL_SECRETS;
use crate::inventory::{App, FileNode, Object};
use crate::platform::clouds::{aws, azure, gcp};
use crate::platform::credentials::SSO_SECRET;
use crate::platform::{Layout, PartId};
use crate::spec::{AddonsParent, Install, Spec, Store, StoreAuth};
use crate::yaml;

pub fn access(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let optional =
        [addons(survey), expose(survey), single_sign_on(survey, spec), store(survey, spec)];
    optional
        .into_iter()
        .flatten()
        .chain([size(survey, spec)])
        .chain(host_keys(survey, spec))
        .collect()
}

fn addons(survey: &Survey) -> Option<Proposal> {
    let mut proposal = Proposal::default();
    let is_generated = |app: &&App| folder(app) == Some("argocd/addons");
    let parent = match survey.app_named("addons").filter(is_generated) {
        Some(parent) => {
            proposal.set("addonsParent", AddonsParent::Addons, parent.object.path());
            parent
        }
        None => survey.app_named("expose-bootstrap")?,
    };
    let is_child = |app: &App| survey.parent_of(app).is_some_and(|it| std::ptr::eq(it, parent));
    for addon in Catalog::built_in().addons.iter() {
        let installer = survey.installer(&[&addon.facts.chart.name]);
        if let Some((app, pin)) = installer.filter(|(app, _)| is_child(app)) {
            proposal.set("addons", [&addon.name], app.object.path());
            proposal.version(&addon.name, &pin, &addon.facts.releases);
        }
    }
    Some(proposal)
}

fn first<'a>(node: FileNode<'a>, path: &str) -> Option<FileNode<'a>> {
    node.items_at(path).next()
}

fn expose(survey: &Survey) -> Option<Proposal> {
    let managed = &survey.app_named("argocd-expose")?.objects;
    let find = |kind: &str| managed.iter().map(|it| &it.object).find(|it| it.kind == kind);
    let route = ["IngressRoute", "Ingress", "HTTPRoute", "Service"].into_iter().find_map(find)?;
    let (mut expose, secret) = read_route(route, find("Certificate"))?;
    if let Some(secret) = secret {
        let issuer = find("Issuer");
        let email = issuer.and_then(|it| it.root.text_at("spec.acme.email"));
        expose["tls"] =
            json!({"secretName": secret, "issuer": issuer.map(|it| it.name), "email": email});
    }
    Some(Proposal::of("argocd.expose", expose, route.path()))
}

/// The spec's `expose` without its `tls`, and the name of the TLS Secret.
fn read_route<'a>(
    route: &Object<'a>,
    certificate: Option<&Object<'a>>,
) -> Option<(Value, Option<&'a str>)> {
    let settings = route.root.at("spec")?;
    Some(match route.kind {
        "IngressRoute" => {
            let rule = first(settings, "routes")?;
            let middlewares: Vec<_> =
                rule.items_at("middlewares").filter_map(|it| it.text_at("name")).collect();
            let expose = json!({
                "kind": "traefik",
                "host": rule.text_at("match")?.split('`').nth(1),
                "ingressClass": route.annotation("kubernetes.io/ingress.class").and_then(FileNode::text),
                "middlewares": middlewares,
            });
            (expose, settings.text_at("tls.secretName"))
        }
        "Ingress" => {
            let host = first(settings, "rules")?.text_at("host");
            let class = settings.text_at("ingressClassName");
            let secret = first(settings, "tls").and_then(|it| it.text_at("secretName"));
            (json!({"kind": "ingress", "host": host, "ingressClass": class}), secret)
        }
        "HTTPRoute" => {
            let parent = first(settings, "parentRefs")?;
            let host = first(settings, "hostnames")?.text();
            let gateway = json!({
                "name": parent.text_at("name"),
                "namespace": parent.text_at("namespace"),
                "sectionName": parent.text_at("sectionName"),
            });
            (json!({"kind": "gateway", "host": host, "gateway": gateway}), None)
        }
        _ => {
            let host = certificate.and_then(|it| first(it.root, "spec.dnsNames")?.text());
            let secret = certificate.and_then(|it| it.root.text_at("spec.secretName"));
            (json!({"kind": "load-balancer", "host": host}), secret)
        }
    })
}

/// The chart's values, where Argo CD is installed by Helm.
fn chart_values<'a>(survey: &Survey<'a>, spec: &Spec) -> Option<FileNode<'a>> {
    let values =
        survey.inventory.files.get(&Layout::of(spec).place(PartId::ArgoCd).inside("values.yaml"));
    values.filter(|_| spec.argocd.install == Install::Helm)?.root()?.get("argo-cd")
}

/// One of Argo CD's ConfigMaps, which the chart keeps under `key`.
pub(super) fn settings<'a>(
    survey: &Survey<'a>,
    spec: &Spec,
    name: &str,
    key: &str,
) -> Option<FileNode<'a>> {
    match chart_values(survey, spec) {
        Some(values) => values.get("configs")?.get(key),
        None => survey.install_part("ConfigMap", name)?.root.get("data"),
    }
}

fn single_sign_on(survey: &Survey, spec: &Spec) -> Option<Proposal> {
    let config = settings(survey, spec, "argocd-cm", "cm")?.get("oidc.config")?;
    let oidc = yaml::parse(config.text()?).ok()?.into_iter().next()?;
    oidc.text_at("clientSecret").filter(|it| it.contains(SSO_SECRET))?;
    let policy = settings(survey, spec, "argocd-rbac-cm", "rbac")
        .and_then(|it| it.get("policy.csv")?.text())
        .unwrap_or_default();
    let groups = |role: &str| -> Vec<&str> {
        policy
            .lines()
            .filter_map(|line| line.strip_prefix("g, ")?.strip_suffix(&format!(", role:{role}")))
            .collect()
    };
    let issuer = oidc.text_at("issuer")?;
    let mut sso = match issuer
        .strip_prefix("https://login.microsoftonline.com/")
        .and_then(|it| it.strip_suffix("/v2.0"))
    {
        Some(tenant) => json!({"kind": "entra", "tenantId": tenant}),
        None => json!({"kind": "oidc", "issuer": issuer}),
    };
    sso["clientId"] = json!(oidc.text_at("clientID"));
    sso["adminGroups"] = json!(groups("admin"));
    sso["readOnlyGroups"] = json!(groups("readonly"));
    Some(Proposal::of("argocd.sso", sso, &config.file.path))
}

fn size(survey: &Survey, spec: &Spec) -> Proposal {
    let mut proposal = Proposal::default();
    let values = chart_values(survey, spec);
    if let Some(values) = values.filter(|it| it.is_true_at("redis-ha.enabled")) {
        proposal.set("argocd.ha", true, &values.file.path);
    }
    let patched = || {
        survey
            .install_part("StatefulSet", "argocd-application-controller")?
            .root
            .at("spec.replicas")
    };
    if let Some(replicas) = values.and_then(|it| it.at("controller.replicas")).or_else(patched) {
        proposal.set(
            "argocd.shards",
            replicas.yaml.to_json().as_u64().filter(|it| *it > 1),
            &replicas.file.path,
        );
    }
    proposal
}

fn host_keys(survey: &Survey, spec: &Spec) -> Option<Proposal> {
    let hosts = settings(survey, spec, "argocd-ssh-known-hosts-cm", "ssh")?;
    let keys = hosts.get("ssh_known_hosts").or(hosts.get("extraHosts"))?;
    let lines = keys.text().unwrap_or_default().lines();
    let lines: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    Some(Proposal::of("repo.knownHosts", lines, &keys.file.path))
}

fn store(survey: &Survey, spec: &Spec) -> Option<Proposal> {
    let store = survey
        .of_kind("ClusterSecretStore")
        .find(|it| it.object.name == "platform" && it.app.object.name == "secret-store")?;
    let provider = store.object.root.at("spec.provider")?;
    let account: Option<&Object> =
        store.app.objects.iter().map(|it| &it.object).find(|it| it.kind == "ServiceAccount");
    let annotation = |name: &str| account?.annotation(name)?.text();
    let keyless = |method| if account.is_some() { method } else { StoreAuth::Secret };
    let text = |path| provider.text_at(path);
    let secrets: Value = match provider.yaml.entries().first()?.name() {
        "aws" => {
            let auth = if provider.at("aws.auth").is_some() {
                keyless(StoreAuth::Irsa)
            } else {
                StoreAuth::PodIdentity
            };
            json!({
                "store": Store::AwsSecretsManager, "auth": auth,
                "region": text("aws.region"), "roleArn": annotation(aws::ROLE_ANNOTATION),
            })
        }
        "azurekv" => json!({
            "store": Store::AzureKeyVault, "auth": keyless(StoreAuth::WorkloadIdentity),
            "url": text("azurekv.vaultUrl"),
            "tenantId": text("azurekv.tenantId").or(annotation(azure::TENANT_ANNOTATION)),
            "clientId": annotation(azure::CLIENT_ANNOTATION),
        }),
        "gcpsm" => json!({
            "store": Store::GcpSecretManager, "auth": keyless(StoreAuth::WorkloadIdentity),
            "project": text("gcpsm.projectID"), "serviceAccount": annotation(gcp::ACCOUNT_ANNOTATION),
        }),
        "vault" => json!({
            "store": Store::Vault, "auth": keyless(StoreAuth::Kubernetes), "url": text("vault.server"),
            "path": text("vault.path"), "role": text("vault.auth.kubernetes.role"),
        }),
        other => json!({"store": other}),
    };
    let mut proposal = Proposal::of("secrets", secrets, store.object.path());
    let (operator, pin) = survey.installer(&[EXTERNAL_SECRETS])?;
    let releases = &Catalog::built_in().addons.get(EXTERNAL_SECRETS).ok()?.facts.releases;
    proposal.version(EXTERNAL_SECRETS, &pin, releases);
    proposal.place_app(&Layout::of(spec).place(PartId::Addon(EXTERNAL_SECRETS)), operator);
    Some(proposal)
}
