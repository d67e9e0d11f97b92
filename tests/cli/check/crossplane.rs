//! The rules about Crossplane and External Secrets.

use super::platform::{BUCKET, DEV, PROJECT, platform};
use crate::support::Sandbox;

const COMPOSITION: &str = "config/composition.yaml";
const CONFIG: &str = "config/aws.yaml";
const S3: &str = "providers/s3.yaml";
const SECRET: &str = "config/secret.yaml";
const STORE: &str = "infrastructure/dev/store.yaml";

#[test]
fn missing_provider() {
    let missing = || platform().without(S3);
    missing().finds(&format!("error missing-provider {BUCKET}:1"), "acme/provider-aws-s3:v2.6.0");
    missing()
        .append(
            "crossplane/values.yaml",
            "  provider: {packages: ['x.example/a/provider-aws-s3:v2']}\n",
        )
        .passes();
    let old = platform().edit(S3, "v2.6.0", "v1.23.0").without("providers/family.yaml");
    old.run("check").exits(1).says("provider-aws-s3 v1.23.0 has no namespaced kinds");
}

#[test]
fn the_group_of_crossplanes_examples_needs_no_provider() {
    let composite = "apiVersion: example.crossplane.io/v1\nkind: Shed\nmetadata: {name: shed}\n";
    platform().with("examples/shed.yaml", composite).passes();
}

#[test]
fn a_provider_under_a_name_of_its_own_may_be_the_missing_one() {
    let mirrored = platform().edit(S3, "acme/provider-aws-s3:", "acme/buckets:");
    mirrored.finds(&format!("warning missing-provider {BUCKET}:1"), "");
}

#[test]
fn without_any_provider_a_family_is_missing_once() {
    let queue = "infrastructure/dev/queue.yaml";
    platform()
        .without(S3)
        .without("providers/family.yaml")
        .copy(BUCKET, queue)
        .edit(queue, "s3.", "sqs.")
        .edit(queue, "Bucket", "Queue")
        .finds(&format!("warning missing-provider {CONFIG}:1"), "");
}

#[test]
fn a_configuration_may_bring_what_is_missing() {
    let packaged = platform().edit(S3, "kind: Provider", "kind: Configuration").edit(
        S3,
        "provider-aws-s3:",
        "base:",
    );
    packaged.finds(&format!("warning missing-provider {BUCKET}:1"), "");
}

#[test]
fn missing_runtime_config() {
    let naming = |name| platform().append(S3, &format!("  runtimeConfigRef: {{name: {name}}}\n"));
    let config = "apiVersion: pkg.crossplane.io/v1beta1\nkind: DeploymentRuntimeConfig\nmetadata: {name: irsa}\n";
    let place = format!("missing-runtime-config {S3}:{}", naming("").0.read(S3).lines().count());
    naming("default").passes();
    naming("irsa")
        .finds(&format!("warning {place}"), "")
        .with("providers/irsa.yaml", config)
        .passes();
    naming("isra")
        .with("providers/irsa.yaml", config)
        .finds(&format!("error {place}"), "mean `irsa`?");
}

#[test]
fn dropped_kind() {
    let (provider, resource) = ("providers/own.yaml", "config/own.yaml");
    for (package, api_version, kind, finding, words) in [
        (
            "azure-dbformysql:v2.7.0",
            "dbformysql.azure.upbound.io/v1beta2",
            "Server",
            Some(("error", 2)),
            "another kind",
        ),
        (
            "azure-dbformysql:v2.90.0",
            "dbformysql.azure.upbound.io/v1beta2",
            "Server",
            Some(("error", 2)),
            "at v1.13.0",
        ),
        (
            "azure-mixedreality:v2.3.0",
            "mixedreality.azure.upbound.io/v1beta1",
            "SpatialAnchorsAccount",
            Some(("warning", 2)),
            "may no longer",
        ),
        ("azure-dbformysql:v1.13.0", "dbformysql.azure.upbound.io/v1beta2", "Server", None, ""),
        (
            "azure-dbformysql:v2.7.0",
            "dbformysql.azure.upbound.io/v1beta2",
            "FlexibleServer",
            None,
            "",
        ),
        (
            "gcp-storage:v3.0.0",
            "storage.gcp.upbound.io/v1beta1",
            "Bucket",
            Some(("error", 1)),
            "v1beta1 of Bucket",
        ),
        ("gcp-storage:v3.0.0", "storage.gcp.upbound.io/v1beta2", "Bucket", None, ""),
        ("gcp-storage:v2.6.0", "storage.gcp.upbound.io/v1beta1", "Bucket", None, ""),
    ] {
        let project = if package.starts_with("gcp") { "projectID: acme, " } else { "" };
        let config_group = api_version.split_once('.').unwrap().1.replace("beta2", "beta1");
        let platform = platform()
            .copy(S3, provider)
            .edit(provider, "name: provider-aws-s3", "name: own")
            .edit(provider, "aws-s3:v2.6.0", package)
            .with(resource, format!(
                "apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: own}}\nspec: {{managementPolicies: [Observe], forProvider: {{}}}}\n---\n\
                 apiVersion: {config_group}\nkind: ProviderConfig\nmetadata: {{name: default}}\n\
                 spec: {{{project}credentials: {{source: None}}}}\n"
            ));
        match finding {
            Some((severity, line)) => {
                platform.finds(&format!("{severity} dropped-kind {resource}:{line}"), words)
            }
            None => platform.passes(),
        };
    }
}

#[test]
fn skipped_minor() {
    let repo = Sandbox::init("--crossplane-version 2.70.0");
    let raise = |from: &str, to: &str| repo.replace("crossplane/Chart.yaml", from, to);
    let warns = |from: &str| {
        repo.run("check --strict")
            .exits(1)
            .says(&format!("[skipped-minor]: Crossplane goes from {from}"));
    };
    let push = || repo.git("update-ref refs/remotes/origin/main HEAD");
    raise("2.70.0", "2.72.0");
    warns("2.70.0");
    repo.commit_all();
    push();
    warns("2.70.0");

    // Step by step, though the base in .planewright/ stays where it was.
    raise("2.72.0", "2.73.0");
    repo.run("check --strict").success();
    repo.commit_all();
    repo.run("check --strict").success();
    // Two steps in one push are one.
    raise("2.73.0", "2.74.0");
    repo.commit_all();
    warns("2.72.0");
    push();
    repo.run("check --strict").success();
}

#[test]
fn missing_provider_config() {
    let error = format!("error missing-provider-config {BUCKET}:8");
    platform().edit(BUCKET, "default", "defualt").finds(&error, "did you mean `default`?");
    platform()
        .edit(BUCKET, "kind: Cluster", "kind: ")
        .finds(&error, "`providerConfigRef.kind: ClusterProviderConfig`");
    platform()
        .edit(CONFIG, "aws.m.", "aws.")
        .edit(CONFIG, "kind: Cluster", "kind: ")
        .finds(&error, "its own group's");
    let namespaced = || {
        platform().edit(BUCKET, "kind: Cluster", "kind: ").edit(CONFIG, "kind: Cluster", "kind: ")
    };
    namespaced().finds(&error, "another namespace");
    namespaced().edit(CONFIG, "{name: default}", "{name: default, namespace: dev}").passes();
}

#[test]
fn missing_function() {
    let misspelt = platform().passes().edit(COMPOSITION, "auto-ready", "autoready");
    misspelt.finds(&format!("error missing-function {COMPOSITION}:8"), "`function-auto-ready`");
}

#[test]
fn missing_xrd() {
    let error = format!("error missing-xrd {COMPOSITION}:5");
    platform()
        .passes()
        .edit(COMPOSITION, "kind: Store", "kind: Stores")
        .finds(&error, "did you mean `Store`?");
    platform().edit(COMPOSITION, "example/v1", "example/v2").finds(&error, "no version `v2`");
}

#[test]
fn invalid_composite() {
    let finds = |new, line: usize, words| {
        platform()
            .edit(STORE, "size: 3", new)
            .finds(&format!("error invalid-composite {STORE}:{line}"), words)
    };
    finds("szie: 3", 5, "did you mean `size`?");
    finds("size: '3'", 5, "a whole number");
    finds("size: 11", 5, "the most is 10");
    finds("tier: hot", 4, "lacks `spec.size`");
    finds("size: 3\n  tier: colt", 6, "`cold`");
    platform().append(STORE, "  crossplane: {compositionRef: {name: store}}\n").passes();
    let expectation = "{apiVersion: acme.example/v1, kind: Store, spec: {(size > `1`): true}}";
    platform().with("tests/assert-store.yaml", expectation).passes();
}

#[test]
fn invalid_managed_resource() {
    let error = |line: usize| format!("error invalid-managed-resource {BUCKET}:{line}");
    platform().edit(BUCKET, "region", "regoin").finds(&error(7), "`region`");
    platform()
        .append(BUCKET, "  deletionPolicy: Orphan\n")
        .finds(&error(9), "`managementPolicies`");
    platform().edit(BUCKET, "kind: ClusterProviderConfig, ", "").finds(&error(8), "lacks");
    platform()
        .edit(BUCKET, "region: eu-west-1", "tags: {}")
        .finds(&error(6), "lacks `spec.forProvider.region`");
    platform()
        .edit(CONFIG, "source: Secret", "source: InjectedIdentity")
        .finds(&format!("error invalid-managed-resource {CONFIG}:6"), "choose from None, Secret");
    let of_another_provider = "apiVersion: kv.vault.m.upbound.io/v1alpha1\nkind: Secret\nmetadata: {name: a}\n\
                               spec: {forProvider: {}, deletionPolicy: Orphan}\n";
    platform()
        .with(BUCKET, of_another_provider)
        .run("check")
        .says("unknown field `spec.deletionPolicy`");
    platform().with(BUCKET, "{apiVersion: aws.demo.upbound.io/v1, kind: Net, metadata: {name: a}, spec: {parameters: {}}}")
        .run("check")
        .never_says("invalid-managed-resource");
}

#[test]
fn missing_secret_store() {
    let error = format!("error missing-secret-store {SECRET}:5");
    platform()
        .passes()
        .edit(SECRET, "kind: Cluster", "kind: ")
        .finds(&error, "`kind: ClusterSecretStore`");
    platform().edit(SECRET, "vault", "valut").finds(&error, "`vault`");
}

#[test]
fn unproduced_secret() {
    let error = format!("error unproduced-secret {SECRET}:6");
    platform().edit(SECRET, "aws-creds", "creds").finds(&error, "`crossplane-system/aws-creds`");
    platform().edit(SECRET, "{name: aws}", "{name: aws, namespace: other}").finds(&error, CONFIG);
    platform()
        .edit(SECRET, "Key: credentials", "Key: creds")
        .finds(&format!("error unproduced-secret {CONFIG}:7"), "no key");
    // Without an ExternalSecret for it, the Secret is made by hand.
    platform().without(SECRET).passes();
}

#[test]
fn provider_family() {
    platform()
        .edit(S3, "v2.6.0", "v2.5.0")
        .finds(&format!("warning provider-family {S3}:5"), "`v2.5.0` and `v2.6.0`");
    platform()
        .edit(S3, "/acme/", "/other/")
        .finds(&format!("error provider-family {S3}:5"), "one registry");
    let twin = || {
        platform().copy("providers/family.yaml", "providers/twin.yaml").edit(
            "providers/twin.yaml",
            "name: acme-",
            "name: ",
        )
    };
    twin().finds("error provider-family providers/twin.yaml:5", "installed already");
    twin().edit("providers/twin.yaml", "aws:v2.6.0", "gcp:v3.0.0").passes();
}

#[test]
fn early_kind() {
    let moved = "providers/config.yaml";
    let together = || platform().copy(CONFIG, moved).without(CONFIG);
    together().finds(&format!("error early-kind {moved}:2"), "the dry run of `providers`");
    let skip = "{name: default, annotations: {argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true}}";
    together().edit(moved, "{name: default}", skip).passes();
    platform()
        .edit(DEV, "\"4\"", "\"1\"")
        .finds(&format!("error early-kind {BUCKET}:2"), "earlier wave");
}

#[test]
fn a_kind_in_the_wave_of_its_crd_needs_endless_retries() {
    let racing = || platform().edit(DEV, "\"4\"", "\"3\"");
    racing().finds(&format!("warning early-kind {STORE}:2"), "the same wave");
    racing().append(DEV, "    retry: {limit: -1}\n").passes();
}

#[test]
fn a_supplier_that_is_late_for_several_applications_is_reported_once() {
    let twin = "argocd/apps/twin.yaml";
    platform()
        .edit(DEV, "\"4\"", "\"3\"")
        .copy(DEV, twin)
        .edit(twin, "name: dev", "name: twin")
        .edit(twin, "infrastructure/dev", "infrastructure/twin")
        .copy(STORE, "infrastructure/twin/store.yaml")
        .edit("infrastructure/twin/store.yaml", "photos", "films")
        .finds(&format!("warning early-kind {STORE}:2"), "the same wave");
}

#[test]
fn a_race_does_not_hide_a_failing_dry_run() {
    let moved = "infrastructure/dev/definition.yaml";
    platform()
        .edit(DEV, "\"4\"", "\"2\"")
        .edit(DEV, "project: team", "project: default")
        .copy("config/definition.yaml", moved)
        .without("config/definition.yaml")
        .finds(&format!("error early-kind {STORE}:2"), "the dry run of `dev`");
}

#[test]
fn crossplane_version() {
    let classic = || platform().edit(COMPOSITION, "mode: Pipeline", "mode: Resources");
    classic().finds(&format!("error crossplane-version {COMPOSITION}:6"), "`Resources` mode");
    let first = classic().edit("crossplane/Chart.yaml", "2.3.4", "1.20.1");
    let first =
        first.finds("error crossplane-version config/definition.yaml:1", "needs Crossplane 2");
    first
        .edit("config/definition.yaml", "io/v2", "io/v1")
        .append(PROJECT, "  clusterResourceWhitelist: [{group: '*', kind: '*'}]\n")
        .passes();
}

#[test]
fn label_tracking() {
    let settings = "argocd/install/argocd-cm.yaml";
    platform()
        .edit(settings, "Method: annotation", "Method: label")
        .finds(&format!("error label-tracking {settings}:5"), "prunes");
    let unset = || platform().edit(settings, "application.resourceTrackingMethod", "url");
    unset().passes();
    let kustomization = "argocd/install/kustomization.yaml";
    unset()
        .edit(kustomization, "v3.4.3", "v2.12.3")
        .finds(&format!("warning label-tracking {kustomization}:3"), "before 3.0");
}
