//! What this release knows of the world: components, versions, and facts about Argo CD and clouds.

pub mod argocd;
pub mod authentication;
pub mod backends;
mod cloud;
mod component;
mod components;
pub mod crossplane;
pub mod kinds;
mod module_source;
mod parameters;
pub mod releases;
pub mod terraform;
mod version;

pub use cloud::{AccountFacts, Cloud};
pub use component::{About, Component, TEMPLATE_SUFFIX, templates_in};
pub use components::{Catalog, Components};
pub use parameters::{Arguments, Parameter, ParameterType};
pub use version::{Series, Version};

static TEMPLATES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/templates");

/// A file of `templates/`, which is compiled into the program.
pub fn built_in_template(path: &str) -> Option<String> {
    TEMPLATES.get_file(path)?.contents_utf8().map(str::to_owned)
}

pub const CROSSPLANE_CHARTS: &str = "https://charts.crossplane.io/stable";

/// The host and organisation of the community's providers and functions.
pub const REGISTRY: &str = "xpkg.crossplane.io/crossplane-contrib";

/// The registries whose packages are built for them. Any other has copies.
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
