//! The binary, driven as users drive it. All modules link into one test program.

mod add;
mod adopt;
mod architecture;
mod bad_input;
mod bootstrap;
mod catalog;
mod check;
mod contract;
mod conventions;
mod credentials;
mod dropped;
mod git;
mod graph;
mod guard;
mod init;
mod least_privilege;
mod merge;
mod networks;
mod plan;
mod platform;
mod properties;
mod regenerate;
mod render;
mod resources;
mod snapshots;
mod support;
mod terraform;
mod upgrade;
#[cfg(unix)]
mod wizard;
