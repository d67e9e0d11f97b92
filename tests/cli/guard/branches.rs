//! Applications that would read another branch or another repository.

use super::*;

const FOLLOW: &str = "regenerate --set repo.branch=release";

/// `release` is from before the bucket.
fn with_old_branch() -> Sandbox {
    let sandbox = with_bucket("");
    sandbox.git("branch release HEAD~");
    sandbox
}

#[test]
fn a_branch_that_lacks_a_resource_is_not_followed() {
    let sandbox = with_old_branch();
    let reason = "Bucket dev/logs would be pruned, which deletes what it made in the cloud, \
                  once Argo CD reads release instead of main";
    assert_stopped(&sandbox, FOLLOW, BUCKET, reason);

    // The remote's copy counts as much as the local one.
    sandbox.git("update-ref refs/remotes/origin/release release");
    sandbox.git("branch -f release main");
    assert_stopped(&sandbox, FOLLOW, BUCKET, reason);
    sandbox.git("update-ref refs/remotes/origin/release main");
    assert_warned(&sandbox, FOLLOW, "Make sure that it has this commit before you push main");
}

#[test]
fn on_the_new_branch_the_old_one_is_what_is_running() {
    let sandbox = with_old_branch();
    sandbox.git("switch -q release");
    assert_stopped(&sandbox, FOLLOW, BUCKET, "Bucket dev/logs would be pruned");
    sandbox.git("merge -q main");
    assert_silent(&sandbox, FOLLOW);
}

#[test]
fn one_application_is_judged_by_its_own_revision() {
    let sandbox = with_bucket("");
    sandbox.git("tag old HEAD~");
    let pin = |name: &str| {
        let patch = "{spec: {source: {targetRevision: old}}}";
        format!(
            "regenerate --set 'patches=[{{target: {{kind: Application, name: {name}}}, patch: {patch}}}]'"
        )
    };
    assert_stopped(&sandbox, &pin("infrastructure-dev"), BUCKET, "Bucket dev/logs");
    sandbox.run(&pin("infrastructure-prod")).success();
    assert_warned(
        &sandbox,
        "regenerate --set 'clouds.aws.services=[s3]' --set clouds.aws.auth=pod-identity",
        "other revisions",
    );
}

#[test]
fn what_is_not_known_here_gets_a_warning() {
    let sandbox = with_bucket("");
    assert_warned(&sandbox, FOLLOW, "release, which is not known here");
    let moved = "regenerate --set repo.url=https://git.example/acme/new.git";
    assert_warned(&sandbox, moved, "prunes whatever it lacks, such as Bucket dev/logs");
    assert_silent(&sandbox, "regenerate --set repo.url=git@github.com:acme/platform.git");
    assert_silent(&sandbox, &format!("{FOLLOW} --new-branch release"));
}

#[test]
fn a_chart_may_differ_between_two_branches() {
    let sandbox = Sandbox::init("--set apps.db.kind=local-chart");
    sandbox.write("apps/db/templates/_name.tpl", "data\n");
    sandbox.commit_all();
    sandbox.git("switch -qc release");
    assert_silent(&sandbox, FOLLOW);
    sandbox.edit("apps/db/templates/_name.tpl", "data", "other");
    assert_warned(&sandbox, FOLLOW, "release instead of main, db-dev would get other values");
}
