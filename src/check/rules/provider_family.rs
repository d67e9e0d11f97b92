use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use crate::check::{Findings, Severity, Subject};
use crate::inventory::Object;
use crate::inventory::crossplane::{PACKAGE_GROUP, Package};
use crate::placeholder;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let is_provider =
        |object: &Object| object.is(PACKAGE_GROUP, "Provider") && !subject.is_patched(object);
    // Providers meet if one root sends them to one cluster, or else if they share a folder.
    let mut groups: BTreeMap<(Option<usize>, &str), Vec<&Object>> = BTreeMap::new();
    for (index, installation) in subject.installations.iter().enumerate() {
        for app in installation.iter().map(|&app| &subject.apps[app]) {
            let cluster = app.destination.cluster();
            if placeholder::is_templated(cluster) {
                continue;
            }
            for provider in app.objects.iter().map(|it| &it.object).filter(|it| is_provider(it)) {
                groups.entry((Some(index), cluster)).or_default().push(provider);
            }
        }
    }
    for provider in subject.objects.iter().filter(|it| is_provider(it) && !subject.is_synced(it)) {
        groups.entry((None, provider.root.file.folder())).or_default().push(provider);
    }
    for ((installation, _), providers) in groups {
        compare(&providers, Severity::error_if(installation.is_some()), findings);
    }
}

fn compare(providers: &[&Object], severity: Severity, findings: &mut Findings) {
    let mut by_package = HashMap::new();
    let mut families: BTreeMap<&str, Vec<(&Object, Package)>> = BTreeMap::new();
    for &provider in providers {
        let Some(package) = provider.package() else { continue };
        let cloud = package.family().map(|(cloud, _)| cloud);
        let first: &Object = by_package
            .entry((package.name, cloud.is_none().then_some(package.registry)))
            .or_insert(provider);
        if first.name != provider.name {
            let message =
                format!("{} is installed already, by {first} in {}", package.name, first.path());
            let help = "remove one: two make every package unhealthy";
            findings.add(severity, provider.node_at("spec.package"), message, help);
        } else if let Some(cloud) = cloud {
            families.entry(cloud).or_default().push((provider, package));
        }
    }
    for (cloud, members) in families {
        if let Some((odd, own, usual)) = odd_one_out(&members, |package| package.registry) {
            let message = format!("the {cloud} family comes from both `{own}` and `{usual}`");
            let help = "use one registry: each installs a family of its own, and they clash";
            findings.add(severity, odd.node_at("spec.package"), message, help);
        } else if let Some((odd, own, usual)) =
            odd_one_out(&members, |package| package.tag.unwrap_or_default())
        {
            let message = format!("the {cloud} family is at both `{own}` and `{usual}`");
            findings.warn(odd.node_at("spec.package"), message, "move all its members together");
        }
    }
}

/// The first member whose `part` is not the most common one, with both values.
fn odd_one_out<'a>(
    members: &[(&'a Object<'a>, Package<'a>)],
    part: fn(&Package<'a>) -> &'a str,
) -> Option<(&'a Object<'a>, &'a str, &'a str)> {
    let parts = || members.iter().map(|(_, package)| part(package)).filter(|text| !text.is_empty());
    let counts = parts().counts();
    let usual = parts().rev().max_by_key(|text| counts[text])?;
    let (odd, package) =
        members.iter().find(|(_, package)| !["", usual].contains(&part(package)))?;
    Some((odd, part(package), usual))
}
