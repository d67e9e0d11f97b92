//! `planewright init`, by flags and by spec.

use std::fs::File;
use std::process::Stdio;

use crate::support::{
    Run, SPEC, Sandbox, URL, assert_same_files, files_in, project_path, snapshot_files, utf16,
};

const ROOT: &str = "argocd/root.yaml";

#[test]
fn the_main_job_leaves_one_commit_and_says_what_comes_next() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .run(&format!("init 'my plätform' --repo-url {URL} --cloud aws,azure --examples --yes"))
        .success()
        .says("cd 'my plätform'\n  git push --set-upstream origin main\n  planewright bootstrap");
    assert!(run.stdout.lines().count() < 10 && run.stderr.is_empty(), "{run:?}");
    let expected = files_in(&project_path("snapshots/default"));
    assert_same_files(&files_in(&sandbox.path("my plätform")), &expected, "flags");
    let git = |line: &str| sandbox.git(&format!("-C 'my plätform' {line}"));
    assert_eq!(git("log --format=%s"), "Create the GitOps repository of platform");
    assert_eq!(git("status --porcelain --branch"), "## main");
    assert_eq!(git("remote get-url origin"), URL);
}

#[test]
fn the_same_answers_give_the_same_bytes_however_they_are_spelt() {
    let expected = Sandbox::init("--service aws:s3,aws:rds --cloud azure --env dev,prod").files();
    for flags in [
        "--env dev --env prod --cloud AZURE --cloud aws --service aws:S3 --service aws:rds",
        "--set 'environments={dev: {}, prod: {}}' --set clouds.azure={} --set 'clouds.aws.services=[s3, rds]'",
    ] {
        assert_same_files(&Sandbox::init(flags).files(), &expected, flags);
    }
    let sandbox = Sandbox::new();
    let spec = format!(
        r#"{{"environments": {{"dev": null, "prod": {{}}}}, "name": "platform", "format": 1,
            "clouds": {{"azure": null, "aws": {{"services": ["s3", "rds"]}}}}, "repo": {{"url": "{URL}"}}}}"#
    );
    let path = sandbox.home().join("spec.json");
    std::fs::write(&path, spec).unwrap();
    let piped = sandbox.command("init --spec -").stdin(File::open(path).unwrap()).output();
    Run::from(piped.unwrap()).success();
    assert_same_files(&sandbox.files(), &expected, "standard input");
}

#[test]
fn a_spec_gives_the_same_repository_however_it_was_saved() {
    let expected = snapshot_files("crossplane-1");
    let spec = String::from_utf8(expected[SPEC].clone()).unwrap();
    let crlf = spec.replace('\n', "\r\n");
    for (how, content) in [
        ("BOM and CRLF", format!("\u{feff}{crlf}").into_bytes()),
        ("UTF-16", utf16(&crlf)),
        ("trailing spaces", spec.replace('\n', " \t\n").into_bytes()),
        ("wide indentation", spec.replace("  ", "    ").into_bytes()),
        ("document marks", format!("---\n{spec}---\n").into_bytes()),
        ("no quotes, no last newline", spec.replace('"', "").trim_end().into()),
        ("loose versions", spec.replace("v2.12.3", "2.12.3").replace("1.20.11", "1.20").into()),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("../spec.yml", content);
        sandbox.run("init --spec ../spec.yml --no-commit").success();
        assert_same_files(&sandbox.files(), &expected, how);
    }
}

#[test]
fn a_spec_may_share_settings_through_anchors() {
    let sandbox = Sandbox::new();
    let environments =
        "environments:\n  qa: &qa {protect: True}\n  prod:\n    <<: *qa\n    cluster: eu\n";
    sandbox
        .write("../s.yaml", format!("format: 1\nname: a\nrepo: {{url: '{URL}'}}\n{environments}"));
    sandbox.run("init --spec ../s.yaml --no-commit").success();
    sandbox.assert_holds(SPEC, "  prod:\n    protect: true\n    cluster: eu\n");
}

#[test]
fn a_spec_keeps_its_comments_and_flags_override_it() {
    let sandbox = Sandbox::new();
    sandbox.write("../s.yaml", format!("name: a # ours\nformat: 1\nrepo: {{url: '{URL}'}}\n"));
    sandbox.run("init --spec ../s.yaml --name b").success();
    let start = "# yaml-language-server: $schema=.planewright/schema.json\nname: b # ours\n";
    assert!(sandbox.read(SPEC).starts_with(start), "{}", sandbox.read(SPEC));
    assert_eq!(sandbox.read(".planewright/schema.json"), sandbox.run("schema").success().stdout);
}

#[test]
fn json_lists_the_files_and_the_commit_and_a_dry_run_writes_nothing() {
    let sandbox = Sandbox::new();
    let line = format!("init new --repo-url {URL} --cloud aws --output json");
    let planned = sandbox.run(&format!("{line} --dry-run")).success().json();
    assert!(!sandbox.exists("new"));
    assert!(planned["commit"].is_null() && planned["written"] == false, "{planned}");

    let done = sandbox.run(&format!("{line} --message 'Day one'")).success().json();
    assert_eq!(done["files"], planned["files"]);
    let listed = done["files"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    assert_eq!(listed.collect::<Vec<_>>().join("\n"), sandbox.git("-C new ls-files"));
    let head = format!("{} Day one", done["commit"].as_str().unwrap());
    assert_eq!(sandbox.git("-C new log '--format=%H %s'"), head);
}

#[test]
fn nothing_is_ever_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("renovate.json", "{}\n");
    sandbox.write(ROOT, "mine: true\n");
    sandbox.write("crossplane", "a file where a folder has to be\n");
    let line = format!("init --repo-url {URL} --yes");
    sandbox.run_idle(&line, 3).says("renovate.json").says(ROOT).says("  crossplane\n");
    assert!(!sandbox.exists(".git") && !sandbox.exists(".planewright"));

    Sandbox::init("").run_idle(&line, 2).says("already contains").says("regenerate");
}

#[test]
fn a_fresh_clone_keeps_its_own_files_and_gives_its_url_and_branch() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q -b trunk");
    sandbox.git("remote add origin https://ci:hunter2@git.acme.example/ops/Cloud_Base.git");
    let own = [("README.md", "# Ours\n"), ("LICENSE", "MIT\n"), (".gitignore", "*.log")];
    own.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.commit_all();
    sandbox.run("init --cloud aws").success().never_says("hunter2");

    sandbox.assert_clean();
    assert_eq!([sandbox.read("README.md"), sandbox.read("LICENSE")], ["# Ours\n", "MIT\n"]);
    for part in ["\n*.log", "aws-credentials.ini"] {
        sandbox.assert_holds(".gitignore", part);
    }
    sandbox.assert_holds("PLATFORM.md", "```mermaid");
    sandbox.assert_holds(SPEC, "readme: false");
    sandbox.assert_holds(SPEC, "name: cloud-base");
    sandbox.assert_holds(
        ROOT,
        "https://git.acme.example/ops/Cloud_Base.git\n    targetRevision: trunk",
    );
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn in_a_subfolder_every_path_carries_the_prefix() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox.run(&format!("init ops/platform --repo-url {URL} --cloud aws")).success();
    sandbox.run("-C ops/platform/argocd/install add app shop --kind kustomize").success();
    sandbox.assert_clean();
    let paths = sandbox.git("grep -h '^    path: ' -- ops/platform/argocd");
    assert!(paths.lines().all(|line| line.contains("path: ops/platform/")), "{paths}");
    sandbox.run("check --strict ops/platform").success();
}

#[test]
fn the_urls_that_people_paste_reach_argo_cd_as_they_are() {
    for (url, name, is_stranger) in [
        ("https://gitlab.com/acme/ops/teams/cloud", "cloud", false),
        ("git@github.com:acme/Platform.git", "platform", false),
        ("git@site:/argocd", "argocd", true),
        ("ssh://git@git.acme.example:2222/ops/base.git", "base", true),
        ("https://acme@dev.azure.com/acme/My%20Project/_git/My%20Repo", "my-repo", false),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.run(&format!("init --repo-url ' {url}/' --no-commit")).success();
        assert_eq!(run.stderr.contains("ssh-keyscan"), is_stranger, "{url}");
        assert!(
            sandbox.read(ROOT).replace('"', "").contains(&format!("repoURL: {url}\n")),
            "{url}"
        );
        sandbox.assert_holds(SPEC, &format!("name: {name}\n"));
    }
}

#[test]
fn names_that_look_like_something_else_stay_text() {
    for (name, label) in [("no", "no"), ("1.10", "1e3"), ("012345678901", "012345678901")] {
        let flags =
            format!("--set name={name} --branch {name} --env {label} --cloud aws --examples");
        let sandbox = Sandbox::init(&flags);
        sandbox.run(&format!("add app {label} --kind manifests --no-commit")).success();
        sandbox.assert_holds(SPEC, &format!("name: \"{name}\"\n"));
        sandbox.assert_holds(ROOT, &format!("targetRevision: \"{name}\"\n"));
        let bucket = format!("infrastructure/{label}/aws-bucket-example.yaml");
        sandbox.assert_holds(&bucket, &format!("namespace: \"{label}\"\n"));
        sandbox.run("check --strict").success();
    }
}

#[test]
fn older_versions_get_what_they_understand() {
    let sandbox =
        Sandbox::init("--cloud aws --examples --crossplane-version 1.x --argocd-version 2.12");
    sandbox.assert_holds("crossplane/Chart.yaml", "version: 1.20.");
    sandbox.assert_holds("providers/aws/provider/provider-aws-s3.yaml", "provider-aws-s3:v1.");
    sandbox.assert_holds("infrastructure/dev/aws-bucket-example.yaml", "s3.aws.upbound.io/");
    sandbox.assert_holds("argocd/install/kustomization.yaml", "?ref=v2.12.");
    sandbox.assert_holds(SPEC, "scope: cluster");
    assert!(!sandbox.read(ROOT).contains("refresh:"));
}

#[test]
fn resources_cost_money_so_none_is_written_unasked() {
    let sandbox = Sandbox::init("--cloud aws,azure");
    assert_eq!(sandbox.git("ls-files infrastructure"), "infrastructure/dev/.gitkeep");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    for line in
        [&format!("init --repo-url {URL} --output json"), "status", "add env prod", "schema"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).stderr(Stdio::piped()).output();
        assert_eq!(Run::from(output.unwrap()).success().stderr, "", "{line}");
    }
    assert_eq!(sandbox.commit_count(), 2);
}
