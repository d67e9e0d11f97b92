//! No change deletes or strands a cloud resource unless the user says so.

use crate::support::{SPEC, Sandbox};

const BUCKET: &str = "infrastructure/dev/aws-bucket-logs.yaml";
const AWS_CONFIG: &str = "providers/aws/config/default.yaml";
const ROLE: &str = "arn:aws:iam::111111111111:role/crossplane";

fn with_bucket(flags: &str) -> Sandbox {
    let sandbox = Sandbox::init(&format!("--cloud aws --env dev,prod {flags}"));
    sandbox.run("add resource aws-bucket logs --env dev").success();
    sandbox
}

/// Asserts that the command is stopped, over the object in this file.
#[track_caller]
fn assert_stopped(sandbox: &Sandbox, line: &str, file: &str, object: &str) {
    sandbox.run_idle(line, 3).says(&format!("{file}: {object}")).says("--allow-delete");
}

#[test]
fn a_file_that_cannot_be_read_counts_as_a_resource() {
    for damage in [&b"\tx: 1\n"[..], b"# caf\xe9\n"] {
        let sandbox = with_bucket("");
        sandbox.run("add app web --kind kustomize").success();
        sandbox.write(BUCKET, [sandbox.read(BUCKET).as_bytes(), damage].concat());
        sandbox.commit_all();
        for line in [
            "remove cloud aws",
            "remove env dev",
            "regenerate --set crossplane.scope=cluster",
            "regenerate --set clouds.aws.secretName=other",
        ] {
            assert_stopped(&sandbox, line, BUCKET, "what it holds");
        }
        sandbox.run("remove app web").success();
    }
}

#[test]
fn what_a_resource_lives_on_cannot_be_taken_away() {
    let sandbox = with_bucket("");
    for (line, file, object) in [
        ("remove env dev", BUCKET, "Bucket dev/logs would be stranded"),
        ("remove env dev --dry-run", BUCKET, "Bucket dev/logs"),
        ("remove service aws:s3", "providers/aws/provider/provider-aws-s3.yaml", "Provider"),
        ("remove cloud aws", "providers/aws/provider/provider-family-aws.yaml", "Provider"),
        ("remove cloud aws", AWS_CONFIG, "ClusterProviderConfig default"),
        ("regenerate --set crossplane.scope=cluster", AWS_CONFIG, "ClusterProviderConfig default"),
        (
            "regenerate --set crossplane.namespace=control",
            "argocd/crossplane-bootstrap/crossplane.yaml",
            "Application crossplane",
        ),
        ("upgrade --set clouds.aws.services=[]", "provider-aws-s3.yaml", "Provider"),
        ("add env qa --set clouds.aws.secretName=other", AWS_CONFIG, "ClusterProviderConfig"),
    ] {
        assert_stopped(&sandbox, line, file, object);
    }
    let hazards = &sandbox.run_idle("remove env dev --output json", 3).json()["hazards"];
    assert_eq!(
        (&hazards[0]["object"], &hazards[0]["file"]),
        (&"Bucket dev/logs".into(), &BUCKET.into())
    );
}

#[test]
fn a_hand_edited_spec_is_guarded_and_allow_delete_goes_ahead() {
    let sandbox = Sandbox::init("--cloud aws --examples");
    let example = "infrastructure/dev/aws-bucket-example.yaml";
    sandbox.edit(SPEC, "examples: true", "examples: false");
    sandbox.run_idle("status --check", 1).says("Would delete or strand");
    assert_stopped(&sandbox, "regenerate", example, "Bucket dev/example would be pruned");
    assert_stopped(&sandbox, "regenerate --set crossplane.scope=cluster", example, "Bucket");

    sandbox.run("regenerate --allow-delete").success().says("Bucket dev/example");
    assert!(!sandbox.exists(example));
    assert!(sandbox.git("log -1 --format=%b").contains("- Bucket dev/example would be pruned"));
}

#[test]
fn what_nothing_uses_goes_without_a_question() {
    let sandbox = with_bucket("--service aws:s3,aws:rds --cloud azure");
    for line in [
        "remove service aws:rds",
        "remove cloud azure",
        "remove env prod",
        "regenerate --set clouds.aws.region=eu-west-1",
    ] {
        sandbox.run(line).success();
    }
    sandbox.git(&format!("rm -q {BUCKET}"));
    sandbox.commit_all();
    sandbox.run("remove cloud aws").success();
}

#[test]
fn a_config_in_use_keeps_its_account_subscription_and_project() {
    let id = |digit: &str| [8, 4, 4, 4, 12].map(|length| digit.repeat(length)).join("-");
    let sandbox = Sandbox::init(&format!(
        "--examples --set 'clouds.aws={{auth: web-identity, roleArn: \"{ROLE}\"}}' \
         --set 'clouds.azure={{auth: managed-identity, subscriptionId: {0}, tenantId: {0}}}' \
         --set clouds.gcp.project=acme-dev",
        id("a")
    ));
    let other_role = ROLE.replace("1111", "2222");
    for (setting, cloud, what) in [
        (format!("clouds.aws.roleArn={other_role}"), "aws", "account"),
        (format!("'clouds.aws.assumeRoles=[{{roleArn: \"{other_role}\"}}]'"), "aws", "account"),
        (format!("clouds.azure.subscriptionId={}", id("b")), "azure", "subscription"),
        ("clouds.gcp.project=acme-prod".to_owned(), "gcp", "project"),
    ] {
        let object = format!("ClusterProviderConfig default would point at another {what}");
        let file = format!("providers/{cloud}/config/default.yaml");
        assert_stopped(&sandbox, &format!("regenerate --set {setting}"), &file, &object);
    }
    sandbox
        .run(&format!("regenerate --set clouds.aws.roleArn={ROLE}-of-the-same-account"))
        .success();
}

#[test]
fn a_change_of_sign_in_that_may_be_one_of_account_gets_a_note() {
    const NOTE: &str = "default may point at another account, while in use by Bucket dev/logs";
    let irsa = format!("regenerate --set clouds.aws.auth=irsa --set clouds.aws.roleArn={ROLE}");
    Sandbox::init("--cloud aws").run(&irsa).success().never_says("may point");

    let sandbox = with_bucket("");
    sandbox.run("regenerate --set clouds.aws.auth=pod-identity --dry-run").success().says(NOTE);
    sandbox.run(&irsa).success().says(NOTE);
    sandbox.run("regenerate --set clouds.aws.auth=web-identity").success().never_says("may point");
    let back = "regenerate --set clouds.aws.auth=secret --set clouds.aws.roleArn=null";
    let result = sandbox.run(&format!("{back} --output json")).success().json();
    assert!(result["advice"].to_string().contains(NOTE), "{result}");
}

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
fn an_environments_own_account_stays_while_its_resources_name_it() {
    let sandbox = with_bucket("--set environments.dev.clouds.aws={}");
    let line = "regenerate --set environments.dev.clouds=null";
    assert_stopped(&sandbox, line, "providers/aws/config/dev.yaml", "ClusterProviderConfig dev");
}

#[test]
fn an_api_and_the_config_that_its_composites_use_are_guarded() {
    for flags in ["", "--crossplane-version 1.x"] {
        let sandbox = Sandbox::init(&format!("--cloud aws --env dev,prod {flags}"));
        sandbox.run("add api store --cloud aws --group acme.example").success();
        let definition = "apis/store/definition.yaml";
        assert_stopped(&sandbox, "remove api store", definition, "CompositeResourceDefinition");
        sandbox.run_idle("remove service aws:s3", 2).says("the API `store` needs");

        let composite = "infrastructure/dev/store.yaml";
        sandbox.write(composite, sandbox.read("apis/store/example.yaml"));
        sandbox.commit_all();
        assert_stopped(&sandbox, "remove env dev", composite, "Store dev/example");
        for setting in ["clouds.aws.secretName=other", "environments.dev.clouds.aws={}"] {
            let run = sandbox.run_idle(&format!("regenerate --set {setting}"), 3);
            run.says("providers/aws/config/dev.yaml").says("would point at another");
        }
        sandbox.run("remove env prod").success();
    }
}

#[test]
fn an_app_cannot_take_resources_or_their_namespace_with_it() {
    let sandbox = with_bucket("");
    sandbox.run("add app shop --kind manifests --env dev").success();
    let own = "apps/shop/bucket.yaml";
    sandbox.write(own, sandbox.read(BUCKET).replace("namespace: dev", "namespace: shop-dev"));
    sandbox.commit_all();
    assert_stopped(&sandbox, "remove app shop", own, "Bucket shop-dev/logs");
    assert_stopped(&sandbox, "add env dev --cluster elsewhere", own, "Bucket shop-dev/logs");

    sandbox.write(own, "apiVersion: v1\nkind: Namespace\nmetadata: {name: dev}\n");
    sandbox.commit_all();
    sandbox.run_idle("remove app shop", 3).says("Namespace dev").says("taking Bucket dev/logs");
}

#[test]
fn argocd_cannot_move_away_from_the_resources_that_it_looks_after() {
    let sandbox = Sandbox::init("--cloud aws --examples");
    sandbox.run_idle("regenerate --set argocd.namespace=gitops", 3).says("Bucket dev/example");
}
