//! `crossplane.providers`: the catalog's by name, and any other by its package.

use crate::support::{SPEC, Sandbox, URL};

const SQL: &str = "xpkg.crossplane.io/crossplane-contrib/provider-sql";
const SQL_FILE: &str = "providers/sql/provider/provider-sql.yaml";

#[test]
fn a_provider_of_the_catalog_comes_with_its_config_and_role() {
    let sandbox = Sandbox::init("--set 'apps.web={kind: manifests}'");
    sandbox.run("add provider helm").success().says("runs as cluster-admin");
    sandbox.assert_holds(
        "providers/helm/provider/provider-helm.yaml",
        "runtimeConfigRef:\n    name: provider-helm",
    );
    sandbox.assert_holds("providers/helm/provider/runtime-config.yaml", "name: cluster-admin");
    sandbox.assert_holds(
        "providers/helm/config/default.yaml",
        "helm.m.crossplane.io/v1beta1\nkind: ClusterProviderConfig",
    );
    sandbox.run("check --strict").success();
    sandbox.run("regenerate").success().never_says("cluster-admin");

    // An app that could create a Release would control the cluster.
    let release = "apiVersion: helm.m.crossplane.io/v1beta1\nkind: Release\nmetadata: {name: a}\nspec: {forProvider: {}}\n";
    sandbox.write("apps/web/release.yaml", release);
    sandbox.run("check").exits(1).says("project-violation");
}

#[test]
fn crossplane_1_gets_the_generation_that_is_made_for_it() {
    let sandbox = Sandbox::init("--crossplane-version 1.x --set crossplane.providers=[kubernetes]");
    let package = "providers/kubernetes/provider/provider-kubernetes.yaml";
    sandbox.assert_holds(package, "provider-kubernetes:v0.");
    sandbox.assert_holds(
        "providers/kubernetes/config/default.yaml",
        "kubernetes.crossplane.io/v1alpha1\nkind: ProviderConfig",
    );
    sandbox.assert_holds("argocd/applications/project-infrastructure-dev.yaml", "kind: Object");
    sandbox.run("upgrade kubernetes --major").success().says("once Crossplane 2 is healthy");
    sandbox
        .run_idle("regenerate --pin provider-kubernetes=v1.2.1", 2)
        .says("made for Crossplane 2");
}

#[test]
fn a_packages_tag_is_its_first_version_and_follows_a_rollback() {
    let sandbox = Sandbox::init("");
    sandbox.run(&format!("add provider {SQL}:v0.11.0")).success();
    assert!(!sandbox.exists("providers/sql/config"));
    sandbox.run("check --strict").success();
    sandbox.run(&format!("add provider {SQL}:v0.12.0")).success();
    sandbox.assert_holds(SQL_FILE, "provider-sql:v0.12.0");
    sandbox.run("regenerate --pin provider-sql=v0.10.0").success();
    sandbox.assert_holds(SPEC, &format!("{SQL}:v0.10.0"));
    sandbox.run_idle("regenerate", 0);
    sandbox
        .run("remove provider sql")
        .success()
        .says("kubectl delete provider.pkg/crossplane-contrib-provider-sql");
    assert!(!sandbox.exists("providers") && !sandbox.read(SPEC).contains("providers"));
}

#[test]
fn a_digest_and_a_mirror_are_kept() {
    let pinned = format!("{SQL}:v0.12.0@sha256:{}", "0123456789abcdef".repeat(4));
    let sandbox = Sandbox::init(&format!(
        "--set 'crossplane.providers=[{pinned}, mirror.acme.example:5000/copies/provider-helm]'"
    ));
    sandbox.assert_holds(SQL_FILE, &pinned);
    sandbox.assert_holds(
        "providers/helm/provider/provider-helm.yaml",
        "mirror.acme.example:5000/copies/provider-helm:v1.",
    );
    assert!(sandbox.exists("providers/helm/config/default.yaml"));
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn what_cannot_be_installed_this_way_is_refused() {
    for (providers, cause) in [
        ("halm", "did you mean `helm`?"),
        ("helm, acme.example/x/provider-helm", "listed twice"),
        (SQL, "no version of provider-sql"),
        ("aws", "add cloud aws"),
        ("xpkg.upbound.io/upbound/provider-family-gcp:v2.0.0", "add cloud gcp"),
        ("xpkg.upbound.io/upbound/provider-aws-s3:v2.0.0", "add service aws:s3"),
        ("acme/provider-sql:v1", "not a provider's name or package"),
    ] {
        let line = format!("init --repo-url {URL} --set 'crossplane.providers=[{providers}]'");
        Sandbox::new().run_idle(&line, 2).says(cause);
    }
}
