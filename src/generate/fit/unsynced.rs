//! New objects that the render has an Application for, and the repository has not.

use std::collections::{BTreeSet, HashSet};

use super::{Fit, ProposedCommit, WAY_PAST, key};
use crate::error::Error;
use crate::inventory::{ARGO_GROUP, File, Files, Inventory, Object, Obstacle};
use crate::platform::{Layout, PartId};
use crate::{text, tree};

pub fn judge(commit: &ProposedCommit) -> Fit {
    let mut unsynced = commit.added.clone();
    unsynced.retain(|object| !commit.is_synced(object));
    if unsynced.is_empty() {
        return Fit::default();
    }
    // An organisation's own templates may well write what is not for the cluster.
    let rendered = &commit.plan.rendered;
    let files = rendered.files.clone().into_iter().chain(rendered.resources.clone());
    let files = Files::parse(&files.collect());
    let render = Inventory::of(&files, commit.origin);
    let managed = render.apps.iter().flat_map(|app| &app.objects);
    let meant: HashSet<_> = managed.map(|managed| key(&managed.object)).collect();
    unsynced.retain(|object| meant.contains(&key(object)));

    let (mut by_hand, mut lost) = (BTreeSet::new(), Vec::new());
    let may_be_applied = may_be_applied(commit);
    for object in unsynced {
        match may_be_applied(object.root.file.folder()) {
            true => drop(by_hand.insert(object.path())),
            false => lost.push(format!("{}: {object} {}", object.path(), why(commit, object))),
        }
    }
    let warning = (!by_hand.is_empty()).then(|| {
        let files = text::join_and(&Vec::from_iter(by_hand));
        format!("no Application is seen to sync {files}: unless one does, apply that by hand")
    });
    let obstacle = (!lost.is_empty()).then(|| {
        Error::decision("nothing would sync what this commit adds; nothing was written")
            .details(lost)
            .hint(format!(
                "have an Application sync it (`planewright status` may offer one), \
                 or name a synced folder under `layout` in the spec; {WAY_PAST}"
            ))
    });
    Fit { obstacle, warning }
}

/// Tells whether a folder may reach the cluster other than by the Applications that can be read.
fn may_be_applied<'a>(commit: &ProposedCommit<'a>) -> impl Fn(&str) -> bool + use<'a> {
    let inventory = commit.inventory;
    let folder = |object: &Object<'a>| object.root.file.folder();
    let synced: HashSet<_> = commit.kept().filter(|it| commit.is_synced(it)).map(folder).collect();

    // People apply the Applications and the install themselves.
    let install = Layout::of(&commit.plan.spec).place(PartId::ArgoCd).path;
    let is_built = inventory.builds.contains_key(&*install);
    let install = inventory.files.under(&install);
    let install = install.filter(|file| is_built || !commit.plan.changes.contains_key(&file.path));
    let applications = commit.kept().filter(|object| object.group == ARGO_GROUP);
    let by_hand: HashSet<_> = applications.map(folder).chain(install.map(File::folder)).collect();

    // The folders of these Applications cannot be told.
    let hides_paths = [Obstacle::Placeholder, Obstacle::Program, Obstacle::TooLarge];
    let has_hidden = inventory.unfollowed.iter().any(|it| hides_paths.contains(&it.obstacle))
        || inventory.files.iter().any(|it| it.is_template && it.text.contains("kind: Application"));
    move |folder| !synced.contains(folder) && (by_hand.contains(folder) || has_hidden)
}

/// Reads on from the object's name.
fn why(commit: &ProposedCommit, object: &Object) -> String {
    let inventory = commit.inventory;
    let syncing = |folder: &str| {
        let mut apps = inventory.apps.iter();
        apps.find(|app| app.sources.iter().any(|source| source.folder.as_deref() == Some(folder)))
    };
    let nearest = tree::folders_of(object.path()).chain([""]).find_map(|folder| {
        let kustomization = inventory.builds.get(folder).and_then(|build| build.inputs.first());
        let name = &syncing(folder)?.name;
        Some(match kustomization {
            Some(file) => format!("is not listed in {}, which `{name}` syncs", file.path),
            None => format!("is not among the files that `{name}` reads"),
        })
    });
    nearest.unwrap_or_else(|| "lies in a folder that no Application syncs".to_owned())
}
