//! Objects that have left Git and may still run.

use super::pruning::remove;
use super::*;

const WORKSPACE: &str = "infrastructure/prod/terraform-remote-net.yaml";
const CLAIM: &str = "apps/db/claim.yaml";
const BACKEND: &str = "regenerate --set \
    'clouds.terraform.backend={kind: s3, settings: {bucket: b, key: k, region: eu-central-1}}'";
const GONE: &str = "Workspace prod/net (gone from Git, may still run)";
const UNTRACKED: &str = "no Application would track it any more";

fn adding(name: &str, module: &str) -> String {
    let module = format!("git::https://git.example/{module}.git?ref=v1");
    format!("add resource terraform-remote {name} --env prod --module '{module}'")
}

fn with_workspace(flags: &str) -> Sandbox {
    let sandbox = Sandbox::init(&format!("--cloud aws,terraform --env dev,prod {flags}"));
    sandbox.run(&adding("net", "net")).success();
    sandbox
}

fn with_outlived_workspace() -> Sandbox {
    let sandbox = with_workspace("--set environments.prod.protect=true");
    remove(&sandbox, WORKSPACE);
    sandbox
}

fn with_removed_claim(sync: &str, options: &str) -> Sandbox {
    let sandbox = Sandbox::init(&format!("--set 'apps.db={{kind: manifests, sync: {sync}}}'"));
    let metadata = format!("data, annotations: {{argocd.argoproj.io/sync-options: '{options}'}}");
    sandbox.write(CLAIM, workloads::CLAIM.replace("data}", &format!("{metadata}}}")));
    sandbox.commit_all();
    remove(&sandbox, CLAIM);
    sandbox
}

#[test]
fn an_objects_own_options_decide_whether_it_was_pruned() {
    let (line, claim) = ("remove app db", "PersistentVolumeClaim db-dev/data has left Git");
    assert_stopped(&with_removed_claim("auto", "Prune=false"), line, CLAIM, claim);
    assert_warned(&with_removed_claim("auto", "Prune=confirm"), line, claim);
    assert_warned(&with_removed_claim("auto", "Prune=false,Delete=false"), line, UNTRACKED);
    assert_silent(&with_removed_claim("auto", "Validate=false"), line);

    let sandbox = with_workspace("");
    let option = "  annotations:\n    argocd.argoproj.io/sync-options: Prune=false\n";
    sandbox.edit(WORKSPACE, "  annotations:\n", option);
    remove(&sandbox, WORKSPACE);
    assert_stopped(&sandbox, BACKEND, WORKSPACE, "Workspace prod/net has left Git");
}

#[test]
fn a_new_manifest_is_compared_with_the_one_that_left() {
    let sandbox = with_outlived_workspace();
    assert_warned(&sandbox, &adding("net", "other"), &format!("{GONE} would get another module"));
    assert_silent(&sandbox, &adding("net", "net"));

    sandbox.run("add resource aws-bucket logs --env prod").success();
    remove(&sandbox, "infrastructure/prod/aws-bucket-logs.yaml");
    sandbox.run("regenerate --set clouds.aws.region=us-east-1 --allow-delete").success();
    assert_warned(&sandbox, "add resource aws-bucket logs --env prod", "would get another region");
}

#[test]
fn its_external_name_is_still_taken() {
    let sandbox = with_workspace("--set environments.prod.protect=true");
    sandbox.replace(WORKSPACE, "  name: net\n", "  name: older\n");
    sandbox.git("commit -qa --amend --no-edit");
    remove(&sandbox, WORKSPACE);
    let words = "prod/older (gone from Git, may still run) would share its cloud resource";
    assert_warned(&sandbox, &adding("net", "net"), words);
}

#[test]
fn it_is_remembered_when_its_application_moves() {
    for setting in [
        "layout.infrastructure-prod.path=infra/prod",
        "layout.infrastructure-prod.file=argocd/applications/infra.yaml",
        "repo.url=https://git.example/acme/moved.git",
    ] {
        let sandbox = with_outlived_workspace();
        sandbox.run(&format!("regenerate --set {setting}")).success();
        assert_stopped(&sandbox, BACKEND, WORKSPACE, "Workspace prod/net has left Git");
    }
    let sandbox = with_removed_claim("manual", "");
    sandbox.run("regenerate --set layout.db.path=moved/db").success();
    assert_stopped(&sandbox, "remove app db", CLAIM, "PersistentVolumeClaim");
}

#[test]
fn it_is_remembered_when_no_application_tracks_it() {
    const RENAME: &str = "regenerate --set layout.infrastructure-prod.name=infra";
    let unprotected = format!("{RENAME} --set environments.prod.protect=false");
    for line in ["remove env prod", RENAME, &unprotected] {
        let sandbox = with_outlived_workspace();
        assert_warned(&sandbox, line, UNTRACKED);
        sandbox.run(line).success();
        assert_warned(&sandbox, BACKEND, &format!("while in use by {GONE}"));
    }
}

#[test]
fn it_stays_behind_when_its_application_gets_another_cluster() {
    let line = "regenerate --set environments.dev.cluster=elsewhere";
    assert_warned(&with_removed_claim("manual", ""), line, UNTRACKED);
}

#[test]
fn a_prune_that_an_empty_folder_holds_back_is_not_released() {
    const APPLICATION: &str = "argocd/applications/infrastructure-dev.yaml";
    let sandbox = with_bucket("");
    sandbox.edit(APPLICATION, "allowEmpty: true", "allowEmpty: false");
    remove(&sandbox, BUCKET);
    for line in
        [&format!("regenerate --restore {APPLICATION}"), "add resource aws-bucket other --env dev"]
    {
        assert_stopped(&sandbox, line, BUCKET, "Bucket dev/logs has left Git");
    }
}

#[test]
fn it_is_found_in_a_platform_below_the_top_of_its_repository() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    let flags = "--cloud aws,terraform --env prod --set environments.prod.protect=true";
    sandbox.run(&format!("init sub --repo-url {URL} --yes {flags}")).success();
    sandbox.run(&format!("-C sub {}", adding("net", "net"))).success();
    remove(&sandbox, &format!("sub/{WORKSPACE}"));
    for line in [BACKEND, "remove cloud terraform"] {
        assert_stopped(&sandbox, &format!("-C sub {line}"), WORKSPACE, "Workspace prod/net");
    }
}

#[test]
fn everyday_commands_stay_silent() {
    let sandbox = with_outlived_workspace();
    let provider = "providers/aws/provider/kept.yaml";
    sandbox.write(
        provider,
        "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nspec: {package: xpkg.example/a/kept:v1}\n\
         metadata:\n  name: kept\n  annotations:\n    \
         argocd.argoproj.io/sync-options: Prune=false,Delete=false\n",
    );
    sandbox.commit_all();
    remove(&sandbox, provider);
    for line in [
        "add app web --kind manifests",
        "add env qa",
        "add service aws:rds",
        &adding("other", "other"),
        "upgrade",
        "remove app web",
        "remove env qa",
        "add api store --cloud aws --group acme.example",
    ] {
        let run = sandbox.run(&format!("{line} --quiet"));
        assert_eq!(run.success().stderr, "", "{line}");
    }
}
