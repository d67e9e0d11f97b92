//! Apps that the platform itself may need. Each is rendered like any platform app.

use super::releases::{self, Releases};

pub struct Addon {
    /// The name of the app, its chart, its namespace and its pin.
    pub name: &'static str,
    pub charts: &'static str,
    pub releases: Releases,
    /// The chart's values, as YAML.
    pub values: &'static str,
}

pub const CERT_MANAGER: Addon = Addon {
    name: "cert-manager",
    charts: "https://charts.jetstack.io",
    releases: releases::CERT_MANAGER,
    values: "crds:\n  enabled: true",
};

pub const EXTERNAL_SECRETS: Addon = Addon {
    name: "external-secrets",
    charts: "https://charts.external-secrets.io",
    releases: releases::EXTERNAL_SECRETS,
    values: "installCRDs: true",
};

pub const TRAEFIK: Addon = Addon {
    name: "traefik",
    charts: "https://traefik.github.io/charts",
    releases: releases::TRAEFIK,
    values: "ingressClass:\n  name: traefik",
};
