//! What a release promises: its references, its examples, and all that later releases must keep.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test` writes the references again, and adds to the lists in `frozen/`.
//! It never takes a line away: that would break somebody's script.

mod catalog;
mod commands;
mod docs;
mod examples;
mod help;
mod json;
mod markdown;
mod released;
mod shell;
mod spec;

use std::collections::BTreeSet;
use std::fs;

use similar::TextDiff;

use crate::support::{Sandbox, is_updating, project_path};

/// A repository that planewright has never touched.
fn handwritten() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/handwritten")
}

fn adopted() -> Sandbox {
    let sandbox = handwritten();
    sandbox.run("adopt").success();
    sandbox
}

/// Asserts that a file of this project has this text.
#[track_caller]
fn assert_current(path: &str, text: &str) {
    if is_updating() {
        return fs::write(project_path(path), text).unwrap();
    }
    let old = fs::read_to_string(project_path(path)).unwrap();
    let diff = TextDiff::from_lines(old.as_str(), text).unified_diff().to_string();
    assert!(diff.is_empty(), "{path} is stale: run `UPDATE_SNAPSHOTS=1 cargo test`\n{diff}");
}

/// Asserts that every fact in a list of `frozen/` still holds, and that the list lacks none.
#[track_caller]
fn assert_frozen(list: &str, facts: &BTreeSet<String>) {
    let path = format!("tests/cli/contract/frozen/{list}.txt");
    let frozen = fs::read_to_string(project_path(&path)).unwrap();
    let broken: Vec<&str> = frozen.lines().filter(|fact| !facts.contains(*fact)).collect();
    assert!(broken.is_empty(), "{path} promises what is gone or has another type: {broken:#?}");
    assert_current(&path, &facts.iter().map(|fact| format!("{fact}\n")).collect::<String>());
}
