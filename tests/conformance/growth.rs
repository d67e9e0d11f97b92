//! A platform that grows from one cloud by `add`, and then meets the usual accidents.

use crate::lab::Lab;
use crate::support::Sandbox;

const GREEN: &[&str] = &["sync.status=Synced", "health.status=Healthy"];

#[test]
#[ignore = "second tier"]
fn each_addition_turns_green_and_no_accident_reaches_the_cloud() {
    let repo = Sandbox::init("--cloud aws");
    let lab = Lab::new("growth", &repo).clusters(&["prod-eu"]);
    lab.converge().flawless();
    only_remove_deletes(&repo, &lab);
    developers_may_use_the_api_and_nothing_else(&lab);
    a_composite_and_a_protected_bucket_turn_ready(&repo, &lab);
    what_is_stuck_holds_back_no_app(&repo, &lab);
    accidents_leave_the_cloud_alone(&repo, &lab);
}

fn only_remove_deletes(repo: &Sandbox, lab: &Lab) {
    for addition in [
        "cloud gcp --set clouds.gcp.project=acme-prod",
        "service aws:ec2",
        "env prod --protect --cluster prod-eu --developers team-payments",
        "app podinfo --chart-repo https://stefanprodan.github.io/podinfo --chart podinfo --version 6.9.0",
        "resource aws-bucket logs --env dev",
        "api object-store --cloud aws --group platform.acme.example",
    ] {
        repo.run(&format!("add {addition}")).success();
        lab.resync().flawless();
    }
    repo.run("remove app podinfo").success();
    lab.resync().green().no_failed_sync().deleted_only(&[
        "AppProject argocd/apps-dev",
        "AppProject argocd/apps-prod",
        "Application argocd/podinfo-dev",
        "Application argocd/podinfo-prod",
        "Deployment podinfo-dev/podinfo-podinfo",
        "[prod-eu] Deployment podinfo-prod/podinfo-podinfo",
    ]);
}

fn developers_may_use_the_api_and_nothing_else(lab: &Lab) {
    for (action, answer) in [
        ("create objectstores.platform.acme.example -n prod", "yes"),
        ("create objectstores.platform.acme.example -n dev", "no"),
        ("create buckets.s3.aws.m.upbound.io -n prod", "no"),
        ("get secrets -n dev", "no"),
        ("get secrets -n crossplane-system", "no"),
        ("create providers.pkg.crossplane.io", "no"),
    ] {
        let run =
            lab.kubectl(&format!("auth can-i {action} --as=someone --as-group=team-payments"));
        assert_eq!(run.stdout.trim(), answer, "{action}: {}", run.stderr);
    }
}

fn a_composite_and_a_protected_bucket_turn_ready(repo: &Sandbox, lab: &Lab) {
    repo.write("infrastructure/dev/store.yaml", repo.read("apis/object-store/example.yaml"));
    repo.commit_all();
    repo.run("add resource aws-bucket ledger --env prod").success();
    lab.resync().flawless();
}

fn what_is_stuck_holds_back_no_app(repo: &Sandbox, lab: &Lab) {
    // GCP came after the bootstrap, and nobody has created its Secret.
    repo.run("add resource gcp-bucket locked-out --env dev").success();
    repo.run("add app billing --kind local-chart --sync manual --env dev").success();
    lab.publish();
    lab.wait_for("infrastructure-dev", &["health.status=Degraded"]);
    lab.wait_for("billing-dev", &["sync.status=OutOfSync"]);

    repo.run("add app shop --kind kustomize").success();
    lab.publish();
    lab.wait_for("shop-dev", GREEN);
    lab.wait_for("shop-prod", GREEN);
}

fn accidents_leave_the_cloud_alone(repo: &Sandbox, lab: &Lab) {
    let before = crossplane_objects(lab);
    for bucket in ["logs", "ledger"] {
        assert!(before.contains(&format!("Bucket/{bucket} ")), "{before}");
    }

    repo.git("rm infrastructure/prod/aws-bucket-ledger.yaml");
    repo.commit_all();
    lab.publish();
    let revision = format!("sync.revision={}", repo.git("rev-parse HEAD"));
    lab.wait_for("infrastructure-prod", &[&revision, "sync.status=OutOfSync"]);

    repo.git("rm argocd/applications/crossplane-bootstrap.yaml argocd/applications/infrastructure-dev.yaml");
    repo.commit_all();
    lab.publish();
    lab.wait_until_gone("crossplane-bootstrap");
    lab.wait_until_gone("infrastructure-dev");

    lab.kubectl("delete -n argocd application/root --timeout=10m").success();
    assert_eq!(crossplane_objects(lab), before);
}

/// A line for each, which changes if it is deleted, even if it is then held or created again.
fn crossplane_objects(lab: &Lab) -> String {
    let line = "{.kind}/{.metadata.name} {.metadata.uid} {.metadata.deletionTimestamp}";
    let kinds = "managed,composite,providers.pkg.crossplane.io,xrd";
    let list = format!(r#"get {kinds} -A -o 'jsonpath={{range .items[*]}}{line}{{"\n"}}{{end}}'"#);
    lab.kubectl(&list).success().stdout
}
