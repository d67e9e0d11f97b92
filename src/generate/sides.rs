//! The merge's three sides, while they are being made ready for it.

use std::collections::{BTreeMap, BTreeSet};

use super::Project;
use super::priors::Priors;
use crate::error::{Error, Result};
use crate::merge::{self, Conflict, Decision, Merged, Moves, Regrouping};
use crate::pins::{self, Manifests, Pins};
use crate::repo::base::Prior;
use crate::text;
use crate::tree::{self, Bytes, Changes, Tree};

pub struct Sides {
    pub base: Tree,
    pub rendered: Tree,
    pub moves: Moves,
    pub regrouping: Regrouping,
    pub user: Tree,
    pub unknown_base: BTreeSet<String>,
    /// The base as it was read, before any pin was set, and without its damaged files.
    pub stored: Tree,
    pub priors: Priors,
    /// The texts among the priors, with the same pins as the base.
    pub prior_texts: Tree,
    /// What has been done to the user's files ahead of the merge.
    changes: Changes,
}

impl Sides {
    /// `render` is the new one, or empty while that is not known.
    pub fn new(project: &Project, render: &Tree) -> Self {
        let mut base = project.base.clone();
        base.repair(render);
        let mut moves = merge::find_moves(&base.files, &project.files);
        Self {
            priors: base.priors(),
            prior_texts: Tree::new(),
            regrouping: Regrouping::find(&base.files, &project.files, render, &mut moves),
            moves,
            stored: base.files.clone(),
            base: base.files,
            rendered: render.clone(),
            user: project.files.clone(),
            unknown_base: base.damaged.into_keys().collect(),
            changes: Changes::new(),
        }
    }

    /// Takes in the new render. That may repair the base, or want the path of a file that has moved.
    pub fn with_render(self, project: &Project, render: &Tree) -> Self {
        if !self.unknown_base.is_empty() || self.moves.values().any(|it| render.contains_key(it)) {
            return Self::new(project, render);
        }
        Self { rendered: render.clone(), ..self }
    }

    /// Whether the base has to be stored again, for more than a pin.
    pub fn renews_base(&self) -> bool {
        self.rendered != self.base || self.stored.len() != self.base.len()
    }

    /// The user's version of a generated file that is in one piece, wherever they keep it.
    pub fn users_version(&self, generated: &str) -> Option<&Bytes> {
        self.user.get(self.moves.current_path(generated))
    }

    /// The user's version of each file of the base, by its path there.
    pub fn users_versions(&self) -> Tree {
        let whole = |path: &String| Some((path.clone(), self.users_version(path)?.clone()));
        self.base.keys().filter_map(whole).chain(self.regrouping.reassembled(&self.user)).collect()
    }

    /// Sets the pins in the base, its priors and the user's files, as the render has them.
    pub fn repin(&mut self, manifests: &Manifests, pins: &Pins) {
        self.base.extend(manifests.repinned_base(pins, &self.rendered));
        self.edit(manifests.repinned_user(pins));
        let texts = self.priors.iter().filter_map(|(path, prior)| match prior {
            Prior::Text(text) => Some((path.clone(), text.clone())),
            Prior::Created | Prior::Deleted => None,
        });
        self.prior_texts = manifests.repinned_like_base(texts.collect(), pins, &self.rendered);
    }

    /// Changes the user's versions of generated files, wherever they keep them.
    pub fn edit(&mut self, edits: Tree) {
        for (generated, content) in edits {
            self.change(self.moves.current_path(&generated).to_owned(), Some(content));
        }
    }

    fn change(&mut self, path: String, content: Option<Bytes>) {
        match &content {
            Some(content) => self.user.insert(path.clone(), content.clone()),
            None => self.user.remove(&path),
        };
        self.changes.insert(path, content);
    }

    /// Makes the render repeat each write-once file as it was first written, so that the merge leaves
    /// it alone. `write_once` has for each the path at which the user's own files make it needless.
    ///
    /// A new scope is the exception: the old kinds would be left without a ProviderConfig. These files
    /// then change, and the guard says what that deletes.
    pub fn keep_write_once(
        &mut self,
        write_once: &BTreeMap<String, String>,
        has_new_scope: bool,
        prefix: &str,
    ) {
        let fresh = write_once.keys().filter(|path| !self.base.contains_key(*path));
        let old_paths = self.old_paths(fresh.collect(), prefix);
        for (path, unless) in write_once {
            let old_path = old_paths.get(path);
            if !has_new_scope && let Some(first) = self.base.get(old_path.unwrap_or(path)) {
                self.rendered.insert(path.clone(), first.clone());
            }
            if self.base.contains_key(path) {
                continue;
            }
            let user_has = |path: &str| self.user.contains_key(path);
            let is_needless = match old_path {
                // The user has moved it here themselves, or had deleted it.
                Some(old) => user_has(path) || self.users_version(old).is_none(),
                None => user_has(unless) || tree::under(&self.user, unless).next().is_some(),
            };
            // What is in the base already is not written.
            if self.unknown_base.remove(path) || is_needless {
                self.base.insert(path.clone(), self.rendered[path].clone());
            }
        }
    }

    /// Where the base has those of the `fresh` files whose Application gets another folder in this
    /// run. `prefix` is the platform's folder in the repository, with which Applications' paths start.
    fn old_paths(&self, fresh: Vec<&String>, prefix: &str) -> BTreeMap<String, String> {
        let is_dropped =
            |path: &str| self.base.contains_key(path) && !self.rendered.contains_key(path);
        if fresh.is_empty() || !self.base.keys().any(|path| is_dropped(path)) {
            return BTreeMap::new();
        }
        let [old, new] = [&self.base, &self.rendered].map(|it| pins::synced_paths(it, "repoURL"));
        let old_folders: BTreeMap<&str, &str> =
            new.iter().filter_map(|(app, folder)| Some((&**folder, &**old.get(app)?))).collect();
        // A kustomize base lies beside the overlay that is synced.
        let old_parents: BTreeMap<&str, &str> =
            old_folders.iter().map(|(new, old)| (tree::parent(new), tree::parent(old))).collect();
        let old_path = |path: &str| {
            let path = tree::join(prefix, path);
            tree::folders_of(&path).find_map(|folder| {
                let old_folder = old_folders.get(folder).or(old_parents.get(folder))?;
                let old = tree::join(old_folder, &path[folder.len() + 1..]);
                let old = old.strip_prefix(prefix)?.trim_start_matches('/');
                is_dropped(old).then(|| old.to_owned())
            })
        };
        fresh.into_iter().filter_map(|path| Some((path.clone(), old_path(path)?))).collect()
    }

    /// Makes all three sides agree with `render` on a file or a folder. Returns the paths affected.
    pub fn restore(&mut self, wanted: &str, render: &Tree) -> Result<Vec<String>> {
        let moved_here = self.moves.iter().find(|(_, moved)| *moved == wanted);
        let generated = moved_here.map_or(wanted, |(from, _)| from);
        let mut paths = BTreeSet::from([generated]);
        paths.extend(tree::under(render, generated).map(|(path, _)| path));
        if !render.contains_key(wanted) {
            paths.extend(self.regrouping.sources_of(wanted));
        }
        let files = tree::pick(render, paths);
        let mut changes = self.regrouping.restore(&files, &self.user)?;
        for path in files.keys() {
            changes.extend(self.moves.remove(path).map(|moved| (moved, None)));
            self.unknown_base.remove(path);
            self.priors.remove(path);
        }
        // A file that only loses some objects is not restored, so its uncommitted work still counts.
        let replaced =
            changes.iter().filter(|(path, content)| files.contains_key(*path) || content.is_none());
        let affected: Vec<String> = replaced.map(|(path, _)| path.clone()).collect();
        changes.into_iter().for_each(|(path, content)| self.change(path, content));
        self.base.extend(files.clone());
        self.rendered.extend(files);
        if affected.is_empty() {
            let nearest = text::nearest(wanted, render.keys().map(String::as_str));
            let hint = nearest.map_or("`planewright status` lists the edited files".into(), |it| {
                format!("did you mean {it}?")
            });
            let error = Error::input(format!("`{wanted}` is not a generated file"));
            return Err(error.at_flag("--restore").hint(hint));
        }
        Ok(affected)
    }

    pub fn with_base<'s>(&'s self, base: &'s Tree) -> merge::Trees<'s> {
        let Self { user, rendered, moves, unknown_base, .. } = self;
        merge::Trees { base, user, rendered, moves, unknown_base }
    }

    /// The merge from `base`, with the earlier edits among its changes.
    pub fn merge(&self, base: &Tree, decide: &mut dyn FnMut(&Conflict) -> Decision) -> Merged {
        let merged = self.regrouping.merge(&self.with_base(base), decide);
        let changes = self.changes.clone().into_iter().chain(merged.changes).collect();
        Merged { changes, ..merged }
    }
}
