//! The repository on disk: reading it, the base store, and changing it all or nothing.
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
mod fault;
mod git;
mod ignored;
mod journal;
mod lock;
mod preflight;
mod read;
mod recover;
mod total;
mod workspace;

pub use base::Base;
pub use commit::{Applied, CommitRequest, NewRepository};
pub use git::{GitFacts, blob_id, git_output, is_withheld};
pub use read::{read_manifests, read_tree};
pub use workspace::{Workspace, has_interrupted_change};
