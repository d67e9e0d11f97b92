//! The spec's `patches`, laid over the rendered text so that its comments stay.

use serde_json::{Map, Value};

use super::output::Rendered;
use crate::error::{Error, Result};
use crate::inventory::{Glob, glob};
use crate::spec::{Patch, Spec};
use crate::tree::{self, Bytes};
use crate::yaml::edit::{self, EditError};
use crate::yaml::{self, Node, Route};

pub fn apply(spec: &Spec, rendered: &mut Rendered) -> Result<()> {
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
                has_matched |= patch_file(content, patch, &names).map_err(|cause| {
                    Error::input(format!("the patch does not fit {path}: {cause}"))
                        .at_key(format!("{key}.patch"))
                        .hint("give it the shape of the objects that it targets")
                })?;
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
    // A Helm template does not parse, and so holds no target.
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
            text = merge(text, index, document, &Route::default(), &patch.patch)?;
        }
    }
    if has_matched {
        *content = text.into_bytes().into();
    }
    Ok(has_matched)
}

/// A JSON merge patch (RFC 7386) on the map `node`, which lies at `route`.
fn merge(
    mut text: String,
    document: usize,
    node: &Node,
    route: &Route,
    patch: &Map<String, Value>,
) -> Result<String, EditError> {
    for (key, wanted) in patch {
        let route = route.key(key);
        text = match (node.get(key), wanted) {
            (None, Value::Null) => text,
            (Some(_), Value::Null) => edit::remove(&text, document, &route)?,
            (Some(child), Value::Object(patch)) if !child.entries().is_empty() => {
                merge(text, document, child, &route, patch)?
            }
            _ => edit::set(
                &text,
                document,
                &route,
                &format!("{}\n", yaml::block(&without_nulls(wanted))),
            )?,
        };
    }
    Ok(text)
}

fn without_nulls(value: &Value) -> Value {
    let Value::Object(map) = value else { return value.clone() };
    map.iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.clone(), without_nulls(value)))
        .collect()
}
