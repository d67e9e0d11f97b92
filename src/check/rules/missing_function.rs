use std::collections::HashSet;

use crate::catalog::{Series, Version};
use crate::check::finding::nearest_or;
use crate::check::unused::used_first;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::Object;
use crate::inventory::crossplane::PACKAGE_GROUP;

/// A helper of function-go-templating that the generated Compositions call, and its first series.
const NEWER_HELPER: (&str, Series) = ("getExtraResources", (0, 11));

pub fn check(subject: &Subject, findings: &mut Findings) {
    check_helpers(subject, findings);
    if subject.may_hide(PACKAGE_GROUP, "Function") {
        return;
    }
    let names: Vec<&str> =
        subject.of_kind(PACKAGE_GROUP, "Function").map(|function| function.name).collect();
    let compositions = subject.unpatched().filter(|object| object.is_composition());
    let mut seen = HashSet::new();
    for composition in used_first(subject, compositions) {
        for node in composition.function_refs() {
            let Some(name) = node.text() else { continue };
            if names.contains(&name) || !seen.insert(name) || is_installed_by_chart(subject, name) {
                continue;
            }
            findings.add(
                subject.severity_of_absent_package(composition, !names.is_empty()),
                node,
                format!("no Function `{name}` is in the repository"),
                match names.iter().find(|own| own.ends_with(name) || name.ends_with(**own)) {
                    Some(own) => format!("did you mean `{own}`?"),
                    None => nearest_or(name, names.iter().copied(), "add a Function of this name"),
                },
            );
        }
    }
}

/// A template that calls a helper which its function lacks does not parse.
fn check_helpers(subject: &Subject, findings: &mut Findings) {
    let (helper, since @ (major, minor)) = NEWER_HELPER;
    let calls_it =
        |it: &&Object| it.templates().any(|text| text.text().is_some_and(|it| it.contains(helper)));
    let caller = subject.objects.iter().filter(|it| it.is_composition()).find(calls_it);
    let Some(caller) = caller else { return };
    for function in subject.of_kind(PACKAGE_GROUP, "Function") {
        let package = function.package().filter(|it| it.name == "function-go-templating");
        let Some(version) = package.and_then(|it| it.tag).map(Version::new) else { continue };
        let is_used = caller.function_refs().any(|name| name.text() == Some(function.name));
        if is_used && version.exact().is_some() && version.series() < since {
            findings.add(
                Severity::error_if(subject.is_synced(caller)),
                function.node_at("spec.package"),
                format!("{caller} calls `{helper}`, which function-go-templating {version} lacks"),
                format!("raise it to v{major}.{minor} or later, as `planewright upgrade function-go-templating` does"),
            );
        }
    }
}

/// Crossplane's chart names what it installs `<organisation>-<package>`.
fn is_installed_by_chart(subject: &Subject, name: &str) -> bool {
    let Some((owner, package)) = name.split_once("-function-") else { return false };
    let reference = format!("{owner}/function-{package}:");
    let mut files = subject.files_mentioning(&reference).filter_map(|path| subject.files.get(path));
    files.any(|file| file.text.contains("packages:"))
}
