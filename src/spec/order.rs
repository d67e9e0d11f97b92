//! Where a new entry goes in the spec.
//!
//! Git cannot merge two branches that both add lines at the end of one map. In alphabetical order,
//! their entries mostly land apart.

use crate::yaml::edit::{Action, END, Edit};
use crate::yaml::{Entry, Node, Step, Style};

/// The sections that are maps by name, and whose order means nothing. That of `environments` does:
/// the first gets the examples.
const SORTED_SECTIONS: [&str; 5] = ["apis", "apps", "clouds", "layout", "versions"];

/// Moves the insertion of a key to its place in the alphabet, if its section is sorted.
pub fn sorted_in(root: &Node, mut edit: Edit) -> Edit {
    if let [Step::Key(section)] = edit.route.0.as_slice()
        && SORTED_SECTIONS.contains(&section.as_str())
        && let Some(map) = root.get(section)
        && let Action::Insert(position, entry) = &mut edit.action
    {
        *position = position_among(map.entries().iter().map(Entry::name), entry.name());
    }
    edit
}

/// Where a word goes in a list. On one line, no order would help Git, so it goes last.
pub fn position_in_list(list: Option<&Node>, word: &str) -> usize {
    match list {
        Some(list) if list.style == Style::Block => {
            position_among(list.items().iter().map(|item| item.text().unwrap_or_default()), word)
        }
        _ => END,
    }
}

/// Before the first name that sorts after `new`, whether or not the others are in order.
fn position_among<'n>(mut names: impl Iterator<Item = &'n str>, new: &str) -> usize {
    names.position(|name| name > new).unwrap_or(END)
}
