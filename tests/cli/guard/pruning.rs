//! An Application that begins to prune.

use super::*;

const UNPROTECT: &str = "regenerate --set environments.dev.protect=false";
const WARNING: &str = "infrastructure-dev would begin to prune";

pub fn remove(sandbox: &Sandbox, file: &str) {
    sandbox.git(&format!("rm -q {file}"));
    sandbox.commit_all();
}

#[test]
fn what_left_git_while_it_was_protected_stops_the_end_of_protection() {
    let sandbox = with_bucket("");
    sandbox.run("regenerate --set environments.dev.protect=true").success().never_says("warning");
    assert_warned(&sandbox, UNPROTECT, WARNING);
    remove(&sandbox, BUCKET);
    sandbox.run("add resource aws-bucket later --env dev").success();
    assert_stopped(&sandbox, UNPROTECT, BUCKET, "Bucket dev/logs has left Git");
}

#[test]
fn what_was_pruned_before_or_is_orphaned_by_its_policy_does_not() {
    let sandbox = with_bucket("");
    remove(&sandbox, BUCKET);
    sandbox.run("regenerate --set environments.dev.protect=true").success();
    sandbox.run("add resource aws-bucket logs --env dev").success();
    sandbox.assert_holds(BUCKET, "managementPolicies");
    remove(&sandbox, BUCKET);
    assert_warned(&sandbox, UNPROTECT, WARNING);
}

#[test]
fn an_app_that_begins_to_prune_is_judged_the_same_way() {
    for sync in ["no-prune", "manual"] {
        let sandbox = Sandbox::init(&format!("--set 'apps.db={{kind: manifests, sync: {sync}}}'"));
        sandbox.write("apps/db/claim.yaml", super::workloads::CLAIM);
        sandbox.commit_all();
        remove(&sandbox, "apps/db/claim.yaml");
        let object = "PersistentVolumeClaim db-dev/data has left Git";
        assert_stopped(&sandbox, "add app db --sync auto", "apps/db/claim.yaml", object);
        // Of the two, only an app on manual sync has the finalizer.
        let code = if sync == "manual" { 3 } else { 0 };
        sandbox.run_idle("remove app db --dry-run", code);
    }
}

/// A bucket has left Git, and its environment is protected.
fn with_outlived_bucket() -> Sandbox {
    let sandbox = with_bucket("--service aws:s3,aws:ec2");
    sandbox.run("regenerate --set environments.dev.protect=true").success();
    remove(&sandbox, BUCKET);
    sandbox
}

#[test]
fn what_has_outlived_its_manifest_still_needs_its_provider_and_config() {
    let sandbox = with_outlived_bucket();
    for line in ["remove service aws:s3", "regenerate --set clouds.aws.secretName=other"] {
        assert_stopped(&sandbox, line, BUCKET, "Bucket dev/logs has left Git");
    }
    assert_silent(&sandbox, "remove service aws:ec2");
}

#[test]
fn a_new_application_of_an_old_name_does_not_prune_what_that_left() {
    let sandbox = with_outlived_bucket();
    sandbox.run("remove env dev").success().says("no Application would track it any more");
    assert_stopped(&sandbox, "add env dev", BUCKET, "Bucket dev/logs has left Git");
    assert_silent(&sandbox, "add env dev --protect");

    // One that had the finalizer left nothing.
    sandbox.run("add app db --kind manifests").success();
    sandbox.write("apps/db/claim.yaml", super::workloads::CLAIM);
    sandbox.commit_all();
    sandbox.run("remove app db --allow-delete").success();
    remove(&sandbox, "apps/db/claim.yaml");
    assert_silent(&sandbox, "add app db --kind manifests");
}

#[test]
fn a_cloud_that_comes_back_without_one_of_its_providers_is_not_stopped() {
    let sandbox = Sandbox::init("--service aws:s3,aws:sqs");
    sandbox.run("remove cloud aws").success();
    sandbox.run("add cloud aws").success();
}
