//! Which schema judges an object, and how far it is trusted.

use super::platform::{BUCKET, Platform, platform};

const OWN: &str = "config/own.yaml";
const S3: &str = "providers/s3.yaml";
const JOB: &str = "apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 0 3 * * 0
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: 'report:1.0.0'}]
";
const WIDGET: &str =
    "apiVersion: acme.example/v1\nkind: Widget\nmetadata: {name: a}\nspec: {sise: 1}\n";

fn crd(group: &str, kind: &str, version: &str) -> String {
    let plural = kind.to_lowercase() + "s";
    format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: {plural}.{group}}}, \
         spec: {{group: {group}, scope: Namespaced, names: {{kind: {kind}, plural: {plural}}}, versions: [{{name: {version}, \
         served: true, storage: true, schema: {{openAPIV3Schema: {{properties: {{spec: {{properties: {{size: {{type: integer}}}}}}}}}}}}}}]}}}}"
    )
}

fn with_job(old: &str, new: &str) -> Platform {
    platform().with(OWN, JOB).edit(OWN, old, new)
}

fn with_aws(version: &str) -> Platform {
    platform().edit(S3, "v2.6.0", version).edit("providers/family.yaml", "v2.6.0", version)
}

fn with_chart(platform: Platform, name: &str, version: &str) -> Platform {
    let dependency = format!(
        "  - {{name: {name}, repository: 'https://charts.example.com', version: {version}}}\n"
    );
    platform.append("crossplane/Chart.yaml", &dependency)
}

#[test]
fn kubernetes_own_kinds_are_validated() {
    let error = |line: usize| format!("error invalid-field {OWN}:{line}");
    platform().with(OWN, JOB).passes();
    with_job("* 0", "* 7").finds(&error(5), "`7` is no day of the week");
    with_job("restartPolicy: Never", "restartPolicy: never")
        .finds(&error(10), "did you mean `Never`?");
    with_job("restartPolicy: Never", "hostname: a").finds(&error(9), "`OnFailure` or `Never`");
    with_job("{name: report}", "{name: Report}").finds(&error(3), "lower-case");
    with_job("{name: report}", "{name: report, labels: {team: a b}}")
        .finds(&error(3), "`metadata.labels.team`");
    with_job("0 3 * * 0", "${SCHEDULE}").passes();
    // One mistake is one finding.
    with_job("image:", "args: [1], image:")
        .finds(&format!("error retyped-value {OWN}:11"), "quotes");
    platform()
        .with("scripts/job.yaml", JOB.replace("* 0", "* 7"))
        .finds("warning invalid-field scripts/job.yaml:5", "day of the week");
}

#[test]
fn a_composition_has_a_short_name_and_valid_inputs() {
    const COMPOSITION: &str = "config/composition.yaml";
    platform()
        .edit(COMPOSITION, "{name: store}", &format!("{{name: {}}}", "a".repeat(64)))
        .finds(&format!("error invalid-field {COMPOSITION}:3"), "the most is 63");
    let input =
        "input: {apiVersion: autoready.fn.crossplane.io/v1beta1, kind: Input, tll: 1m}, step:";
    platform()
        .edit(COMPOSITION, "step:", input)
        .finds(&format!("error invalid-field {COMPOSITION}:8"), "did you mean `ttl`?");
}

#[test]
fn a_patch_excuses_only_the_fields_that_it_names() {
    let patched = |job: String, field: &str| {
        let patch = format!("[{{op: add, path: /spec/{field}, value: '@daily'}}]");
        let kustomization = format!(
            "resources: [job.yaml]\npatches:\n  - target: {{kind: CronJob}}\n    patch: \"{patch}\"\n"
        );
        platform()
            .with("argocd/install/job/job.yaml", job)
            .with("argocd/install/job/kustomization.yaml", kustomization)
            .edit("argocd/install/kustomization.yaml", "patches:", "  - job\npatches:")
    };
    let without_schedule = || JOB.replace("  schedule: 0 3 * * 0\n", "");
    patched(without_schedule(), "schedule").passes();
    patched(JOB.replace("0 3 * * 0", "set by the overlay"), "schedule").passes();
    let error = |line: usize| format!("error invalid-field argocd/install/job/job.yaml:{line}");
    patched(without_schedule(), "timeZone").finds(&error(4), "lacks `spec.schedule`");
    patched(JOB.replace("image:", "imgae: a, image:"), "schedule")
        .finds(&error(11), "unknown field");
}

#[test]
fn a_field_is_judged_by_the_pinned_release() {
    let finding = |severity: &str| format!("{severity} invalid-managed-resource {BUCKET}:8");
    let novel =
        |version| with_aws(version).edit(BUCKET, "eu-west-1", "eu-west-1\n    quantumTier: 1");
    novel("v2.6.0").finds(&finding("error"), "`spec.forProvider.quantumTier`");
    novel("v2.90.0").finds(&finding("warning"), "the pinned provider-aws is newer than v2.");
    with_aws("v2.90.0")
        .edit(BUCKET, "eu-west-1", "eu-west-1\n    forceDestory: true")
        .finds(&finding("error"), "did you mean `forceDestroy`?");

    let zone = "apiVersion: route53.aws.upbound.io/v1beta1\nkind: Zone\nmetadata: {name: a}\n\
                spec:\n  forProvider: {name: acme.example, region: eu-west-1}\n";
    let report = |version: &str| {
        let provider = platform().edit(S3, "aws-s3:v2.6.0", &format!("aws-route53:{version}"));
        provider.with(OWN, zone).run("check")
    };
    report("v1.23.0").never_says("invalid-managed-resource");
    report("v2.90.0")
        .says("error[invalid-managed-resource]")
        .says("v1.23.0 accepts this, but the repository pins v2.90.0");
}

#[test]
fn unserved_api() {
    let error = |line: usize| format!("error unserved-api {OWN}:{line}");
    let removed = with_job("batch/v1", "batch/v1beta1")
        .finds(&error(1), "since 1.25\nrewrite it for `batch/v1`");
    removed.run("check --strict --kube-version 1.24").success();
    with_job("batch/v1", "apps/v1").finds(&error(1), "write `batch/v1`");
    with_job("CronJob", "Cronjob").finds(&error(2), "did you mean `CronJob`?");
    platform()
        .with(OWN, "apiVersion: pkg.crossplane.io/v1alpha1\nkind: DeploymentRuntimeConfig\nmetadata: {name: a}\n")
        .finds(&error(1), "rewrite it for `v1beta1`");
    let secrets = |version| with_chart(platform(), "external-secrets", version).run("check");
    secrets("0.12.1")
        .exits(1)
        .says("External Secrets 0.12.1 does not serve v1 of ClusterSecretStore");
    secrets("0.16.0").success();
    // Argo's other projects share Argo CD's group.
    platform()
        .with(OWN, "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}}")
        .passes();
}

#[test]
fn a_kind_without_a_schema_is_named_until_a_crd_gives_it_one() {
    let platform = platform().with(OWN, WIDGET).passes();
    platform.run("check").says("no schema is known of Widget in `acme.example`").says("--crds");
    let report = platform.run("check --output json").json();
    assert!(report["notChecked"].as_array().unwrap().iter().any(|it| it["reason"] == "schema"));

    let definition = crd("acme.example", "Widget", "v1");
    let list = format!("{{apiVersion: v1, kind: List, items: [{definition}]}}");
    let platform = platform.with("../crds/all.yaml", list);
    for path in ["../crds", "../crds/all.yaml"] {
        platform
            .run(&format!("check --crds {path}"))
            .exits(1)
            .says("did you mean `size`?")
            .never_says("no schema");
    }
    platform.run("check --crds nowhere").exits(2).says("cannot read nowhere");
    platform.run("check --crds providers").exits(2).says("providers has no CRD");
    platform
        .with("providers/crd.yaml", definition)
        .finds(&format!("error invalid-field {OWN}:4"), "did you mean `size`?")
        .edit(OWN, "/v1", "/v2")
        .finds(&format!("error unserved-api {OWN}:1"), "its CRD does not serve");
}

#[test]
fn the_repository_s_crd_counts_before_the_table() {
    let certificate =
        "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {size: 1}}";
    let platform = platform().with(OWN, certificate);
    platform.run("check").says("lacks `spec.issuerRef`");
    platform.with("providers/crd.yaml", crd("cert-manager.io", "Certificate", "v1")).passes();
}

#[test]
fn the_same_crds_give_the_same_table() {
    let platform = platform()
        .with("../crds/v1.0.0/widget.yaml", crd("acme.example", "Widget", "v1"))
        .with("../crds/v2.0.0/widget.yaml", crd("acme.example", "Widget", "v2"));
    let derive = |name: &str| {
        platform.0.run(&format!("derive-schemas ../crds {name}")).success().says("2 releases");
        std::fs::read(platform.0.path(name)).unwrap()
    };
    let table = derive("one.table");
    assert!(table.starts_with(br#"{"releases":["v1.0.0","v2.0.0"],"bundles":{"acme.example":"#));
    assert_eq!(table, derive("other.table"));
    platform.0.run("derive-schemas config a.table").exits(2).says("names no release");
}
