//! What a spec means, before any file is written.

pub mod accounts;
pub mod credentials;
pub mod hosting;
