//! Which file of the base, of the user and of the new render are versions of one another.

use std::collections::{BTreeMap, BTreeSet};

use super::formatting::{same_but_for_format, same_content};
use super::moves::{Moves, find_moves, moved_folder, stem};
use super::three::Mode;
use crate::tree::{self, Bytes, Tree};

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

/// What is known of the last render of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastRender<'s> {
    Rendered(&'s Bytes),
    NeverRendered,
    Unknown,
}

impl<'s> LastRender<'s> {
    pub fn content(self) -> Option<&'s Bytes> {
        if let Self::Rendered(content) = self { Some(content) } else { None }
    }
}

/// One generated file through the three trees.
pub struct Lineage<'s> {
    /// Its path in the new render, or else in the base.
    pub render_path: &'s str,
    /// Where the user has it.
    pub user_path: Option<&'s str>,
    /// Where the result goes.
    pub target: String,
    pub base: LastRender<'s>,
    pub user: Option<&'s Bytes>,
    pub rendered: Option<&'s Bytes>,
}

/// Every file that is or was generated, in the order of their targets.
pub fn lineages<'s>(trees: &Trees<'s>) -> Vec<Lineage<'s>> {
    let render_moves = render_moves(trees);
    let earlier: BTreeSet<&'s String> = trees.base.keys().chain(trees.unknown_base).collect();
    let mut fresh: BTreeMap<&str, &Bytes> = (trees.rendered.iter())
        .filter(|(path, _)| !earlier.contains(path))
        .map(|(path, content)| (path.as_str(), content))
        .collect();
    let mut lineages = Vec::new();
    for path in earlier {
        let rendered = trees.rendered.get_key_value(render_moves.current_path(path));
        let render_path = rendered.map_or(path, |(path, _)| path);
        fresh.remove(render_path.as_str());
        // A path that the render now uses for another file is that file's.
        let moved = trees
            .moves
            .get(path)
            .filter(|to| *to == render_path || !trees.rendered.contains_key(*to));
        let user = trees.user.get_key_value(moved.unwrap_or(path));
        let base = trees.base.get(path).filter(|_| !trees.unknown_base.contains(path));
        lineages.push(Lineage {
            render_path,
            user_path: user.map(|(path, _)| path.as_str()),
            target: moved.unwrap_or(render_path).clone(),
            base: base.map_or(LastRender::Unknown, LastRender::Rendered),
            user: user.map(|(_, content)| content),
            rendered: rendered.map(|(_, content)| content),
        });
    }
    let mut followed = BTreeSet::new();
    for (path, content) in fresh {
        let user = trees.user.get(path);
        let beside_siblings = moved_folder(tree::parent(path), trees.user, trees.moves)
            .map(|folder| tree::join(folder, tree::file_name(path)))
            .filter(|it| !trees.user.contains_key(it) && !trees.rendered.contains_key(it))
            .filter(|it| followed.insert(it.clone()));
        lineages.push(Lineage {
            render_path: path,
            user_path: user.map(|_| path),
            target: beside_siblings.unwrap_or_else(|| path.to_owned()),
            base: LastRender::NeverRendered,
            user,
            rendered: Some(content),
        });
    }
    lineages.sort_by(|a, b| a.target.cmp(&b.target));
    lineages
}

/// The files that the render moves. None are looked for unless the user has touched a dropped file,
/// since an untouched one can simply be deleted here and created there.
pub fn render_moves(trees: &Trees) -> Moves {
    let is_touched = |path: &String| {
        trees.unknown_base.contains(path)
            || trees.user.get(path).is_none_or(|user| **user != *trees.base[path])
    };
    if !trees.base.keys().any(|path| !trees.rendered.contains_key(path) && is_touched(path)) {
        return Moves::default();
    }
    let mut moves = find_moves(trees.base, trees.rendered);
    moves.0.retain(|from, to| {
        let is_free = !trees.user.contains_key(to) || trees.moves.get(from) == Some(to);
        // One environment's values are much like another's, but are not the same file.
        let is_same_file = stem(from) == stem(to)
            || trees.base[from].split(|byte| *byte == b'\n').any(|it| it.starts_with(b"kind:"));
        is_free && is_same_file && !trees.unknown_base.contains(to)
    });
    moves
}

impl Lineage<'_> {
    pub fn mode(&self) -> Mode {
        if self.base == LastRender::Unknown { Mode::UnknownBase } else { Mode::Usual }
    }

    /// Whether the user's file differs from the base, if only in its format.
    pub fn is_touched(&self) -> bool {
        self.user.is_some_and(|user| !self.is_base(user))
    }

    pub fn is_edited(&self) -> bool {
        let Some(user) = self.user else { return false };
        self.base.content().is_none_or(|base| !same_but_for_format(self.render_path, base, user))
    }

    pub fn is_changed_by_render(&self) -> bool {
        !self.rendered.is_some_and(|rendered| self.is_base(rendered))
    }

    fn is_base(&self, content: &[u8]) -> bool {
        self.base.content().is_some_and(|base| same_content(base, content))
    }
}
