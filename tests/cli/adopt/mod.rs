//! `adopt`, and working in what it has taken over.

mod additions;
mod improve;
mod layouts;

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Files, Sandbox, assert_same_files, snapshot_names};

const PROVIDER: &str = "control-plane/packages/s3.yaml";

fn handwritten() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/handwritten")
}

/// Adopts, and asserts that no file changed and that nothing is left to do.
#[track_caller]
fn adopted(repo: Sandbox) -> Sandbox {
    repo.git("add -A");
    repo.git("commit -q --allow-empty -m 'Write it by hand'");
    let before = repo.files();
    repo.run("adopt").success();
    assert_same_files(&without_records(repo.files()), &before, "after adopt");
    repo.run("regenerate").success().says("Nothing to do");
    repo.run("status --check").success();
    repo.assert_clean();
    repo
}

fn without_records(mut files: Files) -> Files {
    files.retain(|path, _| path != "planewright.yaml" && !path.starts_with(".planewright/"));
    files
}

/// The last commit's changes to the user's files, as Git's letters and paths.
fn last_change(repo: &Sandbox) -> Vec<String> {
    let changes = repo
        .git("show --name-status --no-renames --format= -- . :!.planewright :!planewright.yaml");
    changes.lines().map(|line| line.replace('\t', " ")).collect()
}

/// A snapshot without the files that say that planewright wrote it.
fn manifests_of(snapshot: &str) -> Sandbox {
    let repo = Sandbox::snapshot(snapshot);
    fs::remove_file(repo.path("planewright.yaml")).unwrap();
    fs::remove_dir_all(repo.path(".planewright")).unwrap();
    repo
}

#[test]
fn adopting_a_snapshot_changes_nothing() {
    for name in snapshot_names() {
        adopted(manifests_of(&name));
    }
}

/// A new key of the spec needs no entry here: what `adopt` does not infer counts as the user's edit.
#[test]
fn it_infers_what_the_manifests_say() {
    let expected: BTreeMap<String, BTreeMap<String, Value>> =
        serde_json::from_str(include_str!("inferences.json")).unwrap();
    for (snapshot, keys) in expected {
        let report = manifests_of(&snapshot).run("adopt --dry-run --output json").success().json();
        let inferences = report["inferences"].as_array().unwrap();
        for (key, value) in keys {
            let inferred = inferences.iter().rfind(|it| it["key"] == key).map(|it| &it["value"]);
            assert_eq!(inferred, Some(&value), "{key} of {snapshot}");
        }
    }
}

#[test]
fn each_inference_names_its_file_and_the_rest_is_left_alone() {
    let repo = handwritten();
    let report = repo.run("adopt --dry-run --output json").success().json();
    repo.assert_clean();
    let inferred = |key: &str| {
        let found = report["inferences"].as_array().unwrap().iter().find(|it| it["key"] == key);
        found
            .map(|it| format!("{} from {}", it["value"], it["file"].as_str().unwrap()))
            .unwrap_or_default()
    };
    assert_eq!(inferred("versions.argocd"), r#""v2.12.3" from gitops/setup/kustomization.yaml"#);
    assert_eq!(inferred("versions.crossplane"), r#""1.16.0" from charts/crossplane/Chart.yaml"#);
    assert_eq!(
        inferred("clouds.aws.registry"),
        format!(r#""xpkg.upbound.io/upbound" from {PROVIDER}"#)
    );
    assert_eq!(
        inferred("clouds.aws.secretName"),
        r#""aws-creds" from control-plane/accounts/aws.yaml"#
    );
    assert_eq!(inferred("clouds.aws.region"), r#""us-east-2" from cloud/storage/invoices.yaml"#);
    assert_eq!(inferred("apps.podinfo.namespace"), r#""web" from gitops/platform/50-podinfo.yaml"#);
    let left: Vec<_> =
        report["leftAlone"].as_array().unwrap().iter().map(|it| &it["file"]).collect();
    assert_eq!(left, ["cloud/storage/invoices.yaml", "gitops/platform/40-storage.yaml"]);
}

#[test]
fn a_version_that_no_file_has_is_not_said_to_come_from_one() {
    let repo = handwritten();
    repo.git("rm -qr charts/crossplane gitops/platform/10-crossplane.yaml gitops/setup");
    let report = repo.run("adopt --dry-run --output json").success().json();
    let mut assumed = Vec::new();
    for inference in report["inferences"].as_array().unwrap() {
        let text = |key: &str| inference[key].as_str().unwrap_or_default();
        match text("key").strip_prefix("versions.") {
            Some(pin) if text("file").starts_with("(no install found") => assumed.push(pin),
            Some(_) => repo.assert_holds(text("file"), text("value")),
            None => {}
        }
    }
    assert_eq!(assumed, ["crossplane", "argocd"]);
}

#[test]
fn only_a_file_that_was_there_is_called_deleted() {
    let repo = adopted(handwritten());
    repo.run("status").success().never_says("Deleted");
    repo.run("add cloud azure").success().never_says("deleted").says("never had them: PLATFORM.md");

    repo.run("improve manual").success();
    repo.git("rm -q PLATFORM.md renovate.json");
    let status = repo.run("status --output json").success().json();
    assert_eq!(status["deleted"], json!(["PLATFORM.md", "renovate.json"]));
    assert!(status["absent"].as_array().unwrap().contains(&json!(".gitattributes")));
}

#[test]
fn the_users_own_gitignore_stays_as_it_is_and_a_generated_one_is_kept_current() {
    // Unlike the generated one altogether, and so like it that a merge would go through.
    for own in ["*.pem\n", "# Mine\naws-creds.ini\nkubeconfig\n\n*.pem\n"] {
        let repo = handwritten();
        repo.write(".gitignore", own);
        let repo = adopted(repo);
        repo.run("status").success().never_says(".gitignore");
        repo.run("add cloud azure").success().says("keep azure-credentials.json out of Git");
        repo.run("remove cloud azure").success();
        assert_eq!(repo.read(".gitignore"), own);
    }
    let repo = adopted(handwritten());
    repo.run("improve manual").success();
    repo.edit(".gitignore", "Chart.lock\n", "Chart.lock\n*.pem\n");
    repo.run("add cloud azure").success().never_says("out of Git");
    repo.assert_holds(".gitignore", "azure-credentials.json");
}

#[test]
fn a_new_service_looks_like_its_siblings() {
    let repo = adopted(handwritten());
    repo.run("add service aws:rds").success();
    assert_eq!(last_change(&repo), ["A control-plane/packages/rds.yaml"]);
    assert_eq!(
        without_annotations(&repo.read("control-plane/packages/rds.yaml")),
        repo.read(PROVIDER).replace("s3", "rds")
    );
    repo.assert_holds("control-plane/packages/rds.yaml", "Prune=false");
}

/// Providers without the annotations that keep Argo CD from deleting a new one.
fn without_annotations(providers: &str) -> String {
    let is_other = |line: &&str| *line != "  annotations:\n" && !line.starts_with("    ");
    providers.split_inclusive('\n').filter(is_other).collect()
}

#[test]
fn a_new_app_and_a_new_cloud_go_under_the_root() {
    let repo = adopted(handwritten());
    repo.run("add app redis --chart-repo https://charts.acme.example --version 1.0.0").success();
    assert!(repo.exists("charts/redis/Chart.yaml"));
    repo.run("add cloud azure").success();
    assert!(repo.read("providers/azure/provider/provider-azure-network.yaml").contains(":v1.13.0"));
    repo.run("graph").success().says("redis-dev").says("providers-azure");
    assert!(
        repo.exists("gitops/platform/redis-dev.yaml")
            && repo.exists("gitops/platform/providers-azure.yaml")
    );
    repo.run("check").success();
}

#[test]
fn upgrade_moves_pins_in_place_however_they_are_spelt() {
    let repo = adopted(handwritten());
    let before = repo.files();
    repo.run("upgrade --pin argocd=v2.12.13").success();
    for (path, old, new) in [
        ("charts/crossplane/Chart.yaml", "1.16.0", "1.17.6"),
        ("gitops/setup/kustomization.yaml", "v2.12.3", "v2.12.13"),
        (PROVIDER, "v1.14.0", "v1.23.0"),
    ] {
        assert_eq!(repo.read(path), String::from_utf8_lossy(&before[path]).replace(old, new));
    }
    assert_eq!(last_change(&repo).len(), 3);
}

#[test]
fn the_guard_knows_the_users_own_resources() {
    let repo = adopted(handwritten());
    repo.run("remove service aws:s3 --set patches=null --conflicts new")
        .exits(3)
        .says("acme-invoices");
}

#[test]
fn removing_an_app_takes_its_layout_along() {
    let repo = adopted(handwritten());
    repo.run("remove app podinfo --conflicts new").success();
    assert!(
        !repo.read("planewright.yaml").contains("podinfo")
            && !repo.exists("gitops/platform/50-podinfo.yaml")
    );
}

#[test]
fn what_is_not_argocd_with_crossplane_is_refused() {
    let repo = Sandbox::new();
    repo.write("deployment.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n");
    repo.run("adopt")
        .exits(2)
        .says("looked for an Argo CD Application")
        .says("found 0 Applications");
    assert_eq!(repo.files().len(), 1);
    Sandbox::init("").run("adopt").exits(2).says("already has a planewright platform");
}

#[test]
fn two_roots_are_the_users_choice() {
    let repo = handwritten();
    repo.write(
        "gitops/other.yaml",
        repo.read("gitops/app-of-apps.yaml").replace("app-of-apps", "other"),
    );
    repo.run("adopt").exits(2).says("gitops/other.yaml").says("--root FILE");
    repo.run("adopt --root README.md").exits(2).says("contains no Application");
    repo.run("adopt --root ./gitops/other.yaml").success();
    assert!(repo.read("planewright.yaml").contains("file: gitops/other.yaml"));
}

#[test]
fn a_misspelt_part_of_the_layout_is_refused() {
    let repo = adopted(handwritten());
    repo.run("regenerate --set layout.crosplane.name=x")
        .exits(2)
        .says("did you mean `crossplane`?");
}
