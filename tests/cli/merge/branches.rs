//! Two branches that each run a command, and then meet in `git merge`.

use crate::support::{SPEC, Sandbox};

const API: &str = "add api store --cloud aws --group platform.acme.example";
const APP: &str = "add app web --kind manifests";

/// Whether Git merges the branches on which the two commands ran.
fn merges(sandbox: &Sandbox, one: &str, other: &str) -> bool {
    sandbox.git("checkout -q -b colleague");
    sandbox.run(one).success();
    sandbox.git("checkout -q main");
    sandbox.run(other).success();
    sandbox.program("git").args(["merge", "-q", "colleague"]).output().unwrap().status.success()
}

#[test]
fn apps_that_are_apart_in_the_alphabet_merge() {
    let sandbox = Sandbox::init("--set 'apps={m: {kind: manifests}}'");
    assert!(merges(&sandbox, "add app z --kind manifests", "add app a --kind manifests"));
    let entry = |name| format!("  {name}:\n    kind: manifests\n");
    sandbox.assert_holds(SPEC, &["a", "m", "z"].map(entry).concat());
    sandbox.run_idle("status --check", 0);
}

#[test]
fn environments_stay_in_the_order_in_which_they_came() {
    let sandbox = Sandbox::init("--env dev,prod");
    sandbox.run("add env audit").success();
    sandbox.assert_holds(SPEC, "  dev: {}\n  prod: {}\n  audit: {}\n");
}

#[test]
fn edits_that_each_branch_remembers_merge() {
    let sandbox = Sandbox::init(
        "--set 'apps={a: {kind: manifests}, m: {kind: manifests}, z: {kind: manifests}}'",
    );
    let files = ["a", "z"].map(|app| format!("argocd/applications/{app}-dev.yaml"));
    files.iter().for_each(|file| sandbox.edit(file, "prune: true", "prune: false"));
    assert!(merges(&sandbox, "add app a --sync no-prune", "add app z --sync no-prune"));
    sandbox.run("regenerate --set apps.a.sync=auto --set apps.z.sync=auto").success();
    files.iter().for_each(|file| sandbox.assert_holds(file, "prune: false"));
}

#[test]
fn the_hint_on_a_conflicted_spec_keeps_the_colleagues_app() {
    let sandbox = Sandbox::init("--set 'apps={m: {kind: manifests}}'");
    assert!(!merges(&sandbox, "add app b --kind manifests", "add app a --kind kustomize"));
    for (command, code) in [("status", 2), ("check", 1)] {
        sandbox.run_idle(command, code).says("keep what both sides add").never_says("one side");
    }
}

#[test]
fn additions_of_different_kinds_merge_and_leave_nothing_to_regenerate() {
    for (one, other) in [
        ("add env qa", "add cloud azure"),
        ("add env qa", "add service aws:ec2"),
        (APP, "add cloud azure"),
        (API, "add service aws:ec2"),
    ] {
        let sandbox = Sandbox::init("--cloud aws --env dev,prod");
        assert!(merges(&sandbox, one, other), "{one}, and {other}");
        sandbox.run_idle("status --check", 0);
    }
}

#[test]
fn additions_that_bear_on_each_other_merge_and_regenerate_joins_them() {
    const PROJECT: &str = "argocd/applications/project-apps-dev.yaml";
    for environments in ["dev", "dev,prod"] {
        for (other, file, text) in [
            (APP, PROJECT, "platform.acme.example"),
            ("add env qa", "providers/aws/config/qa.yaml", "ProviderConfig"),
        ] {
            let sandbox = Sandbox::init(&format!("--cloud aws --env {environments}"));
            assert!(merges(&sandbox, API, other), "{other}, with {environments}");
            sandbox.run_idle("status --check", 1);
            sandbox.run("regenerate").success();
            sandbox.assert_holds(file, text);
        }
    }
}
