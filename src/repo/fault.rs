//! Fault injection, in debug builds only. `PLANEWRIGHT_FAULT=KIND:N` strikes at the Nth write step.
//!
//! | Kind | What happens there |
//! | --- | --- |
//! | `fail` | the step fails, as on a full disk |
//! | `kill` | the process ends with code 137, and each file that it has not flushed loses its content |

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use walkdir::WalkDir;

struct Fault {
    kind: String,
    step: usize,
    /// The inodes of the files that were there at the start, or have been flushed since.
    on_disk: Mutex<BTreeSet<u64>>,
}

static FAULT: LazyLock<Option<Fault>> = LazyLock::new(|| {
    let setting = std::env::var("PLANEWRIGHT_FAULT").ok()?;
    let (kind, step) = setting.split_once(':')?;
    let on_disk = Mutex::new(work_tree().map(|(inode, _)| inode).collect());
    Some(Fault { kind: kind.to_owned(), step: step.parse().ok()?, on_disk })
});

impl Fault {
    fn on_disk(&self) -> MutexGuard<'_, BTreeSet<u64>> {
        self.on_disk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn step() -> io::Result<()> {
    static STEPS: AtomicUsize = AtomicUsize::new(1);
    let is_due = |fault: &&Fault| fault.step == STEPS.fetch_add(1, Ordering::Relaxed);
    let Some(fault) = FAULT.as_ref().filter(is_due) else { return Ok(()) };
    if fault.kind == "fail" {
        return Err(io::Error::new(io::ErrorKind::StorageFull, "injected fault"));
    }
    let on_disk = fault.on_disk();
    for (_, path) in work_tree().filter(|(inode, _)| !on_disk.contains(inode)) {
        File::create(path)?;
    }
    std::process::exit(137);
}

pub fn note_flush(file: &File) {
    if let Some(fault) = &*FAULT {
        fault.on_disk().extend(file.metadata().map(|metadata| metadata.ino()));
    }
}

/// The inode and path of each file below the current folder, but for Git's own.
fn work_tree() -> impl Iterator<Item = (u64, PathBuf)> {
    let entries = WalkDir::new(".").into_iter().filter_entry(|it| it.file_name() != ".git");
    entries.flatten().filter_map(|entry| {
        let metadata = entry.path().symlink_metadata().ok().filter(|it| it.is_file())?;
        Some((metadata.ino(), entry.into_path()))
    })
}
