//! No change deletes or strands a cloud resource unless the user says so.

mod argocd_versions;
mod branches;
mod everyday;
mod inputs;
mod operators;
mod outlived;
mod pruning;
mod races;
mod references;
mod rewrites;
mod settings;
mod terraform;
mod unseen;
mod workloads;

use crate::support::{SPEC, Sandbox, URL};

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

/// Asserts that the command goes ahead, with a warning that even `--quiet` shows.
#[track_caller]
fn assert_warned(sandbox: &Sandbox, line: &str, words: &str) {
    let run = sandbox.run_idle(&format!("{line} --dry-run --quiet"), 0);
    let is_it = |line: &str| line.starts_with("warning: ") && line.contains(words);
    assert!(run.stderr.lines().any(is_it), "no warning of {words:?}:\n{}", run.stderr);
}

#[track_caller]
fn assert_silent(sandbox: &Sandbox, line: &str) {
    assert_eq!(sandbox.run_idle(&format!("{line} --dry-run --quiet"), 0).stderr, "", "{line}");
}

/// Generates `manifest` at `path`, and then has its template turn `before` into `after`.
fn change_template(sandbox: &Sandbox, path: &str, manifest: &str) {
    let template = format!("house/{path}.j2");
    sandbox.write(&template, manifest);
    sandbox.commit_all();
    sandbox.run("regenerate --set templates=house").success();
    sandbox.edit(&template, "before", "after");
}

/// The command that makes this the spec's only patch.
fn patching(kind: &str, name: &str, patch: &str) -> String {
    let target = format!("{{kind: {kind}, name: \"{name}\"}}");
    format!("regenerate --set 'patches=[{{target: {target}, patch: {patch}}}]'")
}

/// Commits an Application beside the generated ones, which syncs `path` and prunes.
fn add_application(sandbox: &Sandbox, folder: &str, name: &str, path: &str) {
    let file = |name: &str| format!("{folder}argocd/applications/{name}.yaml");
    let text = (sandbox.read(&file("infrastructure-dev")))
        .replace("name: infrastructure-dev", &format!("name: {name}"))
        .replace(&format!("path: {folder}infrastructure/dev"), &format!("path: {path}"));
    sandbox.write(&file("by-hand"), text);
    sandbox.commit_all();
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
            assert_stopped(&sandbox, line, BUCKET, "the manifest");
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
        sandbox.run(line).success().never_says("warning");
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

#[test]
fn a_conflict_between_markers_is_judged_by_its_two_sides() {
    const APPLICATION: &str = "argocd/applications/infrastructure-dev.yaml";
    let sandbox = with_bucket("");
    sandbox.edit(APPLICATION, "path: infrastructure/dev", "path: infrastructure/dev/");
    let patch = "{spec: {source: {path: infrastructure/prod}}}";
    let patches =
        format!("[{{target: {{kind: Application, name: infrastructure-dev}}, patch: {patch}}}]");
    let run = sandbox.run(&format!("regenerate --conflicts markers --set 'patches={patches}'"));
    run.exits(3)
        .says("between markers")
        .says("if you take the new side, Bucket dev/logs would be pruned");
    sandbox.assert_holds(APPLICATION, "<<<<<<<");
}

#[test]
fn a_new_repo_path_sends_the_applications_away_from_their_resources() {
    assert_stopped(
        &with_bucket(""),
        "regenerate --set repo.path=elsewhere",
        BUCKET,
        "Bucket dev/logs",
    );
}

#[test]
#[cfg(unix)]
fn a_file_that_a_symlink_leads_to_is_not_removed() {
    for (link, target) in [
        ("sub/values.yaml", "apps/web/configmap.yaml"),
        ("sub/folder", "apps/web"),
        ("beside.yaml", "sub/apps/web/configmap.yaml"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.git("init -q");
        sandbox.run(&format!("init sub --repo-url {URL} --yes")).success();
        sandbox.run("-C sub add app web --kind manifests").success();
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
        sandbox.commit_all();
        let shown = link.strip_prefix("sub/").map_or(format!("../{link}"), str::to_owned);
        assert_stopped(&sandbox, "-C sub remove app web", &shown, "the symlink leads to");
    }
}
