use std::collections::HashSet;

use crate::catalog::{Cloud, REGISTRY, Version};
use crate::check::unused::used_first;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::{PACKAGE_GROUP, Package, ProviderGroup};

pub fn check(subject: &Subject, findings: &mut Findings) {
    if subject.may_hide(PACKAGE_GROUP, "Provider") {
        return;
    }
    let providers = subject.of_kind(PACKAGE_GROUP, "Provider");
    let packages: Vec<Package> = providers.filter_map(|provider| provider.package()).collect();
    let objects = subject.objects.iter().flat_map(|object| object.composed().chain([*object]));
    let users = used_first(subject, objects.filter(|object| object.provider_group().is_some()));
    // A package that was mirrored under a name of its own may serve anything.
    let has_unknown_package = packages.iter().any(|package| {
        let mut groups = users.iter().filter_map(|user| user.provider_group());
        !package.name.starts_with("provider-") && !groups.any(|group| package.serves(&group))
    });
    let (mut seen, mut reported) = (HashSet::new(), HashSet::new());
    for user in users {
        let Some(group) = user.provider_group().filter(|group| seen.insert(*group)) else {
            continue;
        };
        let name = group.package_name();
        let serving: Vec<&Package> =
            packages.iter().filter(|package| package.serves(&group)).collect();
        let node = user.node_at("apiVersion");
        if let Some(Package { name, tag, .. }) = serving.first() {
            if serving.iter().all(|package| is_too_old(package, &group)) {
                findings.add(
                    subject.severity_of_absence(&user, true),
                    node,
                    format!("{name} {} has no namespaced kinds", tag.unwrap_or_default()),
                    "raise the provider to its next major, or drop `.m` from the group",
                );
            }
        } else if subject.apis.defining(user.group, user.kind).is_empty()
            // Crossplane's chart can install packages too.
            && (packages.iter().any(|it| it.name == name) || !subject.mentions(&format!("/{name}:")))
            // Without any Provider, a family's services are missing for one reason.
            && reported.insert(if packages.is_empty() { group.provider.to_owned() } else { name })
        {
            let severity = subject.severity_of_absent_package(&user, !packages.is_empty());
            findings.add(
                if has_unknown_package { Severity::Warning } else { severity },
                node,
                format!("no Provider in the repository serves `{}`", user.group),
                advice(&group, &packages),
            );
        }
    }
}

fn advice(group: &ProviderGroup, packages: &[Package]) -> String {
    let name = group.package_name();
    let is_sibling =
        |package: &&Package| package.family().is_some_and(|(cloud, _)| cloud == group.provider);
    let rival_group = match group.config_group.strip_suffix("crossplane.io") {
        Some(front) => format!("{front}upbound.io"),
        None => group.config_group.replace("upbound.io", "crossplane.io"),
    };
    let rival =
        ProviderGroup::parse(&rival_group).filter(|it| it.cloud().is_some_and(Cloud::is_family));
    if let Some(Package { registry, name, .. }) =
        rival.and_then(|rival| packages.iter().find(|it| it.serves(&rival)))
    {
        return format!("the groups of `{registry}/{name}` end in `{rival_group}`");
    }
    match packages.iter().find(is_sibling) {
        Some(Package { registry, tag: Some(tag), .. }) => {
            format!("add a Provider for `{registry}/{name}:{tag}`")
        }
        _ => format!("add a Provider, such as `{REGISTRY}/{name}`"),
    }
}

fn is_too_old(package: &Package, group: &ProviderGroup) -> bool {
    let Some((cloud, tag)) = group.cloud().zip(package.tag) else { return false };
    group.is_namespaced && Version::new(tag).major() < cloud.namespaced_since()
}
