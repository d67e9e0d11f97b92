//! What the user has already for the purpose of a new package, ProviderConfig or AppProject.
//!
//! It counts wherever it may be in use: in a manifest, in Helm's values or templates, synced or
//! applied by hand.

use std::collections::{BTreeSet, HashSet};

use super::{ProposedCommit, WAY_PAST};
use crate::check::is_example;
use crate::error::Error;
use crate::inventory::crossplane::{CHARTS, Package};
use crate::inventory::{ARGO_GROUP, Content, File, Inventory, Object};
use crate::plan::guard::{Cause, Hazard};
use crate::platform::{Layout, PartId};
use crate::spec::FILE_NAME;

pub fn find(commit: &ProposedCommit, hazards: &[Hazard]) -> Option<Error> {
    let is_unique = |object: &&Object| {
        object.package().is_some()
            || object.is_provider_config() && object.namespace.is_none()
            || object.is(ARGO_GROUP, "AppProject")
    };
    let added: Vec<&Object> = commit.added.iter().copied().filter(is_unique).collect();
    if added.is_empty() {
        return None;
    }
    let mut files = files_in_use(commit);
    let mut lines = existing_packages(commit, &files);
    let is_guarded = |file: &&File| {
        hazards.iter().any(|hazard| hazard.cause == Cause::Duplicate && hazard.file == file.path)
    };
    files.retain(|file| !is_guarded(file));
    lines.extend(added.iter().filter_map(|object| namesake(commit, object, &files)));
    (!lines.is_empty()).then(|| {
        Error::decision("this repository already has what would be added; nothing was written")
            .details(lines)
            .hint(format!(
                "keep what is there and extend it by hand; or remove it, or move it to `archive/` if it is not in use; {WAY_PAST}"
            ))
    })
}

/// All files but examples that nothing reads, and those of another root with a Crossplane of its own.
fn files_in_use<'a>(commit: &ProposedCommit<'a>) -> Vec<&'a File> {
    let inventory = commit.inventory;
    let root_file = Layout::of(&commit.plan.spec).place(PartId::Root).file;
    let manifest = |root: &usize| inventory.apps[*root].object.root.file;
    let installs_crossplane = |root: &usize| {
        let apps = inventory.reach([*root]).into_iter().map(|app| &inventory.apps[app]);
        apps.flat_map(|app| inventory.pins_of(app)).any(|pin| CHARTS.contains(&pin.name))
    };
    let is_own = |root: &usize| manifest(root).path == root_file;
    let roots = inventory.roots();
    let has_own_crossplane = roots.iter().any(|root| is_own(root) && installs_crossplane(root));
    let is_foreign =
        |root: &usize| has_own_crossplane && !is_own(root) && installs_crossplane(root);
    let (foreign, mut live): (Vec<usize>, Vec<usize>) = roots.into_iter().partition(is_foreign);
    live.retain(|root| is_own(root) || !is_example(manifest(root)));

    let (live, foreign) = (read_below(live, inventory), read_below(foreign, inventory));
    let is_in_use = |file: &&File| {
        live.contains(&*file.path) || !foreign.contains(&*file.path) && !is_example(file)
    };
    // These name packages for planewright, and install nothing.
    let is_input = |file: &&File| file.path == FILE_NAME || commit.plan.is_own_template(&file.path);
    inventory.files.iter().filter(is_in_use).filter(|file| !is_input(file)).collect()
}

/// The paths of the files that these roots and the Applications below them read.
fn read_below<'a>(roots: Vec<usize>, inventory: &'a Inventory<'a>) -> HashSet<&'a str> {
    let mut paths = HashSet::new();
    for app in inventory.reach(roots).into_iter().map(|app| &inventory.apps[app]) {
        let values = app.sources.iter().flat_map(|source| &source.value_files);
        paths.extend(values.map(|file| &*file.path));
        // Which of a chart's files are its values may be up to a generator.
        let charts = app.sources.iter().filter(|source| source.content == Content::Helm);
        let folders = charts.filter_map(|source| source.folder.as_deref());
        paths.extend(folders.flat_map(|it| inventory.files.under(it)).map(|file| &*file.path));
        paths.extend(app.objects.iter().map(|managed| managed.object.path()));
        paths.extend((!is_example(app.object.root.file)).then(|| app.object.path()));
    }
    paths
}

/// The same package; or for the first of a cloud's family, any other provider of that cloud.
fn existing_packages(commit: &ProposedCommit, files: &[&File]) -> BTreeSet<String> {
    let added: Vec<Package> = commit.added.iter().filter_map(|object| object.package()).collect();
    if added.is_empty() {
        return BTreeSet::new();
    }
    // A family that the spec had already is no obstacle: new members are rendered to go with it.
    let has_members = |cloud: &str| {
        let is_member = |name| Package::parse(name).family().is_some_and(|it| it.0 == cloud);
        let mut names = commit.kept().filter_map(|object| Some(object.package()?.name));
        names.any(|name| is_member(name) && commit.plan.pins.has_package(name))
    };
    let mut new_families = BTreeSet::from_iter(added.iter().filter_map(|it| Some(it.family()?.0)));
    new_families.retain(|cloud| !has_members(cloud));

    let mut lines = BTreeSet::new();
    for file in files {
        let own = commit.added.iter().filter(|object| object.path() == file.path);
        let own: Vec<Package> = own.filter_map(|object| object.package()).collect();
        for existing in packages_in(&file.text).filter(|package| !own.contains(package)) {
            let (name, path) = (existing.name, &file.path);
            let cloud =
                existing.family().map(|(cloud, _)| cloud).or(name.strip_prefix("provider-"));
            if added.iter().any(|package| package.name == name) {
                lines.insert(format!("{path}: {name} is installed here already"));
            } else if let Some(cloud) = cloud.filter(|cloud| new_families.contains(cloud)) {
                lines.insert(format!("{path}: {name} is a provider for {cloud} already"));
            }
        }
    }
    lines
}

/// Each `ORGANISATION/NAME:TAG` outside comments. Values and templates have no fixed place for them.
fn packages_in(text: &str) -> impl Iterator<Item = Package<'_>> {
    let lines =
        text.lines().filter(|line| line.contains("provider-") || line.contains("function-"));
    let code = lines.map(|line| line.split('#').next().unwrap_or_default());
    let words =
        code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"',[]{}".contains(c)));
    words.map(Package::parse).filter(|it| !it.registry.is_empty() && it.tag.or(it.digest).is_some())
}

/// A second manifest of one object. Whichever is applied last would replace the other.
fn namesake(commit: &ProposedCommit, added: &Object, files: &[&File]) -> Option<String> {
    let is_same = |other: &&Object| {
        other.is(added.group, added.kind)
            && other.name == added.name
            && files.iter().any(|file| file.path == other.path())
    };
    if let Some(other) = commit.kept().find(is_same) {
        return Some(format!("{}: {added} is defined here already", other.path()));
    }
    let template = files.iter().find(|it| it.is_template && may_define(&it.text, added))?;
    Some(format!("{}: this template may define {added} already", template.path))
}

fn may_define(template: &str, object: &Object) -> bool {
    template.split("\n---").any(|document| {
        let first = |key: &str| {
            let value = document.lines().find_map(|line| line.trim_start().strip_prefix(key));
            value.unwrap_or_default().trim().trim_matches(['"', '\''])
        };
        let name = first("name:");
        first("apiVersion:").split('/').next() == Some(object.group)
            && first("kind:") == object.kind
            // Nearly every cloud has a config called `default`, whatever fills the name in.
            && (name == object.name || name.starts_with("{{") && object.name == "default")
    })
}
