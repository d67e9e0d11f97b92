use crate::catalog::Version;
use crate::catalog::dropped::{self, Dropped};
use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::{PACKAGE_GROUP, Package};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let providers = subject.of_kind(PACKAGE_GROUP, "Provider").filter(|it| !subject.is_patched(it));
    let packages: Vec<Package> = providers.filter_map(|provider| provider.package()).collect();
    for user in subject.objects.iter().flat_map(|object| object.composed().chain([*object])) {
        let Some(group) = user.provider_group() else { continue };
        let Some((step, dropped)) = dropped::find(user.group, user.version, user.kind) else {
            continue;
        };
        let serving = packages.iter().filter(|package| package.serves(&group));
        let pins = serving.map(|it| (it.name, Version::new(it.tag.unwrap_or_default())));
        // Of several installations, the one that is furthest behind may be this object's.
        let oldest =
            pins.min_by_key(|(_, version)| version.numbers().next().map(|_| version.series()));
        let gone_by = Version::new(&step.gone_by);
        let Some((name, version)) = oldest else { continue };
        if version.numbers().next().is_none_or(|major| major < gone_by.major()) {
            continue;
        }
        // Of the releases in between, the table knows nothing.
        let is_sure_to_exist = version.series() >= gone_by.series();
        let verb = if is_sure_to_exist { "no longer serves" } else { "may no longer serve" };
        let (what, key, remedy) = match dropped {
            Dropped::Kind => (String::new(), "kind", "move to another kind"),
            Dropped::ApiVersion => (
                format!("{} of ", user.version),
                "apiVersion",
                "rewrite it for its next apiVersion",
            ),
        };
        let last_seen = &step.last_seen;
        findings.add(
            Severity::error_if(is_sure_to_exist && subject.is_synced(&user)),
            user.node_at(key),
            format!("{name} {version} {verb} {what}{} in `{}`", user.kind, user.group),
            format!("{remedy} while the provider is at {last_seen}, and raise it after that"),
        );
    }
}
