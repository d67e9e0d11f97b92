//! What this release knows of the world: versions, and facts about Argo CD, clouds and add-ons.

pub mod addons;
pub mod argocd;
mod cloud;
pub mod releases;
mod services;
mod version;

pub use cloud::Cloud;
pub use version::{Series, Version};

pub const CROSSPLANE_CHARTS: &str = "https://charts.crossplane.io/stable";

/// The host and organisation of the community's providers and functions.
pub const REGISTRY: &str = "xpkg.crossplane.io/crossplane-contrib";
