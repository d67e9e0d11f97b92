//! Files that one side deletes, moves or adds, and work that is not committed yet.

use super::{diverged, render_next, rendering};

const QUOTA: &str = "kind: ResourceQuota\nmetadata:\n  name: quota\nspec:\n  pods: 1\n  cpu: 1\n";

#[test]
fn a_deleted_file_stays_deleted_and_is_reported() {
    let sandbox = rendering(&[("a.yaml", "a: 1\n")]);
    sandbox.git("rm -q a.yaml");
    render_next(&sandbox, &[("a.yaml", "a: 2\n")]);
    sandbox.commit_all();
    sandbox.run("regenerate").success().says("a.yaml stays deleted");
    assert!(!sandbox.exists("a.yaml"));
    sandbox.run_idle("regenerate", 0).never_says("a.yaml");
}

#[test]
fn a_moved_file_gets_this_change_and_the_next() {
    let sandbox = rendering(&[("a.yaml", QUOTA)]);
    sandbox.git("rm -q a.yaml");
    sandbox.write("team/b.yml", QUOTA.replace("pods: 1", "pods: 9"));
    for cpu in ["cpu: 2", "cpu: 3"] {
        render_next(&sandbox, &[("a.yaml", &QUOTA.replace("cpu: 1", cpu))]);
        sandbox.commit_all();
        sandbox.run("regenerate").success().says("went to team/b.yml");
        sandbox.assert_holds("team/b.yml", &format!("pods: 9\n  {cpu}\n"));
        assert!(!sandbox.exists("a.yaml"));
    }
}

#[test]
fn an_edit_moves_along_with_its_file() {
    let sandbox = rendering(&[("a.yaml", QUOTA)]);
    render_next(&sandbox, &[("team/b.yaml", &QUOTA.replace("cpu: 1", "cpu: 2"))]);
    sandbox.edit("a.yaml", "pods: 1", "pods: 9");
    sandbox.run("regenerate").success().says("with your edits");
    sandbox.assert_holds("team/b.yaml", "pods: 9\n  cpu: 2\n");
    assert!(!sandbox.exists("a.yaml"));
}

#[test]
fn of_a_dropped_folder_only_unedited_generated_files_go() {
    for (side, is_kept) in [("mine", true), ("new", false)] {
        let sandbox = rendering(&[("team/edited.yaml", QUOTA), ("team/plain.txt", "plain\n")]);
        sandbox.write("team/own.txt", "own\n");
        render_next(&sandbox, &[]);
        sandbox.edit("team/edited.yaml", "pods: 1", "pods: 9");
        sandbox
            .run_idle("regenerate", 3)
            .says("team/edited.yaml: you edited it")
            .never_says("plain");

        sandbox.run(&format!("regenerate --conflicts {side}")).success();
        assert_eq!(sandbox.exists("team/edited.yaml"), is_kept);
        assert!(sandbox.exists("team/own.txt") && !sandbox.exists("team/plain.txt"));
        sandbox.run_idle("regenerate", 0);
    }
}

#[test]
fn a_file_of_the_users_own_is_merged_or_a_conflict_and_never_overwritten() {
    let sandbox = rendering(&[]);
    sandbox.write("a.yaml", "mine: 1\nshared: 1\n");
    render_next(&sandbox, &[("a.yaml", "shared: 2\nnew: 1\n")]);
    sandbox.commit_all();
    sandbox.run_idle("regenerate", 3).says("a.yaml at shared");

    sandbox.edit("a.yaml", "shared: 1", "shared: 2");
    sandbox.run("regenerate").success().says("merged with yours");
    assert_eq!(sandbox.read("a.yaml"), "mine: 1\nshared: 2\nnew: 1\n");
}

#[test]
fn uncommitted_work_is_refused_only_where_it_overlaps_and_never_committed() {
    let sandbox = diverged("a.yaml", ["a: 1\nb: 1\n", "a: 1\nb: 1\n", "a: 1\nb: 2\n"]);
    sandbox.replace("argocd/root.yaml", "limit: -1", "limit: 5");
    sandbox.write("notes.txt", "unfinished\n");
    sandbox.replace("a.yaml", "a: 1", "a: 2");
    sandbox.run_idle("regenerate", 3).says("uncommitted").says("a.yaml").never_says("root.yaml");

    sandbox.git("commit -q -m Finish a.yaml");
    sandbox.run("regenerate").success();
    assert_eq!(sandbox.read("a.yaml"), "a: 2\nb: 2\n");
    assert_eq!(sandbox.git("status --porcelain"), " M argocd/root.yaml\n?? notes.txt");
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_repository() {
    let sandbox = rendering(&[("a.yaml", "a: 1\n")]);
    sandbox.git("rm -q a.yaml");
    sandbox.write("../outside.yaml", "a: 1\n");
    std::os::unix::fs::symlink("../outside.yaml", sandbox.path("a.yaml")).unwrap();
    render_next(&sandbox, &[("a.yaml", "a: 2\n")]);
    sandbox.commit_all();
    sandbox.run("regenerate").says("a.yaml");
    sandbox.run("regenerate --restore a.yaml").says("a.yaml");
    assert_eq!(sandbox.read("../outside.yaml"), "a: 1\n");
}
