//! Settings that libgit2 would skip: hooks, signing, filters, and newer repository formats.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use super::*;

const PROGRAM: &str = env!("CARGO_BIN_EXE_planewright");

#[test]
fn hooks_run_and_see_only_our_files() {
    let sandbox = platform();
    sandbox.script(".git/hooks/pre-commit", "git diff --cached --name-only '*.yaml' > ../seen");
    sandbox.script(".git/hooks/commit-msg", r#"printf '\nTicket: 7\n' >> "$1""#);
    sandbox.write("mine.yaml", "a: 1\n");
    sandbox.git("add mine.yaml");
    sandbox.run(CHANGE).success();
    let seen = sandbox.read("../seen");
    assert!(seen.contains(SPEC) && !seen.contains("mine.yaml"), "{seen}");
    assert!(sandbox.last_commit("%B").ends_with("Ticket: 7"));
    assert_eq!(sandbox.git("status --porcelain"), "A  mine.yaml");
}

#[test]
fn a_hook_may_format_what_is_committed() {
    let sandbox = platform();
    sandbox.script(".git/hooks/pre-commit", "echo Formatted. >> README.md; git add README.md");
    sandbox.run(CHANGE).success();
    assert!(sandbox.git("show HEAD:README.md").ends_with("Formatted."));
    sandbox.assert_sound();
}

#[test]
fn a_failing_hook_leaves_the_old_state() {
    let sandbox = platform();
    sandbox.script(".git/hooks/pre-commit", "echo x >> README.md; echo no way >&2; exit 1");
    sandbox.append(SPEC, "# staged\n");
    sandbox.git(&format!("add {SPEC}"));
    sandbox.append(SPEC, "# not staged\n");
    sandbox.refuses(CHANGE, 4).says("no way");
    sandbox.refuses(&format!("{CHANGE} --new-branch review"), 4).says("no way");
}

#[test]
fn a_failing_hook_leaves_nothing_of_init() {
    for sandbox in [Sandbox::new(), repository("")] {
        sandbox.script("../home/hooks/pre-commit", "echo no way; exit 1");
        sandbox.git("config --global core.hooksPath ~/hooks");
        sandbox.refuses(&init_line("deep/down"), 4).says("no way");
        sandbox.refuses(&init_line(""), 4).says("no way");
    }
}

#[test]
fn hooks_from_a_template_run_for_the_first_commit() {
    let sandbox = Sandbox::new();
    sandbox.script("../home/template/hooks/post-commit", "touch ../ran");
    sandbox.git("config --global init.templateDir ~/template");
    sandbox.run(&init_line("")).success();
    assert!(sandbox.exists("../ran"));
}

#[test]
fn commits_are_signed_or_not_made() {
    let sandbox = Sandbox::new();
    let sign = "cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2
        printf '%s\\n' '-----BEGIN PGP SIGNATURE-----' stand-in '-----END PGP SIGNATURE-----'";
    sandbox.script("../gpg", sign);
    sandbox.git("config --global commit.gpgSign true");
    sandbox.git("config --global gpg.program ../gpg");
    sandbox.run(&init_line("")).success();
    assert!(sandbox.git("cat-file commit HEAD").contains("gpgsig -----BEGIN PGP SIGNATURE"));

    sandbox.script("../gpg", "exit 2");
    sandbox.refuses(CHANGE, 4).says("failed to sign");
}

#[test]
fn filters_apply() {
    let sandbox = repository("");
    sandbox.git("config filter.upper.clean 'tr a-z A-Z'");
    sandbox.write(".git/info/attributes", "renovate.json filter=upper\n");
    sandbox.run(&init_line("")).success();
    let upper = sandbox.read("renovate.json").to_ascii_uppercase();
    assert_eq!(sandbox.git("show HEAD:renovate.json"), upper.trim_end());
    sandbox.assert_sound();
}

#[test]
fn sha256_repositories_work() {
    works_in(&repository("--object-format=sha256"));
    let sandbox = Sandbox::new();
    sandbox.run_with(&init_line(""), &[("GIT_DEFAULT_HASH", "sha256")]).success();
    assert_eq!(sandbox.last_commit("%H").len(), 64);
}

#[test]
fn a_split_index_works() {
    let sandbox = repository("");
    sandbox.git("update-index --split-index");
    works_in(&sandbox);
}

#[test]
fn an_index_for_many_files_works() {
    let sandbox = repository("");
    sandbox.git("config feature.manyFiles true");
    sandbox.git("update-index --index-version 4 --untracked-cache");
    works_in(&sandbox);
}

fn works_in(sandbox: &Sandbox) {
    let commits = sandbox.commit_count();
    sandbox.run(&init_line("sub")).success();
    assert!(sandbox.read(&format!("sub/{ROOT_APP}")).contains("path: sub/argocd"));
    sandbox.run(&format!("-C sub {CHANGE} --new-branch review")).success();
    assert_eq!((sandbox.branch().as_str(), sandbox.commit_count()), ("review", commits + 2));
    assert_eq!(sandbox.git("remote get-url origin"), URL);
    sandbox.assert_sound();
}

#[test]
fn a_sparse_checkout_loses_no_file() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let sandbox = repository("");
        sandbox.write("elsewhere/keep.txt", "keep\n");
        sandbox.commit_all();
        sandbox.git(&format!("sparse-checkout set {index} sub"));
        works_in(&sandbox);
        assert!(!sandbox.exists("elsewhere"));
        assert_eq!(sandbox.git("show HEAD:elsewhere/keep.txt"), "keep");
    }
}

#[test]
fn a_sparse_checkout_that_hides_generated_files_is_refused() {
    let sandbox = platform();
    for folders in ["argocd .planewright", "argocd crossplane providers infrastructure"] {
        sandbox.git(&format!("sparse-checkout set {folders}"));
        sandbox.refuses(CHANGE, 4).says("git sparse-checkout add");
    }
}

#[test]
fn settings_from_the_environment_count() {
    let sandbox = platform();
    let name = [
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "user.name"),
        ("GIT_CONFIG_VALUE_0", "Pipeline"),
    ];
    sandbox.run_with(CHANGE, &name).success();
    assert_eq!(sandbox.last_commit("%an"), "Pipeline");
}

#[test]
fn settings_included_by_remote_count_from_the_first_commit() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/work.inc", "[user]\nemail = tester@acme.example\n");
    let condition = "hasconfig:remote.*.url:https://github.com/acme/**";
    sandbox.git(&format!("config --global 'includeIf.{condition}.path' work.inc"));
    sandbox.run(&init_line("")).success();
    assert_eq!(sandbox.last_commit("%ae"), "tester@acme.example");
}

#[test]
fn a_second_planewright_may_read_but_not_write() {
    let sandbox = platform();
    let hook = format!(
        "'{PROGRAM}' regenerate > ../second 2>&1; echo exit $? >> ../second
        '{PROGRAM}' status > ../reader 2>&1; echo exit $? >> ../reader"
    );
    sandbox.script(".git/hooks/pre-commit", &hook);
    sandbox.run(CHANGE).success();
    let (second, reader) = (sandbox.read("../second"), sandbox.read("../reader"));
    assert!(second.contains("another planewright") && second.ends_with("exit 4\n"), "{second}");
    assert!(!reader.contains("interrupted") && reader.ends_with("exit 0\n"), "{reader}");
    sandbox.assert_sound();
}

#[test]
fn a_git_that_outlives_a_killed_run_keeps_the_lock() {
    let sandbox = platform();
    let wait = "touch ../waiting; while [ -e ../waiting ]; do sleep 0.05; done";
    sandbox.script(".git/hooks/pre-commit", wait);
    let mut child = sandbox.command(CHANGE).stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.exists("../waiting") {
        assert!(child.try_wait().unwrap().is_none(), "the hook never ran");
        sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    sandbox.run(CHANGE).exits(4).says("another planewright");

    fs::remove_file(sandbox.path("../waiting")).unwrap();
    sandbox.run(CHANGE).success().says("finished the commit");
    assert_eq!(sandbox.commit_count(), 2);
    sandbox.assert_sound();
}
