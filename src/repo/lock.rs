//! Keeps a second planewright out. The system holds the lock, so it ends with the process.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::error::{Error, Result};

/// Long enough for a run that is just ending.
const PATIENCE: Duration = Duration::from_secs(1);

/// Locks a folder for as long as the returned file is open.
pub fn lock(folder: &Path) -> Result<File> {
    let file = open(folder).map_err(|cause| Error::io("lock", folder, &cause))?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", folder, &cause)),
            Err(TryLockError::WouldBlock) if started.elapsed() < PATIENCE => {
                thread::sleep(Duration::from_millis(10));
            }
            Err(TryLockError::WouldBlock) => {
                let message = format!("another planewright is at work in {}", folder.display());
                return Err(Error::environment(message)
                    .hint("wait for it to end, then run the command again"));
            }
        }
    }
}

pub fn is_locked(folder: &Path) -> bool {
    open(folder).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Only Unix can lock a folder, so a file that is named after it stands in.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    let name = super::git::blob_id(folder.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("planewright-{name}.lock"));
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
