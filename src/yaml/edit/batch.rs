//! Many edits for one parse. Made one by one, they would cost a parse of the whole text each.

use std::collections::{BTreeMap, HashMap};

use super::indentation::Indentation;
use super::splice::{Cursor, Splice};
use super::{Action, END, Edit, EditError, Source};
use crate::yaml::Step;

impl Source {
    /// The text after each of `edits` in turn.
    pub fn apply_all(&self, document: usize, edits: &[Edit]) -> Result<Self, EditError> {
        match edits {
            [] => Ok(self.clone()),
            [edit] => self.apply(document, edit),
            _ => {
                self.apply_at_once(document, &Vec::from_iter(edits)).map(Ok).unwrap_or_else(|| {
                    // Halving singles out the few edits that are in each other's way.
                    let (first, second) = edits.split_at(edits.len() / 2);
                    self.apply_all(document, first)?.apply_all(document, second)
                })
            }
        }
    }

    /// `None` if the edits overlap, depend on one another, or lead through an alias.
    pub fn apply_at_once(&self, document: usize, edits: &[&Edit]) -> Option<Self> {
        let intended = self.data_after(document, edits)?;
        self.reread(self.spliced(self.splices(document, edits)?, &[])?, &intended)
    }

    /// What to replace for each of the edits, all measured in the text as it is.
    pub(super) fn splices(&self, document: usize, edits: &[&Edit]) -> Option<Vec<Splice>> {
        let indentation = Indentation::of(self);
        splices_within(&Cursor::root(self, &indentation, self.documents.get(document)?), 0, edits)
    }
}

/// The splices for edits whose first `depth` steps lead to `cursor`.
///
/// Text that goes in at one offset ends up in the order of its splices. So what a member gains at
/// its end comes before what the collection gains after that member.
fn splices_within(cursor: &Cursor, depth: usize, edits: &[&Edit]) -> Option<Vec<Splice>> {
    let entries = cursor.node.entries().iter().enumerate();
    let positions: HashMap<&str, usize> = entries.map(|(at, entry)| (entry.name(), at)).collect();
    let mut by_member: BTreeMap<usize, Vec<&Edit>> = BTreeMap::new();
    let mut own = Vec::new();
    for edit in edits {
        let position = match edit.route.0.get(depth) {
            Some(Step::Key(key)) => *positions.get(key.as_str())?,
            Some(Step::Index(index)) => *index,
            None => {
                own.push(&edit.action);
                continue;
            }
        };
        by_member.entry(position).or_default().push(edit);
    }
    let mut splices = Vec::new();
    for (position, edits) in by_member {
        splices.extend(splices_within(&cursor.child(position)?, depth + 1, &edits)?);
    }
    // An insertion at a position pushes back what went in there earlier. One at the end does not.
    let (appending, others): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|action| matches!(action, Action::Insert(END, _)));
    for action in others.into_iter().rev().chain(appending) {
        splices.extend(match action {
            Action::Replace(value) => cursor.replace(value),
            Action::Remove => cursor.remove()?,
            Action::Insert(position, piece) => cursor.insert(*position, piece),
            Action::Reorder(order) => cursor.reorder(order)?,
            Action::Comment(comments) => cursor.comment(comments)?,
        });
    }
    Some(splices)
}
