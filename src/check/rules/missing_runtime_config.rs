use std::collections::HashSet;

use crate::check::finding::nearest_or;
use crate::check::unused::used_first;
use crate::check::{Findings, Subject};
use crate::inventory::crossplane::PACKAGE_GROUP;
use crate::placeholder;

/// Each kind, the key that refers to it, and the one that Crossplane makes by itself.
const CONFIGS: [(&str, &str, Option<&str>); 2] = [
    ("DeploymentRuntimeConfig", "spec.runtimeConfigRef.name", Some("default")),
    ("ControllerConfig", "spec.controllerConfigRef.name", None),
];

pub fn check(subject: &Subject, findings: &mut Findings) {
    let packages = used_first(subject, subject.unpatched().filter(|it| it.package().is_some()));
    for (kind, key, built_in) in CONFIGS {
        let configs = || subject.of_kind(PACKAGE_GROUP, kind);
        if subject.may_hide(PACKAGE_GROUP, kind) || configs().any(|it| subject.is_patched(it)) {
            continue;
        }
        let names: Vec<&str> = configs().map(|config| config.name).collect();
        let mut known: HashSet<&str> = names.iter().copied().chain(built_in).collect();
        for package in &packages {
            let Some((node, name)) = package.root.node_and_text(key) else { continue };
            if !placeholder::in_name(name) && known.insert(name) {
                findings.add(
                    subject.severity_of_absence(package, !names.is_empty()),
                    node,
                    format!("no {kind} `{name}` is in the repository"),
                    nearest_or(name, names.iter().copied(), "add it, or the package never starts"),
                );
            }
        }
    }
}
