//! The admission policy that keeps each environment's resources in its own account.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::Pinned;
use super::application::Application;
use super::output::Output;
use crate::catalog::Cloud;
use crate::error::Result;
use crate::platform::accounts::DEFAULT;
use crate::platform::{Part, PartId, ProjectId};

/// With a project and an Application of their own, which the root creates in that order. In one that
/// is running already, the policies could be synced before its project permits them.
pub fn render(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let (spec, project) = (platform.spec, ProjectId::AdmissionPolicies);
    Application {
        cascades: true,
        ..Application::new(platform, part, project, spec.argocd.namespace())
    }
    .write(out)?;
    spec.clouds.iter().try_for_each(|account| policy(platform, part, account.cloud(), out))
}

fn policy(platform: &Pinned, part: &Part, cloud: Cloud, out: &mut Output) -> Result<()> {
    let (spec, layout) = (platform.spec, platform.layout);
    // A resource without a namespace shows its environment by its Application or by its claim.
    let origins = |environment: &str| {
        let application = (!spec.crossplane.is_namespaced())
            .then(|| layout.place(PartId::Infrastructure(environment)).name);
        [environment.to_owned()].into_iter().chain(application)
    };
    let (mut users, mut barred_from_default) = (BTreeMap::new(), BTreeSet::new());
    for Part { id, place, .. } in &platform.parts {
        let &PartId::ProviderConfig(of_cloud, config) = id else { continue };
        if of_cloud != cloud {
            continue;
        }
        let environments = spec.environments.keys();
        let (allowed, barred): (Vec<_>, Vec<_>) =
            environments.partition(|environment| spec.may_use_config(environment, cloud, config));
        if config == DEFAULT {
            barred_from_default.extend(barred.into_iter().flat_map(|it| origins(it)));
        } else {
            let allowed: Vec<_> = allowed.into_iter().flat_map(|it| origins(it)).collect();
            users.insert(&place.name, allowed);
        }
    }
    let group = platform.group(cloud);
    // JSON is valid CEL.
    let entries =
        users.iter().map(|(config, users)| format!("{}: {}", json!(config), json!(users)));
    let context = json!({
        "name": format!("{cloud}-accounts"),
        "group": json!(group).to_string(),
        "service_groups": json!(format!(".{group}")).to_string(),
        "default": json!(layout.place(PartId::ProviderConfig(cloud, DEFAULT)).name).to_string(),
        "users": entries.collect::<Vec<_>>(),
        "barred_from_default": Some(barred_from_default)
            .filter(|barred| !barred.is_empty())
            .map(|barred| json!(barred).to_string()),
    });
    let file = part.place.inside(&format!("{cloud}-accounts.yaml"));
    out.file(&file, "admission-policies/accounts.yaml", context)
}
