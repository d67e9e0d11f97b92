//! What a new platform refuses, to its apps, its resources and its developers.

use crate::lab::Lab;
use crate::support::Sandbox;

const BINDING: &str = "apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: shop-admin}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: default, namespace: shop-dev}]
";

#[test]
#[ignore = "second tier"]
fn apps_resources_and_developers_stay_within_their_environment() {
    let repo = Sandbox::init(
        "--cloud aws --env dev,prod \
         --set 'argocd.expose={kind: ingress, host: argocd.acme.example}' \
         --set 'argocd.sso={kind: oidc, issuer: \"https://login.acme.example\", clientId: argocd, adminGroups: [platform]}' \
         --set 'environments.dev.developers=[team]' \
         --set 'environments.prod={protect: true, developers: [team], clouds: {aws: {}}}' \
         --set 'apis.object-store={cloud: aws, group: platform.acme.example}' \
         --set 'apps.shop={kind: manifests, environments: [dev]}'",
    );
    repo.run("add resource aws-bucket logs --env prod").success();
    let lab = Lab::new("least-privilege", &repo);
    lab.converge().flawless();
    assert_eq!(lab.get("-n argocd configmap/argocd-cm", r".data.admin\.enabled"), "false");
    developers_read_more_and_delete_less(&lab);
    a_resource_stays_in_its_account(&repo, &lab);
    the_default_project_permits_nothing(&repo, &lab);
    an_app_gets_a_cluster_scoped_kind_only_by_grant(&repo, &lab);
}

fn developers_read_more_and_delete_less(lab: &Lab) {
    for (action, answer) in [
        ("create objectstores.platform.acme.example -n prod", "yes"),
        ("delete objectstores.platform.acme.example -n dev", "yes"),
        ("delete objectstores.platform.acme.example -n prod", "no"),
        ("list events -n prod", "yes"),
        ("get buckets.s3.aws.m.upbound.io -n prod", "yes"),
        ("create buckets.s3.aws.m.upbound.io -n prod", "no"),
        ("delete buckets.s3.aws.m.upbound.io -n dev", "no"),
        ("get secrets -n prod", "yes"),
        ("update secrets -n prod", "no"),
        ("get secrets -n crossplane-system", "no"),
        ("get secrets -n argocd", "no"),
        ("create providers.pkg.crossplane.io", "no"),
    ] {
        let run = lab.kubectl(&format!("auth can-i {action} --as=someone --as-group=team"));
        assert_eq!(run.stdout.trim(), answer, "{action}: {}", run.stderr);
    }
}

fn bucket(namespace: &str, config: &str) -> String {
    format!(
        "apiVersion: s3.aws.m.upbound.io/v1beta1\nkind: Bucket\nmetadata: {{name: stray, namespace: {namespace}}}\n\
         spec: {{forProvider: {{region: eu-west-1}}, {config}}}\n"
    )
}

fn a_resource_stays_in_its_account(repo: &Sandbox, lab: &Lab) {
    let named = |kind, name| format!("providerConfigRef: {{kind: {kind}, name: {name}}}");
    let shared = |name| named("ClusterProviderConfig", name);
    for (namespace, config, outcome) in [
        ("dev", String::new(), "created"),
        ("dev", shared("dev"), "created"),
        ("prod", shared("prod"), "created"),
        ("dev", shared("prod"), "belongs to another environment"),
        ("shop-dev", shared("prod"), "belongs to another environment"),
        ("prod", shared("dev"), "belongs to another environment"),
        ("prod", String::new(), "has an account of its own"),
        ("dev", named("ProviderConfig", "own"), "name a ClusterProviderConfig"),
    ] {
        let file = repo.home().join("bucket.yaml");
        std::fs::write(&file, bucket(namespace, &config)).unwrap();
        lab.kubectl(&format!("create --dry-run=server -f {}", file.display())).says(outcome);
    }
    let switch = r#"'{"spec": {"providerConfigRef": {"name": "default"}}}'"#;
    lab.kubectl(&format!(
        "patch -n prod buckets.s3.aws.m.upbound.io/logs --type=merge -p {switch}"
    ))
    .exits(1)
    .says("has an account of its own");

    repo.write("infrastructure/dev/stray.yaml", bucket("dev", &shared("prod")));
    repo.commit_all();
    repo.run("check").exits(1).says("environments.dev.providerConfigs");
    lab.publish();
    wait_for_refusal(lab, "infrastructure-dev", "belongs to another environment");
    repo.run("regenerate --set environments.dev.providerConfigs=[prod]").success();
    lab.resync().green().deleted_only(&[]);
}

fn the_default_project_permits_nothing(repo: &Sandbox, lab: &Lab) {
    let application = (repo.read("argocd/applications/shop-dev.yaml"))
        .replace("name: shop-dev", "name: by-hand")
        .replace("project: apps-dev", "project: default");
    let file = repo.home().join("application.yaml");
    std::fs::write(&file, application).unwrap();
    lab.kubectl(&format!("create -f {}", file.display())).success();
    let object = "-n argocd application/by-hand";
    lab.wait_until_says(object, ".status.conditions", "not permitted in project 'default'");
    lab.kubectl(&format!(
        r#"patch {object} --type=merge -p '{{"metadata": {{"finalizers": null}}}}'"#
    ))
    .success();
    lab.kubectl(&format!("delete {object}")).success();
}

fn an_app_gets_a_cluster_scoped_kind_only_by_grant(repo: &Sandbox, lab: &Lab) {
    repo.write(
        "apps/shop/foreign.yaml",
        "apiVersion: v1\nkind: Namespace\nmetadata: {name: prod}\n",
    );
    repo.write("apps/shop/binding.yaml", BINDING);
    repo.commit_all();
    repo.run("check").exits(1).says("environments.dev.clusterKinds");
    lab.publish();
    for kind in ["ClusterRoleBinding", "Namespace"] {
        wait_for_refusal(lab, "shop-dev", &format!("{kind} is not permitted in project"));
    }
    lab.kubectl("get clusterrolebinding/shop-admin").exits(1).says("NotFound");

    repo.git("rm apps/shop/foreign.yaml");
    repo.commit_all();
    let grant = "environments.dev.clusterKinds=[ClusterRoleBinding.rbac.authorization.k8s.io]";
    repo.run(&format!("regenerate --set {grant}")).success();
    lab.resync().green().deleted_only(&[]);
    lab.kubectl("get clusterrolebinding/shop-admin").success();
}

#[track_caller]
fn wait_for_refusal(lab: &Lab, application: &str, words: &str) {
    lab.wait_until_says(
        &format!("-n argocd application/{application}"),
        ".status.operationState",
        words,
    );
}
