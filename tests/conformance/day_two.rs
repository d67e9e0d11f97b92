//! The README's first command, on a slow cluster, and then the edits of the years after.

use crate::lab::Lab;
use crate::support::Sandbox;

const BUCKET: &str = "infrastructure/dev/aws-bucket-example.yaml";

#[test]
fn a_new_platform_converges_takes_edits_and_recovers() {
    let repo = Sandbox::init("--cloud aws,azure --examples");
    let lab = Lab::new("day-two", &repo).delay(15);
    lab.converge().flawless();
    edits_survive_regenerate_and_go_live(&repo, &lab);
    a_resource_waits_for_the_provider_of_its_commit(&repo, &lab);
    check_foresees_what_breaks(&repo, &lab);
    a_failing_sync_recovers_once_git_is_fixed(&repo, &lab);
}

fn edits_survive_regenerate_and_go_live(repo: &Sandbox, lab: &Lab) {
    repo.replace("argocd/root.yaml", "maxDuration: 1m", "maxDuration: 2m");
    repo.replace(
        "argocd/install/argocd-cm-patch.yaml",
        "\ndata:\n",
        "\ndata:\n  ui.bannercontent: Hi\n",
    );
    let parameters = "argocd/install/argocd-cmd-params-cm-patch.yaml";
    repo.replace(parameters, "  controller.k8s.client.qps: \"300\"\n", "");
    // As Renovate would: the whole family, in one commit. No catalog has this version.
    for provider in ["provider-family-aws", "provider-aws-s3"] {
        let path = format!("providers/aws/provider/{provider}.yaml");
        let manifest = repo.read(&path);
        let (unpinned, _) = manifest.rsplit_once(':').unwrap();
        repo.write(&path, format!("{unpinned}:v2.99.0\n"));
    }
    repo.commit_all();
    repo.replace("planewright.yaml", "services: [s3]", "services: [s3, sqs]");
    repo.run("regenerate").success();
    lab.resync().flawless();

    let root = "-n argocd application/root";
    assert_eq!(lab.get(root, ".spec.syncPolicy.retry.backoff.maxDuration"), "2m");
    assert_eq!(lab.get("-n argocd configmap/argocd-cm", r".data.ui\.bannercontent"), "Hi");
    let parameters = lab.get("-n argocd configmap/argocd-cmd-params-cm", ".data");
    assert!(!parameters.contains("qps"), "a key from the bootstrap outlived Git: {parameters}");
    for provider in ["family-aws", "aws-s3", "aws-sqs"] {
        let name = format!("providers.pkg.crossplane.io/crossplane-contrib-provider-{provider}");
        let package = lab.get(&name, ".spec.package");
        assert!(package.ends_with(":v2.99.0"), "{package}");
    }
}

fn a_resource_waits_for_the_provider_of_its_commit(repo: &Sandbox, lab: &Lab) {
    repo.run("add resource aws-vpc main").success().says("provider-aws-ec2.yaml");
    lab.resync().flawless();
    assert_eq!(lab.get("-n dev configmaps", ".items[*].metadata.ownerReferences"), "");
}

fn check_foresees_what_breaks(repo: &Sandbox, lab: &Lab) {
    repo.run("check --strict").success();
    repo.replace(BUCKET, "name: default", "name: defualt");
    repo.commit_all();
    repo.run("check").exits(1).says("missing-provider-config");

    lab.publish();
    lab.wait_for("infrastructure-dev", &["health.status=Degraded"]);
    repo.git("revert --no-edit HEAD");
}

fn a_failing_sync_recovers_once_git_is_fixed(repo: &Sandbox, lab: &Lab) {
    repo.replace(BUCKET, "forProvider:\n", "forProvider:\n    forceDestroy: perhaps\n");
    repo.commit_all();
    lab.publish();
    lab.wait_for("infrastructure-dev", &["operationState.retryCount"]);
    let bucket = "-n dev buckets.s3.aws.m.upbound.io/example";
    assert_eq!(lab.get(bucket, ".spec.forProvider.forceDestroy"), "", "the API server refuses it");

    repo.replace(BUCKET, "perhaps", "true");
    repo.commit_all();
    lab.resync().green().deleted_only(&[]);
    assert_eq!(lab.get(bucket, ".spec.forProvider.forceDestroy"), "true");
}
