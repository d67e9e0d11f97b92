//! An Application may sync a commit before it has that commit's source.

use super::workloads::CLAIM;
use super::*;

#[test]
fn a_root_prunes_the_children_that_leave_its_old_folder() {
    const MOVE: &str = "regenerate --set layout.root.path=argocd/apps";
    let sandbox = with_bucket("--set apps.db.kind=manifests");
    // The other two are the admission policy and its binding.
    assert_warned(&sandbox, MOVE, "ConfigMap db-dev/db, ConfigMap db-prod/db and 2 more may be");
    sandbox.write("apps/db/claim.yaml", CLAIM);
    sandbox.commit_all();
    let object = "PersistentVolumeClaim db-dev/data may be deleted by a sync that still reads the old folder";
    assert_stopped(&sandbox, MOVE, "apps/db/claim.yaml", object);
    assert_stopped(
        &sandbox,
        &format!("{MOVE} --set layout.root.name=top"),
        "apps/db/claim.yaml",
        object,
    );
    assert_silent(&sandbox, "regenerate --set layout.root.name=top");

    sandbox.edit("argocd/root.yaml", "prune: true", "prune: false");
    assert_silent(&sandbox, MOVE);
}

#[test]
fn a_folder_that_is_left_empty_is_pruned_but_one_that_is_gone_is_not() {
    const MOVE: &str = "regenerate --set layout.infrastructure-dev.path=cloud --no-commit";
    let sandbox = with_bucket("");
    sandbox.write("cloud/bucket.yaml", sandbox.read(BUCKET));
    sandbox.git(&format!("rm -q {BUCKET}"));
    assert_silent(&sandbox, MOVE);
    sandbox.write("infrastructure/dev/README.md", "Ours.\n");
    assert_warned(
        &sandbox,
        MOVE,
        "Bucket dev/logs may be deleted by a sync that still reads the old folder",
    );
}

#[test]
fn crossplane_is_not_uninstalled_by_the_finalizer_of_its_old_name() {
    const RENAME: &str = "regenerate --set layout.crossplane.name=core";
    let (sandbox, file) = (with_bucket(""), "argocd/crossplane-bootstrap/crossplane.yaml");
    assert_silent(&sandbox, RENAME);
    sandbox.edit(
        file,
        "metadata:\n",
        "metadata:\n  finalizers: [resources-finalizer.argocd.argoproj.io]\n",
    );
    assert_stopped(
        &sandbox,
        RENAME,
        file,
        "Application crossplane would be deleted, which uninstalls",
    );
}
