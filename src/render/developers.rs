//! What an environment's developers may do in its namespace.

use std::collections::BTreeSet;

use serde_json::json;

use super::application::{Application, CREATE_NAMESPACE};
use super::output::Output;
use super::{Pinned, apis};
use crate::error::Result;
use crate::platform::{Part, ProjectId};
use crate::spec::Restriction;

/// In an Application of its own, so that access is withdrawn even where resources are never pruned.
pub fn render(platform: &Pinned, part: &Part, name: &str, out: &mut Output) -> Result<()> {
    let (spec, environment) = (platform.spec, &platform.spec.environments[name]);
    Application {
        comment: &[
            "A wave before the environment's resources, or both would create the namespace at once, and one fail.",
        ],
        options: vec![CREATE_NAMESPACE],
        cascades: true,
        ..Application::new(platform, part, ProjectId::Infrastructure(name), name)
    }
    .write(out)?;
    let apis: Vec<_> = spec.apis.iter().map(|(name, api)| apis::Names::of(name, api)).collect();
    let is_least_privilege = spec.restricts(Restriction::Developers);
    let context = json!({
        "environment": name,
        "developers": environment.developers,
        "apis": apis,
        "may_delete": !(is_least_privilege && environment.protect),
        "may_read": is_least_privilege,
        "composed_groups": composed_groups(platform),
    });
    out.file(&part.place.inside("developers.yaml"), "environments/developers.yaml", context)
}

/// The API groups of what an API can compose in a namespace. Compositions are the user's to edit, so
/// these are all the groups of each API's cloud.
fn composed_groups(platform: &Pinned) -> BTreeSet<String> {
    let spec = platform.spec;
    let clouds = spec.apis.values().map(|api| api.cloud);
    let groups = clouds.filter(|_| spec.crossplane.is_namespaced()).flat_map(|cloud| {
        let group = platform.group(cloud);
        let services = spec.clouds.services(cloud).into_iter();
        services
            .map(|service| format!("{service}.{group}"))
            .chain([group.clone()])
            .collect::<Vec<_>>()
    });
    groups.collect()
}
