//! A repository in the older guides' manner, taken over while its cluster runs.

use crate::lab::Lab;
use crate::support::{Sandbox, URL};

const BY_HAND: &str = "set -e
kubectl apply --server-side -k gitops/setup
kubectl wait --for=condition=Established crd/applications.argoproj.io --timeout=2m
kubectl create namespace crossplane-system
kubectl -n crossplane-system create secret generic aws-creds --from-literal=creds=none
kubectl apply -f gitops/app-of-apps.yaml";

#[test]
#[ignore = "second tier"]
fn adopting_improving_and_upgrading_disturb_nothing() {
    let repo = Sandbox::copy_of("tests/fixtures/handwritten");
    repo.git(&format!("remote add origin {URL}"));
    let lab = Lab::new("adopt", &repo);
    // Its waves wait for nothing, so its first syncs fail and are retried.
    lab.converge_by(BY_HAND).green().deleted_only(&[]);

    for command in ["adopt", "improve --all", "add service aws:ec2", "upgrade --pin argocd=v2.12.3"]
    {
        repo.run(command).success();
        // The family may arrive before the health checks do, and then costs one retry.
        lab.resync().green().deleted_only(&[]);
    }
    lab.kubectl("-n argocd get configmap argocd-cm -o yaml")
        .success()
        .says("argoproj.io_Application");
    lab.kubectl("-n crossplane-system get deployment crossplane -o yaml").success().says(":1.17.6");
    lab.kubectl("get providers.pkg.crossplane.io -o name")
        .success()
        .says("/aws-ec2")
        .says("/upbound-provider-family-aws");
}
