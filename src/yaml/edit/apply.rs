//! One edit, made to the text and to the data, and accepted only if the two then agree.

use itertools::Itertools;
use serde_json::Value as Data;

use super::EditError;
use super::fragment::{Fragment, Piece, has_alias};
use super::indentation::{Indentation, lines};
use super::source::{Comments, Source};
use super::splice::Splice;
use crate::yaml::{Node, Route, Step};

/// The position that is past every member of any map or list.
pub const END: usize = usize::MAX;

#[derive(Clone, Debug)]
pub struct Edit {
    pub route: Route,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Replace(Fragment),
    Remove,
    /// Adds a member at a position, or at the end if that is past it.
    Insert(usize, Piece),
    /// For each position of a list, where its item is now.
    Reorder(Vec<usize>),
    Comment(Comments),
}

impl Edit {
    pub fn new(route: Route, action: Action) -> Self {
        Self { route, action }
    }

    /// Makes the edit to a document's data. `None` if that has no such place.
    fn change(&self, root: &mut Data) -> Option<()> {
        let steps = self.route.0.as_slice();
        match &self.action {
            Action::Replace(value) => *follow(root, steps)? = value.data(),
            Action::Remove => match (follow(root, steps.split_last()?.1)?, steps.last()?) {
                (Data::Object(map), Step::Key(key)) => drop(map.shift_remove(key)?),
                (Data::Array(items), Step::Index(at)) if *at < items.len() => {
                    drop(items.remove(*at))
                }
                _ => return None,
            },
            Action::Insert(at, piece) => match (follow(root, steps)?, piece.key.is_some()) {
                (map @ (Data::Object(_) | Data::Null), true) => {
                    map[piece.name()] = piece.value.data()
                }
                (Data::Array(items), false) => {
                    items.insert(items.len().min(*at), piece.value.data())
                }
                (list @ Data::Null, false) => *list = Data::Array(vec![piece.value.data()]),
                _ => return None,
            },
            Action::Reorder(order) => {
                let list = follow(root, steps)?;
                *list = order.iter().map(|from| list.get(from).cloned()).collect::<Option<_>>()?;
            }
            Action::Comment(_) => {}
        }
        Some(())
    }
}

fn follow<'d>(root: &'d mut Data, steps: &[Step]) -> Option<&'d mut Data> {
    steps.iter().try_fold(root, |data, step| match step {
        Step::Key(key) => data.get_mut(key),
        Step::Index(index) => data.get_mut(index),
    })
}

impl Source {
    /// The data that `edits` to one document have to give. `None` if one has no place there.
    pub fn data_after(&self, document: usize, edits: &[&Edit]) -> Option<Vec<Data>> {
        let mut data = self.data();
        edits.iter().try_for_each(|edit| edit.change(data.get_mut(document)?))?;
        Some(data)
    }

    /// The text after `edit` to one of its documents.
    pub fn apply(&self, document: usize, edit: &Edit) -> Result<Self, EditError> {
        self.apply_below(document, edit, &[])
    }

    /// Like [`Self::apply`], but the comments that `is_kept` stay even if their value goes.
    pub fn apply_keeping(
        &self,
        document: usize,
        edit: &Edit,
        is_kept: &dyn Fn(&str) -> bool,
    ) -> Result<Self, EditError> {
        let edited = self.apply(document, edit)?;
        let mut lost = self.comments_lost_in(&edited);
        lost.retain(|comment| is_kept(comment));
        if lost.is_empty() { Ok(edited) } else { self.apply_below(document, edit, &lost) }
    }

    /// The comments of this text that `edited` lacks.
    pub fn comments_lost_in(&self, edited: &Self) -> Vec<&str> {
        let mut lost = self.all_comments();
        for left in edited.all_comments() {
            if let Some(at) = lost.iter().position(|comment| *comment == left) {
                lost.remove(at);
            }
        }
        lost
    }

    /// Makes the edit, with the `rescued` comments on lines of their own above it.
    fn apply_below(
        &self,
        document: usize,
        edit: &Edit,
        rescued: &[&str],
    ) -> Result<Self, EditError> {
        let intended = self.data_after(document, &[edit]);
        let intended = intended.ok_or_else(|| EditError::Missing(edit.route.clone()))?;
        if let Some(first) = self.expansion(document, edit) {
            return self.apply(document, &first)?.apply_below(document, edit, rescued);
        }
        self.splices(document, &[edit])
            .and_then(|splices| self.spliced(splices, rescued))
            .and_then(|text| self.reread(text, &intended))
            .ok_or_else(|| EditError::NeedsRewrite(edit.route.clone()))
    }

    /// Like [`Self::apply_keeping`], but gives up format rather than the edit: first aliases, then
    /// all of it.
    pub fn apply_by_force(
        &self,
        document: usize,
        edit: &Edit,
        is_kept: &dyn Fn(&str) -> bool,
    ) -> Result<Self, EditError> {
        let apply = |source: &Self| source.apply_keeping(document, edit, is_kept);
        apply(self).or_else(|refusal| {
            (self.without_aliases(document).and_then(|source| apply(&source).ok()))
                .or_else(|| apply(&self.rewritten(is_kept)?).ok())
                .ok_or(refusal)
        })
    }

    /// The same data, with each alias, and each map that has a `<<`, written out.
    fn without_aliases(&self, document: usize) -> Option<Self> {
        let mut source = self.clone();
        while let Some((route, node)) =
            first_with_alias(source.documents.get(document)?, Route::default())
        {
            let copy = Edit::new(route, Action::Replace(Fragment::of(&source, node)));
            source = source.apply_keeping(document, &copy, &|_| true).ok()?;
        }
        Some(source)
    }

    /// The same data written afresh, below the comments that `is_kept`.
    fn rewritten(&self, is_kept: &dyn Fn(&str) -> bool) -> Option<Self> {
        let comments = lines(self.all_comments().into_iter().filter(|it| is_kept(it)), "");
        let write = |root: &Node| match Fragment::of_node(root) {
            value if self.is_json => Indentation::of(self).flow(&value, Some("")) + "\n",
            value => value.to_yaml() + "\n",
        };
        self.reread(comments + &self.documents.iter().map(write).join("---\n"), &self.data())
    }

    /// The edit that has to come first if the route leads through an alias or a `<<`.
    fn expansion(&self, document: usize, edit: &Edit) -> Option<Edit> {
        let steps = &edit.route.0;
        let goes_inside = matches!(edit.action, Action::Insert(..) | Action::Reorder(_));
        let mut node = self.documents.get(document)?;
        for depth in 0..steps.len() + usize::from(goes_inside) {
            let first = |action| Some(Edit::new(Route(steps[..depth].to_vec()), action));
            if node.is_alias {
                return first(Action::Replace(Fragment::of(self, node)));
            }
            let child = node.follow(steps.get(depth..=depth)?)?;
            if let Step::Key(key) = &steps[depth]
                && !node.entries().iter().any(|entry| entry.name() == key)
            {
                let copy = Piece::new(Some(key), Fragment::of_node(child));
                return first(Action::Insert(END, copy));
            }
            node = child;
        }
        None
    }

    pub(super) fn spliced(&self, mut splices: Vec<Splice>, rescued: &[&str]) -> Option<String> {
        if let Some((range, _)) = splices.last().filter(|_| !rescued.is_empty()) {
            let line = self.line_start(range.start);
            let margin = self.margin(self.next_token(line));
            splices.push((line..line, lines(rescued, margin)));
        }
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::new();
        let mut done = 0;
        for (range, replacement) in splices {
            text += self.text.get(done..range.start)?;
            text += &replacement;
            done = range.end;
        }
        Some(text + self.text.get(done..)?)
    }
}

/// The first node whose text refers to an anchor.
fn first_with_alias(node: &Node, route: Route) -> Option<(Route, &Node)> {
    if has_alias(node) {
        return Some((route, node));
    }
    let entries = node.entries().iter().map(|entry| (&entry.value, route.key(entry.name())));
    let items = node.items().iter().enumerate().map(|(index, item)| (item, route.index(index)));
    entries.chain(items).find_map(|(child, route)| first_with_alias(child, route))
}
