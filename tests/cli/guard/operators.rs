//! Kinds that the repository does not define: those of packages and of other operators.

use super::*;

fn manifest(api_version: &str, kind: &str, spec: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: own}}\nspec: {spec}\n")
}

#[test]
fn a_configuration_hides_what_its_composites_need() {
    let (sandbox, composite) =
        (Sandbox::init("--service aws:s3,aws:rds --env dev,prod"), "infrastructure/prod/own.yaml");
    let package = manifest(
        "pkg.crossplane.io/v1",
        "Configuration",
        "{package: xpkg.example/acme/database:v1.0.0}",
    );
    sandbox.write("providers/aws/provider/own.yaml", package);
    sandbox.write(composite, manifest("acme.example/v1", "SQLInstance", "{parameters: {size: 5}}"));
    sandbox.commit_all();
    assert_warned(&sandbox, "remove service aws:rds", "may be in use by Configuration own");
    assert_warned(
        &sandbox,
        "regenerate --set clouds.aws.secretName=other",
        "may be in use by Configuration own",
    );
    assert_stopped(&sandbox, "remove env prod", composite, "SQLInstance prod/own");
}

#[test]
fn only_a_kind_that_is_known_to_be_harmless_goes_unsaid() {
    const FILE: &str = "apps/db/own.yaml";
    let sandbox = Sandbox::init("--set apps.db.kind=manifests");
    let with = |api_version, kind| {
        sandbox.write(FILE, manifest(api_version, kind, "{}"));
        sandbox.commit_all();
        &sandbox
    };
    assert_silent(with("networking.k8s.io/v1", "Ingress"), "remove app db");
    // The last four are in API groups that have harmless kinds too.
    for (api_version, kind) in [
        ("rabbitmq.com/v1beta1", "RabbitmqCluster"),
        ("kyverno.io/v1", "Policy"),
        ("argoproj.io/v1alpha1", "Workflow"),
        ("monitoring.coreos.com/v1", "ThanosRuler"),
        ("gateway.networking.k8s.io/v1", "Gateway"),
        ("apiextensions.crossplane.io/v1beta1", "Usage"),
    ] {
        assert_warned(with(api_version, kind), "remove app db", "what its operator deletes");
    }
    assert_stopped(
        with("s3.services.k8s.aws/v1alpha1", "Bucket"),
        "remove app db",
        FILE,
        "Bucket db-dev/own",
    );
}

#[test]
fn a_pruned_crd_takes_its_objects_along_but_the_finalizer_spares_it() {
    let (sandbox, crd) =
        (Sandbox::init("--set apps.db.kind=manifests"), "apps/operator/configmap.yaml");
    sandbox.run("add app operator --kind manifests --platform").success();
    let definition = "{group: postgresql.cnpg.io, scope: Namespaced, names: {kind: Cluster}}";
    sandbox.write(crd, manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", definition));
    sandbox.write("apps/db/own.yaml", manifest("postgresql.cnpg.io/v1", "Cluster", "{}"));
    sandbox.commit_all();
    let reason = "CustomResourceDefinition own would be pruned, taking Cluster db-dev/own with it";
    assert_stopped(&sandbox, "regenerate --restore apps/operator", crd, reason);
    assert_silent(&sandbox, "remove app operator --conflicts new");
}
