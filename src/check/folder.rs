//! Reads from the disk and from Git all that a check of a folder needs. No rule reads either.

use std::path::Path;

use super::context::Context;
use super::rules::may_pin_crossplane;
use crate::expand::tools::{Options, Tools};
use crate::platform::{Layout, PartId};
use crate::repo::{GitFacts, History, Snapshot, base};
use crate::tree::{self, Tree};

/// `snapshot` is what has been read of `dir`. Without `tools`, the context gives the built-in reading.
pub fn read(
    dir: &Path,
    snapshot: Snapshot,
    urls: &[String],
    tools: Option<Options>,
) -> (Tree, Context) {
    let mut context = Context::new(&snapshot.files, &GitFacts::of(dir), urls);
    context.expansion.tools = tools.map(|options| {
        let Snapshot { files, unread, .. } = snapshot.with_linked_folders();
        let unread = unread.into_iter().chain(context.unread.clone()).collect();
        Tools::new(options, context.origin.clone(), files, unread)
    });
    let Snapshot { files: tree, unread, .. } = snapshot;
    let mut context = context.with_unread(unread);
    context.safeguarded_apis = safeguarded_apis(dir, &context);
    // The files can be checked even where Git cannot be read.
    if let Ok(Some(history)) = History::of(dir) {
        context.unread.extend(history.not_checked_out(&tree).unwrap_or_default());
        let is_wanted = |path: &str| tree.get(path).is_some_and(|it| may_pin_crossplane(path, it));
        context.earlier = deployed_revisions(&history, &context)
            .iter()
            .map_while(|revision| history.tree_at(revision, is_wanted).ok())
            .map(|snapshot| snapshot.files)
            .collect();
    }
    (tree, context)
}

/// The base keeps an API's files as they were first written. All safeguards came with the release
/// that began to keep Argo CD from pruning the XRD.
fn safeguarded_apis(dir: &Path, context: &Context) -> Vec<String> {
    let Some(spec) = &context.spec else { return Vec::new() };
    let folders = spec.apis.keys().map(|name| Layout::of(spec).place(PartId::Api(name)).path);
    let is_safeguarded = |folder: &String| {
        let first_written = dir.join(base::stored_path(&tree::join(folder, "definition.yaml")));
        std::fs::read_to_string(first_written).is_ok_and(|text| text.contains("Prune=false"))
    };
    folders.filter(is_safeguarded).collect()
}

/// The cluster most likely runs the commit at which HEAD left the branch that Argo CD follows. On
/// that branch it runs HEAD, or HEAD's parent if a pipeline is checking what was just pushed.
fn deployed_revisions(history: &History, context: &Context) -> Vec<String> {
    let stated = context.spec.iter().map(|spec| &*spec.repo.branch);
    let fork = stated.chain(["main", "master"]).find_map(|branch| history.fork_point(branch));
    match fork.filter(|fork| Some(fork.as_str()) != history.head()) {
        Some(fork) => vec![fork],
        None => vec!["HEAD".to_owned(), "HEAD^".to_owned()],
    }
}
