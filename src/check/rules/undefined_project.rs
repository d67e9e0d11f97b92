use std::collections::BTreeSet;

use crate::check::finding::nearest_or;
use crate::check::unused::final_apps;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{ARGO_GROUP, FileNode};
use crate::text;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let known = subject.project_names();
    let mut seen = BTreeSet::new();
    let mut undefined = final_apps(subject).into_iter().filter_map(|app| {
        let project = app.project.as_ref()?;
        let name = project.known().filter(|name| !known.contains(name) && seen.insert(*name))?;
        Some((app, project.node, name))
    });
    let is_misspelt = |name| known.iter().any(|own| text::is_within(2, own, name));
    if may_hide_projects(subject) {
        for (_, node, name) in undefined {
            if is_misspelt(name) && is_only_named_by_apps(subject, name) {
                let help = nearest_or(name, known.iter().copied(), "add it");
                findings.warn(node, format!("no AppProject `{name}` is in the repository"), help);
            }
        }
        return;
    }
    if subject.has_projects_elsewhere()
        && let Some((_, node, name)) = undefined.next()
    {
        let others = text::count(undefined.count(), "other");
        let message = format!("no AppProject `{name}` is in the repository, nor {others}");
        return findings.warn(node, message, "add them, unless something else creates them");
    }
    let keeps_projects = subject.unpatched().any(|object| object.is(ARGO_GROUP, "AppProject"));
    for (app, node, name) in undefined {
        let severity = subject.severity_of_absence(&app.object, keeps_projects);
        findings.add(
            if is_misspelt(name) { Severity::Error } else { severity },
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

/// Whatever made a project from a list would have to have its name.
fn is_only_named_by_apps(subject: &Subject, name: &str) -> bool {
    let has_word = |line: &&str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| word == name)
    };
    subject.files_mentioning(name).all(|path| {
        let text = String::from_utf8_lossy(&subject.files.tree[path]);
        text.lines().filter(has_word).all(|line| line.contains("project:"))
    })
}
