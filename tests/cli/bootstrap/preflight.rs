//! What stops a bootstrap before it changes anything.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{SSH_KEY, SSH_URL, Scene, app};
use crate::support::Run;

#[test]
fn all_problems_are_reported_at_once() {
    let scene = Scene::new("--cloud aws,azure --set repo.auth=token");
    scene.repo.git("commit -q --allow-empty -m Later");
    scene.kubernetes("v1.25.16-eks-1");
    let run = scene.refused("--output json", 4).says("6 problems");
    let problems = run.json()["problems"].to_string();
    for expected in [
        "is not on main",
        "git push origin HEAD:main",
        "Kubernetes 1.25 is too old",
        "Kubernetes 1.25 has no ValidatingAdmissionPolicy",
        "--secret repo-credentials=repo-credentials.txt",
        "--secret aws-credentials=aws-credentials.ini, or set AWS_ACCESS_KEY_ID",
        "`azure-credentials` is missing",
    ] {
        assert!(problems.contains(expected), "{expected:?} is not in {problems}");
    }
}

#[test]
fn without_a_terminal_it_takes_yes() {
    let scene = Scene::keyless("");
    Run::from(scene.command("").output().unwrap())
        .exits(2)
        .says("--yes")
        .says("https://lab.invalid");
    assert_eq!(scene.log("changes"), "");
}

#[test]
fn each_way_of_missing_the_cluster_has_its_own_message() {
    let scene = Scene::keyless("");
    scene
        .refused("--context prodution", 2)
        .says("no context `prodution`")
        .says("mean `production`?");
    scene.put("refuse", "version --output");
    scene.refused("", 4).says("cannot reach the cluster at https://lab.invalid");
    scene.put("refuse", "can-i");
    scene.refused("", 4).says("may not create CRDs");
    scene.put("refuse", "kubectl config");
    scene.refused("", 2).says("cannot read the kubeconfig");
    scene.put("refuse", "kustomize");
    scene.refused("", 4).says("`kubectl kustomize ./argocd/install` failed");
}

#[test]
fn a_missing_kubectl_is_named() {
    let scene = Scene::keyless("");
    let path = std::env::var_os("PATH").unwrap();
    let git = std::env::split_paths(&path).map(|it| it.join("git")).find(|it| it.exists()).unwrap();
    symlink(git, scene.file("bin/git")).unwrap();
    fs::remove_file(scene.file("bin/kubectl")).unwrap();
    let run = scene.run_with("", &[("PATH", scene.file("bin").to_str().unwrap())]);
    run.exits(4).says("`kubectl` is not installed").says("1 problem");
}

#[test]
fn the_remote_has_to_hold_what_is_applied() {
    let scene = Scene::keyless("");
    let repo = &scene.repo;
    repo.replace("argocd/install/kustomization.yaml", "resources:", "# Edited\nresources:");
    scene.refused("", 2).says("differs from the remote's main").says("install/kustomization.yaml");

    // Behind the remote, it would put an older install over the running one.
    repo.commit_all();
    scene.push();
    repo.git("reset -q --hard HEAD~");
    scene.refused("", 2).says("pull if the remote is ahead");

    repo.git(&format!(
        "--git-dir {} update-ref -d refs/heads/main",
        scene.file("remote.git").display()
    ));
    scene.refused("", 2).says("has no branch main yet");
    fs::remove_dir_all(scene.file("remote.git")).unwrap();
    scene.refused("", 4).says("cannot read https://github.com/acme/platform.git");
}

#[test]
fn a_remote_that_is_ahead_elsewhere_is_only_a_warning() {
    let scene = Scene::keyless("");
    let repo = &scene.repo;
    repo.write("notes.txt", "From a colleague");
    repo.commit_all();
    scene.push();
    repo.git("reset -q --hard HEAD~");
    repo.git("remote remove origin");
    repo.git("reflog expire --expire=now --all");
    repo.git("gc -q --prune=now");
    let refs = repo.git("for-each-ref");
    scene.run("").success().says("differs from this disk in 1 file, such as notes.txt");
    assert_eq!(repo.git("for-each-ref"), refs);
}

#[test]
fn an_error_of_check_stops_it() {
    let scene = Scene::keyless("");
    scene.repo.replace("argocd/applications/argocd.yaml", "argocd/install", "argocd/instal");
    scene.repo.commit_all();
    scene.push();
    scene.refused("", 2).says("missing-path").says("argocd/applications/argocd.yaml:");
}

#[test]
fn an_unknown_host_key_comes_with_its_remedy() {
    let scene = Scene::at(SSH_URL, "--cloud aws --set clouds.aws.auth=pod-identity");
    let key = scene.secret("repo-credentials", SSH_KEY);
    scene.refused(&key, 2).says("`ssh-keyscan git.acme.invalid`").says("repo.knownHosts");

    let host_key = "git.acme.invalid ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";
    scene.repo.run(&format!("regenerate --set 'repo.knownHosts=[{host_key}]'")).success();
    scene.push();
    scene.run(&key).success();
}

#[test]
fn a_newer_kubernetes_and_a_missing_certificate_are_warnings() {
    let expose = "{kind: ingress, host: argocd.acme.example, tls: {secretName: wildcard}}";
    let scene = Scene::keyless(&format!("--argocd-version v2.12.3 --set 'argocd.expose={expose}'"));
    (scene.run("").success())
        .says("Argo CD 2.12 is tested with Kubernetes 1.26 to 1.29, and this is 1.34")
        .says("create secret tls wildcard")
        .says("https://argocd.acme.example")
        .never_says("port-forward");
}

#[test]
fn argocd_2_cannot_apply_itself_server_side_on_kubernetes_1_35() {
    let scene = Scene::keyless("--argocd-version v2.12.3");
    scene.kubernetes("v1.35.0");
    scene.refused("", 4).says("Kubernetes 1.35 is too new").says("upgrade --major");

    scene.repo.edit("argocd/applications/argocd.yaml", "ServerSideApply=true", "PruneLast=true");
    scene.push();
    scene.run("").success().says("and this is 1.35");
}

#[test]
fn a_traefik_that_is_not_the_addon_is_a_warning() {
    let class = |metadata: Value| [json!({"kind": "IngressClass", "metadata": metadata})];
    let of_k3s = class(json!({"labels": {"app.kubernetes.io/instance": "traefik-kube-system"}}));
    let scene = Scene::keyless("");
    scene.list("ingressclasses", &of_k3s);
    scene.run("").success().never_says("IngressClass");

    scene.repo.run("regenerate --set 'addons=[traefik]'").success();
    scene.push();
    scene.run("").success().says("--disable=traefik");
    let id = "traefik:networking.k8s.io/IngressClass:traefik/traefik";
    scene.list(
        "ingressclasses",
        &class(json!({"annotations": {"argocd.argoproj.io/tracking-id": id}})),
    );
    scene.run("").success().never_says("IngressClass");
}

fn settings(namespace: &str, data: Value) -> Value {
    json!({"metadata": {"name": "argocd-cm", "namespace": namespace}, "data": data})
}

#[test]
fn another_argocd_is_taken_over_only_with_the_flag() {
    let scene = Scene::keyless("");
    let ours = settings("argocd", json!({"ours": "yes"}));
    let mut by_helm = ours.clone();
    by_helm["metadata"]["annotations"] = json!({"meta.helm.sh/release-name": "argo"});
    for (found, sign) in [
        (settings("gitops", json!({"ours": "yes"})), "in the namespace gitops"),
        (settings("argocd", Value::Null), "its setting `ours`"),
        (by_helm, "the Helm release `argo`"),
    ] {
        scene.list("configmaps", &[found]);
        scene.refused("", 3).says(sign).says("--take-over");
    }

    scene.list("configmaps", &[ours]);
    scene.put("customresourcedefinitions", "{}");
    for (field, value) in
        [("repoURL", "https://github.com/acme/other.git"), ("path", "other/argocd")]
    {
        let mut root = app("root", "Synced", "Healthy", &[]);
        root["spec"]["source"][field] = value.into();
        scene.list("applications.argoproj.io", &[root]);
        scene.refused("", 3).says(value);
    }
    scene.run("--take-over").success().says("taking over");
}

#[test]
fn an_argocd_from_this_repository_is_ours() {
    let scene = Scene::keyless("");
    scene.put("customresourcedefinitions", "{}");
    scene.list("configmaps", &[settings("argocd", json!({"ours": "yes", "more": "too"}))]);
    scene.run("").success().never_says("taking over");

    // Once it runs this root, its settings may be those of an earlier commit.
    scene.list("configmaps", &[settings("argocd", json!({"ours": "once"}))]);
    scene.list("applications.argoproj.io", &[app("root", "Synced", "Healthy", &[])]);
    scene.run("").success().never_says("taking over");
}
