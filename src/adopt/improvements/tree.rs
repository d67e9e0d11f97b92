//! Improvements to the tree of Applications, and to the files around it.

use super::editor::{Editor, Pair};
use crate::error::Result;
use crate::inventory::FINALIZER;
use crate::platform::{Package, PartId, ProjectId};
use crate::tree;
use crate::yaml::edit::Fragment;
use crate::yaml::{Node, Route};

fn edited_applications(editor: &Editor) -> Vec<Pair> {
    let files = editor.edited().into_iter().filter(|path| tree::is_yaml(path));
    files
        .flat_map(|path| editor.pairs(&path))
        .filter(|pair| pair.user.text_at("kind") == Some("Application"))
        .collect()
}

const RETRY: &str = "spec.syncPolicy.retry";

struct Retry {
    /// Below zero, there is none.
    limit: i64,
    /// Whether each try is of the newest commit.
    refresh: bool,
}

impl Retry {
    fn of(application: &Node) -> Self {
        let field = |name| application.at(RETRY)?.get(name);
        let limit = field("limit").and_then(|it| it.text()?.parse().ok()).unwrap_or(0);
        Self { limit, refresh: field("refresh").is_some_and(Node::is_true) }
    }
}

pub fn retries(editor: &mut Editor) -> Result<()> {
    for pair in edited_applications(editor) {
        let (user, rendered) = (Retry::of(&pair.user), Retry::of(&pair.rendered));
        let recovers = if user.limit < 0 {
            // Endless retries of an old commit keep the fix out.
            user.refresh
        } else {
            (0..=user.limit).contains(&rendered.limit) && !rendered.refresh
        };
        if !recovers && pair.user.at("spec.syncPolicy.automated").is_some() {
            editor.copy_value(&pair, &Route::dotted(RETRY))?;
        }
    }
    Ok(())
}

pub fn no_cascade(editor: &mut Editor) -> Result<()> {
    const FINALIZERS: &str = "metadata.finalizers";
    for pair in
        edited_applications(editor).iter().filter(|pair| pair.rendered.at(FINALIZERS).is_none())
    {
        let (route, finalizers) = (Route::dotted(FINALIZERS), pair.user.items_at(FINALIZERS));
        let is_cascading = |it: &Node| it.text().is_some_and(|it| it.starts_with(FINALIZER));
        if let Some(index) = finalizers.iter().position(is_cascading) {
            editor.remove(pair, &if finalizers.len() == 1 { route } else { route.index(index) })?;
        }
    }
    Ok(())
}

pub fn family(editor: &mut Editor) -> Result<()> {
    for account in editor.spec.clouds.iter().filter(|account| account.cloud().is_family()) {
        let package =
            Package::Cloud { cloud: account.cloud(), registry: account.registry(), service: None };
        editor.copy_file(&editor.layout.place(PartId::Package(package)).file);
    }
    Ok(())
}

/// Only once an environment's folder contains something: until then nothing is missing.
pub fn infrastructure(editor: &mut Editor) -> Result<()> {
    for name in editor.spec.environments.keys() {
        let place = editor.layout.place(PartId::Infrastructure(name));
        if !editor.has(&place.file)
            && tree::under(&editor.project.files, &place.path).next().is_some()
        {
            editor.copy_file(&place.file);
            editor.copy_file(
                &editor.layout.place(PartId::Project(ProjectId::Infrastructure(name))).file,
            );
        }
    }
    Ok(())
}

pub fn renovate(editor: &mut Editor) -> Result<()> {
    let path = editor.layout.place(PartId::Renovate).file;
    if !editor.has(&path) {
        // A configuration in a form that cannot be edited would be hidden by a generated one.
        let is_other =
            |path: &String| tree::file_name(path).trim_start_matches('.').starts_with("renovate");
        if !editor.project.files.keys().any(is_other) {
            editor.copy_file(&path);
        }
        return Ok(());
    }
    // JSON5 can contain what the editor cannot read. What such a file lacks is not known.
    let Some(pair) = editor.pair(&path) else { return Ok(()) };
    let lacking: Vec<&str> = ["argocd", "crossplane"]
        .into_iter()
        .filter(|manager| pair.user.get(manager).is_none())
        .collect();
    for manager in &lacking {
        editor.copy_value(&pair, &Route::dotted(manager))?;
    }
    // Rules that someone has taken out of a complete configuration stay out.
    if lacking.is_empty() {
        return Ok(());
    }
    let own_rules = pair.user.items_at("packageRules");
    for rule in pair.rendered.items_at("packageRules") {
        if own_rules.iter().all(|own| own.text_at("description") != rule.text_at("description")) {
            editor.push(&pair, &Route::dotted("packageRules"), &Fragment::of_node(rule))?;
        }
    }
    Ok(())
}

pub fn manual(editor: &mut Editor) -> Result<()> {
    if !editor.spec.readme {
        editor.copy_file(editor.layout.manual());
        // The manual has its reader make credential files, which must not be committed.
        editor.copy_file(".gitignore");
    }
    Ok(())
}
