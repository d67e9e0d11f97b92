//! Components of the catalog, built in and an organisation's own, added to a running platform.

use crate::lab::Lab;
use crate::manual;
use crate::support::Sandbox;

/// The lab has no CRDs for these two providers, so these stand in for those of their configs.
pub fn config_crds() -> String {
    let crd = |(provider, version)| {
        format!(
            "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
             metadata: {{name: clusterproviderconfigs.{provider}.m.crossplane.io}}\n\
             spec:\n  group: {provider}.m.crossplane.io\n  scope: Cluster\n  \
             names: {{kind: ClusterProviderConfig, plural: clusterproviderconfigs}}\n  \
             versions:\n    - {{name: {version}, served: true, storage: true, schema: \
             {{openAPIV3Schema: {{type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}\n"
        )
    };
    [("kubernetes", "v1alpha1"), ("helm", "v1beta1")].map(crd).concat()
}

#[test]
#[ignore = "second tier"]
fn addons_and_providers_converge_and_outlive_their_removal() {
    let repo = Sandbox::with_example_catalog();
    repo.run("add provider kubernetes").success();
    repo.write("../crds.yaml", config_crds());
    let lab = Lab::new("catalog", &repo);
    let crds = format!("kubectl apply -f '{}'", repo.path("../crds.yaml").display());
    lab.converge_by(&format!("{crds}\n{}", manual::bootstrap_script(&repo))).flawless();
    let as_provider = "--as system:serviceaccount:crossplane-system:provider-kubernetes";
    lab.kubectl(&format!("auth can-i create namespaces {as_provider}")).success();

    for line in
        ["add provider helm", "add addon traefik --param replicas=2", "remove addon trust-manager"]
    {
        repo.run(line).success();
    }
    lab.resync().green().no_failed_sync().deleted_only(&["Application argocd/trust-manager"]);
    let running = lab.get("deployments -n cert-manager", ".items[*].metadata.name");
    assert!(running.contains("trust-manager"), "{running}");
}
