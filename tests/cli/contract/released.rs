//! Repositories that a release wrote and people then edited. Every later version has to take them.
//!
//! They are in `tests/fixtures/released/VERSION/NAME/`, and never change. `NAME.json` lists what
//! each has to keep: texts by file, with `null` for a file that has to stay deleted.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::{Sandbox, project_path};

type Edits = BTreeMap<String, Option<Vec<String>>>;

fn fixtures() -> Vec<PathBuf> {
    let entries = WalkDir::new(project_path("tests/fixtures/released")).min_depth(2).max_depth(2);
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    let folders: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

/// Runs the commands on each fixture. All have to succeed, and to keep every edit.
fn each_fixture_survives(lines: &[&str]) {
    for fixture in fixtures() {
        let sandbox = Sandbox::copy_of(fixture.to_str().unwrap());
        let edits: Edits =
            serde_json::from_slice(&fs::read(fixture.with_extension("json")).unwrap()).unwrap();
        for line in lines {
            let what = format!("{}, after `{line}`", fixture.display());
            let run = sandbox.run(line);
            assert_eq!(run.code, Some(0), "{what}:\n{}{}", run.stdout, run.stderr);
            assert_kept(&sandbox, &edits, &what);
            sandbox.assert_clean();
        }
    }
}

fn assert_kept(sandbox: &Sandbox, edits: &Edits, what: &str) {
    for (path, texts) in edits {
        assert_eq!(sandbox.exists(path), texts.is_some(), "{what}: {path}");
        for text in texts.iter().flatten() {
            assert!(sandbox.read(path).contains(text), "{what}: {path} has lost {text:?}");
        }
    }
}

#[test]
fn each_opens_and_regenerates() {
    each_fixture_survives(&["status", "diff", "regenerate", "status --check", "check"]);
}

#[test]
fn each_upgrades() {
    each_fixture_survives(&["upgrade", "status --check", "check"]);
}

#[test]
fn each_merges_a_change_to_every_application() {
    // The adopted one follows `HEAD`, which is its own choice and so a conflict.
    let change = "regenerate --set repo.branch=live --conflicts mine";
    each_fixture_survives(&[change, "add env audit", "check"]);
}
