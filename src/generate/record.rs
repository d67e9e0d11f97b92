//! `.planewright/`: the base, the schema for editors, and who wrote them.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::json;

use super::Project;
use super::priors::Priors;
use crate::catalog::{Series, Version};
use crate::error::{Error, Result};
use crate::merge::{same_but_for_format, same_content};
use crate::repo::base;
use crate::spec::Spec;
use crate::text;
use crate::tree::{self, Bytes, Changes, Tree};
use crate::yaml::{self, Node};

pub const STATE: &str = ".planewright/state.yaml";
const SCHEMA: &str = ".planewright/schema.json";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const CHECKS_LAYOUT_SINCE: Series = (0, 2);

/// What the last render knew, beyond its files.
#[derive(Clone, Default)]
pub struct Record {
    pub is_namespaced: bool,
    /// Whether the files were written by hand before there was a render.
    pub is_adopted: bool,
    /// The generated files that it has not had since then, where that was recorded.
    pub absent: Option<BTreeSet<String>>,
    /// Whether its writer let a key of `layout` pass that names no part.
    pub has_unchecked_layout: bool,
}

impl Record {
    /// Refuses a repository that a newer planewright wrote, whose changes this one would undo.
    pub fn read(tree: &Tree) -> Result<Option<Self>> {
        let Some(content) = tree.get(STATE) else { return Ok(None) };
        let documents = yaml::parse_file(STATE, &text::decode(STATE, content)?)?;
        let Some(state) = documents.first() else { return Ok(None) };
        let writer = state.text_at("writtenBy").map(Version::new);
        if let Some(writer) = writer.as_ref().filter(|it| it.is_above(&Version::new(VERSION))) {
            let message =
                format!("planewright {writer} last wrote this repository, and this is {VERSION}");
            let hint = format!(
                "install planewright {writer} or newer: an older one would undo its changes"
            );
            return Err(Error::input(message).hint(hint));
        }
        let paths =
            |list: &Node| list.items().iter().filter_map(Node::text).map(Into::into).collect();
        Ok(state.text_at("scope").map(|scope| Self {
            is_namespaced: scope != "cluster",
            is_adopted: state.text_at("adopted") == Some("true"),
            absent: state.get("absent").map(paths),
            has_unchecked_layout: writer.is_none_or(|it| it.series() < CHECKS_LAYOUT_SINCE),
        }))
    }
}

/// What has to change under `.planewright/` for it to record `render`. An adopted repository
/// gives the files that are `absent`.
pub fn changes(
    project: &Project,
    spec: &Spec,
    render: &Tree,
    absent: Option<&BTreeSet<String>>,
) -> Changes {
    let stored = &project.base;
    let gone =
        stored.files.keys().chain(stored.damaged.keys()).filter(|path| !render.contains_key(*path));
    let mut changes: Changes = gone.map(|path| (base::stored_path(path), None)).collect();
    let new = render.par_iter().filter(|(path, content)| stored.files.get(*path) != Some(content));
    let copies = new.map(|(path, content)| (base::stored_path(path), Some(base::encode(content))));
    let (schema, ()) = rayon::join(Spec::json_schema, || changes.par_extend(copies));
    let scope = if spec.crossplane.is_namespaced() { "namespaced" } else { "cluster" };
    let mut state = format!("writtenBy: {VERSION}\nscope: {scope}\n");
    state.extend(absent.map(|it| yaml::block(&json!({"adopted": true, "absent": it})) + "\n"));
    for (path, text) in [(STATE, state), (SCHEMA, schema)] {
        if project.disk.get(path).is_none_or(|old| !same_but_for_format(path, old, text.as_bytes()))
        {
            changes.insert(path.to_owned(), Some(Bytes::from(text.into_bytes())));
        }
    }
    changes
}

/// What has to change under `.planewright/` for it to have just these priors of `render`.
pub fn prior_changes(project: &Project, priors: &Priors, render: &Tree) -> Changes {
    let stored = tree::under(&project.disk, base::PRIORS);
    let mut changes: Changes = stored.map(|(path, _)| (path.to_owned(), None)).collect();
    for (path, prior) in priors {
        let (file, content) = (base::prior_path(path), prior.encode(render.get(path)));
        match project.disk.get(&file).is_some_and(|old| same_content(old, &content)) {
            true => changes.remove(&file),
            false => changes.insert(file, Some(content)),
        };
    }
    changes
}
