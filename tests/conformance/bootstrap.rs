//! `planewright bootstrap` against a real API server.

use std::fs;

use crate::lab::Lab;
use crate::support::{Run, Sandbox};

const MARKER: &str = "planted-marker";

/// The command, with made-up credentials for these Secrets.
fn bootstrap(repo: &Sandbox, secrets: &[(&str, &str)]) -> String {
    let mut words = vec![env!("CARGO_BIN_EXE_planewright").to_owned(), "bootstrap".to_owned()];
    for (name, content) in secrets {
        let file = repo.home().join(name);
        fs::write(&file, content).unwrap();
        words.push(format!("--secret={name}={}", file.display()));
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap() + " --yes"
}

#[test]
fn converges_over_https_and_keeps_secrets_out_of_annotations() {
    let repo = Sandbox::init("--cloud aws --set repo.auth=token");
    let aws = format!("[default]\naws_access_key_id = AKIA0\naws_secret_access_key = {MARKER}\n");
    let lab = Lab::new("bootstrap-https", &repo);
    let verdict = lab
        .converge_by(&bootstrap(&repo, &[("aws-credentials", &aws), ("repo-credentials", MARKER)]));
    assert!(!verdict.output.contains(MARKER));
    verdict.flawless();

    let read = "get secret aws-credentials -n crossplane-system \
                -o go-template='{{base64decode .data.credentials}}'";
    assert_eq!(lab.kubectl(read).success().stdout, aws);
    lab.kubectl("get secrets -A -o jsonpath={..metadata}").success().never_says(MARKER);
}

#[test]
#[ignore = "second tier"]
fn converges_over_ssh() {
    let repo = Sandbox::new();
    repo.run("init --repo-url git@github.com:acme/platform.git --cloud aws --yes").success();
    let mut keygen = repo.program("ssh-keygen");
    keygen.current_dir(repo.home()).args(["-q", "-t", "ed25519", "-N", "", "-f", "key"]);
    Run::from(keygen.output().expect("ssh-keygen is installed")).success();
    let key = fs::read_to_string(repo.home().join("key")).unwrap();
    let aws = "AWS_ACCESS_KEY_ID=AKIA0\nAWS_SECRET_ACCESS_KEY=made-up\n";
    let lab = Lab::new("bootstrap-ssh", &repo);
    let secrets = [("aws-credentials", aws), ("repo-credentials", &key)];
    lab.converge_by(&bootstrap(&repo, &secrets)).flawless();
}

#[test]
#[ignore = "second tier"]
fn goes_on_from_the_manuals_own_steps() {
    let repo = Sandbox::init("--cloud aws --set repo.auth=token");
    let lab = Lab::new("bootstrap-manual", &repo);
    lab.converge().flawless();
    lab.inside(repo.command("bootstrap --yes --timeout 10m"))
        .success()
        .says("repo-credentials: kept")
        .says("aws-credentials: kept")
        .says("manages its own install")
        .says("has converged");
}

/// Stands for any cause outside Git, such as a role that does not trust the cluster yet.
const NO_CROSSPLANE: &str = "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-crossplane}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  validations: [{expression: \"request.namespace != 'crossplane-system'\"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-crossplane}
spec: {policyName: no-crossplane, validationActions: [Deny]}
";

#[test]
#[ignore = "second tier"]
fn resumes_syncs_that_timed_out_once_the_cause_is_mended_outside_git() {
    let repo = Sandbox::init("--cloud aws --set clouds.aws.auth=pod-identity");
    let (settings, _) = (repo.files().into_iter())
        .find(|(path, text)| {
            path.starts_with("argocd/") && text.windows(6).any(|it| it == b"\"1800\"")
        })
        .expect("the install limits a sync");
    repo.edit(&settings, "\"1800\"", "\"45\"");
    let policy = repo.home().join("policy.yaml");
    fs::write(&policy, NO_CROSSPLANE).unwrap();

    let lab = Lab::new("bootstrap-resume", &repo);
    lab.run(&["up", repo.dir().to_str().unwrap()]).success();
    lab.kubectl(&format!("apply -f {}", policy.display())).success();
    lab.inside(repo.command("bootstrap --yes --timeout 90s")).exits(4);
    for application in ["crossplane", "crossplane-bootstrap", "root"] {
        lab.wait_for(application, &["operationState.phase=Failed"]);
    }

    lab.kubectl(&format!("delete -f {}", policy.display())).success();
    lab.inside(repo.command("bootstrap --yes --timeout 10m"))
        .success()
        .says("crossplane: its last sync failed; starting another")
        .says("has converged");
}
