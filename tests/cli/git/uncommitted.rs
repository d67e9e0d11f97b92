//! A commit is HEAD and planewright's files, and has to be whole without the rest of the work tree.

use super::*;

const BUCKET: &str = "infrastructure/dev/aws-bucket-logs.yaml";
const ADD_APP: &str = "add app web --kind manifests";

fn with_bucket() -> Sandbox {
    let sandbox = platform();
    sandbox.run("add resource aws-bucket logs").success();
    sandbox
}

/// Asserts that the command is stopped over `file`, and goes through once all is committed together.
#[track_caller]
fn assert_depends_on(sandbox: &Sandbox, line: &str, file: &str) {
    sandbox.write("unrelated.yaml", "mine: true\n");
    let run = sandbox.refuses(&format!("{line} --allow-delete"), 3).says("uncommitted work");
    assert!(run.stderr.lines().any(|listed| listed.trim() == file), "{}", run.stderr);
    sandbox.run(&format!("{line} --no-commit")).success();
    sandbox.commit_all();
    sandbox.run("status --check").success();
}

#[test]
fn a_move_or_a_deletion_that_is_not_committed_does_not_count() {
    with_each_backend(with_bucket, |sandbox| {
        sandbox.write("cloud/dev/bucket.yaml", sandbox.read(BUCKET));
        sandbox.git(&format!("rm -q {BUCKET}"));
        assert_depends_on(
            sandbox,
            "regenerate --set layout.infrastructure-dev.path=cloud/dev",
            BUCKET,
        );
        sandbox.run(ADD_APP).success();
    });
    let sandbox = with_bucket();
    fs::remove_file(sandbox.path(BUCKET)).unwrap();
    assert_depends_on(&sandbox, "remove cloud aws", BUCKET);
}

#[test]
fn a_resource_that_is_not_committed_yet_keeps_its_provider() {
    let sandbox = platform();
    sandbox.run("add resource aws-bucket logs --no-commit").success();
    sandbox.refuses("remove cloud aws", 3).says("Bucket dev/logs");
}

#[test]
fn half_of_what_no_commit_wrote_is_not_committed() {
    for (first, file) in [
        ("add app api --kind manifests", "argocd/applications/api-dev.yaml"),
        ("regenerate --set argocd.ha=true", "argocd/install/kustomization.yaml"),
        ("remove cloud aws", "providers/aws/config/default.yaml"),
    ] {
        let sandbox = platform();
        sandbox.run(&format!("{first} --no-commit")).success();
        sandbox.run_idle(&format!("{ADD_APP} --dry-run"), 0).says("a real run would stop");
        sandbox.refuses(ADD_APP, 3).never_says("unrelated.yaml");
        assert_depends_on(&sandbox, ADD_APP, file);
    }
}

#[test]
fn nothing_is_committed_on_top_of_an_init_that_was_not() {
    let sandbox = Sandbox::init("--no-commit");
    sandbox.git("init -q");
    assert_depends_on(&sandbox, ADD_APP, ROOT_APP);
}

#[test]
fn a_file_that_only_the_work_tree_lacks_does_not_miss_a_change() {
    let (sandbox, file) = (platform(), "argocd/applications/infrastructure-dev.yaml");
    fs::remove_file(sandbox.path(file)).unwrap();
    assert_depends_on(&sandbox, "regenerate --set argocd.namespace=gitops", file);
}

#[test]
fn a_new_provider_does_not_follow_a_version_that_is_not_committed() {
    let sandbox = platform();
    let file = sandbox.provider_file("s3");
    sandbox.replace(&file, ":v2.", ":v2.9");
    assert_depends_on(&sandbox, "add service aws:rds", &file);
}

#[test]
fn a_template_is_committed_before_what_it_renders_or_with_the_first_commit() {
    const TEMPLATE: &str = "house/docs/team.md.j2";
    let sandbox = Sandbox::new();
    sandbox.write(TEMPLATE, "One\n");
    sandbox.run(&init_line("--set templates=house")).success();
    sandbox.assert_clean();
    sandbox.write(TEMPLATE, "Two\n");
    assert_depends_on(&sandbox, "regenerate", TEMPLATE);
}

#[test]
fn a_folder_is_not_taken_to_be_there_when_git_lacks_it() {
    let sandbox = platform();
    sandbox.write("apps/web/own.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: own}\n");
    assert_depends_on(&sandbox, ADD_APP, "apps/web/own.yaml");
}

#[test]
fn work_that_changes_nothing_of_the_result_is_left_alone() {
    with_each_backend(with_bucket, |sandbox| {
        sandbox.append(BUCKET, "# mine\n");
        sandbox.write(
            "infrastructure/dev/new.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n",
        );
        fs::remove_file(sandbox.path("crossplane/values.yaml")).unwrap();
        let status = sandbox.git("status --porcelain");
        sandbox.run(ADD_APP).success().never_says("warning");
        assert_eq!(sandbox.git("status --porcelain"), status);
    });
}

#[test]
fn a_commit_brings_no_error_that_its_parent_lacks() {
    let sandbox = platform();
    sandbox.write("infrastructure/dev/old-error.yaml", "a: [\n");
    sandbox.commit_all();
    sandbox.run(ADD_APP).success();
    let patch =
        "{target: {kind: Application, name: web-dev}, patch: {spec: {source: {path: nowhere}}}}";
    let line = format!("regenerate --allow-delete --set 'patches=[{patch}]'");
    sandbox.git("rm -q apps/web/configmap.yaml");
    sandbox.write("apps/web/.gitkeep", "");
    sandbox.commit_all();
    sandbox.refuses(&line, 3).says("missing-path").never_says("old-error");
    sandbox.run(&format!("{line} --no-commit")).success();
}

#[test]
fn a_credential_is_not_in_git_just_because_it_is_on_the_disk() {
    const KEY: &str = "wJalrXUtnFEMIK7MDENGbPxRfiCYzzzzMarker01";
    let sandbox = Sandbox::init("--cloud aws,terraform");
    sandbox.write("notes.yaml", format!("aws_secret_access_key: {KEY}\n"));
    let line = format!(
        "regenerate --set 'clouds.terraform.backend={{kind: s3, settings: {{secret_key: {KEY}}}}}'"
    );
    sandbox.refuses(&line, 2).never_says(KEY);

    // The spec goes into the commit whether or not the command changes it.
    sandbox.append(SPEC, &format!("# https://bot:{KEY}@git.example/a.git\n"));
    sandbox.refuses("regenerate --restore argocd --pin crossplane=2.3.1", 2).never_says(KEY);
}

#[test]
#[cfg(unix)]
fn a_hook_does_not_bring_uncommitted_manifests_into_the_commit() {
    let sandbox = with_bucket();
    sandbox.script(".git/hooks/pre-commit", "git add -u");
    fs::remove_file(sandbox.path(BUCKET)).unwrap();
    sandbox.refuses(ADD_APP, 3).says("a Git hook added").says(BUCKET);
    sandbox.refuses(&format!("{ADD_APP} --new-branch review"), 3);

    sandbox.git(&format!("checkout -q {BUCKET}"));
    sandbox.script(".git/hooks/pre-commit", "date > built.txt; git add -A");
    sandbox.run(ADD_APP).success();
}

#[test]
#[cfg(unix)]
fn a_spec_behind_a_symlink_is_committed_first() {
    let sandbox = platform();
    sandbox.git(&format!("mv {SPEC} spec.yaml"));
    std::os::unix::fs::symlink("spec.yaml", sandbox.path(SPEC)).unwrap();
    sandbox.commit_all();
    sandbox.replace("spec.yaml", "s3", "rds");
    assert_depends_on(&sandbox, "regenerate", "spec.yaml");
}

#[test]
fn a_rule_is_not_switched_on_over_an_error_of_its_own() {
    let sandbox = Sandbox::init("--set 'check.ignore=[{rule: undefined-project}]'");
    sandbox.edit("argocd/applications/infrastructure-dev.yaml", "project: ", "project: no-");
    sandbox.refuses("regenerate --set check=null", 3).says("undefined-project");
}
