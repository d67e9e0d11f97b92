//! Spec and pins to a tree of files. Decisions are made here; the templates only spell them.

mod account_policy;
mod apis;
mod application;
mod apps;
mod argocd;
mod crossplane;
mod developers;
mod engine;
mod environments;
mod expose;
mod house;
mod manual;
mod output;
mod patches;
mod project;
mod providers;
mod resources;
mod secrets;
mod terraform;
mod tooling;

use crate::platform::accounts::Accounts;
use crate::platform::credentials::{self, Credential};
use output::Output;
pub use output::Rendered;
pub use resources::{Resource, ResourceKind};

use crate::error::Result;
use crate::pins::Pins;
use crate::spec::Spec;
use crate::spec::layout::Layout;
use crate::tree::Tree;

/// What every part of the render works from.
struct Platform<'s> {
    spec: &'s Spec,
    pins: &'s Pins,
    layout: Layout<'s>,
    accounts: Accounts<'s>,
    credentials: Vec<Credential>,
}

/// Renders the repository, and `resources` beside it. Of `user_files` only the folder of the
/// organisation's own templates is read.
pub fn render(
    spec: &Spec,
    pins: &Pins,
    resources: &[Resource],
    user_files: &Tree,
) -> Result<Rendered> {
    let platform = Platform {
        spec,
        pins,
        layout: Layout::of(spec),
        accounts: Accounts::of(spec),
        credentials: credentials::credentials(spec),
    };
    let mut out = Output::new(&platform);
    for part in [
        argocd::render,
        crossplane::render,
        providers::render,
        account_policy::render,
        secrets::render,
        apis::render,
        expose::render,
        environments::render,
        apps::render,
        tooling::render,
        // Last, since it draws the Applications of the others.
        manual::render,
    ] {
        part(&platform, &mut out)?;
    }
    house::render(spec, user_files, &mut out)?;
    let mut rendered = out.finish();
    for resource in resources {
        let mut out = Output::new(&platform);
        resource.render(&platform, &mut out)?;
        rendered.resources.append(&mut out.finish().files);
    }
    patches::apply(spec, &mut rendered)?;
    Ok(rendered)
}
