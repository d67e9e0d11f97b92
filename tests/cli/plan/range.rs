//! Which two states are compared, and which trailers count.

use super::{BUCKET, SETTINGS, application, plan, repository, without_its_bucket};
use crate::support::Sandbox;
use crate::support::edits::entries;

const TRAILER: &str = "Allow-Delete: Bucket prod/logs";

#[test]
fn only_a_trailer_that_names_the_object_between_base_and_head_allows_it() {
    let sandbox = repository(&[("prod/logs.yaml", BUCKET)]);
    let commit =
        |message: &str| sandbox.git(&format!("commit -q --allow-empty -m Edit -m '{message}'"));
    commit(TRAILER);
    sandbox.git("switch -qc change");
    sandbox.git("rm -q prod/logs.yaml");
    commit("Allow-Delete: Bucket dev/logs");
    sandbox.run_idle("plan", 3).says(&format!("\n{TRAILER}\n"));
    commit(TRAILER);
    assert_eq!(plan(&sandbox, 0)["cloud"][0]["allowed"], true);
    sandbox.run_idle("plan --head HEAD~1", 3);
}

#[test]
fn the_base_is_where_the_head_left_the_remotes_branch() {
    let sandbox = repository(&[]);
    sandbox.git("branch change");
    sandbox.write("prod/logs.yaml", BUCKET);
    sandbox.commit_all();
    sandbox.git("update-ref refs/remotes/origin/main HEAD");
    sandbox.git("switch -q change");
    sandbox.edit("prod/settings.yaml", "red", "blue");
    for line in ["plan", "plan --base origin/main", "plan --base main --head change"] {
        let plan = sandbox.run_idle(&format!("{line} --output json"), 0).json();
        assert_eq!(entries(&plan, "cluster"), ["update ConfigMap prod/settings"], "{line}");
    }
    // A commit is taken as it is.
    sandbox.run_idle("plan --base main~0", 3);
}

#[test]
fn a_shallow_clone_gets_the_command_that_mends_it() {
    let remote = without_its_bucket();
    remote.git("switch -qc change");
    remote.commit_all();
    let clone = Sandbox::new();
    clone.git(&format!("clone -q --depth 1 --branch change file://{} .", remote.dir().display()));
    for line in ["plan", "plan --base origin/main"] {
        clone.run_idle(line, 4).says("shallow clone");
    }
    let stderr = clone.run("plan").stderr;
    clone.git(stderr.split("`git ").nth(1).unwrap().split('`').next().unwrap());
    assert_eq!(entries(&plan(&clone, 3), "cloud"), ["delete Bucket prod/logs"]);
}

#[test]
fn bad_input_is_named() {
    Sandbox::new().run_idle("plan", 2).says("not in a Git repository");
    let sandbox = repository(&[]);
    sandbox
        .run_idle("plan --base nowhere", 2)
        .says("--base: this repository has no commit `nowhere`");
    sandbox.run_idle("plan --head nowhere", 2).says("--head");
    sandbox.run_idle("check --output markdown", 2).says("only `plan`");
}

#[test]
fn the_work_tree_counts_as_it_would_be_committed() {
    let sandbox = repository(&[("prod/logs.yaml", BUCKET), (".gitignore", "local.yaml\n")]);
    sandbox.write("prod/local.yaml", SETTINGS.replace("settings", "local"));
    sandbox.git("sparse-checkout set --no-cone /* !logs.yaml");
    assert!(!sandbox.exists("prod/logs.yaml"));
    sandbox.run_idle("plan", 0).says("No effect");
    sandbox.write("prod/new.yaml", SETTINGS.replace("settings", "new"));
    assert_eq!(entries(&plan(&sandbox, 0), "cluster"), ["create ConfigMap prod/new"]);
}

#[test]
fn an_application_that_is_pinned_to_a_tag_changes_with_its_pin_alone() {
    let pinned = application("prod", "prod").replace("main", "v1");
    let sandbox = repository(&[("prod/logs.yaml", BUCKET), ("apps/prod.yaml", &pinned)]);
    sandbox.git("tag v1");
    sandbox.git("rm -q prod/logs.yaml");
    sandbox.run_idle("plan", 0).says("No effect");
    sandbox.commit_all();
    sandbox.git("tag v2");
    sandbox.replace("apps/prod.yaml", "Revision: v1", "Revision: v2");
    assert_eq!(entries(&plan(&sandbox, 3), "cloud"), ["delete Bucket prod/logs"]);
    sandbox.replace("apps/prod.yaml", "Revision: v2", "Revision: v3");
    let unknown = plan(&sandbox, 0);
    assert_eq!(entries(&unknown, "cluster"), ["update Application argocd/prod"]);
    assert_eq!(unknown["notSeen"][0]["application"], "prod");
}

#[test]
fn a_clone_without_a_remote_is_known_by_its_paths() {
    let sandbox = without_its_bucket();
    sandbox.git("remote remove origin");
    sandbox.run_idle("plan", 3).says("for this repository");
}

#[test]
fn a_repository_without_applications_is_not_called_safe() {
    let sandbox = without_its_bucket();
    sandbox.git("rm -q root.yaml apps/prod.yaml");
    sandbox.commit_all();
    sandbox.replace("prod/settings.yaml", "red", "blue");
    sandbox.run_idle("plan", 0).says("no Application").never_says("No effect");
}
