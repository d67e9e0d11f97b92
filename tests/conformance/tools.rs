//! The programs that `install-tools` installs beside the lab.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Run, Sandbox};

pub fn folder() -> PathBuf {
    env::home_dir().unwrap().join(".cache/planewright-tools")
}

/// One of them, to be run in a sandbox.
#[track_caller]
pub fn tool(name: &str, sandbox: &Sandbox) -> Command {
    let folders =
        ["node/bin", "terraform/bin", "renovate/node_modules/.bin"].map(|bin| folder().join(bin));
    let is_installed = folders.iter().any(|folder| folder.join(name).exists());
    assert!(is_installed, "{name} is missing: run tests/conformance/install-tools");
    let inherited = env::var_os("PATH").unwrap();
    let path = env::join_paths(folders.into_iter().chain(env::split_paths(&inherited)));
    let mut command = sandbox.program(name);
    command.env("PATH", path.unwrap());
    command
}

/// One of the lab's programs.
pub fn of_lab(name: &str) -> PathBuf {
    let folder = Run::from(crate::lab::program().arg("path").output().unwrap()).success().stdout;
    PathBuf::from(folder.trim()).join(name)
}

/// Has planewright use the lab's Helm and kustomize in this sandbox.
pub fn with_real_tools(sandbox: Sandbox) -> Sandbox {
    for name in ["helm", "kustomize"] {
        assert!(of_lab(name).exists(), "{name} is missing: run tests/conformance/install-tools");
        std::os::unix::fs::symlink(of_lab(name), sandbox.tool(name)).unwrap();
    }
    sandbox
}
