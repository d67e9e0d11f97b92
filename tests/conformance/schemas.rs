//! Every snapshot is built by kustomize and Helm, and accepted by the API server's strict dry run.

use crate::lab::Lab;
use crate::support::{Run, Sandbox, files_in, project_path, snapshot_names};
use crate::tools::tool;

/// The one snapshot whose CRDs are older than the others'.
const OLDEST: &str = "crossplane-1";

#[test]
fn the_api_server_accepts_the_oldest_snapshot() {
    validate("schemas-oldest", &Sandbox::snapshot(OLDEST));
}

#[test]
fn the_api_server_accepts_all_other_snapshots() {
    let together = Sandbox::new();
    for name in snapshot_names().iter().filter(|name| *name != OLDEST) {
        for (path, content) in files_in(&project_path("snapshots").join(name)) {
            together.write(&format!("{name}/{path}"), content);
        }
    }
    // The cluster's own Gateway brings this CRD.
    let routes =
        "../shared/upstream/gateway-api/v1.6.1/crds/gateway.networking.k8s.io_httproutes.yaml";
    together.write("httproutes.yaml", std::fs::read(project_path(routes)).unwrap());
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
