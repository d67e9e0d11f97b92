//! The questions behind "more options": what a company's platform needs and a first try does not.

use clap::ValueEnum;

use super::wizard::Wizard;
use crate::catalog::{Cloud, authentication};
use crate::error::Result;
use crate::names::{Group, Uuid};
use crate::spec::{CiKind, ExposeKind, Install, Issuer, SsoKind, Store, spelling};
use crate::yaml;

pub fn ask(wizard: &mut Wizard) -> Result<()> {
    for cloud in Cloud::all() {
        let section = format!("clouds.{cloud}");
        if let Some(facts) = cloud.accounts()
            && wizard.has(&section)?
        {
            wizard.auth(&section, &format!("{} authentication", cloud.title()), &facts.auth)?;
        }
    }
    secret_store(wizard)?;
    expose(wizard)?;
    if wizard.has("argocd.expose.host")? {
        single_sign_on(wizard)?;
    }
    let usual = spelling(&Install::default());
    wizard.choice("argocd.install", "Install Argo CD with", &usual, Install::value_variants())?;
    wizard.switch("argocd.ha", "Make Argo CD highly available? It needs three nodes", false)?;
    environments(wizard)?;
    if wizard.choice("ci.kind", "Pipeline", "none", CiKind::value_variants())?.is_some() {
        wizard.text("ci.source", "Git URL to install planewright from")?;
    }
    if !wizard.has("templates")?
        && wizard.asker.confirm("Render a folder of your own templates too?", false)?
    {
        wizard.text("templates", "That folder")?;
    }
    Ok(())
}

fn secret_store(wizard: &mut Wizard) -> Result<()> {
    let question = "Fetch credentials from a secret store";
    let store = wizard.choice("secrets.store", question, "none", Store::value_variants())?;
    if let Some(methods) = store.and_then(|it| authentication::of_secret_store(&spelling(&it))) {
        wizard.auth("secrets", "Authentication to the store", methods)?;
    }
    if store == Some(Store::GcpSecretManager) && !wizard.has("clouds.gcp")? {
        wizard.text("secrets.project", "The store's project ID")?;
    }
    Ok(())
}

fn expose(wizard: &mut Wizard) -> Result<()> {
    let (question, kinds) = ("Reach Argo CD through", ExposeKind::value_variants());
    let kind = wizard.choice("argocd.expose.kind", question, "port-forward", kinds)?;
    let Some(kind) = kind else { return Ok(()) };
    wizard.text("argocd.expose.host", "Its host name")?;
    match kind {
        ExposeKind::Gateway => {
            wizard.text("argocd.expose.gateway.name", "The Gateway's name")?;
            return wizard.text("argocd.expose.gateway.namespace", "The Gateway's namespace");
        }
        ExposeKind::Ingress => wizard.text("argocd.expose.ingressClass", "Ingress class")?,
        ExposeKind::LoadBalancer | ExposeKind::Traefik => {}
    }
    let issuer = certificate(wizard, kind)?;
    let uses_traefik = kind == ExposeKind::Traefik
        || wizard.value("argocd.expose.ingressClass")?.as_deref() == Some("traefik");
    let traefik = uses_traefik.then_some("traefik");
    let needed = Vec::from_iter(traefik.into_iter().chain(issuer.map(|_| "cert-manager")));
    if !needed.is_empty() && !wizard.has("addons")? {
        let question = "Install these, unless the cluster has them (k3s has Traefik)";
        let addons = wizard.asker.choose_several(question, &needed, &[true; 2])?;
        wizard.set("addons", &yaml::flow(&addons.into()));
    }
    Ok(())
}

fn certificate(wizard: &mut Wizard, kind: ExposeKind) -> Result<Option<Issuer>> {
    // Without a proxy, nothing answers Let's Encrypt, and the Secret's name is fixed.
    let has_proxy = kind != ExposeKind::LoadBalancer;
    let mut issuers = vec![Issuer::SelfSigned];
    issuers.extend(has_proxy.then_some(Issuer::Letsencrypt));
    let question = "Certificate from cert-manager";
    let issuer = wizard.choice("argocd.expose.tls.issuer", question, "none", &issuers)?;
    if has_proxy
        && !wizard.has("argocd.expose.tls")?
        && wizard.asker.confirm("Use a TLS Secret of your own?", false)?
    {
        wizard.text("argocd.expose.tls.secretName", "That Secret's name")?;
    }
    Ok(issuer)
}

fn single_sign_on(wizard: &mut Wizard) -> Result<()> {
    const CLIENT: &str = "argocd.sso.clientId";
    match wizard.choice("argocd.sso.kind", "Single sign-on", "none", SsoKind::value_variants())? {
        Some(SsoKind::Entra) => {
            wizard.text("argocd.sso.tenantId", "Tenant ID")?;
            // The key takes any word, but Entra's is a UUID.
            if !wizard.has(CLIENT)? {
                wizard.set(CLIENT, &yaml::quote(&wizard.asker.text::<Uuid>("Client ID", None)?));
            }
        }
        Some(SsoKind::Oidc) => {
            wizard.text("argocd.sso.issuer", "Issuer URL")?;
            wizard.text(CLIENT, "Client ID")?;
        }
        None => return Ok(()),
    }
    if !wizard.has("argocd.sso.adminGroups")? {
        let question = "Administrators' groups, with commas";
        let groups = wizard.asker.list(question, None, |_: Group| Ok(()))?;
        wizard.set("argocd.sso.adminGroups", &yaml::flow(&groups.into()));
    }
    Ok(())
}

fn environments(wizard: &mut Wizard) -> Result<()> {
    const ONE: &str = "on a cluster of their own";
    const FLEET: &str = "on a fleet of clusters";
    let so_far = wizard.so_far()?;
    let named = so_far.root()?.get("environments").map_or(&[][..], |it| it.entries());
    let named: Vec<&str> = named.iter().map(|it| it.name()).collect();
    for name in if named.is_empty() { vec!["dev"] } else { named } {
        let key = |key: &str| format!("environments.{name}.{key}");
        let question = format!("Should the cloud resources of {name} outlive their manifests?");
        wizard.switch(&key("protect"), &question, false)?;
        if wizard.has(&key("cluster"))? || wizard.has(&key("clusterSelector"))? {
            continue;
        }
        let places = ["on the management cluster", ONE, FLEET];
        match *wizard.asker.choose(&format!("The apps of {name} run"), &places)? {
            ONE => wizard.text(&key("cluster"), "The cluster's name in Argo CD")?,
            FLEET => {
                wizard.text(&key("clusterSelector.tier"), "The value of their label `tier`")?
            }
            _ => {}
        }
    }
    Ok(())
}
