//! Work on one file that has many entries. Reading the file again for each entry would be quadratic.

use std::fs;
use std::path::PathBuf;

use crate::lab::Lab;
use crate::measure::Job;
use crate::platform::{SPEC, URL};

pub struct CrowdedFile {
    pub work: &'static str,
    /// The number of entries in the smaller run.
    pub size: usize,
    pub job: for<'l> fn(&'l Lab, usize) -> Job<'l>,
}

pub const ALL: [CrowdedFile; 3] = [
    CrowdedFile { work: "`remove env`, apps that list it", size: 50, job: remove_environment },
    CrowdedFile { work: "`check`, findings", size: 500, job: check_findings },
    CrowdedFile { work: "`regenerate`, keys of a patch", size: 100, job: regenerate_patch },
];

fn remove_environment(lab: &Lab, apps: usize) -> Job<'_> {
    let chart = "chart: {repo: https://charts.acme.example, name: web, version: 1.0.0}";
    let app = |number| format!("  app-{number}:\n    {chart}\n    environments: [dev, prod]\n");
    let dir = platform_with(lab, &format!("apps:\n{}", (0..apps).map(app).collect::<String>()));
    Job::inside(lab, &dir).planewright(["regenerate"]).run_once();
    Job::inside(lab, &dir).planewright(["remove", "env", "prod", "--dry-run"])
}

fn check_findings(lab: &Lab, findings: usize) -> Job<'_> {
    let secret = |number| {
        format!(
            "---\napiVersion: v1\nkind: Secret\nmetadata: {{name: s{number}}}\n\
             stringData: {{password: hunter{number}}}\n"
        )
    };
    let dir = platform_with(lab, "");
    let secrets: String = (0..findings).map(secret).collect();
    fs::write(dir.join("infrastructure/dev/secrets.yaml"), secrets).unwrap();
    Job::inside(lab, &dir).allow_findings().planewright(["check"])
}

fn regenerate_patch(lab: &Lab, keys: usize) -> Job<'_> {
    let annotations: String = (0..keys).map(|key| format!("          key-{key}: a\n")).collect();
    let patch = "patches:\n  - target: {kind: Application, name: root}\n    \
                 patch:\n      metadata:\n        annotations:\n";
    let dir = platform_with(lab, &format!("{patch}{annotations}"));
    Job::inside(lab, &dir).planewright(["regenerate", "--dry-run"])
}

/// A new platform, with `more` added to its spec and not yet rendered.
fn platform_with(lab: &Lab, more: &str) -> PathBuf {
    let init = ["init", "--repo-url", URL, "--env", "dev,prod", "--yes"];
    let dir = Job::new(lab).planewright(init).run_once();
    fs::write(dir.join(SPEC), fs::read_to_string(dir.join(SPEC)).unwrap() + more).unwrap();
    dir
}
