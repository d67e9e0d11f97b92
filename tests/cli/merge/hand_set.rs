//! An edit that the render comes to agree with, and later takes back.

use super::{diverged, render_next, rendering};
use crate::support::{Run, Sandbox};

const PRIORS: &str = ".planewright/prior";

fn regenerate(sandbox: &Sandbox, files: &[(&str, &str)]) -> Run {
    render_next(sandbox, files);
    sandbox.git("add -A");
    sandbox.git("commit -q --allow-empty -m 'Change the templates'");
    sandbox.run("regenerate")
}

#[test]
fn it_survives_whatever_it_is() {
    for (path, base, mine) in [
        ("a.yaml", "a: 1\nz: 0\n", "a: 2\nz: 0\n"),
        ("a.yaml", "z: 0\n", "a: {b: 1}\nz: 0\n"),
        ("a.yaml", "a: 1\nz: 0\n", "z: 0\n"),
        ("a.yaml", "a: [p]\nz: 0\n", "a: [p, q]\nz: 0\n"),
        ("a.yaml", "a:\n  - p\n  - q\nz: 0\n", "a:\n  - q\nz: 0\n"),
        ("a.yaml", "a: [p, q]\nz: 0\n", "a: [q, p]\nz: 0\n"),
        ("a.yaml", "a: |\n  p\n  q\nz: 0\n", "a: |\n  p\n  r\nz: 0\n"),
        ("a.yaml", "a: 1.1\nz: 0\n", "a: 1.10\nz: 0\n"),
        ("a.yaml", "z: 0\n", "z: 0\n---\nkind: A\nmetadata: {name: a}\n"),
        ("a.json", "{\"a\": 1, \"z\": 0}\n", "{\"a\": 2, \"z\": 0}\n"),
        ("a.txt", "p\n\nz 0\n", "q\n\nz 0\n"),
    ] {
        // `z` changes with each render, as other things would.
        let at = |text: &str, step: &str| text.replace(" 0", &format!(" {step}"));
        let sandbox = diverged(path, [base, mine, &at(mine, "1")]);
        sandbox.run("regenerate").success();
        regenerate(&sandbox, &[(path, &at(mine, "2"))]).success();
        regenerate(&sandbox, &[(path, &at(base, "3"))]).success().says("you had set by hand");
        assert_eq!(sandbox.read(path), at(mine, "3"));
        assert!(!sandbox.exists(PRIORS), "{mine}");
    }
}

#[test]
fn pruning_stays_off_after_protection_goes_on_and_off() {
    let (sandbox, file) =
        (Sandbox::init("--cloud aws"), "argocd/applications/infrastructure-dev.yaml");
    sandbox.edit(file, "prune: true", "prune: false # never here");
    let edited = sandbox.read(file);
    sandbox.run("regenerate --set environments.dev.protect=true").success();
    sandbox.run("add env prod").success();
    sandbox
        .run("regenerate --set environments.dev.protect=false --allow-delete")
        .success()
        .says("automated.prune");
    assert_eq!(sandbox.read(file), edited);
}

#[test]
fn a_third_value_is_the_conflict_that_it_would_have_been() {
    let sandbox = diverged("a.yaml", ["a: 1\n", "a: 2\n", "a: 2\n"]);
    sandbox.run("regenerate").success();
    regenerate(&sandbox, &[("a.yaml", "a: 3\n")]).exits(3).says("a.yaml at a");
    sandbox.run("regenerate --conflicts new").success();
    regenerate(&sandbox, &[("a.yaml", "a: 4\n")]).success();
    assert_eq!(sandbox.read("a.yaml"), "a: 4\n");
}

#[test]
fn of_a_map_that_both_added_only_the_users_entries_are_theirs() {
    let sandbox =
        diverged("a.yaml", ["z: 0\n", "z: 0\nm:\n  a: 1\n", "z: 0\nm:\n  a: 1\n  b: 1\n"]);
    sandbox.run("regenerate").success();
    regenerate(&sandbox, &[("a.yaml", "z: 0\nm:\n  b: 2\n")]).success();
    assert_eq!(sandbox.read("a.yaml"), "z: 0\nm:\n  a: 1\n  b: 2\n");
}

#[test]
fn an_edit_that_the_user_takes_back_or_restores_is_forgotten() {
    let agreed = || {
        let sandbox = diverged("a.yaml", ["a: 1\nz: 0\n", "a: 2\nz: 0\n", "a: 2\nz: 0\n"]);
        sandbox.run("regenerate").success();
        sandbox
    };
    let sandbox = agreed();
    sandbox.edit("a.yaml", "a: 2", "a: 1");
    regenerate(&sandbox, &[("a.yaml", "a: 2\nz: 1\n")]).success();
    assert_eq!(sandbox.read("a.yaml"), "a: 1\nz: 1\n");

    let sandbox = agreed();
    sandbox.run("regenerate --restore a.yaml").success();
    regenerate(&sandbox, &[("a.yaml", "a: 1\nz: 0\n")]).success();
    assert_eq!(sandbox.read("a.yaml"), "a: 1\nz: 0\n");
}

#[test]
fn it_moves_along_with_its_file() {
    let quota =
        |cpu: u8| format!("kind: ResourceQuota\nmetadata:\n  name: q\nspec:\n  cpu: {cpu}\n");
    let sandbox = diverged("a.yaml", [&quota(1), &quota(2), &quota(2)]);
    sandbox.run("regenerate").success();
    regenerate(&sandbox, &[("b/a.yaml", &quota(2))]).success();
    regenerate(&sandbox, &[("b/a.yaml", &quota(1))]).success();
    assert_eq!(sandbox.read("b/a.yaml"), quota(2));
}

#[test]
fn a_deleted_file_stays_deleted_when_the_render_drops_it_and_has_it_again() {
    let sandbox = rendering(&[("a.yaml", "a: 1\n")]);
    sandbox.git("rm -q a.yaml");
    regenerate(&sandbox, &[]).success();
    regenerate(&sandbox, &[("a.yaml", "a: 1\n")]).success().says("a.yaml stays deleted");
    assert!(!sandbox.exists("a.yaml") && !sandbox.exists(PRIORS));
}

#[test]
fn an_app_that_was_deleted_by_hand_can_be_added_again() {
    let (sandbox, file) =
        (Sandbox::init("--set apps.a.kind=manifests"), "argocd/applications/a-dev.yaml");
    sandbox.git(&format!("rm -qr apps/a {file}"));
    sandbox.commit_all();
    sandbox.run("remove app a").success();
    sandbox.run("add app a --kind manifests").success().says("a-dev.yaml is back");
    assert!(sandbox.exists(file) && sandbox.exists("apps/a/configmap.yaml"));
    assert!(!sandbox.exists(PRIORS));
}

#[test]
fn a_file_that_the_user_had_first_does_not_go_unasked() {
    let sandbox = rendering(&[]);
    sandbox.write("a.yaml", "a: 1\n");
    regenerate(&sandbox, &[("a.yaml", "a: 1\n")]).success();
    regenerate(&sandbox, &[("a.yaml", "a: 1\nb: 1\n")]).success();
    regenerate(&sandbox, &[]).exits(3).says("a.yaml: you edited it");
}

#[test]
fn it_survives_a_new_pin_in_the_same_scalar() {
    let file = "argocd/install/kustomization.yaml";
    for is_by_renovate in [true, false] {
        let sandbox = Sandbox::init("--argocd-version v3.4.0");
        sandbox.edit(file, "manifests/cluster-install", "manifests/ha/cluster-install");
        sandbox.run("regenerate --set argocd.ha=true").success();
        match is_by_renovate {
            true => sandbox.edit(file, "v3.4.0", "v3.4.3"),
            false => drop(sandbox.run("regenerate --pin argocd=v3.4.3").success()),
        }
        sandbox.run("regenerate --set argocd.ha=false").success().says("you had set by hand");
        sandbox.assert_holds(file, "manifests/ha/cluster-install?ref=v3.4.3");
    }
}

#[test]
fn of_labels_and_the_like_the_render_takes_back_only_its_own() {
    for (own, rendered, note) in [
        ("labels:\n  a: 1\n", "labels:\n  b: 1\n", None),
        ("labels:\n  a: 1\n", "labels:\n  a: 1\n  b: 1\n", Some("you had set by hand")),
        ("podAnnotations: {a: 1}\n", "podAnnotations: {b: 1}\n", None),
        ("syncOptions:\n  - A=true\n", "syncOptions:\n  - B=true\n", None),
    ] {
        let [mine, new] = [own, rendered].map(|it| format!("z: 0\n{it}"));
        let sandbox = diverged("a.yaml", ["z: 0\n", &mine, &new]);
        sandbox.run("regenerate").success();
        regenerate(&sandbox, &[("a.yaml", "z: 0\n")]).success().says(note.unwrap_or("a.yaml"));
        assert_eq!(sandbox.read("a.yaml"), mine);
    }
}

#[test]
fn a_map_that_means_something_by_being_there_is_not_left_half() {
    let (sandbox, file) =
        (Sandbox::init("--set apps.a.kind=manifests"), "argocd/applications/a-dev.yaml");
    sandbox.edit(file, "prune: true", "prune: true\n      allowEmpty: true");
    sandbox.run_idle("regenerate --set apps.a.sync=manual", 3).says("spec.syncPolicy.automated");
}
