//! Changes to YAML and JSON text that keep everything else as it was typed.
//!
//! An edit replaces a few bytes, found by the parser's spans. The result is then parsed again and
//! compared with the intended data, so an edit is either right or refused.

mod apply;
mod batch;
mod endings;
mod fragment;
mod indentation;
mod source;
mod splice;
#[cfg(test)]
mod tests;

pub use apply::{Action, END, Edit};
pub use endings::{normalize, restore};
pub use fragment::{Fragment, Piece};
pub use source::{Comments, Member, Source};

use super::{Node, Route, Step};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("invalid YAML: {0}")]
    Syntax(String),
    #[error("the key `{0}` appears twice")]
    RepeatedKey(String),
    #[error("{} is missing, or is not the map or list that this needs", named(.0))]
    Missing(Route),
    /// The edit would change other values too, as one to an anchor does.
    #[error("{} cannot be changed alone: write it without anchors, tags or `?` keys", named(.0))]
    NeedsRewrite(Route),
}

fn named(route: &Route) -> String {
    if route.0.is_empty() { "the document".to_owned() } else { format!("`{route}`") }
}

/// Replaces the value at `route`, or creates its key, and missing parents, at the end of its map.
pub fn set(text: &str, document: usize, route: &Route, yaml: &str) -> Result<String, EditError> {
    let value = Fragment::parse(yaml)?;
    edited(text, document, route, |root| setting(root, route, value))
}

/// Removes a key or an item with its own comments. An emptied map or list becomes `{}` or `[]`.
pub fn remove(text: &str, document: usize, route: &Route) -> Result<String, EditError> {
    edited(text, document, route, |_| Some(Edit::new(route.clone(), Action::Remove)))
}

/// Appends to the list at `route` in that list's style, and creates the list if there is none.
pub fn push(text: &str, document: usize, route: &Route, yaml: &str) -> Result<String, EditError> {
    let item = Piece::new(None, Fragment::parse(yaml)?);
    edited(text, document, route, |root| match root.follow(&route.0) {
        Some(_) => Some(Edit::new(route.clone(), Action::Insert(END, item))),
        None => setting(root, route, Fragment::list([item])),
    })
}

/// Makes each of `edits` in turn, in about the time that one takes.
pub fn apply_all(text: &str, document: usize, edits: &[Edit]) -> Result<String, EditError> {
    Ok(restore(text, &Source::read(normalize(text))?.apply_all(document, edits)?.text))
}

/// The edit that [`set`] makes.
pub fn setting(root: &Node, route: &Route, mut value: Fragment) -> Option<Edit> {
    let mut parent = route.clone();
    if root.follow(&route.0).is_some() {
        return Some(Edit::new(parent, Action::Replace(value)));
    }
    loop {
        let Step::Key(key) = parent.0.pop()? else { return None };
        let entry = Piece::new(Some(&key), value);
        if root.follow(&parent.0).is_some() {
            return Some(Edit::new(parent, Action::Insert(END, entry)));
        }
        value = Fragment::map([entry]);
    }
}

fn edited(
    text: &str,
    document: usize,
    route: &Route,
    plan: impl FnOnce(&Node) -> Option<Edit>,
) -> Result<String, EditError> {
    let mut source = Source::read(normalize(text))?;
    if source.documents.is_empty() {
        source = Source::read(source.text + "{}\n")?;
    }
    let edit = source.documents.get(document).and_then(plan);
    let edit = edit.ok_or_else(|| EditError::Missing(route.clone()))?;
    Ok(restore(text, &source.apply(document, &edit)?.text))
}
