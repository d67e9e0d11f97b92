use super::*;
use crate::repo::Snapshot;

const URL: &str = "https://git.example.com/acme/platform.git";
const BUCKET: &str = "{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, \
    metadata: {name: logs}, spec: {forProvider: {region: eu-west-1}}}";
const CONFIG: &str = "{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, \
    metadata: {name: default}, spec: {assumeRoleChain: [{roleARN: 'arn:aws:iam::111:role/a'}], \
    credentials: {source: Secret, secretRef: {namespace: x, name: creds, key: k}}}}";
const DEFINITION: &str = "{apiVersion: apiextensions.crossplane.io/v2, \
    kind: CompositeResourceDefinition, metadata: {name: stores.acme.example}, \
    spec: {group: acme.example, names: {kind: Store}}}";
const COMPOSITION: &str = "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, \
    metadata: {name: store}, spec: {compositeTypeRef: {apiVersion: acme.example/v1, kind: Store}, \
    pipeline: [{functionRef: {name: function-x}}]}}";

fn app(name: &str, path: &str, namespace: &str) -> String {
    format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: {name}}}, \
         spec: {{source: {{repoURL: '{URL}', path: {path}}}, destination: {{name: in-cluster, \
         namespace: {namespace}}}, syncPolicy: {{automated: {{prune: true}}}}}}}}"
    )
}

fn package(kind: &str, name: &str) -> String {
    format!(
        "{{apiVersion: pkg.crossplane.io/v1, kind: {kind}, metadata: {{name: {name}}}, \
         spec: {{package: 'xpkg.example/org/{name}:v1.0.0'}}}}"
    )
}

struct Change {
    before: Tree,
    after: Tree,
}

impl Change {
    fn new() -> Self {
        let chart =
            "dependencies: [{name: crossplane, repository: 'https://c.example', version: 2.3.4}]";
        let files = [
            ("root.yaml", app("root", "apps", "argocd")),
            ("apps/crossplane.yaml", app("crossplane", "crossplane", "crossplane-system")),
            ("apps/dev.yaml", app("dev", "dev", "dev")),
            ("apps/platform.yaml", app("platform", "platform", "crossplane-system")),
            ("crossplane/Chart.yaml", chart.to_owned()),
            ("dev/bucket.yaml", BUCKET.to_owned()),
            (
                "dev/store.yaml",
                "{apiVersion: acme.example/v1, kind: Store, metadata: {name: s}}".into(),
            ),
            ("platform/composition.yaml", COMPOSITION.to_owned()),
            ("platform/config.yaml", CONFIG.to_owned()),
            ("platform/definition.yaml", DEFINITION.to_owned()),
            ("platform/ec2.yaml", package("Provider", "provider-aws-ec2")),
            ("platform/family.yaml", package("Provider", "provider-family-aws")),
            ("platform/function.yaml", package("Function", "function-x")),
            (
                "platform/namespace.yaml",
                "{apiVersion: v1, kind: Namespace, metadata: {name: dev}}".into(),
            ),
            ("platform/s3.yaml", package("Provider", "provider-aws-s3")),
        ];
        let before: Tree =
            files.map(|(path, text)| (path.to_owned(), text.as_bytes().into())).into();
        Self { after: before.clone(), before }
    }

    fn remove(mut self, path: &str) -> Self {
        self.after.remove(path).unwrap();
        self
    }

    fn write(mut self, path: &str, text: &str) -> Self {
        self.after.insert(path.to_owned(), text.as_bytes().into());
        self
    }

    fn replace(self, path: &str, old: &str, new: &str) -> Self {
        let text = String::from_utf8(self.after[path].to_vec()).unwrap();
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, &text.replace(old, new))
    }

    fn assess(&self) -> Assessment {
        let origin = &Origin { urls: vec![URL.into()], prefix: String::new() };
        let [before, after] = [&self.before, &self.after]
            .map(|files| Snapshot { files: files.clone(), ..Snapshot::default() });
        let [before, after] = [&before, &after].map(|snapshot| RepoState { snapshot, origin });
        assess(before, after, Repository::new(None, Some("main"), "main")).unwrap()
    }

    /// Asserts that there is one hazard for each of these beginnings, in this order.
    #[track_caller]
    fn endangers(&self, expected: &[&str]) {
        let hazards = self.assess().hazards;
        let lines: Vec<String> =
            hazards.iter().map(|h| format!("{} {}", h.object, h.reason)).collect();
        let all_match = lines.iter().zip(expected).all(|(line, start)| line.starts_with(start));
        assert!(all_match && lines.len() == expected.len(), "{lines:#?}");
    }
}

#[test]
fn a_resource_is_pruned_by_its_file_and_stranded_by_its_application() {
    Change::new().remove("dev/bucket.yaml").endangers(&["Bucket dev/logs would be pruned"]);
    let stranded = ["Bucket dev/logs would be stranded", "Store dev/s would be stranded"];
    Change::new().remove("apps/dev.yaml").endangers(&stranded);
    let out_of_the_root = Change::new().write("dev.yaml", &app("dev", "dev", "dev"));
    out_of_the_root.remove("apps/dev.yaml").endangers(&stranded);
}

#[test]
fn identity_ignores_the_version_and_the_file_but_not_the_group_or_namespace() {
    Change::new().replace("dev/bucket.yaml", "v1beta1", "v1beta2").endangers(&[]);
    Change::new().remove("dev/bucket.yaml").write("dev/logs.yml", BUCKET).endangers(&[]);
    Change::new().replace("dev/bucket.yaml", ".m.", ".").endangers(&["Bucket dev/logs"]);
    let moved = Change::new().replace("apps/dev.yaml", "namespace: dev", "namespace: test");
    moved.endangers(&["Bucket dev/logs would be pruned", "Store dev/s would be pruned"]);
}

#[test]
fn a_handover_is_safe_only_if_the_old_application_deletes_nothing() {
    Change::new().replace("apps/dev.yaml", "name: dev}", "name: renamed}").endangers(&[]);
    let bucket = BUCKET.replace("name: logs", "name: logs, namespace: dev");
    let moved = Change::new().remove("dev/bucket.yaml").write("platform/bucket.yaml", &bucket);
    moved.endangers(&["Bucket dev/logs would move to another Application"]);
}

#[test]
fn what_is_in_use_may_not_go() {
    for (file, hazard) in [
        ("s3", "Provider provider-aws-s3 would be pruned, while in use by Bucket dev/logs"),
        ("family", "Provider provider-family-aws"),
        ("function", "Function function-x would be pruned, while in use by Composition store"),
        ("config", "ClusterProviderConfig default"),
        ("definition", "CompositeResourceDefinition stores.acme.example"),
        ("composition", "Composition store would be pruned, while it composes Store dev/s"),
        (
            "namespace",
            "Namespace dev would be pruned, taking Store dev/s and Bucket dev/logs with it",
        ),
    ] {
        Change::new().remove(&format!("platform/{file}.yaml")).endangers(&[hazard]);
    }
}

#[test]
fn an_unused_provider_only_leaves() {
    let assessment = Change::new().remove("platform/ec2.yaml").assess();
    let (object, file) = ("Provider provider-aws-ec2".into(), "platform/ec2.yaml".into());
    let leaving = Leaving { object, file, leftover: None };
    assert_eq!((assessment.hazards, assessment.leaving), (vec![], vec![leaving]));
    // Its function has no input that would show what it composes.
    let warning =
        "Provider provider-aws-ec2 would be pruned, and may be in use by Composition store";
    assert_eq!(assessment.warnings, [warning]);
}

#[test]
fn a_config_may_change_its_method_but_not_its_target() {
    let config = |old, new| Change::new().replace("platform/config.yaml", old, new);
    config("role/a", "role/b").endangers(&[]);
    config("source: Secret, secretRef: {namespace: x, name: creds, key: k}", "source: IRSA")
        .endangers(&[]);
    config("111", "222")
        .endangers(&["ClusterProviderConfig default would point at another account"]);
    config("creds,", "other,")
        .endangers(&["ClusterProviderConfig default would point at another cred"]);
}

#[test]
fn a_resource_may_not_move_to_another_account() {
    let other = CONFIG.replace("default", "prod").replace("111", "222");
    Change::new()
        .write("platform/prod.yaml", &other)
        .replace("dev/bucket.yaml", "spec: {", "spec: {providerConfigRef: {name: prod}, ")
        .endangers(&["Bucket dev/logs would move to ClusterProviderConfig prod"]);
}

#[test]
fn crossplane_stays_where_it_is_while_it_has_resources() {
    let removed = Change::new().remove("apps/crossplane.yaml");
    removed.endangers(&["Application crossplane would no longer install Crossplane"]);
    let moved = Change::new().replace("apps/crossplane.yaml", "crossplane-system", "xp");
    moved.endangers(&["Application crossplane would move Crossplane to the namespace xp"]);
}

#[test]
fn the_namespace_of_crossplane_takes_every_resource_with_it() {
    let mut change = Change::new().replace("platform/namespace.yaml", "dev", "crossplane-system");
    change.before = change.after.clone();
    change
        .remove("platform/namespace.yaml")
        .endangers(&["Namespace crossplane-system would be pruned"]);
}

#[test]
fn a_new_kustomization_hides_what_it_does_not_list() {
    let change = Change::new().write("dev/kustomization.yaml", "resources: [store.yaml]");
    change.endangers(&["Bucket dev/logs would be pruned"]);
}

#[test]
fn crossplane_2_is_blocked_by_what_it_has_removed() {
    assert_eq!(crossplane_2_blockers(&Change::new().before), []);
    let change = Change::new().replace("platform/s3.yaml", "xpkg.example/", "").replace(
        "platform/composition.yaml",
        "pipeline:",
        "resources:",
    );
    let blockers = crossplane_2_blockers(&change.after);
    let files: Vec<&str> = blockers.iter().map(|blocker| blocker.file.as_str()).collect();
    assert_eq!(files, ["platform/composition.yaml", "platform/s3.yaml"]);
}
