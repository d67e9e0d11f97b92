//! A new resource of any kind: which kinds there are, and how its fields get their values.
//!
//! A [`ProviderKind`] is a kind of the table as people type it. A [`Form`] takes a first manifest
//! and its schema, reads `PATH=VALUE` into typed [`Field`]s, and says what is still missing.

mod facts;
mod field;
mod form;
mod path;
mod provider_kind;
mod value;

pub use facts::is_named_by_object;
pub use field::Field;
pub use form::{Form, Needed};
pub use provider_kind::{Provider, ProviderKind, Served};

/// Where a managed resource has the settings of its cloud resource.
pub const FOR_PROVIDER: &str = "spec.forProvider";
pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";
