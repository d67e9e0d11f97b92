//! The three-way merge of the last render, the user's files and the new render. It touches no disk.
//!
//! 1. `moves` and `paths` work out which files are versions of one another. Where the user keeps
//!    objects in other files, `regroup` first puts them there in the two renders too.
//! 2. A file that only one side changed is taken from that side, here.
//! 3. `file` sends any other to `lines`, or if it is YAML or JSON, to `documents`.
//! 4. There `keys` works out what the merge means, with `align` and `identity` to match list items.
//!    The merge by line is used if it means the same, and otherwise the edits are made one by one.

mod align;
mod conflict;
mod documents;
mod file;
mod formatting;
mod identity;
mod keys;
mod lines;
mod moves;
mod objects;
mod paths;
pub mod prior;
mod regroup;
#[cfg(test)]
mod tests;
mod three;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub use conflict::{Conflict, Decision, Note, Reason};
pub use formatting::same_but_for_format;
pub use moves::{Moves, find_moves};
pub use paths::render_moves;
pub use regroup::Regrouping;

use crate::text;
use crate::tree::{self, Bytes, Changes, Tree};
use crate::yaml;
use crate::yaml::edit::{normalize, restore};
use conflict::{Dispute, Secrets, Versions};
use file::Base;
use paths::Lineage;
use three::{Three, Verdict};

#[derive(Clone, Copy)]
pub struct Trees<'s> {
    /// The last render.
    pub base: &'s Tree,
    /// Every file of the user's.
    pub user: &'s Tree,
    /// The new render.
    pub rendered: &'s Tree,
    /// What [`find_moves`] found from `base` to `user`.
    pub moves: &'s Moves,
    /// Paths that were rendered once, but whose base cannot be trusted.
    pub unknown_base: &'s BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Merged {
    /// What differs from the user's files. At an undecided conflict, their side is kept.
    pub changes: Changes,
    /// Those that were left undecided, were written as markers, or that no decision settles.
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<Note>,
}

/// Calls `decide` once for each conflict that [`Reason::is_decidable`], in path order.
pub fn merge(trees: &Trees, decide: &mut dyn FnMut(&Conflict) -> Decision) -> Merged {
    let mut merger = Merger { trees, decide, merged: Merged::default() };
    let lineages = paths::lineages(trees);
    lineages.iter().for_each(|lineage| merger.file(lineage));
    for (path, content) in trees.user {
        let is_generated = || lineages.iter().any(|lineage| lineage.user_path == Some(path));
        if lines::opens_with_our_marker(content) && !is_generated() {
            merger.refuse(path, Some(0), Reason::HasMarkers);
        }
    }
    merger.refuse_clashing_paths();
    merger.merged.conflicts.sort_by(|a, b| a.file.cmp(&b.file));
    merger.merged
}

/// Whether two files are the same but for a byte order mark and line endings.
pub fn same_content(a: &[u8], b: &[u8]) -> bool {
    let plain = |content| decode(content).map(|it| (normalize(&it), it.ends_with(['\n', '\r'])));
    a == b || plain(a).is_some_and(|a| Some(a) == plain(b))
}

fn decode(content: &[u8]) -> Option<Cow<'_, str>> {
    text::decode("", content).ok().filter(|text| !text.contains('\0'))
}

fn first_marker(content: &[u8]) -> Option<usize> {
    lines::first_marker(&normalize(&decode(content)?))
}

fn is_saved_plainly(content: &[u8]) -> bool {
    str::from_utf8(content).is_ok_and(|text| !text.contains(['\r', '\u{feff}']))
}

struct Merger<'m> {
    trees: &'m Trees<'m>,
    decide: &'m mut dyn FnMut(&Conflict) -> Decision,
    merged: Merged,
}

impl Merger<'_> {
    fn file(&mut self, lineage: &Lineage) {
        let (file, from) = (|| lineage.target.clone(), lineage.render_path);
        let Some((user_path, user)) = lineage.user_path.zip(lineage.user) else {
            return match (lineage.base, lineage.rendered) {
                (Base::NeverRendered, Some(rendered)) => {
                    self.note_move(lineage);
                    self.merged.changes.insert(file(), Some(rendered.clone()));
                }
                (_, Some(_)) if lineage.is_changed_by_render() => {
                    self.merged.notes.push(Note::StaysDeleted { file: from.to_owned() });
                }
                _ => {}
            };
        };
        let is_touched = lineage.is_touched();
        let marker = if is_touched { first_marker(user) } else { None };
        // A template may write lines that look like markers, as a guide to Git does.
        if marker.is_some() && lineage.rendered.and_then(|it| first_marker(it)).is_none() {
            return self.refuse(user_path, marker, Reason::HasMarkers);
        }
        let result = match lineage.rendered {
            _ if !lineage.is_changed_by_render() => Some(user.clone()),
            None if !lineage.is_edited() => None,
            Some(rendered) if !is_touched && is_saved_plainly(user) => Some(rendered.clone()),
            _ => self.content(lineage, user_path, user),
        };
        let is_moved = user_path != lineage.target;
        if is_moved {
            self.merged.changes.insert(user_path.to_owned(), None);
            if lineage.is_edited() {
                self.merged
                    .notes
                    .push(Note::EditMoved { file: file(), from: user_path.to_owned() });
            }
        }
        if is_moved || result.as_ref() != Some(user) {
            self.note_move(lineage);
            if lineage.base == Base::NeverRendered {
                self.merged.notes.push(Note::MergedWithOwn { file: file() });
            }
            self.merged.changes.insert(file(), result);
        }
    }

    fn note_move(&mut self, lineage: &Lineage) {
        if lineage.target != lineage.render_path {
            let (file, from) = (lineage.target.clone(), lineage.render_path.to_owned());
            self.merged.notes.push(Note::FollowedMove { file, from });
        }
    }

    /// The merged content of a file that the user has, saved the way that they saved it.
    fn content(&mut self, lineage: &Lineage, user_path: &str, user: &Bytes) -> Option<Bytes> {
        let contents =
            Three { base: lineage.base.content(), user: Some(user), rendered: lineage.rendered };
        let decoded = contents.map(|content| content.map_or(Some(None), |it| decode(it).map(Some)));
        let Some(decoded) = decoded.all() else { return self.binary(lineage, user_path, contents) };
        let plain = decoded.each_ref().map(|text| text.as_deref().map(normalize));
        let texts = plain.each_ref().map(Option::as_deref);
        let mine = texts.user.unwrap_or_default();
        let secrets = Secrets::of(texts);
        let ask = &mut |dispute: Dispute| self.ask(dispute.in_file(user_path, &secrets), lineage);
        let versions = match (texts.rendered, lineage.base) {
            (Some(rendered), base) => {
                let base = base.with(texts.base.unwrap_or_default());
                file::merge(lineage.render_path, base, mine, rendered, ask)
            }
            (None, base) => {
                // Keeping one object is no reason to keep the others of its file.
                let edited = (texts.base.filter(|_| tree::is_yaml(lineage.render_path)))
                    .and_then(|base| documents::without_unedited(base, mine));
                if edited.as_deref() == Some("") {
                    return None;
                }
                let texts = Three { user: edited.as_deref().or(texts.user), ..texts };
                let mut is_dropped = true;
                let versions =
                    Versions::of_whole(texts.verdict(base.is_known()), texts, &mut |it| {
                        let decision = ask(it);
                        is_dropped = decision == Decision::New;
                        decision
                    });
                (!is_dropped).then_some(versions)?
            }
        };
        let text = lines::with_markers(versions);
        if text == mine {
            return Some(user.clone());
        }
        let original = str::from_utf8(user).unwrap_or_else(|_| {
            self.merged.notes.push(Note::SavedAsUtf8 { file: lineage.target.clone() });
            decoded.user.as_deref().unwrap_or_default()
        });
        Some(restore(original, &text).into_bytes().into())
    }

    /// What is not text has no parts to merge, and no place for markers.
    fn binary(
        &mut self,
        lineage: &Lineage,
        user_path: &str,
        contents: Three<Option<&Bytes>>,
    ) -> Option<Bytes> {
        let is_taken = match contents.verdict(lineage.base.is_known()) {
            Verdict::Conflict(reason) => {
                let size = |content: &Bytes| match decode(content) {
                    Some(text) => format!("({})", text::count(text.lines().count(), "line")),
                    None if content.len() > yaml::MAX_FILE_BYTES => {
                        format!("(over the limit of {} MiB)", yaml::MAX_FILE_BYTES >> 20)
                    }
                    None => "(not UTF-8 text)".to_owned(),
                };
                let values = contents.map(|content| content.map(size));
                self.ask(
                    Dispute { key: None, reason, values }.in_file(user_path, &Secrets::default()),
                    lineage,
                ) == Decision::New
            }
            verdict => verdict == Verdict::TakeRendered,
        };
        if is_taken { contents.rendered } else { contents.user }.cloned()
    }

    fn ask(&mut self, conflict: Conflict, lineage: &Lineage) -> Decision {
        let is_decidable = conflict.reason.is_decidable();
        let decision = if is_decidable { (self.decide)(&conflict) } else { Decision::Undecided };
        let file = match decision {
            Decision::Mine | Decision::New => return decision,
            Decision::Markers => lineage.target.clone(),
            Decision::Undecided => conflict.file,
        };
        self.merged.conflicts.push(Conflict { file, ..conflict });
        decision
    }

    fn refuse(&mut self, file: &str, line: Option<usize>, reason: Reason) {
        let (file, key) = (file.to_owned(), line.map(|line| format!("line {}", line + 1)));
        self.merged.conflicts.push(Conflict {
            file,
            key,
            reason,
            base: None,
            mine: None,
            new: None,
        });
    }

    /// Takes back each new file that needs a file of the user's to be a folder, or the reverse.
    fn refuse_clashing_paths(&mut self) {
        let (user, changes) = (self.trees.user, &self.merged.changes);
        let stays = |path: &str| user.contains_key(path) && changes.get(path) != Some(&None);
        let clashes = |path: &&String| {
            !user.contains_key(*path)
                && (tree::folders_of(path).any(stays)
                    || tree::under(user, path).any(|(inner, _)| stays(inner)))
        };
        for path in changes.keys().filter(clashes).cloned().collect::<Vec<_>>() {
            self.merged.changes.remove(&path);
            self.refuse(&path, None, Reason::InTheWay);
        }
    }
}
