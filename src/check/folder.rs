//! Reads from the disk and from Git all that a check of a folder needs. No rule reads either.

use std::path::Path;

use super::context::Context;
use super::rules::may_pin_crossplane;
use crate::expand::tools::{Options, Tools};
use crate::repo::{GitFacts, History, Snapshot};
use crate::tree::Tree;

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
