//! `regenerate`, `status` and `diff`. What the merge does with edits is in `merge/`.

use serde_json::json;

use crate::support::{SPEC, Sandbox, assert_same_files, snapshot_names, utf16};

const ROOT: &str = "argocd/root.yaml";
const VALUES: &str = "crossplane/values.yaml";

#[test]
fn with_nothing_to_do_no_file_is_touched() {
    for name in snapshot_names() {
        let sandbox = Sandbox::snapshot(&name);
        let modified = |path: &String| sandbox.path(path).metadata().unwrap().modified().unwrap();
        let times = || sandbox.files().keys().map(modified).collect::<Vec<_>>();
        let before = times();
        sandbox.run_idle("regenerate", 0).says("Nothing to do");
        assert_eq!(times(), before, "{name}");
    }
}

#[test]
fn an_edited_spec_is_rendered_and_committed_with_what_changed() {
    let [uncommitted, committed, by_flag] = [(); 3].map(|()| Sandbox::init("--cloud aws"));
    uncommitted.replace(SPEC, "[s3]", "[s3, rds]");
    committed.edit(SPEC, "[s3]", "[s3, rds]");
    uncommitted
        .run_idle("regenerate --dry-run", 0)
        .says("+ providers/aws/provider/provider-aws-rds");
    for sandbox in [&uncommitted, &committed] {
        sandbox.run("-C providers/aws regenerate").success();
        sandbox.assert_clean();
        assert_eq!(sandbox.subject(), "Regenerate: add provider-aws-rds");
    }
    by_flag.run("regenerate --set 'clouds.aws.services=[s3, rds]'").success();
    assert_eq!(by_flag.subject(), "Set clouds.aws.services=[s3, rds]");
    assert!(by_flag.git("log -1 --format=%b").contains("provider-aws-rds.yaml"));
    for sandbox in [&uncommitted, &committed] {
        assert_same_files(&sandbox.files(), &by_flag.files(), "an edited spec");
    }
}

#[test]
fn no_commit_writes_the_files_and_message_names_the_commit() {
    let sandbox = Sandbox::init("");
    sandbox.run("regenerate --set argocd.ha=True --message 'Go HA'").success();
    assert_eq!(sandbox.subject(), "Go HA");
    sandbox.assert_holds("argocd/install/kustomization.yaml", "manifests/ha/");
    sandbox.run("regenerate --set argocd=null --no-commit").success().says("no commit was made");
    assert_eq!(sandbox.commit_count(), 2);
    assert_eq!(sandbox.git("diff HEAD~"), "");
}

#[test]
fn a_spec_is_saved_the_way_that_it_was() {
    let sandbox = Sandbox::init("--no-commit");
    let plain = sandbox.read(SPEC);
    sandbox.run("add env prod --no-commit").success();
    let changed = sandbox.read(SPEC);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (before, after) in
        [(windows(&plain).into_bytes(), windows(&changed)), (utf16(&plain), changed.clone())]
    {
        sandbox.write(SPEC, before);
        sandbox.run("add env prod --no-commit").success();
        assert_eq!(sandbox.read(SPEC), after);
    }
}

#[test]
fn status_tells_edits_from_drift_and_restore_undoes_them() {
    let sandbox = Sandbox::snapshot("default");
    let generated = sandbox.files();
    sandbox.run_idle("status --check", 0).says("Up to date");
    sandbox.git("rm -q renovate.json");
    sandbox.git("mv crossplane/values.yaml crossplane/base-values.yaml");
    sandbox.edit(ROOT, "limit: -1", "limit: 5");

    let status = sandbox.run_idle("status --check --output json", 0).json();
    assert_eq!(status["edited"], json!([ROOT]));
    assert_eq!(status["deleted"], json!(["renovate.json"]));
    assert_eq!(status["moved"], json!([{"from": VALUES, "to": "crossplane/base-values.yaml"}]));
    sandbox.run("status").says("Edited:\n  argocd/root.yaml\nDeleted:\n  renovate.json\nMoved:");
    sandbox.run_idle("regenerate", 0);
    assert_eq!(sandbox.run("diff").success().stdout, "");

    sandbox.replace(ROOT, "limit: 5", "limit: [not even committed");
    sandbox.run("-C argocd regenerate --restore root.yaml").success();
    assert_eq!(sandbox.subject(), "Restore argocd/root.yaml");
    assert!(!sandbox.exists("renovate.json"));
    sandbox.run("regenerate --restore renovate.json --restore crossplane/").success();
    assert_same_files(&sandbox.files(), &generated, "restored");
    sandbox.assert_clean();
}

#[test]
fn only_a_change_to_what_argo_cd_or_renovate_reads_is_drift() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.edit(SPEC, "name: platform", "name: renamed");
    let status = sandbox.run_idle("status --check --output json", 0).json();
    assert_eq!(status["pending"], json!([{"path": "README.md", "change": "changed"}]));

    sandbox.edit(SPEC, "[s3]", "[s3, rds]");
    sandbox.run_idle("status", 0);
    sandbox.run_idle("status --check", 1).says("+ providers/aws/provider/provider-aws-rds.yaml");
}

#[test]
fn diff_is_a_patch_that_does_what_regenerate_does() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.replace(ROOT, "limit: -1", "limit: 5");
    sandbox.replace(SPEC, "[s3]", "[rds]");
    sandbox.replace(SPEC, "branch: main", "branch: next");
    sandbox.edit(SPEC, "name: platform", "name: platform\nenvironments: {qa: {}}");
    sandbox.write("../change.patch", sandbox.run_idle("diff", 0).stdout);
    sandbox.run("regenerate").success();
    let regenerated = sandbox.git("rev-parse HEAD");
    sandbox.git("reset -q --hard HEAD~");
    sandbox.git("apply --index ../change.patch");
    assert_eq!(sandbox.git(&format!("diff --stat {regenerated} -- :!.planewright")), "");
}

#[test]
fn what_a_newer_planewright_wrote_is_not_downgraded() {
    for (file, old, new) in
        [(SPEC, "format: 1", "format: 2\nnovelty: 1"), (".planewright/state.yaml", ": 0.", ": 99.")]
    {
        let sandbox = Sandbox::init("--no-commit");
        sandbox.replace(file, old, new);
        for line in ["regenerate", "upgrade", "status", "add env prod"] {
            sandbox.run_idle(line, 2).says("newer");
        }
    }
}

#[test]
fn only_the_platforms_own_folder_restores_everything() {
    let sandbox = Sandbox::init("");
    let generated = sandbox.read(VALUES);
    sandbox.write("notes/plan.txt", "Mine");
    sandbox.write(VALUES, format!("# Mine\n{generated}"));
    for line in
        ["-C notes regenerate --restore .", "regenerate --restore ''", "regenerate --restore /"]
    {
        sandbox.run_idle(line, 2);
    }
    sandbox.run("-C notes regenerate --restore ..").success();
    assert_eq!(sandbox.read(VALUES), generated);
}

#[test]
fn a_credential_file_that_is_no_longer_ignored_is_named() {
    let sandbox = Sandbox::init("--cloud aws");
    let line = "regenerate --set clouds.aws.auth=pod-identity --dry-run";
    sandbox.run(line).success().never_says("no longer ignores");
    sandbox.write("aws-credentials.ini", "[default]\n");
    sandbox.run(line).success().says("no longer ignores aws-credentials.ini");
}

#[test]
fn a_conflict_over_a_file_that_cannot_be_read_names_the_cause() {
    let sandbox = Sandbox::init("");
    let (file, line) = ("argocd/root.yaml", "regenerate --set repo.branch=next");
    let text = sandbox.read(file);
    for (damaged, cause) in [
        (text.replace("  name: ", "\tname: "), "in line "),
        (text.clone() + &"#".repeat(17 << 20), "over the limit of 16 MiB"),
    ] {
        sandbox.write(file, damaged);
        sandbox.commit_all();
        sandbox.run_idle(line, 3).says(cause);
    }
}
