//! What has to hold for any spec and any edit, tried on seeded random ones.

mod commits;
mod edits;
mod specs;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Files, SPEC, Sandbox, assert_same_files};

/// Runs `case` with each seed below `count`, or below `PLANEWRIGHT_SEEDS` if that is set.
fn for_seeds(count: u64, case: impl Fn(&mut Rng) + Sync) {
    let count = std::env::var("PLANEWRIGHT_SEEDS").map_or(count, |it| it.parse().unwrap());
    let fails =
        |seed: &u64| catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(*seed)))).is_err();
    assert_eq!(
        (0..count).into_par_iter().filter(fails).collect::<Vec<_>>(),
        [0; 0],
        "failing seeds"
    );
}

fn generated(spec: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("../spec.json", spec.to_string());
    let run = sandbox.run("init --spec ../spec.json --no-commit");
    assert_eq!(run.code, Some(0), "{spec}\n{}", run.stderr);
    sandbox
}

#[test]
fn every_valid_spec_passes_a_strict_check() {
    for_seeds(200, |random| {
        let spec = specs::valid(random);
        let run = generated(&spec).run("check --strict");
        assert_eq!(run.code, Some(0), "{spec}\n{}{}", run.stdout, run.stderr);
    });
}

/// All but what is written once, and so does not follow a later spec.
fn following_the_spec(sandbox: &Sandbox) -> Files {
    let mut files = sandbox.files();
    files.retain(|path, _| {
        let path = path.trim_start_matches(".planewright/base/");
        !["apis/", "infrastructure/", "apps/own-"].iter().any(|start| path.starts_with(start))
    });
    files
}

#[test]
fn without_edits_going_from_one_spec_to_another_equals_init() {
    for_seeds(20, |random| {
        let (first, mut second) = (specs::valid(random), specs::valid(random));
        // Pins stay in a running platform, and these are what decides them.
        while ["/versions", "/argocd/install"]
            .iter()
            .any(|at| first.pointer(at) != second.pointer(at))
        {
            second = specs::valid(random);
        }
        let (changed, fresh) = (generated(&first), generated(&second));
        changed.write(SPEC, fresh.read(SPEC));
        changed.run("regenerate --no-commit --allow-delete").success();
        let story = format!("{first}\n{second}\n");
        assert_same_files(&following_the_spec(&changed), &following_the_spec(&fresh), &story);
        changed.run_idle("regenerate", 0);
    });
}
