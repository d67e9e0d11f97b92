//! The commits at which an object may have left Git, told from their text alone.

use std::collections::HashSet;

use crate::error::Result;
use crate::guard::repository::Repository;
use crate::guard::source_files::is_manifest;
use crate::inventory::is_kustomization;

/// How many commits are looked at.
const MAX_COMMITS: usize = 2000;
/// How many of them are read in full, each with its parent.
const MAX_READ: usize = 200;

/// Parts of the keys that say what an object is, where it goes, who syncs it and whether that prunes.
const DECISIVE_KEYS: [&str; 16] = [
    "allowEmpty",
    "apiVersion",
    "automated",
    "enabled",
    "exclude",
    "finalizers",
    "include",
    "kind",
    "name",
    "path",
    "prune",
    "recurse",
    "resources",
    "server",
    "syncOptions",
    "values",
];

#[derive(Default)]
pub struct RelevantCommits {
    /// The states to read, the newest first.
    pub commits: Vec<String>,
    /// Every word of the manifests that they changed, as those were before.
    pub words: HashSet<String>,
}

impl RelevantCommits {
    pub fn of(repository: &Repository) -> Result<Self> {
        let mut found = Self::default();
        let (Some(history), Some(start)) = (repository.history, repository.start()) else {
            return Ok(found);
        };
        found.commits.push(start.to_owned());
        let mut count = 0;
        for step in history.steps(start, repository.searched_folder(), MAX_COMMITS) {
            let edits = step.edits.iter().filter(|it| is_manifest(&it.path));
            // Of new files, only a kustomization can take an object away.
            let edits: Vec<_> =
                edits.filter(|it| !it.is_new() || is_kustomization(&it.path)).collect();
            let mut is_relevant = false;
            for versions in history.versions(&edits)? {
                let [old, new] = versions.each_ref().map(|it| String::from_utf8_lossy(it));
                if !decisive_lines(&old).eq(decisive_lines(&new)) {
                    is_relevant = true;
                    found.words.extend(words_in(&old).map(str::to_owned));
                }
            }
            if is_relevant {
                found.commits.extend([step.commit, step.parent]);
                count += 1;
            }
            if count == MAX_READ {
                break;
            }
        }
        found.commits.dedup();
        Ok(found)
    }
}

pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty())
}

/// Leaves out such lines as a version or a tag, which most commits are about.
fn decisive_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| {
        let key = line.split(':').next().unwrap_or_default();
        line.starts_with("- ")
            || line.contains(['{', '['])
            || DECISIVE_KEYS.iter().any(|it| key.contains(it))
    })
}
