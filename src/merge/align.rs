//! Which member of one version of a map, list or file is which member of the others.

use std::collections::HashSet;
use std::hash::Hash;

use itertools::Itertools;

use super::identity::{Item, likeness};
use super::three::{Mode, Three, Verdict};

/// Past this many pairs of unmatched items, none is compared with each other one.
const MAX_COMPARISONS: usize = 10_000;

/// One member's index in each version that has it.
pub type Row = Three<Option<usize>>;

/// Whether an item that took another's place is that one, edited.
pub type IsSuccessor = fn(&Item, &Item) -> bool;

/// For each item of one list, its index in another.
struct Pairing<'i> {
    from: &'i [Item],
    to: &'i [Item],
    partner: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'i> Pairing<'i> {
    fn new(from: &'i [Item], to: &'i [Item]) -> Self {
        Self { from, to, partner: vec![None; from.len()], is_taken: vec![false; to.len()] }
    }

    fn pair(&mut self, from: usize, to: usize) {
        self.partner[from] = Some(to);
        self.is_taken[to] = true;
    }

    fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let from = (0..self.from.len()).filter(|at| self.partner[*at].is_none());
        (from.collect(), (0..self.to.len()).filter(|at| !self.is_taken[*at]).collect())
    }

    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(&'i Item) -> Option<K>) {
        let (from, to) = self.unpaired();
        // Backwards, so that `pop` gives the first item of a key.
        let keyed = to.into_iter().rev().filter_map(|at| Some((key(&self.to[at])?, at)));
        let mut waiting = keyed.into_group_map();
        for at in from {
            if let Some(found) = key(&self.from[at]).and_then(|it| waiting.get_mut(&it)?.pop()) {
                self.pair(at, found);
            }
        }
    }

    /// Pairs items that are mostly the same and have the same name or none, the closest first.
    fn by_likeness(&mut self, accepts: impl Fn(&Item) -> bool) {
        let (from, mut to) = self.unpaired();
        if from.is_empty() || from.len() * to.len() > MAX_COMPARISONS {
            return;
        }
        to.retain(|at| accepts(&self.to[*at]));
        let closest_first = (from.into_iter().cartesian_product(to))
            .filter(|(from, to)| self.from[*from].identity == self.to[*to].identity)
            .map(|(from, to)| (likeness(&self.from[from].data, &self.to[to].data), from, to))
            .filter(|(likeness, ..)| *likeness > 0.5)
            .sorted_by(|a, b| b.0.total_cmp(&a.0));
        for (_, from, to) in closest_first {
            if self.partner[from].is_none() && !self.is_taken[to] {
                self.pair(from, to);
            }
        }
    }

    /// Pairs an item with the only one that is now between its neighbours.
    fn by_place(&mut self, accepts: impl Fn(&Item, &Item) -> bool) {
        for at in self.unpaired().0 {
            let start = at.checked_sub(1).map_or(Some(0), |it| self.partner[it].map(|to| to + 1));
            let end = self.partner.get(at + 1).copied().unwrap_or(Some(self.to.len()));
            if let Some(to) = start
                && end == Some(to + 1)
                && !self.is_taken[to]
                && accepts(&self.from[at], &self.to[to])
            {
                self.pair(at, to);
            }
        }
    }
}

fn is_same(a: &Item, b: &Item) -> bool {
    a == b || (a.identity.is_some() && a.identity == b.identity)
}

/// Follows the base's items into `side`. What `other` has too is an addition, not a successor.
fn follow<'i>(
    base: &'i [Item],
    side: &'i [Item],
    other: &[Item],
    test: IsSuccessor,
) -> Pairing<'i> {
    let mut pairing = Pairing::new(base, side);
    pairing.by_key(Some);
    pairing.by_likeness(|new| !other.contains(new));
    pairing.by_key(|item| item.identity.as_ref());
    pairing.by_place(|old, new| test(old, new) && !other.iter().any(|it| is_same(it, new)));
    pairing
}

/// The rows of every member of the three versions: the user's in order, then the render's.
pub fn align(items: Three<&[Item]>, is_successor: IsSuccessor) -> Vec<Row> {
    let user = follow(items.base, items.user, items.rendered, is_successor);
    let rendered = follow(items.base, items.rendered, items.user, is_successor);
    let mut rows: Vec<Row> = (0..items.base.len())
        .map(|at| Row { base: Some(at), user: user.partner[at], rendered: rendered.partner[at] })
        .collect();

    let (user_added, render_added) = (user.unpaired().1, rendered.unpaired().1);
    let pick = |all: &[Item], added: &[usize]| added.iter().map(|at| all[*at].clone()).collect();
    let added: [Vec<Item>; 2] =
        [pick(items.user, &user_added), pick(items.rendered, &render_added)];
    let mut both = Pairing::new(&added[0], &added[1]);
    both.by_key(Some);
    // A name that a list uses more than once identifies nothing.
    let names = [items.user, items.rendered].map(|list| list.iter().flat_map(|it| &it.identity));
    let repeated: HashSet<&String> = names.into_iter().flat_map(Itertools::duplicates).collect();
    both.by_key(|item| item.identity.as_ref().filter(|it| !repeated.contains(it)));
    for (user, partner) in user_added.into_iter().zip(&both.partner) {
        let rendered = partner.map(|at| render_added[at]);
        rows.push(Row { base: None, user: Some(user), rendered });
    }
    let only_rendered = both.unpaired().1.into_iter().map(|at| render_added[at]);
    rows.extend(only_rendered.map(|at| Row { base: None, user: None, rendered: Some(at) }));

    rows.retain(|row| row.user.is_some() || row.rendered.is_some());
    rows.sort_by_key(|row| (row.user.is_none(), row.user, row.rendered));
    rows
}

/// Puts each row that only the render has after its predecessor there, and past what it drops.
///
/// That is before the user's additions, which so keep the last word in lists where order matters.
pub fn interleave(rows: &[Row]) -> Vec<Row> {
    let (mut merged, added): (Vec<Row>, Vec<Row>) = rows.iter().partition(|row| row.user.is_some());
    for row in added {
        let is_earlier = |it: &Row| it.rendered.is_some() && it.rendered < row.rendered;
        let predecessor = merged.iter().positions(is_earlier).max_by_key(|at| merged[*at].rendered);
        let after = predecessor.map_or(0, |at| at + 1);
        let dropped =
            merged[after..].iter().take_while(|it| it.base.is_some() && it.rendered.is_none());
        merged.insert(after + dropped.count(), row);
    }
    merged
}

/// Whose order the items that every version has should be in.
pub fn whose_order(rows: &[Row], mode: Mode) -> Verdict {
    let order = |index: fn(&Three<usize>) -> usize| {
        let common = rows.iter().filter_map(|row| row.all());
        Some(common.sorted_by_key(index).map(|row| row.base).collect_vec())
    };
    let (base, user) = (order(|it| it.base), order(|it| it.user));
    Three { base, user, rendered: order(|it| it.rendered) }.verdict(mode)
}

/// Puts the rows that every version has in the render's order. Returns the user's index of each row.
pub fn reorder(rows: &mut [Row]) -> Vec<usize> {
    let is_common = |row: &Row| row.all().is_some();
    let common = rows.iter().copied().filter(is_common).sorted_by_key(|row| row.rendered);
    rows.iter_mut().filter(|row| is_common(row)).set_from(common);
    rows.iter().filter_map(|row| row.user).collect()
}
