//! Where the guard cannot see, it says so.

use super::*;

const REMOVE: &str = "remove service aws:s3";
const APPLICATION: &str = "argocd/applications/infrastructure-dev.yaml";
const TEMPLATE: &str = "apiVersion: s3.aws.m.upbound.io/v1beta1\nkind: Bucket\nmetadata:\n  name: {{ .Values.name }}\n";

fn platform() -> Sandbox {
    Sandbox::init("--service aws:s3,aws:ec2")
}

#[track_caller]
fn assert_unseen(sandbox: &Sandbox, obstacle: &str) {
    assert_warned(sandbox, REMOVE, &format!("cannot see inside {obstacle}"));
    assert_warned(
        sandbox,
        "regenerate --set clouds.aws.secretName=other",
        "needs ClusterProviderConfig default",
    );
    assert_silent(sandbox, "add service aws:rds");
}

#[test]
fn a_source_that_cannot_be_followed_may_need_what_goes() {
    assert_silent(&platform(), REMOVE);
    for (old, new, obstacle) in [
        (URL, "https://mirror.acme.example/platform.git", "other repositories"),
        ("targetRevision: main", "targetRevision: v1", "other revisions"),
        ("directory:\n      recurse: true", "plugin: {name: tanka}", "plugins"),
    ] {
        let sandbox = platform();
        sandbox.edit(APPLICATION, old, new);
        assert_unseen(&sandbox, obstacle);
    }
    for (file, text, obstacle) in [
        ("infrastructure/dev/all.jsonnet", "[]", "templates, Jsonnet"),
        ("apps/web/templates/own.yaml", "{{ include \"own\" . }}", "charts"),
    ] {
        let sandbox = platform();
        if file.starts_with("apps") {
            sandbox.run("add app web --kind local-chart").success();
        }
        sandbox.write(file, text);
        sandbox.commit_all();
        assert_unseen(&sandbox, obstacle);
    }
}

#[test]
fn a_submodule_is_unseen_whether_it_is_checked_out_or_not() {
    let sandbox = platform();
    let commit = sandbox.git("rev-parse HEAD");
    sandbox.git(&format!("update-index --add --cacheinfo 160000,{commit},infrastructure/dev/team"));
    sandbox.git("commit -qm Submodule");
    assert_unseen(&sandbox, "submodules");
    assert_warned(&sandbox, &format!("{REMOVE} --no-commit"), "cannot see inside submodules");
    sandbox.git("clone -q . infrastructure/dev/team");
    assert_unseen(&sandbox, "submodules");
}

#[test]
fn a_template_that_names_a_providers_kind_needs_that_provider() {
    let sandbox = platform();
    sandbox.run("add app web --kind local-chart").success();
    sandbox.write("apps/web/templates/bucket.yaml", TEMPLATE);
    sandbox.commit_all();
    sandbox.run_idle(REMOVE, 3).says("in use by apps/web/templates/bucket.yaml");
    let reason = "Application web-dev would be deleted";
    assert_stopped(&sandbox, "remove app web", "apps/web/templates/bucket.yaml", reason);
}

#[test]
fn a_folder_beside_the_platforms_is_read_from_git() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    for folder in ["ops/platform", "ops/other"] {
        sandbox
            .run(&format!("init {folder} --repo-url {URL} --service aws:s3,aws:ec2 --yes"))
            .success();
        sandbox.run(&format!("-C {folder} add resource aws-bucket logs")).success();
    }
    sandbox.git(&format!("mv ops/platform/{BUCKET} ops/bucket.yaml"));
    sandbox.write("team/bucket.yaml", sandbox.read("ops/bucket.yaml"));
    add_application(&sandbox, "ops/platform/", "team", "team");

    let provider = "providers/aws/provider/provider-aws-s3.yaml";
    let reason = "Provider crossplane-contrib-provider-aws-s3 would be stranded outside Git, while in use by Bucket dev/logs";
    assert_stopped(&sandbox, &format!("-C ops/platform {REMOVE}"), provider, reason);
    assert_silent(&sandbox, "-C ops/platform remove service aws:ec2");

    // The other platform's bucket is not this one's.
    sandbox.write("team/bucket.yaml", "");
    sandbox.commit_all();
    assert_silent(&sandbox, &format!("-C ops/platform {REMOVE}"));
}

#[test]
fn a_template_patch_that_depends_on_the_cluster_may_send_an_application_anywhere() {
    let sandbox = platform();
    sandbox.run("add env dev --cluster-selector tier=edge --set apps.db.kind=manifests").success();
    let text = "{{ if .metadata.labels.edge }}spec: {}{{ end }}";
    let patch = format!(
        "{{target: {{kind: ApplicationSet}}, patch: {{spec: {{templatePatch: {text:?}}}}}}}"
    );
    let line = format!("regenerate --set 'patches=[{patch}]'");
    assert_warned(&sandbox, &line, "cannot see inside templatePatch");
    sandbox.run(&line).success();
    assert_unseen(&sandbox, "templatePatch");
}
