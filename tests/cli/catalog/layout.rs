//! A key of the spec's `layout` has to name a part.

use crate::support::{SPEC, Sandbox};

const MISSPELT: &str = "\nlayout:\n  infrastructure-dve:\n    path: cloud\n";

#[test]
fn a_misspelt_part_is_an_error() {
    let sandbox = Sandbox::init("--cloud aws");
    for (key, meant) in [
        ("infrastructure-dve", "infrastructure-dev"),
        ("providers-asw", "providers-aws"),
        ("provider-aws-s4", "provider-aws-s3"),
        ("project-crosplane", "project-crossplane"),
    ] {
        let line = format!("regenerate --set layout.{key}.name=x");
        sandbox.run_idle(&line, 2).says("no such part").says(&format!("did you mean `{meant}`?"));
    }
    sandbox.write(SPEC, sandbox.read(SPEC) + MISSPELT);
    sandbox.run_idle("regenerate", 2).says(&format!("{SPEC}:"));
    sandbox.run("check --strict").exits(1).says("no such part");
}

#[test]
fn a_key_that_an_earlier_release_let_pass_is_dropped_with_a_note() {
    let sandbox = Sandbox::copy_of("tests/fixtures/released/0.1.0/aws");
    sandbox.write(SPEC, sandbox.read(SPEC) + MISSPELT);
    sandbox.commit_all();
    sandbox.run("status").success();
    sandbox.run("regenerate").success().says("layout.infrastructure-dve names no part");
    assert!(!sandbox.read(SPEC).contains("layout") && !sandbox.exists("cloud"));
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn a_key_leaves_with_its_part() {
    let placed = "--set layout.infrastructure-prod.path=cloud/prod --set layout.providers-aws.name=amazon \
        --set layout.crossplane.path=xp";
    let sandbox = Sandbox::init(&format!("--cloud aws --env dev,prod {placed}"));
    sandbox.run("regenerate --set environments.prod=null").success();
    sandbox.run("remove cloud aws").success();
    assert!(sandbox.read(SPEC).ends_with("layout:\n  crossplane:\n    path: xp\n"));
}
