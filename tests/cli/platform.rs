//! What the generated platform needs on a real cluster, where no snapshot shows it.

use std::collections::HashSet;

use crate::support::{Sandbox, URL, files_in, project_path, snapshot_names};

const RELEASED: &str = "tests/fixtures/released/0.1.0/api";

/// Unless they apply it on the server, one of the two fails now and then with "already exists".
#[test]
fn no_two_applications_of_one_wave_create_the_same_namespace() {
    for name in snapshot_names() {
        let mut seen = HashSet::new();
        for (path, content) in files_in(&project_path("snapshots").join(&name).join("argocd")) {
            let Ok(application) = serde_yaml::from_slice::<serde_json::Value>(&content) else {
                continue;
            };
            let spec = &application["spec"];
            if spec["syncPolicy"]["syncOptions"].to_string().contains("CreateNamespace") {
                let wave = &application["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"];
                assert!(seen.insert(format!("{wave} {}", spec["destination"])), "{name}: {path}");
            }
        }
        assert!(!seen.is_empty());
    }
}

#[test]
fn only_a_resource_that_comes_with_its_provider_waits_for_its_kind() {
    let waits = |sandbox: &Sandbox, name: &str| {
        sandbox.read(&format!("infrastructure/dev/{name}.yaml")).contains("hook: PreSync")
    };
    let sandbox = Sandbox::init("--cloud aws --examples");
    sandbox.run("add resource aws-vpc first").success().never_says("retry");
    sandbox.run("add resource aws-vpc second").success();
    sandbox.run("add cloud azure").success();
    let names = ["aws-bucket-example", "aws-vpc-first", "aws-vpc-second", "azure-network-example"];
    assert_eq!(names.map(|name| waits(&sandbox, name)), [false, true, false, true]);
    sandbox.assert_holds("infrastructure/dev/aws-vpc-first.yaml", "      kind: VPC\n");
    sandbox.run("check --strict").success();
    sandbox.run_idle("regenerate", 0);

    // Argo CD 2 loses sight of a hook that is deleted.
    let sandbox = Sandbox::init("--cloud aws --argocd-version 2.14");
    sandbox.run("add resource aws-vpc first").success().says("retry");
    assert!(!waits(&sandbox, "aws-vpc-first"));
}

#[test]
fn a_project_lists_the_chart_repositories_that_may_be_private() {
    let sandbox = Sandbox::init("--env dev,prod");
    for (app, flags) in [
        ("a", "--chart-repo https://charts.acme.example --env dev"),
        ("b", "--chart-repo oci://registry.acme.example/charts --env dev"),
        ("c", "--chart-repo https://stefanprodan.github.io/podinfo"),
        ("d", "--chart-repo https://tools.acme.example --platform"),
    ] {
        sandbox.run(&format!("add app {app} {flags} --version 1.0.0")).success();
    }
    let listed = |project: &str| -> Vec<String> {
        let text = sandbox.read(&format!("argocd/applications/project-{project}.yaml"));
        let project: serde_json::Value = serde_yaml::from_str(&text).unwrap();
        let all: Vec<String> =
            serde_json::from_value(project["spec"]["sourceRepos"].clone()).unwrap();
        all[1..].to_vec()
    };
    let oci = "registry.acme.example/charts";
    assert_eq!(listed("apps-dev"), ["https://charts.acme.example", &format!("oci://{oci}"), oci]);
    assert_eq!(listed("platform"), ["https://tools.acme.example"]);
    assert!(listed("apps-prod").is_empty());
}

#[test]
fn a_mirror_holds_every_package_and_resolves_no_dependency() {
    let skips = |registry: &str| {
        let sandbox = Sandbox::init(&format!(
            "--set clouds.aws.registry={registry} --set crossplane.registry={registry} --set crossplane.functions=[auto-ready]"
        ));
        sandbox
            .assert_holds("functions/function-auto-ready.yaml", &format!("package: {registry}/"));
        sandbox.run_idle("regenerate", 0);
        sandbox
            .read("providers/aws/provider/provider-aws-s3.yaml")
            .contains("skipDependencyResolution: true")
    };
    assert!(skips("mirror.acme.example/crossplane"));
    assert!(!skips("xpkg.upbound.io/upbound"));
}

#[test]
fn another_identity_changes_the_providers_pod() {
    let pod = |sandbox: &Sandbox| {
        let text = sandbox.read("providers/aws/provider/runtime-config.yaml");
        text.split_once("deploymentTemplate").unwrap().1.to_owned()
    };
    let sandbox = Sandbox::init("--set clouds.aws.auth=pod-identity");
    let mut seen = HashSet::from([pod(&sandbox)]);
    for role in ["first", "second"] {
        let role = format!("clouds.aws.roleArn=arn:aws:iam::111111111111:role/{role}");
        sandbox.run(&format!("regenerate --set clouds.aws.auth=irsa --set {role}")).success();
        assert!(seen.insert(pod(&sandbox)));
    }
}

#[test]
fn a_removed_provider_stays_until_someone_deletes_it() {
    let sandbox = Sandbox::init("--service aws:s3,aws:sqs");
    let command = "kubectl delete provider.pkg/crossplane-contrib-provider-aws-sqs";
    sandbox.run("remove service aws:sqs").success().says(command);
}

#[test]
fn turning_protect_on_names_what_it_does_not_cover() {
    let sandbox = Sandbox::copy_of(RELEASED);
    sandbox.run("add api queue --cloud aws --group platform.acme.example").success();
    for api in ["object-store", "queue"] {
        sandbox.write(
            &format!("infrastructure/dev/{api}.yaml"),
            sandbox.read(&format!("apis/{api}/example.yaml")),
        );
    }
    sandbox.commit_all();
    (sandbox.run("add env dev --protect").success())
        .says("does not cover Workspace `hello` in infrastructure/dev/terraform-inline-hello.yaml")
        .says("composes, as for ObjectStore `example`")
        .never_says("queues")
        .never_says("cover Bucket");
    sandbox.run("add service aws:sqs").success().never_says("does not cover");
}

#[test]
fn the_manual_offers_only_clusters_on_which_the_sign_in_works() {
    let role = "roleArn: \"arn:aws:iam::111111111111:role/a\"";
    let id = "11111111-1111-1111-1111-111111111111";
    let azure = format!("azure: {{auth: managed-identity, subscriptionId: {id}, tenantId: {id}}}");
    for (clouds, expected) in [
        ("aws: {}".to_owned(), "kind k3s EKS AKS GKE"),
        (format!("aws: {{auth: irsa, {role}}}"), "EKS"),
        (format!("aws: {{auth: web-identity, {role}}}"), "EKS AKS GKE"),
        (format!("aws: {{auth: web-identity, {role}}}, {azure}"), "AKS"),
        (format!("aws: {{auth: pod-identity}}, {azure}"), ""),
    ] {
        let sandbox = Sandbox::init(&format!("--set 'clouds={{{clouds}}}'"));
        let manual = sandbox.read("README.md");
        let offered =
            manual.lines().filter_map(|line| Some(line.strip_prefix("# ")?.split_once(", ")?.0));
        assert_eq!(offered.collect::<Vec<_>>().join(" "), expected, "{clouds}");
        let is_told = sandbox.run("regenerate").stderr.contains("their own cloud's cluster");
        assert_eq!(is_told, expected.is_empty(), "{clouds}");
    }
}

#[test]
fn settings_that_will_not_do_what_they_seem_to_get_a_note() {
    let id = "11111111-1111-1111-1111-111111111111";
    let sandbox = Sandbox::init(
        "--set 'argocd.expose={kind: gateway, host: a.acme.example, gateway: {name: b}}'",
    );
    sandbox.assert_holds("argocd/expose/gateway.yaml", "port: 443");
    sandbox.run("regenerate --set argocd.expose.gateway.sectionName=secure").success();
    assert!(!sandbox.read("argocd/expose/gateway.yaml").contains("443"));

    let sso =
        format!("{{kind: entra, tenantId: {id}, clientId: {id}, adminGroups: [platform, {id}]}}");
    (sandbox.run(&format!("regenerate --set addons=[traefik] --set 'argocd.sso={sso}'")).success())
        .says("nobody matches `platform`;")
        .says("neither the Gateway API's CRDs nor a Gateway");
    sandbox.run_idle("regenerate --set argocd.sso.scopes=[email]", 2).says("`openid`");
    sandbox.run("regenerate --set argocd.sso.scopes=[openid]").success();
    sandbox.assert_holds("argocd/install/argocd-cm-patch.yaml", "requestedScopes: [openid]\n");
}

#[test]
fn what_an_older_repository_has_already_is_not_in_the_way() {
    let sandbox = Sandbox::copy_of(RELEASED);
    let provider = "providers/aws/provider/provider-aws-s3.yaml";
    sandbox.replace(
        provider,
        "spec:",
        "  annotations: {argocd.argoproj.io/sync-options: Prune=false}\nspec:",
    );
    let apps = ["admission-policies", "environment-configs"]
        .map(|it| format!("  {it}: {{kind: manifests, platform: true}}\n"));
    sandbox.edit("planewright.yaml", "apps:\n", &format!("apps:\n{}", apps.concat()));
    sandbox
        .run("regenerate")
        .success()
        .says("keeps your own sync options")
        .never_says("Application argocd");
    sandbox.run("improve --all").success();
    sandbox.run("check").success();
}

#[test]
fn choosing_an_argocd_with_published_holes_gets_a_note() {
    for (version, has_holes) in
        [("2.14", true), ("v3.5.8", true), ("v3.5.9", false), ("3.4", false), ("v3.7.0", false)]
    {
        let run = Sandbox::new()
            .run(&format!("init --repo-url {URL} --yes --argocd-version {version}"))
            .success();
        assert_eq!(run.stderr.contains("security holes"), has_holes, "{version}");
    }
}
