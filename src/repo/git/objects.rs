//! Reading commits, through libgit2 or, in a repository that it cannot open, through `git`.

use std::io::BufRead;
use std::path::Path;

use git2::{ErrorCode, FileMode, Repository, TreeWalkMode, TreeWalkResult};

use super::program::{Program, answer, records};
use crate::error::Result;
use crate::process;
use crate::repo::total::{ReadTotal, TOO_LARGE};
use crate::tree::Bytes;
use crate::yaml::MAX_FILE_BYTES;

/// Anything in a commit but a folder.
pub struct CommitEntry {
    /// From the folder that was listed.
    pub path: String,
    pub kind: EntryKind,
    pub id: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Symlink,
    Submodule,
}

impl EntryKind {
    fn of(mode: i32) -> Self {
        match mode {
            _ if mode == i32::from(FileMode::Link) => Self::Symlink,
            _ if mode == i32::from(FileMode::Commit) => Self::Submodule,
            _ => Self::File,
        }
    }
}

pub trait Objects {
    /// The id of the commit that a branch, a tag or an id names.
    fn commit_named(&self, name: &str) -> Option<String>;
    fn common_ancestor(&self, one: &str, other: &str) -> Option<String>;
    /// What a commit has at any depth below `folder`, a path from the top.
    fn entries(&self, commit: &str, folder: &str) -> Result<Vec<CommitEntry>>;
    /// Each entry's content, or `None` where a partial clone has not fetched it.
    fn contents(&self, entries: &[&CommitEntry]) -> Result<Vec<Option<Bytes>>>;
}

impl Objects for Repository {
    fn commit_named(&self, name: &str) -> Option<String> {
        Some(self.revparse_single(name).ok()?.peel_to_commit().ok()?.id().to_string())
    }

    fn common_ancestor(&self, one: &str, other: &str) -> Option<String> {
        Some(self.merge_base(one.parse().ok()?, other.parse().ok()?).ok()?.to_string())
    }

    fn entries(&self, commit: &str, folder: &str) -> Result<Vec<CommitEntry>> {
        let mut tree = self.find_commit(commit.parse()?)?.tree()?;
        if !folder.is_empty() {
            let entry = tree.get_path(Path::new(folder)).ok();
            let Some(entry) = entry.filter(is_folder) else { return Ok(Vec::new()) };
            tree = self.find_tree(entry.id())?;
        }
        let mut entries = Vec::new();
        tree.walk(TreeWalkMode::PreOrder, |above, entry| {
            // No manifest can refer to a name that is not Unicode.
            let Ok(name) = str::from_utf8(entry.name_bytes()) else { return TreeWalkResult::Skip };
            if !is_folder(entry) {
                let (kind, id) = (EntryKind::of(entry.filemode()), entry.id().to_string());
                entries.push(CommitEntry { path: format!("{above}{name}"), kind, id });
            }
            TreeWalkResult::Ok
        })?;
        Ok(entries)
    }

    fn contents(&self, entries: &[&CommitEntry]) -> Result<Vec<Option<Bytes>>> {
        let (objects, total) = (self.odb()?, ReadTotal::default());
        let content = |entry: &&CommitEntry| {
            let id = entry.id.parse()?;
            match objects.read_header(id) {
                Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
                Ok((size, _)) if size > MAX_FILE_BYTES => Ok(Some(TOO_LARGE.clone())),
                _ => {
                    let blob = objects.read(id)?;
                    total.add(blob.data()).map(|()| Some(blob.data().into()))
                }
            }
        };
        entries.iter().map(content).collect()
    }
}

fn is_folder(entry: &git2::TreeEntry) -> bool {
    entry.filemode() == i32::from(FileMode::Tree)
}

impl Objects for Program {
    fn commit_named(&self, name: &str) -> Option<String> {
        let commit = format!("{name}^{{commit}}");
        self.query(&["rev-parse", "--quiet", "--verify", "--end-of-options", &commit]).ok()?
    }

    fn common_ancestor(&self, one: &str, other: &str) -> Option<String> {
        self.query(&["merge-base", one, other]).ok()?
    }

    fn entries(&self, commit: &str, folder: &str) -> Result<Vec<CommitEntry>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let list = ["ls-tree", "-r", "-z", commit, "--", &format!("./{prefix}")];
        let entry = |record: &str| {
            let (facts, path) = record.split_once('\t')?;
            let [mode, _, id] = facts.split(' ').collect::<Vec<_>>()[..] else { return None };
            let kind = EntryKind::of(i32::from_str_radix(mode, 8).ok()?);
            let path = path.strip_prefix(&prefix)?.to_owned();
            Some(CommitEntry { path, kind, id: id.to_owned() })
        };
        Ok(records(&self.ask(&list)?).filter_map(entry).collect())
    }

    fn contents(&self, entries: &[&CommitEntry]) -> Result<Vec<Option<Bytes>>> {
        let ids: String = entries.iter().map(|entry| format!("{}\n", entry.id)).collect();
        let mut command = self.git(&["cat-file", "--batch"]);
        let output = process::output_fed(command.env("GIT_NO_LAZY_FETCH", "1"), &ids)?;
        if !output.status.success() {
            answer(&command, &output)?;
        }
        let mut rest = output.stdout.as_slice();
        Ok(entries.iter().map(|_| next_in_batch(&mut rest)).collect())
    }
}

/// Takes `ID TYPE SIZE\nCONTENT\n`, or `ID missing\n`, off the front of `batch`.
fn next_in_batch(batch: &mut &[u8]) -> Option<Bytes> {
    let mut header = String::new();
    batch.read_line(&mut header).ok()?;
    let size: usize = header.split_whitespace().nth(2)?.parse().ok()?;
    let content = batch.split_off(..size + 1)?;
    Some(if size > MAX_FILE_BYTES { TOO_LARGE.clone() } else { content[..size].into() })
}
