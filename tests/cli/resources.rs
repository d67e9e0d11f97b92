//! `add resource` for any kind of a provider, for an API, and with `--field`.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{SPEC, Sandbox};

/// The first document of a file under `infrastructure/`.
#[track_caller]
fn manifest(sandbox: &Sandbox, stem: &str) -> Value {
    let text = sandbox.read(&format!("infrastructure/{stem}.yaml"));
    Value::deserialize(serde_yaml::Deserializer::from_str(&text).next().unwrap()).unwrap()
}

#[test]
fn a_kind_comes_with_its_service_and_with_what_the_platform_knows() {
    let sandbox = Sandbox::init("--cloud aws --set name=acme --set clouds.aws.region=eu-west-3");
    sandbox.run("add resource aws:sqs/queue jobs --connection-secret jobs").success();
    assert_eq!(sandbox.subject(), "Add the aws:sqs/Queue jobs to dev");
    let expected = "apiVersion: sqs.aws.m.upbound.io/v1beta1\nkind: Queue\n\
        metadata:\n  name: jobs\n  namespace: dev\n\
        spec:\n  forProvider:\n    region: eu-west-3\n    name: acme-dev-jobs\n  \
        providerConfigRef:\n    kind: ClusterProviderConfig\n    name: default\n  \
        writeConnectionSecretToRef:\n    name: jobs\n---\n";
    sandbox.assert_holds("infrastructure/dev/aws-sqs-queue-jobs.yaml", expected);
    sandbox.assert_holds("infrastructure/dev/aws-sqs-queue-jobs.yaml", "hook: PreSync");
    assert!(sandbox.exists("providers/aws/provider/provider-aws-sqs.yaml"));
    sandbox.run_idle("add resource aws:sqs/Queue jobs --connection-secret jobs", 0);
    sandbox.run("check --strict").success();
}

#[test]
fn two_environments_never_share_a_cloud_resource() {
    let sandbox = Sandbox::init("--cloud aws --env dev,prod --set name=acme");
    for environment in ["dev", "prod"] {
        let line = format!("add resource aws:sns/Topic news --env {environment}");
        sandbox.run(&line).success().says(&format!("is named acme-{environment}-news"));
    }
    let name = "metadata.annotations.crossplane.io/external-name";
    sandbox
        .run(&format!("add resource aws:sns/Topic old --env dev --field {name}=legacy"))
        .success();
    sandbox.assert_holds("infrastructure/dev/aws-sns-topic-old.yaml", "external-name: legacy\n");
    // The cloud makes this one's name.
    let subnet = "add resource aws:ec2/Subnet a --env dev";
    sandbox.run_idle(subnet, 3).says("name its VPC in `vpcIdRef`");
    sandbox.run(&format!("{subnet} --field vpcId=vpc-0a1b2c3d")).success();
    assert_eq!(manifest(&sandbox, "dev/aws-ec2-subnet-a")["metadata"]["annotations"], Value::Null);
}

#[test]
fn the_scope_the_pin_and_the_protection_decide_the_manifest() {
    let sandbox =
        Sandbox::init("--cloud aws --crossplane-version 1.20 --set environments.dev.protect=true");
    sandbox.run("add resource aws:s3/Bucket logs --connection-secret logs").success();
    let bucket = manifest(&sandbox, "dev/aws-s3-bucket-logs");
    assert_eq!(bucket["apiVersion"], "s3.aws.upbound.io/v1beta2");
    assert_eq!(bucket["metadata"]["name"], "dev-logs");
    assert_eq!(bucket["spec"]["deletionPolicy"], "Orphan");
    assert_eq!(
        bucket["spec"]["writeConnectionSecretToRef"],
        json!({"name": "logs", "namespace": "dev"})
    );
    sandbox
        .run_idle("add resource aws:s3/BucketAbac a", 2)
        .says("v1.23.0 has no")
        .says("it is in v2.6.0");
}

#[test]
fn values_are_typed_by_the_schema_and_text_stays_text() {
    let sandbox = Sandbox::init("--cloud aws");
    let fields = r#"--field delaySeconds=30 --field forProvider.fifoQueue=True --field spec.forProvider.name=007
        --field 'policy={"Version": 1.10}' --field 'tags={a: no, b: 1.10}' --field 'tags.acme.example/c= #x: '
        --field managementPolicies=Observe,Create --field metadata.labels.tier=1"#;
    sandbox.run(&format!("add resource aws:sqs/Queue jobs {fields}")).success();
    let queue = manifest(&sandbox, "dev/aws-sqs-queue-jobs");
    let expected = json!({
        "region": queue["spec"]["forProvider"]["region"], "name": "007", "delaySeconds": 30, "fifoQueue": true,
        "policy": r#"{"Version": 1.10}"#, "tags": {"a": "no", "b": "1.10", "acme.example/c": " #x: "},
    });
    assert_eq!(queue["spec"]["forProvider"], expected);
    assert_eq!(queue["spec"]["managementPolicies"], json!(["Observe", "Create"]));
    assert_eq!(queue["metadata"]["labels"], json!({"tier": "1"}));

    let fields = "--field 'attribute=[{name: 1, type: S}]' --field attribute[1].name=no \
        --field attribute[1].type=N --field ttl.enabled=true";
    sandbox.run(&format!("add resource aws:dynamodb/Table a {fields}")).success();
    let table = &manifest(&sandbox, "dev/aws-dynamodb-table-a")["spec"]["forProvider"];
    assert_eq!(
        table["attribute"],
        json!([{"name": "1", "type": "S"}, {"name": "no", "type": "N"}])
    );
    assert_eq!(table["ttl"], json!({"enabled": true}));
}

#[test]
fn a_slip_is_refused_with_what_was_meant() {
    let sandbox = Sandbox::init("--cloud aws");
    for (arguments, advice) in [
        ("aws:sqs/Queu a", "did you mean `aws:sqs/Queue`?"),
        ("aws:sqz/Queue a", "did you mean `sqs`?"),
        ("aws:Queue a", "aws:sqs/Queue"),
        ("aws:sqs a", "aws:sqs/QueuePolicy"),
        ("aws:ProviderConfig a", "names no kind"),
        ("asw:sqs/Queue a", "did you mean `aws`?"),
        ("gcp:pubsub/Topic a", "add cloud gcp"),
        ("aws:sqs/Queue a --cidr 10.0.0.0/16", "--field PATH=VALUE"),
        ("aws:sqs/Queue a --resource-group b", "--field PATH=VALUE"),
        ("aws:sqs/Queue a --field delaySeconds", "needs `=`"),
        ("aws:sqs/Queue a --field delaySecnods=1", "did you mean `delaySeconds`?"),
        ("aws:sqs/Queue a --field spec.forProvidr.name=a", "did you mean `forProvider`?"),
        ("aws:sqs/Queue a --field delaySeconds=1s", "takes a number"),
        ("aws:sqs/Queue a --field 'delaySeconds=${DELAY}'", "takes a number"),
        ("aws:sqs/Queue a --field fifoQueue=maybe", "true or false"),
        ("aws:sqs/Queue a --field name.first=a", "is text"),
        ("aws:sqs/Queue a --field 'tags={a: b, a: c}'", "each key once"),
        ("aws:sqs/Queue a --field managementPolicies=Observ", "did you mean `Observe`?"),
        ("aws:sqs/Queue a --field 'managementPolicies=$Observe'", "did you mean `Observe`?"),
        ("aws:sqs/Queue a --field 'metadata.labels.a=b c'", "not allowed"),
        ("aws:sqs/Queue a --field metadata.namespace=prod", "--env"),
        ("aws:sqs/Queue a --field region=", "region takes text"),
        ("aws:dynamodb/Table a --field attribute[1].name=a", "the next is [0]"),
        ("aws:dynamodb/Table a --field 'ttl={enabeld: true}'", "did you mean `enabled`?"),
    ] {
        sandbox.run_idle(&format!("add resource {arguments}"), 2).says(advice);
    }
}

#[test]
fn all_missing_fields_are_named_with_a_command_to_fill_in() {
    let sandbox = Sandbox::init("--cloud terraform");
    let offered = "add resource terraform:Workspace net -m 'A network' \
        --field 'module=<text>' --field 'source=<Remote|Inline|Flux>'";
    sandbox
        .run_idle("add resource terraform:Workspace net -m 'A network'", 2)
        .says("lacks 2 required fields")
        .says("source takes one of Remote, Inline")
        .says(&format!("planewright {offered}"));
    sandbox.run_idle(offered, 2).says("still to be filled in");
    let fields = "--field source=Inline --field 'module=locals {\n  a = 1\n}\n'";
    sandbox.run(&format!("add resource terraform:Workspace net {fields}")).success();
    let module = "    module: |\n      locals {\n        a = 1\n      }\n";
    sandbox.assert_holds("infrastructure/dev/terraform-workspace-net.yaml", module);
}

#[test]
fn the_offered_command_works_for_every_provider() {
    let sandbox = Sandbox::init("--cloud aws,gcp --set clouds.gcp.project=acme-dev");
    for kind in ["aws:iam/Role", "gcp:dns/ManagedZone", "helm:Release", "kubernetes:Object"] {
        sandbox.add_resource_with_any_values(&format!("{kind} a"));
    }
    sandbox.assert_holds(SPEC, "helm");
    sandbox.assert_holds("infrastructure/dev/kubernetes-object-a.yaml", "      kind: example\n");
    sandbox.assert_clean();
}

#[cfg(unix)]
#[test]
fn a_terminal_is_asked_until_the_answer_fits() {
    use crate::support::terminal::SECOND;
    let sandbox = Sandbox::init("--cloud terraform");
    let dialogue = [
        ("module (text)", "git::https://ci:Zx81kQp0vLm3@git.example/a.git\r"),
        ("is a secret", "locals {}\r"),
        ("Inline", SECOND),
    ];
    sandbox.on_terminal("add resource terraform:Workspace a").answer(&dialogue).finish().success();
    let workspace = manifest(&sandbox, "dev/terraform-workspace-a");
    assert_eq!(
        workspace["spec"]["forProvider"],
        json!({"module": "locals {}", "source": "Inline"})
    );
}

#[test]
fn a_credential_is_refused_and_not_shown() {
    const SECRET: &str = "Zx81kQp0vLm3";
    let sandbox = Sandbox::init("--cloud aws");
    for (field, advice) in [
        (format!("password={SECRET}"), "passwordSecretRef"),
        (format!("passwordSecretRef={SECRET}"), "takes a map"),
        (format!("tags.password={SECRET}"), "is a secret"),
        (format!("tags.url=https://ci:{SECRET}@db.example"), "is a secret"),
    ] {
        let line = format!("add resource aws:rds/Instance db --no-commit --field {field}");
        sandbox.run_idle(&line, 2).says(advice).never_says(SECRET);
    }
    let reference = "--field passwordSecretRef.name=db --field passwordSecretRef.key=password";
    sandbox.add_resource_with_any_values(&format!("aws:rds/Instance db {reference}"));
    let instance = manifest(&sandbox, "dev/aws-rds-instance-db");
    assert_eq!(
        instance["spec"]["forProvider"]["passwordSecretRef"],
        json!({"name": "db", "key": "password"})
    );
}

#[test]
fn on_azure_a_resource_gets_a_group() {
    let sandbox = Sandbox::init("--cloud azure --set crossplane.scope=cluster");
    sandbox.add_resource_with_any_values("azure:storage/Account files");
    let account = manifest(&sandbox, "dev/azure-storage-account-files");
    assert_eq!(account["spec"]["forProvider"]["resourceGroupNameRef"]["name"], "dev-files");
    assert_eq!(
        manifest(&sandbox, "dev/azure-resource-group-files")["metadata"]["name"],
        "dev-files"
    );
    let name = account["metadata"]["annotations"]["crossplane.io/external-name"].as_str().unwrap();
    assert!(name.len() <= 24 && name.chars().all(char::is_alphanumeric), "{name}");

    sandbox.run("add resource azure:network/RouteTable a --resource-group files").success();
    sandbox.run("add resource azure:network/RouteTable b --field resourceGroupName=old").success();
    for name in ["a", "b"] {
        assert!(!sandbox.exists(&format!("infrastructure/dev/azure-resource-group-{name}.yaml")));
    }
}

#[test]
fn a_resource_of_the_catalog_takes_fields() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox
        .run_idle("add resource aws-vpc main --field enableDnsSuport=true", 2)
        .says("enableDnsSupport");
    sandbox
        .run("add resource aws-vpc main --field tags.team=shop --field enableDnsHostnames=")
        .success();
    let vpc = &manifest(&sandbox, "dev/aws-vpc-main")["spec"]["forProvider"];
    assert_eq!(vpc["tags"]["team"], "shop");
    assert!(vpc["tags"]["Name"].is_string() && vpc["enableDnsHostnames"].is_null(), "{vpc}");
}

#[test]
fn an_api_is_used_as_its_definition_stands_now() {
    for scope in ["namespaced", "cluster"] {
        let sandbox = Sandbox::init(&format!("--cloud aws --set crossplane.scope={scope}"));
        sandbox.run("add api object-store --cloud aws --group acme.example").success();
        let spec = "            spec:\n";
        let required = format!("{spec}              required: [region]\n");
        sandbox.edit("apis/object-store/definition.yaml", spec, &required);
        sandbox.run_idle("add resource object-stor logs", 2).says("did you mean `object-store`?");
        sandbox.run_idle("add resource object-store logs", 2).says("region takes text");
        sandbox.run("add resource object-store logs --field region=eu-west-1").success();
        let expected = json!({
            "apiVersion": "acme.example/v1alpha1", "kind": "ObjectStore",
            "metadata": {"name": "logs", "namespace": "dev"}, "spec": {"region": "eu-west-1"},
        });
        assert_eq!(manifest(&sandbox, "dev/object-store-logs"), expected);
    }
}
