//! `planewright add` and `remove`.

use crate::support::{SPEC, Sandbox, URL, assert_same_files};

const PODINFO: &str =
    "podinfo --chart-repo https://stefanprodan.github.io/podinfo --chart podinfo --version 6.9.0";

/// What follows `add`, the commit's subject, a file that it brings, and what follows `remove`.
const PARTS: [(&str, &str, &str, &str); 7] = [
    (
        "cloud gcp --set clouds.gcp.project=acme-prod",
        "the cloud gcp",
        "providers/gcp/config/default.yaml",
        "cloud GCP",
    ),
    (
        "cloud terraform",
        "the cloud terraform",
        "providers/terraform/config/default.yaml",
        "cloud terraform",
    ),
    (
        "service aws:ec2",
        "the service aws:ec2",
        "providers/aws/provider/provider-aws-ec2.yaml",
        "service aws:ec2",
    ),
    (
        "env prod --protect --cluster prod-eu",
        "the environment prod",
        "argocd/applications/infrastructure-prod.yaml",
        "env prod",
    ),
    (
        "app web --chart-repo oci://ghcr.io/acme --version 1.0.0",
        "the app web",
        "apps/web/values-dev.yaml",
        "app web",
    ),
    ("app shop --kind kustomize", "the app shop", "apps/shop/dev/kustomization.yaml", "app shop"),
    (
        "api store --cloud aws --group acme.example",
        "the API store",
        "apis/store/definition.yaml",
        "api store --allow-delete",
    ),
];

#[test]
fn each_part_comes_in_one_commit_only_once_and_goes_without_a_trace() {
    let sandbox = Sandbox::init("--cloud aws");
    let before = sandbox.files();
    for (part, what, file, removal) in PARTS {
        sandbox.run(&format!("add {part}")).success();
        assert_eq!(sandbox.subject(), format!("Add {what}"));
        assert!(sandbox.exists(file), "{file}");
        assert_eq!(sandbox.git("diff --name-only --no-renames --diff-filter=D HEAD~"), "");
        sandbox.run_idle(&format!("add {part}"), 0).says("Nothing to do");

        sandbox.run(&format!("remove {removal}")).success();
        assert_eq!(sandbox.subject(), format!("Remove {what}"));
        assert_same_files(&sandbox.files(), &before, part);
    }
    assert_eq!(sandbox.commit_count(), 1 + 2 * PARTS.len());
    sandbox.assert_clean();
}

#[test]
fn the_spec_keeps_its_comments_order_and_style() {
    let sandbox = Sandbox::init("--cloud aws --no-commit");
    let spec = format!(
        "# Ours.
name: platform   # not the repository's
environments:
    dev: {{}}
apps:
    # The first.
    first: {{kind: manifests}}
clouds:
    aws:
        services:
        - s3 # logs
repo: {{url: '{URL}'}}
format: 1
# The end.
"
    );
    sandbox.write(SPEC, &spec);
    let run = |line: String| drop(sandbox.run(&format!("{line} --no-commit")).success());
    PARTS.iter().for_each(|(part, ..)| run(format!("add {part}")));
    let longer = sandbox.read(SPEC);
    let mut lines = longer.lines();
    assert!(spec.lines().all(|line| lines.any(|it| it == line)), "{longer}");
    sandbox.assert_holds(SPEC, "        - ec2\n        - s3 # logs\n");
    sandbox.assert_holds(SPEC, "    prod:\n        protect: true\n");
    PARTS.iter().for_each(|(.., removal)| run(format!("remove {removal}")));
    assert_eq!(sandbox.read(SPEC), spec);
}

#[test]
fn a_new_section_of_the_spec_reads_as_if_init_had_written_it() {
    let sandbox = Sandbox::init("");
    sandbox.run("add cloud aws").success();
    sandbox.run("add env prod").success();
    assert_same_files(
        &sandbox.files(),
        &Sandbox::init("--cloud aws --env dev,prod").files(),
        "added",
    );
}

#[test]
fn an_app_takes_its_flags_and_a_second_add_changes_it() {
    let sandbox = Sandbox::init("--env dev,qa,prod");
    sandbox
        .run(&format!("add app {PODINFO} --env dev,prod --hold prod=6.8.0 --sync manual"))
        .success();
    sandbox.assert_holds("apps/podinfo/Chart.yaml", "version: 6.9.0");
    sandbox.assert_holds("apps/podinfo/prod/Chart.yaml", "version: 6.8.0");
    let application = "argocd/applications/podinfo-dev.yaml";
    sandbox.assert_holds(application, "namespace: podinfo-dev");
    assert!(!sandbox.read(application).contains("automated"));
    assert!(!sandbox.exists("argocd/applications/podinfo-qa.yaml"));

    sandbox.run("add app podinfo --sync no-prune").success();
    assert_eq!(sandbox.subject(), "Change the app podinfo");
    sandbox.assert_holds(application, "prune: false");

    sandbox.run("add app keda --kind local-chart --platform --namespace scaling").success();
    sandbox.assert_holds("argocd/applications/keda.yaml", "namespace: scaling");
    sandbox.run("check --strict").success();

    sandbox.run("remove env prod").success();
    sandbox.assert_holds(SPEC, "environments: [dev]\n");
    sandbox.run_idle("remove env dev", 2).says("runs only in dev");
    sandbox
        .run("remove app podinfo")
        .success()
        .says("Application argocd/podinfo-dev")
        .says("cannot see inside charts");
    sandbox.run_idle("remove app podinfo", 2).says("no app `podinfo`");
}

#[test]
fn a_resource_brings_its_service_and_fits_the_scope_and_the_account() {
    for (flags, group) in [("", ".m.upbound.io/"), ("--crossplane-version 1.x", ".upbound.io/")] {
        let sandbox = Sandbox::init(&format!(
            "--service aws:iam,azure:storage,gcp:dns --cloud terraform --set clouds.gcp.project=acme-dev \
             --env prod --set environments.prod.clouds.aws.region=eu-north-1 {flags}"
        ));
        for (kind, more, provider, part) in [
            ("aws-bucket", "", "s3.aws", "blockPublicAcls: true"),
            ("aws-vpc", "--connection-secret outputs", "ec2.aws", "name: outputs"),
            ("azure-resource-group", "", "azure", "location: westeurope"),
            ("azure-network", "", "network.azure", "kind: VirtualNetwork"),
            ("gcp-bucket", "", "storage.gcp", "kind: Bucket"),
            ("terraform-inline", "", "tf", "source: Inline"),
            (
                "terraform-remote",
                "--module git::https://git.acme.example/vpc",
                "tf",
                "acme.example/vpc",
            ),
        ] {
            let name = if kind == "terraform-remote" { "remote" } else { "main" };
            sandbox.run(&format!("add resource {kind} {name} {more} --no-commit")).success();
            let file = format!("infrastructure/prod/{kind}-{name}.yaml");
            sandbox.assert_holds(&file, &format!("apiVersion: {provider}{group}"));
            sandbox.assert_holds(&file, part);
        }
        for part in ["region: eu-north-1", "    name: prod\n"] {
            sandbox.assert_holds("infrastructure/prod/aws-vpc-main.yaml", part);
        }
        sandbox.assert_holds(SPEC, "[iam, s3, ec2]");
        sandbox.run("check --strict").success();
    }
}

#[test]
fn a_resource_is_written_once_and_then_the_users() {
    let sandbox = Sandbox::init("--cloud aws");
    let (line, file) = ("add resource aws-bucket logs", "infrastructure/dev/aws-bucket-logs.yaml");
    sandbox.run(line).success().never_says("retry");
    assert_eq!(sandbox.git("diff --name-only HEAD~"), file);
    sandbox.run_idle(line, 0);
    sandbox.edit(file, "eu-central-1", "us-east-1");
    sandbox.run_idle(line, 0).says("is yours");
    sandbox.run("regenerate --set clouds.aws.region=eu-west-1").success();
    sandbox.assert_holds(file, "us-east-1");

    sandbox.run_idle("check --strict", 0);
}

#[test]
fn two_resources_never_become_one_object() {
    let sandbox = Sandbox::init("--cloud terraform");
    sandbox.run("add resource terraform-inline main").success();
    let line = "add resource terraform-remote main --module git::https://git.acme.example/vpc";
    sandbox.run_idle(line, 2).says("infrastructure/dev/terraform-inline-main.yaml");

    sandbox.git("mv infrastructure/dev/terraform-inline-main.yaml infrastructure/dev/all.yaml");
    sandbox.commit_all();
    sandbox.run_idle("add resource terraform-inline main", 2).says("infrastructure/dev/all.yaml");
}

#[test]
fn two_branches_that_each_add_an_app_collide_at_most_in_the_spec() {
    let sandbox = Sandbox::init("--cloud aws --env dev,prod");
    sandbox.run(&format!("add app {PODINFO} --new-branch podinfo")).success();
    let theirs = sandbox.git("show podinfo:planewright.yaml");
    sandbox.git("checkout -q main");
    sandbox.run("add app shop --kind kustomize").success();

    sandbox.program("git").args(["merge", "podinfo"]).output().unwrap();
    assert_eq!(sandbox.git("diff --name-only --diff-filter=U"), SPEC);
    sandbox.write(SPEC, format!("{theirs}\n  shop:\n    kind: kustomize\n"));
    sandbox.commit_all();
    sandbox.run_idle("status --check", 0).says("Up to date");
    sandbox.run_idle("regenerate", 0);
}
