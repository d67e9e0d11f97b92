use std::collections::BTreeSet;

use crate::check::finding::nearest_or;
use crate::check::unused::final_apps;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{ARGO_GROUP, FileNode};
use crate::text;

pub fn check(subject: &Subject, findings: &mut Findings) {
    if may_hide_projects(subject) {
        return;
    }
    let known = subject.project_names();
    let mut seen = BTreeSet::new();
    let mut undefined = final_apps(subject).into_iter().filter_map(|app| {
        let project = app.project.as_ref()?;
        let name = project.known().filter(|name| !known.contains(name) && seen.insert(*name))?;
        Some((app, project.node, name))
    });
    if subject.has_projects_elsewhere()
        && let Some((_, node, name)) = undefined.next()
    {
        let others = text::count(undefined.count(), "other");
        let message = format!("no AppProject `{name}` is in the repository, nor {others}");
        return findings.warn(node, message, "add them, unless something else creates them");
    }
    let keeps_projects = subject.unpatched().any(|object| object.is(ARGO_GROUP, "AppProject"));
    for (app, node, name) in undefined {
        let is_misspelt = known.iter().any(|own| text::is_within(2, own, name));
        let severity = subject.severity_of_absence(&app.object, keeps_projects);
        findings.add(
            if is_misspelt { Severity::Error } else { severity },
            node,
            format!("no AppProject `{name}` is in the repository"),
            nearest_or(name, known.iter().copied(), "add it, or use a project that exists"),
        );
    }
}

/// A chart or Terraform may make projects from a list, without a manifest to be seen.
fn may_hide_projects(subject: &Subject) -> bool {
    let has_list =
        |root: FileNode| ["projects", "argocd-apps"].iter().any(|key| root.at(key).is_some());
    subject.may_hide(ARGO_GROUP, "AppProject")
        || subject.files.iter().filter_map(|file| file.root()).any(has_list)
        || subject.mentions("argocd_project")
}
