//! Mistakes that `check` reports, each made in an Application of its own, and what Argo CD says.

use crate::lab::Lab;
use crate::support::Sandbox;

const CANNOT_RENDER: &str = "conditions[0].type=ComparisonError";
const REFUSED: &str = "conditions[0].type=InvalidSpecError";
const SYNC_FAILS: &str = "operationState.retryCount";

/// The name of an app or an environment, a file, its text and the mistake, the rule, the symptom.
/// In the file, `%` stands for the name.
type Mistake = [&'static str; 6];

const APPLICATION: &str = "argocd/applications/%-dev.yaml";
const KUSTOMIZATION: &str = "apps/%/base/kustomization.yaml";
const CONFIG_MAP: &str = "apps/%/base/configmap.yaml";
const BUCKET: &str = "infrastructure/%/aws-bucket-logs.yaml";

const IN_APPS: [Mistake; 8] = [
    ["path", APPLICATION, "path/dev", "path/Dev", "missing-path", CANNOT_RENDER],
    ["entry", KUSTOMIZATION, "configmap.yaml", "configmap.yml", "missing-path", CANNOT_RENDER],
    ["tab", CONFIG_MAP, "  greeting", "\tgreeting", "invalid-yaml", CANNOT_RENDER],
    ["twice", CONFIG_MAP, "data:\n", "data:\n  greeting: Hi\n", "duplicate-key", CANNOT_RENDER],
    ["number", CONFIG_MAP, "Hello from number", "5", "retyped-value", SYNC_FAILS],
    ["project", APPLICATION, "apps-dev", "app-dev", "undefined-project", REFUSED],
    [
        "target",
        APPLICATION,
        "namespace: target-dev",
        "namespace: other",
        "project-violation",
        REFUSED,
    ],
    [
        "kind",
        CONFIG_MAP,
        "v1\nkind: ConfigMap",
        "v1\nkind: PersistentVolume",
        "project-violation",
        SYNC_FAILS,
    ],
];

const IN_ENVIRONMENTS: [Mistake; 2] = [
    ["field", BUCKET, "region:", "regoin:", "invalid-managed-resource", SYNC_FAILS],
    ["provider", BUCKET, "s3.aws", "sqs.aws", "missing-provider", SYNC_FAILS],
];

#[test]
#[ignore = "second tier"]
fn check_reports_each_mistake_that_then_breaks_its_application() {
    let repo = Sandbox::init("--cloud aws --env dev,field,provider");
    for [name, ..] in IN_APPS {
        repo.run(&format!("add app {name} --kind kustomize --env dev")).success();
    }
    for [name, ..] in IN_ENVIRONMENTS {
        repo.run(&format!("add resource aws-bucket logs --env {name}")).success();
    }
    let lab = Lab::new("mistakes", &repo);
    lab.converge().flawless();
    repo.run("check --strict").success();

    let errors = |rule: &str| {
        let report = repo.run("check --output json").json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings.filter(|it| it["rule"] == rule && it["severity"] == "error").count()
    };
    for [name, file, right, wrong, rule, _] in IN_APPS.into_iter().chain(IN_ENVIRONMENTS) {
        let (file, known) = (file.replace('%', name), errors(rule));
        repo.write(&file, repo.read(&file).replace(right, wrong));
        assert!(errors(rule) > known, "{rule} misses the mistake in {file}");
    }
    repo.commit_all();

    lab.publish();
    for [name, .., symptom] in IN_APPS {
        lab.wait_for(&format!("{name}-dev"), &[symptom]);
    }
    for [name, .., symptom] in IN_ENVIRONMENTS {
        lab.wait_for(&format!("infrastructure-{name}"), &[symptom]);
    }
}
