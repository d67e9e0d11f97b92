//! Every option at once: from an empty cluster, and switched on in a running platform.

use crate::lab::Lab;
use crate::support::{Sandbox, files_in, project_path};

const CLUSTERS: [&str; 3] = ["eu", "us", "test"];

#[test]
#[ignore = "second tier"]
fn converges_and_an_app_reaches_exactly_the_selected_clusters() {
    let repo = Sandbox::snapshot("production");
    let lab = Lab::new("production", &repo).clusters(&CLUSTERS);
    let running_podinfo = || {
        let list = "get deployments -n podinfo-prod -o name";
        CLUSTERS.map(|cluster| lab.kubectl_on(cluster, list).success().stdout.contains("podinfo"))
    };
    lab.converge().flawless();
    assert_eq!(running_podinfo(), [false, false, false]);

    // The lab runs only the first of the controller's shards.
    let first_shard = r#"'{"stringData": {"shard": "0"}}'"#;
    lab.kubectl(&format!("patch -n argocd secret cluster-eu cluster-us -p {first_shard}"))
        .success();
    lab.kubectl("label -n argocd secret cluster-eu cluster-us tier=prod").success();
    lab.kubectl("label -n argocd secret cluster-test tier=test").success();
    for application in ["podinfo-prod-eu", "podinfo-prod-us"] {
        lab.wait_for(application, &["sync.status=Synced", "health.status=Healthy"]);
    }
    assert_eq!(running_podinfo(), [true, true, false]);

    lab.kubectl("label -n argocd secret cluster-us tier-").success();
    lab.wait_until_gone("podinfo-prod-us");
    assert_eq!(running_podinfo(), [true, true, false]);
}

#[test]
#[ignore = "second tier"]
fn switching_everything_on_deletes_only_the_single_redis() {
    let repo = Sandbox::snapshot("default");
    let lab = Lab::new("switch", &repo);
    lab.converge().flawless();

    for (path, content) in files_in(&project_path("snapshots/production")) {
        if path == "planewright.yaml" || path.ends_with(".j2") {
            repo.write(&path, content);
        }
    }
    repo.replace("planewright.yaml", "  ha: true\n  shards: 3\n", "");
    repo.commit_all();
    repo.run("regenerate").success();
    lab.resync().flawless();

    repo.run("regenerate --set argocd.ha=true --set argocd.shards=3").success();
    lab.resync().green().no_failed_sync().deleted_only(&[
        "Deployment argocd/argocd-redis",
        "NetworkPolicy argocd/argocd-redis-network-policy",
        "Role argocd/argocd-redis",
        "RoleBinding argocd/argocd-redis",
        "Service argocd/argocd-redis",
        "ServiceAccount argocd/argocd-redis",
    ]);
}
