//! The binary, driven as users drive it. All modules link into one test program.

mod check;
mod git;
mod graph;
mod support;
