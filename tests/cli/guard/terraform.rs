//! A Workspace keeps its state, its accounts and its region.

use super::*;

const CONFIG: &str = "providers/terraform/config/default.yaml";
const WORKSPACE: &str = "infrastructure/dev/terraform-inline-main.yaml";

#[test]
fn terraforms_config_keeps_its_state_and_the_accounts_of_its_modules() {
    let sandbox = Sandbox::init(&format!(
        "--cloud terraform,azure --set 'clouds.aws={{auth: irsa, roleArn: \"{ROLE}\"}}' \
         --set clouds.gcp.project=acme-dev \
         --set 'clouds.terraform.backend={{kind: s3, settings: {{bucket: a, key: b}}}}'"
    ));
    sandbox.run("add resource terraform-inline main").success();
    let other_role = ROLE.replace("1111", "2222");
    for (setting, what) in [
        (&*format!("clouds.aws.roleArn={other_role}"), "account"),
        (&format!("'clouds.aws.assumeRoles=[{{roleArn: \"{other_role}\"}}]'"), "account"),
        ("clouds.azure.secretName=other", "credentials Secret"),
        ("clouds.gcp.project=acme-prod", "project"),
        ("clouds.terraform.backend.settings.bucket=c", "state backend"),
        ("clouds.terraform.backend.settings.workspace_key_prefix=c", "state backend"),
    ] {
        let object = format!("ClusterProviderConfig default would point at another {what}");
        let file = "providers/terraform/config/default.yaml";
        assert_stopped(&sandbox, &format!("regenerate --set {setting}"), file, &object);
    }
    for line in [
        "regenerate --set clouds.aws.auth=web-identity --set clouds.aws.region=eu-west-1",
        "regenerate --set clouds.terraform.gitCredentials=false",
        "remove cloud gcp",
    ] {
        sandbox.run(line).success().never_says("may point");
    }
}

#[test]
fn only_backend_settings_that_are_known_to_be_harmless_may_change() {
    let backend = "{kind: s3, settings: {bucket: a, key: b, region: eu-west-1}}";
    let sandbox = Sandbox::init(&format!("--set 'clouds.terraform.backend={backend}'"));
    sandbox.run("add resource terraform-inline main").success();
    let set = |setting: &str| format!("regenerate --set clouds.terraform.backend{setting}");
    for (setting, difference) in [
        (".settings.region=us-east-1", "region differs"),
        (".settings.region=null", "region differs"),
        (".settings.endpoint=https://s3.acme.example", "endpoint differs"),
        (".settings.workspace_key_prefix=x", "workspace_key_prefix differs"),
        (".kind=oss", "oss instead of s3"),
        ("=null", "kubernetes instead of s3"),
    ] {
        let reason = format!(
            "ClusterProviderConfig default would point at another state backend ({difference})"
        );
        assert_stopped(&sandbox, &set(setting), CONFIG, &reason);
    }
    assert_silent(&sandbox, &set(".settings.dynamodb_table=locks"));
    assert_silent(&sandbox, &set(".settings.encrypt=true"));
    assert_silent(&sandbox, &set(".settings.profile=state"));
}

#[test]
fn a_region_stays_while_a_module_may_have_resources_of_that_cloud() {
    const AWS: &str = "regenerate --set clouds.aws.region=us-east-1";
    const GCP: &str = "regenerate --set clouds.gcp.region=us-east1";
    let object = "ClusterProviderConfig default would point at another region";
    let sandbox = Sandbox::init("--cloud aws,terraform --set clouds.gcp.project=acme-dev");
    sandbox.run("add resource terraform-inline main").success();
    assert_silent(&sandbox, AWS);

    sandbox.edit(WORKSPACE, "output \"", "resource \"aws_vpc\" \"main\" {}\n      output \"");
    assert_stopped(&sandbox, AWS, CONFIG, object);
    assert_warned(&sandbox, "remove cloud aws", "no account for the provider aws");
    assert_silent(&sandbox, GCP);

    sandbox
        .run("add resource terraform-remote far --module git::https://git.example/a/b.git")
        .success();
    assert_stopped(&sandbox, GCP, CONFIG, object);
}

#[test]
fn a_module_is_not_restored_over_the_resources_that_it_has() {
    let example = "infrastructure/dev/terraform-inline-example.yaml";
    let sandbox = Sandbox::init("--cloud terraform --examples");
    sandbox.edit(example, "output \"", "resource \"aws_vpc\" \"main\" {}\n      output \"");
    let reason = "Workspace dev/example would get another module, which destroys aws_vpc.main";
    assert_stopped(&sandbox, &format!("regenerate --restore {example}"), example, reason);
}

/// A Workspace with a VPC, and a config whose `configuration` ends in `more`.
fn with_vpc(clouds: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::init(&format!("--cloud {clouds}"));
    sandbox.run("add resource terraform-inline main").success();
    sandbox.write(CONFIG, sandbox.read(CONFIG) + more);
    sandbox.edit(WORKSPACE, "output \"", "resource \"aws_vpc\" \"main\" {}\n      output \"");
    sandbox
}

#[test]
fn nothing_in_a_configuration_changes_unsaid() {
    let restore = format!("regenerate --restore {CONFIG}");
    let alias = "    provider \"aws\" {\n      alias = \"dr\"\n    }\n";
    assert_warned(&with_vpc("aws,terraform", alias), &restore, "aws, under the alias dr");
    let shared = "    resource \"random_id\" \"suffix\" {}\n";
    assert_warned(
        &with_vpc("aws,terraform", shared),
        &restore,
        "resource.random_id.suffix differs",
    );

    let variables = "credentials:\n    - {filename: terraform.tfvars, source: Secret}\n";
    for (old, new, words) in [
        ("credentials:\n", variables, "credentials differs"),
        ("[\"aws-credentials\"]", "[\"other\"]", "may point at another account"),
    ] {
        let sandbox = with_vpc("aws,terraform", "");
        sandbox.edit(CONFIG, old, new);
        assert_warned(&sandbox, &restore, words);
    }
}

#[test]
fn a_new_provider_block_overrides_what_its_modules_have_used() {
    let sandbox = with_vpc("terraform", "");
    assert_warned(&sandbox, "add cloud aws", "another account or region for the provider aws");
    assert_silent(&sandbox, "add cloud azure");
}

#[test]
fn a_workspace_without_an_external_name_has_its_own_name() {
    let sandbox = Sandbox::init("--cloud terraform --env dev,prod");
    let workspace = "apiVersion: tf.m.upbound.io/v1beta1\nkind: Workspace\nmetadata: {name: net}\n\
                     spec: {forProvider: {source: Remote, module: a}}\n";
    sandbox.write(WORKSPACE, workspace);
    sandbox.write("house/infrastructure/prod/net.yaml.j2", workspace);
    sandbox.commit_all();
    let line = "regenerate --set templates=house";
    assert_stopped(&sandbox, line, WORKSPACE, "Workspace dev/net would share");
}

#[test]
fn a_workspace_does_not_lose_the_way_to_its_state_or_its_module_unsaid() {
    const WARNING: &str = "a state backend that it cannot authenticate to";
    let backend = "--set 'clouds.terraform.backend={kind: s3, settings: {bucket: a, key: b}}'";
    for aws in ["{}".to_owned(), format!("{{auth: irsa, roleArn: \"{ROLE}\"}}")] {
        let sandbox = Sandbox::init(&format!("--set 'clouds.aws={aws}' {backend}"));
        sandbox.run("add resource terraform-inline main").success();
        assert_warned(&sandbox, "remove cloud aws", WARNING);
    }
    let sandbox = Sandbox::init(&format!("--cloud aws {backend}"));
    sandbox.run("add resource terraform-remote main --module github.com/acme/vpc").success();
    assert_warned(
        &sandbox,
        "regenerate --set clouds.terraform.backend.settings.profile=own",
        WARNING,
    );
    assert_warned(
        &sandbox,
        "regenerate --set clouds.terraform.gitCredentials=false",
        "cannot fetch",
    );
}

#[test]
fn a_data_source_follows_its_providers_region() {
    const MOVE: &str = "regenerate --set clouds.aws.region=us-east-1";
    let sandbox = Sandbox::init("--cloud aws,terraform");
    sandbox.run("add resource terraform-inline main").success();
    assert_silent(&sandbox, MOVE);
    sandbox.edit(
        WORKSPACE,
        "      output ",
        "      data \"aws_region\" \"here\" {}\n      output ",
    );
    assert_stopped(
        &sandbox,
        MOVE,
        CONFIG,
        "ClusterProviderConfig default would point at another region",
    );
}
