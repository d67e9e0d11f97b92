//! What Terraform's modules and backend are given. The conformance suite has Terraform read it.

use crate::support::Sandbox;

const S3: &str =
    "--set 'clouds.terraform.backend={kind: s3, settings: {bucket: a, key: b, region: eu-west-1}}'";
const ROLE: &str = "arn:aws:iam::111111111111:role/crossplane";
const POD: &str = "providers/terraform/provider/runtime-config.yaml";

fn config(name: &str) -> String {
    format!("providers/terraform/config/{name}.yaml")
}

#[test]
fn an_environments_backend_gets_the_default_accounts_key_beside_its_own() {
    let sandbox = Sandbox::init(&format!(
        "--cloud aws --env dev,prod --set environments.prod.clouds.aws={{}} {S3}"
    ));
    sandbox.assert_holds(&config("default"), "shared_credentials_file = \"aws-credentials\"");
    sandbox.assert_holds(&config("prod"), "shared_credentials_file = \"state-credentials\"");
    sandbox.assert_holds(&config("prod"), "name: aws-credentials\n");

    sandbox.run("regenerate --set clouds.terraform.backend.settings.profile=own").success();
    assert!(!sandbox.read(&config("prod")).contains("state-credentials"));
}

#[test]
fn the_backends_role_on_the_pod_leads_no_module_astray() {
    let prod_role = ROLE.replace("1111", "2222");
    let sandbox = Sandbox::init(&format!(
        "--env dev,prod --set 'clouds.aws={{auth: web-identity, roleArn: \"{ROLE}\"}}' \
         --set 'environments.prod.clouds.aws={{auth: irsa, roleArn: \"{prod_role}\"}}' {S3}"
    ));
    sandbox.assert_holds(POD, &format!("name: AWS_ROLE_ARN\n                  value: {ROLE}"));
    sandbox.assert_holds(&config("prod"), &format!("role_arn = \"{prod_role}\""));
}

#[test]
fn an_azure_secret_needs_the_storage_accounts_key_for_the_state() {
    let sandbox = Sandbox::init(
        "--cloud azure --set 'clouds.terraform.backend={kind: azurerm, settings: {key: a}}'",
    );
    sandbox.assert_holds(POD, "name: ARM_ACCESS_KEY");
    sandbox
        .assert_holds("README.md", "create secret generic terraform-state --from-file=accessKey=");
    sandbox.run("check --strict").success();
}

#[test]
fn modules_can_do_without_a_clouds_provider() {
    let sandbox =
        Sandbox::init("--cloud aws,azure,terraform --set clouds.terraform.clouds=[azure]");
    sandbox.assert_holds(&config("default"), "provider \"azurerm\"");
    assert!(!sandbox.read(&config("default")).contains("aws"));
}

#[test]
fn what_the_provider_cannot_run_is_refused() {
    let sandbox = Sandbox::init(&format!("--cloud aws {S3}"));
    let api = "add api network --cloud terraform --group platform.acme.example";
    for (line, words) in [
        ("regenerate --set clouds.aws.auth=pod-identity", "cannot authenticate with Pod Identity"),
        (
            "regenerate --set clouds.terraform.backend.settings.use_lockfile=true",
            "has no `use_lockfile`",
        ),
        (
            "regenerate --set clouds.terraform.backend.settings.encrpyt=true",
            "did you mean `encrypt`?",
        ),
        ("add resource terraform-remote a --module git@github.com:acme/a.git", "no ssh"),
        (&format!("{api} --module terraform-aws-modules/vpc/aws"), "registry"),
    ] {
        sandbox.run_idle(line, 2).says(words);
    }
}

#[test]
fn a_spec_that_has_such_a_setting_already_gets_a_note() {
    let sandbox = Sandbox::copy_of("tests/fixtures/released/0.1.0/api");
    sandbox.run("regenerate").success().says("has no `use_lockfile`");
}

#[test]
fn a_modules_folder_becomes_the_entrypoint() {
    let sandbox = Sandbox::init("--cloud terraform");
    sandbox
        .run("add resource terraform-remote a --module git::https://h.example/m.git//vpc?ref=v1")
        .success();
    sandbox.assert_holds("infrastructure/dev/terraform-remote-a.yaml", "m.git?ref=v1");
    sandbox.assert_holds("infrastructure/dev/terraform-remote-a.yaml", "entrypoint: vpc\n");
}
