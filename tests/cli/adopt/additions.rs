//! What is added after `adopt` uses what is there, or the command says what is in the way.

use super::{PROVIDER, adopted, handwritten, last_change};
use crate::support::Sandbox;

const ADD_GCP: &str = "add cloud gcp --set clouds.gcp.project=acme-dev";
const PACKAGES: &str = "gitops/platform/20-providers.yaml";

fn provider(package: &str) -> String {
    format!(
        "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {{name: own}}\n\
         spec:\n  package: xpkg.example/upbound/{package}\n"
    )
}

fn config(name: &str) -> String {
    format!("apiVersion: gcp.upbound.io/v1beta1\nkind: ProviderConfig\nmetadata:\n  name: {name}\n")
}

fn adopted_with(path: &str, content: &str) -> Sandbox {
    let repo = handwritten();
    repo.write(path, content);
    adopted(repo)
}

#[test]
fn what_the_user_has_for_the_same_purpose_stops_an_addition() {
    let values = |package| {
        format!("crossplane:\n  provider:\n    packages: ['xpkg.example/upbound/{package}']\n")
    };
    let (in_values, template) =
        ("charts/crossplane/values.yaml", "charts/crossplane/templates/own.yaml");
    for (path, content, command, said) in [
        (
            "control-plane/packages/gcp.yaml",
            provider("provider-gcp:v0.41.0"),
            ADD_GCP,
            "provider-gcp is a provider for gcp already",
        ),
        (
            "by-hand/sql.yaml",
            provider("provider-gcp-sql:v1"),
            ADD_GCP,
            "provider-gcp-sql is a provider",
        ),
        (in_values, values("provider-gcp-sql:v1.0.0"), ADD_GCP, "provider-gcp-sql is a provider"),
        (
            in_values,
            values("provider-aws-rds:v1.14.0"),
            "add service aws:rds",
            "provider-aws-rds is installed here",
        ),
        (
            "charts/crossplane/examples/prod.yaml",
            values("provider-gcp:v1"),
            ADD_GCP,
            "provider-gcp is a provider",
        ),
        (
            template,
            provider("provider-gcp:{{ .Values.gcp }}"),
            ADD_GCP,
            "provider-gcp is a provider",
        ),
        (
            "by-hand/config.yaml",
            config("default"),
            ADD_GCP,
            "ProviderConfig `default` is defined here",
        ),
        (
            template,
            config("{{ .Values.name }}"),
            ADD_GCP,
            "this template may define ProviderConfig `default`",
        ),
    ] {
        let repo = adopted_with(path, &content);
        repo.run_idle(&format!("{command} --allow-delete"), 3).says(&format!("{path}: {said}"));
        repo.run(&format!("{command} --no-commit")).success();
    }
}

#[test]
fn what_is_set_aside_or_serves_another_purpose_does_not() {
    for (path, content) in [
        ("archive/gcp.yaml", provider("provider-gcp:v0.41.0")),
        (
            "charts/crossplane/values.yaml",
            "# packages: [xpkg.example/upbound/provider-gcp:v0.41.0]\n".into(),
        ),
        ("control-plane/packages/ad.yaml", provider("provider-azuread:v1.0.0")),
        ("by-hand/config.yaml", config("billing")),
    ] {
        adopted_with(path, &content).run(ADD_GCP).success();
    }
}

#[test]
fn another_root_with_its_own_crossplane_is_not_in_the_way() {
    let repo = handwritten();
    let root = repo.read("gitops/app-of-apps.yaml");
    repo.write("edge.yaml", root.replace("gitops/platform", "edge").replace("app-of-apps", "edge"));
    repo.write("edge/crossplane.yaml", repo.read("gitops/platform/10-crossplane.yaml"));
    repo.write("edge/gcp.yaml", provider("provider-gcp:v0.41.0"));
    repo.commit_all();
    repo.run("adopt --root gitops/app-of-apps.yaml").success();
    repo.run(ADD_GCP).success();
}

#[test]
fn a_project_called_platform_is_joined_and_not_overwritten() {
    let repo = handwritten();
    repo.replace("gitops/platform/50-podinfo.yaml", "project: default", "project: platform");
    let project = "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: platform}\n\
                   spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}\n";
    repo.write("gitops/project.yaml", project);
    let repo = adopted(repo);
    repo.run("add app shop --kind manifests --platform").success();
    assert_eq!(last_change(&repo), ["A charts/shop/configmap.yaml", "A gitops/platform/shop.yaml"]);
}

/// Signs in by IRSA through the runtime config `name`, which no Provider has to name.
fn with_irsa(name: &str) -> Sandbox {
    let repo = handwritten();
    repo.replace("control-plane/accounts/aws.yaml", "source: Secret", "source: IRSA");
    let role = "{eks.amazonaws.com/role-arn: 'arn:aws:iam::123456789012:role/x'}";
    repo.write(
        "control-plane/packages/identity.yaml",
        format!(
            "apiVersion: pkg.crossplane.io/v1beta1\nkind: DeploymentRuntimeConfig\nmetadata: {{name: {name}}}\n\
             spec: {{serviceAccountTemplate: {{metadata: {{annotations: {role}}}}}}}\n"
        ),
    );
    repo
}

#[test]
fn a_new_provider_names_only_a_runtime_config_that_is_there() {
    let added = |repo: Sandbox| {
        let repo = adopted(repo);
        repo.run("add service aws:rds").success();
        repo.read("control-plane/packages/rds.yaml")
    };
    assert!(!added(with_irsa("default")).contains("runtimeConfigRef"));

    let repo = with_irsa("irsa");
    for service in ["iam", "sqs"] {
        let member =
            repo.read(PROVIDER).replace("s3", service) + "  runtimeConfigRef: {name: irsa}\n";
        repo.write(&PROVIDER.replace("s3", service), member);
    }
    assert!(added(repo).contains("runtimeConfigRef:\n    name: irsa\n"));

    // No patch can tell such names from another cloud's.
    let repo = with_irsa("default");
    repo.replace(PROVIDER, "name: aws-s3", "name: s3");
    adopted(repo).run_idle("add service aws:rds", 3).says("missing-runtime-config");
}

#[test]
fn a_kustomization_one_folder_up_comes_to_list_a_new_provider() {
    let (repo, list) = (handwritten(), "control-plane/kustomization.yaml");
    repo.write(list, "resources:\n- packages/s3.yaml\n");
    repo.replace(PACKAGES, "control-plane/packages", "control-plane");
    let repo = adopted(repo);
    repo.run("add service aws:rds").success();
    assert_eq!(repo.read(list), "resources:\n- packages/s3.yaml\n- packages/rds.yaml\n");
}

#[test]
fn a_provider_that_its_application_would_not_read_is_not_committed() {
    let repo = handwritten();
    let only_s3 = "control-plane/packages\n    directory: {include: s3.yaml}";
    repo.replace(PACKAGES, "control-plane/packages", only_s3);
    (adopted(repo).run_idle("add service aws:rds", 3))
        .says("rds.yaml: Provider `aws-rds` is not among the files that `aws-providers` reads");

    let repo = adopted(handwritten());
    repo.write("control-plane/kustomization.yaml", "resources:\n- accounts/aws.yaml\n");
    repo.git("rm -q gitops/platform/30-accounts.yaml");
    repo.edit(PACKAGES, "control-plane/packages", "control-plane");
    repo.run_idle("add service aws:rds", 3)
        .says("is not listed in control-plane/kustomization.yaml");
}

#[test]
fn a_first_resource_brings_its_application_unless_one_syncs_it() {
    let repo = adopted(handwritten());
    repo.run("add resource aws-bucket logs").success().never_says("improve");
    repo.run("graph").success().says("infrastructure-dev");
    repo.run("status --check").success();

    let (repo, storage) = (handwritten(), "gitops/platform/40-storage.yaml");
    repo.git("mv cloud infrastructure");
    repo.replace(storage, "cloud/storage", "infrastructure\n    directory: {recurse: true}");
    let repo = adopted(repo);
    repo.run("add resource aws-bucket logs").success().never_says("improve");
    assert_eq!(last_change(&repo).len(), 1);
}

#[test]
fn without_a_root_a_new_application_is_for_the_user_to_apply() {
    let repo = handwritten();
    repo.git("rm -q gitops/app-of-apps.yaml");
    (adopted(repo).run("add app shop --kind manifests --platform").success())
        .says("no Application is seen to sync gitops/platform/shop.yaml");
}
