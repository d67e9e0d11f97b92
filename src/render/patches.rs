//! The spec's `patches`, laid over the rendered text so that its comments stay.

use std::collections::HashMap;

use super::output::Rendered;
use crate::error::{Error, Result};
use crate::inventory::{Glob, glob};
use crate::spec::{Patch, Spec};
use crate::tree::{self, Bytes};
use crate::yaml::edit::{self, Action, END, Edit, EditError, Fragment, Piece};
use crate::yaml::{self, Entry, Node, Route, ScalarType, Value};

/// What all patches together may add. One patch is copied into every object that it targets.
const MAX_ADDED_BYTES: usize = 32 << 20;

pub fn apply(spec: &Spec, rendered: &mut Rendered) -> Result<()> {
    let mut added = 0;
    for (index, patch) in spec.patches.iter().enumerate() {
        let key = format!("patches.{index}");
        let names = glob(patch.target.name.as_deref().unwrap_or("*"), false).ok_or_else(|| {
            Error::input("the pattern is malformed or too complex")
                .at_key(format!("{key}.target.name"))
                .hint("write a pattern such as `*-prod`")
        })?;
        let mut has_matched = false;
        for (path, content) in rendered.files.iter_mut().chain(&mut rendered.resources) {
            if tree::is_yaml(path) {
                let size = content.len();
                has_matched |= patch_file(content, patch, &names).map_err(|cause| {
                    Error::input(format!("the patch does not fit {path}: {cause}"))
                        .at_key(format!("{key}.patch"))
                        .hint("give it the shape of the objects that it targets")
                })?;
                added += content.len().saturating_sub(size);
            }
            if added > MAX_ADDED_BYTES {
                let limit = MAX_ADDED_BYTES >> 20;
                return Err(Error::input(format!("the patches add more than {limit} MiB"))
                    .at_key(key)
                    .hint("make the patch smaller, or name fewer objects as its target"));
            }
        }
        if !has_matched {
            return Err(Error::input("the patch matches no generated object")
                .at_key(format!("{key}.target"))
                .hint("check the kind, with its capitals, and the name's pattern; or remove the patch"));
        }
    }
    Ok(())
}

fn patch_file(content: &mut Bytes, patch: &Patch, names: &Glob) -> Result<bool, EditError> {
    let mut text = String::from_utf8_lossy(content).into_owned();
    // A Helm template does not parse, and so has no target.
    let documents = if text.contains(&*patch.target.kind) {
        yaml::parse(&text).unwrap_or_default()
    } else {
        Vec::new()
    };
    let mut has_matched = false;
    for (index, document) in documents.iter().enumerate() {
        let name = document.text_at("metadata.name").unwrap_or_default();
        if document.text_at("kind") == Some(&patch.target.kind) && names.is_match(name) {
            has_matched = true;
            text =
                edit::apply_all(&text, index, &edits(document, &Route::default(), &patch.entries))?;
        }
    }
    if has_matched {
        *content = text.into_bytes().into();
    }
    Ok(has_matched)
}

/// The edits of a JSON merge patch (RFC 7386) on `map`, which lies at `route`.
fn edits(map: &Node, route: &Route, patch: &[Entry]) -> Vec<Edit> {
    let rendered: HashMap<&str, &Node> =
        map.effective_entries().map(|entry| (entry.name(), &entry.value)).collect();
    let mut all = Vec::new();
    for entry in patch {
        let (key, wanted) = (entry.name(), &entry.value);
        match rendered.get(key) {
            None if wanted.is_null() => {}
            None => {
                let piece = Piece::new(Some(key), without_nulls(wanted));
                all.push(Edit::new(route.clone(), Action::Insert(END, piece)));
            }
            Some(_) if wanted.is_null() => all.push(Edit::new(route.key(key), Action::Remove)),
            Some(old) if matches!(wanted.value, Value::Map(_)) && !old.entries().is_empty() => {
                all.extend(edits(old, &route.key(key), wanted.entries()));
            }
            Some(old) => {
                all.push(Edit::new(route.key(key), Action::Replace(in_place_of(old, wanted))))
            }
        }
    }
    all
}

/// A decimal in the place of text is a version, which Kubernetes would shorten unless it is quoted.
/// A whole number may well be meant as one, as a port is in the place of its name.
fn in_place_of(old: &Node, wanted: &Node) -> Fragment {
    match (old.scalar_type(), wanted.scalar_type()) {
        (Some(ScalarType::Text), Some(ScalarType::Float)) => {
            Fragment::of_data(&wanted.text().into())
        }
        _ => without_nulls(wanted),
    }
}

fn without_nulls(node: &Node) -> Fragment {
    let Value::Map(entries) = &node.value else { return Fragment::of_node(node) };
    let kept = entries.iter().filter(|entry| !entry.value.is_null());
    Fragment::map(kept.map(|entry| Piece::new(Some(entry.name()), without_nulls(&entry.value))))
}
