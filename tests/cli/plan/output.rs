//! What a reviewer reads.

use super::{BUCKET, SETTINGS, application, plan, repository, without_its_bucket};

#[test]
fn the_cloud_comes_first_with_its_cause_its_way_out_and_its_trailer() {
    let sandbox = without_its_bucket();
    sandbox.replace("prod/settings.yaml", "red", "blue");
    let expected = "\
Cloud: 1 delete
  delete  Bucket prod/logs  (prod/logs.yaml)
          `prod` prunes it, since it has left Git. That deletes the cloud resource.
          To keep it, annotate it with `argocd.argoproj.io/sync-options: Prune=false,Delete=false` in an earlier commit.

Clusters: 1 prune, 1 update
  prod
    prune   Bucket prod/logs
            `prod` prunes it, since it has left Git.
    update  ConfigMap prod/settings
            - data.colour: red
            + data.colour: blue

If this is meant, end a commit's message with:

Allow-Delete: Bucket prod/logs

Compared ";
    let stdout = sandbox.run_idle("plan", 3).stdout;
    assert!(stdout.starts_with(expected), "{stdout}");
}

#[test]
fn a_change_without_effect_takes_one_line() {
    let sandbox = repository(&[]);
    sandbox.git("mv prod/settings.yaml prod/other.yaml");
    sandbox.replace("prod/other.yaml", "{colour: red}", "\n  colour: \"red\"");
    assert_eq!(sandbox.run_idle("plan", 0).stdout.lines().count(), 1);
}

#[test]
fn a_diff_goes_by_keys_and_names() {
    let pod = |containers: &str| {
        format!(
            "{{apiVersion: acme.example/v1, kind: Pod, metadata: {{name: web}}, spec: {containers}}}"
        )
    };
    #[rustfmt::skip]
    let cases = [
        ("{c: [{name: a, v: 1}, {name: b, v: 1}]}", "{c: [{name: z}, {name: a, v: 1}, {name: b, v: 2}]}", "+ spec.c[z]: {name: z}\n- spec.c[b].v: 1\n+ spec.c[b].v: 2\n"),
        ("{c: [{name: a}, {name: b}]}", "{c: [{name: b}, {name: a}]}", "! spec.c (its order)\n"),
        ("{args: [a, b, c]}", "{args: [a, c]}", "- spec.args[1]: b\n"),
        ("{a.b: '1'}", "{a.b: 1}", "- spec[a.b]: \"1\"\n+ spec[a.b]: 1\n"),
        (r#"{t: "a\nb\nc\nd\n"}"#, r#"{t: "a\nb\nc\nx\n"}"#, "  spec.t:\n    c\n-   d\n+   x\n"),
    ];
    for (old, new, diff) in cases {
        let sandbox = repository(&[("prod/web.yaml", &pod(old))]);
        sandbox.write("prod/web.yaml", pod(new));
        assert_eq!(plan(&sandbox, 0)["cluster"][0]["diff"], diff);
    }
}

#[test]
fn no_output_shows_a_secrets_value_or_a_credential() {
    let secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {host: tamarind}}";
    let wrapped = format!(
        "{{apiVersion: kubernetes.m.crossplane.io/v1alpha1, kind: Object, metadata: {{name: db}}, spec: {{forProvider: {{manifest: {secret}}}}}}}"
    );
    let settings = SETTINGS.replace("colour: red", "password: tamarind7x");
    let sandbox = repository(&[
        ("prod/a.yaml", secret),
        ("prod/b.yaml", &wrapped),
        ("prod/settings.yaml", &settings),
    ]);
    ["a", "b", "settings"]
        .iter()
        .for_each(|it| sandbox.replace(&format!("prod/{it}.yaml"), "tamarind", "quandong"));
    sandbox.write("prod/new.yaml", secret.replace("db", "new"));
    for format in ["text", "json", "markdown"] {
        let run = sandbox.run_idle(&format!("plan --output {format}"), 0);
        run.says("a hidden value changes").never_says("tamarind").never_says("quandong");
    }
}

#[test]
fn wider_rbac_is_called_out_and_narrower_is_not() {
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: ops}, rules: [{apiGroups: [''], resources: [pods], verbs: ['*']}]}";
    let sandbox = repository(&[("prod/role.yaml", role)]);
    sandbox.replace("prod/role.yaml", "'*'", "get");
    sandbox.run_idle("plan", 0).never_says("RBAC");
    sandbox.replace("prod/role.yaml", "pods", "pods, secrets");
    sandbox.run_idle("plan", 0).says("it now grants `get` on `secrets`.");
    sandbox.replace("prod/role.yaml", "['']", "[acme.example]");
    sandbox.run_idle("plan", 0).says("`get` on `pods.acme.example`");
    let binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: ops}, roleRef: {name: cluster-admin}, subjects: [{kind: Group, name: all}]}";
    sandbox.write("prod/binding.yaml", binding);
    sandbox.run_idle("plan", 0).says("gives `cluster-admin` to Group `all` in the whole cluster");
}

#[test]
fn the_same_change_in_many_applications_is_shown_once() {
    let sandbox = repository(&[("shared/settings.yaml", SETTINGS)]);
    for name in (0..50).map(|number| format!("shop-{number}")) {
        sandbox.write(&format!("apps/{name}.yaml"), application(&name, "shared"));
    }
    sandbox.commit_all();
    sandbox.replace("shared/settings.yaml", "red", "blue");
    let stdout = sandbox.run_idle("plan", 0).says("each of 50 Applications").stdout;
    assert_eq!(stdout.matches("blue").count(), 1, "{stdout}");
    assert_eq!(plan(&sandbox, 0)["cluster"].as_array().unwrap().len(), 50);
}

#[test]
fn markdown_keeps_users_text_as_text() {
    let sandbox = repository(&[(
        "prod/logs.yaml",
        &BUCKET.replace(
            "name: logs",
            "name: 'a|b`<i>', annotations: {crossplane.io/external-name: '`@all [x](y)'}",
        ),
    )]);
    sandbox.git("rm -q prod/logs.yaml");
    sandbox.replace("prod/settings.yaml", "red", r#""x\n```\n/merge\n""#);
    let page = sandbox.run_idle("plan --output markdown", 3).stdout;
    assert!(page.starts_with("<!-- planewright plan -->\n"), "{page}");
    for part in [
        "| **delete** | `` Bucket prod/a\\|b`<i> `` |",
        "&#64;&#8288;all &#91;x&#93;(y)",
        "````diff\n",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(!page.lines().any(|line| line.starts_with('/')), "{page}");
}

#[test]
fn markdown_fits_a_comment_by_folding_the_clusters_and_keeps_the_cloud() {
    let each = |text: &str, name: &str| {
        Vec::from_iter((0..300).map(|it| text.replace(name, &format!("{name}-{it}x"))))
            .join("---\n")
    };
    let settings = each(&SETTINGS.replace("red", &"red ".repeat(50)), "settings");
    let sandbox =
        repository(&[("prod/logs.yaml", &each(BUCKET, "logs")), ("prod/settings.yaml", &settings)]);
    sandbox.git("rm -q prod/logs.yaml");
    sandbox.write("prod/settings.yaml", settings.replace("red", "blue"));
    let page = sandbox.run_idle("plan --output markdown", 3).stdout;
    assert!(page.len() <= 60_000 && !page.contains("blue"), "{}", page.len());
    let table = page.lines().find(|line| line.starts_with("| **delete**")).unwrap();
    assert_eq!(table.matches("`Bucket prod/logs-").count(), 300);
    assert_eq!(page.matches("Allow-Delete: ").count(), 300);
}

#[test]
fn a_secrets_value_is_hidden_wherever_it_stands() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {pw: dGFtYXJpbmQ=}}";
    let sandbox = repository(&[]);
    sandbox.write("prod/secret.yaml", secret);
    sandbox.replace("prod/settings.yaml", "red", "tamarind");
    sandbox.run_idle("plan", 0).says("+ data.colour: (hidden)");
}
