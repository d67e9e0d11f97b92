//! What the kinds of Kubernetes, Argo CD, Crossplane and its providers look like.
//!
//! A [`Kind`] has a [`Schema`], which finds fields and validates manifests. Kinds come from a CRD or
//! an XRD ([`kinds_defined_by`]), or from the embedded table, in which each [`Project`] has several
//! [`Release`]s. See `docs/schemas.md`.

mod bundle;
mod compare;
mod consistency;
mod cron;
mod definition;
mod facts;
mod format;
mod kind;
mod openapi;
mod problem;
mod project;
mod shape;
mod swagger;
mod table;
#[cfg(test)]
mod tests;
mod validate;

pub use compare::{Loss, losses};
pub use definition::kinds_defined_by;
pub use facts::{Removal, removal_of};
pub use kind::{Kind, TypeName, Unserved};
pub use problem::{Fault, Problem};
pub use project::{Fit, Project, Release};
pub use shape::{Immutable, Schema, ValueType};
pub use swagger::kinds_in_swagger;
pub use table::{Source, derive_table};
