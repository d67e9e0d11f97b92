//! planewright writes a GitOps repository and keeps it current. See `docs/architecture.md`.

mod catalog;
mod check;
mod cli;
mod error;
mod guard;
mod inventory;
mod merge;
mod repo;
mod spec;
mod text;
mod tree;
mod yaml;

fn main() -> std::process::ExitCode {
    cli::main()
}
