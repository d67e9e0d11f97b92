//! The limits that a new repository has, and an older one can take.

use crate::support::{SPEC, Sandbox};

const RELEASED: &str = "tests/fixtures/released/0.1.0/api";
const PROJECT: &str = "argocd/applications/project-apps-dev.yaml";
const POLICY: &str = "admission-policies/aws-accounts.yaml";
const SSO: &str = "--set 'argocd.expose={kind: ingress, host: argocd.acme.example}' \
    --set 'argocd.sso={kind: oidc, issuer: \"https://id.acme.example\", clientId: argocd}'";

#[test]
fn an_older_repository_keeps_what_it_has_until_improve() {
    let sandbox = Sandbox::copy_of(RELEASED);
    sandbox.run(&format!("regenerate {SSO}")).success();
    sandbox.run("status").never_says("restrict-admin");
    sandbox.run("regenerate --set argocd.sso.adminGroups=[platform]").success();
    let marks = [
        (PROJECT, "name: \"*-dev\""),
        ("argocd/applications/project-default.yaml", "sourceRepos: []"),
        ("argocd/install/argocd-cm-patch.yaml", "admin.enabled: \"false\""),
        (POLICY, "\"prod\": [\"prod\"]"),
        ("environments/prod/developers.yaml", "update, patch]"),
    ];
    let names = ["apps", "default", "admin", "accounts", "developers"];
    for (name, (file, mark)) in names.into_iter().zip(marks) {
        let (name, has_it) = (format!("restrict-{name}"), || {
            sandbox.exists(file) && sandbox.read(file).contains(mark)
        });
        assert!(!has_it(), "{name}");
        sandbox.run("status").says(&name);
        sandbox.run(&format!("improve {name}")).success();
        assert!(has_it(), "{name}");
        sandbox.run("status").never_says(&name);
    }
    sandbox.run_idle("improve --all", 0);
}

#[test]
fn a_key_that_says_false_is_kept_and_not_offered() {
    let sandbox = Sandbox::init("--cloud aws --set leastPrivilege.accounts=false");
    sandbox.assert_holds(SPEC, "apps: true");
    sandbox.run_idle("improve --all", 0);
    assert!(!sandbox.exists(POLICY));
    sandbox.run("improve restrict-accounts").success();
    assert!(sandbox.exists(POLICY));
}

#[test]
fn a_restriction_that_would_break_a_sync_stops_and_says_where() {
    let sandbox = Sandbox::copy_of(RELEASED);
    sandbox.run("add app shop --kind manifests").success();
    let role =
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: shop}\n";
    sandbox.write("apps/shop/role.yaml", role);
    sandbox.replace(
        "argocd/applications/podinfo-dev.yaml",
        "project: apps-dev",
        "project: default",
    );
    sandbox.commit_all();
    sandbox.run("status").never_says("restrict-default");
    sandbox.run_idle("improve restrict-default", 3).says("podinfo-dev");
    sandbox.run_idle("improve restrict-apps", 3).says("apps/shop/role.yaml");

    let grant = |environment| {
        format!(
            "--set environments.{environment}.clusterKinds=[ClusterRole.rbac.authorization.k8s.io]"
        )
    };
    let line = format!("improve restrict-apps {} {}", grant("dev"), grant("prod"));
    sandbox.run(&line).success().says("cannot see inside charts");
}

#[test]
fn check_names_the_key_that_grants_a_kind() {
    let sandbox = Sandbox::init("--set apps.shop.kind=manifests");
    let namespace = |name| format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: {name}}}\n");
    sandbox.write("apps/shop/namespace.yaml", namespace("shop-dev"));
    sandbox.run("check --strict").success();
    sandbox.write("apps/shop/namespace.yaml", namespace("crossplane-system"));
    sandbox.run("check").exits(1).says("list `Namespace` under environments.dev.clusterKinds");
}

#[test]
fn what_would_defeat_a_limit_is_refused_or_named() {
    let sandbox = Sandbox::init("--cloud aws --set environments.dev.developers=[team]");
    for (setting, words) in [
        ("clouds.aws.secretNamespace=dev", "could read a cloud account's Secret"),
        ("environments.dev.clusterKinds=[clusterroles]", "as in `ClusterRole.rbac"),
        ("environments.dev.clusterKinds=[ClusterRole]", "needs its API group"),
        ("environments.dev.providerConfigs=[prdo]", "there is no environment `prdo`"),
    ] {
        sandbox.run_idle(&format!("regenerate --set {setting}"), 2).says(words);
    }
    sandbox.run(&format!("regenerate {SSO}")).success().says("nobody is an administrator");
}
