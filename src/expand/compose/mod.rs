//! What Crossplane would compose, as a pure function of manifests. See `docs/compositions.md`.
//!
//! 1. The XRD fills in its defaults, and makes a composite of a claim (`definition.rs`).
//! 2. The composite gets its Composition (`choice.rs`).
//! 3. The steps run (`pipeline.rs`): `patching/`, `templating/` and `environment.rs`.
//! 4. Each composite among the resources takes the same road (`composer.rs`).
//!
//! It is the first reconciliation: nothing exists yet. What only a cluster knows is a mark
//! (`unknown.rs`), and no [`Fault`] rests on one.

mod budget;
mod choice;
mod complaint;
mod composer;
mod definition;
mod environment;
pub mod field_path;
mod json;
mod library;
mod outcome;
pub mod patching;
mod pipeline;
mod place;
mod state;
mod templating;
#[cfg(test)]
mod tests;
pub mod unknown;

pub use composer::Composer;
pub use definition::fill_defaults;
pub use library::{Library, Manifest};
pub use outcome::{Chooser, Fault, FaultKind, Outcome, Reason, Resource, Unmatched};
pub use place::{Maker, Place};
