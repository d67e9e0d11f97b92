//! planewright writes a GitOps repository and keeps it current. See `docs/architecture.md`.

mod adopt;
mod catalog;
mod check;
mod cli;
mod cluster;
mod credential;
mod error;
mod expand;
mod generate;
mod inventory;
mod location;
mod merge;
mod names;
mod pattern;
mod pins;
mod placeholder;
mod plan;
mod platform;
mod process;
mod quantity;
mod render;
mod repo;
mod resource;
mod schema;
mod spec;
mod text;
mod tree;
mod url;
mod words;
mod yaml;

/// Parsing is mostly small allocations on several threads, at which the system's is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
