//! An organisation's own components, which take no Rust.

use crate::support::{SPEC, Sandbox, URL};

const ADDON: &str = "catalog/addons/trust-manager/component.yaml";
const VALUES_TEMPLATE: &str = "catalog/addons/trust-manager/values.yaml.j2";
const API: &str = "catalog/apis/registry/component.yaml";
const VALUES: &str = "apps/trust-manager/values.yaml";
const COMPOSITION: &str = "apis/registry/composition.yaml";

#[test]
fn the_documented_example_adds_an_addon_and_an_api() {
    let sandbox = Sandbox::with_example_catalog();
    sandbox.assert_clean();
    sandbox.assert_holds(VALUES, "trust-manager:\n  replicaCount: 2\n");
    sandbox.assert_holds("argocd/addons/trust-manager.yaml", "sync-wave: \"1\"");
    sandbox.assert_holds("argocd/addons/trust-manager.yaml", "namespace: cert-manager");
    assert!(sandbox.exists("argocd/addons/cert-manager.yaml"));
    sandbox.assert_holds("apis/registry/definition.yaml", "kind: Registry");
    sandbox.assert_holds(COMPOSITION, "imageTagMutability: IMMUTABLE");
    assert!(sandbox.exists("providers/aws/provider/provider-aws-ecr.yaml"));
    sandbox.run("check --strict").success();
    sandbox.run("catalog").success().says("(catalog/apis/registry)");
    sandbox.run_idle("remove addon cert-manager", 2).says("`trust-manager` needs `cert-manager`");
    sandbox.run_idle("remove service aws:ecr", 2).says("needs the service aws:ecr");
}

#[test]
fn own_components_are_merged_and_upgraded() {
    let sandbox = Sandbox::with_example_catalog();
    sandbox.edit(VALUES, "  replicaCount", "  priorityClassName: high\n  replicaCount");
    sandbox.edit(
        COMPOSITION,
        "kind: Composition\nmetadata:\n",
        "kind: Composition\nmetadata:\n  labels: {team: a}\n",
    );
    sandbox.edit(VALUES_TEMPLATE, "}}\n", "}}\nsecretTargets: {enabled: true}\n");
    sandbox.edit(ADDON, "[v0.18.0]", "[v0.18.0, v0.19.0, v1.0.0]");
    sandbox.run("upgrade --set apis.registry.tags=MUTABLE").success().says("upgrade --major");
    sandbox.assert_holds("apps/trust-manager/Chart.yaml", "version: v0.19.0");
    for (file, part) in [
        (VALUES, "priorityClassName: high"),
        (VALUES, "secretTargets"),
        (COMPOSITION, "labels: {team: a}"),
        (COMPOSITION, "imageTagMutability: MUTABLE"),
    ] {
        sandbox.assert_holds(file, part);
    }
}

#[test]
fn a_faulty_component_gets_its_file_its_line_and_the_cause() {
    let sandbox = Sandbox::with_example_catalog();
    let backend = "catalog/apis/registry/_aws.yaml.j2";
    for (file, old, new, line, cause) in [
        (ADDON, "parameters:", "paramters:", 9, "did you mean `parameters`?"),
        (ADDON, "namespace:", "namspace:", 6, "did you mean `namespace`?"),
        (ADDON, "  name: trust-manager\n", "", 3, "`chart.name` is missing"),
        (ADDON, "[v0.18.0]", "[v0.18.0, v0.9.0]", 5, "oldest first"),
        (ADDON, "[v0.18.0]", "[]", 5, "oldest first"),
        (ADDON, "needs: [cert-manager]", "needs: [certmanager]", 7, "did you mean `cert-manager`?"),
        (ADDON, "needs: [cert-manager]", "needs: [trust-manager]", 7, "form a cycle"),
        (ADDON, "type: integer", "type: int", 12, "unknown choice `int`"),
        (ADDON, "default: 1", "default: 0", 13, "at least 1"),
        (ADDON, "min: 1", "pattern: '('", 14, "no regular expression"),
        (ADDON, "  replicas:", "  clusters:", 11, "its own use for `clusters`"),
        (ADDON, "needs: [cert-manager]", "needs: [cert-manager]\nneeds: []", 8, "needs"),
        (ADDON, "  name:", "\tname:", 3, "tab"),
        (API, "aws: [ecr]", "amazon: [ecr]", 3, "unknown choice `amazon`"),
        (API, "default: IMMUTABLE", "default: FIXED", 9, "unknown choice `FIXED`"),
        (VALUES_TEMPLATE, "parameters.replicas", "parameters.replica", 1, "undefined value"),
        (VALUES_TEMPLATE, "}}", "}", 1, "syntax error"),
        (backend, "parameters.tags", "parameters.tag", 11, "undefined value"),
    ] {
        sandbox.replace(file, old, new);
        sandbox.run_idle("regenerate", 2).says(&format!("{file}:{line}:")).says(cause);
        sandbox.git("checkout -q .");
    }
    sandbox.replace(ADDON, "type: integer", "type: int");
    sandbox.run("check --strict").exits(1).says(&format!("{ADDON}:12:"));
}

#[test]
fn a_misplaced_component_is_named() {
    let sandbox = Sandbox::with_example_catalog();
    for (from, to, cause) in [
        (ADDON, "catalog/addons/trust-manager/component.yml", "has no component.yaml"),
        ("catalog/addons", "catalog/addon", "is in no component's place"),
        ("catalog/addons/trust-manager", "catalog/addons/Trust", "not a DNS label"),
        (
            "catalog/apis/registry/definition.yaml.j2",
            "catalog/apis/registry/xrd.yaml.j2",
            "has no definition.yaml.j2",
        ),
        ("catalog", "components", "no component in `catalog`"),
    ] {
        sandbox.git(&format!("mv {from} {to}"));
        sandbox.run_idle("regenerate", 2).says(cause);
        sandbox.git("reset -q --hard");
    }
    sandbox.write(&ADDON.replace("catalog/", "more/"), sandbox.read(ADDON));
    sandbox
        .run_idle("regenerate --set 'catalogs=[catalog, more]'", 2)
        .says("is in catalog/addons/trust-manager already");
}

#[test]
fn a_byte_order_mark_and_other_line_endings_give_the_same_render() {
    for ending in ["\r\n", "\r"] {
        let sandbox = Sandbox::with_example_catalog();
        for (path, content) in sandbox.files().iter().filter(|it| it.0.starts_with("catalog/")) {
            let text = String::from_utf8_lossy(content).replace('\n', ending);
            sandbox.write(path, format!("\u{feff}{text}"));
        }
        sandbox.commit_all();
        sandbox.run_idle("regenerate", 0);
    }
}

/// A folder that is not a repository yet, with one add-on that has a parameter of each type.
fn with_every_type() -> Sandbox {
    let sandbox = Sandbox::new();
    let component = "description: A test\nnotice: it costs money\n\
        chart: {repo: 'oci://charts.acme.example/infra', name: other}\nreleases: [1.0.0]\n\
        clusterKinds: [Policy.acme.example]\nparameters:\n  \
        word: {description: Any text, required: true}\n  \
        domains: {description: Domain names, type: list, pattern: '[a-z.]+'}\n";
    sandbox.write("own/addons/traefik/component.yaml", component);
    sandbox.write("own/addons/traefik/values.yaml.j2", "---\n{{ parameters | block(0) }}\n");
    sandbox.write("own/addons/traefik/templates/note.yaml.j2", "# In {{ namespace }}.\n");
    sandbox.run(&format!("init --repo-url {URL} --set catalogs=[own]")).success();
    sandbox.assert_clean();
    sandbox
}

#[test]
fn an_own_component_replaces_the_built_in_one_and_its_text_stays_text() {
    let sandbox = with_every_type();
    sandbox.run_idle("add addon traefik", 2).says("--param word is missing");
    sandbox
        .run_idle("add addon traefik --param word=a --param domains=a,B", 2)
        .says("does not match");
    let line = "add addon traefik --param word=WORD --param 'domains=a.example, no'";
    sandbox.run(line).success().says("traefik: it costs money");
    sandbox.assert_holds("apps/traefik/templates/note.yaml", "# In traefik.");
    for part in ["kind: Policy", "oci://charts.acme.example/infra"] {
        sandbox.assert_holds("argocd/applications/project-platform.yaml", part);
    }
    let spec = sandbox.read(SPEC);
    for (typed, text) in [
        ("1.10", "1.10"),
        ("007", "007"),
        ("no", "no"),
        ("12", "12"),
        ("'a: {{ b }} #'", "a: {{ b }} #"),
    ] {
        sandbox.write(SPEC, spec.replace("WORD", typed));
        sandbox.run("regenerate").success();
        let values: serde_json::Value =
            serde_yaml::from_str(&sandbox.read("apps/traefik/values.yaml")).unwrap();
        assert_eq!(
            values,
            serde_json::json!({"other": {"word": text, "domains": ["a.example", "no"]}})
        );
    }
}

#[test]
fn an_own_resource_is_added_like_a_built_in_one() {
    let sandbox = Sandbox::with_example_catalog();
    let component = "description: A log group\ncloud: aws\nservice: cloudwatchlogs\n\
        cloudName: {format: '/{platform}/{name}', maxLength: 512}\n\
        parameters: {days: {description: How long logs are kept, type: integer, default: 30}}\n";
    let manifest = "apiVersion: {{ \"cloudwatchlogs.\" ~ group ~ \"/v1beta1\" }}\nkind: Group\n\
        {% include \"shared/named-metadata.yaml.j2\" %}\n\
        spec:\n  forProvider: {region: {{ region }}, retentionInDays: {{ parameters.days }}}\n\
        {% include \"shared/policies.yaml.j2\" %}\n";
    sandbox.write("catalog/resources/log-group/component.yaml", component);
    sandbox.write("catalog/resources/log-group/manifest.yaml.j2", manifest);
    sandbox.commit_all();
    sandbox.run("add resource log-group audit --param days=90").success();
    for part in ["external-name: /platform/audit", "retentionInDays: 90"] {
        sandbox.assert_holds("infrastructure/dev/log-group-audit.yaml", part);
    }
    sandbox.run("check --strict").success();
}

#[test]
fn an_api_takes_only_its_templates_clouds_and_parameters() {
    let sandbox = Sandbox::with_example_catalog();
    sandbox.run("add cloud azure").success();
    for (flags, cause) in [
        ("--template registry --cloud azure", "not offered on Azure"),
        ("--template registy --cloud aws", "did you mean `registry`?"),
        ("--template registry --cloud aws --param tags=mutable", "did you mean `MUTABLE`?"),
        ("--cloud aws --module github.com/acme/a", "has no parameter `module`"),
    ] {
        sandbox.run_idle(&format!("add api other --group acme.example {flags}"), 2).says(cause);
    }
}

#[test]
fn a_flag_that_a_write_once_api_does_not_follow_gets_a_note() {
    let sandbox = Sandbox::with_example_catalog();
    sandbox.run("add api store --cloud aws --group acme.example").success();
    let run = sandbox.run("regenerate --set apis.store.group=other.example").success();
    run.says("no file of the API `store` follows this change").says("--restore apis/store");
}
