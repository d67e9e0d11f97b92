//! The search of Git's history for objects that left it, and that Argo CD did not delete.
//!
//! It asks nothing of today's Applications, which may since have moved, been renamed or gone.

use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::guard::removal::{is_known, is_prerequisite};
use crate::guard::repository::Repository;
use crate::guard::state::DesiredState;
use crate::guard::tracked::Tracked;
use crate::inventory::{App, File, Identity, Inventory, Object};
use crate::repo::Blobs;

/// An object as it was in the last commit that had it.
pub struct Unpruned {
    /// The parts of its [`Identity`].
    identity: [String; 5],
    /// Its file, with no other document.
    file: File,
    is_patched: bool,
    /// The Application that synced it. Argo CD tracks an object by that name.
    pub app: String,
    pub commit: String,
    /// Whether it is a resource or has data.
    pub is_valuable: bool,
    /// Whether Argo CD prunes it once someone agrees.
    pub awaits_confirmation: bool,
}

impl Unpruned {
    fn new(managed: &Tracked, is_valuable: bool, commit: &str) -> Self {
        let mut file = File::default();
        file.path = managed.object.path().to_owned();
        file.documents = vec![managed.object.root.yaml.clone()];
        Self {
            identity: parts_of(managed.identity),
            file,
            is_patched: managed.is_patched,
            app: managed.app.name.clone(),
            commit: commit.to_owned(),
            is_valuable,
            awaits_confirmation: managed.object.has_sync_option("Prune=confirm")
                || managed.app.has_sync_option("Prune=confirm"),
        }
    }

    /// `id` must be that of no other object.
    pub fn managed_by<'a>(&'a self, app: &'a App<'a>, id: usize) -> Option<Tracked<'a>> {
        let [cluster, group, kind, namespace, name] = self.identity.each_ref().map(String::as_str);
        Some(Tracked {
            identity: Identity { cluster, group, kind, namespace, name },
            object: Object::read(id, self.file.root()?)?,
            app,
            is_patched: self.is_patched,
            has_left_git: true,
        })
    }
}

fn parts_of(Identity { cluster, group, kind, namespace, name }: Identity) -> [String; 5] {
    [cluster, group, kind, namespace, name].map(str::to_owned)
}

/// What has left Git by `now`, and was not deleted. `commits` are the earlier states, the newest first.
pub fn find(
    now: &DesiredState,
    commits: &[String],
    repository: &Repository,
) -> Result<Vec<Unpruned>> {
    let mut later = Later::default();
    later.take_in(now);
    let mut known: HashSet<_> = now.iter().map(|it| parts_of(it.identity)).collect();
    let (mut found, mut blobs, mut parsed) = (Vec::new(), Blobs::default(), None);
    let mut origin = now.origin.clone();
    for commit in commits {
        let snapshot = repository.manifests_at(commit, &mut blobs)?;
        let files = parsed.as_ref().unwrap_or(now.inventory.files).reparse(&snapshot.files);
        {
            let mut inventory = Inventory::of(&files, &origin);
            // The repository may have had another address.
            if let Some(url) = inventory.likely_own_url(&origin) {
                origin.urls.push(url);
                inventory = Inventory::of(&files, &origin);
            }
            let then = DesiredState::of(&inventory, &snapshot, &origin, repository.home, None);
            later.note_cascades(&then);
            for managed in then.iter() {
                let (object, is_valuable) = (&managed.object, then.is_valuable(managed));
                let matters = is_valuable
                    || is_prerequisite(object)
                    || !is_known(object)
                    || object.defined_kind().is_some();
                if matters && known.insert(parts_of(managed.identity)) && !later.deleted(managed) {
                    found.push(Unpruned::new(managed, is_valuable, commit));
                }
            }
            later.take_in(&then);
        }
        parsed = Some(files);
    }
    Ok(found)
}

/// What Applications did after the commit that the search has reached.
#[derive(Default)]
struct Later {
    /// Those of the next newer state.
    names: HashSet<String>,
    /// By name and cluster, since an Application reaches only the cluster that it has at the time.
    deletions: HashMap<[String; 2], Deletions>,
}

#[derive(Clone, Copy, Default)]
struct Deletions {
    pruned: bool,
    cascaded: bool,
}

fn key_of(app: &App) -> [String; 2] {
    [app.name.clone(), app.destination.cluster().to_owned()]
}

impl Later {
    fn deletions_by(&self, app: &App) -> Deletions {
        self.deletions.get(&key_of(app)).copied().unwrap_or_default()
    }

    fn take_in(&mut self, state: &DesiredState) {
        self.names = state.apps().map(|app| app.name.clone()).collect();
        for app in state.apps().filter(|app| state.is_sure_to_prune(app)) {
            self.deletions.entry(key_of(app)).or_default().pruned = true;
        }
    }

    /// A finalizer runs only if something deletes its Application.
    fn note_cascades(&mut self, state: &DesiredState) {
        for app in state.apps() {
            let goes_with_all = |it: &App| it.cascades() && !self.names.contains(&it.name);
            let deletes_it = |parent: &App| {
                self.deletions_by(parent).pruned && is_prunable(&app.object)
                    || goes_with_all(parent)
            };
            let mut parents = app.parents.iter().filter_map(|&it| state.inventory.apps.get(it));
            if goes_with_all(app) && parents.any(deletes_it) {
                self.deletions.entry(key_of(app)).or_default().cascaded = true;
            }
        }
    }

    fn deleted(&self, managed: &Tracked) -> bool {
        let Deletions { pruned, cascaded } = self.deletions_by(managed.app);
        pruned && is_prunable(&managed.object)
            || cascaded && managed.is_deleted_with_its_application()
    }
}

pub fn is_prunable(object: &Object) -> bool {
    !object.has_sync_option("Prune=false") && !object.has_sync_option("Prune=confirm")
}
