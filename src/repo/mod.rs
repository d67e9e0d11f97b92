//! The repository: reading it from the disk or a commit, the base store, and changing it all or nothing.
//!
//! A change goes through four steps:
//!
//! 1. `preflight` checks that the disk still is as it was read.
//! 2. `journal` writes the new files aside with a plan, then renames each into place.
//! 3. `commit` records them in Git.
//! 4. The journal is removed. If that point is never reached, `recover` goes back or finishes.

pub mod base;
mod commit;
mod disk;
#[cfg(all(debug_assertions, unix))]
mod fault;
mod git;
mod history;
mod ignored;
mod journal;
mod lock;
mod preflight;
mod read;
mod recover;
mod snapshot;
mod total;
mod workspace;

pub use base::Base;
pub use commit::{Applied, CommitRequest, NewRepository};
pub use git::{GitFacts, blob_id, run_git};
pub use history::{Blobs, History};
pub use read::{read_folder, read_manifests};
pub use snapshot::Snapshot;
pub use workspace::{Workspace, has_interrupted_change};
