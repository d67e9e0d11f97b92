//! The pipeline under gitlab-ci-local, which also validates it against GitLab's schema.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::forge::{COMMENT_TOKEN, FILES, Forge, UPGRADE_TOKEN, installed};
use super::{MARKER, Request, one_comment_follows_the_request, the_binary_follows_its_branch};
use crate::support::{Run, Sandbox};
use crate::tools;

const PIPELINE: &str = ".gitlab-ci.yml";
const PLAN: &str = "../checkout/.gitlab-ci-local/artifacts/planewright-check/planewright-plan.md";

#[test]
#[ignore = "second tier"]
fn a_merge_request_gets_one_comment() {
    let forge = forge("kind: gitlab, tag: v1");
    let tokens =
        json!({"PLANEWRIGHT_COMMENT_TOKEN": COMMENT_TOKEN, "PLANEWRIGHT_TOKEN": UPGRADE_TOKEN});
    one_comment_follows_the_request(&forge, |request| merge_request(&forge, request, &tokens));
}

#[test]
#[ignore = "second tier"]
fn without_a_token_the_plan_is_an_artifact_and_without_a_tag_the_binary_follows_its_branch() {
    let forge = forge("kind: gitlab");
    let request = forge.publish();
    the_binary_follows_its_branch(&forge, || {
        merge_request(&forge, &request, &json!({})).says("PLANEWRIGHT_COMMENT_TOKEN is not set")
    });
    assert!(forge.repo.read(PLAN).starts_with(MARKER));
    assert!(forge.comments().is_empty());
}

#[test]
#[ignore = "second tier"]
fn a_download_with_another_checksum_is_not_installed() {
    let forge = forge("kind: gitlab, tag: v1");
    serve_tools(&forge, "exit 1");
    let token = json!({"PLANEWRIGHT_COMMENT_TOKEN": COMMENT_TOKEN});
    merge_request(&forge, &forge.publish(), &token).exits(1).says("did NOT match");
    assert!(!forge.path("seen").exists(), "the job went on");
    assert!(forge.the_comment().contains(super::NO_PLAN));
}

#[test]
#[ignore = "second tier"]
fn an_upgrade_is_pushed_once() {
    let forge = forge("kind: gitlab, tag: v1");
    forge.repo.run("upgrade --pin provider-aws=v2.0.0 --yes").success();
    let head = forge.publish().head;
    forge.repo.git("-C ../forge/acme/platform config receive.advertisePushOptions true");
    std::os::unix::fs::symlink("platform", forge.path("forge/acme/platform.git")).unwrap();
    for id in ["1", "2"] {
        let variables = json!({
            "CI_PIPELINE_SOURCE": "schedule", "CI_PIPELINE_ID": id, "PLANEWRIGHT_TOKEN": UPGRADE_TOKEN,
            "CI_SERVER_PROTOCOL": "http", "CI_PROJECT_URL": "http://127.0.0.1/acme/platform",
        });
        pipeline(&forge, &head, variables).success();
    }
    let proposals = forge.repo.git("ls-remote origin 'planewright/*'");
    assert_eq!(proposals.split_once('\t').unwrap().1, "refs/heads/planewright/upgrade-1");
}

#[test]
fn shellcheck_accepts_each_job() {
    let repo = Sandbox::snapshot("aws");
    let jobs: Value = serde_yaml::from_str(&repo.read(PIPELINE)).unwrap();
    for (job, key, shell) in [
        (".planewright", "before_script", "bash"),
        ("planewright-check", "script", "bash"),
        ("planewright-comment", "script", "busybox"),
        ("planewright-upgrade", "script", "bash"),
    ] {
        let lines = jobs[job][key].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let file = format!("{job}.sh");
        repo.write(&file, format!("set -e\n{}", lines.collect::<Vec<_>>().join("\n")));
        let mut shellcheck = tools::tool("shellcheck", &repo);
        // Git is to expand the variable in its credential helper, so single quotes are right.
        shellcheck.args(["--shell", shell, "--exclude=SC2016", &file]);
        Run::from(shellcheck.output().unwrap()).success();
    }
}

/// The runner lacks Helm and kustomize, and the pipeline is pointed at archives on loopback.
fn forge(ci: &str) -> Forge {
    let forge = Forge::new(PIPELINE, ci);
    forge.install(&["pipelines/bin/rsync"]);
    forge.write_script("bin/apk", "");
    forge.write_script("bin/dpkg", "echo amd64");
    serve_tools(&forge, "");
    for line in forge.repo.read(PIPELINE).lines() {
        if let Some((_, url)) = line.split_once(" -O \"") {
            forge.repo.replace(PIPELINE, url.rsplit_once('/').unwrap().0, FILES);
        } else if let Some((sum, name)) = checksum(line) {
            let served = Sha256::digest(fs::read(forge.path("forge/files").join(name)).unwrap());
            let served: String = served.iter().map(|byte| format!("{byte:02x}")).collect();
            forge.repo.replace(PIPELINE, sum, &served);
        }
    }
    forge.repo.commit_all();
    forge.publish();
    forge
}

fn checksum(line: &str) -> Option<(&str, &str)> {
    line.trim().split_once("  ").filter(|(_, name)| name.ends_with("amd64.tar.gz"))
}

/// Archives laid out as the releases are, whose programs run `prelude` and then the real ones.
fn serve_tools(forge: &Forge, prelude: &str) {
    for (_, name) in forge.repo.read(PIPELINE).lines().filter_map(checksum) {
        let tool = name.split(['-', '_']).next().unwrap();
        let member = if tool == "helm" { "linux-amd64/helm" } else { tool };
        let real = installed(&format!("pipelines/bin/{tool}"));
        let script = format!("{prelude}\nexec '{}' \"$@\"", real.display());
        forge.write_script(&format!("archive/{member}"), &script);
        let mut tar = forge.repo.program("tar");
        tar.args(["-czf", &format!("../forge/files/{name}"), "-C", "../archive", member]);
        Run::from(tar.output().unwrap()).success();
    }
}

fn merge_request(forge: &Forge, request: &Request, tokens: &Value) -> Run {
    let mut variables = json!({
        "CI_PIPELINE_SOURCE": "merge_request_event",
        "CI_API_V4_URL": "http://127.0.0.1/api/v4",
        "CI_MERGE_REQUEST_IID": "1",
        "CI_MERGE_REQUEST_PROJECT_ID": "7",
        "CI_MERGE_REQUEST_SOURCE_PROJECT_ID": if request.is_fork { "8" } else { "7" },
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": request.base,
    });
    variables.as_object_mut().unwrap().extend(tokens.as_object().unwrap().clone());
    pipeline(forge, &request.head, variables)
}

/// Runs in a new clone, which inherits only the caches of the last.
fn pipeline(forge: &Forge, commit: &str, variables: Value) -> Run {
    let (repo, checkout) = (&forge.repo, forge.path("checkout"));
    _ = fs::remove_dir_all(&checkout);
    repo.git("clone -q ../forge/acme/platform ../checkout");
    repo.git(&format!("-C ../checkout checkout -q --detach {commit}"));
    repo.git("-C ../checkout remote set-url origin http://127.0.0.1/acme/platform");
    for folder in [forge.path("caches"), checkout.join(".gitlab-ci-local")] {
        fs::create_dir_all(folder).unwrap();
    }
    std::os::unix::fs::symlink(forge.path("caches"), checkout.join(".gitlab-ci-local/cache"))
        .unwrap();
    repo.write("../variables.yml", variables.to_string());
    let mut runner = forge.runner("gitlab/node_modules/.bin/gitlab-ci-local");
    runner.args(["--force-shell-executor", "--shell-isolation", "--no-artifacts-to-source"]);
    runner.args(["--variables-file=../variables.yml", "--no-color"]);
    runner.current_dir(checkout).output().unwrap().into()
}
