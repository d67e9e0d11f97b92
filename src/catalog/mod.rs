//! What this release knows of the world: versions, and facts about Argo CD, clouds and add-ons.

pub mod addons;
pub mod argocd;
pub mod authentication;
pub mod backends;
mod cloud;
pub mod crossplane;
pub mod dropped;
mod module_source;
pub mod releases;
pub mod terraform;
mod version;

pub use cloud::{AccountFacts, Cloud};
pub use version::{Series, Version};

pub const CROSSPLANE_CHARTS: &str = "https://charts.crossplane.io/stable";

/// The host and organisation of the community's providers and functions.
pub const REGISTRY: &str = "xpkg.crossplane.io/crossplane-contrib";

/// The registries whose packages are built for them. Any other holds copies.
pub const BUILD_REGISTRIES: [&str; 2] = [REGISTRY, "xpkg.upbound.io/upbound"];

/// Where Renovate looks for its configuration. It reads only the first that it finds.
pub const RENOVATE_FILES: &[&str] = &[
    "renovate.json",
    "renovate.jsonc",
    "renovate.json5",
    ".github/renovate.json",
    ".github/renovate.json5",
    ".gitlab/renovate.json",
    ".gitlab/renovate.json5",
    ".renovaterc",
    ".renovaterc.json",
    ".renovaterc.json5",
];
