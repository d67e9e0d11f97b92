//! The workflow under act, with the real `gh`, actions/checkout and actions/cache.

use serde_json::{Value, json};

use super::forge::{Forge, JOB_TOKEN, UPGRADE_TOKEN};
use super::{COMPILES, Request, one_comment_follows_the_request, the_binary_follows_its_branch};
use crate::support::{Run, Sandbox};
use crate::tools;

const WORKFLOW: &str = ".github/workflows/planewright.yaml";

#[test]
#[ignore = "second tier"]
fn a_pull_request_gets_one_comment() {
    let forge = forge("kind: github, tag: v1");
    push(&forge).success().says(COMPILES).never_says("Summary - ");
    assert!(forge.requests_to("/files/") > 0 && forge.comments().is_empty());
    one_comment_follows_the_request(&forge, |request| {
        pull_request(&forge, request).says("Summary - <!-- planewright plan -->")
    });
}

#[test]
#[ignore = "second tier"]
fn without_a_tag_the_binary_follows_its_branch() {
    let forge = forge("kind: github");
    the_binary_follows_its_branch(&forge, || push(&forge));
}

#[test]
#[ignore = "second tier"]
fn an_upgrade_is_proposed_once_with_its_plan() {
    let forge = forge("kind: github, tag: v1");
    schedule(&forge, 1, &[]).success();
    assert_eq!(forge.state()["opened"], json!([]), "there was nothing to upgrade");

    lower_a_pin(&forge);
    schedule(&forge, 2, &[]).success().never_says(COMPILES);
    schedule(&forge, 3, &[]).success();
    assert_eq!(forge.state()["opened"], json!(["planewright/upgrade-2"]));
    assert!(forge.repo.git("ls-remote origin").contains("refs/heads/planewright/upgrade-2"));
    assert!(forge.the_comment().contains("provider-aws-s3"));
    forge.assert_no_token_reached_planewright();
}

#[test]
#[ignore = "second tier"]
fn an_upgrade_with_a_token_leaves_the_comment_to_the_workflow_that_it_starts() {
    let forge = forge("kind: github, tag: v1");
    lower_a_pin(&forge);
    schedule(&forge, 1, &["--secret", &format!("PLANEWRIGHT_TOKEN={UPGRADE_TOKEN}")]).success();
    assert_eq!(forge.state()["opened"], json!(["planewright/upgrade-1"]));
    assert!(forge.comments().is_empty());
    forge.assert_no_token_reached_planewright();
}

#[test]
fn actionlint_accepts_the_workflow_without_a_tag() {
    let repo = Sandbox::init("--set 'ci={kind: github, source: \"https://git.example/a.git\"}'");
    Run::from(tools::tool("actionlint", &repo).arg(WORKFLOW).output().unwrap()).success();
}

fn forge(ci: &str) -> Forge {
    let forge = Forge::new(WORKFLOW, ci);
    forge.install(&["pipelines/bin/helm", "pipelines/bin/kustomize"]);
    forge
}

fn lower_a_pin(forge: &Forge) {
    forge.repo.run("upgrade --pin provider-aws=v2.0.0 --yes").success();
    forge.publish();
}

fn push(forge: &Forge) -> Run {
    let head = forge.repo.git("rev-parse main");
    act(forge, "push", json!({"ref": "refs/heads/main", "after": head}), &[])
}

fn schedule(forge: &Forge, id: u32, args: &[&str]) -> Run {
    let id = format!("--env=GITHUB_RUN_ID={id}");
    act(forge, "schedule", json!({}), &[&[&*id], args].concat())
}

fn pull_request(forge: &Forge, request: &Request) -> Run {
    let Request { head, base, is_fork } = request;
    let repo = &forge.repo;
    let merge = repo.git(&format!("commit-tree -p main -p {head} -m Merge {head}^{{tree}}"));
    repo.git(&format!("push -q --force origin {merge}:refs/pull/1/merge"));
    let owner = if *is_fork { "stranger" } else { "acme" };
    let branch = repo.git("branch --show-current");
    let base = if *base == repo.git("rev-parse main") { "main" } else { base };
    let event = json!({"number": 1, "pull_request": {
        "head": {"sha": head, "ref": branch, "repo": {"full_name": format!("{owner}/platform")}},
        "base": {"ref": base},
    }});
    act(forge, "pull_request", event, &[&format!("--env=SHA_REF={merge}")])
}

fn act(forge: &Forge, name: &str, event: Value, args: &[&str]) -> Run {
    forge.repo.write("../event.json", event.to_string());
    let mut act = forge.runner("pipelines/bin/act");
    act.args([name, "--eventpath=../event.json", "--platform=ubuntu-24.04=-self-hosted"]);
    act.args(["--no-skip-checkout", "--container-daemon-socket=-"]);
    act.args(["--cache-server-addr=127.0.0.1", "--cache-server-path"]).arg(forge.path("caches"));
    for action in ["checkout", "cache"] {
        let folder = tools::folder().join("actions").join(action);
        assert!(folder.is_dir(), "{} is missing: see docs/pipelines.md", folder.display());
        act.arg(format!("--local-repository=actions/{action}@v5={}", folder.display()));
    }
    act.arg(format!("--secret=GITHUB_TOKEN={JOB_TOKEN}"));
    act.args(["--env=GITHUB_REPOSITORY=acme/platform"]);
    // This is the one name to which `gh` speaks plain HTTP. The proxy spares it a look-up.
    act.args(["--env=GITHUB_SERVER_URL=http://github.localhost", "--env=GH_HOST=github.localhost"]);
    act.args(["--env=GITHUB_API_URL=http://127.0.0.1", "--env=HTTP_PROXY=http://127.0.0.1"]);
    act.env("ACT_DISABLE_VERSION_CHECK", "1").env("GH_NO_UPDATE_NOTIFIER", "1");
    act.env("GH_TELEMETRY", "false");
    act.args(args).output().unwrap().into()
}
