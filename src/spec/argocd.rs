//! The spec's `argocd`.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::validate::{Keys, refuse, unless};
use super::{is_default, present, spelling};
use crate::error::Result;
use crate::names::{DnsName, Email, Group, HttpsUrl, Label, Uuid, Word};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ArgoCd {
    /// Its namespace. Absent: `argocd`.
    pub namespace: Option<Label>,
    /// Whether `argocd/install` is a kustomization or a Helm chart. Absent: `kustomize`.
    #[serde(skip_serializing_if = "is_default")]
    pub install: Install,
    /// Install the highly available variant, which needs three nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub ha: bool,
    /// How many application controllers share the clusters of a large fleet. Needs `ha`.
    #[schemars(range(min = 1))]
    pub shards: Option<u16>,
    /// How people reach it. Absent: by port forwarding.
    #[serde(deserialize_with = "present")]
    pub expose: Option<Expose>,
    /// Single sign-on. Needs `expose` with a host.
    #[serde(deserialize_with = "present")]
    pub sso: Option<Sso>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Install {
    #[default]
    Kustomize,
    Helm,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Expose {
    /// What carries the traffic.
    pub kind: ExposeKind,
    /// The host name. Only `load-balancer` can do without.
    pub host: Option<DnsName>,
    /// The ingress class, for `ingress` and `traefik`.
    pub ingress_class: Option<DnsName>,
    /// Traefik Middlewares in Argo CD's namespace, for `traefik`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub middlewares: Vec<DnsName>,
    /// The Gateway to attach to, for `gateway`. Its listener has the certificate.
    pub gateway: Option<Gateway>,
    /// The certificate. Absent: the proxy's default one.
    #[serde(default, deserialize_with = "present")]
    pub tls: Option<Tls>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ExposeKind {
    LoadBalancer,
    Ingress,
    Traefik,
    Gateway,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Gateway {
    /// The Gateway's name.
    pub name: DnsName,
    /// Its namespace. Absent: Argo CD's.
    pub namespace: Option<Label>,
    /// The name of its HTTPS listener. Absent: the listeners on port 443.
    pub section_name: Option<DnsName>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Tls {
    /// The TLS Secret in Argo CD's namespace. Absent: `argocd-server-tls`.
    pub secret_name: Option<DnsName>,
    /// Have cert-manager fill the Secret from this issuer. Absent: the Secret exists already.
    pub issuer: Option<Issuer>,
    /// The contact address for `letsencrypt`.
    pub email: Option<Email>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Issuer {
    Letsencrypt,
    SelfSigned,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Sso {
    /// The identity provider.
    pub kind: SsoKind,
    /// The directory's ID, for `entra`.
    pub tenant_id: Option<Uuid>,
    /// The issuer's URL, for `oidc`.
    pub issuer: Option<HttpsUrl>,
    /// The client's ID. Its secret is read from the Secret `argocd-sso`, never from here.
    pub client_id: Word,
    /// The scopes to ask for. Absent: `openid`, `profile`, `email` and, but for `entra`, `groups`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Word>,
    /// Groups whose members are administrators. With `entra`, a group is its object ID.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub admin_groups: Vec<Group>,
    /// Groups whose members may see everything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_only_groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum SsoKind {
    Entra,
    Oidc,
}

/// The Secret from which Argo CD's own server takes its certificate.
const SERVER_TLS_SECRET: &str = "argocd-server-tls";

impl ArgoCd {
    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("argocd")
    }

    pub fn url(&self) -> Option<String> {
        Some(format!("https://{}", self.expose.as_ref()?.host.as_ref()?))
    }

    pub(super) fn validate(&self) -> Result<()> {
        match self.shards {
            Some(0) => {
                return refuse("argocd.shards", "there has to be a shard", "write 1 or more");
            }
            Some(2..) if !self.ha => {
                return refuse(
                    "argocd.shards",
                    "shards need the highly available install",
                    "set argocd.ha to true",
                );
            }
            _ => {}
        }
        self.expose.iter().try_for_each(Expose::validate)?;
        let Some(sso) = &self.sso else { return Ok(()) };
        unless(
            self.url().is_some(),
            "argocd.sso",
            "single sign-on needs an address for the identity provider to return to",
            "set argocd.expose, with a host",
        )?;
        unless(
            sso.scopes.is_empty() || sso.scopes.iter().any(|scope| &**scope == "openid"),
            "argocd.sso.scopes",
            "without the scope `openid` there is no ID token",
            "add it to the list",
        )?;
        let keys = Keys::of("argocd.sso", sso, format!("`kind: {}`", spelling(&sso.kind)));
        match sso.kind {
            SsoKind::Entra => {
                keys.need(["tenantId"])?.refuse(&["issuer"])?;
                sso.client_id
                    .parse::<Uuid>()
                    .map(drop)
                    .map_err(|error| error.at_key("argocd.sso.clientId"))
            }
            SsoKind::Oidc => keys.need(["issuer"])?.refuse(&["tenantId"]).map(drop),
        }
    }
}

impl Expose {
    pub fn tls_secret(&self) -> Option<&str> {
        Some(self.tls.as_ref()?.secret_name.as_deref().unwrap_or(SERVER_TLS_SECRET))
    }

    pub fn issuer(&self) -> Option<Issuer> {
        self.tls.as_ref()?.issuer
    }

    fn validate(&self) -> Result<()> {
        let keys = Keys::of("argocd.expose", self, format!("`kind: {}`", spelling(&self.kind)));
        match self.kind {
            ExposeKind::LoadBalancer => keys.refuse(&["ingressClass", "middlewares", "gateway"])?,
            ExposeKind::Ingress => keys.need(["host"])?.refuse(&["middlewares", "gateway"])?,
            ExposeKind::Traefik => keys.need(["host"])?.refuse(&["gateway"])?,
            ExposeKind::Gateway => {
                keys.need(["host", "gateway"])?.refuse(&["ingressClass", "middlewares"])?
            }
        };
        let Some(tls) = &self.tls else { return Ok(()) };
        let at = "argocd.expose.tls";
        unless(
            self.kind != ExposeKind::Gateway,
            at,
            "an HTTPRoute has no certificate",
            "remove `tls`, and give the certificate to the Gateway's listener",
        )?;
        unless(
            tls.issuer.is_none() || self.host.is_some(),
            at,
            "a certificate needs a host",
            "set argocd.expose.host",
        )?;
        unless(
            tls.email.is_none() || tls.issuer == Some(Issuer::Letsencrypt),
            at,
            "`email` belongs to `issuer: letsencrypt`",
            "set that, or remove it",
        )?;
        if self.kind == ExposeKind::LoadBalancer {
            unless(
                tls.issuer != Some(Issuer::Letsencrypt),
                at,
                "Let's Encrypt's challenge needs an ingress controller to answer it",
                "use `kind: ingress` or `traefik`, or `issuer: self-signed`",
            )?;
            unless(
                self.tls_secret() == Some(SERVER_TLS_SECRET),
                at,
                "behind a load balancer Argo CD serves TLS itself, only from `argocd-server-tls`",
                "remove `secretName`, and give the Secret that name",
            )?;
        }
        Ok(())
    }
}
