//! A field that is not known to be harmless gets a warning, wherever a resource rests on it.

use super::*;

const PROVIDER: &str = "providers/aws/provider/provider-aws-s3.yaml";

fn irsa() -> String {
    format!("--set clouds.aws.auth=irsa --set clouds.aws.roleArn={ROLE}")
}

#[test]
fn a_provider_in_use_keeps_its_runtime_and_its_registry() {
    let restore = format!("regenerate --restore {PROVIDER}");
    for (old, new, field) in [
        ("name: provider-aws\n", "name: data\n", "spec.runtimeConfigRef.name"),
        ("xpkg.crossplane.io/", "mirror.example/", "spec.package.registry"),
    ] {
        let sandbox = Sandbox::init(&format!("--cloud aws {}", irsa()));
        sandbox.edit(PROVIDER, old, new);
        assert_silent(&sandbox, &restore);
        sandbox.run("add resource aws-bucket logs").success();
        assert_warned(&sandbox, &restore, &format!("would change {field}, while Bucket dev/logs"));
    }
}

#[test]
fn a_resource_rests_on_what_its_provider_and_its_config_name() {
    let pod = |spec| {
        format!("{{spec: {{deploymentTemplate: {{spec: {{template: {{spec: {spec}}}}}}}}}}}")
    };
    let runtime = |spec| patching("DeploymentRuntimeConfig", "*", &pod(spec));
    let sandbox = with_bucket(&irsa());
    assert_warned(&sandbox, &runtime("{hostNetwork: true}"), "hostNetwork, while Bucket dev/logs");
    assert_silent(&sandbox, &runtime("{nodeSelector: {pool: system}}"));
    let annotated = patching("ServiceAccount", "provider-aws", "{metadata: {annotations: {a: b}}}");
    assert_warned(&sandbox, &annotated, "annotations.a, while Bucket dev/logs");

    let sandbox = with_bucket("--set 'secrets={store: vault, url: \"https://vault.example\"}'");
    for (kind, spec, field) in [
        ("ExternalSecret", "{target: {deletionPolicy: Delete}}", "deletionPolicy"),
        ("ClusterSecretStore", "{controller: other}", "controller"),
    ] {
        let line = patching(kind, "*", &format!("{{spec: {spec}}}"));
        assert_warned(&sandbox, &line, &format!("{field}, while Bucket dev/logs"));
    }
}

#[test]
fn a_new_object_may_apply_to_what_is_running() {
    for manifest in [
        "apiVersion: pkg.crossplane.io/v1beta1\nkind: DeploymentRuntimeConfig\nmetadata: {name: default}\nspec: {}\n",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: keys, namespace: crossplane-system}\n",
    ] {
        let sandbox = with_bucket("--set clouds.aws.secretName=keys");
        sandbox.write("house/providers/aws/provider/own.yaml.j2", manifest);
        sandbox.commit_all();
        assert_warned(&sandbox, "regenerate --set templates=house", "is new in Git, while Bucket");
    }
}

#[test]
fn an_application_over_resources_keeps_how_it_syncs() {
    let sandbox = with_bucket("--set apps.web.kind=manifests");
    let options = |option| format!("{{spec: {{syncPolicy: {{syncOptions: [{option}]}}}}}}");
    let of = |name, patch: &str| patching("Application", name, patch);
    let replace = options("Replace=true");
    assert_warned(&sandbox, &of("infrastructure-dev", &replace), "syncOptions.Replace=true");
    assert_silent(&sandbox, &of("web-dev", &replace));
    assert_silent(&sandbox, &of("infrastructure-dev", &options("PruneLast=true")));
    assert_silent(&sandbox, &of("*", "{metadata: {labels: {team: a}}, spec: {info: []}}"));
}

#[test]
fn a_resource_may_gain_protection_but_not_lose_it() {
    const FILE: &str = "infrastructure/dev/own.yaml";
    for (rest, words) in [
        ("annotations: {argocd.argoproj.io/sync-options: Replace=true}}", Some("Replace=true")),
        ("annotations: {argocd.argoproj.io/sync-options: Prune=false}}", None),
    ] {
        let bucket = "apiVersion: s3.aws.m.upbound.io/v1beta1\nkind: Bucket\n\
                      spec: {forProvider: {region: a}}\nmetadata: {name: own, ";
        let sandbox = Sandbox::init("--cloud aws");
        let choice =
            format!("{bucket}{{% if 'before' < 'b' %}}{rest}{{% else %}} }}{{% endif %}}\n");
        change_template(&sandbox, FILE, &choice);
        match words {
            Some(words) => assert_warned(&sandbox, "regenerate", words),
            None => assert_silent(&sandbox, "regenerate"),
        }
        sandbox.run("regenerate").success();
        sandbox.edit(&format!("house/{FILE}.j2"), "after", "before");
        assert_warned(&sandbox, "regenerate", "Bucket dev/own would change metadata.annotations");
    }
}

#[test]
fn an_unknown_kind_and_a_namespace_with_resources_may_mean_anything() {
    for (manifest, words) in [
        (
            "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: a}, spec: {size: before}}",
            "would change spec.size",
        ),
        (
            "{apiVersion: v1, kind: Namespace, metadata: {name: dev, annotations: {account: before}}}",
            "would change metadata.annotations.account, while Bucket dev/logs",
        ),
    ] {
        let sandbox = with_bucket("");
        change_template(&sandbox, "providers/aws/provider/own.yaml", manifest);
        assert_warned(&sandbox, "regenerate", words);
    }
}

#[test]
fn argocd_keeps_how_it_tracks_and_what_it_excludes() {
    for (install, file) in [("kustomize", "argocd-cm-patch.yaml"), ("helm", "values.yaml")] {
        let file = format!("argocd/install/{file}");
        let restore = format!("regenerate --restore {file}");
        let sandbox = with_bucket(&format!("--set argocd.install={install}"));
        sandbox.edit(
            &file,
            "application.resourceTrackingMethod: annotation",
            "ui.bannercontent: Hi",
        );
        assert_warned(&sandbox, &restore, "application.resourceTrackingMethod)");
        sandbox.run(&restore).success();
        sandbox.edit(&file, "[ProviderConfigUsage]", "[ProviderConfigUsage, Bucket]");
        assert_warned(&sandbox, &restore, "resource.exclusions)");
    }
}
