//! planewright writes a GitOps repository and keeps it current. See `docs/architecture.md`.

mod adopt;
mod catalog;
mod check;
mod cli;
mod cluster;
mod error;
mod generate;
mod guard;
mod inventory;
mod merge;
mod pins;
mod render;
mod repo;
mod spec;
mod text;
mod tree;
mod yaml;

fn main() -> std::process::ExitCode {
    cli::main()
}
