//! The oldest versions that planewright writes for.

use crate::lab::Lab;
use crate::support::Sandbox;

#[test]
#[ignore = "second tier"]
fn converges_on_argocd_2_12_over_ssh_in_other_namespaces() {
    let repo = Sandbox::snapshot("crossplane-1");
    repo.git("branch -m no");
    let lab = Lab::new("crossplane-1", &repo);
    lab.converge().flawless();

    // A claim, as a developer would make it.
    let claim = repo.read("apis/object-store/example.yaml");
    repo.write("infrastructure/012345678901/claim.yaml", claim);
    lab.resync().flawless();
    lab.kubectl("get objectstores -n 012345678901 -o name").success().says("objectstore");
}
