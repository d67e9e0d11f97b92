//! Which folders Git ignores, such as `node_modules` and `.terraform`.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use git2::{Odb, Repository};

use super::git::Git;
use crate::tree;

pub struct IgnoredFolders {
    rules: Option<Repository>,
    /// The folder being read, as the rules name it.
    prefix: String,
    git: Option<Git>,
    tracked: OnceCell<Option<BTreeMap<String, ()>>>,
}

impl IgnoredFolders {
    pub fn below(dir: &Path) -> Self {
        let git = Git::find(dir).ok().flatten();
        let enclosing = git.as_ref().and_then(|git| {
            let rules = Repository::open(&git.root).ok().or_else(|| rules_in(&git.root))?;
            // Someone who names an ignored folder wants it read.
            let is_wanted = git.prefix.is_empty() || !matches(&rules, &git.prefix);
            is_wanted.then(|| (Some(rules), git.prefix.clone()))
        });
        let (rules, prefix) = enclosing.unwrap_or_else(|| (rules_in(dir), String::new()));
        Self { rules, prefix, git, tracked: OnceCell::new() }
    }

    /// Whether a rule matches the folder, and it contains no tracked file.
    pub fn contains(&self, folder: &str) -> bool {
        let path = tree::join(&self.prefix, folder);
        self.rules.as_ref().is_some_and(|rules| matches(rules, &path)) && !self.is_tracked(folder)
    }

    /// Whether a rule matches the file, be it tracked or not.
    pub fn ignores_file(&self, file: &str) -> bool {
        let path = tree::join(&self.prefix, file);
        self.rules.as_ref().is_some_and(|rules| rules.is_path_ignored(path).unwrap_or(false))
    }

    fn is_tracked(&self, folder: &str) -> bool {
        let Some(git) = &self.git else { return false };
        let list = || Some(git.tracked().ok()?.into_iter().map(|path| (path, ())).collect());
        // When Git cannot tell, reading too much is the safe side.
        let Some(tracked) = self.tracked.get_or_init(list) else { return true };
        tree::under(tracked, &tree::join(&git.prefix, folder)).next().is_some()
    }
}

/// A repository with nothing but a work tree, for its `.gitignore` files.
fn rules_in(dir: &Path) -> Option<Repository> {
    let rules = Repository::from_odb(Odb::new().ok()?).ok()?;
    rules.set_workdir(dir, false).ok()?;
    Some(rules)
}

fn matches(rules: &Repository, folder: &str) -> bool {
    rules.is_path_ignored(format!("{folder}/")).unwrap_or(false)
}
