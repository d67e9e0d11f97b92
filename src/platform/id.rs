//! What a part is, and where it stands among the others.

use crate::catalog::kinds::EXTERNAL_SECRETS;
use crate::catalog::{self, Cloud};

/// One component or built-in piece, in one place. A variant's text is the name of what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartId<'a> {
    Root,
    Project(ProjectId<'a>),
    ArgoCd,
    CrossplaneBootstrap,
    /// The Secret that tells Argo CD of Crossplane's chart repository.
    CrossplaneCharts,
    Crossplane,
    Functions,
    Providers(ProviderId<'a>),
    Package(Package<'a>),
    ProviderConfigs(ProviderId<'a>),
    ProviderConfig(Cloud, &'a str),
    AdmissionPolicies,
    SecretStore,
    EnvironmentConfigs,
    Api(&'a str),
    AddonsParent,
    Addon(&'a str),
    Expose,
    Infrastructure(&'a str),
    Developers(&'a str),
    /// An app's folder, and its Application if it is installed once.
    App(&'a str),
    AppIn {
        app: &'a str,
        environment: &'a str,
    },
    Renovate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectId<'a> {
    Root,
    /// The one that Argo CD creates by itself.
    Default,
    ArgoCd,
    Crossplane,
    AdmissionPolicies,
    Secrets,
    /// For add-ons and platform apps.
    Platform,
    Infrastructure(&'a str),
    Apps(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProviderId<'a> {
    Cloud(Cloud),
    /// One of `crossplane.providers`.
    Other(&'a str),
}

/// A Provider or a Function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package<'a> {
    /// Without a service, the cloud's main package.
    Cloud {
        cloud: Cloud,
        registry: &'a str,
        service: Option<&'a str>,
    },
    Other {
        provider: &'a str,
        registry: &'a str,
        name: &'a str,
    },
    Function(&'a str),
}

impl PartId<'_> {
    /// The Application that syncs it.
    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Self::Root | Self::Renovate => return None,
            Self::Project(_)
            | Self::ArgoCd
            | Self::CrossplaneBootstrap
            | Self::AdmissionPolicies
            | Self::AddonsParent
            | Self::Infrastructure(_)
            | Self::Developers(_)
            | Self::App(_)
            | Self::AppIn { .. } => Self::Root,
            Self::CrossplaneCharts
            | Self::Crossplane
            | Self::Functions
            | Self::Providers(_)
            | Self::ProviderConfigs(_)
            // The providers' credentials may come from it.
            | Self::Addon(EXTERNAL_SECRETS)
            | Self::SecretStore
            | Self::EnvironmentConfigs
            | Self::Api(_) => Self::CrossplaneBootstrap,
            // An address or a certificate that never comes must block nothing but these.
            Self::Addon(_) | Self::Expose => Self::AddonsParent,
            Self::Package(Package::Function(_)) => Self::Functions,
            Self::Package(Package::Cloud { cloud, .. }) => Self::Providers(ProviderId::Cloud(cloud)),
            Self::Package(Package::Other { provider, .. }) => {
                Self::Providers(ProviderId::Other(provider))
            }
            Self::ProviderConfig(cloud, _) => Self::ProviderConfigs(ProviderId::Cloud(cloud)),
        })
    }

    /// The latest of its siblings that has to be healthy before it syncs. It counts even where a
    /// platform lacks it, so that adding one part never moves another to a new wave.
    ///
    /// What an add-on needs is data, in the catalog.
    pub fn needs(self) -> Option<Self> {
        Some(match self {
            Self::ArgoCd => Self::Project(ProjectId::ArgoCd),
            // Argo CD's settings are what makes a parent wait for its child Applications.
            Self::CrossplaneBootstrap | Self::AdmissionPolicies | Self::Developers(_) => {
                Self::ArgoCd
            }
            Self::AddonsParent | Self::Infrastructure(_) | Self::App(_) | Self::AppIn { .. } => {
                Self::CrossplaneBootstrap
            }
            Self::Functions | Self::Providers(_) => Self::Crossplane,
            Self::SecretStore => Self::Addon(EXTERNAL_SECRETS),
            Self::ProviderConfigs(provider) => Self::Providers(provider),
            Self::EnvironmentConfigs => Self::Functions,
            Self::Api(_) => Self::EnvironmentConfigs,
            Self::Root
            | Self::Project(_)
            | Self::CrossplaneCharts
            | Self::Crossplane
            | Self::Package(_)
            | Self::ProviderConfig(..)
            | Self::Addon(_)
            | Self::Expose
            | Self::Renovate => return None,
        })
    }

    /// Whether it is an Application of the platform's own, as opposed to an app's or another object.
    pub fn is_platform_application(self) -> bool {
        !matches!(
            self,
            Self::Project(_)
                | Self::CrossplaneCharts
                | Self::Package(_)
                | Self::ProviderConfig(..)
                | Self::App(_)
                | Self::AppIn { .. }
                | Self::Renovate
        )
    }
}

impl<'a> ProjectId<'a> {
    /// The start of its usual name, and the name of its template.
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Root => "root",
            Self::Default => "default",
            Self::ArgoCd => "argocd",
            Self::Crossplane => "crossplane",
            Self::AdmissionPolicies => "admission-policies",
            Self::Secrets => "secrets",
            Self::Platform => "platform",
            Self::Infrastructure(_) => "infrastructure",
            Self::Apps(_) => "apps",
        }
    }

    pub fn usual_name(self) -> String {
        let suffix = self.environment().map(|name| format!("-{name}")).unwrap_or_default();
        format!("{}{suffix}", self.purpose())
    }

    pub fn environment(self) -> Option<&'a str> {
        let (Self::Infrastructure(environment) | Self::Apps(environment)) = self else {
            return None;
        };
        Some(environment)
    }
}

impl<'a> ProviderId<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Cloud(cloud) => cloud.name(),
            Self::Other(name) => name,
        }
    }

    /// The one pin of all its packages.
    pub fn pin(self) -> String {
        format!("provider-{}", self.name())
    }
}

impl<'a> Package<'a> {
    pub fn name(self) -> String {
        match self {
            Self::Cloud { cloud, service: None, .. } => cloud.main_package(),
            Self::Cloud { cloud, service: Some(service), .. } => cloud.service_package(service),
            Self::Other { name, .. } => name.to_owned(),
            Self::Function(name) => format!("function-{name}"),
        }
    }

    /// The registry that its object is named after.
    pub(super) fn naming_registry(self) -> &'a str {
        match self {
            Self::Cloud { registry, .. } | Self::Other { registry, .. } => registry,
            // Wherever it is pulled from, since Compositions name it and may be write-once.
            Self::Function(_) => catalog::REGISTRY,
        }
    }
}
