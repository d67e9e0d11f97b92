use std::collections::{BTreeMap, HashMap};

use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::Object;
use crate::inventory::crossplane::{PACKAGE_GROUP, Package};
use crate::placeholder;

pub const RULE: Rule = Rule {
    id: "provider-family",
    summary: "A provider is installed twice, or a family at mixed versions or from mixed registries",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    let is_provider =
        |object: &Object| object.is(PACKAGE_GROUP, "Provider") && !subject.is_patched(object);
    // Providers meet if one root sends them to one cluster, or else if they share a folder.
    let mut groups: BTreeMap<(Option<usize>, &str), Vec<&Object>> = BTreeMap::new();
    for (index, installation) in subject.installations.iter().enumerate() {
        for app in installation
            .iter()
            .map(|&app| &subject.apps[app])
            .filter(|app| !placeholder::is_templated(app.destination.cluster()))
        {
            for managed in app.objects.iter().filter(|managed| is_provider(&managed.object)) {
                groups
                    .entry((Some(index), app.destination.cluster()))
                    .or_default()
                    .push(&managed.object);
            }
        }
    }
    for provider in
        subject.objects.iter().filter(|object| is_provider(object) && !subject.is_synced(object))
    {
        groups.entry((None, provider.root.file.folder())).or_default().push(provider);
    }
    for ((installation, _), providers) in groups {
        compare(&providers, Severity::error_if(installation.is_some()), findings);
    }
}

fn compare(providers: &[&Object], severity: Severity, findings: &mut Findings) {
    let packages: Vec<(&Object, Package)> =
        providers.iter().filter_map(|p| Some((*p, p.package()?))).collect();
    let mut by_package = HashMap::new();
    let mut families: BTreeMap<&str, Vec<(&Object, Package)>> = BTreeMap::new();
    for &(provider, package) in &packages {
        let cloud = package.family().map(|(cloud, _)| cloud);
        let first: &Object = by_package
            .entry((package.name, cloud.is_none().then_some(package.registry)))
            .or_insert(provider);
        if first.name != provider.name {
            let message =
                format!("{} is installed already, by {first} in {}", package.name, first.path());
            findings.add(
                severity,
                provider.node_at("spec.package"),
                message,
                "remove one: two make every package unhealthy",
            );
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
    let mut counts: HashMap<&str, usize> = HashMap::new();
    parts().for_each(|text| *counts.entry(text).or_default() += 1);
    let usual = parts().rev().max_by_key(|text| counts[text])?;
    let (odd, package) =
        members.iter().find(|(_, package)| !["", usual].contains(&part(package)))?;
    Some((odd, part(package), usual))
}
