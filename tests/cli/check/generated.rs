//! The rules that need a spec.

use crate::support::Sandbox;

/// Written by the first release, with an API, and a protected `prod` in its own account and region.
const RELEASED: &str = "tests/fixtures/released/0.1.0/api";

/// Each finding of one rule, as `severity file: message`.
fn findings(sandbox: &Sandbox, rule: &str) -> Vec<String> {
    let report = sandbox.run("check --output json").json();
    let of_rule = report["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == rule);
    let line = |it: &serde_json::Value| {
        let [severity, file, message] =
            ["severity", "file", "message"].map(|key| it[key].as_str().unwrap());
        format!("{severity} {file}: {message}")
    };
    of_rule.map(line).collect()
}

#[track_caller]
fn assert_finds(sandbox: &Sandbox, rule: &str, expected: &[&str]) {
    let found = findings(sandbox, rule);
    let is_same = found.len() == expected.len()
        && found.iter().zip(expected).all(|(it, start)| it.starts_with(start));
    assert!(is_same, "{found:#?}");
}

#[test]
fn outdated_api() {
    let sandbox = Sandbox::copy_of(RELEASED);
    sandbox.run("regenerate").success();
    let expected = [
        "warning apis/object-store/composition.yaml: `protect` does not cover",
        "warning apis/object-store/composition.yaml: this resource's cloud name comes from a UID",
        "warning apis/object-store/definition.yaml: this default also applies in `prod`",
    ];
    assert_finds(&sandbox, "outdated-api", &expected);

    sandbox.run_idle("regenerate --restore apis/object-store", 3);
    sandbox.run("regenerate --restore apis/object-store --allow-delete").success();
    assert_finds(&sandbox, "outdated-api", &[]);
    assert_finds(&sandbox, "invalid-spec", &["warning planewright.yaml: provider-terraform runs"]);
}

#[test]
fn prunable_definition() {
    let sandbox = Sandbox::copy_of(RELEASED);
    let definition = "warning apis/object-store/definition.yaml: `api-object-store` would delete";
    let providers = ["warning providers/aws/provider/", "warning providers/terraform/provider/"];
    assert_finds(&sandbox, "prunable-definition", &[definition, providers[0], providers[1]]);
    sandbox.run("regenerate").success();
    assert_finds(&sandbox, "prunable-definition", &[definition]);
}

#[test]
fn taking_the_safeguards_out_of_an_api_is_its_owners_choice() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.run("add api store --cloud aws --group acme.example").success();
    sandbox.replace("apis/store/definition.yaml", "Prune=false,Delete=false", "Validate=false");
    assert_finds(&sandbox, "prunable-definition", &[]);

    let definition = sandbox.read("apis/store/definition.yaml");
    let provider = "providers/aws/provider/provider-aws-s3.yaml";
    sandbox.write(
        "providers/aws/provider/own.yaml",
        definition.replace("acme.example", "own.example"),
    );
    assert!(sandbox.read(provider).contains("Prune=false"));
    assert_finds(&sandbox, "prunable-definition", &["warning providers/aws/provider/own.yaml"]);
}

#[test]
fn foreign_provider_config() {
    const RULE: &str = "foreign-provider-config";
    for scope in ["namespaced", "cluster"] {
        let sandbox = Sandbox::init(&format!(
            "--cloud aws --env dev,prod --set environments.prod.clouds.aws={{}} --set crossplane.scope={scope}"
        ));
        let [dev, prod] = ["dev", "prod"].map(|environment| {
            sandbox.run(&format!("add resource aws-bucket logs --env {environment}")).success();
            format!("infrastructure/{environment}/aws-bucket-logs.yaml")
        });
        assert_finds(&sandbox, RULE, &[]);

        sandbox.replace(&dev, "    name: default", "    name: prod");
        sandbox.edit(&prod, "    name: prod\n", "    name: default\n");
        assert_finds(&sandbox, RULE, &[&format!("error {dev}"), &format!("error {prod}")]);
        sandbox.run("regenerate --set environments.prod.providerConfigs=[default]").success();
        assert_finds(&sandbox, RULE, &[&format!("error {dev}")]);
        sandbox.run("regenerate --set leastPrivilege.accounts=false").success();
        assert_finds(&sandbox, RULE, &[&format!("warning {dev}")]);
    }
}

#[test]
fn unfetchable_module() {
    let sandbox = Sandbox::init("--cloud terraform");
    let module = "git::https://git.acme.example/vpc.git";
    sandbox.run(&format!("add resource terraform-remote vpc --module {module}")).success();
    sandbox
        .run(&format!("add api net --cloud terraform --group acme.example --module {module}"))
        .success();
    assert_finds(&sandbox, "unfetchable-module", &[]);
    let files = ["apis/net/composition.yaml", "infrastructure/dev/terraform-remote-vpc.yaml"];
    sandbox.replace(files[0], module, "acme/vpc/aws");
    sandbox.replace(files[1], module, "git@git.acme.example:vpc.git");
    assert_finds(
        &sandbox,
        "unfetchable-module",
        &[&format!("warning {}", files[0]), &format!("warning {}", files[1])],
    );
}

#[test]
fn an_api_needs_a_recent_go_templating() {
    const API: &str = "add api store --cloud aws --group acme.example";
    let sandbox = Sandbox::init(
        "--cloud aws --set crossplane.functions=[go-templating] --pin function-go-templating=v0.9.0",
    );
    sandbox.run_idle(API, 3).says("function-go-templating v0.9.0 lacks");
    sandbox.run("upgrade function-go-templating").success();
    sandbox.run(API).success();
}

#[test]
fn an_api_from_before_crossplane_1_18_holds_back_crossplane_2() {
    let sandbox = Sandbox::init("--cloud aws --crossplane-version 1.16");
    sandbox.run("add api store --cloud aws --group acme.example").success();
    sandbox.run("upgrade --pin crossplane=1.20.11").success();
    sandbox.run_idle("upgrade crossplane --major", 3).says("EnvironmentConfig at `v1alpha1`");
    let group = "apiextensions.crossplane.io";
    sandbox.edit(
        "apis/store/composition.yaml",
        &format!("{group}/v1alpha1"),
        &format!("{group}/v1beta1"),
    );
    sandbox.run("upgrade crossplane --major").success();
}
