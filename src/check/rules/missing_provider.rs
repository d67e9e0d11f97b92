use std::collections::HashSet;

use crate::catalog::{Cloud, REGISTRY, Version};
use crate::check::{Findings, Rule, Subject};
use crate::inventory::crossplane::{PACKAGE_GROUP, Package, ProviderGroup};

pub const RULE: Rule = Rule {
    id: "missing-provider",
    summary: "No Provider in the repository serves a resource's API group",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    if subject.may_hide(PACKAGE_GROUP, "Provider") {
        return;
    }
    let providers = subject.of_kind(PACKAGE_GROUP, "Provider");
    let packages: Vec<Package> = providers.filter_map(|provider| provider.package()).collect();
    let mut users: Vec<_> = subject.objects.iter().flat_map(|o| o.composed().chain([*o])).collect();
    users.sort_by_key(|user| !subject.is_synced(user));
    let (mut seen, mut reported) = (HashSet::new(), HashSet::new());
    for user in users {
        let Some(group) = user.provider_group().filter(|group| seen.insert(*group)) else {
            continue;
        };
        let name = group.package_name();
        let serving: Vec<&Package> =
            packages.iter().filter(|package| package.serves(&group)).collect();
        let spot = user.spot("apiVersion");
        if !serving.is_empty() && serving.iter().all(|package| is_too_old(package, &group)) {
            findings.add(
                subject.severity_of_absence(&user, true),
                spot,
                format!(
                    "{} {} has no namespaced kinds",
                    serving[0].name,
                    serving[0].tag.unwrap_or_default()
                ),
                "raise the provider to its next major, or drop `.m` from the group",
            );
        } else if serving.is_empty()
            && subject.apis.defining(user.group, user.kind).is_empty()
            // Crossplane's chart can install packages too.
            && !subject.mentions(&format!("/{name}:"))
            && reported.insert(name.clone())
        {
            let sibling = packages
                .iter()
                .find(|package| package.family().is_some_and(|(cloud, _)| cloud == group.provider));
            let help = match sibling {
                Some(Package { registry, tag: Some(tag), .. }) => {
                    format!("add a Provider for `{registry}/{name}:{tag}`")
                }
                _ => format!("add a Provider, such as `{REGISTRY}/{name}`"),
            };
            let severity = subject.severity_of_absent_package(&user, !packages.is_empty());
            findings.add(
                severity,
                spot,
                format!("no Provider in the repository serves `{}`", user.group),
                help,
            );
        }
    }
}

fn is_too_old(package: &Package, group: &ProviderGroup) -> bool {
    let cloud = Cloud::named(if group.provider == "tf" { "terraform" } else { group.provider });
    group.is_namespaced
        && cloud
            .zip(package.tag)
            .is_some_and(|(cloud, tag)| Version::new(tag).major() < cloud.namespaced_since())
}
