//! A version that Renovate or a person has changed, against a render that changes or drops it.

use super::rendering;
use crate::support::Sandbox;

const RDS: &str = "providers/aws/provider/provider-aws-rds.yaml";
const APP: &str = "--env dev,prod --set 'apps.a={versions: {prod: 0.9.0}, \
    chart: {repo: \"https://charts.example\", name: web, version: 1.0.0}}'";

fn with_rds() -> Sandbox {
    Sandbox::init("--service aws:s3,aws:rds --pin provider-aws=v2.6.0")
}

#[test]
fn a_file_whose_only_edit_is_its_pin_is_removed() {
    let sandbox = with_rds();
    sandbox.edit(RDS, "v2.6.0", "v2.7.0");
    sandbox.run("remove service aws:rds").success();
    assert!(!sandbox.exists(RDS));

    let sandbox = Sandbox::init(APP);
    sandbox.edit("apps/a/Chart.yaml", "1.0.0", "1.1.0");
    sandbox.edit("apps/a/prod/Chart.yaml", "0.9.0", "^0.9.1");
    sandbox.run("remove app a").success();
    assert!(!sandbox.exists("apps/a/Chart.yaml"));
}

#[test]
fn any_further_edit_still_stops_the_removal() {
    for (old, new) in [("v2.7.0", "v2.7.0 # for the database team"), ("xpkg.", "mirror.")] {
        let sandbox = with_rds();
        sandbox.replace(RDS, "v2.6.0", "v2.7.0");
        sandbox.edit(RDS, old, new);
        sandbox.run_idle("remove service aws:rds", 3).says("you edited it");
    }
}

#[test]
fn a_bump_in_a_house_file_stays() {
    let chart = "name: c\ndependencies:\n  - {name: d, repository: \"https://d.example\", version: 1.0.0}\n";
    let sandbox = rendering(&[("c/Chart.yaml", chart)]);
    sandbox.edit("c/Chart.yaml", "1.0.0", "2.0.0");
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn ending_a_hold_that_was_ahead_says_that_it_goes_down() {
    let sandbox = Sandbox::init(APP);
    sandbox.edit("apps/a/prod/Chart.yaml", "0.9.0", "1.2.0");
    sandbox.run("regenerate --set apps.a.versions=null").success().says("down from 1.2.0 to 1.0.0");
}

#[test]
fn a_pin_in_a_block_scalar_keeps_its_header() {
    let sandbox = with_rds();
    sandbox.edit(RDS, "package: ", "package: >- # why\n    ");
    let expected = sandbox.read(RDS).replace("v2.6.0", "v2.7.0");
    sandbox.run("regenerate --pin provider-aws=v2.7.0").success();
    assert_eq!(sandbox.read(RDS), expected);
}

#[test]
fn a_new_version_that_reaches_no_file_says_so() {
    for flag in ["--pin a=1.1.0", "--set apps.a.chart.version=1.1.0"] {
        let sandbox = Sandbox::init(APP);
        sandbox.edit("apps/a/Chart.yaml", "name: web", "name: fork");
        sandbox.run(&format!("regenerate {flag}")).success().says("none gets 1.1.0");
        sandbox.assert_holds("apps/a/Chart.yaml", "version: 1.0.0");
    }
}
