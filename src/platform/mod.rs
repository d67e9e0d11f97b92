//! What a spec means, before any file is written.

pub mod accounts;
pub mod authentication;
pub mod clouds;
pub mod credentials;
pub mod hosting;
