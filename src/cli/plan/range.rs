//! Which two commits are compared, and which branch they stand for.

use itertools::Itertools;

use crate::check::Context;
use crate::error::{Error, Result};
use crate::inventory::Inventory;
use crate::repo::History;
use crate::text::shell_word;

const USUAL_BRANCHES: [&str; 2] = ["main", "master"];

pub struct Range {
    pub base: String,
    /// The head, or the commit below the work tree.
    pub tip: String,
    /// The one that the change is for.
    pub branch: String,
    /// The values of `targetRevision` by which an Application gets the change.
    pub followed: Vec<String>,
}

pub fn tip(history: &History, head: Option<&str>) -> Result<String> {
    match head {
        Some(head) => history.commit_named(head).ok_or_else(|| no_commit(history, head, "--head")),
        None => history.head().map(str::to_owned).ok_or_else(|| {
            Error::input("this repository has no commit to compare with")
                .hint("commit its files first")
        }),
    }
}

impl Range {
    pub fn find(
        history: &History,
        base: Option<&str>,
        tip: String,
        context: &Context,
        outline: &Inventory,
    ) -> Result<Self> {
        let named = outline.sources().filter(|it| {
            it.url.as_deref().is_some_and(|url| context.origin.is_this_repository(url))
        });
        let named = named
            .map(|it| it.revision.as_deref().unwrap_or("HEAD").trim_start_matches("refs/heads/"))
            .counts();
        let is_branch = |name: &str| {
            history.last_fetched(name).is_some() || history.branch_named(name).is_some()
        };
        let default = history
            .default_branch()
            .or_else(|| USUAL_BRANCHES.into_iter().find(|name| is_branch(name)).map(str::to_owned));
        let usual = context.branch().map(str::to_owned).or_else(|| {
            let mut commonest =
                named.iter().sorted_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
            commonest.find_map(|(&name, _)| match name {
                "HEAD" => default.clone(),
                _ => (is_branch(name) || USUAL_BRANCHES.contains(&name)).then(|| name.to_owned()),
            })
        });
        let usual = usual.or(default.clone()).unwrap_or_else(|| "main".to_owned());
        let target = base.and_then(|base| history.branch_named(base));
        // A base that no Application follows, such as the branch below a stacked one, leads to the usual one.
        let branch = target.clone().filter(|it| named.contains_key(it.as_str())).unwrap_or(usual);
        let mut followed = vec![branch.clone()];
        if default
            .as_ref()
            .is_none_or(|default| *default == branch || !named.contains_key(branch.as_str()))
        {
            followed.push("HEAD".to_owned());
        }
        // Nothing here can say what these have, and they are likelier to mean this tree than any other.
        followed
            .extend(USUAL_BRANCHES.into_iter().filter(|name| !is_branch(name)).map(str::to_owned));

        let base = match base {
            Some(base) => {
                let commit =
                    history.commit_named(base).ok_or_else(|| no_commit(history, base, "--base"))?;
                match (&target, history.common_ancestor(&commit, &tip)) {
                    (Some(_), Some(fork)) => fork,
                    (Some(target), None) if history.is_shallow() => return Err(shallow(target)),
                    _ => commit,
                }
            }
            None => default_base(history, &branch, &tip)?,
        };
        Ok(Self { base, tip, branch, followed })
    }
}

fn default_base(history: &History, branch: &str, tip: &str) -> Result<String> {
    let copy = history.commits_at(branch).into_iter().next();
    match copy.and_then(|copy| history.common_ancestor(&copy, tip)) {
        Some(fork) => Ok(fork),
        None if history.is_shallow() => Err(shallow(branch)),
        None => Err(Error::input(format!(
            "nothing here shares a commit with `{branch}`, which Argo CD follows"
        ))
        .hint(format!("run `git fetch origin {}`, or name the base with --base", refspec(branch)))),
    }
}

fn no_commit(history: &History, revision: &str, flag: &str) -> Error {
    let error = match history.is_shallow() {
        true => match revision.strip_prefix("origin/").filter(|it| !it.contains(['~', '^'])) {
            Some(branch) => shallow(branch),
            None => Error::environment(format!("this shallow clone lacks `{revision}`"))
                .hint("run `git fetch --unshallow`"),
        },
        false => Error::input(format!("this repository has no commit `{revision}`"))
            .hint("name a branch, a tag or a commit, and fetch it if it is only on the remote"),
    };
    error.at_flag(flag)
}

fn shallow(branch: &str) -> Error {
    Error::environment(format!(
        "this shallow clone lacks the commit at which the head left `{branch}`"
    ))
    .hint(format!("run `git fetch --unshallow origin {}`", refspec(branch)))
}

fn refspec(branch: &str) -> String {
    shell_word(&format!("+refs/heads/{branch}:refs/remotes/origin/{branch}")).into_owned()
}
