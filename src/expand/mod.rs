//! What Argo CD and Crossplane make of a manifest, as pure functions of its data.

pub mod template;
