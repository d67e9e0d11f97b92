//! An organisation's own conventions: `patches` and `templates`.

use crate::support::{SPEC, Sandbox, URL, assert_same_files};

const PATCHES: &str = "
patches:
  - target: {kind: Application, name: '*-prod'}
    patch:
      metadata: {labels: {cost-centre: 0123, billed: no}}
      spec: {revisionHistoryLimit: 3, syncPolicy: {retry: null}}
";

fn with_templates(templates: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    templates.iter().for_each(|(name, text)| sandbox.write(&format!("house/{name}.j2"), text));
    sandbox
}

fn init() -> String {
    format!("init --repo-url {URL} --set templates=house --env dev,no")
}

#[test]
fn a_patch_reaches_its_targets_and_future_ones_and_leaves_with_its_entry() {
    let sandbox = Sandbox::init("--env dev,prod");
    let prod = "argocd/applications/infrastructure-prod.yaml";
    sandbox.edit(prod, "selfHeal: true", "selfHeal: false # for now");
    let before = sandbox.files();
    sandbox.write(SPEC, sandbox.read(SPEC) + PATCHES);
    sandbox.run("regenerate").success();
    assert_eq!(sandbox.git("diff --name-only HEAD~ -- argocd"), prod);
    sandbox.assert_holds(prod, "selfHeal: false # for now");

    sandbox.run("add app shop --kind manifests").success();
    for file in [prod, "argocd/applications/shop-prod.yaml"] {
        sandbox.assert_holds(file, "  labels:\n    cost-centre: \"0123\"\n    billed: \"no\"\n");
        sandbox.assert_holds(file, "  revisionHistoryLimit: 3\n");
        assert!(!sandbox.read(file).contains("retry"), "{file}");
    }
    sandbox.run("remove app shop --set patches=null").success();
    assert_same_files(&sandbox.files(), &before, "without the patch");
}

#[test]
fn a_patch_reaches_a_new_resource() {
    let patch = "{target: {kind: Bucket}, patch: {spec: {forProvider: {tags: {owner: ops}}}}}";
    let sandbox = Sandbox::init(&format!("--cloud aws --examples --set 'patches=[{patch}]'"));
    sandbox.run("add resource aws-bucket logs").success();
    sandbox.assert_holds("infrastructure/dev/aws-bucket-logs.yaml", "tags:\n      owner: ops\n");
}

#[test]
fn a_patch_that_matches_nothing_is_an_error_at_its_line() {
    let sandbox = Sandbox::init("--no-commit");
    let spec = sandbox.read(SPEC);
    let line = format!("planewright.yaml:{}:", spec.lines().count() + 3);
    for (patches, words) in [
        (PATCHES.to_owned(), "matches no generated object"),
        (PATCHES.replace("*-prod", "[prod"), "pattern"),
    ] {
        sandbox.write(SPEC, format!("{spec}{patches}"));
        sandbox.run_idle("regenerate", 2).says(&line).says(words);
    }
}

#[test]
fn house_templates_see_the_spec_and_merge_like_ours() {
    let quotas = "{% include '_header.j2' %}
{% for name in environments %}
{{ name }}:
  pods: 10
{% endfor %}
";
    let sandbox = with_templates(&[
        ("quotas.yaml", quotas),
        ("_header", "# Of {{ spec.name }}\r\n"),
        (".github/CODEOWNERS", "* @{{ name }}\n"),
        ("apps.md", "{% for app in apps %}{{ app }}\n{% endfor %}"),
    ]);
    sandbox.run(&init()).success();
    assert_eq!(
        sandbox.read("quotas.yaml"),
        "# Of platform\ndev:\n  pods: 10\n\"no\":\n  pods: 10\n"
    );
    assert_eq!(sandbox.read(".github/CODEOWNERS"), "* @platform\n");
    assert!(!sandbox.exists("apps.md") && !sandbox.exists("_header"));

    sandbox.edit("quotas.yaml", "\"no\":\n  pods: 10", "\"no\":\n  pods: 99");
    sandbox.run("add env prod").success();
    sandbox.assert_holds("quotas.yaml", "\"no\":\n  pods: 99\nprod:\n  pods: 10\n");
    sandbox.edit("house/quotas.yaml.j2", "pods: 10", "pods: 10\n  cpu: 2");
    sandbox.run_idle("status --check", 1);
}

#[test]
fn a_template_that_fails_or_oversteps_is_named_and_nothing_is_written() {
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    for (name, text, words) in [
        ("a.txt", "\n{{ nmae }}", "house/a.txt.j2:2:"),
        ("a.txt", "{% if %}", "house/a.txt.j2:1:"),
        ("a.txt", endless, "runs away"),
        ("a.txt", "{% include 'a.txt.j2' %}", "house/a.txt.j2"),
        ("a.txt", "{% include '../../private.txt' %}", "only others of its folder"),
        ("a.txt", "{% include 'README.md.j2' %}", "only others of its folder"),
        ("a.yaml", "a: 1\na: 2\n", "appears twice"),
        ("planewright.yaml", "a: 1\n", "which no template may"),
        (".planewright/state.yaml", "a: 1\n", "which no template may"),
        ("house/b.j2", "b\n", "which no template may"),
        ("argocd/root.yaml", "a: 1\n", "the file argocd/root.yaml"),
    ] {
        let sandbox = with_templates(&[(name, text)]);
        sandbox.write("../private.txt", "hunter2");
        sandbox.run_idle(&init(), 2).says(words).says("hint: ").never_says("hunter2");
    }
    Sandbox::new().run_idle(&init(), 2).says("`house` has no template");
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_template_out_of_the_repository() {
    use std::os::unix::fs::symlink;

    let sandbox = with_templates(&[("docs/a.txt", "a\n")]);
    sandbox.write("../outside/private.j2", "hunter2\n");
    symlink("../../outside/private.j2", sandbox.path("house/leak.j2")).unwrap();
    symlink("../../outside", sandbox.path("house/leaks")).unwrap();
    symlink("../outside", sandbox.path("docs")).unwrap();
    let run = sandbox.run(&init()).says("docs");
    assert!(run.code != Some(0) && !sandbox.exists("../outside/a.txt"), "{run:?}");

    std::fs::remove_file(sandbox.path("docs")).unwrap();
    sandbox.run(&init()).success();
    assert!(sandbox.exists("docs/a.txt") && !sandbox.exists("leak") && !sandbox.exists("leaks"));
}
