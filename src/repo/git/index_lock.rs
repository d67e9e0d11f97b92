//! Git's `index.lock`, taken so that a later run can tell that it was ours.
//!
//! While it is held, all work goes to a draft of the index. The real one changes in a single
//! rename after the commit, so a failure never disturbs what the user has staged.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Git;
use crate::error::{Error, Result};
use crate::repo::disk::{flush, if_present, link_or_copy, step, write_flushed};

const LOCK: &str = "index.lock";
const SCRATCH: &str = "planewright";
const MARK: &[u8] = b"Locked by planewright. If it was killed, its next run removes this file.\n";

/// A live `git` holds the lock of a ref for far less than this.
const REF_LOCK_LIFE: Duration = Duration::from_millis(200);

pub struct IndexLock {
    git_dir: PathBuf,
}

impl IndexLock {
    pub fn take(git: &Git) -> Result<Self> {
        let (lock, scratch) = (git.git_dir.join(LOCK), git.git_dir.join(SCRATCH));
        let taken = step("write to", &git.git_dir, || {
            fs::create_dir_all(&scratch)?;
            create_marked(&lock, &scratch.join("mark"))
        });
        if let Err(error) = taken {
            let _ = fs::remove_dir_all(&scratch);
            return Err(if lock.exists() { held_by_git(&lock) } else { error });
        }
        let held = Self { git_dir: git.git_dir.clone() };
        let index = git.git_dir.join("index");
        step("copy", &index, || if_present(link_or_copy(&index, &held.draft())))?;
        Ok(held)
    }

    pub fn draft(&self) -> PathBuf {
        self.scratch("index")
    }

    /// A path for a file that goes when the lock does. The process id keeps it apart from the
    /// files of a `git` that has outlived a killed run.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.git_dir.join(SCRATCH).join(format!("{}-{name}", std::process::id()))
    }

    /// Makes the draft the real index.
    pub fn install(self) -> Result<()> {
        let index = self.git_dir.join("index");
        step("write", &index, || {
            if_present(flush(&self.draft()).and_then(|()| fs::rename(self.draft(), &index)))?;
            flush(&self.git_dir)
        })
    }

    /// Removes the locks of a planewright that died. The caller holds the workspace's lock.
    pub fn clear_abandoned(git: &Git) -> Result<()> {
        let lock = git.git_dir.join(LOCK);
        if fs::read(&lock).is_ok_and(|content| content == MARK) {
            for file in locks_taken_under(git, &lock).iter().chain([&lock]) {
                step("remove", file, || if_present(fs::remove_file(file)))?;
            }
        }
        let scratch = git.git_dir.join(SCRATCH);
        if scratch.exists() {
            step("remove", &scratch, || fs::remove_dir_all(&scratch))?;
        }
        Ok(())
    }
}

impl Drop for IndexLock {
    fn drop(&mut self) {
        // Whatever stays is cleared by the next run.
        let _ = fs::remove_dir_all(self.git_dir.join(SCRATCH));
        let _ = fs::remove_file(self.git_dir.join(LOCK));
    }
}

/// A hard link makes the lock and its mark appear at once.
fn create_marked(lock: &Path, mark: &Path) -> io::Result<()> {
    write_flushed(mark, MARK)?;
    fs::hard_link(mark, lock).or_else(|_| File::create_new(lock)?.write_all(MARK))
}

fn held_by_git(lock: &Path) -> Error {
    Error::environment(format!("another Git process holds {}", lock.display()))
        .hint("wait for it to end; if none is running, delete that file")
}

/// The locks that a commit takes, where they came after `own_lock` and no live process lets them go.
fn locks_taken_under(git: &Git, own_lock: &Path) -> Vec<PathBuf> {
    let locks_in = |folder: PathBuf, depth| {
        let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
        let paths = entries.map(|entry| entry.into_path());
        paths.filter(|path| path.extension().is_some_and(|end| end == "lock") && path != own_lock)
    };
    let candidates = locks_in(git.git_dir.clone(), 1)
        .chain(locks_in(git.git_dir.join("reftable"), 1))
        .chain(locks_in(git.common_dir.join("reftable"), 1))
        .chain(locks_in(git.common_dir.join("refs/heads"), usize::MAX))
        .chain(["config.lock", "packed-refs.lock"].map(|name| git.common_dir.join(name)));

    let since = modified(own_lock);
    let mut locks = Vec::from_iter(candidates.map(|path| (modified(&path), path)));
    locks.retain(|(time, _)| time.is_some() && *time >= since);
    if !locks.is_empty() {
        thread::sleep(REF_LOCK_LIFE);
        locks.retain(|(time, path)| modified(path) == *time);
    }
    locks.into_iter().map(|(_, path)| path).collect()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
