//! The rules about what Compositions make, and about how managed resources refer to each other.

use serde_json::{Value, json};

use super::platform::{BUCKET, Platform, platform};
use crate::support::{Sandbox, URL, files_in, project_path};

const COMPOSITION: &str = "config/composition.yaml";
const STORE: &str = "infrastructure/dev/store.yaml";
const READY: &str = "    - {step: ready, functionRef: {name: function-auto-ready}}\n";

/// It starts at line 8 of the Composition.
const PATCHES: &str = "    - step: resources
      functionRef: {name: function-auto-ready}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: data
            base:
              apiVersion: s3.aws.m.upbound.io/v1beta1
              kind: Bucket
              metadata: {labels: {role: data}}
              spec:
                forProvider: {region: eu-west-1}
            patches:
              - fromFieldPath: metadata.name
                toFieldPath: spec.forProvider.tags.name
          - name: block
            base:
              apiVersion: s3.aws.m.upbound.io/v1beta1
              kind: BucketPublicAccessBlock
              spec:
                forProvider:
                  region: eu-west-1
                  bucketSelector: {matchControllerRef: true, matchLabels: {role: data}}
";

const TEMPLATE: &str = r#"    - step: resources
      functionRef: {name: function-auto-ready}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- range list "data" "logs" }}
            ---
            apiVersion: s3.aws.m.upbound.io/v1beta1
            kind: Bucket
            metadata:
              annotations:
                {{ setResourceNameAnnotation . }}
            spec:
              forProvider:
                region: eu-west-1
                forceDestroy: {{ gt $.observed.composite.resource.spec.size 5 }}
            {{- end }}
"#;

/// The platform with this step in its Composition, in which `old` has become `new`.
fn composing(step: &str, old: &str, new: &str) -> Platform {
    assert!(step.contains(old), "{old}");
    platform().edit(COMPOSITION, READY, &step.replacen(old, new, 1))
}

fn at(finding: &str, line: usize) -> String {
    format!("{finding} {COMPOSITION}:{line}")
}

fn blind_spots(platform: &Platform) -> Vec<String> {
    let report = platform.run("check --output json").json();
    let spots =
        report["notChecked"].as_array().unwrap().iter().filter(|it| it["reason"] == "composition");
    spots.map(|it| it["cause"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn broken_composition() {
    composing(PATCHES, "", "").passes();
    composing(TEMPLATE, "", "").passes();
    let mapped = composing(PATCHES, "tags.name\n", "tags.name\n                transforms: [{type: map, map: {photo: a}}]\n")
        .finds(&at("error broken-composition", 24), "fails for Store `dev/photos` in infrastructure/dev/store.yaml: the map has no key `photos`");
    mapped.run("render --composed").exits(1).says("the map has no key `photos`");
    mapped.run("render").success();
    mapped.without(STORE).passes();

    composing(TEMPLATE, "gt $", "greater $")
        .without(STORE)
        .finds(&at("error broken-composition", 26), "does not parse");
    composing(TEMPLATE, "eu-west-1", "{{ $.observed.composite.resource.spec.place }}")
        .finds(&at("warning broken-composition", 25), "<no value>");
    composing(TEMPLATE, "s3.aws.m.", "s3.aws.")
        .finds(&at("error broken-composition", 18), "cluster-scoped");
}

#[test]
fn missing_composition() {
    let choosing = |how: &str| platform().append(STORE, &format!("  crossplane: {how}\n"));
    choosing("{compositionRef: {name: store}}").passes();
    let finding = format!("error missing-composition {STORE}:6");
    choosing("{compositionRef: {name: stores}}").finds(&finding, "did you mean `store`?");
    choosing("{compositionSelector: {matchLabels: {cloud: aws}}}")
        .finds(&finding, "has the labels `{cloud: aws}`")
        .edit(COMPOSITION, "{name: store}", "{name: store, labels: {cloud: aws}}")
        .passes();
    platform()
        .without(COMPOSITION)
        .finds(&format!("warning missing-composition {STORE}:2"), "is for Store");
}

#[test]
fn duplicate_resource_name() {
    composing(TEMPLATE, "\"logs\"", "\"data\"")
        .finds(&at("error duplicate-resource-name", 22), "`data`");
    let twice = composing(PATCHES, "name: block", "name: data").without(STORE);
    twice.run("check").exits(1).says("error[duplicate-resource-name]").says("composition.yaml:24");
}

#[test]
fn invalid_patch() {
    composing(PATCHES, "tags.name", "tag.name")
        .finds(&at("error invalid-patch", 23), "did you mean `spec.forProvider.tags`?");
    composing(PATCHES, "metadata.name", "spec.sise")
        .finds(&at("warning invalid-patch", 22), "did you mean `spec.size`?");
    composing(PATCHES, "metadata.name", "spec.size")
        .finds(&at("error invalid-patch", 23), "copies a whole number");
    composing(PATCHES, "tags.name", "tags.acme.example/name")
        .finds(&at("error invalid-patch", 23), "in brackets");
}

#[test]
fn invalid_composed_resource() {
    let rule = "error invalid-composed-resource";
    composing(PATCHES, "{region: eu-west-1}", "{region: eu-west-1, forceDestory: true}")
        .finds(&at(rule, 20), "did you mean `forceDestroy`?");
    composing(TEMPLATE, "forceDestroy", "forceDestory")
        .finds(&at(rule, 26), "did you mean `forceDestroy`?");
    let without_region = || composing(PATCHES, "{region: eu-west-1}", "{}");
    without_region()
        .finds(&at(rule, 20), "the composed Bucket `data` lacks `spec.forProvider.region`");
    without_region().without(STORE).finds(&at(rule, 20), "lacks");
}

#[test]
fn a_field_that_the_cluster_may_supply_is_not_missing() {
    let waiting = "{{- with $.observed.resources }}\n                region: eu-west-1\n                {{- end }}";
    let platform = composing(TEMPLATE, "region: eu-west-1", waiting).passes();
    assert_eq!(blind_spots(&platform), ["Composition `store` reads the state of the cluster"]);

    let custom = "    - {step: regions, functionRef: {name: function-regions}}\n";
    let function = "apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: function-regions}\n\
        spec: {package: 'x.example/acme/function-regions:v1.0.0'}\n";
    let platform = composing(PATCHES, "{region: eu-west-1}", "{}")
        .append(COMPOSITION, custom)
        .with("providers/regions.yaml", function)
        .passes();
    assert_eq!(
        blind_spots(&platform),
        ["Composition `store` calls the Function `function-regions`, which is not run"]
    );
}

#[test]
fn unresolved_reference() {
    let rule = "error unresolved-reference";
    composing(PATCHES, "{role: data}}\n", "{role: date}}\n")
        .finds(&at(rule, 31), "selects a Bucket with `role: data`");
    let selector = "bucketSelector: {matchControllerRef: true, matchLabels: {role: data}}";
    composing(PATCHES, selector, "blockPublicAcls: true").finds(&at(rule, 29), "has no `bucket`");

    let block = "infrastructure/dev/block.yaml";
    let referring = |how: &str| {
        let manifest = format!(
            "apiVersion: s3.aws.m.upbound.io/v1beta1\nkind: BucketPublicAccessBlock\nmetadata: {{name: logs}}\n\
             spec:\n  forProvider:\n    region: eu-west-1\n    {how}\n"
        );
        platform().with(block, manifest)
    };
    let finding = format!("{rule} {block}:7");
    referring("bucketRef: {name: logs}").passes();
    referring("bucketRef: {name: log}")
        .finds(&finding, "did you mean `logs`?")
        .without(BUCKET)
        .passes();
    referring("bucketRef: {name: log, policy: {resolution: Optional}}").passes();
    referring("bucketSelector: {matchControllerRef: true}").finds(&finding, "has none");
    referring("bucketSelector: {matchLabels: {role: logs}}")
        .finds(&finding, "the repository has none")
        .edit(BUCKET, "name: logs", "name: logs\n  labels: {role: logs}")
        .passes();
}

#[test]
fn shared_cloud_resource() {
    let second = "infrastructure/dev/second.yaml";
    let twin =
        |metadata: &str| platform().copy(BUCKET, second).edit(second, "name: logs", metadata);
    let named = || twin("name: audit\n  annotations: {crossplane.io/external-name: logs}");
    named()
        .finds(&format!("error shared-cloud-resource {second}:5"), "are both `logs` in the cloud");
    named().append(second, "  managementPolicies: [Observe]\n").passes();
    named().edit(second, "eu-west-1", "us-east-1").passes();
    twin("name: audit").passes();

    let fixed = "{labels: {role: data}, annotations: {crossplane.io/external-name: acme-data}}";
    composing(PATCHES, "{labels: {role: data}}", fixed)
        .passes()
        .copy(STORE, second)
        .edit(second, "photos", "videos")
        .finds(&at("error shared-cloud-resource", 18), "of Store `dev/videos`");
}

#[test]
fn a_composite_in_another_group_than_its_xrd_has_none() {
    let moved = || platform().edit(STORE, "acme.example", "other.example");
    moved().finds(&format!("warning missing-xrd {STORE}:1"), "has the group `acme.example`");
    moved().edit(STORE, "size", "shelves").passes();
}

#[test]
fn a_family_does_not_serve_the_older_providers_groups() {
    let config = "apiVersion: aws.crossplane.io/v1beta1\nkind: ProviderConfig\nmetadata: {name: old}\n\
        spec: {credentials: {source: InjectedIdentity}}\n";
    platform()
        .with("config/old.yaml", config)
        .finds("error missing-provider config/old.yaml:1", "end in `aws.upbound.io`");
}

fn composed(repo: &Sandbox) -> Vec<Value> {
    let report =
        repo.run(&format!("render --composed --output json --repo-url {URL}")).success().json();
    let applications = report["applications"].as_array().unwrap().iter();
    applications.flat_map(|it| it["composed"].as_array().unwrap().clone()).collect()
}

/// The conformance suite shows that the real functions compose what `composed.yaml` has.
#[test]
fn the_fixtures_compose_what_the_real_functions_do() {
    let repo = Sandbox::new();
    for (path, content) in files_in(&project_path("tests/fixtures/compositions")) {
        repo.write(&format!("fixtures/{path}"), content);
    }
    let text = repo.run(&format!("render --composed --repo-url {URL}")).success().stdout;
    let actual: String =
        text.split_inclusive("---\n").filter(|it| it.contains("# Composite: ")).collect();
    let path = project_path("tests/fixtures/composed.yaml");
    if crate::support::is_updating() {
        std::fs::write(&path, &actual).unwrap();
    }
    assert_eq!(actual, std::fs::read_to_string(path).unwrap());

    let nested = composed(&repo).into_iter().find(|it| it["name"] == "zone-c").unwrap();
    let identity = ["composite", "within", "composition"].map(|key| nested[key].clone());
    assert_eq!(identity, [json!("Sample default/outer"), json!(["inner"]), json!("templates")]);
}

#[test]
fn every_api_of_the_catalog_composes_in_its_environment() {
    let module = "--module git::https://git.acme.example/modules.git//network";
    for flags in ["", "--crossplane-version 1.x"] {
        let clouds = "--cloud aws,azure,gcp,terraform --set clouds.gcp.project=acme-dev";
        let repo = Sandbox::init(&format!("{clouds} {flags}"));
        for (name, flags) in [
            ("store", "aws"),
            ("blob", "azure"),
            ("archive", "gcp"),
            ("network", &format!("terraform {module}")),
        ] {
            repo.run(&format!("add api {name} --group acme.example --cloud {flags}")).success();
            repo.write(
                &format!("infrastructure/dev/{name}.yaml"),
                repo.read(&format!("apis/{name}/example.yaml")),
            );
            repo.commit_all();
        }
        repo.run("check --strict").success();
        let composed = composed(&repo);
        let kinds =
            Vec::from_iter(composed.iter().map(|it| it["manifest"]["kind"].as_str().unwrap()));
        assert_eq!(
            kinds,
            [
                "Bucket",
                "ResourceGroup",
                "Account",
                "Workspace",
                "Bucket",
                "BucketPublicAccessBlock"
            ]
        );
        let bucket = &composed[4]["manifest"];
        assert_eq!(bucket["spec"]["forProvider"]["region"], "eu-central-1");
        let name =
            bucket["metadata"]["annotations"]["crossplane.io/external-name"].as_str().unwrap();
        assert!(name.starts_with("platform-dev-example-"), "{name}");
    }
}
