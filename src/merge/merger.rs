//! The merge of whole files: which stay, go, move, or need their contents merged.

use std::cell::LazyCell;

use super::conflict::{Conflict, Decision, Note, Reason};
use super::paths::{self, LastRender, Lineage, Trees};
use super::raw::{Ask, Masker, MergedText, RawConflict};
use super::three::Three;
use super::{documents, file, lines};
use crate::tree::{self, Bytes, Changes};
use crate::{text, yaml};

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

fn first_marker(content: &[u8]) -> Option<usize> {
    lines::first_marker(&text::plain(content)?)
}

/// Whether a file is UTF-8 with LF and no byte order mark, as a render is.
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
                (LastRender::NeverRendered, Some(rendered)) => {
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
                let from = user_path.to_owned();
                self.merged.notes.push(Note::EditMoved { file: file(), from });
            }
        }
        if is_moved || result.as_ref() != Some(user) {
            self.note_move(lineage);
            if lineage.base == LastRender::NeverRendered {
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
        // An absent version is fine, but one that is there has to be text.
        let as_text = |content: Option<&Bytes>| match content {
            Some(content) => text::plain(content).map(Some),
            None => Some(None),
        };
        let Some(plain) = contents.map(as_text).all() else {
            return self.binary(lineage, user_path, contents);
        };
        let texts = plain.each_ref().map(Option::as_deref);
        // Most files have no conflict, so credentials are looked for only once there is one.
        let masker = LazyCell::new(|| Masker::of(texts));
        let ask =
            &mut |conflict: RawConflict| self.ask(conflict.in_file(user_path, &masker), lineage);
        let (mode, path) = (lineage.mode(), lineage.render_path);
        let text = lines::with_markers(match texts.rendered {
            Some(_) => file::merge(mode, path, texts.map(Option::unwrap_or_default), ask),
            None => left_of_dropped(lineage, texts, ask)?,
        });
        if texts.user == Some(&text) {
            return Some(user.clone());
        }
        if str::from_utf8(user).is_err() {
            self.merged.notes.push(Note::SavedAsUtf8 { file: lineage.target.clone() });
        }
        Some(text::saved_like(user, &text))
    }

    /// What is not text has no parts to merge, and no place for markers.
    fn binary(
        &mut self,
        lineage: &Lineage,
        path: &str,
        contents: Three<Option<&Bytes>>,
    ) -> Option<Bytes> {
        let size = |content: &Bytes| match text::plain(content) {
            Some(text) => format!("({})", text::count(text.lines().count(), "line")),
            None if content.len() > yaml::MAX_FILE_BYTES => {
                format!("(over the limit of {} MiB)", yaml::MAX_FILE_BYTES >> 20)
            }
            None => "(not UTF-8 text)".to_owned(),
        };
        let decision = contents.verdict(lineage.mode()).decision(|reason| {
            let conflict =
                RawConflict { key: None, reason, values: contents.map(|it| it.map(size)) };
            self.ask(conflict.in_file(path, &Masker::default()), lineage)
        });
        if decision == Decision::New { contents.rendered } else { contents.user }.cloned()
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
        self.merged.conflicts.push(Conflict::at(file, line.map(lines::label), reason));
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

/// What stays of an edited file that the render drops, if anything does.
fn left_of_dropped(
    lineage: &Lineage,
    texts: Three<Option<&str>>,
    ask: &mut Ask,
) -> Option<MergedText> {
    // Keeping one object is no reason to keep the others of its file.
    let base = texts.base.filter(|_| tree::is_yaml(lineage.render_path));
    let edited = base.and_then(|base| documents::without_unedited(base, texts.user?));
    if edited.as_deref() == Some("") {
        return None;
    }
    let texts = Three { user: edited.as_deref().or(texts.user), ..texts };
    let mut is_dropped = true;
    let versions = MergedText::of_whole(texts.verdict(lineage.mode()), texts, &mut |conflict| {
        let decision = ask(conflict);
        is_dropped = decision == Decision::New;
        decision
    });
    (!is_dropped).then_some(versions)
}
