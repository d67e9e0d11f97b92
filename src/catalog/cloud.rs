//! The clouds, and how their providers are named.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::releases::{self, Releases};
use super::services;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Cloud {
    Aws,
    Azure,
    Gcp,
    Terraform,
}

struct Facts {
    name: &'static str,
    title: &'static str,
    /// The first label of its API group.
    group: &'static str,
    releases: Releases,
    default_region: Option<&'static str>,
    /// The first major version with namespaced kinds.
    namespaced_since: u64,
    /// A family's services and its default one. A cloud without is a single package.
    family: Option<(services::Services, &'static str)>,
}

impl Cloud {
    pub const ALL: [Self; 4] = [Self::Aws, Self::Azure, Self::Gcp, Self::Terraform];

    fn facts(self) -> Facts {
        match self {
            Self::Aws => Facts {
                name: "aws",
                title: "AWS",
                group: "aws",
                releases: releases::PROVIDER_AWS,
                default_region: Some("eu-central-1"),
                namespaced_since: 2,
                family: Some((services::AWS, "s3")),
            },
            Self::Azure => Facts {
                name: "azure",
                title: "Azure",
                group: "azure",
                releases: releases::PROVIDER_AZURE,
                default_region: Some("westeurope"),
                namespaced_since: 2,
                family: Some((services::AZURE, "network")),
            },
            Self::Gcp => Facts {
                name: "gcp",
                title: "GCP",
                group: "gcp",
                releases: releases::PROVIDER_GCP,
                default_region: Some("europe-west1"),
                namespaced_since: 2,
                family: Some((services::GCP, "storage")),
            },
            Self::Terraform => Facts {
                name: "terraform",
                title: "Terraform",
                group: "tf",
                releases: releases::PROVIDER_TERRAFORM,
                default_region: None,
                namespaced_since: 1,
                family: None,
            },
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|cloud| cloud.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        self.facts().name
    }

    pub fn title(self) -> &'static str {
        self.facts().title
    }

    pub fn releases(self) -> Releases {
        self.facts().releases
    }

    pub fn namespaced_since(self) -> u64 {
        self.facts().namespaced_since
    }

    pub fn default_region(self) -> Option<&'static str> {
        self.facts().default_region
    }

    /// What the spec calls its regions.
    pub fn region_key(self) -> &'static str {
        if self == Self::Azure { "location" } else { "region" }
    }

    pub fn default_service(self) -> Option<&'static str> {
        self.facts().family.map(|(_, default)| default)
    }

    pub fn is_family(self) -> bool {
        self.facts().family.is_some()
    }

    /// The services that a major version of the family has, sorted.
    pub fn services(self, major: u64) -> Vec<&'static str> {
        self.facts().family.map(|(services, _)| services.at(major)).unwrap_or_default()
    }

    /// The API group of its ProviderConfigs. A service's group has the service's name in front.
    pub fn group(self, namespaced: bool) -> String {
        format!("{}{}.upbound.io", self.facts().group, if namespaced { ".m" } else { "" })
    }

    /// The package that owns the ProviderConfigs.
    pub fn main_package(self) -> String {
        if self.is_family() {
            format!("provider-family-{self}")
        } else {
            format!("provider-{self}")
        }
    }

    pub fn service_package(self, service: &str) -> String {
        format!("provider-{self}-{service}")
    }

    pub fn pin(self) -> String {
        format!("provider-{self}")
    }
}

impl fmt::Display for Cloud {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
