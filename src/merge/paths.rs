//! Which file of the base, of the user and of the new render are versions of one another.

use std::collections::{BTreeMap, BTreeSet};

use super::file::Base;
use super::moves::{Moves, find_moves, moved_folder, stem};
use super::{Sides, same_but_for_format, same_content};
use crate::tree::{self, Bytes};

/// One generated file through the three trees.
pub struct Lineage<'s> {
    /// Its path in the new render, or else in the base.
    pub rendered: &'s str,
    /// Where the user has it.
    pub held: Option<&'s str>,
    /// Where the result goes.
    pub target: String,
    pub base: Base<&'s Bytes>,
    pub ours: Option<&'s Bytes>,
    pub theirs: Option<&'s Bytes>,
}

/// Every file that is or was generated, in the order of their targets.
pub fn lineages<'s>(sides: &Sides<'s>) -> Vec<Lineage<'s>> {
    let render_moves = render_moves(sides);
    let earlier: BTreeSet<&'s String> = sides.base.keys().chain(sides.unknown_base).collect();
    let mut fresh: BTreeMap<&str, &Bytes> = (sides.theirs.iter())
        .filter(|(path, _)| !earlier.contains(path))
        .map(|(path, content)| (path.as_str(), content))
        .collect();
    let mut lineages = Vec::new();
    for path in earlier {
        let theirs = sides.theirs.get_key_value(render_moves.get(path).unwrap_or(path));
        let rendered = theirs.map_or(path, |(path, _)| path);
        fresh.remove(rendered.as_str());
        // A path that the render now uses for another file is that file's.
        let moved =
            sides.moves.get(path).filter(|to| *to == rendered || !sides.theirs.contains_key(*to));
        let ours = sides.ours.get_key_value(moved.unwrap_or(path));
        let base = sides.base.get(path).filter(|_| !sides.unknown_base.contains(path));
        lineages.push(Lineage {
            rendered,
            held: ours.map(|(path, _)| path.as_str()),
            target: moved.unwrap_or(rendered).clone(),
            base: base.map_or(Base::Unknown, Base::Rendered),
            ours: ours.map(|(_, content)| content),
            theirs: theirs.map(|(_, content)| content),
        });
    }
    let mut followed = BTreeSet::new();
    for (path, content) in fresh {
        let ours = sides.ours.get(path);
        let beside_siblings = moved_folder(tree::parent(path), sides.ours, sides.moves)
            .map(|folder| tree::join(folder, tree::file_name(path)))
            .filter(|it| !sides.ours.contains_key(it) && !sides.theirs.contains_key(it))
            .filter(|it| followed.insert(it.clone()));
        lineages.push(Lineage {
            rendered: path,
            held: ours.map(|_| path),
            target: beside_siblings.unwrap_or_else(|| path.to_owned()),
            base: Base::NeverRendered,
            ours,
            theirs: Some(content),
        });
    }
    lineages.sort_by(|a, b| a.target.cmp(&b.target));
    lineages
}

/// The render's moves, where they matter: an untouched file may just as well go and come.
pub fn render_moves(sides: &Sides) -> Moves {
    let is_touched = |path: &String| {
        sides.unknown_base.contains(path)
            || sides.ours.get(path).is_none_or(|ours| **ours != *sides.base[path])
    };
    if !sides.base.keys().any(|path| !sides.theirs.contains_key(path) && is_touched(path)) {
        return Moves::new();
    }
    let mut moves = find_moves(sides.base, sides.theirs);
    moves.retain(|from, to| {
        let is_free = !sides.ours.contains_key(to) || sides.moves.get(from) == Some(to);
        // One environment's values are much like another's, but are not the same file.
        let is_same_file = stem(from) == stem(to)
            || sides.base[from].split(|byte| *byte == b'\n').any(|it| it.starts_with(b"kind:"));
        is_free && is_same_file && !sides.unknown_base.contains(to)
    });
    moves
}

impl Lineage<'_> {
    /// Whether the user's file differs from the base, if only in its format.
    pub fn is_touched(&self) -> bool {
        self.ours.is_some_and(|ours| !self.is_base(ours))
    }

    pub fn is_edited(&self) -> bool {
        let is_reformatted = |ours: &Bytes| {
            self.base.content().is_some_and(|base| same_but_for_format(self.rendered, base, ours))
        };
        self.ours.is_some_and(|ours| !is_reformatted(ours))
    }

    pub fn is_changed_by_render(&self) -> bool {
        !self.theirs.is_some_and(|theirs| self.is_base(theirs))
    }

    fn is_base(&self, content: &[u8]) -> bool {
        self.base.content().is_some_and(|base| same_content(base, content))
    }
}
