//! `improve`: offered by `status`, and taken only on request.

use super::{adopted, handwritten, last_change};
use crate::support::{Sandbox, snapshot_names};

fn on_offer(repo: &Sandbox) -> Vec<String> {
    let status = repo.run("status --output json").success().json();
    status["improvements"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn all_that_is_lacking_is_offered_and_can_be_taken_at_once() {
    let repo = adopted(handwritten());
    let lacking = [
        "health-checks",
        "exclusions",
        "self-management",
        "retries",
        "no-cascade",
        "family",
        "renovate",
        "manual",
    ];
    assert_eq!(on_offer(&repo), lacking);
    let theirs = ["README.md", "gitops/platform/40-storage.yaml"];
    let before = theirs.map(|path| repo.read(path));

    repo.run("improve --all").success();
    assert_eq!(on_offer(&repo), [""; 0]);
    assert_eq!(theirs.map(|path| repo.read(path)), before);
    let settings = repo.read("gitops/setup/settings.yml");
    assert!(
        settings.contains("# Crossplane needs this.")
            && settings.contains("argoproj.io_Application: |")
    );
    assert!(
        repo.read("control-plane/packages/provider-family-aws.yaml")
            .contains("upbound/provider-family-aws:v1.14.0")
    );
    assert!(repo.read("renovate.json").contains(r#""labels": ["dependencies"]"#));
    assert!(!repo.read("gitops/platform/20-providers.yaml").contains("finalizers"));
    repo.assert_holds(".gitignore", "aws-creds.ini");
    repo.run("check").success();
    repo.run("regenerate").success().says("Nothing to do");
}

#[test]
fn one_can_be_taken_alone() {
    let repo = adopted(handwritten());
    repo.run("improve").exits(2).says("--all");
    repo.run("improve helth-checks").exits(2).says("did you mean `health-checks`?");
    repo.run("improve health-checks").success();
    assert_eq!(last_change(&repo), ["M gitops/setup/settings.yml"]);
    repo.run("improve health-checks").success().says("Nothing to do");
}

#[test]
fn a_resource_that_nothing_syncs_is_pointed_out() {
    let repo = handwritten();
    repo.write(
        "infrastructure/dev/old.yaml",
        repo.read("cloud/storage/invoices.yaml").replace("invoices", "old"),
    );
    let repo = adopted(repo);
    repo.run_idle("add resource aws-bucket logs", 3).says("in a folder that no Application syncs");
    repo.run("add resource aws-bucket logs --no-commit")
        .success()
        .says("planewright improve infrastructure");
    repo.commit_all();
    repo.run("improve infrastructure").success();
    repo.run("graph").success().says("infrastructure-dev");
}

#[test]
fn what_was_taken_out_of_a_generated_repository_is_offered_back() {
    let repo = Sandbox::snapshot("default");
    let (application, settings) =
        ("argocd/applications/argocd.yaml", "argocd/install/argocd-cm-patch.yaml");
    repo.replace(application, "ServerSideApply=true", "PruneLast=true");
    repo.replace(settings, "Method: annotation", "Method: label");
    repo.commit_all();
    assert_eq!(on_offer(&repo), ["tracking", "server-side-apply"]);
    repo.run("improve tracking,server-side-apply").success();
    assert!(repo.read(application).contains("- PruneLast=true\n      - ServerSideApply=true"));
    assert!(repo.read(settings).contains("Method: annotation"));
}

#[test]
fn a_generated_repository_lacks_nothing() {
    for name in snapshot_names() {
        assert_eq!(on_offer(&Sandbox::snapshot(&name)), [""; 0], "{name}");
    }
}

#[test]
fn one_that_cannot_be_made_is_an_error_and_not_left_out() {
    let (repo, file) = (Sandbox::init(""), "argocd/root.yaml");
    repo.replace(file, "retry:\n", "retry: &retry\n");
    repo.replace(file, "limit: -1", "limit: 1");
    repo.write(file, repo.read(file) + "copy: *retry\n");
    repo.commit_all();
    assert_eq!(on_offer(&repo), ["retries"]);
    repo.run_idle("improve --all", 2).says("retries does not fit").says(file);
}
