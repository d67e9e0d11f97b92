//! What a change does: two inventories in, their consequences out. See `docs/plan.md`.
//!
//! ```text
//! state (before) ─┐               ┌─► forecast   what will happen, for `planewright plan`
//!                 ├─► comparison ─┤      ▼
//! state (after) ──┘               └─► guard      that and what might, for the writing commands
//! ```
//!
//! A `state` is the objects that Argo CD manages (`tracked`), with what is at stake among them (`stakes`),
//! what needs what (`requirements`, `users`, `references`) and where a config leads (`account`, `terraform`).
//! `reading` makes the two inventories of a pull request, and `installations` pairs their Argo CDs.

mod account;
mod comparison;
mod facts;
mod fields;
mod forecast;
pub mod guard;
mod installations;
mod itemised;
mod old_sources;
mod reading;
mod references;
mod repository;
mod requirements;
mod source_files;
mod stakes;
mod state;
mod terraform;
mod tracked;
mod users;

pub use forecast::{CloudAction, CloudEffect, ClusterAction, ClusterChange, Forecast};
pub use reading::{Side, forecast};
pub use repository::Repository;

/// In a commit's message, names an object whose loss is allowed.
pub const ALLOW_DELETE_TRAILER: &str = "Allow-Delete";
