//! What Git has of a folder: at HEAD, in earlier commits, on other branches and on the remote.

mod change;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::disk::real_path;
use super::git::{CommitEntry, EntryKind, Git, Head, blob_id};
use super::{Snapshot, base};
use crate::error::{Error, Result};
use crate::tree::{self, Bytes, Tree};

/// Paths that go in or come out start at the top of the repository, but for a snapshot's own.
pub struct History {
    git: Git,
    head: Head,
}

impl History {
    /// `None` outside a repository. `dir` need not exist.
    pub fn of(dir: &Path) -> Result<Option<Self>> {
        let Some(git) = Git::find(&real_path(dir)?)? else { return Ok(None) };
        Ok(Some(Self { head: git.head()?, git }))
    }

    /// The folder's path in the repository, empty at the top.
    pub fn folder(&self) -> &str {
        &self.git.prefix
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<&str> {
        self.head.commit.as_deref()
    }

    fn entries_at_head(&self) -> Result<Vec<CommitEntry>> {
        self.head().map_or(Ok(Vec::new()), |head| self.git.reader().entries(head, self.folder()))
    }

    /// The folder as HEAD has it.
    ///
    /// A file without uncommitted changes is taken from `work_tree`. That is quicker, and gives it
    /// the line endings and filters with which a change to it would be written.
    pub fn committed(&self, work_tree: &Tree) -> Result<Snapshot> {
        let entries = self.entries_at_head()?;
        self.load_like(&entries, &entries, work_tree)
    }

    /// Like [`Self::committed`], for any commit.
    pub fn committed_at(&self, commit: &str, work_tree: &Tree) -> Result<Snapshot> {
        let entries = self.git.reader().entries(commit, self.folder())?;
        self.load_like(&entries, &self.entries_at_head()?, work_tree)
    }

    fn load_like(
        &self,
        entries: &[CommitEntry],
        at_head: &[CommitEntry],
        work_tree: &Tree,
    ) -> Result<Snapshot> {
        let on_disk =
            |it: &CommitEntry| work_tree.get(&it.path).filter(|_| it.kind == EntryKind::File);
        let differing: Vec<&str> = (at_head.par_iter())
            .filter(|entry| on_disk(entry).is_some_and(|it| blob_id(it).to_string() != entry.id))
            .map(|entry| entry.path.as_str())
            .collect();
        let edited = BTreeSet::from_iter(self.git.uncommitted(differing)?);
        let unedited = at_head.iter().filter(|it| !edited.contains(&it.path));
        let unedited: HashMap<_, _> = unedited.map(|it| (&it.path, &it.id)).collect();
        let is_unedited = |it: &CommitEntry| unedited.get(&it.path) == Some(&&it.id);
        self.load(entries, |it| on_disk(it).filter(|_| is_unedited(it)).cloned())
    }

    /// The folder at a branch, a tag or any other revision. A file that is not `is_wanted` is left empty.
    pub fn tree_at(&self, revision: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Snapshot> {
        let commit = self.git.reader().commit_named(revision).ok_or_else(|| {
            Error::input(format!("this repository has no commit `{revision}`"))
                .hint("name a branch, a tag or a commit, and fetch it if it is only on the remote")
        })?;
        self.read(&commit, self.folder(), is_wanted)
    }

    /// Like [`Self::tree_at`], for any folder and the id of a commit.
    pub fn read(
        &self,
        commit: &str,
        folder: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Snapshot> {
        self.read_next(commit, folder, is_wanted, &mut Blobs::default())
    }

    /// Like [`Self::read`], for one commit after another. `blobs` has the files of the last.
    pub fn read_next(
        &self,
        commit: &str,
        folder: &str,
        is_wanted: impl Fn(&str) -> bool,
        blobs: &mut Blobs,
    ) -> Result<Snapshot> {
        let entries = self.git.reader().entries(commit, folder)?;
        let snapshot = self.load(&entries, |entry| match entry.kind {
            EntryKind::File if is_wanted(&entry.path) => blobs.0.get(&entry.id).cloned(),
            EntryKind::File => Some(Bytes::default()),
            _ => None,
        })?;
        let is_read = |it: &CommitEntry| it.kind == EntryKind::File && is_wanted(&it.path);
        let blob = |it: CommitEntry| Some((it.id, snapshot.files.get(&it.path)?.clone()));
        blobs.0 = entries.into_iter().filter(is_read).filter_map(blob).collect();
        Ok(snapshot)
    }

    /// The files of a commit that are, or lie below, one of `paths`.
    pub fn read_paths(&self, commit: &str, paths: &[String]) -> Result<Tree> {
        let mut entries = Vec::new();
        for path in paths {
            let folder = tree::parent(path);
            let siblings = self.git.reader().entries(commit, folder)?.into_iter();
            let from_top =
                |it: CommitEntry| CommitEntry { path: tree::join(folder, &it.path), ..it };
            entries.extend(siblings.map(from_top).filter(|it| tree::is_within(&it.path, path)));
        }
        Ok(self.load(&entries, |_| None)?.files)
    }

    /// Reads from Git each entry whose content is not `known`.
    fn load(
        &self,
        entries: &[CommitEntry],
        known: impl Fn(&CommitEntry) -> Option<Bytes>,
    ) -> Result<Snapshot> {
        let (mut snapshot, mut to_read) = (Snapshot::default(), Vec::new());
        for entry in entries {
            match (entry.kind, known(entry)) {
                (EntryKind::Submodule, _) => _ = snapshot.unread.insert(entry.path.clone()),
                (_, Some(content)) => _ = snapshot.files.insert(entry.path.clone(), content),
                (_, None) => to_read.push(entry),
            }
        }
        for (entry, content) in to_read.iter().zip(self.git.reader().contents(&to_read)?) {
            let path = entry.path.clone();
            match (entry.kind, content) {
                (_, None) => _ = snapshot.unread.insert(path),
                (EntryKind::Symlink, Some(target)) => {
                    snapshot.links.insert(path, String::from_utf8_lossy(&target).into_owned());
                }
                (_, Some(content)) => _ = snapshot.files.insert(path, content),
            }
        }
        snapshot.follow_links();
        Ok(snapshot)
    }

    /// The folder's submodules at HEAD, by their path in the folder. On disk, one may be just an empty folder.
    pub fn submodules(&self) -> Result<Vec<String>> {
        let entries = self.entries_at_head()?.into_iter();
        Ok(entries.filter(|it| it.kind == EntryKind::Submodule).map(|it| it.path).collect())
    }

    /// The folder's files that a sparse checkout keeps off the disk, by their path in the folder.
    pub fn outside_sparse_checkout(&self) -> Result<BTreeSet<String>> {
        self.git.hidden()
    }

    /// What HEAD has in the folder that Git has not put into `work_tree`: submodules, files outside
    /// a sparse checkout, and files that a partial clone has not fetched.
    pub fn not_checked_out(&self, work_tree: &Tree) -> Result<BTreeSet<String>> {
        let mut paths = self.outside_sparse_checkout()?;
        let mut absent = self.entries_at_head()?;
        absent.retain(|CommitEntry { path, .. }| {
            !work_tree.contains_key(path) && !paths.contains(path) && !base::is_own(path)
        });
        paths.extend(self.load(&absent, |_| None)?.unread);
        Ok(paths)
    }

    /// The commits that Argo CD may find at a `targetRevision`: the remote's, and then the local one.
    pub fn commits_at(&self, revision: &str) -> Vec<String> {
        let local = self.git.reader().commit_named(revision);
        self.last_fetched(revision).into_iter().chain(local).dedup().collect()
    }

    /// The last commit that HEAD shares with the remote's `branch`, as that was last fetched.
    pub fn last_pushed(&self, branch: &str) -> Option<String> {
        self.git.reader().common_ancestor(self.head()?, &self.last_fetched(branch)?)
    }

    /// The last commit that HEAD shares with `branch`: the remote's, or else the local one.
    pub fn fork_point(&self, branch: &str) -> Option<String> {
        self.git.reader().common_ancestor(self.head()?, self.commits_at(branch).first()?)
    }

    /// The remote's `branch`, as it was last fetched: from `origin`, or else any remote that has it.
    pub fn last_fetched(&self, branch: &str) -> Option<String> {
        let reader = self.git.reader();
        let tip = |remote: &str| reader.commit_named(&format!("refs/remotes/{remote}/{branch}"));
        tip("origin").or_else(|| self.git.remote_names().iter().find_map(|remote| tip(remote)))
    }

    /// Asks the remote which commit a push of HEAD to `branch` would move it from. `None` if it has
    /// no such branch, or would refuse the push.
    pub fn ask_remote(&self, branch: &str) -> Result<Option<String>> {
        if self.head().is_none() || self.git.origin()?.is_none() {
            return Ok(None);
        }
        let start = self.git.start_of_push(branch)?;
        Ok(start.and_then(|start| self.git.reader().commit_named(&start)))
    }

    /// The newest commits up to HEAD that change one of `paths`. Without `git`, there are none.
    pub fn commits_changing(&self, paths: &[String], limit: usize) -> Vec<String> {
        let limit = format!("--max-count={limit}");
        self.git.log(&["--first-parent", "--format=%H", &limit, "HEAD"], paths)
    }

    /// The newest commits up to `start` that change `folder`. Without `git`, there are none.
    pub fn steps(&self, start: &str, folder: &str, limit: usize) -> Vec<CommitDiff> {
        let limit = format!("--max-count={limit}");
        let raw = ["--first-parent", "-m", "--raw", "--no-renames", "--no-abbrev", "--no-color"];
        let options = [&raw[..], &["--format=%H %P", &limit, start]].concat();
        let paths = Vec::from_iter((!folder.is_empty()).then(|| folder.to_owned()));
        let mut steps: Vec<CommitDiff> = Vec::new();
        for line in self.git.log(&options, &paths) {
            if let Some((record, step)) = line.strip_prefix(':').zip(steps.last_mut()) {
                step.edits.extend(FileDiff::parse(record));
                continue;
            }
            let ids = line.split_whitespace().map(str::to_owned).next_tuple();
            // The first commit takes nothing away.
            let Some((commit, parent)) = ids else { break };
            steps.push(CommitDiff { commit, parent, edits: Vec::new() });
        }
        steps
    }

    /// Each file before and after its edit. What is not there, or was not fetched, is empty.
    pub fn versions(&self, edits: &[&FileDiff]) -> Result<Vec<[Bytes; 2]>> {
        let entries = edits.iter().flat_map(|it| &it.versions).flatten().collect_vec();
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let mut contents = self.git.reader().contents(&entries)?.into_iter();
        let mut content = |entry: &Option<CommitEntry>| {
            entry.as_ref().and_then(|_| contents.next()?).unwrap_or_default()
        };
        Ok(edits.iter().map(|it| it.versions.each_ref().map(&mut content)).collect())
    }

    /// The trailers with this key in the messages of the commits after `start`, up to `end`.
    pub fn trailers_between(&self, start: &str, end: &str, key: &str) -> Vec<Trailers> {
        let format =
            format!("--format=%H%x09%(trailers:key={key},valueonly,unfold,separator=%x09)");
        let lines = self.git.log(&[&format, &format!("{start}..{end}")], &[]);
        let trailers = lines.iter().filter_map(|line| {
            let (commit, values) = line.split_once('\t').filter(|(_, it)| !it.is_empty())?;
            Some(Trailers {
                commit: commit.to_owned(),
                parent: self.git.reader().commit_named(&format!("{commit}^"))?,
                values: values.split('\t').map(str::to_owned).collect(),
            })
        });
        trailers.collect()
    }
}

/// The contents of files, by their id in Git.
#[derive(Default)]
pub struct Blobs(HashMap<String, Bytes>);

/// What a commit changes in its first parent.
pub struct CommitDiff {
    pub commit: String,
    pub parent: String,
    pub edits: Vec<FileDiff>,
}

pub struct FileDiff {
    pub path: String,
    /// Before and after.
    versions: [Option<CommitEntry>; 2],
}

impl FileDiff {
    /// Reads `MODE MODE ID ID STATUS\tPATH`.
    fn parse(record: &str) -> Option<Self> {
        let (facts, path) = record.split_once('\t')?;
        let (old_mode, new_mode, old, new, _) = facts.split(' ').collect_tuple()?;
        let path = path.trim_matches('"');
        let versions = [(old_mode, old), (new_mode, new)].map(|(mode, id)| {
            let entry = CommitEntry { path: path.into(), kind: EntryKind::File, id: id.into() };
            (!matches!(mode, "000000" | "160000")).then_some(entry)
        });
        Some(Self { path: path.to_owned(), versions })
    }

    pub fn is_new(&self) -> bool {
        self.versions[0].is_none()
    }
}

/// The values of one trailer in one commit's message.
pub struct Trailers {
    pub commit: String,
    pub parent: String,
    pub values: Vec<String>,
}

#[cfg(test)]
mod tests {
    use std::fs;

    use git2::{IndexAddOption, Repository, Signature};

    use super::*;

    fn commit(repository: &Repository, path: &str, text: &str) {
        let file = repository.workdir().unwrap().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
        let mut index = repository.index().unwrap();
        index.add_all([path], IndexAddOption::FORCE, None).unwrap();
        let tree = repository.find_tree(index.write_tree().unwrap()).unwrap();
        let parent = repository.head().ok().map(|head| head.peel_to_commit().unwrap());
        let author = Signature::now("A", "a@acme.example").unwrap();
        repository
            .commit(Some("HEAD"), &author, &author, path, &tree, &Vec::from_iter(&parent))
            .unwrap();
    }

    #[test]
    fn a_folder_can_be_read_at_any_revision() {
        let dir = tempfile::tempdir().unwrap();
        let repository = Repository::init(dir.path()).unwrap();
        commit(&repository, "outside.yaml", "a: 0");
        commit(&repository, "ops/a.yaml", "a: 1");
        commit(&repository, "ops/a.yaml", "a: 2");
        commit(&repository, "ops/logo.png", "a picture");
        fs::write(dir.path().join("ops/a.yaml"), "a: not committed").unwrap();

        let history = History::of(&dir.path().join("ops")).unwrap().unwrap();
        for (revision, expected) in [
            ("HEAD", &[("a.yaml", "a: 2"), ("logo.png", "")][..]),
            ("HEAD~2", &[("a.yaml", "a: 1")]),
            ("HEAD~3", &[]),
        ] {
            let files = history.tree_at(revision, tree::is_yaml).unwrap().files;
            let texts = files.iter().map(|(path, it)| (&**path, str::from_utf8(it).unwrap()));
            assert_eq!(Vec::from_iter(texts), expected, "{revision}");
        }
        let error = history.tree_at("nowhere", tree::is_yaml).err().unwrap();
        assert!(error.message.contains("no commit `nowhere`"), "{error}");
    }
}
