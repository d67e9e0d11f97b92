//! The generated Lua, run by Argo CD's own engine.

use serde_json::{Value, json};

use crate::lab;
use crate::support::{Run, Sandbox};

const PACKAGES: &str = "pkg.crossplane.io/v1";
const EXTENSIONS: &str = "apiextensions.crossplane.io/v1";
const OWN: &str = "platform.acme.example/v1alpha1";

#[test]
fn on_the_newest_argocd() {
    assert_verdicts("production", "3.4.3");
}

#[test]
fn on_the_oldest_argocd() {
    assert_verdicts("crossplane-1", "2.12.3");
}

/// Objects, each with its status and maybe its message.
fn cases() -> Vec<(Value, &'static str)> {
    let package = |kind, conditions| object(PACKAGES, kind, json!({}), conditions);
    let plain = |version, kind| object(version, kind, json!({}), "");
    let xrd =
        |spec, conditions| object(EXTENSIONS, "CompositeResourceDefinition", spec, conditions);
    let managed = |version, kind, is| object(version, kind, json!({"forProvider": {}}), is);
    let bucket = |conditions| managed("s3.aws.m.upbound.io/v1beta1", "Bucket", conditions);
    let composite = |kind, conditions| object(OWN, kind, json!({"crossplane": {}}), conditions);
    let mut in_use = plain("aws.m.upbound.io/v1beta1", "ClusterProviderConfig");
    in_use["status"] = json!({"users": 2});
    let mut awaits_reference = bucket("Synced:ReconcileError");
    awaits_reference["status"]["conditions"][0]["message"] =
        json!("cannot resolve references: mg.Spec");
    let mut root = application("OutOfSync", "Healthy", "Running");
    root["status"]["resources"] = json!([{"kind": "Application", "name": "it"}]);
    vec![
        (package("Provider", ""), "Progressing"),
        (package("Provider", "Installed"), "Progressing MESSAGE: Waiting for Healthy"),
        (package("Provider", "Installed Healthy:Unpacking"), "Progressing MESSAGE: Unpacking"),
        (package("Provider", "Installed Healthy"), "Healthy"),
        (package("Function", ""), "Progressing"),
        (package("Function", "Installed Healthy"), "Healthy"),
        (xrd(json!({}), ""), "Progressing"),
        (xrd(json!({}), "Established"), "Healthy"),
        (xrd(json!({"claimNames": {"kind": "Store"}}), "Established"), "Progressing"),
        (plain(EXTENSIONS, "Composition"), "Healthy"),
        (plain(PACKAGES, "DeploymentRuntimeConfig"), "Healthy"),
        (plain("tf.upbound.io/v1beta1", "ProviderConfig"), "Healthy"),
        (in_use, "Healthy"),
        (bucket(""), "Progressing"),
        (bucket("Synced Ready:Creating"), "Progressing MESSAGE: Creating"),
        (bucket("Synced Ready"), "Healthy"),
        (bucket("Ready Synced:AccessDenied"), "Degraded MESSAGE: AccessDenied"),
        (bucket("Synced LastAsyncOperation:NameTaken"), "Degraded MESSAGE: NameTaken"),
        (bucket("Ready Synced:ReconcilePaused"), "Suspended"),
        (managed("lambda.aws.upbound.io/v1beta1", "Function", "Synced Ready"), "Healthy"),
        (plain(OWN, "ObjectStore"), "Progressing"),
        (composite("ObjectStore", "Synced:NoComposition"), "Degraded MESSAGE: NoComposition"),
        (composite("ObjectStore", "Synced Ready"), "Healthy"),
        (composite("Function", "Synced Ready"), "Healthy"),
        (
            composite("ObjectStore", "Synced Ready ResourcesSynced:Denied"),
            "Degraded MESSAGE: Denied",
        ),
        (awaits_reference, "Progressing MESSAGE: cannot resolve references"),
        (root, "Healthy"),
        (plain("argoproj.io/v1alpha1", "Application"), "Progressing"),
        (application("Synced", "Healthy", "Succeeded"), "Healthy"),
        (application("Synced", "Healthy", "Running"), "Progressing"),
        (application("OutOfSync", "Healthy", "Succeeded"), "Progressing"),
        (application("Synced", "Degraded", "Succeeded"), "Progressing MESSAGE: Synced, Degraded"),
    ]
}

/// Each word of `conditions` is one that is true, or `Type:Why` for one that is false.
fn object(api_version: &str, kind: &str, spec: Value, conditions: &str) -> Value {
    let mut object =
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "it"}, "spec": spec});
    if !conditions.is_empty() {
        let conditions = conditions.split(' ').map(|word| match word.split_once(':') {
            Some((name, why)) => {
                json!({"type": name, "status": "False", "reason": why, "message": why})
            }
            None => json!({"type": word, "status": "True"}),
        });
        object["status"] = json!({"conditions": conditions.collect::<Value>()});
    }
    object
}

fn application(sync: &str, health: &str, phase: &str) -> Value {
    let mut application = object("argoproj.io/v1alpha1", "Application", json!({}), "");
    application["status"] = json!({
        "sync": {"status": sync}, "health": {"status": health}, "operationState": {"phase": phase},
    });
    application
}

fn assert_verdicts(snapshot: &str, argocd: &str) {
    let (repo, cases) = (Sandbox::snapshot(snapshot), cases());
    let objects: Vec<String> = cases.iter().map(|(object, _)| object.to_string()).collect();
    repo.write("objects.yaml", objects.join("\n---\n"));
    let mut health = lab::program();
    health.current_dir(repo.dir()).args(["health", "objects.yaml", "--argocd", argocd]);
    health.args(["--cm", "argocd/install/argocd-cm-patch.yaml"]);
    let verdicts = Run::from(health.output().unwrap()).success().stdout;

    assert_eq!(verdicts.lines().count(), cases.len(), "{verdicts}");
    let wrong: Vec<String> = (verdicts.lines().zip(&cases))
        .filter(|(verdict, (_, expected))| !verdict.contains(&format!("STATUS: {expected}")))
        .map(|(verdict, (object, expected))| format!("{object}\n  {verdict}\n  not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
