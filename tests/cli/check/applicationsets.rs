//! What ApplicationSets generate, and the rules about them.

use serde_json::{Value, json};

use super::platform::{DEV, Platform, platform};
use crate::support::{Sandbox, URL};

const SET: &str = "argocd/apps/set.yaml";
const GO: &str = "goTemplate: true";
const STRICT: &str = "goTemplate: true\n  goTemplateOptions: [missingkey=error]";
const LIST: &str = "{list: {elements: [{team: a}]}}";

/// The generator is on line 5, the name on 7, the path on 10 and the note on 12. `more` follows.
fn with_set(generator: &str, name: &str, path: &str, note: &str, more: &str) -> Platform {
    let set = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: set}}\nspec:\n  \
         generators: [{generator}]\n  template:\n    metadata: {{name: '{name}'}}\n    spec:\n      \
         project: default\n      source: {{repoURL: '{URL}', path: '{path}'}}\n      \
         destination: {{name: in-cluster, namespace: web}}\n      info: [{{name: note, value: '{note}'}}]\n  {more}\n"
    );
    platform().with(SET, set).with("web/a/README.md", "")
}

fn named(generator: &str, name: &str, more: &str) -> Platform {
    with_set(generator, name, "web/a", "", more)
}

fn at(finding: &str, line: usize) -> String {
    format!("{finding} {SET}:{line}")
}

fn git(key: &str, pattern: &str) -> String {
    format!("{{git: {{repoURL: '{URL}', revision: HEAD, {key}: [{{path: '{pattern}'}}]}}}}")
}

fn secret(name: &str, labels: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: {name}\n  \
         labels: {{argocd.argoproj.io/secret-type: cluster, {labels}}}\n\
         stringData: {{name: {name}, server: 'https://{name}.example'}}\n"
    )
}

/// The manifests of the Applications whose path starts with `folder`.
fn generated(report: &Value, folder: &str) -> Vec<Value> {
    let all = report["applications"].as_array().unwrap().iter().map(|app| app["manifest"].clone());
    all.filter(|it| it["spec"]["source"]["path"].as_str().is_some_and(|it| it.starts_with(folder)))
        .collect()
}

fn names(platform: &Platform, flags: &str) -> Vec<String> {
    let report = platform.run(&format!("render --output json {flags}")).json();
    generated(&report, "web/")
        .iter()
        .map(|it| it["metadata"]["name"].as_str().unwrap().to_owned())
        .collect()
}

/// The conformance suite compares the same fixture with what Argo CD's controller makes.
#[test]
fn every_generator_is_run() {
    let repo = Sandbox::copy_of("tests/fixtures/applicationsets");
    repo.write(
        "clusters.yaml",
        secret("eu", "tier: prod, region: north") + &secret("test", "tier: test"),
    );
    let run = |command| repo.run(&format!("{command} --clusters clusters.yaml --repo-url {URL}"));
    run("check").success().never_says("Not checked");
    let all = generated(&run("render --output json").success().json(), "fleet/");
    let notes = all.iter().map(|it| {
        (it["metadata"]["name"].as_str().unwrap(), it["metadata"]["annotations"].clone())
    });
    let path = "map[basename:blue basenameNormalized:blue filename:config.yaml \
                filenameNormalized:config.yaml path:fleet/tenants/blue segments:[fleet tenants blue]]";
    let expected = json!({
        "all-eu": {"title": "cluster eu"},
        "all-test": {"title": "cluster test"},
        "all-in-cluster": {"title": "cluster in-cluster"},
        "selected-eu": {"labels": "north//"},
        "flat-list": {"clusters": "eu;"},
        "matrix-blue-north-eu": {"values": "blue eu"},
        "matrix-blue-south-eu": {"values": "blue eu"},
        "merge-eu": {"values": "stable on"},
        "merge-test": {"values": "next off"},
        "merge-in-cluster": {"values": "stable off"},
        "directory-cart-v2": {"label": "services-Cart_v2"},
        "directory-web": {"label": "services-web"},
        "flat-blue": {"facts": "1.23456789012e+11 gold fleet/tenants/blue config.yaml blue"},
        "flat-green": {"facts": "7 gold fleet/tenants/green/nested config.yaml green"},
        "file-blue": {"facts": format!("1.23456789012e+11 123456789012 gold,silver {path}"), "owner": "nobody"},
        "list-a": {"size": "small", "legend": "{{pod}} of a", "a": "key"},
        "list-c": {"size": "tiny", "legend": "{{pod}} of c", "c": "key"},
        "list-d": {"size": "own", "legend": "{{pod}} of d", "d": "key"},
        "patched-plain-app": {"normalized": "plain-app", "short": "plain-ap plain", "settings": "{}"},
        "patched-with-options": {
            "normalized": "with.options",
            "short": "with-opt with",
            "settings": "a:\n  c: 1000000\nb:\n- 1\n- \"2\"\n- 'x: y'",
        },
    });
    assert_eq!(Value::from_iter(notes), expected);
}

#[test]
fn clusters_come_from_the_flag_the_manifests_or_a_placeholder() {
    let prod = "{clusters: {selector: {matchLabels: {tier: prod}}}}";
    let set = || named(prod, "{{name}}-{{metadata.labels.tier}}", "");
    assert_eq!(names(&set().passes(), ""), ["⟨name⟩-prod"]);
    set().run("check").says("pass --clusters");
    let secrets = secret("eu", "tier: prod") + &secret("test", "tier: test");
    assert_eq!(names(&set().with("clusters/all.yaml", &secrets), ""), ["eu-prod"]);
    assert_eq!(names(&set().with("examples/all.yaml", &secrets), ""), ["⟨name⟩-prod"]);

    let values = "argo-cd: {configs: {clusterCredentials: {us: {server: 'https://us', labels: {tier: prod}}}}}";
    let external = "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: x}, spec: {target: {template: \
        {metadata: {labels: {argocd.argoproj.io/secret-type: cluster, tier: prod}}, data: {name: asia, server: '{{ .url }}'}}}}}";
    let described = set().with("hub/values.yaml", values).with("hub/asia.yaml", external);
    assert_eq!(names(&described, ""), ["us-prod", "asia-prod"]);
    let given = described.with("examples/all.yaml", &secrets);
    assert_eq!(names(&given, "--clusters examples/all.yaml"), ["eu-prod"]);
    given.run("check --clusters nowhere.yaml").exits(2).says("nowhere.yaml");
    given.run(&format!("check --clusters {DEV}")).exits(2).says("no cluster Secret");
}

#[test]
fn the_specs_clusters_are_known() {
    let repo = Sandbox::init("--set environments.dev.cluster=edge");
    repo.write("set.yaml", named("{clusters: {}}", "web-{{name}}", "").0.read(SET));
    repo.run("graph").success().says("web-edge").says("web-in-cluster");
}

#[test]
fn a_patch_and_a_placeholder_cluster_hide_only_what_is_unknown() {
    let patch = |text: &str| format!("{GO}\n  templatePatch: |\n    {text}");
    let moved = patch("spec: {source: {path: 'web/{{ .team }}b'}}");
    named(LIST, "a", &moved).finds(&at("error missing-path", 10), "`web/ab`");
    let undecided =
        |field| patch(&format!("{field}\n    {{{{ if .metadata.labels.x }}}}{{{{ end }}}}"));
    let lost = |more: &str| {
        with_set("{clusters: {values: {at: b}}}", "{{ .name }}", "web/{{ .values.at }}", "", more)
    };
    lost(GO).finds(&at("error missing-path", 10), "`web/b`");
    lost(&undecided("metadata: {labels: {a: b}}")).finds(&at("error missing-path", 10), "`web/b`");
    lost(&undecided("spec: {}")).passes().run("check").says("depends on `metadata.labels.x`");
}

#[test]
fn what_needs_a_server_or_the_clock_is_named_and_no_finding() {
    let requests = "{pullRequest: {github: {owner: acme, repo: web}}}";
    named(requests, "web-{{number}}", "")
        .passes()
        .run("check")
        .says("`pullRequest` needs a server");
    with_set(requests, "{{number}}", "web/b", "", "")
        .finds(&at("error missing-path", 10), "`web/b`");
    named(requests, "{{numbre}}", "").finds(&at("error unknown-parameter", 7), "`{{number}}`");
    named("{plugin: {configMapRef: {name: a}}}", "{{anything}}", "").passes();
    named(LIST, "a-{{ randAlpha 3 }}", GO).passes().run("check").says("another result each time");
}

#[test]
fn unknown_parameter() {
    let clusters = "{clusters: {values: {team: a}}}";
    named(clusters, "{{team}}", "").finds(&at("error unknown-parameter", 7), "`{{values.team}}`");
    named(LIST, "{{ .taem }}", STRICT).finds(&at("error unknown-parameter", 7), "`.team`");
    named(LIST, "a{{ .owner }}", GO).finds(&at("error unknown-parameter", 7), "`<no value>`");
    named(LIST, r#"{{ .owner | default "a" }}"#, GO).passes();
    let noted = |note, more| with_set(clusters, "a", "web/a", note, more);
    noted("{{team}}", "").finds(&at("error unknown-parameter", 12), "stays as it is");
    noted("{{ .owner }}", GO).finds(&at("warning unknown-parameter", 12), "`.owner`");
    noted("{{pod}} {{ $labels.instance }} {{metadata.labels.any}}", "").passes();
    let labelled =
        named("{clusters: {selector: {matchLabels: {a: b}}}}", "{{metadata.labels.c}}", "");
    labelled
        .with("eu.yaml", secret("eu", "a: b"))
        .finds(&at("warning unknown-parameter", 7), "labels.c");
}

#[test]
fn wrong_template_language() {
    named(LIST, "{{ .team }}", "").finds(&at("error wrong-template-language", 7), "`{{team}}`");
    named(LIST, "{{team}}", GO).finds(&at("error wrong-template-language", 7), "`{{ .team }}`");
    named(&git("directories", "web/*"), "{{path[1]}}", GO)
        .finds(&at("error wrong-template-language", 7), "index .path.segments 1");
    with_set(LIST, "a", "web/a", "{{ .team }}", "")
        .finds(&at("warning wrong-template-language", 12), "");
    with_set(LIST, "a", "web/a", "{{ .Release.Name }}", "").passes();
}

#[test]
fn generation_failed() {
    let fails = |platform: Platform, line, words| {
        platform.finds(&at("error generation-failed", line), words)
    };
    fails(named(LIST, "{{ if .team }}a", GO), 7, "exactly one `end`");
    fails(named(LIST, "{{ .owner | upper }}", GO), 7, "needs text");
    fails(named(LIST, r#"{{ include "a" . }}"#, GO), 7, "no function `include`");
    fails(named("{list: {elements: [{team: 1}]}}", "a", ""), 5, "quote a number");
    fails(named(&format!("{{matrix: {{generators: [{LIST}]}}}}"), "a", ""), 5, "exactly two");
    let other = LIST.replace(": a", ": b");
    let matrix = format!("{{matrix: {{generators: [{LIST}, {other}]}}}}");
    fails(named(&matrix, "a", ""), 5, "both generators give `team`");
    named(&matrix, "a", GO).passes();
    let twice = "{list: {elements: [{team: a, n: b}, {team: a, n: c}]}}".replace("n:", "id:");
    let merge = format!("{{merge: {{mergeKeys: [team], generators: [{twice}, {LIST}]}}}}");
    fails(named(&merge, "{{id}}", ""), 5, r#"`team: "a"`"#);
    fails(
        named(LIST, "a", &format!("{GO}\n  templatePatch: 'spec: {{{{ .team }}}}: b'")),
        14,
        "not valid",
    );
    fails(named(&git("files", "web/*.txt"), "a", "").with("web/a.txt", "text"), 5, "web/a.txt");
}

#[test]
fn empty_generator() {
    let finds =
        |platform: Platform, words| platform.finds(&at("warning empty-generator", 5), words);
    finds(named(&git("directories", "./web/*"), "a", ""), "without `./`");
    finds(named(&git("files", "web/*.json"), "a", ""), "matches no file");
    named(&git("files", "web/*.json").replace("HEAD", "v1"), "a", "").passes();
    let selected = "{list: {elements: [{team: a}]}, selector: {matchLabels: {taem: a}}}";
    finds(named(selected, "a", ""), "did you mean `team`?");
    let cluster = |labels| {
        named("{clusters: {selector: {matchLabels: {tier: prod}}}}", "a", "")
            .with("eu.yaml", secret("eu", labels))
    };
    finds(cluster("tier: Prod"), "did you mean `Prod`?");
    cluster("tier: test").passes().run("check --clusters eu.yaml").says("matches no cluster");
}

#[test]
fn unfilled_placeholder() {
    let unfilled = platform().edit(DEV, "main", "'{{ values.revision }}'");
    unfilled.finds(&format!("error unfilled-placeholder {DEV}:10"), "ApplicationSet");
    platform().append(DEV, "  info: [{name: legend, value: '{{pod}}'}]\n").passes();
}

#[test]
fn two_generated_applications_may_not_share_a_name() {
    let secrets = secret("eu", "a: b") + &secret("us", "a: b");
    let set = named("{clusters: {selector: {matchLabels: {a: b}}}}", "web", "").passes();
    set.with("clusters.yaml", secrets).finds(&at("error duplicate-name", 7), "`web`");
}

#[test]
fn two_sets_in_one_of_several_sources_may_not_share_a_name() {
    let set = named(LIST, "a", "").0.read(SET);
    let with_sources = |second: &str| {
        let sources = ["sets", "more"].map(|path| json!({"repoURL": URL, "path": path}));
        let spec = json!({"project": "default", "sources": sources, "destination": {"name": "in-cluster"}});
        let app = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "sets"}, "spec": spec});
        let all = named(LIST, "a", "").with(SET, app.to_string()).with("more/README.md", "");
        all.with("sets/a.yaml", &set).with(second, set.replace("name: 'a'", "name: 'b'"))
    };
    with_sources("sets/b.yaml").finds("error duplicate-name sets/b.yaml:3", "ApplicationSet set");
    with_sources("more/b.yaml").passes();
}
