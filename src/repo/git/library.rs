//! Git through libgit2: fast, and needs no `git` on the machine.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use git2::{
    ConfigLevel, ErrorCode, Index, IndexEntry, IndexEntryExtendedFlag, IndexEntryFlag, Odb, Oid,
    Repository, Signature, StatusOptions, Tree,
};

use super::{
    Backend, FALLBACK_EMAIL, FALLBACK_NAME, Head, IndexLock, NewCommit, REMOTE_URLS, branch_ref,
    pack, stage,
};
use crate::error::{Error, Result};
use crate::repo::disk::step;

/// Git's own threshold for keeping received objects as a pack.
const PACK_FROM: usize = 100;

impl From<git2::Error> for Error {
    fn from(cause: git2::Error) -> Self {
        let reason = match cause.message() {
            // What libgit2 says when it cannot finish a pack.
            "no error" => "a write did not succeed",
            message => message,
        };
        Self::environment(format!("Git failed: {}", crate::credential::mask(reason)))
            .hint("check the repository with `git status`, and that its disk has room")
    }
}

impl Backend for Repository {
    fn head_ref(&self) -> Result<Option<String>> {
        Ok(self.find_reference("HEAD")?.symbolic_target()?.map(str::to_owned))
    }

    fn tip(&self, name: &str) -> Result<Option<String>> {
        Ok(tip(self, name)?.map(|id| id.to_string()))
    }

    fn remotes(&self) -> Result<Vec<(String, String)>> {
        let mut remotes = Vec::new();
        self.config()?.entries(Some(REMOTE_URLS))?.for_each(|entry| {
            if entry.has_value() {
                remotes.push((lossy(entry.name_bytes()), lossy(entry.value_bytes())));
            }
        })?;
        Ok(remotes)
    }

    fn tracked(&self) -> Result<Vec<String>> {
        Ok(self.index()?.iter().map(|entry| lossy(&entry.path)).collect())
    }

    fn uncommitted(&self, paths: &[String]) -> Result<BTreeSet<String>> {
        let mut options = StatusOptions::new();
        options.disable_pathspec_match(true).exclude_submodules(true);
        options.include_untracked(true).recurse_untracked_dirs(true);
        options.include_ignored(true).recurse_ignored_dirs(true);
        for path in paths {
            options.pathspec(path);
        }
        let statuses = self.statuses(Some(&mut options))?;
        let changed = statuses.iter().map(|entry| lossy(entry.path_bytes()));
        let index = self.index()?;
        let is_skipped =
            |path: &&String| index.get_path(Path::new(path), 0).is_some_and(is_unwatched);
        Ok(changed.chain(paths.iter().filter(is_skipped).cloned()).collect())
    }

    fn set_head(&self, head: &Head) -> Result<()> {
        let reason = "planewright: switch branch";
        if let Some(name) = &head.branch {
            self.reference_symbolic("HEAD", &branch_ref(name), true, reason)?;
        } else if let Some(commit) = &head.commit {
            self.set_head_detached(commit.parse()?)?;
        }
        Ok(())
    }

    fn set_branch(&self, name: &str, commit: Option<&str>) -> Result<()> {
        let name = branch_ref(name);
        match commit {
            Some(id) => drop(self.reference(&name, id.parse()?, false, "branch: Created")?),
            None => self.find_reference(&name)?.delete()?,
        }
        Ok(())
    }

    fn set_origin(&self, url: Option<&str>) -> Result<()> {
        match url {
            Some(url) => drop(self.remote("origin", url)?),
            None => self.remote_delete("origin")?,
        }
        Ok(())
    }

    fn commit(&self, commit: &NewCommit) -> Result<()> {
        // A handle of its own, since this one keeps the draft index and objects in memory.
        let repository = open_flushing(self, commit.index)?;
        let parent = tip(self, "HEAD")?.map(|id| repository.find_commit(id)).transpose()?;
        // A first commit needs no object from the disk, where each new one would be looked for.
        let objects = if parent.is_some() { repository.odb()? } else { Odb::new()? };
        repository.set_odb(&objects)?;
        let packs = parent.is_none() || commit.paths.len() >= PACK_FROM;
        if packs {
            objects.add_new_mempack_backend(i32::MAX)?;
        }

        let mut index = stage::stage(&repository, commit)?;
        let old_tree = parent.as_ref().map(git2::Commit::tree).transpose()?;
        let mut next = index_of(old_tree.as_ref())?;
        copy_entries(&index, &mut next, commit.paths)?;
        let tree = repository.find_tree(next.write_tree_to(&repository)?)?;
        if old_tree.map_or(tree.is_empty(), |old| old.id() == tree.id()) {
            return Ok(());
        }

        let message = git2::message_prettify(commit.message, None)?;
        let author = self.author_from_env().or_else(|_| lone_signature(self, "AUTHOR"))?;
        let committer = self.committer_from_env().or_else(|_| lone_signature(self, "COMMITTER"))?;
        let parents: Vec<_> = parent.iter().collect();
        let id = repository.commit(None, &author, &committer, &message, &tree, &parents)?;
        if packs {
            pack::write(&repository, id, commit.paths)?;
        }
        index.write()?;
        advance_head(&repository, parent.map(|parent| parent.id()), id, &message)
    }

    fn reset(&self, index: &IndexLock, paths: &[String]) -> Result<()> {
        let head = tip(self, "HEAD")?.map(|id| self.find_commit(id)?.tree()).transpose()?;
        let mut draft = Index::open(&index.draft())?;
        copy_entries(&index_of(head.as_ref())?, &mut draft, paths)?;
        Ok(draft.write()?)
    }
}

/// A further handle, which flushes each object and ref that it writes to the disk.
fn open_flushing(repository: &Repository, index: &IndexLock) -> Result<Repository> {
    // libgit2 takes settings only from a file.
    let settings = index.scratch("config");
    step("write", &settings, || fs::write(&settings, "[core]\nfsyncObjectFiles = true\n"))?;
    let handle = Repository::open(repository.path())?;
    handle.config()?.add_file(&settings, ConfigLevel::App, false)?;
    Ok(handle)
}

/// The author or the committer where libgit2, which looks for both at once, does not find both.
fn lone_signature(repository: &Repository, role: &str) -> Result<Signature<'static>, git2::Error> {
    let config = repository.config()?;
    let part = |variable: &str, key| {
        env::var(format!("GIT_{role}_{variable}")).ok().or_else(|| config.get_string(key).ok())
    };
    let known = part("NAME", "user.name").zip(part("EMAIL", "user.email"));
    (known.and_then(|(name, email)| Signature::now(&name, &email).ok()))
        .map_or_else(|| Signature::now(FALLBACK_NAME, FALLBACK_EMAIL), Ok)
}

/// Whether the entry is marked assume-unchanged or skip-worktree.
fn is_unwatched(entry: IndexEntry) -> bool {
    IndexEntryFlag::from_bits_truncate(entry.flags).is_valid()
        || IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
}

fn index_of(tree: Option<&Tree>) -> Result<Index> {
    let mut index = Index::new()?;
    tree.map_or(Ok(()), |tree| index.read_tree(tree))?;
    Ok(index)
}

fn copy_entries(from: &Index, to: &mut Index, paths: &[String]) -> Result<()> {
    for path in paths.iter().map(Path::new) {
        match from.get_path(path, 0) {
            Some(entry) => to.add(&entry)?,
            None => to.remove_path(path)?,
        }
    }
    Ok(())
}

/// Moves the current branch, unless someone else has moved it meanwhile.
fn advance_head(repository: &Repository, old: Option<Oid>, new: Oid, message: &str) -> Result<()> {
    let head = repository.find_reference("HEAD")?;
    let name = head.symbolic_target()?.unwrap_or("HEAD");
    let reason = format!("commit: {}", message.lines().next().unwrap_or_default());
    match old {
        Some(old) => repository.reference_matching(name, new, true, old, &reason)?,
        None => repository.reference(name, new, false, &reason)?,
    };
    Ok(())
}

fn tip(repository: &Repository, name: &str) -> Result<Option<Oid>> {
    match repository.refname_to_id(name) {
        Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
        other => Ok(Some(other?)),
    }
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
