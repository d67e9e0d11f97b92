//! The three-way merge of the base (the last render), the user's files and the new render.
//! It touches no disk.
//!
//! 1. `moves` and `paths` work out which files are versions of one another. Where the user keeps
//!    objects in other files, `regroup` first puts them there in the two renders too.
//! 2. `merger` takes a file that only one side changed from that side.
//! 3. `file` sends any other to `lines`, or if it is YAML or JSON, to `documents`.
//! 4. There `keys` works out what the merge means, with `align` and `identity` to match list items.
//!    The merge by line is used if it means the same, and otherwise the edits are made one by one.

mod align;
mod conflict;
mod documents;
mod facts;
mod file;
mod formatting;
mod identity;
mod keys;
mod lines;
mod merger;
mod moves;
mod objects;
mod paths;
pub mod prior;
mod raw;
mod regroup;
mod split;
#[cfg(test)]
mod tests;
mod three;

pub use conflict::{Conflict, Decision, Note, Reason};
pub use formatting::{same_but_for_format, same_content};
pub use merger::Merged;
pub use moves::{Moves, find_moves};
pub use paths::{Trees, render_moves};
pub use regroup::Regrouping;
