//! The third tier: what the real Crossplane and its functions do with the generated APIs.

use crate::lab::Lab;
use crate::released;
use crate::support::Sandbox;

const PROD: &str = "--set 'environments.prod={protect: true, clouds: {aws: {region: eu-west-1}}}'";
const MIRROR: &str = "--set clouds.aws.registry=mirror.acme.example/packages \
    --set crossplane.registry=mirror.acme.example/packages";

fn composite(kind: &str, environment: &str) -> String {
    format!(
        "apiVersion: platform.acme.example/v1alpha1\nkind: {kind}\n\
         metadata: {{name: data, namespace: {environment}}}\nspec: {{}}\n"
    )
}

/// A platform with these APIs, each with a resource in dev and in the protected prod.
fn with_apis(flags: &str, apis: &[(&str, &str)]) -> Sandbox {
    let repo = Sandbox::init(&format!("--env dev,prod {PROD} {flags}"));
    for (kind, flags) in apis {
        let name = kind.to_lowercase();
        repo.run(&format!("add api {name} --group platform.acme.example {flags}")).success();
        for environment in ["dev", "prod"] {
            repo.write(
                &format!("infrastructure/{environment}/{name}.yaml"),
                composite(kind, environment),
            );
        }
        repo.commit_all();
    }
    repo
}

/// A platform with an API for each cloud.
pub fn with_every_api() -> Sandbox {
    with_apis(
        "--cloud aws,azure,gcp,terraform --set clouds.gcp.project=acme-dev --set clouds.azure.services=[storage]",
        &[
            ("Store", "--cloud aws"),
            ("Blob", "--cloud azure"),
            ("Archive", "--cloud gcp"),
            (
                "Network",
                "--cloud terraform --module git::https://git.acme.example/modules.git//network",
            ),
        ],
    )
}

#[test]
#[ignore = "third tier: needs LAB_CROSSPLANE"]
fn what_an_api_composes_follows_its_environment_and_outlives_accidents() {
    let repo = with_every_api();
    let lab = Lab::new("real-apis", &repo).real_crossplane();
    lab.converge().flawless();
    let cloud = lab.cloud();
    for resource in [
        "Bucket.s3.aws eu-central-1 platform-dev-data-",
        "Bucket.s3.aws eu-west-1 platform-prod-data-",
    ] {
        assert!(cloud.iter().any(|it| it.starts_with(resource)), "no {resource} in {cloud:#?}");
    }
    assert_eq!(cloud.len(), 12, "{cloud:#?}");

    a_failing_part_degrades_its_composite(&repo, &lab);
    no_definition_or_provider_is_pruned(&repo, &lab);

    // The cluster is lost, and another is bootstrapped.
    lab.run(&["down"]).success();
    lab.converge().flawless();
    assert_eq!(lab.cloud(), cloud);

    lab.kubectl("delete -n argocd application/root application/infrastructure-dev application/infrastructure-prod").success();
    lab.kubectl("delete composite --all --all-namespaces --cascade=foreground --timeout=5m")
        .success();
    lab.kubectl("wait managed --all --all-namespaces --for=delete --timeout=5m").success();
    let left = lab.cloud();
    assert_eq!(left.len(), 6, "{left:#?}");
    assert!(left.iter().all(|it| !it.contains("dev-")), "{left:#?}");
}

fn a_failing_part_degrades_its_composite(repo: &Sandbox, lab: &Lab) {
    let config = "providers/aws/config/prod.yaml";
    repo.edit(config, "name: aws-credentials-prod", "name: missing");
    lab.publish();
    lab.wait_for("infrastructure-prod", &["health.status=Degraded"]);
    lab.wait_until_says("-n prod stores/data", ".status.conditions", "bucket: connect failed");
    repo.git("revert --no-edit HEAD");
    lab.resync().same_cloud().flawless();
}

fn no_definition_or_provider_is_pruned(repo: &Sandbox, lab: &Lab) {
    repo.git("rm apis/store/definition.yaml providers/aws/provider/provider-aws-s3.yaml");
    repo.commit_all();
    lab.publish();
    let revision = format!("sync.revision={}", repo.git("rev-parse HEAD"));
    for application in ["api-store", "providers-aws"] {
        lab.wait_for(application, &[&revision, "sync.status=Synced", "health.status=Healthy"]);
    }
    let kinds = "managed,composite,providers.pkg.crossplane.io,xrd";
    assert_eq!(lab.get(&format!("{kinds} -A"), ".items[*].metadata.deletionTimestamp"), "");
    lab.kubectl(
        "get xrd/stores.platform.acme.example provider.pkg/crossplane-contrib-provider-aws-s3",
    )
    .success();
    repo.git("revert --no-edit HEAD");
    lab.resync().same_cloud().flawless();
}

#[test]
#[ignore = "third tier: needs LAB_CROSSPLANE"]
fn a_claim_on_crossplane_1_follows_its_environment() {
    let repo = with_apis(
        &format!("--cloud aws --crossplane-version 1.x {MIRROR}"),
        &[("Store", "--cloud aws")],
    );
    repo.run("add resource aws-bucket logs --env prod").success();
    let lab = Lab::new("real-claims", &repo).real_crossplane();
    lab.converge().flawless();
    let cloud = lab.cloud();
    assert!(cloud.iter().any(|it| it.contains("eu-west-1 platform-prod-data-")), "{cloud:#?}");

    // Without namespaces, the admission policy goes by the Application.
    let stray = repo.read("infrastructure/prod/aws-bucket-logs.yaml").replace("prod-logs", "stray");
    repo.write("infrastructure/dev/stray.yaml", stray);
    repo.commit_all();
    lab.publish();
    let operation = ".status.operationState";
    lab.wait_until_says(
        "-n argocd application/infrastructure-dev",
        operation,
        "belongs to another",
    );
    repo.git("revert --no-edit HEAD");

    lab.run(&["down"]).success();
    lab.converge().flawless();
    assert_eq!(lab.cloud(), cloud);
    let claimed_in = |namespace| {
        format!("buckets.s3.aws.upbound.io -l crossplane.io/claim-namespace={namespace}")
    };
    assert_eq!(lab.get(&claimed_in("prod"), ".items[*].spec.deletionPolicy"), "Orphan");
    assert_eq!(lab.get(&claimed_in("dev"), ".items[*].spec.deletionPolicy"), "Delete");
}

#[test]
#[ignore = "third tier: needs LAB_CROSSPLANE"]
fn an_api_of_the_first_release_takes_todays_form_and_keeps_its_bucket() {
    let repo = Sandbox::copy_of(released::FIXTURE);
    let lab = Lab::new("real-released", &repo).real_crossplane();
    lab.converge().green().deleted_only(&[]);
    let composed = "-n prod buckets.s3.aws.m.upbound.io -l crossplane.io/composite";
    let policies = ".items[*].spec.managementPolicies";
    assert_eq!(lab.get(composed, policies), r#"["*"]"#);

    for line in
        ["regenerate", "improve --all", "regenerate --restore apis/object-store --allow-delete"]
    {
        repo.run(line).success();
        lab.resync().same_cloud().flawless();
    }
    lab.wait_until_says(composed, policies, r#"["Observe","Create","Update","LateInitialize"]"#);
    repo.run("check").success().never_says("outdated-api");

    repo.run("upgrade").success();
    let verdict = lab.resync().green().no_failed_sync().same_cloud();
    // Crossplane replaces the Deployments and roles of each package's old revision.
    let is_of_package = |object: &String| object.contains("crossplane-contrib-");
    assert!(verdict.deleted.iter().all(is_of_package), "{:#?}", verdict.deleted);
}

#[test]
#[ignore = "third tier: needs LAB_CROSSPLANE"]
fn the_documented_api_of_an_organisation_composes_its_resource() {
    let repo = Sandbox::with_example_catalog();
    repo.write("infrastructure/dev/images.yaml", composite("Registry", "dev"));
    repo.commit_all();
    let lab = Lab::new("real-catalog", &repo).real_crossplane();
    lab.converge().flawless();
    let name = lab.get("-n dev registries.platform.acme.example/data", ".status.repository");
    assert!(name.starts_with("platform-dev-data-"), "{name}");
    assert_eq!(lab.cloud(), [format!("Repository.ecr.aws eu-central-1 {name}")]);
}
