//! `--push` and `--new-branch`, against a bare repository on the same disk.

use super::*;

/// Sends the spec's URL to `../remote.git`.
fn with_remote(sandbox: Sandbox) -> Sandbox {
    sandbox.git("init -q --bare ../remote.git");
    sandbox.git(&format!("config --global url.../remote.git.insteadOf {URL}"));
    sandbox
}

fn remote_tip(sandbox: &Sandbox, branch: &str) -> String {
    sandbox.git(&format!("-C ../remote.git rev-parse {branch}"))
}

#[test]
fn a_push_sets_the_upstream() {
    let sandbox = with_remote(Sandbox::new());
    for line in [&init_line(""), CHANGE] {
        sandbox.run(&format!("{line} --push")).success();
        assert_eq!(remote_tip(&sandbox, "main"), sandbox.last_commit("%H"));
    }
    assert_eq!(sandbox.git("rev-parse --abbrev-ref @{upstream}"), "origin/main");
}

#[test]
fn a_rejected_push_keeps_the_commit_and_is_never_forced() {
    let sandbox = with_remote(platform());
    sandbox.git("commit -q --allow-empty -m Theirs");
    sandbox.git("push -q origin main");
    let theirs = sandbox.last_commit("%H");
    sandbox.git("reset -q --hard HEAD~");
    sandbox.git("config remote.origin.push +refs/heads/*:refs/heads/*");

    let run = sandbox.run(&format!("{CHANGE} --push")).exits(4);
    run.says("rejected").says("the commit is kept").says("git pull --rebase origin main");
    assert_eq!(remote_tip(&sandbox, "main"), theirs);
    assert_eq!(sandbox.commit_count(), 2);
    sandbox.assert_sound();
}

#[test]
#[cfg(unix)]
fn what_the_remote_says_is_shown_without_credentials() {
    let sandbox = with_remote(platform());
    let refuse = "echo protected, see https://bot:hunter2@git.example/rules; exit 1";
    sandbox.script("../remote.git/hooks/pre-receive", refuse);
    let run = sandbox.run(&format!("{CHANGE} --push")).exits(4);
    run.says("protected").says("--new-branch").never_says("hunter2");
}

#[test]
#[cfg(unix)]
fn without_a_terminal_a_push_cannot_prompt() {
    let sandbox = platform();
    sandbox.script("../ssh", "echo $GIT_TERMINAL_PROMPT $SSH_ASKPASS_REQUIRE > ../seen; exit 255");
    sandbox.git("config core.sshCommand ../ssh");
    sandbox.git("remote set-url origin git@git.example:acme/platform.git");
    sandbox.run(&format!("{CHANGE} --push")).exits(4).says("the commit is kept");
    assert_eq!(sandbox.read("../seen"), "0 force\n");
}

#[test]
fn a_new_branch_takes_the_commit_but_not_the_manifests() {
    let start = || with_remote(platform());
    with_each_backend(start, |sandbox| {
        sandbox.run(&format!("{CHANGE} --new-branch review/rds --push")).success();
        assert_eq!(sandbox.branch(), "review/rds");
        assert_eq!(sandbox.git("rev-parse HEAD~"), sandbox.git("rev-parse main"));
        assert_eq!(remote_tip(sandbox, "review/rds"), sandbox.last_commit("%H"));
        assert!(sandbox.read(ROOT_APP).contains("targetRevision: main"));
        sandbox.assert_sound();
    });
}

#[test]
fn a_new_branch_needs_a_free_and_valid_name() {
    with_each_backend(platform, |sandbox| {
        sandbox.git("branch taken");
        for name in ["taken", "main"] {
            sandbox.refuses(&format!("{CHANGE} --new-branch {name}"), 2).says("already exists");
        }
        sandbox.refuses(&format!("{CHANGE} --new-branch a..b"), 2).says("--new-branch");
        sandbox.refuses(&format!("{CHANGE} --new-branch taken/below"), 4).says("taken");
        sandbox.run(&format!("{CHANGE} --new-branch free")).success();
    });
}

const BUCKET: &str = "infrastructure/dev/aws-bucket-logs.yaml";
const REMOVE_PROVIDER: &str = "remove service aws:s3";

/// The remote has a bucket, which a local commit removes.
fn with_unpushed_removal() -> Sandbox {
    let sandbox = with_remote(Sandbox::init("--service aws:s3,aws:ec2"));
    sandbox.run("add resource aws-bucket logs --push").success();
    sandbox.git(&format!("rm -q {BUCKET}"));
    sandbox.commit_all();
    sandbox
}

#[test]
fn a_push_is_judged_against_what_the_remote_has() {
    let sandbox = with_unpushed_removal();
    let pushed = remote_tip(&sandbox, "main");
    sandbox
        .refuses(&format!("{REMOVE_PROVIDER} --push --new-branch review"), 3)
        .says("Bucket dev/logs");
    // It is the remote that is asked, and not its copy here.
    sandbox.git("update-ref refs/remotes/origin/main HEAD");
    for line in [REMOVE_PROVIDER, "add service aws:rds", "regenerate", "regenerate --dry-run"] {
        let run = sandbox.refuses(&format!("{line} --push"), 3);
        run.says("Bucket dev/logs would be pruned").says("the commits that the remote lacks");
    }
    assert_eq!(remote_tip(&sandbox, "main"), pushed);

    sandbox.git("push -q origin main");
    sandbox.run(&format!("{REMOVE_PROVIDER} --push")).success().never_says("warning");
}

#[test]
fn what_an_earlier_commit_allowed_is_not_asked_again() {
    let sandbox = with_remote(Sandbox::init("--cloud aws --examples"));
    sandbox.run("regenerate --push").success();
    sandbox.run("regenerate --set examples=false --allow-delete -m 'No examples'").success();
    sandbox.run("add service aws:rds --push").success();
    sandbox.assert_sound();
}

#[test]
fn without_a_push_a_change_that_needs_an_earlier_one_synced_gets_a_warning() {
    let sandbox = with_unpushed_removal();
    sandbox.run("remove service aws:ec2").success().never_says("warning");
    let warning =
        "together with this one, Provider crossplane-contrib-provider-aws-s3 would be stranded";
    sandbox.run(&format!("{REMOVE_PROVIDER} --quiet")).success().says(warning);
}

#[test]
#[cfg(unix)]
fn an_alias_from_the_ssh_configuration_is_pushed_to_but_not_written_into_manifests_unsaid() {
    for (origin, code) in
        [("git@work:acme/a.git", 0), ("git@github.com-work:acme/a.git", 0), ("work:acme/a.git", 2)]
    {
        let sandbox = repository("");
        sandbox.git(&format!("remote add origin {origin}"));
        sandbox.run("init --yes").exits(code).says("an alias from your SSH configuration");
    }
    let sandbox = with_remote(repository(""));
    sandbox.script("../ssh", "exec git-receive-pack ../remote.git");
    sandbox.git("config core.sshCommand ../ssh");
    sandbox.git("config ssh.variant simple");
    sandbox.git("remote add origin work:acme/a.git");
    sandbox
        .run("init --repo-url git@github.com:acme/a.git --yes --push")
        .success()
        .never_says("alias");
    assert_eq!(remote_tip(&sandbox, "work"), sandbox.last_commit("%H"));
}

#[test]
fn a_push_needs_a_branch() {
    let sandbox = with_remote(platform());
    sandbox.git("switch -q --detach");
    sandbox.refuses(&format!("{CHANGE} --push"), 2).says("HEAD is detached");
    sandbox.run(&format!("{CHANGE} --push --new-branch review")).success();
}

#[test]
fn a_trailer_allows_only_the_harm_that_its_commit_does() {
    let sandbox =
        with_remote(Sandbox::init("--cloud aws --examples --set clouds.gcp.project=acme-one"));
    sandbox.run("regenerate --push").success();
    sandbox.run("regenerate --set clouds.aws.secretName=other --allow-delete").success();
    sandbox.edit("providers/gcp/config/default.yaml", "acme-one", "acme-two");
    let run = sandbox.refuses("add env qa --push", 3);
    run.says("providers/gcp/config/default.yaml").never_says("providers/aws");

    sandbox
        .git("commit -q --allow-empty -m Meant -m 'Allow-Delete: ClusterProviderConfig default'");
    sandbox.run("add env qa --push").success();
}

#[test]
fn commits_that_are_still_to_be_pulled_are_not_passed_over() {
    let sandbox = with_remote(Sandbox::init("--service aws:s3,aws:ec2"));
    sandbox.run("add resource aws-bucket logs --push").success();
    sandbox.git("reset -q --hard HEAD~");
    let run = sandbox.run(&format!("{REMOVE_PROVIDER} --push")).exits(4);
    run.says("has commits that HEAD lacks").says("then `planewright regenerate --push`");
    sandbox.git("pull -q --rebase origin main");
    sandbox.refuses("regenerate --push", 3).says("in use by Bucket dev/logs");
}

#[test]
fn a_push_is_judged_across_a_move_of_the_platforms_folder() {
    let sandbox = with_remote(repository(""));
    sandbox.run(&init_line("old")).success();
    sandbox.run("-C old add resource aws-bucket logs --push").success();
    sandbox.git("mv old new");
    sandbox.run("-C new regenerate --set repo.path=new --no-commit").success();
    sandbox.commit_all();
    sandbox.run("-C new regenerate --push --dry-run").success();
    sandbox.git(&format!("rm -q new/{BUCKET}"));
    sandbox.commit_all();
    sandbox.refuses("-C new add env qa --push", 3).says("Bucket dev/logs would be pruned");
}

#[test]
fn the_remote_need_not_be_named_origin() {
    let sandbox = with_unpushed_removal();
    sandbox.git("remote rename origin upstream");
    sandbox.run(REMOVE_PROVIDER).success().says("has not seen your earlier changes");
}
