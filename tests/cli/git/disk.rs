//! Symlinks, permissions and odd files in the work tree.

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;

use super::*;
use crate::support::files_in;

const BROKEN: &str = "apiVersion: v1\nkind: [\n";

#[test]
fn nothing_is_written_through_a_symlink() {
    for (link, target) in
        [("argocd", "../out"), (".planewright", "../out"), ("renovate.json", "../out/new")]
    {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("../out")).unwrap();
        symlink(target, sandbox.path(link)).unwrap();
        sandbox.refuses(&init_line(""), 3).says(&format!("{link} is a symbolic link"));
        assert_eq!(files_in(&sandbox.path("../out")), Files::new());
    }
}

#[test]
fn a_generated_file_that_became_a_symlink_is_not_replaced() {
    let sandbox = platform();
    sandbox.git("mv README.md MANUAL.md");
    symlink("MANUAL.md", sandbox.path("README.md")).unwrap();
    sandbox.commit_all();
    sandbox.refuses(CHANGE, 3).says("README.md is a symbolic link");
}

#[test]
fn a_symlink_is_read_only_if_it_stays_inside() {
    let sandbox = platform();
    let link = sandbox.path("argocd/applications/linked.yaml");
    for target in ["../outside.txt", ".git/private.txt", "inside.txt"] {
        sandbox.write(target, BROKEN);
        symlink(sandbox.path(target), &link).unwrap();
        assert_eq!(sandbox.run("check").stdout.contains("linked.yaml"), target == "inside.txt");
        fs::remove_file(&link).unwrap();
    }
}

#[test]
fn ignored_folders_and_nested_repositories_are_not_read() {
    let sandbox = platform();
    sandbox.append(".gitignore", "vendor/\n");
    sandbox.write("argocd/applications/vendor/broken.yaml", BROKEN);
    sandbox.write("argocd/applications/nested/broken.yaml", BROKEN);
    sandbox.git("init -q argocd/applications/nested");
    sandbox.run("check").success().never_says("broken.yaml");

    sandbox.git("add -f argocd/applications/vendor");
    sandbox.run("check").says("vendor/broken.yaml");

    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    sandbox.run("check").success().never_says("broken.yaml");
}

#[test]
fn loops_pipes_and_huge_files_do_no_harm() {
    let sandbox = platform();
    symlink(".", sandbox.path("argocd/loop")).unwrap();
    symlink("self.yaml", sandbox.path("self.yaml")).unwrap();
    assert!(sandbox.program("mkfifo").arg("pipe.yaml").status().unwrap().success());
    fs::File::create(sandbox.path("disk.img")).unwrap().set_len(64 << 30).unwrap();
    sandbox.run(CHANGE).success();
    assert_eq!(sandbox.commit_count(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_unicode_does_no_harm() {
    use std::os::unix::ffi::OsStrExt;

    with_each_backend(platform, |sandbox| {
        fs::write(sandbox.dir().join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")), "").unwrap();
        sandbox.commit_all();
        sandbox.run(CHANGE).success();
        assert_eq!(sandbox.commit_count(), 3);
        sandbox.assert_sound();
    });
}

#[test]
fn a_file_keeps_its_mode() {
    with_each_backend(platform, |sandbox| {
        fs::set_permissions(sandbox.path("README.md"), Permissions::from_mode(0o750)).unwrap();
        sandbox.commit_all();
        sandbox.run(CHANGE).success();
        assert!(sandbox.committed_paths().contains("README.md"));
        assert_eq!(sandbox.path("README.md").metadata().unwrap().mode() & 0o777, 0o750);
        sandbox.assert_sound();
    });
}

#[test]
fn a_read_only_folder_leaves_the_old_state() {
    for folder in ["", "providers/aws/provider", ".planewright/base", ".git", ".git/refs/heads"] {
        fails_with_read_only(&platform(), folder, CHANGE);
    }
    fails_with_read_only(&Sandbox::new(), "", &init_line(""));
    fails_with_read_only(&Sandbox::new(), "", &init_line("new"));
}

#[track_caller]
fn fails_with_read_only(sandbox: &Sandbox, folder: &str, line: &str) {
    let before = sandbox.state();
    let mode = |mode| fs::set_permissions(sandbox.path(folder), Permissions::from_mode(mode));
    mode(0o555).unwrap();
    let run = run_unprivileged(sandbox, line);
    mode(0o755).unwrap();
    run.exits(4).says("Permission denied");
    assert!(sandbox.state() == before, "something changed with {folder:?} read-only");
    sandbox.assert_no_leftovers();
}

/// Permissions mean nothing to root, so under root the sandbox is lent to `nobody`.
fn run_unprivileged(sandbox: &Sandbox, line: &str) -> Run {
    const NOBODY: u32 = 65534;
    if sandbox.dir().metadata().unwrap().uid() != 0 {
        return sandbox.run(line);
    }
    let give_to = |user| {
        for entry in WalkDir::new(sandbox.path("..")) {
            chown(entry.unwrap().path(), Some(user), None).unwrap();
        }
    };
    // `nobody` may be unable to reach the build folder. A copy made by a child is never busy.
    let program = sandbox.home().join("program");
    let mut copy = sandbox.program("cp");
    assert!(copy.arg(env!("CARGO_BIN_EXE_planewright")).arg(&program).status().unwrap().success());
    give_to(NOBODY);
    let mut command = sandbox.program(program.to_str().unwrap());
    let output = command.args(shlex::split(line).unwrap()).uid(NOBODY).output().unwrap();
    give_to(0);
    output.into()
}

#[test]
fn a_planted_journal_cannot_reach_outside() {
    let sandbox = platform();
    sandbox.write("../out/precious", "");
    symlink("../out", sandbox.path("link")).unwrap();
    let empty_blob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
    for (path, code) in [("link/precious", 0), ("../out/precious", 4)] {
        let plan = serde_json::json!({
            "files": [{"path": path, "existed": false, "new": empty_blob}],
            "newFolders": [],
            "git": {"head": {"commit": sandbox.last_commit("%H")}, "paths": [], "createsRepository": false},
        });
        sandbox.write(&format!("{JOURNAL}/plan.json"), plan.to_string());
        sandbox.run("regenerate").exits(code);
        assert!(sandbox.exists("../out/precious"));
    }
}
