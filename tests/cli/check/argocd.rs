//! The rules about Argo CD.

use super::platform::{BUCKET, DEV, PROJECT, Platform, platform};
use crate::support::URL;

const SETTINGS: &str = "argocd/install/argocd-cm.yaml";
const KUSTOMIZATION: &str = "argocd/install/kustomization.yaml";
const SET: &str = "argocd/apps/set.yaml";

fn with_set(generator: &str, name: &str, path: &str) -> Platform {
    let set = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: set}}\nspec:\n  \
         generators: [{generator}]\n  template:\n    metadata: {{name: '{name}'}}\n    spec:\n      \
         project: default\n      source: {{repoURL: '{URL}', path: '{path}'}}\n      \
         destination: {{name: in-cluster, namespace: '{name}'}}\n"
    );
    platform()
        .with(SET, set)
        .with("web/a/dev/x.yaml", "{apiVersion: v1, kind: Service, metadata: {name: a}}")
}

#[test]
fn invalid_field() {
    let finds = |old, new, line: usize, words| {
        platform().edit(DEV, old, new).finds(&format!("error invalid-field {DEV}:{line}"), words)
    };
    finds("project:", "projcet:", 7, "did you mean `project`?");
    finds("    syncOptions", "  syncOptions", 17, "move it under `spec.syncPolicy`");
    finds("  project: team\n", "", 6, "lacks `spec.project`");
    finds("prune: true", "prune: 'true'", 16, "a boolean");
    finds("source:", "sources:", 8, "write `source`");
    finds("    namespace: dev", "    name: in-cluster", 14, "both");
    finds("    path: infrastructure/dev\n", "", 9, "neither `path` nor `chart`");
    platform()
        .append(DEV, "  zzz: 1\n")
        .finds(&format!("error invalid-field {DEV}:18"), "no effect")
        .edit(KUSTOMIZATION, "v3.4.3", "v3.90.0")
        .finds(&format!("warning invalid-field {DEV}:18"), "the pinned Argo CD is newer");
    let unfiltered = "infrastructure/dev\n    directory: {disableExtensionFilter: true}";
    platform()
        .edit(DEV, "infrastructure/dev", unfiltered)
        .finds(
            &format!("error invalid-field {DEV}:12"),
            "accepts this, but the repository pins v3.4",
        )
        .edit(KUSTOMIZATION, "v3.4.3", "v3.6.7")
        .passes();
    platform().edit(PROJECT, "sourceRepos", "description: x\n  sourceRepos").passes();
}

#[test]
fn a_missing_file_that_has_a_template_is_a_warning() {
    platform()
        .edit("argocd/apps/crossplane.yaml", "values.yaml", "site.yaml")
        .with("crossplane/site.yaml.j2", "crossplane: {replicas: {{ count }}}\n")
        .finds("warning missing-path argocd/apps/crossplane.yaml:11", "`crossplane/site.yaml.j2`");
}

#[test]
fn missing_path() {
    let path = |to| platform().edit(DEV, "infrastructure/dev", to);
    let error = format!("error missing-path {DEV}:11");
    path("infrastructure/deb").finds(&error, "did you mean `infrastructure/dev`?");
    path("Infrastructure/dev").finds(&error, "letter case");
    path("./infrastructure/dev/").passes();
    path("elsewhere").edit(DEV, "main", "v1.0.0").passes();
    let values = || platform().edit("argocd/apps/crossplane.yaml", "values.yaml", "value.yaml");
    values().finds("error missing-path argocd/apps/crossplane.yaml:11", "`crossplane/values.yaml`");
    values()
        .edit("argocd/apps/crossplane.yaml", "helm: {", "helm: {ignoreMissingValueFiles: true, ")
        .passes();
    platform()
        .edit(KUSTOMIZATION, "argocd-cm.yaml", "cm.yml")
        .finds(&format!("error missing-path {KUSTOMIZATION}:5"), "");
    platform()
        .edit(KUSTOMIZATION, "resources:", "resources:\n  - .")
        .finds(&format!("error missing-path {KUSTOMIZATION}:3"), "in turn");
}

#[test]
fn values_are_followed_through_a_ref() {
    let with_values = |file: &str| {
        let app = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n  \
             project: default\n  destination: {{name: in-cluster}}\n  sources:\n    \
             - {{repoURL: 'https://c.example', chart: web, targetRevision: 1.0.0, helm: {{valueFiles: [{file}]}}}}\n    \
             - {{repoURL: '{URL}', ref: own}}\n"
        );
        platform().with("argocd/apps/web.yaml", app).without("renovate.json")
    };
    with_values("$own/crossplane/values.yaml").passes();
    with_values("in-the-chart.yaml").passes();
    with_values("$own/web.yaml").finds("error missing-path argocd/apps/web.yaml:8", "`web.yaml`");
    with_values("$other/x.yaml").finds("error missing-path argocd/apps/web.yaml:8", "`ref: other`");
}

#[test]
fn generators_are_run() {
    let git =
        format!("{{git: {{repoURL: '{URL}', revision: HEAD, directories: [{{path: 'web/*'}}]}}}}");
    let matrix = |env| {
        format!("{{matrix: {{generators: [{git}, {{list: {{elements: [{{env: {env}}}]}}}}]}}}}")
    };
    with_set(&matrix("dev"), "{{path.basename}}-{{env}}", "{{path}}/{{env}}").passes();
    let broken = with_set(&matrix("prod"), "{{ .path.basename }}", "{{ .path.path }}/{{ .env }}");
    let broken = broken.append(SET, "  goTemplate: true\n");
    broken.finds(&format!("error missing-path {SET}:10"), "`web/a/prod`");
    let files =
        format!("{{git: {{repoURL: '{URL}', revision: HEAD, files: [{{path: 'web/*.json'}}]}}}}");
    let by_file =
        with_set(&files, "x", "web/{{app.dir}}").with("web/a.json", r#"{"app": {"dir": "b"}}"#);
    by_file.finds(&format!("error missing-path {SET}:10"), "`web/b`");
    let unknown = with_set("{clusters: {}}", "{{name}}", "web/{{name}}").passes();
    unknown.run("check").says("`web/⟨name⟩` has a placeholder");
}

#[test]
fn unknown_sync_option() {
    let typo = platform().edit(DEV, "CreateNamespace", "CreateNamespaces");
    typo.finds(&format!("warning unknown-sync-option {DEV}:17"), "`CreateNamespace=true`");
    let annotated = |options| {
        platform().edit(
            BUCKET,
            "logs",
            &format!("logs\n  annotations: {{argocd.argoproj.io/sync-options: '{options}'}}"),
        )
    };
    annotated("Delete=false, Prune=confirm").passes();
    annotated("Delete=false,prune=false")
        .finds(&format!("error unknown-sync-option {BUCKET}:5"), "`Prune=false`");
}

#[test]
fn an_invented_sync_option_is_reported_once_and_likened_to_none() {
    let first = "argocd/apps/argocd.yaml";
    platform()
        .edit(first, "=true", "=true, Retry=true")
        .edit(DEV, "=true", "=true, Retry=true")
        .finds(&format!("warning unknown-sync-option {first}:9"), "`Retry=true`\nremove it");
}

#[test]
fn duplicate_name() {
    let twice = platform().edit(DEV, "name: dev", "name: config");
    twice.finds(&format!("error duplicate-name {DEV}:4"), "argocd/apps/config.yaml");
    let copy = "infrastructure/dev/copy.yaml";
    platform()
        .copy(BUCKET, copy)
        .edit(copy, "west", "north")
        .finds(&format!("error duplicate-name {copy}:4"), "Bucket dev/logs");
    with_set("{list: {elements: [{a: b}, {a: c}]}}", "web", "web/a/dev")
        .finds(&format!("error duplicate-name {SET}:7"), "`web`");
    platform()
        .copy("argocd/root.yaml", "other/root.yaml")
        .edit("other/root.yaml", "root.yaml,", "")
        .passes();
}

#[test]
fn shared_object() {
    let twin = "argocd/apps/twin.yaml";
    let shared = || platform().copy(DEV, twin).edit(twin, "name: dev", "name: twin");
    shared().finds(&format!("error shared-object {BUCKET}:4"), "both `dev` and `twin`");
    // In two namespaces they are two objects, though still one bucket.
    shared()
        .edit(twin, "namespace: dev", "namespace: dev-2")
        .finds(&format!("error shared-cloud-resource {BUCKET}:4"), "several namespaces");
}

#[test]
fn application_cycle() {
    let ring = platform()
        .edit("argocd/root.yaml", "{root.yaml,apps/*}", "apps/*")
        .copy("argocd/root.yaml", "config/root.yaml");
    ring.without("argocd/root.yaml")
        .finds("error application-cycle argocd/apps/config.yaml:8", "root → config → root");
    // Its root lists itself.
    platform().passes();
}

#[test]
fn undefined_project() {
    platform()
        .edit(DEV, "team", "taem")
        .finds(&format!("error undefined-project {DEV}:7"), "`team`");
    platform().without(PROJECT).finds(&format!("warning undefined-project {DEV}:7"), "add it");
    let template =
        "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata:\n  name: {{ .name }}\n";
    platform().without(PROJECT).with("chart/project.yaml", template).passes();
}

#[test]
fn project_violation() {
    let error = |place: &str| format!("error project-violation {place}");
    platform().edit(PROJECT, "acme/*", "*").finds(&error(&format!("{DEV}:9")), "`sourceRepos`");
    platform()
        .edit(DEV, "namespace: dev", "namespace: prod")
        .finds(&error(&format!("{DEV}:14")), "`destinations`");
    platform()
        .edit(BUCKET, "logs", "logs\n  namespace: prod")
        .finds(&error(&format!("{BUCKET}:5")), "`prod`");
    let file = "infrastructure/dev/namespace.yaml";
    let namespace =
        || platform().with(file, "{apiVersion: v1, kind: Namespace, metadata: {name: dev}}");
    namespace().finds(&error(&format!("{file}:1")), "`clusterResourceWhitelist`");
    namespace()
        .append(PROJECT, "  clusterResourceWhitelist: [{group: '', kind: Namespace}]\n")
        .passes();
    let blacklist = "  namespaceResourceBlacklist: [{group: '*.upbound.io', kind: '*'}]\n";
    platform().append(PROJECT, blacklist).finds(&error(&format!("{BUCKET}:2")), "Bucket");
    platform()
        .edit(PROJECT, "acme/*", "**")
        .edit(DEV, "server: https://kubernetes.default.svc", "name: far")
        .passes();
}

#[test]
fn a_project_that_forbids_one_thing_to_several_applications_is_reported_once() {
    let twin = "argocd/apps/twin.yaml";
    platform()
        .copy(DEV, twin)
        .edit(twin, "name: dev", "name: twin")
        .edit(twin, "namespace: dev", "namespace: dev-2")
        .edit(BUCKET, "spec:", "spec:\n  managementPolicies: [Observe]")
        .copy(DEV, "archive/dev.yaml")
        .edit(PROJECT, "acme/*", "other/*")
        .finds(&format!("error project-violation {DEV}:9"), "`sourceRepos`");
}

#[test]
fn a_list_that_keeps_several_things_from_an_application_is_reported_once() {
    platform()
        .edit(PROJECT, ", namespace: 'dev*'", "")
        .edit(BUCKET, "logs", "logs\n  namespace: prod")
        .finds(&format!("error project-violation {DEV}:14"), "`destinations`");
}

#[test]
fn a_project_with_a_placeholder_forbids_nothing_by_it() {
    platform().edit(PROJECT, "https://github.com/acme/*", "${REPO_URL}").passes();
}

#[test]
fn projects_that_are_made_elsewhere_give_only_warnings() {
    let mut platform = platform().copy(PROJECT, "project.yaml").without(PROJECT);
    for name in ["one", "two", "three", "four"] {
        let app = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
             project: {name}\n  destination: {{name: in-cluster}}\n  \
             source: {{repoURL: 'https://git.example/{name}', path: .}}\n"
        );
        platform = platform.with(&format!("argocd/apps/{name}.yaml"), app);
    }
    let platform =
        platform.finds("warning undefined-project argocd/apps/four.yaml:5", "nor 3 others");
    let stale = platform.edit("project.yaml", "acme/*", "other/*");
    stale.run("check").success().says("warning[project-violation]");
}

#[test]
fn unawaited_wave() {
    let unchecked =
        platform().passes().edit(SETTINGS, "argoproj.io_Application", "apps_Deployment");
    unchecked.finds("warning unawaited-wave argocd/apps/crossplane.yaml:5", "health");
}

#[test]
fn server_side_apply() {
    let client_side = || platform().edit("argocd/apps/argocd.yaml", "ServerSideApply=true", "");
    client_side().finds("error server-side-apply argocd/apps/argocd.yaml:8", "v3.4.3");
    client_side().edit("argocd/apps/argocd.yaml", "[]", "['ServerSideApply={{ .big }}']").passes();
    client_side().edit(KUSTOMIZATION, "v3.4.3", "v3.2.0").passes();
}

#[test]
fn lost_exclusions() {
    let patched = || {
        platform().append(SETTINGS, "  resource.exclusions: '[{kinds: [ProviderConfigUsage]}]'\n")
    };
    patched().finds(&format!("warning lost-exclusions {SETTINGS}:7"), "23 kinds");
    patched().edit(KUSTOMIZATION, "v3.4.3", "v2.12.3").passes();
}

#[test]
fn misplaced_finalizer() {
    let finalizer = "metadata:\n  finalizers: [resources-finalizer.argocd.argoproj.io]";
    platform()
        .edit(BUCKET, "metadata:", finalizer)
        .finds(&format!("error misplaced-finalizer {BUCKET}:4"), "hang");
    platform().edit(DEV, "metadata:", finalizer).passes();
}

#[test]
fn unnested_values() {
    let flat = || platform().with("crossplane/values.yaml", "global: {}\nreplicas: 2\n");
    flat().finds("warning unnested-values crossplane/values.yaml:2", "under `crossplane:`");
    flat().with("crossplane/templates/own.yaml", "count: {{ .Values.replicas }}").passes();
    flat().with("crossplane/templates/own.yaml", r#"{{ tpl (.Files.Get "a") . }}"#).passes();
}

#[test]
fn unsynced_folder() {
    let file = "infrastructure/dev/more/bucket.yaml";
    let nested = || platform().copy(BUCKET, file).edit(file, "logs", "more");
    nested().finds(&format!("warning unsynced-folder {file}:2"), "`directory.recurse: true`");
    nested().edit(DEV, "    path:", "    directory: {recurse: true}\n    path:").passes();
    platform().copy(BUCKET, "crossplane/charts/store/templates/bucket.yaml").passes();
}

#[test]
fn deadlocked_wave() {
    let exception = r#"obj.metadata.name ~= "root" and "#;
    let waiting = || platform().edit("argocd/install/argocd-cm.yaml", exception, "");
    waiting().finds("warning deadlocked-wave argocd/apps/config.yaml:5", "waits there for its own");
    let last = r#"name: root, annotations: {argocd.argoproj.io/sync-wave: "9"},"#;
    waiting().edit("argocd/root.yaml", "name: root,", last).passes();
}
