//! Input that multiplies, and patterns that cannot be read: each is a finding, and none a crash.

use serde_json::Value;

use super::platform::{DEV, Platform, platform};
use crate::support::{SPEC, Sandbox, URL};

const SET: &str = "argocd/apps/set.yaml";

fn application_set(name: &str, generator: &str, path: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: {name}}}\n\
         spec:\n  generators: [{generator}]\n  template:\n    \
         metadata: {{name: '{name}-{{{{a}}}}-{{{{b}}}}'}}\n    spec:\n      project: default\n      \
         source: {{repoURL: '{URL}', path: {path}}}\n      \
         destination: {{name: in-cluster, namespace: '{{{{a}}}}-{{{{b}}}}'}}\n"
    )
}

/// A generator of `side` × `side` Applications.
fn matrix(side: usize) -> String {
    let list = |key: &str| {
        let elements: String = (0..side).map(|value| format!("{{{key}: v{value}}},")).collect();
        format!("{{list: {{elements: [{elements}]}}}}")
    };
    format!("{{matrix: {{generators: [{}, {}]}}}}", list("a"), list("b"))
}

fn config_maps(count: usize) -> String {
    let one = |name| format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c{name}}}\n");
    (0..count).map(one).collect()
}

/// Generators of which each repeats the parameter of the one before it ten times.
fn runaway_parameters() -> String {
    let list = |element: String| format!("{{list: {{elements: [{{{element}}}]}}}}");
    let level = |n: usize| list(format!("p{n}: '{}'", format!("{{{{p{}}}}}", n - 1).repeat(10)));
    let nest = |inner, n| format!("{{matrix: {{generators: [{inner}, {}]}}}}", level(n));
    application_set("set", &(1..12).fold(list("p0: abcdefgh, a: a, b: b".into()), nest), "'{{p0}}'")
}

/// Asserts that a check fails for a limit that is described with `words`, and returns its report.
#[track_caller]
fn assert_cut_short(platform: &Platform, words: &str) -> Value {
    let report = platform.run("check --output json").exits(1).json();
    let findings = report["findings"].as_array().unwrap();
    let names_limit = |finding: &Value| {
        (&finding["rule"], &finding["severity"]) == (&"too-large".into(), &"error".into())
            && finding["message"].as_str().unwrap().contains(words)
    };
    assert!(findings.iter().any(names_limit), "{:#?}", findings.first());
    report
}

#[test]
fn too_large() {
    let platform = platform().with(SET, runaway_parameters());
    let platform = platform.finds(&format!("error too-large {SET}:6"), "256 MiB of parameters");
    platform.run("graph").exits(2).says(&format!("{SET}:6")).says("256 MiB of parameters");
    platform.0.run(&format!("adopt --dry-run --repo-url {URL}")).exits(2).says("256 MiB");
}

#[test]
fn a_large_fleet_is_within_the_limits() {
    let fleet = platform().with(SET, application_set("set", &matrix(50), "shared"));
    let report = fleet.with("shared/a.yaml", config_maps(20)).run("check --output json").success();
    assert_eq!(report.json()["checked"]["applications"], 2506);
}

#[test]
fn generated_applications_count_together() {
    let generators = format!("{}, {}", matrix(40), matrix(221));
    let platform = platform().with(SET, application_set("set", &generators, "nowhere"));
    assert_cut_short(&platform, "50000 generated Applications");
}

#[test]
fn applications_that_sync_each_other_count_their_links() {
    let sets = ["one", "other"].map(|name| application_set(name, &matrix(25), "sets"));
    assert_cut_short(&platform().with("sets/a.yaml", sets.concat()), "under other Applications");
}

#[test]
fn objects_count_once_for_each_kustomization_and_application() {
    let mut platform = platform()
        .edit(DEV, "infrastructure/dev", "layers/0")
        .with("layers/9/kustomization.yaml", "resources: [a.yaml]")
        .with("layers/9/a.yaml", config_maps(3));
    for layer in 0..9 {
        let bases = format!("../{},", layer + 1).repeat(10);
        let path = format!("layers/{layer}/kustomization.yaml");
        platform = platform.with(&path, format!("resources: [{bases}]"));
    }
    let report = assert_cut_short(&platform, "250000 objects");
    assert!(report["notChecked"].as_array().unwrap().iter().any(|it| it["reason"] == "too-large"));
}

#[test]
fn a_long_field_counts_for_each_generated_application() {
    let project = format!("project: {}", "a".repeat(200_000));
    let set = application_set("set", &matrix(40), "nowhere").replace("project: default", &project);
    let platform = platform().with(SET, set);
    assert_cut_short(&platform, "256 MiB of parameters");
    platform.run("graph").exits(2).says("256 MiB of parameters");
}

#[test]
fn a_long_name_counts_for_each_application_that_syncs_it() {
    let object = config_maps(1).replace("c0", &"a".repeat(100_000));
    let platform = platform().with(SET, application_set("set", &matrix(40), "shared"));
    assert_cut_short(&platform.with("shared/a.yaml", object), "128 MiB of names");
}

#[test]
fn a_templates_keys_count_for_each_generated_application() {
    let keys: String = (0..20_000).map(|key| format!("    k{key}: v\n")).collect();
    let set = application_set("set", &matrix(40), "nowhere") + &keys;
    assert_cut_short(&platform().with(SET, set), "256 MiB of parameters");
}

#[test]
fn aliases_count_over_all_files_and_in_the_order_of_their_paths() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let aliases = format!("a0: &a0 x\n{}b: [*a5, *a5, *a5]", (1..6).map(level).collect::<String>());
    let paths = (10..30).map(|number| format!("config/z{number}.yaml"));
    let platform = paths.fold(platform(), |platform, path| platform.with(&path, &aliases));
    let report = assert_cut_short(&platform, "aliases expand past the limit of 64 MiB");
    let mut on_one_thread = platform.0.command(&format!("check --output json --repo-url {URL}"));
    let output = on_one_thread.env("RAYON_NUM_THREADS", "1").output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), report);
}

#[test]
fn a_source_with_a_file_past_a_limit_is_not_complete() {
    let nested = format!("a: {}{}", "[".repeat(200), "]".repeat(200));
    let platform = platform().with("infrastructure/dev/deep.yaml", nested);
    platform.run("check").says("limit of 100 levels").says("dev: it passes a limit");
    let graph = platform.run("graph --output json").success().says("deep.yaml is left out").json();
    let children = graph["roots"][0]["children"].as_array().unwrap();
    assert_eq!(children.iter().find(|it| it["file"] == DEV).unwrap()["complete"], false);
}

#[test]
fn templates_may_write_only_so_much() {
    let sandbox = Sandbox::init("");
    sandbox.write(SPEC, sandbox.read(SPEC) + "templates: house\n");
    sandbox.write("house/a.txt.j2", "{% for i in range(9999) %}{{ 'x' * 900000 }}{% endfor %}");
    sandbox.run_idle("status", 2).says("more than 32 MiB");
}

#[test]
fn invalid_pattern() {
    let too_deep = format!("{}{}", "{a,".repeat(300), "}".repeat(300));
    for pattern in ["[a", &too_deep] {
        let include = format!("    directory: {{include: '{pattern}'}}\n    path:");
        let source = platform().edit(DEV, "    path:", &include);
        let source = source.finds(&format!("warning invalid-pattern {DEV}:11"), "not checked");
        source.run("check").says("is not valid");

        let generator = format!(
            "{{git: {{repoURL: '{URL}', revision: HEAD, files: [{{path: '{pattern}'}}]}}}}"
        );
        platform()
            .with(SET, application_set("set", &generator, "'{{path}}'"))
            .finds(&format!("warning invalid-pattern {SET}:6"), "not checked");

        let project = "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: a}\n";
        platform()
            .with("argocd/apps/a.yaml", format!("{project}spec: {{sourceRepos: ['{pattern}']}}"))
            .finds("warning invalid-pattern argocd/apps/a.yaml:4", "what it allows");
    }
}

#[test]
fn a_pattern_in_the_spec_that_is_too_complex_is_refused() {
    let sandbox = Sandbox::init("");
    let target = format!("{{kind: Secret, name: '{}'}}", "?".repeat(300_000));
    sandbox
        .write(SPEC, sandbox.read(SPEC) + &format!("patches: [{{target: {target}, patch: {{}}}}]"));
    sandbox.run_idle("status", 2).says("too complex").says("planewright.yaml:");
}

#[test]
fn patches_may_add_only_so_much() {
    let sandbox = Sandbox::init("");
    let apps: String = (0..40).map(|number| format!("a{number}: {{kind: manifests}},")).collect();
    let patch = format!("{{target: {{kind: Application}}, patch: {{a: {}}}}}", "b".repeat(1 << 20));
    sandbox.write(SPEC, sandbox.read(SPEC) + &format!("apps: {{{apps}}}\npatches: [{patch}]"));
    sandbox.run_idle("status", 2).says("add more than 32 MiB");
}

#[test]
fn a_key_may_be_no_deeper_than_a_file() {
    let sandbox = Sandbox::init("");
    sandbox.run_idle(&format!("regenerate --set {}a=1", "a.".repeat(10_000)), 2).says("--set");
}
