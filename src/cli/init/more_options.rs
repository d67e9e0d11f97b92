//! The questions behind "more options": what a company's platform needs and a first try does not.

use super::wizard::Wizard;
use crate::error::Result;
use crate::names::{
    DnsName, GcpProject, GcpServiceAccount, Group, HttpsUrl, Label, LabelValue, RelativePath,
    RoleArn, Uuid, Word,
};
use crate::spec::RepoUrl;
use crate::yaml;

pub fn ask(wizard: &mut Wizard) -> Result<()> {
    keyless(wizard)?;
    secret_store(wizard)?;
    expose(wizard)?;
    if wizard.has("argocd.expose.host")? {
        single_sign_on(wizard)?;
    }
    wizard.choice("argocd.install", "Install Argo CD with", &["kustomize", "helm"])?;
    switch(wizard, "argocd.ha", "Make Argo CD highly available? It needs three nodes")?;
    environments(wizard)?;
    if wizard.choice("ci.kind", "Pipeline", &["none", "github", "gitlab"])? != "none" {
        wizard.text::<RepoUrl>("ci.source", "Git URL to install planewright from", None)?;
    }
    if !wizard.has("templates")?
        && wizard.asker.confirm("Render a folder of your own templates too?", false)?
    {
        wizard.text::<RelativePath>("templates", "That folder", None)?;
    }
    Ok(())
}

fn switch(wizard: &mut Wizard, key: &str, question: &str) -> Result<()> {
    if !wizard.has(key)? && wizard.asker.confirm(question, false)? {
        wizard.set(key, "true");
    }
    Ok(())
}

fn keyless(wizard: &mut Wizard) -> Result<()> {
    if wizard.has("clouds.aws")? {
        let auth = wizard.choice(
            "clouds.aws.auth",
            "AWS sign-in",
            &["secret", "irsa", "pod-identity", "web-identity"],
        )?;
        if matches!(&*auth, "irsa" | "web-identity") {
            wizard.text::<RoleArn>("clouds.aws.roleArn", "Its role's ARN", None)?;
        }
    }
    if wizard.has("clouds.azure")? {
        let auth = wizard.choice(
            "clouds.azure.auth",
            "Azure sign-in",
            &["secret", "workload-identity", "managed-identity"],
        )?;
        if auth != "secret" {
            wizard.text::<Uuid>("clouds.azure.subscriptionId", "Subscription ID", None)?;
            wizard.text::<Uuid>("clouds.azure.tenantId", "Tenant ID", None)?;
        }
        if auth == "workload-identity" {
            wizard.text::<Uuid>("clouds.azure.clientId", "The identity's client ID", None)?;
        }
    }
    if wizard.has("clouds.gcp")?
        && wizard.choice("clouds.gcp.auth", "GCP sign-in", &["secret", "workload-identity"])?
            != "secret"
    {
        wizard.text::<GcpServiceAccount>(
            "clouds.gcp.serviceAccount",
            "Its service account",
            None,
        )?;
    }
    Ok(())
}

fn secret_store(wizard: &mut Wizard) -> Result<()> {
    let stores = [
        "none",
        "aws-secrets-manager",
        "azure-key-vault",
        "gcp-secret-manager",
        "vault",
        "doppler",
    ];
    let store = wizard.choice("secrets.store", "Fetch credentials from a secret store", &stores)?;
    let methods: &[&str] = match &*store {
        "aws-secrets-manager" => &["secret", "irsa", "pod-identity"],
        "azure-key-vault" | "gcp-secret-manager" => &["secret", "workload-identity"],
        "vault" => &["secret", "kubernetes"],
        _ => return Ok(()),
    };
    let auth = wizard.choice("secrets.auth", "Sign-in to the store", methods)?;
    if matches!(&*store, "azure-key-vault" | "vault") {
        wizard.text::<HttpsUrl>("secrets.url", "The store's URL", None)?;
    }
    if store == "azure-key-vault" {
        wizard.text::<Uuid>("secrets.tenantId", "The store's tenant ID", None)?;
    }
    if store == "gcp-secret-manager" && !wizard.has("clouds.gcp")? {
        wizard.text::<GcpProject>("secrets.project", "The store's project ID", None)?;
    }
    match (&*store, &*auth) {
        (_, "irsa") => {
            wizard.text::<RoleArn>("secrets.roleArn", "The ARN of the role that reads it", None)
        }
        ("azure-key-vault", "workload-identity") => {
            wizard.text::<Uuid>("secrets.clientId", "The client ID that reads it", None)
        }
        (_, "workload-identity") => wizard.text::<GcpServiceAccount>(
            "secrets.serviceAccount",
            "The service account that reads it",
            None,
        ),
        _ => Ok(()),
    }
}

fn expose(wizard: &mut Wizard) -> Result<()> {
    let kinds = ["port-forward", "load-balancer", "ingress", "traefik", "gateway"];
    let kind = wizard.choice("argocd.expose.kind", "Reach Argo CD through", &kinds)?;
    if kind == "port-forward" {
        return Ok(());
    }
    wizard.text::<DnsName>("argocd.expose.host", "Its host name", None)?;
    if kind == "gateway" {
        wizard.text::<DnsName>("argocd.expose.gateway.name", "The Gateway's name", None)?;
        return wizard.text::<Label>(
            "argocd.expose.gateway.namespace",
            "The Gateway's namespace",
            None,
        );
    }
    if kind == "ingress" {
        wizard.text::<DnsName>("argocd.expose.ingressClass", "Ingress class", None)?;
    }
    let has_issuer = certificate(wizard, &kind)?;
    let uses_traefik = kind == "traefik"
        || wizard.value("argocd.expose.ingressClass")?.as_deref() == Some("traefik");
    let needed: Vec<&str> =
        [uses_traefik.then_some("traefik"), has_issuer.then_some("cert-manager")]
            .into_iter()
            .flatten()
            .collect();
    if !needed.is_empty() && !wizard.has("addons")? {
        let addons = wizard.asker.choose_several(
            "Install these, unless the cluster has them (k3s has Traefik)",
            &needed,
            &[true; 2],
        )?;
        wizard.set("addons", &yaml::flow(&addons.into()));
    }
    Ok(())
}

/// Returns whether it comes from cert-manager.
fn certificate(wizard: &mut Wizard, kind: &str) -> Result<bool> {
    let issuers: &[&str] = if kind == "load-balancer" {
        &["none", "self-signed"]
    } else {
        &["none", "self-signed", "letsencrypt"]
    };
    let has_issuer =
        wizard.choice("argocd.expose.tls.issuer", "Certificate from cert-manager", issuers)?
            != "none";
    if !has_issuer
        && kind != "load-balancer"
        && !wizard.has("argocd.expose.tls")?
        && wizard.asker.confirm("Use a TLS Secret of your own?", false)?
    {
        wizard.text::<DnsName>("argocd.expose.tls.secretName", "That Secret's name", None)?;
    }
    Ok(has_issuer)
}

fn single_sign_on(wizard: &mut Wizard) -> Result<()> {
    match &*wizard.choice("argocd.sso.kind", "Single sign-on", &["none", "entra", "oidc"])? {
        "entra" => {
            wizard.text::<Uuid>("argocd.sso.tenantId", "Tenant ID", None)?;
            wizard.text::<Uuid>("argocd.sso.clientId", "Client ID", None)?;
        }
        "oidc" => {
            wizard.text::<HttpsUrl>("argocd.sso.issuer", "Issuer URL", None)?;
            wizard.text::<Word>("argocd.sso.clientId", "Client ID", None)?;
        }
        _ => return Ok(()),
    }
    if !wizard.has("argocd.sso.adminGroups")? {
        let groups =
            wizard.asker.list("Administrators' groups, with commas", None, |_: Group| Ok(()))?;
        wizard.set("argocd.sso.adminGroups", &yaml::flow(&groups.into()));
    }
    Ok(())
}

fn environments(wizard: &mut Wizard) -> Result<()> {
    const ONE: &str = "on a cluster of their own";
    const FLEET: &str = "on a fleet of clusters";
    let so_far = wizard.so_far()?;
    let root = so_far.root()?;
    let named: Vec<&str> = root
        .get("environments")
        .into_iter()
        .flat_map(|it| it.entries())
        .map(|it| it.name())
        .collect();
    for name in if named.is_empty() { vec!["dev"] } else { named } {
        let key = |key: &str| format!("environments.{name}.{key}");
        switch(
            wizard,
            &key("protect"),
            &format!("Should the cloud resources of {name} outlive their manifests?"),
        )?;
        if wizard.has(&key("cluster"))? || wizard.has(&key("clusterSelector"))? {
            continue;
        }
        match *wizard.asker.choose(
            &format!("The apps of {name} run"),
            &["on the management cluster", ONE, FLEET],
        )? {
            ONE => wizard.text::<Word>(&key("cluster"), "The cluster's name in Argo CD", None)?,
            FLEET => wizard.text::<LabelValue>(
                &key("clusterSelector.tier"),
                "The value of their label `tier`",
                None,
            )?,
            _ => {}
        }
    }
    Ok(())
}
