//! Git's reftable format, which libgit2 cannot open and Git before 2.45 cannot make.

use crate::support::{Run, Sandbox, URL};
use crate::tools::tool;

#[test]
fn a_reftable_repository_takes_commits_and_branches() {
    let sandbox = Sandbox::new();
    let new_git = || tool("git", &sandbox);
    let git = |line: &str| {
        let output = new_git().args(line.split(' ')).output().unwrap();
        Run::from(output).success().stdout.trim_end().to_owned()
    };
    let planewright = |line: &str| {
        let path =
            new_git().get_envs().find(|(name, _)| *name == "PATH").unwrap().1.unwrap().to_owned();
        Run::from(sandbox.command(line).env("PATH", path).output().unwrap())
    };
    git("init -q --ref-format=reftable");
    git("commit -q --allow-empty -m First");

    planewright(&format!("init sub --repo-url {URL} --cloud aws --examples --yes")).success();
    planewright("-C sub add service aws:rds --new-branch review").success();
    assert_eq!(git("branch --show-current"), "review");
    assert_eq!(git("rev-list --count HEAD"), "3");
    assert_eq!(git("status --porcelain"), "");
    git("fsck --strict --no-dangling");

    // The guard reads HEAD through the same `git`.
    git("rm -q sub/infrastructure/dev/aws-bucket-example.yaml");
    planewright("-C sub remove service aws:s3").exits(3).says("aws-bucket-example.yaml");
}
