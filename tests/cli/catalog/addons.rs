//! `add addon` and `remove addon`, and both forms of the spec's `addons`.

use crate::support::{SPEC, Sandbox, assert_same_files};

#[test]
fn adding_and_removing_an_addon_leaves_no_trace() {
    let sandbox = Sandbox::init("");
    let before = sandbox.files();
    sandbox.run("add addon traefik --param replicas=2 --param defaultClass=false").success();
    assert_eq!(sandbox.subject(), "Add the add-on traefik");
    sandbox.assert_holds(SPEC, "addons:\n  traefik:\n    replicas: 2\n    defaultClass: false\n");
    sandbox.assert_holds(
        "apps/traefik/values.yaml",
        "    isDefaultClass: false\n  deployment:\n    replicas: 2\n",
    );
    sandbox.assert_holds("argocd/applications/addons.yaml", "path: argocd/addons");
    sandbox.assert_holds("argocd/addons/traefik.yaml", "path: apps/traefik");
    sandbox.run("check --strict").success();
    sandbox.run_idle("add addon traefik", 0);

    sandbox.run("remove addon traefik").success().says("stays in the cluster");
    assert_same_files(&sandbox.files(), &before, "after adding and removing");
}

#[test]
fn a_repository_without_the_key_keeps_its_parent() {
    let sandbox = Sandbox::copy_of("tests/fixtures/released/0.1.0/aws");
    sandbox.run("add addon cert-manager").success();
    assert!(sandbox.exists("argocd/expose-bootstrap/cert-manager.yaml"));
    assert!(!sandbox.exists("argocd/addons") && !sandbox.read(SPEC).contains("addonsParent"));
}

#[test]
fn the_list_stays_a_list_until_it_needs_a_parameter() {
    let sandbox = Sandbox::init("--set addons=[traefik]");
    sandbox.run("add addon cert-manager").success();
    sandbox.assert_holds(SPEC, "addons: [traefik, cert-manager]");
    sandbox.run("remove addon traefik").success();
    sandbox.assert_holds(SPEC, "addons: [cert-manager]");
    sandbox.run("add addon traefik --param replicas=3").success();
    let spec: serde_json::Value = serde_yaml::from_str(&sandbox.read(SPEC)).unwrap();
    assert_eq!(spec["addons"], serde_json::json!({"cert-manager": {}, "traefik": {"replicas": 3}}));
}

#[test]
fn a_list_with_comments_is_not_rewritten() {
    let sandbox = Sandbox::init("--set addons=[traefik]");
    sandbox.edit(SPEC, "addons: [traefik]", "addons:\n  # For the office.\n  - traefik");
    sandbox.run_idle("regenerate --set addons.traefik.replicas=2", 2).says("lose its comments");
}

#[test]
fn a_new_argument_is_merged_with_the_users_values() {
    let sandbox = Sandbox::init("--set addons=[cert-manager]");
    let values = "apps/cert-manager/values.yaml";
    sandbox.edit(values, "  crds:", "  priorityClassName: high\n  crds:");
    sandbox.run("add addon cert-manager --param replicas=2").success();
    assert_eq!(sandbox.subject(), "Change the add-on cert-manager");
    sandbox.assert_holds(values, "priorityClassName: high");
    sandbox.assert_holds(values, "replicaCount: 2");
}

#[test]
fn external_secrets_stays_where_it_is_when_a_store_comes() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.run("add addon external-secrets").success();
    let application = "argocd/crossplane-bootstrap/external-secrets.yaml";
    let before = sandbox.read(application);
    assert!(!sandbox.exists("argocd/applications/addons.yaml"));
    sandbox.run("regenerate --set secrets.store=aws-secrets-manager").success();
    assert_eq!(sandbox.read(application), before);
}

#[test]
fn a_wrong_name_or_argument_is_refused_at_its_place() {
    let sandbox = Sandbox::init("");
    for (line, place, cause) in [
        ("add addon trafik", "NAME", "did you mean `traefik`?"),
        ("add addon traefik --param replica=2", "--param replica", "did you mean `replicas`?"),
        ("add addon traefik --param replicas=0", "--param replicas", "whole number of at least 1"),
        ("add addon traefik --param defaultClass=no", "--param defaultClass", "true nor false"),
        ("add addon traefik --param replicas", "--param", "NAME=VALUE"),
        ("regenerate --set addons.traefik.replicas=[1]", "--set", "a single value"),
        ("remove addon traefik", "no add-on `traefik`", "none to choose from"),
    ] {
        sandbox.run_idle(line, 2).says(place).says(cause);
    }
    let (spec, lines) = (sandbox.read(SPEC), sandbox.read(SPEC).lines().count());
    for (addons, line, cause) in [
        ("addons:\n- traefik\n- kyverna\n", 3, "no add-on `kyverna`"),
        ("addons:\n  traefik:\n    replicas: two\n", 3, "not a whole number"),
        ("addons:\n  traefik: [2]\n", 2, "has to be a map"),
        ("addons: traefik\n", 1, "a list, as in `[traefik]`"),
    ] {
        sandbox.write(SPEC, format!("{spec}{addons}"));
        sandbox.run_idle("regenerate", 2).says(&format!("{SPEC}:{}:", lines + line)).says(cause);
    }
}
