//! The real Renovate reads every snapshot. It only extracts, so it needs no network.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::support::{Run, Sandbox, files_in, project_path, snapshot_names};
use crate::tools::{self, tool};

/// Renovate's name for a dependency, and its version.
type Found = BTreeSet<(String, String)>;

#[test]
fn every_configuration_is_valid() {
    let files = snapshot_names().into_iter().map(|it| format!("snapshots/{it}/renovate.json"));
    let mut args = vec!["--strict".to_owned(), "--no-global".to_owned()];
    args.extend(files.map(|file| project_path(&file).to_str().unwrap().to_owned()));
    run("renovate-config-validator", &args, &Sandbox::new());
}

#[test]
fn every_pin_is_found() {
    // Renovate is slow to start, so snapshots that differ only in rules share a run, as subfolders.
    let mut runs: BTreeMap<String, Vec<(String, Sandbox)>> = BTreeMap::new();
    for name in snapshot_names() {
        let repo = Sandbox::snapshot(&name);
        let mut config: Value = serde_json::from_str(&repo.read("renovate.json")).unwrap();
        config.as_object_mut().unwrap().remove("packageRules");
        runs.entry(config.to_string()).or_default().push((name, repo));
    }
    for (config, repos) in runs {
        let together = Sandbox::new();
        together.write("renovate.json", config);
        for (name, repo) in &repos {
            for (path, content) in repo.files() {
                together.write(&format!("{name}/{path}"), content);
            }
        }
        let extracted = extract(&together);
        for (name, repo) in &repos {
            assert_has_every_pin(&found_under(&extracted, name), repo, name);
        }
    }
}

fn assert_has_every_pin(found: &Found, repo: &Sandbox, snapshot: &str) {
    let status = repo.run("status --output json").success().json();
    let listed = status["pins"].as_array().unwrap().iter();
    let mut pins: Vec<_> = listed.map(|pin| (text(&pin["name"]), text(&pin["current"]))).collect();
    assert!(pins.len() >= 2, "every platform pins Argo CD and Crossplane: {status}");
    let spec: Value = serde_yaml::from_str(&repo.read("planewright.yaml")).unwrap();
    pins.extend(spec["ci"]["tag"].as_str().map(|tag| ("planewright", tag)));
    for (pin, version) in pins {
        // `provider-aws` stands for `provider-aws-s3`, and `podinfo-prod` for `podinfo`.
        let is_pin = |dependency: &str| {
            let name = dependency.rsplit('/').next().unwrap().replace("argo-cd", "argocd");
            name.starts_with(pin) || pin.starts_with(&name)
        };
        let is_found = found.iter().any(|(name, value)| is_pin(name) && value == version);
        assert!(is_found, "snapshots/{snapshot}: {pin} {version} is not among {found:#?}");
    }
}

#[test]
fn a_family_moves_together_and_a_major_waits_for_approval() {
    #[derive(Debug, Deserialize)]
    struct Proposal {
        dependency: String,
        update: String,
        branch: String,
        held: bool,
    }

    let repo = Sandbox::snapshot("environments");
    repo.run("add cloud azure").success();
    repo.write("../extracted.json", extract(&repo).to_string());
    let script = project_path("tests/conformance/proposals.mjs");
    let renovate = tools::folder().join("renovate/node_modules/renovate");
    let args = [script, renovate, repo.path("../extracted.json")];
    let proposals: Vec<Proposal> =
        serde_json::from_value(run("node", &args, &repo).json()).unwrap();
    let of = |dependency: &str, update: &str| -> Vec<(&str, bool)> {
        let all = proposals.iter().filter(|it| it.dependency.contains(dependency));
        all.filter(|it| it.update == update).map(|it| (&*it.branch, it.held)).collect()
    };

    assert_eq!(of("-aws", "minor"), [("renovate/aws-providers", false); 2]);
    assert_eq!(of("-azure", "minor"), [("renovate/azure-providers", false); 2]);
    assert_eq!(of("-aws", "major"), [("renovate/major-aws-providers", true); 2]);
    let held = |it: &&Proposal| it.dependency == "crossplane" && it.held;
    let held: Vec<&str> = proposals.iter().filter(held).map(|it| &*it.update).collect();
    assert_eq!(held, ["major"], "updates of Crossplane that wait");
    let podinfo: BTreeSet<_> = of("podinfo", "minor").into_iter().collect();
    assert_eq!(podinfo.len(), 2, "an override has a branch of its own: {podinfo:?}");
}

#[test]
fn this_projects_own_configuration_watches_every_release_of_the_catalog() {
    let own = project_path("renovate.json");
    run(
        "renovate-config-validator",
        &["--strict", "--no-global", own.to_str().unwrap()],
        &Sandbox::new(),
    );
    let (copy, mut lists) = (Sandbox::new(), Vec::new());
    copy.write("renovate.json", std::fs::read(own).unwrap());
    for (path, content) in files_in(&project_path("templates/catalog")) {
        let data = || serde_yaml::from_slice::<BTreeMap<String, Value>>(&content).unwrap();
        if path == "releases.yaml" {
            lists.extend(data().into_values());
        } else if path.ends_with("/component.yaml") {
            lists.extend(data().remove("releases"));
        }
        copy.write(&format!("templates/catalog/{path}"), &content);
    }
    let extracted = extract(&copy);
    let found = |role: &str| {
        let files = extracted["regex"].as_array().unwrap().iter();
        let all = files.flat_map(|file| file["deps"].as_array().unwrap());
        let usable = all.filter(|it| it["depType"] == role && it["skipReason"].is_null());
        sorted(usable.map(|dependency| &dependency["currentValue"]))
    };
    let lists = || lists.iter().map(|list| list.as_array().unwrap());
    assert!(lists().count() > 10);
    assert_eq!(found("series"), sorted(lists().flatten()));
    assert_eq!(found("newest"), sorted(lists().filter_map(|list| list.last())));
}

fn sorted<'v>(versions: impl Iterator<Item = &'v Value>) -> Vec<&'v str> {
    let mut versions: Vec<&str> = versions.map(text).collect();
    versions.sort_unstable();
    versions
}

/// The files that each of Renovate's managers finds, with their dependencies.
fn extract(repo: &Sandbox) -> Value {
    let report = format!("--report-path={}", repo.path("../report.json").display());
    let offline = ["--platform=local", "--dry-run=extract", "--github-token-warn=false"];
    run("renovate", &[&offline[..], &["--report-type=file", &report]].concat(), repo);
    let report: Value = serde_json::from_str(&repo.read("../report.json")).unwrap();
    let local = &report["repositories"]["local"];
    assert_eq!(local["problems"], serde_json::json!([]));
    local["packageFiles"].clone()
}

fn found_under(extracted: &Value, folder: &str) -> Found {
    let files = extracted.as_object().unwrap().values().flat_map(|it| it.as_array().unwrap());
    files
        .filter(|file| text(&file["packageFile"]).starts_with(&format!("{folder}/")))
        .inspect(|file| assert!(!text(&file["packageFile"]).contains(".planewright/")))
        .flat_map(|file| file["deps"].as_array().unwrap())
        .filter(|dependency| dependency["skipReason"].is_null())
        .map(|it| (text(&it["depName"]).to_owned(), text(&it["currentValue"]).to_owned()))
        .collect()
}

#[track_caller]
fn run(program: &str, args: &[impl AsRef<std::ffi::OsStr>], sandbox: &Sandbox) -> Run {
    let mut command = tool(program, sandbox);
    command.args(args).env("RENOVATE_BASE_DIR", sandbox.home());
    // RE2 is a native module, which `install-tools` does not build.
    command.env("RENOVATE_X_IGNORE_RE2", "true").env("LOG_LEVEL", "warn");
    Run::from(command.output().unwrap()).success()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
