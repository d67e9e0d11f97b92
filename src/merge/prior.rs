//! Edits that the render has come to agree with.
//!
//! Say that the user sets `prune: false`, and a later render does too. Base and file are now equal,
//! so a plain merge would forget the edit, and lose it when the render goes back to `true`. So a
//! file can have a *prior* beside its base: that base, but with the earlier value wherever the render
//! only caught up with the user. Merging from it treats the edit as if the render had never agreed.
//!
//! Each function here is a merge itself, with the sides in other roles.

use super::conflict::Decision;
use super::file;
use super::formatting::same_but_for_format;
use super::three::{Mode, Three};
use crate::text;
use crate::tree::Bytes;

/// The three versions of a file that a merge has, and the path that tells its type.
#[derive(Clone, Copy)]
pub struct FileVersions<'f> {
    pub path: &'f str,
    pub base: &'f [u8],
    pub user: &'f [u8],
    pub rendered: &'f [u8],
}

impl FileVersions<'_> {
    /// The new render's prior, if it agrees with an edit: the render, with the user's edits undone.
    pub fn new_prior(self) -> Option<Bytes> {
        let prior = self.carry(self.user, self.base, self.rendered)?;
        (!same_but_for_format(self.path, &prior, self.rendered)).then_some(prior)
    }

    /// The base to merge from, given its `prior`. All versions must have the same pins, or one
    /// that shares a scalar with an edit would hide it.
    ///
    /// An earlier value counts only where the user's file still has the agreed one. Where they have
    /// changed it since, even back to the earlier value, that is an edit like any other.
    pub fn recalled_base(self, prior: &[u8]) -> Option<Bytes> {
        let undone = self.carry(self.base, prior, self.user)?;
        self.carry(self.user, &undone, self.base)
    }

    /// The keys at which a clean merge from the `recalled` base differs from one from the base.
    pub fn keys_kept_by(self, recalled: &[u8]) -> Vec<String> {
        let merge = |base| {
            self.merge(Mode::Usual, Three { base, user: self.user, rendered: self.rendered })
        };
        let Some((plain, kept)) = merge(self.base).zip(merge(recalled)) else { return Vec::new() };
        let results = Three { base: &[][..], user: &kept.content, rendered: &plain.content };
        let differences = self.merge(Mode::UnknownBase, results).map(|it| it.conflicts);
        differences.filter(|_| kept.conflicts == plain.conflicts).unwrap_or_default()
    }

    /// `target`, with each change between `from` and `to` that does not conflict with it.
    fn carry(self, from: &[u8], to: &[u8], target: &[u8]) -> Option<Bytes> {
        Some(self.merge(Mode::Undo, Three { base: from, user: target, rendered: to })?.content)
    }

    /// `None` unless all three are text.
    fn merge(self, mode: Mode, contents: Three<&[u8]>) -> Option<Resolved> {
        let texts = contents.map(text::plain).all()?;
        let mut conflicts = Vec::new();
        let merged = file::merge(mode, self.path, texts.as_str(), &mut |conflict| {
            conflicts.push(conflict.key.unwrap_or_else(|| "the top level".to_owned()));
            Decision::Mine
        });
        Some(Resolved { content: merged.mine.into_bytes().into(), conflicts })
    }
}

/// A merge in which `user` won every conflict.
struct Resolved {
    content: Bytes,
    /// The key of each.
    conflicts: Vec<String>,
}
