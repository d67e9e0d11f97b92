//! Whether the remote has what is on this disk, since Argo CD reads only the remote.

use super::Platform;
use crate::error::{Error, Result};
use crate::repo::{self, GitFacts};
use crate::text::{self, shell_word};
use crate::url::is_same_repository;
use crate::{spec, tree};

/// Fails where Argo CD would sync something else than was checked here. Returns a warning.
pub fn check(platform: &Platform) -> Result<Option<String>> {
    let (git, repo) = (Checkout(platform), &platform.spec.repo);
    let (remote, branch) = (git.remote(), &repo.branch);
    let push =
        format!("`git push {} {}`", shell_word(&remote), shell_word(&format!("HEAD:{branch}")));
    if !GitFacts::of(&platform.dir).has_commits {
        return Err(Error::input("nothing is committed here, and Argo CD reads only the remote")
            .hint(format!("commit the files, then {push}")));
    }
    let head = git.ask(&["rev-parse", "HEAD"])?;
    let Some(tip) = git.fetch_tip(&remote, &head)? else {
        return Err(Error::input(format!("{} has no branch {branch} yet", repo.url))
            .hint(format!("Argo CD reads the remote and not this disk: {push}")));
    };
    if git.ask(&["merge-base", "--is-ancestor", &head, &tip]).is_err() {
        let short = head.get(..7).unwrap_or(&head);
        return Err(Error::input(format!("commit {short} is not on {branch} of {}", repo.url))
            .hint(format!("Argo CD reads the remote and not this disk: {push}, or merge it")));
    }

    let differing = git.differing(&tip)?;
    let applied: Vec<String> =
        differing.iter().filter(|it| is_applied(platform, it)).cloned().collect();
    if !applied.is_empty() {
        return Err(Error::input(format!(
            "what would be applied differs from the remote's {branch}"
        ))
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
fn is_applied(platform: &Platform, path: &str) -> bool {
    let is_installed = platform.install.as_ref().is_some_and(|install| {
        let is_in = |folder: &str| path.starts_with(&format!("{folder}/"));
        // `helm dependency update` leaves these behind.
        let is_fetched = tree::file_name(path) == "Chart.lock" || path.ends_with(".tgz");
        is_in(&install.folder) && !is_fetched
    });
    is_installed || path == spec::FILE_NAME || platform.root.files.iter().any(|file| file == path)
}

struct Checkout<'p>(&'p Platform);

impl Checkout<'_> {
    fn ask(&self, args: &[&str]) -> Result<String> {
        repo::run_git(&self.0.dir, args)
    }

    /// The user's own name for the spec's repository, since they may reach it another way than
    /// Argo CD does. Without one, its URL.
    fn remote(&self) -> String {
        let url = self.0.spec.repo.url.as_str();
        // Git fails here if there is no remote.
        let settings =
            self.ask(&["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        let name =
            settings.lines().filter_map(|line| line.split_once(' ')).find_map(|(key, value)| {
                let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
                is_same_repository(value, url).then_some(name)
            });
        name.unwrap_or(url).to_owned()
    }

    /// The commit that the remote's branch is at. Fetching it moves none of the user's refs.
    fn fetch_tip(&self, remote: &str, head: &str) -> Result<Option<String>> {
        let repo = &self.0.spec.repo;
        let unreadable = |error: Error| {
            Error::environment(format!("cannot read {}", repo.url))
                .details(error.details)
                .hint("see that the repository exists, and that your `git` has access to it")
        };
        let name = format!("refs/heads/{}", repo.branch);
        let refs = self.ask(&["ls-remote", "--", remote, &name]).map_err(unreadable)?;
        let mut refs = refs.lines().filter_map(|line| line.split_once('\t'));
        let tip = refs.find(|(_, found)| *found == name).map(|(tip, _)| tip.to_owned());
        if tip.as_deref().is_some_and(|tip| tip != head) {
            let fetch = ["fetch", "--quiet", "--no-tags", "--refmap=", "--", remote, &name];
            self.ask(&fetch).map_err(unreadable)?;
        }
        Ok(tip)
    }

    /// The platform's files that are otherwise in `commit`, or not there at all.
    fn differing(&self, commit: &str) -> Result<Vec<String>> {
        let changed = self.ask(&["diff", "--name-only", "--relative", "-z", commit, "--", "."])?;
        let new = self.ask(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok((changed + &new).split_terminator('\0').map(str::to_owned).collect())
    }
}
