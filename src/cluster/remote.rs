//! Whether the remote has what is on this disk, since Argo CD reads only the remote.

use std::path::Path;

use super::Blueprint;
use crate::error::{Error, Result};
use crate::repo::{GitFacts, run_git};
use crate::text::{self, shell_word};
use crate::url::is_same_repository;
use crate::{spec, tree};

/// Fails where Argo CD would sync something else than was checked here. Returns a warning.
pub fn check(blueprint: &Blueprint) -> Result<Option<String>> {
    let (dir, repo) = (&blueprint.dir, &blueprint.spec.repo);
    let (remote, branch) = (remote_name(dir, repo.url.as_str()), &repo.branch);
    let refspec = format!("HEAD:{branch}");
    let push = format!("`git push {} {}`", shell_word(&remote), shell_word(&refspec));
    if !GitFacts::of(dir).has_commits {
        return Err(Error::input("nothing is committed here, and Argo CD reads only the remote")
            .hint(format!("commit the files, then {push}")));
    }
    let head = run_git(dir, &["rev-parse", "HEAD"])?;
    let Some(tip) = fetch_tip(blueprint, &remote, &head)? else {
        return Err(Error::input(format!("{} has no branch {branch} yet", repo.url))
            .hint(format!("Argo CD reads the remote and not this disk: {push}")));
    };
    if run_git(dir, &["merge-base", "--is-ancestor", &head, &tip]).is_err() {
        return Err(Error::input(format!("commit {head:.7} is not on {branch} of {}", repo.url))
            .hint(format!("Argo CD reads the remote and not this disk: {push}, or merge it")));
    }

    let changed = run_git(dir, &["diff", "--name-only", "--relative", "-z", &tip, "--", "."])?;
    let new = run_git(dir, &["ls-files", "--others", "--exclude-standard", "-z"])?;
    let differing = Vec::from_iter((changed + &new).split_terminator('\0').map(str::to_owned));
    let applied = Vec::from_iter(differing.iter().filter(|it| is_applied(blueprint, it)).cloned());
    if !applied.is_empty() {
        let message = format!("what would be applied differs from the remote's {branch}");
        return Err(Error::input(message)
            .details(applied)
            .hint("commit and push these files, or pull if the remote is ahead"));
    }
    Ok(differing.first().map(|first| {
        let files = text::count(differing.len(), "file");
        format!(
            "the remote, which Argo CD reads, differs from this disk in {files}, such as {first}"
        )
    }))
}

/// Whether bootstrap acts on this file as it is on disk.
fn is_applied(blueprint: &Blueprint, path: &str) -> bool {
    let is_installed = blueprint.install.as_ref().is_some_and(|install| {
        // `helm dependency update` leaves these behind.
        let is_fetched = tree::file_name(path) == "Chart.lock" || path.ends_with(".tgz");
        path.starts_with(&format!("{}/", install.folder)) && !is_fetched
    });
    is_installed || path == spec::FILE_NAME || blueprint.root.files.iter().any(|file| file == path)
}

/// The user's own name for the spec's repository, since they may reach it another way than
/// Argo CD does. Without one, its URL.
fn remote_name(dir: &Path, url: &str) -> String {
    // Git fails here if there is no remote.
    let settings =
        run_git(dir, &["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
    let name = settings.lines().filter_map(|line| line.split_once(' ')).find_map(|(key, value)| {
        let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
        is_same_repository(value, url).then_some(name)
    });
    name.unwrap_or(url).to_owned()
}

/// The commit that the remote's branch is at. Fetching it moves none of the user's refs.
fn fetch_tip(blueprint: &Blueprint, remote: &str, head: &str) -> Result<Option<String>> {
    let (dir, repo) = (&blueprint.dir, &blueprint.spec.repo);
    let unreadable = |error: Error| {
        Error::environment(format!("cannot read {}", repo.url))
            .details(error.details)
            .hint("see that the repository exists, and that your `git` has access to it")
    };
    let name = format!("refs/heads/{}", repo.branch);
    let refs = run_git(dir, &["ls-remote", "--", remote, &name]).map_err(unreadable)?;
    let mut refs = refs.lines().filter_map(|line| line.split_once('\t'));
    let tip = refs.find(|(_, found)| *found == name).map(|(tip, _)| tip.to_owned());
    if tip.as_deref().is_some_and(|tip| tip != head) {
        let fetch = ["fetch", "--quiet", "--no-tags", "--refmap=", "--", remote, &name];
        run_git(dir, &fetch).map_err(unreadable)?;
    }
    Ok(tip)
}
