//! What Argo CD and Crossplane make of charts, kustomizations and templates.

pub mod applicationset;
pub mod compose;
pub mod json;
pub mod template;
pub mod tools;
