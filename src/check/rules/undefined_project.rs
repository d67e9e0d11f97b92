use std::collections::BTreeSet;

use crate::check::finding::nearest_or;
use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::ARGO_GROUP;

pub const RULE: Rule = Rule {
    id: "undefined-project",
    summary: "An Application names a project that the repository does not define",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    // A chart or Terraform may make projects from a list, without a manifest to be seen.
    let has_list = |root: crate::inventory::Spot| {
        ["projects", "argocd-apps"].iter().any(|key| root.at(key).is_some())
    };
    if subject.may_hide(ARGO_GROUP, "AppProject")
        || subject.files.iter().filter_map(|file| file.root()).any(has_list)
        || subject.mentions("argocd_project")
    {
        return;
    }
    let projects = || subject.of_kind(ARGO_GROUP, "AppProject");
    let renamed =
        projects().flat_map(|project| subject.holders(project)).map(|(_, held)| &*held.name);
    let mut known: BTreeSet<&str> = projects().map(|project| project.name).chain(renamed).collect();
    let keeps_projects = projects().any(|project| !subject.is_patched(project));
    known.insert("default");
    let mut reported = BTreeSet::new();
    for app in subject.apps.iter().filter(|app| app.is_exact) {
        let Some(project) = &app.project else { continue };
        let Some(name) = project.known().filter(|name| !known.contains(name)) else { continue };
        if reported.insert(name) {
            let is_misspelt = known.iter().any(|own| strsim::osa_distance(own, name) <= 2);
            let severity = subject.severity_of_absence(&app.object, keeps_projects);
            findings.add(
                if is_misspelt { Severity::Error } else { severity },
                project.spot,
                format!("no AppProject `{name}` is in the repository"),
                nearest_or(name, known.iter().copied(), "add it, or use a project that exists"),
            );
        }
    }
}
