//! Keeps the edits that the render has come to agree with: see [`crate::merge::prior`].

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::sides::Sides;
use crate::merge::{self, Note, prior, same_content};
use crate::repo::base::Prior;
use crate::tree::{self, Bytes, Tree};

/// By the path of the generated file.
pub type Priors = BTreeMap<String, Prior>;

/// The base to merge from, and what the user should know about it.
pub struct Recalled {
    pub base: Tree,
    pub notes: Vec<Note>,
}

impl Sides {
    /// The base as it would be had the render never agreed with an edit.
    ///
    /// `is_wanted` says whether a file that the user once deleted is asked for again.
    pub fn recall(&self, is_wanted: impl Fn(&str) -> bool) -> Recalled {
        let (mut recalled, mut notes) = (self.base.clone(), Vec::new());
        let users = LazyCell::new(|| self.users_versions());
        for (path, prior) in self.priors.iter().filter(|(it, _)| self.is_changed_by_render(it)) {
            let (file, rendered) = (path.clone(), self.rendered.get(path));
            let base = match (prior, users.get(path), rendered) {
                (Prior::Text(_), Some(user), _) => self.recall_text(path, user, &mut notes),
                // Against an empty base, all of the file is the user's edit.
                (Prior::Created, Some(_), None) => Some(Bytes::default()),
                (Prior::Deleted, None, Some(_)) if is_wanted(path) => {
                    notes.push(Note::CameBack { file });
                    None
                }
                (Prior::Deleted, None, Some(rendered)) => {
                    notes.push(Note::StaysDeleted { file });
                    Some(rendered.clone())
                }
                _ => None,
            };
            recalled.extend(base.map(|base| (path.clone(), base)));
        }
        Recalled { base: recalled, notes }
    }

    fn recall_text(&self, path: &str, user: &[u8], notes: &mut Vec<Note>) -> Option<Bytes> {
        let (base, rendered) = (self.base.get(path)?, self.rendered.get(path));
        let file = prior::FileVersions { path, base, user, rendered: rendered.unwrap_or(base) };
        let recalled = file.recalled_base(self.prior_texts.get(path)?)?;
        let kept_at = match Vec::from_iter(self.regrouping.hosts_of(path))[..] {
            [host] => host,
            _ => self.moves.current_path(path),
        };
        let keys = file.keys_kept_by(&recalled).into_iter();
        notes.extend(keys.map(|key| Note::KeptHandSet { file: kept_at.to_owned(), key }));
        Some(recalled)
    }

    /// The priors to store beside the new render, after a merge from `base`.
    pub fn new_priors(&self, base: &Tree, follows_interruption: bool) -> Priors {
        let mut priors = self.priors.clone();
        priors.retain(|path, prior| match prior {
            Prior::Created => self.rendered.contains_key(path),
            Prior::Text(_) | Prior::Deleted => !self.is_changed_by_render(path),
        });
        let users = self.users_versions();
        let render_moves = merge::render_moves(&self.with_base(base));
        for (old_path, base) in base {
            let path = render_moves.current_path(old_path);
            let prior = match (users.get(old_path), self.rendered.get(path)) {
                (None, None) => Some(Prior::Deleted),
                (Some(user), Some(rendered))
                    if self.is_changed_by_render(path) && !same_content(base, user) =>
                {
                    prior::FileVersions { path, base, user, rendered }.new_prior().map(Prior::Text)
                }
                _ => None,
            };
            if let Some(prior) = prior {
                priors.entry(path.to_owned()).or_insert(prior);
            }
        }
        priors.extend(self.created(base).map(|path| (path.clone(), Prior::Created)));
        if follows_interruption {
            // The interrupted run wrote these files but not their base, so they are no edits.
            let is_up_to_date = |path: &String| self.user.get(path) == self.rendered.get(path);
            priors.retain(|path, _| self.priors.contains_key(path) || !is_up_to_date(path));
        }
        // A deletion is forgotten with its folder, or each removed app would leave something behind.
        let has_folder =
            |path: &str| tree::under(&self.rendered, tree::parent(path)).next().is_some();
        priors.retain(|path, prior| *prior != Prior::Deleted || has_folder(path));
        priors
    }

    /// The user's own files at paths that the render now takes. A first render has none of these.
    fn created<'s>(&'s self, base: &'s Tree) -> impl Iterator<Item = &'s String> {
        self.rendered.keys().filter(|path| {
            !self.stored.is_empty()
                && !base.contains_key(*path)
                && !self.unknown_base.contains(*path)
                && self.user.contains_key(*path)
                && !self.moves.values().any(|moved| moved == *path)
        })
    }

    /// Whether the render changes, adds or drops the file.
    fn is_changed_by_render(&self, path: &str) -> bool {
        self.stored.get(path) != self.rendered.get(path)
    }
}
