//! `planewright check`. Each rule has a test of its own name in one of these modules.

mod applicationsets;
mod argocd;
mod compositions;
mod crossplane;
mod files;
mod generated;
mod limits;
pub mod platform;
mod references;
mod renovate;
mod schemas;

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, URL, files_in, project_path, snapshot_names};
use platform::{DEV, Platform, platform};

fn with_wrong_path() -> Platform {
    platform().edit(DEV, "infrastructure/dev", "infrastructure/deb")
}

#[test]
fn every_snapshot_passes_a_strict_check() {
    for name in snapshot_names() {
        let run = Sandbox::snapshot(&name).run("check --strict");
        assert_eq!(run.code, Some(0), "{name}\n{}", run.stdout);
        run.never_says("--repo-url");
    }
}

#[test]
fn text_marks_the_place_and_says_what_to_do() {
    let expected = "\
error[missing-path]: the folder `infrastructure/deb` does not exist
  --> argocd/apps/dev.yaml:11:11
   |
11 |     path: infrastructure/deb
   |           ^^^^^^^^^^^^^^^^^^
help: did you mean `infrastructure/dev`?

1 error in 22 files (17 objects, 6 Applications); 2 blind spots.
";
    let run = with_wrong_path().run("check").exits(1);
    assert_eq!(run.stdout, expected);
    let blind_spots = "\
Not checked. To see this, install helm:
  crossplane: `helm` is not installed
Not checked. To see this, install kustomize:
  argocd: `kustomize` is not installed
";
    assert_eq!(run.stderr, blind_spots);
}

#[test]
fn json_sarif_and_github_carry_the_same_finding() {
    let platform = with_wrong_path();
    let (message, help) =
        ("the folder `infrastructure/deb` does not exist", "did you mean `infrastructure/dev`?");
    assert_eq!(
        platform.run("check --output json").exits(1).json()["findings"],
        json!([{"rule": "missing-path", "severity": "error", "file": DEV, "line": 11, "column": 11, "message": message, "help": help}])
    );
    let result = &platform.run("check --output sarif").exits(1).json()["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("missing-path"), &json!("error")));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": DEV}, "region": {"startLine": 11, "startColumn": 11}})
    );
    let command =
        format!("::error file={DEV},line=11,col=11,title=missing-path::{message}%0A{help}\n");
    platform.run("check --output github").exits(1).says(&command);
    let issues = platform.run("check --output gitlab").exits(1).json();
    let (path, line) = (&issues[0]["location"]["path"], &issues[0]["location"]["lines"]["begin"]);
    assert!(command.contains(&format!("file={},line={line},", path.as_str().unwrap())));
}

#[test]
fn warnings_fail_only_a_strict_check() {
    let platform = platform().edit("crossplane/Chart.yaml", "2.3.4", "2.x");
    platform.run("check").success().says("1 warning");
    platform.run("check --strict").exits(1);
}

#[test]
fn this_repository_is_never_guessed() {
    let sandbox = with_wrong_path().0;
    sandbox.run("check").success().says(&format!("pass `--repo-url {URL}`"));
    sandbox.git("init -q");
    sandbox.git("remote add upstream ssh://git@github.com/Acme/platform");
    sandbox.run("check").exits(1).says("missing-path");
    sandbox.run("-C argocd/install check").exits(1).says("argocd/apps/dev.yaml:11");
}

#[test]
fn a_repository_that_only_shares_a_folder_name_is_not_suggested() {
    let other = "https://git.example.com/acme/tools.git";
    let app = |paths: &[&str]| {
        let sources: Vec<_> =
            paths.iter().map(|path| json!({"repoURL": other, "path": path})).collect();
        let spec = json!({"project": "default", "sources": sources, "destination": {"name": "a"}});
        let app = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "tools"}, "spec": spec});
        platform().with("argocd/apps/tools.yaml", app.to_string()).run("check").success()
    };
    app(&["config", "linter"]).says(&format!("--repo-url {other}"));
    app(&["config", "linter", "runner"]).never_says("--repo-url");
}

#[test]
fn a_subfolder_is_checked_with_paths_from_the_top() {
    let sandbox = platform().edit("argocd/apps/argocd.yaml", "argocd/install", "argocd/setup").0;
    sandbox.git("init -q");
    sandbox.git(&format!("remote add origin {URL}"));
    let report = sandbox.run("check argocd --output json").exits(1).json();
    assert_eq!(
        (&report["errors"], &report["findings"][0]["file"]),
        (&json!(1), &json!("apps/argocd.yaml"))
    );
    sandbox.run("check argocd --output github").says("file=argocd/apps/argocd.yaml,");
}

#[test]
fn a_deleted_file_is_missing_but_one_outside_a_sparse_checkout_is_not() {
    let sandbox = platform().0;
    sandbox.git("init -q");
    sandbox.git(&format!("remote add origin {URL}"));
    sandbox.commit_all();
    fs::remove_dir_all(sandbox.path("infrastructure")).unwrap();
    sandbox.run("check").exits(1).says("missing-path");
    sandbox.git("sparse-checkout set argocd config crossplane providers");
    sandbox.run("check").success();
}

#[test]
fn a_folder_that_is_not_there_is_bad_usage() {
    Sandbox::new().run("check nowhere").exits(2).says("nowhere is not a folder");
    Sandbox::new().run("check").success().says("No findings in 0 files");
}

#[test]
fn every_rule_has_its_section_and_its_test() {
    let sarif = Sandbox::new().run("check --output sarif").json();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let mut ids: Vec<&str> = rules.iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    let manual = fs::read_to_string(project_path("docs/rules.md")).unwrap();
    let sections: Vec<_> =
        manual.split("\n### ").skip(1).filter_map(|text| text.split_once('\n')).collect();
    let mut headings: Vec<&str> = sections.iter().map(|(heading, _)| *heading).collect();
    ids.sort_unstable();
    headings.sort_unstable();
    assert_eq!(headings, ids);
    for (id, text) in sections {
        assert!(text.contains("```diff"), "{id} shows no before and after");
    }
    let tests =
        String::from_utf8(files_in(&project_path("tests/cli")).into_values().flatten().collect())
            .unwrap();
    for id in ids {
        assert!(tests.contains(&format!("fn {}()", id.replace('-', "_"))), "{id} has no test");
    }
}
