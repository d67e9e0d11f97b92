//! What the user has added or changed in a folder, when its Application moves to another.

use crate::support::Sandbox;

const CHART: &str = "chart: {repo: \"https://charts.example\", name: web, version: 1.0.0}";
const OWN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: own\n";
const MOVE: &str = "layout.a.path=charts/a";

fn with_app(app: &str) -> Sandbox {
    Sandbox::init(&format!("--env dev,prod --set 'apps.a={{{app}}}'"))
}

#[test]
fn a_file_that_would_be_left_behind_stops_the_move() {
    for (app, file, content, setting) in [
        (CHART, "apps/a/templates/own.yaml", "{{ include \"own\" . }}\n", MOVE),
        (CHART, "apps/a/templates/own.yaml", OWN, "apps.a.versions.prod=0.9.0"),
        (CHART, "argocd/applications/own.yaml", OWN, "layout.root.path=argocd/apps"),
        ("kind: kustomize", "apps/a/base/own.env", "A=1\n", MOVE),
        ("kind: manifests", "apps/a/own.yaml", OWN, MOVE),
        ("kind: manifests", "apps/a/own.yaml", OWN, "apps.a.kind=local-chart"),
    ] {
        let (sandbox, command) = (with_app(app), format!("regenerate --set {setting}"));
        sandbox.write(file, content);
        sandbox.commit_all();
        sandbox.run_idle(&command, 3).says(&format!("{file}: Application")).says("behind");
        sandbox.run(&format!("{command} --allow-delete")).success();
        assert!(sandbox.exists(file));
    }
}

#[test]
fn the_move_goes_ahead_once_the_users_files_are_there() {
    let sandbox = with_app("kind: local-chart");
    sandbox.write("apps/a/NOTES.md", "Not deployed.\n");
    sandbox.write("charts/a/templates/own.yaml", OWN);
    sandbox.edit("apps/a/templates/configmap.yaml", "data:\n", "data:\n  mine: x\n");
    sandbox.run(&format!("regenerate --set {MOVE}")).success();
    sandbox.assert_holds("charts/a/templates/configmap.yaml", "mine: x");
}

#[test]
fn holding_an_environment_back_does_not_cost_it_a_dependency() {
    let sandbox = with_app(CHART);
    let redis = "dependencies:\n  - {name: redis, version: 1.0.0}\n";
    sandbox.edit("apps/a/Chart.yaml", "dependencies:\n", redis);
    sandbox.run_idle("regenerate --set apps.a.versions.prod=0.9.0", 3).says("dependency redis");
}

#[test]
fn a_held_back_pin_stays_wherever_its_folder_goes() {
    let sandbox = with_app(&format!("{CHART}, versions: {{prod: 0.9.0}}"));
    let away = "regenerate --set layout.a-prod.path=old --pin a=1.5.0 --pin a-prod=0.9.5";
    sandbox.run_idle(away, 3).says("the values file `values.yaml` does not exist");
    sandbox.run(&format!("{away} --no-commit")).success().says("values.yaml, which is not there");
    sandbox.commit_all();
    sandbox
        .run(&format!("regenerate --set {MOVE} --set layout.a-prod.path=charts/a/old"))
        .success();
    sandbox.assert_holds("charts/a/Chart.yaml", "version: 1.5.0");
    sandbox.assert_holds("charts/a/old/Chart.yaml", "version: 0.9.5");
}

#[test]
fn one_app_does_not_inherit_the_folder_of_another() {
    let sandbox = with_app(CHART);
    sandbox.run(&format!("regenerate --set 'apps.b={{{CHART}}}'")).success();
    let both = format!("regenerate --set {MOVE} --set layout.b.path=apps/a");
    sandbox.run_idle(&both, 2).says("move a away first");
}

#[test]
fn a_file_that_is_written_once_moves_as_it_is() {
    let sandbox =
        Sandbox::init("--cloud aws --examples --set 'apis.s={cloud: aws, group: p.example}'");
    sandbox.run("regenerate --set clouds.aws.region=us-east-1").success();
    let files = |infrastructure: &str, api: &str| {
        [format!("{infrastructure}/aws-bucket-example.yaml"), format!("{api}/composition.yaml")]
            .map(|path| sandbox.read(&path))
    };
    let before = files("infrastructure/dev", "apis/s");
    sandbox
        .run("regenerate --set layout.infrastructure-dev.path=dev --set layout.api-s.path=s")
        .success();
    assert_eq!(files("dev", "s"), before);
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn a_move_is_not_described_as_a_removal() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.run("add resource aws-bucket logs --env dev").success();
    sandbox.run("regenerate --set layout.root.path=argocd/apps").success().never_says("is removed");
    sandbox
        .run_idle("regenerate --set layout.infrastructure-dev.path=dev", 3)
        .says("would be pruned")
        .says("put it into the new folder");
}
