//! The commands that a bootstrap runs.

use std::fs;

use serde_json::json;

use super::{APPS, AWS_INI, Scene, app};
use crate::support::Run;

#[test]
fn it_installs_then_creates_the_secrets_then_applies_the_root() {
    let scene = Scene::new("--cloud aws");
    (scene
        .run(&(scene.secret("aws-credentials", AWS_INI) + " --kubeconfig 'my config'"))
        .success())
    .says("https://lab.invalid")
    .says("platform has converged")
    .says("kubectl '--kubeconfig=my config' --context=lab -n argocd port-forward")
    .says("argocd-initial-admin-secret");

    let changes = scene.log("changes");
    let expected = [
        r#""Namespace","metadata":{"name":"argocd"}"#,
        "name: argocd-cm",
        r#""Namespace","metadata":{"name":"crossplane-system"}"#,
        r#""name":"aws-credentials""#,
        "--filename=./argocd/root.yaml",
        "refresh",
    ];
    assert_eq!(changes.lines().count(), expected.len(), "{changes}");
    for (index, (change, expected)) in changes.lines().zip(expected).enumerate() {
        assert!(change.contains(expected), "{change} lacks {expected}");
        assert!(change.starts_with("kubectl --kubeconfig=my config --context=lab "), "{change}");
        assert_eq!(change.contains("--server-side"), index < 4, "{change}");
    }
}

#[test]
fn a_run_that_failed_at_any_step_is_finished_by_the_next() {
    let scene = Scene::new("--cloud aws");
    let secret = scene.secret("aws-credentials", AWS_INI);
    scene.run(&secret).success();
    let whole = scene.log("changes");
    for step in [
        r#"{"name":"argocd"}"#,
        "argocd-controller",
        "deployments",
        "Established",
        r#"{"name":"crossplane-system"}"#,
        "stringData",
        "root.yaml",
        "applicationsets",
    ] {
        scene.put("refuse", step);
        scene
            .run(&format!("{secret} --timeout 1s"))
            .exits(4)
            .says("refused")
            .says("goes on from here");
        fs::remove_file(scene.file("refuse")).unwrap();
        scene.put("changes", "");
        scene.run(&secret).success();
        assert_eq!(scene.log("changes"), whole, "after a failure at {step}");
    }
}

#[test]
fn a_step_that_fails_is_a_problem_in_the_json() {
    let scene = Scene::new("--cloud aws");
    scene.put("refuse", "stringData");
    let flags = scene.secret("aws-credentials", AWS_INI) + " --output json";
    let result = scene.run(&flags).exits(4).json();
    assert_eq!((&result["converged"], &result["context"]), (&json!(false), &json!("lab")));
    let problem = result["problems"][0].to_string();
    assert!(problem.contains("refused") && problem.contains("goes on from here"), "{problem}");
}

#[test]
fn a_dry_run_prints_the_commands_and_runs_none() {
    let scene = Scene::new("--cloud aws");
    let flags = scene.secret("aws-credentials", AWS_INI) + " --context lab";
    let steps = scene.run(&format!("{flags} --dry-run --output json")).success().json();
    assert_eq!(steps["steps"][2]["title"], "Apply the root");
    let printed = scene.run(&format!("{flags} --dry-run")).success().stdout;
    assert_eq!(scene.log("calls"), "");

    scene.run(&flags).success();
    let calls = scene.log("calls");
    let is_step =
        |call: &&str| [" apply ", " wait ", " kustomize "].iter().any(|it| call.contains(it));
    assert_eq!(calls.lines().filter(is_step).count(), 7);
    for call in calls.lines().filter(is_step) {
        assert!(printed.contains(call), "{call} is not in:\n{printed}");
    }
}

#[test]
fn a_chart_is_built_by_the_users_helm() {
    let scene = Scene::keyless("--set argocd.install=helm --set argocd.namespace=gitops");
    scene.run("").success();
    let calls = scene.log("calls");
    let expected = "helm dependency update ./argocd/install\n\
                    helm template argocd ./argocd/install --include-crds --skip-tests \
                    --namespace=gitops --kube-version=v1.34.3\n";
    assert!(calls.contains(expected), "{calls}");
    assert!(scene.log("changes").contains("--namespace gitops\tkind: ConfigMap"));
}

#[test]
fn it_uses_the_specs_layout_from_any_folder() {
    let scene = Scene::keyless(
        "--set 'layout.root={name: top, file: argocd/top.yaml}' --set 'layout.argocd={path: setup}'",
    );
    scene.list(APPS, &[app("top", "Synced", "Healthy", &[])]);
    let mut command = scene.command("--yes");
    Run::from(command.current_dir(scene.repo.path("crossplane")).output().unwrap()).success();
    let (calls, dir) = (scene.log("calls"), scene.repo.dir().canonicalize().unwrap());
    assert!(calls.contains(&format!("kustomize {}/setup\n", dir.display())), "{calls}");
    assert!(calls.contains(&format!("--filename={}/argocd/top.yaml\n", dir.display())), "{calls}");
}

#[test]
fn an_adopted_repository_is_bootstrapped_under_its_own_names() {
    let scene = Scene::adopted();
    scene.list(APPS, &[app("app-of-apps", "Synced", "Healthy", &[])]);
    scene.refused("", 2).says("--secret aws-creds=");

    (scene.run(&scene.secret("aws-creds", AWS_INI)).success())
        .says("Argo CD 2.12 is tested with")
        .says("has converged");
    assert_eq!(scene.data("aws-creds"), json!({"creds": AWS_INI}));
    let calls = scene.log("calls");
    assert!(calls.contains("kubectl kustomize ./gitops/setup\n"), "{calls}");
    assert!(calls.contains("argocd --filename=./gitops/app-of-apps.yaml\n"), "{calls}");
    scene.repo.assert_clean();
}

#[test]
fn a_timeout_needs_its_unit() {
    let scene = Scene::keyless("");
    for time in ["10", "0s", "m", "-1h", "9999999999999999999h"] {
        scene.run(&format!("--dry-run --timeout={time}")).exits(2).says("such as 90s");
    }
    scene.run("--dry-run --timeout 1h30m").success();
}

#[test]
fn an_argocd_that_manages_itself_is_installed_again_only_if_it_cannot() {
    let scene = Scene::keyless("");
    scene.put("customresourcedefinitions", "{}");
    scene.list("configmaps", &[json!({"metadata": {"namespace": "argocd"}})]);
    let mut own = app("argocd", "Synced", "Healthy", &[]);
    own["status"]["resources"] = json!([{"kind": "ConfigMap", "name": "argocd-cm"}]);
    scene.list("applications.argoproj.io", std::slice::from_ref(&own));
    scene.run("").success().says("manages its own install");
    assert!(!scene.log("changes").contains("argocd-cm"));

    own["status"]["conditions"] = json!([{"type": "ComparisonError", "message": "key mismatch"}]);
    scene.list("applications.argoproj.io", &[own]);
    scene.run("").success();
    assert!(scene.log("changes").contains("argocd-cm"));
}

#[test]
fn an_install_may_be_plain_manifests() {
    let scene = Scene::keyless("");
    fs::remove_dir_all(scene.repo.path("argocd/install")).unwrap();
    let manifest = |name| format!("apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}");
    for name in ["first", "second"] {
        scene.repo.write(&format!("argocd/install/{name}.yaml"), manifest(name));
    }
    scene.repo.commit_all();
    scene.push();
    scene.run("").success();
    let stream = format!("{} --- {}", manifest("first"), manifest("second")).replace('\n', " ");
    assert!(scene.log("changes").contains(&stream), "{}", scene.log("changes"));
}
