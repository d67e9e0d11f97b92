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
const SECTIONS: [&str; 22] = [
    "format",
    "name",
    "repo",
    "catalogs",
    "argocd",
    "crossplane",
    "leastPrivilege",
    "apis",
    "clouds",
    "examples",
    "secrets",
    "environments",
    "apps",
    "addons",
    "addonsParent",
    "ci",
    "versions",
    "patches",
    "templates",
    "readme",
    "layout",
    "check",
];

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
    let earlier = &SECTIONS[..SECTIONS.iter().position(|it| *it == new).unwrap_or(0)];
    let last = root.entries().iter().rposition(|section| earlier.contains(&section.name()));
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::SECTIONS;
    use crate::spec::Spec;

    #[test]
    fn every_section_has_its_place() {
        let schema: serde_json::Value = serde_json::from_str(&Spec::json_schema()).unwrap();
        let sections = schema["properties"].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(BTreeSet::from_iter(sections), BTreeSet::from(SECTIONS));
    }
}
