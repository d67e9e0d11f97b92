//! A setting protects only on an Argo CD that knows it.

use super::workloads::CLAIM;
use super::*;

const FILE: &str = "apps/db/claim.yaml";

/// An app with a volume, whose Application has this patch to its sync policy.
fn with_policy(argocd: &str, policy: &str, claim: &str) -> Sandbox {
    let patch = format!(
        "{{target: {{kind: Application, name: db-*}}, patch: {{spec: {{syncPolicy: {policy}}}}}}}"
    );
    // `check` would refuse a field that this Argo CD lacks, before the guard is asked.
    let sandbox = Sandbox::init(&format!(
        "--argocd-version {argocd} --set apps.db.kind=manifests --set 'patches=[{patch}]' \
         --set 'check.ignore=[{{rule: invalid-field}}]'"
    ));
    sandbox.write(FILE, claim);
    sandbox.commit_all();
    sandbox
}

#[test]
fn an_applications_delete_false_needs_argocd_3_4_and_no_exception() {
    const RENAME: &str = "regenerate --set layout.db-dev.name=db-development";
    let policy = "{syncOptions: [Delete=false]}";
    with_policy("3.4", policy, CLAIM).run(RENAME).success();
    assert_stopped(&with_policy("3.3", policy, CLAIM), RENAME, FILE, "PersistentVolumeClaim");
    let exception = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n  \
                     annotations: {argocd.argoproj.io/sync-options: Delete=true}\n";
    assert_stopped(&with_policy("3.4", policy, exception), RENAME, FILE, "PersistentVolumeClaim");
}

#[test]
fn an_older_argocd_prunes_in_spite_of_newer_switches() {
    const RESTORE: &str = "regenerate --restore apps/db/configmap.yaml";
    for (policy, too_old, new_enough) in [
        ("{syncOptions: [Prune=false]}", "3.3", "3.4"),
        ("{automated: {enabled: false}}", "3.0", "3.1"),
    ] {
        for (argocd, code) in [(too_old, 3), (new_enough, 0)] {
            let sandbox = with_policy(argocd, policy, "");
            sandbox.write("apps/db/configmap.yaml", CLAIM);
            sandbox.commit_all();
            sandbox.run(RESTORE).exits(code).says("PersistentVolumeClaim");
        }
    }
}

#[test]
fn going_back_to_an_older_series_gets_a_warning() {
    let sandbox = Sandbox::init("--argocd-version 3.5");
    assert_warned(&sandbox, "regenerate --pin argocd=3.3", "would go back to 3.3");
    assert_silent(&sandbox, "regenerate --pin argocd=v3.5.9");
}
