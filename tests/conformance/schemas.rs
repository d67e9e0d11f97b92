//! Every snapshot is built by kustomize and Helm, and accepted by the API server's strict dry run.

use crate::lab::Lab;
use crate::support::{Files, Run, Sandbox, files_in, project_path, snapshot_names};
use crate::tools::tool;

/// The one snapshot whose CRDs are older than the others'.
const OLDEST: &str = "crossplane-1";

/// The snapshots sign in to these stores without a key.
const STORES_WITH_A_SECRET: [(&str, &str); 3] = [
    (
        "azure-key-vault",
        "--set secrets.url=https://acme.vault.azure.net \
         --set secrets.tenantId=22222222-2222-2222-2222-222222222222",
    ),
    ("gcp-secret-manager", "--set secrets.project=acme-dev"),
    ("vault", "--set secrets.url=https://vault.acme.example"),
];

#[test]
fn the_api_server_accepts_the_oldest_snapshot() {
    validate("schemas-oldest", &Sandbox::snapshot(OLDEST));
}

#[test]
fn the_api_server_accepts_all_other_snapshots() {
    let together = Sandbox::new();
    let add = |folder: &str, files: Files| {
        files.iter().for_each(|(path, text)| together.write(&format!("{folder}/{path}"), text));
    };
    for name in snapshot_names().iter().filter(|name| *name != OLDEST) {
        add(name, files_in(&project_path("snapshots").join(name)));
    }
    for (store, settings) in STORES_WITH_A_SECRET {
        let repo = Sandbox::init(&format!("--cloud aws --set secrets.store={store} {settings}"));
        add(store, repo.files());
    }
    // The cluster's own Gateway brings this CRD.
    let routes =
        "../shared/upstream/gateway-api/v1.6.1/crds/gateway.networking.k8s.io_httproutes.yaml";
    together.write("httproutes.yaml", std::fs::read(project_path(routes)).unwrap());
    together.write("provider-configs.yaml", crate::catalog::config_crds());
    validate("schemas", &together);
}

#[track_caller]
fn validate(lab: &str, repo: &Sandbox) {
    Lab::new(lab, repo).run(&["validate", repo.dir().to_str().unwrap()]).success();
}

#[test]
fn actionlint_accepts_the_workflow() {
    let repo = Sandbox::snapshot("production");
    let mut actionlint = tool("actionlint", &repo);
    actionlint.arg(".github/workflows/planewright.yaml");
    Run::from(actionlint.output().unwrap()).success();
}
