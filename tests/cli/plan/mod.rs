//! `planewright plan`

mod chains;
#[cfg(unix)]
mod charts;
mod output;
mod range;

use serde_json::{Value, json};

use crate::support::edits::{Edits, entries};
use crate::support::{Sandbox, URL};

const BUCKET: &str = "\
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata: {name: logs}
spec: {forProvider: {region: eu-central-1}}
";
const SETTINGS: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {colour: red}\n";

/// It prunes, and syncs a folder into the namespace of its own name.
fn application(name: &str, path: &str) -> String {
    let spec = json!({
        "project": "default",
        "source": {"repoURL": URL, "targetRevision": "main", "path": path},
        "destination": {"name": "in-cluster", "namespace": name},
        "syncPolicy": {"automated": {"prune": true}},
    });
    let metadata = json!({"name": name, "namespace": "argocd"});
    let manifest = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec});
    serde_yaml::to_string(&manifest).unwrap()
}

/// A repository without a spec. Its Application `prod` has a ConfigMap, and these further files.
fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox.git(&format!("remote add origin {URL}"));
    sandbox.write("root.yaml", application("root", "apps"));
    sandbox.write("apps/prod.yaml", application("prod", "prod"));
    sandbox.write("prod/settings.yaml", SETTINGS);
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.commit_all();
    sandbox
}

/// A repository whose work tree has lost its bucket.
fn without_its_bucket() -> Sandbox {
    let sandbox = repository(&[("prod/logs.yaml", BUCKET)]);
    sandbox.git("rm -q prod/logs.yaml");
    sandbox
}

#[track_caller]
fn plan(sandbox: &Sandbox, code: i32) -> Value {
    sandbox.run_idle("plan --output json", code).json()
}

#[test]
fn each_hand_edit_has_its_consequences() {
    let edits = Edits::start(|_| true);
    edits.commit_earlier();
    let mut faults = Vec::new();
    for case in &edits.cases {
        let plan = edits.commit_and_plan(case);
        let destructive = case.cloud.iter().filter_map(|it| {
            let (action, object) = it.split_once(' ')?;
            ["delete", "strand", "stuck"].contains(&action).then(|| object.to_owned())
        });
        let allow = case.allow.clone().unwrap_or_else(|| destructive.collect());
        let trailers = allow.iter().map(|it| format!("Allow-Delete: {it}")).collect();
        for (expected, actual) in [
            (&case.cloud, entries(&plan, "cloud")),
            (&case.cluster, entries(&plan, "cluster")),
            (&case.spared, entries(&plan, "spared")),
            (&trailers, serde_json::from_value(plan["trailers"].clone()).unwrap()),
        ] {
            let mut expected =
                Vec::from_iter(expected.iter().map(|it| it.replace("CASE", &case.name)));
            expected.sort();
            if expected != actual {
                faults.push(format!("{}: expected {expected:?}, got {actual:?}", case.name));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn it_accepts_the_commit_of_a_command_that_was_allowed_to_delete() {
    let sandbox = Sandbox::init("--cloud aws --env dev,prod");
    sandbox.run("add resource aws-bucket logs --env prod").success();
    sandbox
        .run("regenerate --set clouds.aws.roleArn=arn:aws:iam::111111111111:role/a --allow-delete")
        .success();
    let line = "regenerate --set clouds.aws.roleArn=arn:aws:iam::222222222222:role/a";
    sandbox.run_idle(line, 3);
    sandbox.run(&format!("{line} --allow-delete")).success();
    let plan = sandbox.run_idle("plan --base HEAD~1 --output json", 0).json();
    assert_eq!(
        entries(&plan, "cloud"),
        ["strand Bucket prod/logs", "strand BucketPublicAccessBlock prod/logs"]
    );
}
