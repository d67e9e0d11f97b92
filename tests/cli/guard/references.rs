//! Data that a resource, a Composition or Argo CD reads, and the settings of what holds data.

use super::*;

#[test]
fn a_config_map_counts_once_a_resource_reads_it() {
    let sandbox = Sandbox::init("--cloud terraform");
    let variables = "{apiVersion: v1, kind: ConfigMap, metadata: {name: vars, namespace: dev}, data: {v: before}}\n";
    let workspace = "apiVersion: tf.m.upbound.io/v1beta1\nkind: Workspace\nmetadata: {name: logs, namespace: dev}\n\
                     spec: {forProvider: {varFiles: [{configMapKeyRef: {name: other, key: v}}]}}\n";
    sandbox.write("infrastructure/dev/logs.yaml", workspace);
    change_template(&sandbox, "infrastructure/dev/vars.yaml", variables);
    assert_silent(&sandbox, "regenerate");
    sandbox.edit("infrastructure/dev/logs.yaml", "other", "vars");
    assert_warned(&sandbox, "regenerate", "while Workspace dev/logs may depend on it");
}

#[test]
fn any_composite_may_read_an_environment_config() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.run("add api store --cloud aws --group acme.example").success();
    let store = "apiVersion: acme.example/v1alpha1\nkind: Store\nmetadata: {name: logs, namespace: dev}\nspec: {}\n";
    sandbox.write("infrastructure/dev/logs.yaml", store);
    let config = "apiVersion: apiextensions.crossplane.io/v1beta1\nkind: EnvironmentConfig\n\
                  metadata: {name: account}\ndata: {region: before}\n";
    change_template(&sandbox, "apis/store/account.yaml", config);
    assert_warned(&sandbox, "regenerate", "while Store dev/logs may depend on it");
}

#[test]
fn a_clusters_secret_may_lead_its_apps_elsewhere() {
    let sandbox = Sandbox::init("");
    let secret = "apiVersion: v1\nkind: Secret\n\
                  metadata: {name: prod, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}\n\
                  stringData: {name: prod, server: 'https://before.example'}\n";
    change_template(&sandbox, "argocd/applications/cluster.yaml", secret);
    assert_warned(&sandbox, "regenerate", "tells Argo CD where a cluster is");
}

#[test]
fn only_its_operator_knows_what_a_databases_settings_do() {
    let sandbox = Sandbox::init("--set apps.db.kind=manifests");
    let search = "apiVersion: elasticsearch.k8s.elastic.co/v1\nkind: Elasticsearch\nmetadata: {name: db}\n\
                  spec: {nodeSets: [{name: before}]}\n";
    change_template(&sandbox, "apps/db/search.yaml", search);
    assert_warned(&sandbox, "regenerate", "would change spec.nodeSets");
}

#[test]
fn the_platforms_own_charts_may_be_given_any_object() {
    let sandbox = Sandbox::init("");
    let values = "crossplane:\n  extraObjects: [{apiVersion: v1, kind: PersistentVolumeClaim}]\n";
    sandbox.write("crossplane/values.yaml", values);
    sandbox.commit_all();
    let restore = "regenerate --restore crossplane/values.yaml";
    assert_warned(&sandbox, restore, "crossplane would get other values");
}
