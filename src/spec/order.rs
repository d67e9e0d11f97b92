//! Where a new entry goes in the spec.
//!
//! Git cannot merge two branches that both add lines at the end of one map. In a fixed order, their
//! entries mostly land apart.

use crate::yaml::edit::{Action, END, Edit};
use crate::yaml::{Entry, Node, Step, Style};

/// The sections that are maps by name, and whose order means nothing. That of `environments` does:
/// the first gets the examples.
const SORTED_SECTIONS: [&str; 6] = ["addons", "apis", "apps", "clouds", "layout", "versions"];

/// The order of sections. It is that of `init`, but for `apis`: after `clouds`, which often ends
/// the file, it would land on the same line as a first app, another cloud or another environment.
fn sections() -> Vec<String> {
    let schema = schemars::schema_for!(super::Spec);
    let keys = schema.as_value()["properties"].as_object().into_iter().flat_map(|map| map.keys());
    let with_apis = |key: &String| match key.as_str() {
        "apis" => Vec::new(),
        "clouds" => vec!["apis".to_owned(), key.clone()],
        _ => vec![key.clone()],
    };
    keys.flat_map(with_apis).collect()
}

/// Moves the insertion of a section to its place among the others, and that of a key to its place in
/// the alphabet, if its section is sorted.
pub fn sorted_in(root: &Node, mut edit: Edit) -> Edit {
    if edit.route.0.is_empty()
        && let Action::Insert(position, section) = &mut edit.action
    {
        *position = position_of_section(root, section.name());
    }
    if let [Step::Key(section)] = edit.route.0.as_slice()
        && SORTED_SECTIONS.contains(&section.as_str())
        && let Some(map) = root.get(section)
        && let Action::Insert(position, entry) = &mut edit.action
    {
        *position = position_among(map.entries().iter().map(Entry::name), entry.name());
    }
    edit
}

/// After the last section that comes before `new`, whether or not the others are in order.
fn position_of_section(root: &Node, new: &str) -> usize {
    let sections = sections();
    let earlier = &sections[..sections.iter().position(|it| it == new).unwrap_or(0)];
    let last =
        root.entries().iter().rposition(|section| earlier.iter().any(|it| it == section.name()));
    last.map_or(END, |last| last + 1)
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
