use std::collections::HashMap;

use crate::catalog::Cloud;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::Object;
use crate::platform::{Layout, PartId};
use crate::spec::{DEFAULT_CONFIG, Restriction, Spec};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let Some(spec) = subject.spec() else { return };
    let layout = Layout::of(spec);
    let is_enforced = spec.restricts(Restriction::Accounts);
    let names = || spec.environments.keys();
    let by_application: HashMap<String, &str> =
        names().map(|name| (layout.place(PartId::Infrastructure(name)).name, &**name)).collect();
    for account in spec.clouds.iter() {
        let cloud = account.cloud();
        let group = cloud.group(spec.crossplane.is_namespaced());
        let owners = names().map(|name| &**name).chain([DEFAULT_CONFIG]);
        let owners: HashMap<String, &str> = owners
            .map(|owner| (layout.place(PartId::ProviderConfig(cloud, owner)).name, owner))
            .collect();
        for resource in subject.unpatched() {
            let Some(config) = resource.config_ref().filter(|it| it.group == group) else {
                continue;
            };
            if config.is_namespaced {
                if is_enforced && subject.is_synced(resource) {
                    refuse_namespaced_config(resource, findings);
                }
                continue;
            }
            let Some(&owner) = owners.get(config.name) else { continue };
            let environments = subject.managers(resource).filter_map(|(app, managed)| {
                let namespace = subject.identity(app, managed).namespace;
                let by_namespace = spec.environments.get_key_value(namespace);
                by_namespace.map(|(name, _)| &**name).or(by_application.get(&app.name).copied())
            });
            for environment in environments.filter(|it| !spec.may_use_config(it, cloud, owner)) {
                let (message, help) = describe(spec, cloud, resource, environment, owner);
                let node = resource.node_at("spec.providerConfigRef.name");
                findings.add(Severity::error_if(is_enforced), node, message, help);
            }
        }
    }
}

fn refuse_namespaced_config(resource: &Object, findings: &mut Findings) {
    findings.error(
        resource.node_at("spec.providerConfigRef.kind"),
        format!("the admission policy refuses {resource}, which names a namespaced ProviderConfig"),
        format!("name a ClusterProviderConfig, or set {} to false", Restriction::Accounts.key()),
    );
}

/// The message and the help for a resource of `environment` that uses the config of `owner`.
fn describe(
    spec: &Spec,
    cloud: Cloud,
    resource: &Object,
    environment: &str,
    owner: &str,
) -> (String, String) {
    let has_own = spec.environments.get(environment).is_some_and(|it| it.has_own_account(cloud));
    let proper = if has_own { environment } else { DEFAULT_CONFIG };
    let message = match owner {
        DEFAULT_CONFIG => {
            format!("{resource} uses the default account, although `{environment}` has its own")
        }
        _ => format!("{resource} is in `{environment}`, and uses the config of `{owner}`"),
    };
    let help = format!(
        "for a new resource, name the config `{}`. If it is meant, or the resource exists already, \
         list `{owner}` under environments.{environment}.providerConfigs",
        Layout::of(spec).place(PartId::ProviderConfig(cloud, proper)).name
    );
    (message, help)
}
