//! The rules about pins.

use super::platform::{DEV, platform};

const CHART: &str = "crossplane/Chart.yaml";
const KUSTOMIZATION: &str = "argocd/install/kustomization.yaml";

#[test]
fn floating_version() {
    platform()
        .edit(CHART, "2.3.4", "^2.3.4")
        .finds(&format!("warning floating-version {CHART}:5"), "`^2.3.4`");
    platform()
        .edit(KUSTOMIZATION, "v3.4.3", "stable")
        .finds(&format!("warning floating-version {KUSTOMIZATION}:3"), "`stable`");
    let function = |version| platform().edit("providers/function.yaml", "v0.7.0", version);
    function("v0").finds("warning floating-version providers/function.yaml:5", "`v0`");
    function("v0@sha256:00ff").passes();
}

#[test]
fn an_empty_chart_and_a_vendored_file_have_no_version() {
    platform().edit(DEV, "    path:", "    chart: ''\n    path:").passes();
    let vendored = "downloads.example.com/tools/limits/latest";
    platform()
        .with("vendor/kustomization.yaml", format!("resources: [{vendored}]\n"))
        .with(&format!("vendor/{vendored}"), "{apiVersion: v1, kind: List, items: []}\n")
        .passes();
}

#[test]
fn unprefixed_version() {
    platform()
        .edit(KUSTOMIZATION, "v3.4.3", "3.4.3")
        .finds(&format!("error unprefixed-version {KUSTOMIZATION}:3"), "`v3.4.3`");
    let file = "providers/function.yaml";
    let function =
        |publisher, version| platform().edit(file, "acme", publisher).edit(file, "v0.7.0", version);
    function("upbound", "0.7.0").finds(&format!("warning unprefixed-version {file}:5"), "`v0.7.0`");
    function("upbound", "0.7.0@sha256:00ff").passes();
    function("acme-fork", "0.7.0").passes();
}

#[test]
fn unwatched_pin() {
    let unmanaged = || platform().edit("renovate.json", "\"crossplane\"", "\"kubernetes\"");
    unmanaged().finds("warning unwatched-pin providers/family.yaml:5", "nor 2 other pins");
    unmanaged().edit("renovate.json", "config:recommended", "github>acme/presets").passes();
    unmanaged()
        .edit("renovate.json", "\"kubernetes\"", "/* it's off */ \"kubernetes\" // for now\n")
        .finds("warning unwatched-pin providers/family.yaml:5", "nor 2 other pins");
    unmanaged().without("renovate.json").passes();
    platform()
        .edit(CHART, "version: 1.0.0\n", "")
        .finds(&format!("warning unwatched-pin {CHART}:4"), "of its own");
    platform()
        .copy(CHART, "apps/test/Chart.yaml")
        .finds("warning unwatched-pin apps/test/Chart.yaml:5", "`test`");
    let base = "github.com/argoproj/argo-cd//manifests/cluster-install?ref=v3.4.3";
    let raw = "raw.githubusercontent.com/argoproj/argo-cd/v3.4.3/manifests/install.yaml";
    platform()
        .edit(KUSTOMIZATION, base, raw)
        .finds(&format!("warning unwatched-pin {KUSTOMIZATION}:3"), "`?ref=`");
}
