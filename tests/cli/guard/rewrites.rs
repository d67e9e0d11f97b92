//! Objects that stay, but would come to mean another cloud resource.

use super::*;

const EXAMPLE: &str = "infrastructure/dev/aws-bucket-example.yaml";
const COMPOSITION: &str = "apis/store/composition.yaml";

fn with_api(flags: &str) -> Sandbox {
    let sandbox =
        Sandbox::init(&format!("--service aws:s3,aws:rds,aws:sqs --env dev,prod {flags}"));
    sandbox.run("add api store --cloud aws --group acme.example").success();
    sandbox.write("infrastructure/dev/store.yaml", sandbox.read("apis/store/example.yaml"));
    sandbox.commit_all();
    sandbox
}

/// Replaces the Composition's one step by one with this input.
fn compose_with(sandbox: &Sandbox, input: &str) {
    let text = sandbox.read(COMPOSITION);
    let (head, _) = text.split_once("      input:").unwrap();
    let input: String = input.lines().map(|line| format!("        {line}\n")).collect();
    sandbox.write(COMPOSITION, format!("{head}      input:\n{input}"));
    sandbox.commit_all();
}

#[test]
fn a_restore_does_not_rename_or_move_a_resource() {
    for (setting, reason) in [
        ("name=other", "would get the external name other-dev-example"),
        ("clouds.aws.region=us-east-1", "would get another region"),
    ] {
        let sandbox = Sandbox::init("--cloud aws --examples");
        sandbox.run(&format!("regenerate --set {setting}")).success().never_says("warning");
        let object = format!("Bucket dev/example {reason}");
        assert_stopped(&sandbox, "regenerate --restore infrastructure", EXAMPLE, &object);
    }
}

#[test]
fn a_restore_that_ends_a_resources_protection_says_so() {
    let sandbox = Sandbox::init("--cloud aws --examples");
    sandbox.edit(EXAMPLE, "spec:\n", "spec:\n  managementPolicies: [Observe, Update]\n");
    assert_warned(
        &sandbox,
        &format!("regenerate --restore {EXAMPLE}"),
        "would lose its protection",
    );
}

#[test]
fn a_template_of_the_house_does_not_rename_a_resource() {
    let sandbox = Sandbox::init("--cloud aws");
    let bucket = "apiVersion: s3.aws.m.upbound.io/v1beta1\nkind: Bucket\nmetadata:\n  name: own\n  \
                  annotations: {crossplane.io/external-name: {{ spec.name }}}\nspec: {forProvider: {region: eu-west-1}}\n";
    sandbox.write("house/infrastructure/dev/own.yaml.j2", bucket);
    sandbox.commit_all();
    sandbox.run("regenerate --set templates=house").success();
    let object = "Bucket dev/own would get the external name other instead of platform";
    assert_stopped(&sandbox, "regenerate --set name=other", "infrastructure/dev/own.yaml", object);
}

#[test]
fn a_composition_in_use_keeps_what_it_composes() {
    const RESTORE: &str = "regenerate --restore apis/store";
    let name_patch = "patchSetName: environment\n              \
        - {fromFieldPath: metadata.name, toFieldPath: 'metadata.annotations[crossplane.io/external-name]'}";
    for (old, new, reason) in [
        ("- name: bucket", "- name: data", "would stop composing data"),
        (
            "forProvider: {}",
            "forProvider: {region: us-east-1}",
            "would compose bucket in another place",
        ),
        (
            "patchSetName: environment",
            name_patch,
            "would compose bucket in another place or under another name",
        ),
        ("name: aws.stores.acme.example", "name: mine", "would be pruned, while it composes"),
    ] {
        let sandbox = with_api("");
        sandbox.edit(COMPOSITION, old, new);
        sandbox.run_idle(RESTORE, 3).says(reason).says("Store dev/example");
    }
    let sandbox = with_api("");
    sandbox.edit(COMPOSITION, "blockPublicAcls: true", "blockPublicAcls: false");
    assert_warned(&sandbox, RESTORE, "would be rewritten while in use by Store dev/example");
    sandbox.edit("apis/store/definition.yaml", "name: v1alpha1", "name: v1");
    sandbox.run_idle(RESTORE, 3).says("would stop serving v1");
}

#[test]
fn what_a_template_or_a_script_composes_needs_its_provider_and_config() {
    let go = "source: Inline\ninline:\n  template: |\n    apiVersion: rds.aws.m.upbound.io/v1beta1\n    \
              kind: Instance\n    spec: {forProvider: {region: {{ .region }}}}";
    let kcl = "spec:\n  source: |\n    items = [{apiVersion = \"rds.aws.m.upbound.io/v1beta1\", kind = \"Instance\"}]";
    for input in [go, kcl] {
        let sandbox = with_api("");
        compose_with(&sandbox, input);
        let provider = "providers/aws/provider/provider-aws-rds.yaml";
        assert_stopped(
            &sandbox,
            "remove service aws:rds",
            provider,
            "Provider crossplane-contrib-provider-aws-rds",
        );
        let config = "ClusterProviderConfig default would point at another";
        assert_stopped(
            &sandbox,
            "regenerate --set clouds.aws.secretName=other",
            AWS_CONFIG,
            config,
        );
        assert_silent(&sandbox, "remove service aws:sqs");
    }
}

#[test]
fn a_config_that_a_template_chooses_is_in_use_where_its_composites_are() {
    let sandbox = with_api("");
    compose_with(
        &sandbox,
        "inline:\n  template: |\n    apiVersion: rds.aws.m.upbound.io/v1beta1\n    kind: Instance\n    \
         spec: {providerConfigRef: {name: {{ .namespace }}}}",
    );
    let own_account = |name: &str| format!("regenerate --set environments.{name}.clouds.aws={{}}");
    assert_stopped(
        &sandbox,
        &own_account("dev"),
        "providers/aws/config/dev.yaml",
        "ClusterProviderConfig dev",
    );
    assert_warned(&sandbox, &own_account("prod"), "may be in use by Composition");
}

#[test]
fn a_step_whose_resources_are_elsewhere_may_need_any_provider() {
    let sandbox = with_api("");
    compose_with(&sandbox, "source: FileSystem\nfileSystem: {dirPath: /templates}");
    assert_warned(&sandbox, "remove service aws:sqs", "may be in use by Composition");
}

#[test]
fn another_secret_store_may_open_another_account() {
    let sandbox =
        with_bucket("--set 'secrets={store: vault, url: \"https://vault.acme.example\"}'");
    let line = "regenerate --set secrets.url=https://vault.other.example";
    assert_warned(
        &sandbox,
        line,
        "default may point at another account, while in use by Bucket dev/logs",
    );
}

#[test]
fn a_setting_that_may_not_be_changed_in_place_gets_a_warning() {
    let restore = format!("regenerate --restore {EXAMPLE}");
    let sandbox = Sandbox::init("--cloud aws --examples");
    sandbox.edit(EXAMPLE, "forProvider:\n", "forProvider:\n    tags: {team: a}\n");
    assert_silent(&sandbox, &restore);
    sandbox.edit(EXAMPLE, "forProvider:\n", "forProvider:\n    objectLockEnabled: true\n");
    assert_warned(
        &sandbox,
        &restore,
        "Bucket dev/example would change spec.forProvider.objectLockEnabled",
    );
}

#[test]
fn the_store_of_another_account_may_hold_other_credentials() {
    let sandbox = with_bucket(&format!(
        "--set 'secrets={{store: aws-secrets-manager, auth: irsa, roleArn: \"{ROLE}\"}}'"
    ));
    let line = format!("regenerate --set secrets.roleArn={}", ROLE.replace("1111", "2222"));
    assert_warned(&sandbox, &line, "default may point at another account");
}

#[test]
fn a_composition_is_in_use_through_another() {
    let sandbox = with_api("");
    sandbox.run("add api outer --cloud aws --group acme.example").success();
    sandbox.replace(
        "apis/outer/composition.yaml",
        "s3.aws.m.upbound.io/v1beta1",
        "acme.example/v1alpha1",
    );
    sandbox.replace("apis/outer/composition.yaml", "kind: Bucket", "kind: Store");
    sandbox.write("infrastructure/dev/store.yaml", sandbox.read("apis/outer/example.yaml"));
    sandbox.edit(COMPOSITION, "- name: bucket", "- name: data");
    sandbox.run_idle("regenerate --restore apis/store", 3).says("in use by Outer dev/example");
}

#[test]
fn a_composition_may_have_composites_that_git_does_not_show() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.run("add api store --cloud aws --group acme.example").success();
    sandbox.edit(COMPOSITION, "blockPublicAcls: true", "blockPublicAcls: false");
    assert_warned(
        &sandbox,
        "regenerate --restore apis/store",
        "composites in charts or outside Git",
    );
}
