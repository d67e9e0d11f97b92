//! Consequences that the lab's stand-ins cannot show, and edits that must not count as harm.

use super::{BUCKET, SETTINGS, application, plan, repository};
use crate::support::edits::entries;
use crate::support::{Sandbox, URL};

/// The cloud's entries, and all their reasons, after one text in a manifest gives way to another.
fn after_edit(manifest: &str, old: &str, new: &str) -> (Vec<String>, String) {
    let sandbox = repository(&[("prod/it.yaml", manifest)]);
    sandbox.replace("prod/it.yaml", old, new);
    let plan = sandbox.run("plan --output json").json();
    (entries(&plan, "cloud"), plan["cloud"].to_string())
}

fn resource(kind: &str, group: &str, settings: &str) -> String {
    format!(
        "{{apiVersion: {group}/v1beta1, kind: {kind}, metadata: {{name: it}}, spec: {{forProvider: {{{settings}}}}}}}\n"
    )
}

#[test]
fn an_edit_is_stuck_stranded_or_made_in_place() {
    #[rustfmt::skip]
    let cases = [
        ("TaskDefinition ecs.aws", r#"containerDefinitions: '[{"image": "a:1"}]'"#, "a:1", "a:2", "stuck", "`containerDefinitions`"),
        ("TaskDefinition ecs.aws", r#"containerDefinitions: '[{"image": "a"}]'"#, ": \"a", ":\"a", "update", ""),
        ("Instance rds.aws", "engine: postgres", "engine:", "storageEncrypted: true, engine:", "stuck", "`storageEncrypted`"),
        ("Instance rds.aws", "engine: postgres", "engine:", "storageEncrypted: false, engine:", "update", ""),
        ("Instance rds.aws", "engine: postgres", "engine:", "dbName: shop, engine:", "update", "may get stuck"),
        ("NodeGroup eks.aws", "subnetIds: [a, b]", "a, b", "b, a", "update", ""),
        ("NodeGroup eks.aws", "subnetIds: [a, b]", "a, b", "a, b, c", "stuck", "`subnetIds`"),
        ("NodeGroup eks.aws", "clusterName: one", "one", "two", "strand", "`clusterName`"),
        ("Subnet ec2.aws", "vpcIdRef: {name: one}", "one", "two", "update", "not resolved again"),
        ("App amplify.aws", "name: one", "one", "two", "update", "is not known"),
        ("Account storage.azure", "location: westeurope", "westeurope", "West Europe", "update", ""),
        ("Account storage.azure", "location: westeurope", "westeurope", "eastus", "stuck", "`location`"),
        ("Account storage.azure", "resourceGroupName: one", "one", "two", "strand", "`resourceGroupName`"),
        ("Factory datafactory.azure", "location: westeurope", "westeurope", "eastus", "stuck", "`location`"),
        ("Bucket storage.gcp", "location: EU", "EU", "US", "stuck", "`location`"),
        ("Cluster container.gcp", "location: europe-west1", "west1", "west4", "strand", "`location`"),
        ("Topic pubsub.gcp", "project: one", "one", "two", "strand", "`project`"),
        ("Workspace tf", r#"source: Inline, module: 'resource "aws_vpc" "a" {}'"#, "\"a\"", "\"b\"", "delete", "`aws_vpc.a`"),
    ];
    for (type_name, settings, old, new, action, says) in cases {
        let (kind, service) = type_name.split_once(' ').unwrap();
        let (cloud, reasons) =
            after_edit(&resource(kind, &format!("{service}.m.upbound.io"), settings), old, new);
        assert_eq!(cloud, [format!("{action} {kind} prod/it")], "{settings}: {new}");
        assert!(reasons.contains(says), "{reasons}");
    }
}

#[test]
fn the_api_server_refuses_some_edits() {
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: it}, spec: {resources: {requests: {storage: 2Gi}}}}";
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: it}, spec: {template: {spec: {containers: [{name: a, image: one}]}}}}";
    let cron_job = "{apiVersion: batch/v1, kind: CronJob, metadata: {name: it}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: one}]}}}}}}";
    let hook = job.replace("name: it", "name: it, annotations: {helm.sh/hook: pre-upgrade}");
    let frozen = format!("{}immutable: true\n", SETTINGS.replace("settings", "it"));
    for (manifest, old, new, is_stuck) in [
        (claim, "2Gi", "1Gi", true),
        (claim, "2Gi", "3000Mi", false),
        (job, "one", "two", true),
        (cron_job, "one", "two", false),
        (&hook, "one", "two", false),
        (&frozen, "red", "blue", true),
    ] {
        let (cloud, _) = after_edit(manifest, old, new);
        assert_eq!(cloud.iter().any(|it| it.starts_with("stuck ")), is_stuck, "{manifest}");
    }
}

#[test]
fn the_object_inside_an_object_is_stranded_by_a_new_name() {
    let inner = "manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: shop, namespace: web}, data: {a: b}}";
    let wrapper = resource("Object", "kubernetes.m.crossplane.io", inner);
    let (cloud, reasons) = after_edit(&wrapper, "shop", "store");
    assert_eq!(cloud, ["strand ConfigMap web/shop"]);
    assert!(reasons.contains("Rename the Object as well"), "{reasons}");
    assert_eq!(after_edit(&wrapper, "a: b", "a: c").0, ["update Object prod/it"]);
}

#[test]
fn what_protects_a_resource_decides_what_its_removal_does() {
    let usage = "{apiVersion: protection.crossplane.io/v1beta1, kind: Usage, metadata: {name: keep}, spec: {of: {kind: Bucket, resourceRef: {name: logs}}}}";
    let paused =
        BUCKET.replace("name: logs", "name: logs, annotations: {crossplane.io/paused: 'true'}");
    let database = resource("Instance", "rds.aws.m.upbound.io", "deletionProtection: true");
    let of_ack = "{apiVersion: s3.services.k8s.aws/v1alpha1, kind: Bucket, metadata: {name: logs}}";
    let retained = of_ack.replace(
        "name: logs",
        "name: logs, annotations: {services.k8s.aws/deletion-policy: retain}",
    );
    for (manifest, other, action) in [
        (BUCKET, usage, "stuck"),
        (&paused, "", "stuck"),
        (&database, "", "stuck"),
        (of_ack, "", "delete"),
        (&retained, "", "orphan"),
    ] {
        let sandbox = repository(&[("prod/it.yaml", manifest), ("prod/other.yaml", other)]);
        sandbox.git("rm -q prod/it.yaml");
        assert_eq!(
            sandbox.run("plan --output json").json()["cloud"][0]["action"],
            action,
            "{manifest}"
        );
    }
}

#[test]
fn a_file_that_stops_parsing_deletes_nothing_and_is_named() {
    let sandbox = repository(&[("prod/logs.yaml", BUCKET)]);
    sandbox.replace("prod/logs.yaml", "}}", "");
    let plan = plan(&sandbox, 0);
    assert_eq!((entries(&plan, "cloud"), entries(&plan, "cluster")), (vec![], vec![]));
    assert!(plan["notSeen"][0]["reason"].as_str().unwrap().contains("syncs nothing"));
}

#[test]
fn a_resource_that_moves_to_another_application_may_be_pruned_on_the_way() {
    let other = application("other", "other").replace("namespace: other", "namespace: prod");
    let spare = SETTINGS.replace("settings", "spare");
    let sandbox = repository(&[
        ("prod/logs.yaml", BUCKET),
        ("apps/other.yaml", &other),
        ("other/spare.yaml", &spare),
    ]);
    sandbox.git("mv prod/logs.yaml other/");
    sandbox.run_idle("plan", 3).says("unless `other` takes it over first");
}

#[test]
fn an_application_that_moves_prunes_from_its_old_folder_if_something_is_left_there() {
    let sandbox = repository(&[("prod/logs.yaml", BUCKET)]);
    sandbox.git("mv prod production");
    sandbox.replace("apps/prod.yaml", "path: prod", "path: production");
    assert_eq!(entries(&plan(&sandbox, 0), "cluster"), ["update Application argocd/prod"]);
    sandbox.write("prod/settings.yaml", SETTINGS);
    sandbox.run_idle("plan", 3).says("with its old source");
}

#[test]
fn the_namesakes_of_two_clusters_are_kept_apart() {
    let [root, app] = [application("root", "eu/apps"), application("prod", "eu/prod")];
    let files = [
        ("eu/root.yaml", &*root),
        ("eu/apps/prod.yaml", &app),
        ("eu/prod/settings.yaml", SETTINGS),
    ];
    let sandbox = repository(
        &[&files[..], &[("prod/logs.yaml", BUCKET), ("eu/prod/logs.yaml", BUCKET)]].concat(),
    );
    sandbox.git("rm -q eu/prod/logs.yaml");
    let plan = plan(&sandbox, 3);
    assert_eq!(entries(&plan, "cloud"), ["delete Bucket prod/logs"]);
    assert_eq!(plan["cloud"][0]["file"], "eu/prod/logs.yaml");
}

#[test]
fn an_applicationset_drops_applications_on_clusters_that_git_does_not_list() {
    let set = format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {{name: teams}}, spec: {{
          generators: [{{matrix: {{generators: [{{clusters: {{}}}}, {{git: {{repoURL: '{URL}', revision: main, directories: [{{path: 'teams/*'}}]}}}}]}}}}],
          template: {{metadata: {{name: '{{{{name}}}}-{{{{path.basename}}}}'}}, spec: {{
            source: {{repoURL: '{URL}', path: '{{{{path}}}}'}}, destination: {{server: '{{{{server}}}}', namespace: '{{{{path.basename}}}}'}}}}}}}}}}"
    );
    let sandbox = repository(&[
        ("apps/teams.yaml", &set),
        ("teams/shop/logs.yaml", BUCKET),
        ("teams/web/a.yaml", SETTINGS),
    ]);
    sandbox.git("rm -rq teams/shop");
    assert_eq!(entries(&plan(&sandbox, 3), "cloud"), ["delete Bucket shop/logs"]);
}

#[test]
fn an_application_that_goes_to_another_cluster_strands_its_resources() {
    let sandbox = repository(&[("prod/logs.yaml", BUCKET)]);
    sandbox.replace("apps/prod.yaml", "in-cluster", "eu");
    assert_eq!(
        entries(&plan(&sandbox, 3), "cloud"),
        ["create Bucket prod/logs", "strand Bucket prod/logs"]
    );
}

#[test]
fn a_generated_api_keeps_its_region_unless_its_composite_asks_for_another() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.run("add api store --cloud aws --group acme.example").success();
    sandbox.run("add resource store orders --field region=eu-west-1").success();
    sandbox.run("add resource store photos").success();
    sandbox.replace("environment-configs/dev.yaml", "eu-central-1", "us-east-1");
    sandbox.run_idle("plan", 0).says("may keep as it is");
    sandbox.replace("infrastructure/dev/store-orders.yaml", "eu-west-1", "eu-west-2");
    assert_eq!(plan(&sandbox, 3)["cloud"][0]["action"], "strand");
}

#[test]
fn a_field_that_the_application_leaves_out_of_its_syncs_is_not_stuck() {
    let set = "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {volumeClaimTemplates: [{spec: {storageClassName: one}}]}}";
    let sandbox = repository(&[("prod/db.yaml", set)]);
    sandbox.replace("prod/db.yaml", "one", "two");
    assert_eq!(entries(&plan(&sandbox, 3), "cloud"), ["stuck StatefulSet prod/db"]);
    let ignoring = "  ignoreDifferences: [{kind: StatefulSet, jsonPointers: [/spec/volumeClaimTemplates]}]\n  \
                    syncPolicy:\n    syncOptions: [RespectIgnoreDifferences=true]";
    sandbox.replace("apps/prod.yaml", "  syncPolicy:", ignoring);
    plan(&sandbox, 0);
}

#[test]
fn what_an_operator_or_a_package_does_is_named_as_not_seen() {
    let package = "{apiVersion: pkg.crossplane.io/v1, kind: Configuration, metadata: {name: apis}, spec: {package: 'acme/apis:v1'}}";
    let release = resource("Release", "helm.m.crossplane.io", "chart: {name: db, version: v1}");
    let cluster = "{apiVersion: acme.example/v1, kind: Kafka, metadata: {name: v1}}";
    for (manifest, old, new, says) in [
        (package, ":v1", ":v2", "the XRDs and Compositions within"),
        (&release, "version: v1", "version: v2", "is not rendered"),
        (cluster, "name: v1", "name: v2", "the operator of Kafka"),
    ] {
        let sandbox = repository(&[("prod/it.yaml", manifest)]);
        sandbox.replace("prod/it.yaml", old, new);
        sandbox.run_idle("plan", 0).says(says);
    }
}
