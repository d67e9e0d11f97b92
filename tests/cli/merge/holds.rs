//! What the user has set on a chart's dependency, when an environment is held back and released.

use crate::support::Sandbox;

const CHART: &str = "apps/web/Chart.yaml";
const HELD: &str = "apps/web/prod/Chart.yaml";
const HOLD: &str = "regenerate --set apps.web.versions.prod=1.0.0";
const RELEASE: &str = "regenerate --set apps.web.versions=null";
const KEYS: &str = "    # Off in tests.\n    condition: nginx.enabled\n    import-values: [1.10]\n";

fn with_edited_dependency() -> Sandbox {
    let sandbox = Sandbox::init("--env dev,prod");
    sandbox
        .run("add app web --chart-repo https://charts.example --chart nginx --version 1.2.0")
        .success();
    sandbox.write(CHART, sandbox.read(CHART) + KEYS);
    sandbox.commit_all();
    sandbox
}

#[test]
fn the_keys_go_along_and_are_no_conflict_when_the_hold_ends() {
    let sandbox = with_edited_dependency();
    sandbox.edit(CHART, "charts.example", "mirror.example");
    for end in [RELEASE, "remove env prod"] {
        sandbox.run(HOLD).success();
        assert_eq!(sandbox.read(HELD), sandbox.read(CHART).replace("1.2.0", "1.0.0"));
        sandbox.run_idle("regenerate", 0);
        sandbox.edit(HELD, "1.0.0", "1.0.1");
        sandbox.run(end).success();
        assert!(!sandbox.exists(HELD));
    }
}

#[test]
fn a_key_that_only_the_held_chart_has_is_a_conflict_when_the_hold_ends() {
    let sandbox = with_edited_dependency();
    sandbox.run(HOLD).success();
    sandbox.edit(HELD, "nginx.enabled", "prod.enabled");
    sandbox.run_idle(RELEASE, 3).says(HELD);
}

#[test]
fn a_repository_on_disk_is_still_found() {
    let sandbox = with_edited_dependency();
    sandbox.edit(CHART, "https://charts.example", "file://../../vendor/nginx");
    sandbox.run(HOLD).success();
    sandbox.assert_holds(HELD, "repository: file://../../../vendor/nginx\n");
}

#[test]
fn a_fork_that_stands_in_for_the_chart_is_what_is_held() {
    for fork in ["name: fork", "name: fork\n    alias: nginx"] {
        let sandbox = with_edited_dependency();
        sandbox.edit(CHART, "name: nginx", fork);
        sandbox.run(HOLD).success();
        sandbox.assert_holds(HELD, "name: fork\n");
        sandbox.assert_holds(HELD, "version: 1.0.0\n");
        sandbox.assert_holds(HELD, "condition: nginx.enabled\n");
        sandbox.run(RELEASE).success();
    }
}

#[test]
fn a_conflict_in_the_apps_chart_is_decided_for_a_new_hold_too() {
    for (side, host) in [("mine", "mirror.example"), ("new", "other.example")] {
        let sandbox = with_edited_dependency();
        sandbox.edit(CHART, "charts.example", "mirror.example");
        let set = "--set apps.web.chart.repo=https://other.example";
        sandbox.run(&format!("{HOLD} {set} --conflicts {side}")).success();
        sandbox.assert_holds(CHART, host);
        assert_eq!(sandbox.read(HELD), sandbox.read(CHART).replace("1.2.0", "1.0.0"));
    }
}
