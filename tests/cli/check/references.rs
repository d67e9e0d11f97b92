//! The rules on what names, selects or sets something that is not there.

use super::platform::{DEV, PROJECT, Platform, platform};
use crate::support::URL;

const WEB: &str = "infrastructure/dev/web.yaml";
const KUSTOMIZATION: &str = "infrastructure/dev/kustomization.yaml";
const VALUES: &str = "crossplane/values.yaml";
const CHART_APP: &str = "argocd/apps/crossplane.yaml";

const WORKLOAD: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: docker.io/library/nginx:1.27
          ports: [{name: http, containerPort: 80}]
          env: [{name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: fast}
---
apiVersion: v1
kind: Service
metadata: {name: front}
spec:
  selector: {app: web}
  ports: [{port: 8080, targetPort: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  defaultBackend: {service: {name: front, port: {number: 8080}}}
";

fn with_web() -> Platform {
    platform().with(WEB, WORKLOAD)
}

#[test]
fn missing_object() {
    with_web().passes();
    with_web()
        .edit(WEB, "key: mode", "key: mod")
        .finds(&format!("error missing-object {WEB}:13"), "did you mean `mode`?");
    with_web().edit(WEB, "key: mode", "key: mod, optional: true").passes();
    with_web()
        .edit(WEB, "name: settings, key", "name: setings, key")
        .finds(&format!("warning missing-object {WEB}:13"), "did you mean `settings`?");
    with_web()
        .edit(WEB, "number: 8080", "number: 80")
        .finds(&format!("warning missing-object {WEB}:31"), "the port `80`");
    with_web().edit(WEB, "configMapKeyRef: {name: settings", "secretKeyRef: {name: db").passes();
}

#[test]
fn what_an_operator_may_make_is_not_missing() {
    let backend = |name| with_web().edit(WEB, "{name: front, port", name);
    backend("{name: photos-api, port").passes();
    backend("{name: api, port").finds(&format!("warning missing-object {WEB}:31"), "`api`");
}

#[test]
fn unmatched_selector() {
    let selecting = |labels| with_web().edit(WEB, "selector: {app: web}", labels);
    selecting("selector: {app: wbe}")
        .finds(&format!("warning unmatched-selector {WEB}:24"), "Deployment `web`");
    selecting("selector: {app: web, role: leader}").passes();
    with_web()
        .edit(WEB, "targetPort: http", "targetPort: https")
        .finds(&format!("warning unmatched-selector {WEB}:25"), "did you mean `http`?");
}

#[test]
fn unmatched_target() {
    let with = |settings: &str| {
        let resources = "resources: [web.yaml, bucket.yaml, store.yaml]";
        with_web().with(KUSTOMIZATION, format!("{resources}\n{settings}\n"))
    };
    let patch = |target| with(&format!("patches: [{{target: {target}, patch: '[]'}}]"));
    let warning = format!("warning unmatched-target {KUSTOMIZATION}:2");
    patch("{kind: Deployment, name: 'w.*'}").passes();
    patch("{kind: Deployment, name: webb}").finds(&warning, "did you mean `web`?");
    patch("{kind: Deployment, group: apps/v1}").finds(&warning, "the group `apps/v1`");
    with("images: [{name: docker.io/library/nginx, newTag: '1.28'}]").passes();
    with("images: [{name: nginx, newTag: '1.28'}]").finds(&warning, "`docker.io/library/nginx`");
    with("replicas: [{name: api, count: 2}]").finds(&warning, "the name `api`");

    let component = "infrastructure/dev/scale/kustomization.yaml";
    let scaling = |name| {
        let text = format!("kind: Component\nreplicas: [{{name: {name}, count: 2}}]\n");
        with("components: [scale]").with(component, text)
    };
    scaling("web").passes();
    scaling("api").finds(&format!("warning unmatched-target {component}:2"), "`api`");
}

#[test]
fn unmatched_kind() {
    let denying =
        |entry| platform().append(PROJECT, &format!("  clusterResourceBlacklist: [{entry}]\n"));
    let warning = format!("warning unmatched-kind {PROJECT}:7");
    denying("{group: 'rbac.authorization.k8s.io', kind: ClusterRole}").passes();
    denying("{group: 'rbac.authorization.k8s.io:', kind: ClusterRole}")
        .finds(&warning, "no API group");
    denying("{group: '', kind: StorageClass}").finds(&warning, "storage.k8s.io");

    let ignoring = |entry| {
        let list = format!("  ignoreDifferences: [{{{entry}, jsonPointers: [/spec/replicas]}}]\n");
        with_web().append(DEV, &list)
    };
    let warning = format!("warning unmatched-kind {DEV}:18");
    ignoring("group: apps, kind: Deployment, name: web").passes();
    ignoring("kind: Deployment").finds(&warning, "`group: \"apps\"`");
    ignoring("group: apps, kind: Deployment, name: webb").finds(&warning, "did you mean `web`?");
}

#[test]
fn invalid_url() {
    let app = "argocd/apps/other.yaml";
    let from = |source: &str| {
        let spec = format!(
            "{{project: default, destination: {{name: in-cluster}}, source: {{{source}}}}}"
        );
        let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: other}";
        platform().without("renovate.json").with(app, format!("{head}\nspec: {spec}\n"))
    };
    let git = |url: &str| from(&format!("repoURL: '{url}', path: config"));
    let chart = |url| from(&format!("repoURL: '{url}', chart: web, targetRevision: 1.0.0"));
    let [error, warning] = ["error", "warning"].map(|it| format!("{it} invalid-url {app}:4"));
    git(URL.trim_end_matches('t')).finds(&error, "misspelt");
    git(&URL.replace("platform", "platfrom")).finds(&warning, "github.com/acme/platform");
    git("ssh://git@git.example.com:acme/tools.git").finds(&error, "as a port");
    git("git@git.example.com/acme/tools.git").finds(&warning, "colon");
    git("git.example.com/acme/tools.git").finds(&error, "no scheme");
    git("https://github.com/acme/tools/tree/main").finds(&error, "a page");
    git("ssh://git@git.example.com:2222/acme/tools.git").passes();
    chart("oci://registry.example.com/charts").finds(&error, "remove `oci://`");
    chart("https://git.example.com/acme/charts.git").finds(&error, "`path`");
    chart("oci://registry.example.com/charts/web").passes();
    chart("registry.example.com:5000/charts").passes();
    chart("s3://charts/stable").passes();
    git("https://git.example.com/acme/tools.git")
        .edit(app, "name: in-cluster", "server: 'http://kubernetes.default.svc'")
        .finds(&error, "one exact URL");
}

#[test]
fn invalid_rbac() {
    let file = "config/rbac.yaml";
    let policy = |line: &str| {
        let head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-rbac-cm}\ndata:";
        let first = "p, role:dev, applications, action/*, */*, allow";
        platform().with(file, format!("{head}\n  policy.csv: |\n    {first}\n    {line}\n"))
    };
    let warning = format!("warning invalid-rbac {file}:7");
    policy("g, \"cn=dev,dc=acme\", role:dev").passes();
    policy("p, role:dev, logs, get, */*").finds(&format!("error invalid-rbac {file}:7"), "whole");
    policy("p, role:dev, application, get, */*, allow").finds(&warning, "`applications`");
    policy("p, role:dev, logs, get, team, allow").finds(&warning, "`team/*`");
    policy("g, ops, role:admins").finds(&warning, "`role:admin`");

    let role = |line| {
        platform().append(PROJECT, &format!("  roles: [{{name: ci, policies: ['{line}']}}]\n"))
    };
    role("p, proj:team:ci, applications, sync, team/*, allow").passes();
    role("p, proj:web:ci, applications, sync, team/*, allow")
        .finds(&format!("warning invalid-rbac {PROJECT}:7"), "`proj:team:ci`");
}

#[test]
fn spelt_out_default() {
    let with = |block| {
        platform().edit(DEV, "infrastructure/dev", &format!("infrastructure/dev\n    {block}"))
    };
    let warning = format!("warning spelt-out-default {DEV}:12");
    with("directory: {recurse: false}").finds(&warning, "`root` stays OutOfSync");
    with("helm: {}").finds(&warning, "`dev`");
    with("directory: {recurse: true}").passes();
}

#[test]
fn ignored_application() {
    let moved = || platform().edit(DEV, "  name: dev\n", "  name: dev\n  namespace: dev\n");
    moved().finds(&format!("warning ignored-application {DEV}:5"), "`metadata.namespace: argocd`");
    moved().append("argocd/install/argocd-cm.yaml", "  application.namespaces: dev\n").passes();
}

#[test]
fn missing_namespace() {
    let namespaces = ["crossplane-system", "logs", "metrics"]
        .map(|name| format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}}}}}\n"));
    let uncreated = || platform().edit(DEV, "    syncOptions: [CreateNamespace=true]\n", "");
    uncreated()
        .with("config/namespaces.yaml", namespaces.join("---\n"))
        .finds(&format!("warning missing-namespace {DEV}:14"), "CreateNamespace=true");
    // This repository leaves all its namespaces to someone else.
    uncreated().passes();
}

fn with_plain_chart(template: &str) -> Platform {
    platform()
        .with("crossplane/Chart.yaml", "apiVersion: v2\nname: settings\nversion: 1.0.0\n")
        .with(VALUES, "image: {tag: v1}\n")
        .with("crossplane/templates/all.yaml", template)
}

#[test]
fn unread_value() {
    let giving = |template, helm| {
        with_plain_chart(template).edit(CHART_APP, "valueFiles: [values.yaml]", helm)
    };
    let (tag, warning) =
        ("{{ .Values.image.tag }}", format!("warning unread-value {CHART_APP}:11"));
    giving(tag, "valuesObject: {image: {tag: v2}}").passes();
    giving(tag, "valuesObject: {image: {Tag: v2}}").finds(&warning, "did you mean `tag`?");
    giving(tag, "values: 'replicas: 2'").finds(&warning, "`replicas`");
    giving(tag, "parameters: [{name: image.name, value: web}]").finds(&warning, "`image.name`");
    giving("{{ toYaml .Values.image }}", "valuesObject: {image: {name: web}}").passes();
    giving("{{ include \"library.all\" . }}", "values: 'replicas: 2'").passes();
}

#[cfg(unix)]
#[test]
fn unset_value() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  tag: {{ .Values.image.tag }}\n";
    let script = "#!/bin/sh\n[ \"$1\" = version ] && { echo v3; exit; }\n\
                  printf -- '---\\n# Source: settings/templates/all.yaml\\n'\n\
                  sed 's/{{.*}}/CHANGE_ME/' templates/all.yaml\n";
    let chart = || {
        let platform = with_plain_chart(template).edit(VALUES, "v1", "CHANGE_ME");
        fs::write(platform.0.tool("helm"), script).unwrap();
        fs::set_permissions(platform.0.tool("helm"), fs::Permissions::from_mode(0o755)).unwrap();
        platform
    };
    chart().finds(&format!("warning unset-value {VALUES}:1"), "`image.tag`");
    chart().edit(CHART_APP, "helm: {", "helm: {values: 'image: {tag: v2}', ").passes();
}

#[test]
fn a_second_source_excuses_no_duplicate_within_the_first() {
    let copy = "infrastructure/dev/copy.yaml";
    let second = format!("      path: infrastructure/dev\n    - {{repoURL: '{URL}', ref: own}}\n");
    platform()
        .edit(DEV, "source:\n    repoURL", "sources:\n    - repoURL")
        .edit(DEV, "    targetRevision: main\n    path: infrastructure/dev\n", &second)
        .with(
            copy,
            "apiVersion: acme.example/v1\nkind: Store\nmetadata: {name: photos}\nspec: {size: 4}\n",
        )
        .finds("error duplicate-name infrastructure/dev/store.yaml:3", copy);
}

#[test]
fn a_copied_application_that_kept_its_name_is_found_without_a_root() {
    platform()
        .copy(DEV, "argocd/apps/stage.yaml")
        .edit("argocd/apps/stage.yaml", "namespace: dev", "namespace: dev-2")
        .without("argocd/root.yaml")
        .finds("warning duplicate-name argocd/apps/stage.yaml:4", DEV);
}

#[test]
fn a_placeholder_in_a_string_excuses_no_syntax_error() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  alert: |\n    {{ $labels.pod }}\n  \
                url: http://${HOST}/\n  note: read: this\n";
    platform().with("config/a.yaml", text).finds("error invalid-yaml config/a.yaml:8", "invalid");
}

#[test]
fn a_fetched_chart_cannot_read_this_repositorys_values_without_a_ref() {
    let source = "repoURL: https://charts.example.com\n    chart: web\n    targetRevision: 1.0.0\n    \
                  helm: {valueFiles: [crossplane/values.yaml]}";
    let spec = format!(
        "  project: default\n  destination: {{name: in-cluster}}\n  source:\n    {source}\n"
    );
    let app = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n{spec}"
    );
    platform()
        .without("renovate.json")
        .with("argocd/apps/web.yaml", app)
        .finds("error missing-path argocd/apps/web.yaml:11", "`$values/`");
}

#[test]
fn a_misspelt_annotation_is_found() {
    platform()
        .edit(
            "infrastructure/dev/store.yaml",
            "photos",
            "photos, annotations: {argocd.argoproj.io/sync-waves: '1'}",
        )
        .finds("warning unknown-sync-option infrastructure/dev/store.yaml:3", "/sync-wave`");
}

#[test]
fn a_dummy_is_no_credential() {
    let secret = |value| {
        let head = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}";
        platform().with("config/db.yaml", format!("{head}\nstringData: {{password: {value}}}\n"))
    };
    for dummy in ["dummy123", "testpassword", "changeme1"] {
        secret(dummy).passes();
    }
    secret("test-9fKq2LxW7b").finds("error exposed-credential config/db.yaml:4", "`password`");
}

#[test]
fn a_custom_manager_watches_the_lines_that_it_matches() {
    let matching = |field| {
        let manager = format!(
            r#""customManagers": [{{"managerFilePatterns": ["providers/*"], "matchStrings": ["{field}: (?<depName>\\S+):(?<currentValue>\\S+)"]}}], "kubernetes""#
        );
        platform().edit("renovate.json", "\"crossplane\"", &manager)
    };
    matching("package").passes();
    matching("image").finds("warning unwatched-pin providers/family.yaml:5", "nor 2 other pins");
}
