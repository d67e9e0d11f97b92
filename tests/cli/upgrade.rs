//! Pins, which the manifests own, and `upgrade`, which raises them.

use crate::support::{SPEC, Sandbox};

const ARGOCD: &str = "argocd/install/kustomization.yaml";
const CROSSPLANE: &str = "crossplane/Chart.yaml";

fn provider(name: &str) -> String {
    format!("providers/aws/provider/provider-{name}.yaml")
}

/// A platform with the AWS family and its one service at these versions, set by hand.
fn with_family(family: &str, s3: &str) -> Sandbox {
    let sandbox = Sandbox::init("--cloud aws --pin provider-aws=v2.1.0");
    sandbox.replace(&provider("family-aws"), ":v2.1.0", family);
    sandbox.edit(&provider("aws-s3"), ":v2.1.0", s3);
    sandbox
}

fn pin(sandbox: &Sandbox, name: &str) -> serde_json::Value {
    let status = sandbox.run("status --output json").success().json();
    status["pins"].as_array().unwrap().iter().find(|pin| pin["name"] == name).unwrap().clone()
}

#[test]
fn a_renovate_bump_is_no_drift_no_edit_and_no_commit() {
    let sandbox = with_family(":v2.90.0", ":v2.90.0");
    sandbox.run("add app web --chart-repo oci://ghcr.io/acme --version 1.0.0").success();
    sandbox.edit("apps/web/Chart.yaml", "version: 1.0.0", "version: 2.0.0");
    let current = pin(&sandbox, "crossplane")["version"].as_str().unwrap().to_owned();
    sandbox.edit(CROSSPLANE, &current, "2.90.0");
    sandbox.run_idle("status --check", 0).never_says("Edited").never_says("Behind");
    sandbox.run_idle("regenerate", 0);
    sandbox.run_idle("upgrade", 0);

    sandbox.run("add service aws:rds").success();
    sandbox.assert_holds(&provider("aws-rds"), ":v2.90.0");
    sandbox.assert_holds(CROSSPLANE, "2.90.0");
    sandbox.assert_holds("apps/web/Chart.yaml", "version: 2.0.0");
}

#[test]
fn a_bump_is_drift_where_the_templates_differ_at_the_new_version() {
    let sandbox = Sandbox::init("--argocd-version v2.12.3");
    sandbox.edit(ARGOCD, "v2.12.3", "v3.4.3");
    sandbox.run_idle("status --check", 1).says("~ argocd/root.yaml");
    sandbox.run("regenerate").success();
    sandbox.assert_holds("argocd/root.yaml", "refresh: true");
    sandbox.assert_holds(ARGOCD, "v3.4.3");
}

#[test]
fn the_spec_raises_a_pin_and_a_rollback_lowers_the_spec() {
    let sandbox = Sandbox::init("--crossplane-version 2.1.0");
    let assert_at = |version: &str| {
        sandbox.assert_holds(CROSSPLANE, &format!("version: {version}"));
        sandbox.assert_holds(SPEC, &format!("crossplane: {version}"));
        sandbox.run_idle("regenerate", 0);
    };
    sandbox.run("regenerate --set versions.crossplane=v2.2.0").success();
    assert_eq!(sandbox.subject(), "Upgrade crossplane to 2.2.0");
    sandbox.assert_holds(CROSSPLANE, "version: 2.2.0");

    sandbox.edit(CROSSPLANE, "2.2.0", "2.1.5");
    sandbox.run_idle("status --check", 0);
    sandbox.run("regenerate").success();
    assert_at("2.1.5");

    sandbox.run("regenerate --pin crossplane=2.1.2").success();
    assert_eq!(sandbox.subject(), "Pin crossplane to 2.1.2");
    assert_at("2.1.2");

    sandbox.run("regenerate --set versions.crossplane=2.0.1").says("--pin crossplane=2.0.1");
    sandbox.assert_holds(CROSSPLANE, "version: 2.1.2");
}

#[test]
fn a_floating_version_is_shared_with_new_members_and_never_raised() {
    let digest = format!("@sha256:{}", "ab".repeat(32));
    for floating in [":v2", ":latest", &digest] {
        let sandbox = with_family(floating, floating);
        sandbox.run("add service aws:rds").success();
        sandbox.assert_holds(&provider("aws-rds"), &format!("provider-aws-rds{floating}\n"));
        sandbox.run_idle("upgrade --major", 0).says("no exact version");
    }
    let sandbox = Sandbox::init("--crossplane-version 2.1.0");
    sandbox.edit(CROSSPLANE, "2.1.0", "\"~2.1\"");
    sandbox.run_idle("upgrade", 0).says("crossplane stays at ~2.1");
}

#[test]
fn in_a_mixed_family_each_keeps_its_own_and_a_new_one_takes_the_highest() {
    let sandbox = with_family(":v2.2.0", ":v2.10.0");
    sandbox.run("add service aws:rds").success();
    let members = ["family-aws", "aws-s3", "aws-rds"].map(provider);
    for (file, version) in members.iter().zip([":v2.2.0", ":v2.10.0", ":v2.10.0"]) {
        sandbox.assert_holds(file, version);
    }
    sandbox.run("regenerate --pin provider-aws=2.3.0").success();
    members.iter().for_each(|file| sandbox.assert_holds(file, ":v2.3.0"));
}

#[test]
fn a_pin_is_found_in_a_file_that_was_moved_and_saved_another_way() {
    let sandbox = with_family(":v2.1.0", ":v2.2.0");
    let moved = "providers/aws/provider/s3.yml";
    sandbox.git(&format!("mv {} {moved}", provider("aws-s3")));
    sandbox.write(moved, format!("\u{feff}# Ours\n{}", sandbox.read(moved)).replace('\n', "\r\n"));
    sandbox.commit_all();
    assert_eq!(pin(&sandbox, "provider-aws")["version"], "v2.2.0");
    sandbox.run("regenerate --pin provider-aws=v2.3.0").success();
    sandbox.assert_holds(moved, "provider-aws-s3:v2.3.0\r\n");
    sandbox.assert_holds(moved, "\u{feff}# Ours\r\n");
}

#[test]
fn an_apps_pins_stay_when_the_layout_moves_it() {
    let sandbox = Sandbox::init("--env dev,prod");
    sandbox.run("add app web --chart-repo oci://ghcr.io/acme --version 1.1.0").success();
    sandbox.run("regenerate --set apps.web.versions.prod=1.0.0").success();
    sandbox.run("regenerate --pin web=2.1.0 --pin web-prod=2.0.0").success();
    let assert_in = |folder: &str| {
        sandbox.assert_holds(&format!("{folder}/Chart.yaml"), "version: 2.1.0");
        sandbox.assert_holds(&format!("{folder}/prod/Chart.yaml"), "version: 2.0.0");
        sandbox.run_idle("regenerate", 0);
    };
    sandbox.run("regenerate --set layout.apps.path=charts").success();
    assert_in("charts/web");

    sandbox.git("mv charts/web charts/shop");
    sandbox.commit_all();
    sandbox.run("regenerate --set layout.web.path=charts/shop").success();
    assert_in("charts/shop");
}

#[test]
fn an_apps_own_use_of_an_add_ons_chart_is_not_its_pin() {
    let entry = |key: &str| {
        format!("  - {{name: cert-manager, {key}: https://charts.example, version: v1.12.0}}\n")
    };
    for (kind, file, addition) in [
        ("local-chart", "apps/a/Chart.yaml", format!("dependencies:\n{}", entry("repository"))),
        ("kustomize", "apps/a/dev/kustomization.yaml", format!("helmCharts:\n{}", entry("repo"))),
    ] {
        let sandbox = Sandbox::init("");
        sandbox.run(&format!("add app a --kind {kind}")).success();
        sandbox.write(file, sandbox.read(file) + &addition);
        sandbox.commit_all();
        sandbox.run("regenerate --set addons=[cert-manager] --pin cert-manager=v1.90.0").success();
        sandbox.run_idle("upgrade", 0);
        sandbox.assert_holds(file, &addition);
    }
}

#[test]
fn removing_an_app_with_an_add_ons_chart_leaves_the_add_ons_pin() {
    let sandbox = Sandbox::init("--set addons=[traefik] --set versions.traefik=80.0.0");
    sandbox.run("regenerate --pin traefik=90.0.0").success();
    sandbox
        .run("add app a --chart-repo oci://ghcr.io/acme --chart traefik --version 1.0.0")
        .success();
    sandbox.run("remove app a").success();
    sandbox.assert_holds("apps/traefik/Chart.yaml", "version: 90.0.0");
}

#[test]
fn a_second_use_of_a_chart_keeps_its_own_version() {
    let (sandbox, chart) = (Sandbox::init(""), "apps/web/Chart.yaml");
    let legacy = "  - {name: web, alias: old, repository: oci://ghcr.io/acme, version: 1.0.0}\n";
    sandbox.run("add app web --chart-repo oci://ghcr.io/acme --version 2.0.0").success();
    sandbox.edit(chart, "dependencies:\n", &format!("dependencies:\n{legacy}"));
    sandbox.run_idle("regenerate", 0);
    sandbox.run("regenerate --pin web=2.1.0").success();
    sandbox.assert_holds(chart, legacy);
    sandbox.assert_holds(chart, "version: 2.1.0");
}

#[test]
fn upgrade_goes_by_safe_steps_and_keeps_the_scope() {
    let sandbox =
        Sandbox::init("--cloud aws --examples --crossplane-version 1.18 --argocd-version 2.13");
    let resources = sandbox.git("rev-parse HEAD:infrastructure");
    sandbox.run("status --check").success().says("Behind the catalog").says("crossplane 1.18.");
    sandbox.run("upgrade argocd").success();
    sandbox.assert_holds(ARGOCD, "v2.14.");
    sandbox.assert_holds(CROSSPLANE, "version: 1.18.");

    for (flags, crossplane, aws, advice) in [
        ("", "1.19.", ":v1.", "comes next"),
        ("", "1.20.", ":v1.", "is a new major version"),
        ("", "1.20.", ":v1.", "Nothing to do"),
        ("--major", "2.0.", ":v1.", "once Crossplane 2 is healthy"),
        ("", "2.1.", ":v1.", "take it with `upgrade --major`"),
        ("--major", "2.2.", ":v2.", "comes next"),
    ] {
        sandbox.run(&format!("upgrade {flags}")).success().says(advice);
        sandbox.assert_holds(CROSSPLANE, &format!("version: {crossplane}"));
        sandbox.assert_holds(&provider("aws-s3"), aws);
    }
    assert_eq!(pin(&sandbox, "argocd")["behind"], false);
    assert_eq!(sandbox.git("rev-parse HEAD:infrastructure"), resources);
    sandbox.assert_holds(SPEC, "scope: cluster");
    sandbox.assert_clean();
    sandbox.run("check --strict").success();
}

#[test]
fn a_skipped_minor_is_pointed_out_beyond_the_catalog() {
    let sandbox = Sandbox::init("--crossplane-version 2.70.0");
    sandbox.run("upgrade --pin crossplane=2.71.3").success().never_says("skips");
    sandbox.run("upgrade --pin crossplane=2.73.0").success().says("go to 2.72 first");
}

#[test]
fn a_major_upgrade_by_the_clouds_name_waits_for_what_it_would_drop() {
    let sandbox = Sandbox::init(
        "--cloud aws,azure --set crossplane.scope=cluster --pin provider-aws=v1.23.0 \
         --pin provider-azure=v1.13.0 --set 'clouds.azure.services=[dbformysql]'",
    );
    sandbox.write(
        "infrastructure/dev/mysql.yaml",
        "apiVersion: dbformysql.azure.upbound.io/v1beta2\nkind: Server\nmetadata: {name: shop}\n\
         spec: {forProvider: {location: westeurope}}\n",
    );
    sandbox.commit_all();
    sandbox.run_idle("upgrade azure --major", 3).says("mysql.yaml").says("no longer serves Server");
    sandbox.run_idle("upgrade gcp --major", 2).says("no pin `gcp`");
    sandbox.run("upgrade aws --major").success();
    sandbox.assert_holds(&provider("aws-s3"), ":v2.");
    assert_eq!(pin(&sandbox, "provider-azure")["version"], "v1.13.0");
}

#[test]
fn crossplane_2_waits_until_nothing_would_stop_working() {
    let sandbox = Sandbox::init("--cloud aws --crossplane-version 1.20");
    let blockers = [
        (
            "providers/aws/provider/debug.yaml",
            "apiVersion: pkg.crossplane.io/v1alpha1\nkind: ControllerConfig\nmetadata: {name: debug}\n",
        ),
        (
            "compositions/old.yaml",
            "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: old}\nspec: {resources: []}\n",
        ),
    ];
    blockers.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.commit_all();
    for line in ["upgrade --major --allow-delete", "regenerate --pin crossplane=2.0.8"] {
        sandbox
            .run_idle(line, 3)
            .says("providers/aws/provider/debug.yaml: ControllerConfig debug")
            .says("compositions/old.yaml: Composition old");
    }
    sandbox.git(&format!("rm -q {} {}", blockers[0].0, blockers[1].0));
    sandbox.commit_all();
    sandbox.run("upgrade --major").success();
    sandbox.assert_holds(CROSSPLANE, "version: 2.0.");
}

#[test]
fn crossplane_cannot_go_back_to_1_under_providers_made_for_2() {
    let sandbox = Sandbox::init("--cloud aws --set crossplane.scope=cluster");
    sandbox.run_idle("regenerate --pin crossplane=1.20.11", 2).says("is made for Crossplane 2");
}
