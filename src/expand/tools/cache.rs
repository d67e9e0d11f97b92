//! What earlier runs have rendered and downloaded. Losing any of it costs only time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

use sha2::{Digest as _, Sha256};
use tempfile::{NamedTempFile, TempDir};

use super::Digest;
use super::program::Printed;
use crate::text::hex;

const OUTPUTS: &str = "outputs";
const DOWNLOADS: &str = "downloads";
/// Every edit of a chart leaves an output behind, so those that go unused for this long are removed.
const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Cache {
    /// `None` for a user without a home.
    folder: Option<PathBuf>,
    sweep: Once,
}

impl Cache {
    pub fn of_user() -> Self {
        let chosen = std::env::var_os("PLANEWRIGHT_CACHE").filter(|folder| !folder.is_empty());
        let folder = match chosen {
            Some(folder) => std::path::absolute(folder).ok(),
            None => dirs::cache_dir().map(|folder| folder.join("planewright")),
        };
        Self { folder, sweep: Once::new() }
    }

    pub fn output(&self, digest: Digest) -> Option<Printed> {
        let path = self.folder.as_ref()?.join(OUTPUTS).join(hex(&digest.0));
        let printed = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(printed)
    }

    /// Where the cache cannot be written, every run renders anew.
    pub fn keep_output(&self, digest: Digest, printed: &Printed) {
        _ = self.create(OUTPUTS).and_then(|folder| {
            self.sweep.call_once(|| remove_unused(&folder));
            // Only its owner can read such a file, and no other run sees half of it.
            let mut file = NamedTempFile::new_in(&folder)?;
            file.write_all(&serde_json::to_vec(printed)?)?;
            Ok(file.persist(folder.join(hex(&digest.0)))?)
        });
    }

    /// The folder of an earlier download.
    pub fn download(&self, key: &str) -> Option<PathBuf> {
        let name = hex(&Sha256::digest(key));
        Some(self.folder.as_ref()?.join(DOWNLOADS).join(name)).filter(|folder| folder.is_dir())
    }

    /// A folder from which [`Self::keep_download`] can move what has been fetched.
    pub fn staging(&self) -> io::Result<TempDir> {
        tempfile::tempdir_in(self.create(DOWNLOADS)?)
    }

    pub fn keep_download(&self, key: &str, fetched: &Path) -> io::Result<PathBuf> {
        let folder = self.create(DOWNLOADS)?.join(hex(&Sha256::digest(key)));
        let discarded = self.staging()?;
        _ = fs::rename(&folder, discarded.path().join("earlier"));
        match fs::rename(fetched, &folder) {
            // Another run may have been quicker.
            Err(cause) if !folder.is_dir() => Err(cause),
            _ => Ok(folder),
        }
    }

    fn create(&self, name: &str) -> io::Result<PathBuf> {
        let no_home = || io::Error::other("there is no folder for a cache; set PLANEWRIGHT_CACHE");
        let folder = self.folder.as_ref().ok_or_else(no_home)?.join(name);
        let mut builder = fs::DirBuilder::new();
        // It has private repositories, and rendered Secrets.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map(|()| folder)
    }
}

fn remove_unused(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let used = entry.metadata().and_then(|it| it.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > KEPT_UNUSED)) {
            _ = fs::remove_file(entry.path());
        }
    }
}
