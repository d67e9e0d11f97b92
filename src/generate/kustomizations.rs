//! Keeps the user's kustomizations in step with the manifests that a run adds or removes.
//!
//! A file that a kustomization does not list is never applied, and a missing file that it lists
//! fails the build.

use std::collections::{BTreeMap, BTreeSet};

use crate::inventory::{KUSTOMIZATION_NAMES, is_kustomization};
use crate::merge::{Conflict, Reason};
use crate::text;
use crate::tree::{self, Bytes, Changes, Tree};
use crate::yaml::edit::{self, Action, END, Edit, EditError, Fragment, Piece, Source};
use crate::yaml::{self, Node, Route};

const RESOURCES: &str = "resources";
/// The lists in which a kustomization names files, each as an item or as an item's `path`.
const FILE_LISTS: [&str; 3] = [RESOURCES, "patches", "patchesStrategicMerge"];

/// Adds the edits of kustomizations to `changes`. Each that cannot be made is a conflict.
pub fn update(
    files: &Tree,
    render: &Tree,
    restored: &BTreeSet<String>,
    changes: &mut Changes,
) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    for (path, ref manifests) in by_kustomization(files, changes) {
        let Some(content) = tree::get_after(files, changes, path) else { continue };
        let folder = tree::parent(path);
        let rendered = render.get(&tree::join(folder, KUSTOMIZATION_NAMES[0]));
        match (Kustomization { folder, rendered, restored, manifests }).edited(content) {
            Ok(edited) => changes.extend(edited.map(|edited| (path.to_owned(), Some(edited)))),
            Err(cause) => conflicts.push(Conflict {
                new: Some(format!("{}: {cause}", manifests.describe())),
                ..Conflict::at(path, Some(RESOURCES.to_owned()), Reason::EditFailed)
            }),
        }
    }
    conflicts
}

/// The manifests that come and go in or below a kustomization's folder.
#[derive(Default)]
struct ChangedManifests {
    /// Those for which it is the nearest kustomization.
    added: BTreeSet<String>,
    removed: BTreeSet<String>,
}

impl ChangedManifests {
    fn describe(&self) -> String {
        let list = |verb: &str, paths: &BTreeSet<String>| {
            (!paths.is_empty())
                .then(|| format!("{verb} {}", text::join_and(&Vec::from_iter(paths))))
        };
        let parts = [list("cannot list", &self.added), list("cannot take out", &self.removed)];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }
}

fn by_kustomization<'f>(files: &'f Tree, changes: &Changes) -> BTreeMap<&'f str, ChangedManifests> {
    let kustomization_in = |folder: &str| {
        KUSTOMIZATION_NAMES.iter().find_map(|name| files.get_key_value(&tree::join(folder, name)))
    };
    let mut all: BTreeMap<&str, ChangedManifests> = BTreeMap::new();
    let is_manifest = |path: &str| tree::is_yaml(path) && !is_kustomization(path);
    for (path, content) in changes.iter().filter(|(path, _)| is_manifest(path)) {
        let above = tree::folders_of(path).chain([""]).filter_map(kustomization_in);
        for (distance, (kustomization, _)) in above.enumerate() {
            let manifests = all.entry(kustomization).or_default();
            let is_new_here = distance == 0 && !files.contains_key(path);
            if content.is_none() {
                manifests.removed.insert(path.clone());
            } else if is_new_here && content.as_deref().is_some_and(has_kind) {
                manifests.added.insert(path.clone());
            }
        }
    }
    all
}

fn has_kind(manifest: &[u8]) -> bool {
    yaml::documents_in(manifest).iter().any(|root| root.get("kind").is_some())
}

struct Kustomization<'k> {
    folder: &'k str,
    /// Its render, if it is generated.
    rendered: Option<&'k Bytes>,
    restored: &'k BTreeSet<String>,
    manifests: &'k ChangedManifests,
}

/// A file that a kustomization names.
struct ListedFile<'n> {
    list: &'static str,
    index: usize,
    item: &'n Node,
    path: String,
}

impl Kustomization<'_> {
    /// Its new content, if it needs any.
    fn edited(&self, content: &[u8]) -> Result<Option<Bytes>, EditError> {
        let saved = &*text::editable(content);
        // In a generated kustomization the merge lists new files, but not restored ones.
        let mut added = Vec::from_iter(&self.manifests.added);
        added.retain(|path| self.rendered.is_none() || self.restored.contains(*path));
        let may_list = |path: &str| saved.contains(tree::file_name(tree::parent(path)));
        let is_concerned =
            added.iter().any(|path| tree::parent(path) == self.folder || may_list(path))
                || self.manifests.removed.iter().any(|path| saved.contains(tree::file_name(path)));
        if !is_concerned {
            return Ok(None);
        }
        let source = Source::read(edit::normalize(saved))?;
        let listings = self.listings(&source.documents);
        let stale = listings.iter().rev().filter(|it| self.manifests.removed.contains(&it.path));
        let removals =
            stale.map(|it| Edit::new(Route::dotted(it.list).index(it.index), Action::Remove));
        let mut edited = source.apply_all(0, &Vec::from_iter(removals))?;

        let listed: BTreeSet<&String> = listings.iter().map(|it| &it.path).collect();
        added.retain(|path| !listed.contains(path));
        for (list, items) in self.new_items(&added, &listings) {
            edited = with_items(&edited, list, items)?;
        }
        Ok((edited.text != source.text).then(|| text::saved_like(content, &edited.text)))
    }

    fn listings<'n>(&self, documents: &'n [Node]) -> Vec<ListedFile<'n>> {
        let in_list = |list: &'static str| {
            let items = documents.first().map_or(&[][..], |root| root.items_at(list));
            items.iter().enumerate().filter_map(move |(index, item)| {
                let path = tree::resolve(self.folder, item.text().or(item.text_at("path"))?)?;
                Some(ListedFile { list, index, item, path })
            })
        };
        FILE_LISTS.into_iter().flat_map(in_list).collect()
    }

    /// The items that name these files, by their list.
    fn new_items(&self, paths: &[&String], listed: &[ListedFile]) -> BTreeMap<&str, Vec<Fragment>> {
        let rendered = self.rendered.map(|content| yaml::documents_in(content));
        let rendered = rendered.as_deref().map(|documents| self.listings(documents));
        // A file in a subfolder is added only if other files of that folder are listed already.
        let resources = listed.iter().filter(|it| it.list == RESOURCES && tree::is_yaml(&it.path));
        let folders: BTreeSet<&str> =
            resources.map(|it| tree::parent(&it.path)).chain([self.folder]).collect();
        let mut items: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &path in paths {
            if let Some(rendered) = &rendered {
                for listing in rendered.iter().filter(|it| it.path == *path) {
                    items.entry(listing.list).or_default().push(Fragment::of_node(listing.item));
                }
            } else if folders.contains(tree::parent(path)) {
                let relative = path[self.folder.len()..].trim_start_matches('/');
                items.entry(RESOURCES).or_default().push(Fragment::of_data(&relative.into()));
            }
        }
        items
    }
}

/// Appends to a list of the first document, which need not have that list or anything else yet.
fn with_items(source: &Source, list: &str, items: Vec<Fragment>) -> Result<Source, EditError> {
    let (route, pieces) =
        (Route::dotted(list), items.into_iter().map(|item| Piece::new(None, item)));
    if source.documents.first().is_some_and(|root| root.get(list).is_some()) {
        let edits = pieces.map(|piece| Edit::new(route.clone(), Action::Insert(END, piece)));
        return source.apply_all(0, &Vec::from_iter(edits));
    }
    Source::read(edit::set(&source.text, 0, &route, &Fragment::list(pieces).to_yaml())?)
}
