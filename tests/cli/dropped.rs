//! A provider is not raised past what the manifests use.

use crate::support::Sandbox;

const FILE: &str = "infrastructure/dev/used.yaml";
const ADDRESS: &str = "apiVersion: ec2.aws.upbound.io/v1beta1\nkind: EIP\nmetadata: {name: nat}\n\
    spec: {forProvider: {region: eu-west-1, vpc: true}}\n";

/// A platform on AWS's providers at 1, with a manifest committed.
fn on_aws_1(manifest: &str) -> Sandbox {
    let sandbox = Sandbox::init(
        "--cloud aws --set crossplane.scope=cluster --pin provider-aws=v1.23.0 \
         --set 'clouds.aws.services=[ec2]'",
    );
    sandbox.write(FILE, manifest);
    sandbox.commit_all();
    sandbox
}

#[test]
fn a_dropped_field_stops_every_way_of_raising_until_it_is_rewritten() {
    let sandbox = on_aws_1(ADDRESS);
    for line in [
        "upgrade aws --major",
        "upgrade aws --major --allow-delete --no-commit",
        "upgrade aws --major --dry-run",
        "regenerate --pin provider-aws=v2.3.0",
    ] {
        sandbox
            .run_idle(line, 3)
            .says(&format!("{FILE}: EIP nat would break: provider-aws v2."))
            .says("`spec.forProvider.vpc`")
            .says("--no-commit");
    }
    let refusal = sandbox.run_idle("upgrade aws --major --output json", 3).json();
    assert_eq!(refusal["hazards"][0]["file"], FILE);

    sandbox.replace(FILE, "vpc: true", "domain: vpc");
    sandbox.run_idle("upgrade aws --major", 3).says("uncommitted").says(FILE);
    sandbox.run("upgrade aws --major --no-commit").success();
    sandbox.assert_holds("providers/aws/provider/provider-aws-ec2.yaml", ":v2.");
}

#[test]
fn a_dropped_version_stops_with_those_that_are_left() {
    let sandbox = Sandbox::init(
        "--cloud gcp --set clouds.gcp.project=acme-dev --set crossplane.scope=cluster --pin provider-gcp=v2.6.0",
    );
    let bucket = "apiVersion: storage.gcp.upbound.io/v1beta1\nkind: Bucket\nmetadata: {name: logs}\n\
        spec: {forProvider: {location: EU}}\n";
    sandbox.write(FILE, bucket);
    sandbox.commit_all();
    sandbox
        .run_idle("upgrade gcp --major", 3)
        .says("no longer serves v1beta1 of Bucket")
        .says("v1beta2");
    sandbox.edit(FILE, "v1beta1", "v1beta2");
    sandbox.run("upgrade gcp --major").success().never_says("newer than planewright's schemas");
}

#[test]
fn a_compositions_bases_and_patches_count() {
    let composition = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: network}\n\
        spec:\n  compositeTypeRef: {apiVersion: acme.example/v1, kind: XNetwork}\n  pipeline:\n  \
        - step: resources\n    functionRef: {name: function-patch-and-transform}\n    input:\n      \
        patchSets: [{name: logs, patches: [{fromFieldPath: spec.group, toFieldPath: spec.forProvider.logGroupName}]}]\n      \
        resources:\n      \
        - {name: a, base: {apiVersion: ec2.aws.upbound.io/v1beta1, kind: EIP, spec: {forProvider: {vpc: true}}}}\n      \
        - name: b\n        base: {apiVersion: ec2.aws.upbound.io/v1beta2, kind: FlowLog, spec: {forProvider: {}}}\n        \
        patches: [{type: PatchSet, patchSetName: logs}]\n";
    on_aws_1(composition)
        .run_idle("upgrade aws --major", 3)
        .says("Composition network would break")
        .says("EIP has the unknown field `spec.forProvider.vpc`")
        .says("has no `spec.forProvider.logGroupName` in FlowLog, which a patch names")
        .never_says("lacks");
}

#[test]
fn what_is_not_synced_or_was_wrong_before_does_not_stop_it() {
    let sandbox = on_aws_1(&ADDRESS.replace("vpc:", "unheardOf:"));
    sandbox.write("notes/old.yaml", ADDRESS);
    sandbox.commit_all();
    let run = sandbox.run("regenerate --pin provider-aws=v2.6.0 --no-commit").success();
    run.says("notes/old.yaml: EIP nat may break").never_says("unheardOf");
}

#[test]
fn a_target_beyond_the_table_is_named_as_such() {
    let sandbox = Sandbox::init("--cloud aws --pin provider-aws=v2.1.0");
    let warning = "provider-aws v2.90.0 is newer than planewright's schemas";
    sandbox.run("upgrade --quiet --pin provider-aws=v2.90.0").success().says(warning);
    for version in ["v2.90.1", "v2.1.0"] {
        sandbox
            .run(&format!("upgrade --pin provider-aws={version}"))
            .success()
            .never_says("schemas");
    }
}

#[test]
fn a_dropped_service_is_refused_with_a_way_out() {
    let sandbox = on_aws_1("");
    sandbox.run("add service aws:opsworks").success();
    sandbox.run_idle("upgrade aws --major", 2).says("remove service aws:opsworks");
}
