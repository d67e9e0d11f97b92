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

#[test]
#[ignore = "second tier"]
fn the_api_server_accepts_each_kind_that_is_added() {
    let pins = [("aws", "v2.6.0"), ("azure", "v2.7.0"), ("gcp", "v3.0.0"), ("terraform", "v1.1.1")];
    validate("schemas-kinds", &with_each_kind(&pins));
}

#[test]
#[ignore = "second tier"]
fn the_api_server_accepts_each_kind_that_is_added_at_the_oldest_pins() {
    let pins =
        [("aws", "v1.23.0"), ("azure", "v1.13.0"), ("gcp", "v1.14.0"), ("terraform", "v0.21.0")];
    validate("schemas-oldest-kinds", &with_each_kind(&pins));
}

/// The CRDs that there are of these releases, each with what `add resource` writes for it.
fn with_each_kind(pins: &[(&str, &str)]) -> Sandbox {
    let together = Sandbox::new();
    for (cloud, pin) in pins {
        let crds =
            files_in(&project_path(&format!("../shared/upstream/provider-{cloud}/{pin}/crds")));
        for scope in ["cluster", "namespaced"] {
            let is_wanted = |file: &str| !file.contains("config") || file.contains("configuration");
            let is_of_scope = |file: &str| file.contains(".m.") == (scope == "namespaced");
            let crds = Vec::from_iter(
                crds.iter().filter(|(file, _)| is_wanted(file) && is_of_scope(file)),
            );
            if crds.is_empty() {
                assert_eq!(scope, "namespaced", "no CRDs of {cloud} {pin}");
                continue;
            }
            let project = if *cloud == "gcp" { "--set clouds.gcp.project=acme-dev" } else { "" };
            let repo = Sandbox::init(&format!(
                "--cloud {cloud} {project} --pin provider-{cloud}={pin} --set crossplane.scope={scope} \
                 --set environments.dev.protect=true"
            ));
            for (file, crd) in crds {
                let kind = str::from_utf8(crd)
                    .unwrap()
                    .lines()
                    .find_map(|it| it.strip_prefix("    kind: "));
                let service = file.split('.').next().filter(|it| *it != "tf").unwrap_or_default();
                let kind = format!("{cloud}:{service}/{}", kind.unwrap());
                repo.add_resource_with_any_values(&format!(
                    "{kind} a --connection-secret a --no-commit"
                ));
                together.write(&format!("crds/{file}"), crd);
            }
            for (file, text) in files_in(&repo.path("infrastructure/dev")) {
                together.write(&format!("{scope}/{file}"), text);
            }
        }
    }
    together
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
