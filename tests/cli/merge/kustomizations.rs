//! A kustomization lists what comes beside it and not what goes, or the command stops.

use super::{render_next, rendering};
use crate::support::{Sandbox, utf16};

const KUSTOMIZATION: &str = "team/kustomization.yaml";

fn config(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

/// The render is about to replace `a.yaml` by `b.yaml` in `folder`.
fn replacing(folder: &str, kustomization: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = rendering(&[(&format!("{folder}/a.yaml"), &config("a"))]);
    sandbox.write(KUSTOMIZATION, kustomization);
    render_next(&sandbox, &[(&format!("{folder}/b.yaml"), &config("b"))]);
    sandbox.commit_all();
    sandbox
}

#[test]
fn files_are_listed_beside_it_below_it_and_in_any_encoding() {
    for (folder, before, after) in [
        ("team", "resources: [./a.yaml]\n".into(), "resources: [b.yaml]\n"),
        ("team", utf16("resources: [a.yaml]\n"), "resources: [b.yaml]\n"),
        ("team", "patches: [{path: a.yaml}]\n".into(), "patches: []\nresources:\n  - b.yaml\n"),
        ("team/more", "resources: [more/a.yaml]\n".into(), "resources: [more/b.yaml]\n"),
        ("team/more", "resources: [own.yaml]\n".into(), "resources: [own.yaml]\n"),
    ] {
        let sandbox = replacing(folder, before);
        sandbox.run("regenerate").success();
        assert_eq!(sandbox.read(KUSTOMIZATION), after);
    }
}

#[test]
fn one_that_cannot_be_edited_stops_the_change() {
    for text in
        ["resources: [a.yaml\n", "resources: &all [a.yaml]\ncrds: *all\n", "resources: a.yaml\n"]
    {
        let sandbox = replacing("team", text);
        sandbox
            .run_idle("regenerate --conflicts new", 3)
            .says(KUSTOMIZATION)
            .says("cannot list team/b.yaml");
        sandbox.write(KUSTOMIZATION, "resources: [b.yaml]\n");
        sandbox.commit_all();
        sandbox.run("regenerate").success();
    }
}

#[test]
fn a_gathering_is_unlisted_when_it_goes_and_a_restored_file_is_listed_again() {
    let (a, b) = (config("a"), config("b"));
    let listing = "resources:\n  - a.yaml\n  - b.yaml\n";
    let sandbox = rendering(&[(KUSTOMIZATION, listing), ("team/a.yaml", &a), ("team/b.yaml", &b)]);
    sandbox.git("rm -q team/a.yaml team/b.yaml");
    sandbox.write("team/all.yaml", format!("{a}---\n{b}"));
    sandbox.write(KUSTOMIZATION, "resources:\n  - all.yaml\n");
    sandbox.commit_all();
    sandbox.run("regenerate --restore team/a.yaml").success();
    assert_eq!(sandbox.read(KUSTOMIZATION), "resources:\n  - all.yaml\n  - a.yaml\n");

    render_next(&sandbox, &[(KUSTOMIZATION, "resources:\n  - a.yaml\n"), ("team/a.yaml", &a)]);
    sandbox.commit_all();
    sandbox.run("regenerate").success();
    assert_eq!(sandbox.read(KUSTOMIZATION), "resources:\n  - a.yaml\n");
    assert!(!sandbox.exists("team/all.yaml"));
}
