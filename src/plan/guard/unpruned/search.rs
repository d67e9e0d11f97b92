//! The search of Git's history for objects that left it, and that Argo CD did not delete.
//!
//! It asks nothing of today's Applications, which may since have moved, been renamed or gone.

use std::collections::HashSet;

use crate::error::Result;
use crate::inventory::{App, File, Identity, Inventory, Object, is_kustomization};
use crate::plan::facts::FACTS;
use crate::plan::guard::removal::is_known;
use crate::plan::repository::Repository;
use crate::plan::source_files::is_manifest;
use crate::plan::stakes::is_prerequisite;
use crate::plan::state::DesiredState;
use crate::plan::tracked::Tracked;
use crate::repo::Blobs;

/// How many commits are looked at.
const MAX_COMMITS: usize = 2000;
/// How many of them are read in full, each with its parent.
const MAX_READ: usize = 200;

/// The commits at which an object may have left Git, told from their text alone.
#[derive(Default)]
pub struct RelevantCommits {
    /// The states to read, the newest first.
    pub commits: Vec<String>,
    /// Every word of the manifests that they changed, as those were before.
    pub words: HashSet<String>,
}

impl RelevantCommits {
    pub fn of(repository: &Repository) -> Result<Self> {
        let mut found = Self::default();
        let Some(history) = repository.history else { return Ok(found) };
        let Some(start) = repository.old_commit.or(history.head()) else { return Ok(found) };
        found.commits.push(start.to_owned());
        let mut count = 0;
        for step in history.steps(start, repository.searched_folder(), MAX_COMMITS) {
            let edits = step.edits.iter().filter(|it| is_manifest(&it.path));
            // Of new files, only a kustomization can take an object away.
            let edits: Vec<_> =
                edits.filter(|it| !it.is_new() || is_kustomization(&it.path)).collect();
            let mut is_relevant = false;
            for versions in history.versions(&edits)? {
                let [old, new] = versions.each_ref().map(|it| String::from_utf8_lossy(it));
                if !decisive_lines(&old).eq(decisive_lines(&new)) {
                    is_relevant = true;
                    found.words.extend(words_in(&old).map(str::to_owned));
                }
            }
            if is_relevant {
                found.commits.extend([step.commit, step.parent]);
                count += 1;
            }
            if count == MAX_READ {
                break;
            }
        }
        found.commits.dedup();
        Ok(found)
    }
}

pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty())
}

/// Leaves out such lines as a version or a tag, which most commits are about.
fn decisive_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| {
        let key = line.split(':').next().unwrap_or_default();
        line.starts_with("- ") || line.contains(['{', '[']) || FACTS.decisive_keys.any_within(key)
    })
}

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
    /// Those that have pruned, by their [`key_of`].
    pruned: HashSet<[String; 2]>,
    /// Those whose finalizer has run, likewise.
    cascaded: HashSet<[String; 2]>,
}

/// Name and cluster, since an Application reaches only the cluster that it has at the time.
fn key_of(app: &App) -> [String; 2] {
    [app.name.clone(), app.destination.cluster().to_owned()]
}

impl Later {
    fn take_in(&mut self, state: &DesiredState) {
        self.names = state.apps().map(|app| app.name.clone()).collect();
        self.pruned.extend(state.apps().filter(|app| state.is_sure_to_prune(app)).map(key_of));
    }

    /// A finalizer runs only if something deletes its Application.
    fn note_cascades(&mut self, state: &DesiredState) {
        for app in state.apps() {
            let goes_with_all = |it: &App| it.cascades() && !self.names.contains(&it.name);
            let deletes_it = |parent: &App| {
                self.pruned.contains(&key_of(parent)) && is_prunable(&app.object)
                    || goes_with_all(parent)
            };
            let mut parents = app.parents.iter().filter_map(|&it| state.inventory.apps.get(it));
            if goes_with_all(app) && parents.any(deletes_it) {
                self.cascaded.insert(key_of(app));
            }
        }
    }

    fn deleted(&self, managed: &Tracked) -> bool {
        let app = key_of(managed.app);
        self.pruned.contains(&app) && is_prunable(&managed.object)
            || self.cascaded.contains(&app) && managed.is_deleted_with_its_application()
    }
}

pub fn is_prunable(object: &Object) -> bool {
    !object.has_sync_option("Prune=false") && !object.has_sync_option("Prune=confirm")
}
