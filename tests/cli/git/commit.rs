//! What goes into a commit, and what stays out of it.

use std::fs;

use super::*;
use crate::support::files_in;

#[test]
fn init_makes_a_repository_on_the_branch_of_the_spec() {
    with_each_backend(Sandbox::new, |sandbox| {
        sandbox.run(&init_line("--branch release/live")).success();
        assert_eq!(sandbox.branch(), "release/live");
        assert_eq!(sandbox.git("remote get-url origin"), URL);
        assert_eq!(sandbox.commit_count(), 1);
        assert_eq!(sandbox.last_commit("%an <%ae>"), "Tester <tester@example.com>");
        assert_eq!(sandbox.git("ls-files").lines().count(), sandbox.files().len());
        sandbox.assert_sound();
    });
}

#[test]
fn a_repository_without_commits_moves_to_the_branch_of_the_spec() {
    with_each_backend(Sandbox::new, |sandbox| {
        sandbox.git("init -q -b master");
        sandbox.write("draft.txt", "mine\n");
        sandbox.git("add draft.txt");
        sandbox.run(&init_line("--branch main")).success();
        assert_eq!(sandbox.git("branch"), "* main");
        assert_eq!(sandbox.git("status --porcelain"), "A  draft.txt");
    });
}

#[test]
fn an_existing_repository_keeps_its_branch_origin_and_staged_work() {
    let start = || repository("");
    with_each_backend(start, |sandbox| {
        sandbox.git("remote add origin git@github.com:acme/platform.git");
        sandbox.write("notes.txt", "staged\n");
        sandbox.write("new.txt", "staged\n");
        sandbox.git("add .");
        sandbox.write("notes.txt", "not staged\n");
        sandbox.write("untracked.txt", "mine\n");
        let status = sandbox.git("status --porcelain=v2");

        for line in [&init_line("--branch main"), CHANGE] {
            sandbox.run(line).success();
            assert_eq!(sandbox.git("status --porcelain=v2"), status);
            assert!(!sandbox.committed_paths().contains(".txt"));
        }
        assert_eq!(sandbox.commit_count(), 3);
        assert_eq!(sandbox.git("branch"), "* work");
        assert_eq!(sandbox.git("remote get-url origin"), "git@github.com:acme/platform.git");
    });
}

#[test]
fn a_subfolder_with_spaces_and_accents_joins_the_repository_above() {
    let start = || repository("");
    with_each_backend(start, |sandbox| {
        sandbox.run(&init_line("'mon équipe/plate forme'")).success();
        sandbox.run(&format!("-C 'mon équipe/plate forme/argocd' {CHANGE}")).success();
        assert!(!sandbox.exists("mon équipe/plate forme/.git"));
        assert_eq!(sandbox.commit_count(), 3);
        let app = sandbox.git(&format!("show 'HEAD:mon équipe/plate forme/{ROOT_APP}'"));
        assert!(app.contains("mon équipe/plate forme/argocd"), "{app}");
        sandbox.assert_sound();
    });
}

#[test]
fn with_no_identity_planewright_commits_as_itself() {
    with_each_backend(Sandbox::new, |sandbox| {
        sandbox.git("config --global --remove-section user");
        sandbox.run(&init_line("")).success();
        assert_eq!(sandbox.last_commit("%an %cn"), "planewright planewright");
        let author = [("GIT_AUTHOR_NAME", "Pipeline"), ("GIT_AUTHOR_EMAIL", "ci@example.com")];
        sandbox.run_with(CHANGE, &author).success();
        assert_eq!(sandbox.last_commit("%an %cn"), "Pipeline planewright");
    });
}

#[test]
fn a_plain_repository_needs_no_git_program() {
    let sandbox = Sandbox::new();
    for line in [&init_line(""), CHANGE] {
        sandbox.run_with(line, &[("PATH", "")]).success();
    }
    assert_eq!(sandbox.commit_count(), 2);
    sandbox.assert_sound();
}

#[test]
fn the_message_is_committed_as_given() {
    with_each_backend(platform, |sandbox| {
        sandbox.run(&format!("{CHANGE} --message '#42 Use RDS'")).success();
        assert_eq!(sandbox.last_commit("%B"), "#42 Use RDS");
    });
}

#[test]
fn with_nothing_to_do_there_is_no_commit_and_no_branch() {
    with_each_backend(platform, |sandbox| {
        let before = sandbox.state();
        sandbox.run("regenerate --new-branch review").success();
        assert_eq!(sandbox.state(), before);
        sandbox.run(&format!("{CHANGE} --new-branch review")).success();
    });
}

#[test]
fn an_edited_spec_is_committed_but_other_edits_are_not() {
    with_each_backend(platform, |sandbox| {
        sandbox.replace(SPEC, "s3", "rds");
        sandbox.append(ROOT_APP, "# mine\n");
        sandbox.run("regenerate --yes").success();
        assert_eq!(sandbox.git("status --porcelain"), format!(" M {ROOT_APP}"));
        assert!(sandbox.committed_paths().lines().any(|path| path == SPEC));
    });
}

#[test]
fn uncommitted_work_in_a_file_that_would_change_is_refused() {
    let hide = ["update-index --assume-unchanged", "update-index --skip-worktree"];
    for action in ["diff", "add"].into_iter().chain(hide) {
        with_each_backend(platform, |sandbox| {
            sandbox.write("README.md", format!("Mine.\n\n{}", sandbox.read("README.md")));
            sandbox.git(&format!("{action} README.md"));
            sandbox.refuses(CHANGE, 3).says("README.md");
            sandbox.run("add app web --kind manifests").success();
        });
    }
}

#[test]
fn generated_files_are_committed_and_read_in_spite_of_ignore_rules() {
    with_each_backend(Sandbox::new, |sandbox| {
        sandbox.write("../home/.config/git/ignore", "providers/\n*.json\n.planewright/\n");
        sandbox.run(&init_line("")).success();
        sandbox.run(CHANGE).success();
        assert_eq!(sandbox.git("ls-files").lines().count(), sandbox.files().len());
        assert_eq!(sandbox.files(), changed_platform());
    });
}

#[test]
fn a_merge_in_progress_is_refused() {
    let sandbox = platform();
    sandbox.git("switch -q -c side");
    sandbox.write("notes.txt", "side\n");
    sandbox.commit_all();
    sandbox.git("switch -q main");
    sandbox.git("merge -q --no-ff --no-commit side");
    sandbox.refuses(CHANGE, 4).says("git merge --abort");
}

#[test]
fn the_lock_of_a_running_git_is_respected() {
    let sandbox = platform();
    sandbox.write(".git/index.lock", "");
    let before = sandbox.state();
    sandbox.run(CHANGE).exits(4).says("another Git process");
    assert_eq!(sandbox.state(), before);
    assert!(sandbox.exists(".git/index.lock"));
}

#[test]
fn a_damaged_repository_is_not_replaced() {
    let sandbox = repository("");
    let head = sandbox.git("rev-parse HEAD");
    fs::remove_file(sandbox.path(".git/HEAD")).unwrap();
    sandbox.run(&init_line("")).exits(4).says("not a repository");
    assert_eq!(sandbox.read(".git/refs/heads/work").trim(), head);
    assert!(!sandbox.exists(SPEC));
}

#[test]
fn a_detached_head_takes_the_commit() {
    with_each_backend(platform, |sandbox| {
        sandbox.git("switch -q --detach");
        sandbox.run(CHANGE).success();
        assert_eq!((sandbox.branch(), sandbox.commit_count()), (String::new(), 2));
        assert_eq!(sandbox.git("rev-list --count main"), "1");
        sandbox.assert_sound();
    });
}

#[test]
fn a_linked_worktree_commits_to_its_own_branch() {
    with_each_backend(platform, |sandbox| {
        sandbox.git("worktree add -q -b side ../side");
        sandbox.run(&format!("-C ../side {CHANGE}")).success();
        assert_eq!(sandbox.git("rev-list --count side"), "2");
        assert_eq!(sandbox.git("-C ../side status --porcelain"), "");
        assert_eq!(sandbox.commit_count(), 1);
        sandbox.assert_sound();
    });
}

#[test]
fn a_shallow_clone_gives_the_same_result() {
    with_each_backend(platform, |sandbox| {
        sandbox.git("commit -q --allow-empty -m Later");
        sandbox.git("clone -q --no-local --depth 1 . ../shallow");
        sandbox.run(&format!("-C ../shallow {CHANGE}")).success();
        assert_eq!(files_in(&sandbox.path("../shallow")), changed_platform());
        assert_eq!(sandbox.git("-C ../shallow rev-list --count HEAD"), "2");
    });
}

#[test]
fn without_git_the_files_are_the_same() {
    let sandbox = platform();
    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    sandbox.refuses(&format!("{CHANGE} --new-branch review"), 2).says("no Git repository");
    sandbox.run(CHANGE).success();
    assert_eq!(sandbox.files(), changed_platform());
    assert!(!sandbox.exists(".git"));
}

#[test]
fn a_checkout_with_crlf_commits_lf() {
    with_each_backend(platform, |sandbox| {
        sandbox.git("config --global core.autocrlf true");
        sandbox.write(".git/info/attributes", "* text eol=crlf\n");
        sandbox.git("rm -rq .");
        sandbox.git("reset -q --hard");
        assert!(sandbox.read(SPEC).contains("\r\n"));
        sandbox.run(CHANGE).success();
        sandbox.assert_sound();

        let plain = platform();
        plain.run(CHANGE).success();
        assert_eq!(sandbox.last_commit("%T"), plain.last_commit("%T"));
    });
}

#[test]
fn a_name_in_another_letter_case_is_a_collision() {
    for (mine, ours) in [("Renovate.json", "renovate.json"), ("ArgoCD/notes.txt", "argocd")] {
        let sandbox = Sandbox::new();
        sandbox.write(mine, "{}\n");
        sandbox.refuses(&init_line(""), 3).says("letter case").says(ours);
    }
}

#[test]
fn a_file_for_a_folder_or_a_folder_for_a_file_is_a_collision() {
    for (mine, complaint) in [
        ("argocd", "argocd"),
        ("renovate.json/notes.txt", "renovate.json"),
        ("crossplane/.git/HEAD", "crossplane is a Git repository"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(mine, "mine\n");
        sandbox.refuses(&init_line(""), 3).says(complaint);
    }
}

#[test]
fn emptied_folders_go() {
    let sandbox = Sandbox::init("--cloud aws,azure");
    sandbox.write("providers/azure/config/notes.txt", "mine\n");
    sandbox.run("regenerate --yes --set 'clouds={aws: {services: [s3]}}'").success();
    assert!(!sandbox.exists("providers/azure/provider"));
    assert!(!sandbox.exists(".planewright/base/providers/azure"));
    assert_eq!(sandbox.read("providers/azure/config/notes.txt"), "mine\n");
}

fn changed_platform() -> Files {
    let sandbox = platform();
    sandbox.run(CHANGE).success();
    sandbox.files()
}
