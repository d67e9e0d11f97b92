//! Other ways in which people lay out the same platform.

use std::fs;

use super::{PROVIDER, adopted, handwritten, last_change};

#[test]
fn a_chart_named_in_the_application_is_upgraded_there() {
    let (repo, application) = (handwritten(), "gitops/platform/10-crossplane.yaml");
    fs::remove_dir_all(repo.path("charts/crossplane")).unwrap();
    repo.replace(application, "github.com/acme/platform", "charts.crossplane.io/stable");
    repo.replace(application, "HEAD\n    path: charts/crossplane", "1.18.0\n    chart: crossplane");
    let repo = adopted(repo);
    repo.run("upgrade crossplane").success();
    assert_eq!(last_change(&repo), [format!("M {application}")]);
    assert!(repo.read(application).contains("targetRevision: 1.19.3\n"));
}

#[test]
fn providers_that_share_a_file_are_joined_there() {
    let repo = handwritten();
    let (s3, shared) = (repo.read(PROVIDER), "control-plane/packages/all.yaml");
    fs::remove_file(repo.path(PROVIDER)).unwrap();
    repo.write(shared, format!("{s3}---\n{}", s3.replace("s3", "iam")));
    let repo = adopted(repo);
    repo.run("add service aws:rds").success();
    assert_eq!(
        super::without_annotations(&repo.read(shared)),
        ["s3", "iam", "rds"].map(|it| s3.replace("s3", it)).join("---\n")
    );
}

#[test]
fn a_kustomization_comes_to_list_what_is_added_beside_it() {
    let (repo, list) = (handwritten(), "control-plane/packages/kustomization.yaml");
    repo.write(list, "resources:\n- ./s3.yaml\n");
    let repo = adopted(repo);
    repo.run("add service aws:rds").success();
    assert_eq!(repo.read(list), "resources:\n- ./s3.yaml\n- rds.yaml\n");
    repo.run("remove service aws:rds").success();
    assert_eq!(repo.read(list), "resources:\n- ./s3.yaml\n");
}

#[test]
fn a_new_provider_gets_the_identity_that_its_siblings_have() {
    let repo = handwritten();
    repo.replace(PROVIDER, "packagePullPolicy: Always", "runtimeConfigRef: {name: irsa}");
    repo.replace("control-plane/accounts/aws.yaml", "source: Secret", "source: IRSA");
    repo.write(
        "control-plane/packages/irsa.yaml",
        "apiVersion: pkg.crossplane.io/v1beta1\nkind: DeploymentRuntimeConfig\nmetadata: {name: irsa}\nspec:\n  \
         serviceAccountTemplate: {metadata: {annotations: {eks.amazonaws.com/role-arn: 'arn:aws:iam::123456789012:role/x'}}}\n",
    );
    let repo = adopted(repo);
    assert!(repo.read("planewright.yaml").contains("auth: irsa"));
    repo.run("add service aws:rds").success();
    assert_eq!(last_change(&repo).len(), 1);
    assert!(
        repo.read("control-plane/packages/rds.yaml")
            .contains("runtimeConfigRef:\n    name: irsa\n")
    );
}

#[test]
fn applications_without_a_root_or_an_install_are_taken_as_they_are() {
    let repo = handwritten();
    fs::remove_file(repo.path("gitops/app-of-apps.yaml")).unwrap();
    fs::remove_dir_all(repo.path("gitops/setup")).unwrap();
    let repo = adopted(repo);
    repo.run("upgrade argocd").success().says("Nothing to do");
    repo.run("add app shop --kind manifests").success();
    assert!(
        !repo.read("gitops/platform/shop-dev.yaml").contains("refresh"),
        "an unknown Argo CD may lack it"
    );
}

#[test]
fn files_saved_on_windows_are_adopted_and_keep_their_endings() {
    let repo = handwritten();
    for (path, content) in repo.files() {
        repo.write(
            &path,
            format!("\u{feff}{}", String::from_utf8(content).unwrap().replace('\n', "\r\n")),
        );
    }
    let (repo, chart) = (adopted(repo), "charts/crossplane/Chart.yaml");
    let before = repo.read(chart);
    repo.run("upgrade crossplane").success();
    assert_eq!(repo.read(chart), before.replace("1.16.0", "1.17.6"));
}

#[test]
fn the_renovate_file_that_is_taken_over_is_the_one_that_renovate_reads() {
    let repo = handwritten();
    repo.git("mv renovate.json .renovaterc.json");
    repo.write(".renovaterc", "{}\n");
    repo.run("adopt --dry-run").success().says("layout.renovate.file: .renovaterc ");
    repo.write("renovate.json5", "{}\n");
    repo.run("adopt --dry-run").success().never_says("layout.renovate");
}

#[test]
fn a_chart_with_a_password_in_its_url_is_left_alone_without_showing_it() {
    let repo = handwritten();
    repo.replace("charts/podinfo/Chart.yaml", "https://", "https://me:hunter2@");
    for line in ["adopt --dry-run", "adopt --dry-run --output json"] {
        repo.run(line).success().says("without credentials").never_says("hunter2");
    }
}
