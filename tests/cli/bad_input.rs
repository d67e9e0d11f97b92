//! Bad input is told what is wrong, where, and what to do next, and leaves nothing behind.

use crate::support::{Run, SPEC, Sandbox, URL};

#[track_caller]
fn refused(sandbox: &Sandbox, line: &str) -> Run {
    let run = sandbox.run_idle(line, 2).says("hint: ").never_says("hunter2");
    assert!(run.stdout.is_empty() && !sandbox.exists("new"), "{line}");
    run
}

/// Each row is further flags, and after each ` => ` something that the error says.
#[track_caller]
fn assert_flags_refused(rows: &str) {
    let sandbox = Sandbox::new();
    for row in rows.trim().lines() {
        let mut columns = row.trim().split(" => ");
        let flags = columns.next().unwrap();
        let url =
            if flags.contains("--repo-url") { String::new() } else { format!("--repo-url {URL}") };
        columns.fold(refused(&sandbox, &format!("init new {url} {flags}")), Run::says);
    }
}

fn spec_with(rest: &str) -> String {
    format!("format: 1\nname: a\nrepo:\n  url: {URL}\n{rest}\n")
}

#[test]
fn a_missing_answer_names_its_flag() {
    refused(&Sandbox::new(), "init new").says("--repo-url is missing");
    let sandbox = Sandbox::init("--cloud aws,terraform --env dev,prod");
    for (line, flag) in [
        ("add", "COMMAND"),
        ("add cloud", "CLOUD"),
        ("add service", "CLOUD:SERVICE"),
        ("add env", "NAME"),
        ("add app web", "--chart-repo or --kind"),
        ("add app web --chart-repo https://charts.acme.example", "--version"),
        ("add resource aws-bucket logs", "--env"),
        ("add resource terraform-remote vpc --env dev", "--module"),
        ("add api store --cloud aws", "--group"),
        ("remove", "PART"),
        ("remove env", "NAME"),
    ] {
        refused(&sandbox, line).says(&format!("{flag} is missing"));
    }
}

#[test]
fn a_bad_flag_is_named() {
    assert_flags_refused(
        r#"
        --name My_Platform => --name: => lower-case
        --branch 'a b' => --branch:
        --branch main.lock => --branch:
        --env Prod => --env: => DNS label
        --env kube-system => --env: => Kubernetes' own
        --service s3 => --service: => aws:s3
        --service aws:dinamodb => --service: => did you mean `dynamodb`?
        --service azur:network => did you mean `azure`?
        --cloud gcp => --cloud: => --set clouds.gcp.project=
        --argocd-version latest => --argocd-version: => no exact version
        --argocd-version v2.11.0 => --argocd-version: => older
        --crossplane-version 9.0.0 => --crossplane-version: => does not know
        --pin argo=v3.4.3 => --pin => did you mean `argocd`?
        --pin argocd => --pin: => NAME=VERSION
        --set name => --set: => `=`
        --set a..b=1 => --set:
        --set 'apps={a' => --set apps: => not YAML
        --set argocd.namespce=x => --set argocd.namespce: => did you mean `namespace`?
        --set argocd.install=Helm => did you mean `helm`?
        --set argocd.ha=yes => `true` or `false`
        --set argocd.shards=70000 => up to 65535
        --set clouds.aws.services=s3 => has to be a list
        --set clouds.aws.roleArn=arn:aws:iam::1234:role/a => --set clouds.aws.roleArn: => 12 digits
        --set clouds.azure.tenantId=acme => is not a UUID
        --set templates=../house => --set templates: => inside the repository
        --message ' ' => --message:
        --spec nowhere.yaml => --spec: => nowhere.yaml
        --repo-url github.com/acme/platform => --repo-url: => lacks a scheme
        --repo-url file:///srv/platform => scheme
        --repo-url ssh://git@github.com:acme/platform.git => port
        --repo-url https://github.com/acme/platform/tree/main => a page
        --repo-url https://gitlab.com/acme/ops/platform/-/merge_requests/1 => a page
        "#,
    );
}

#[test]
fn options_that_cannot_go_together_are_refused_with_the_reason() {
    assert_flags_refused(
        r#"
        --crossplane-version 1.x --set crossplane.scope=namespaced => has no namespaced resources
        --crossplane-version 1.x --cloud aws --pin provider-aws=v2.6.0 => made for Crossplane 2
        --set repo.auth=ssh => an SSH URL
        --set argocd.shards=3 => highly available
        --set crossplane.namespace=argocd => cannot share a namespace
        --set 'argocd.sso={kind: oidc, issuer: "https://a.example", clientId: a}' => argocd.expose
        --set argocd.expose.kind=ingress => needs `host`
        --set 'argocd.expose={kind: load-balancer, host: a.example, tls: {issuer: letsencrypt}}' => challenge
        --set 'argocd.expose={kind: gateway, host: a.example, gateway: {name: a}, tls: {}}' => no certificate
        --set clouds.aws.auth=irsa => `auth: irsa` needs `roleArn`
        --set 'clouds.aws={auth: pod-identity, secretName: a}' => does not go with
        --set 'secrets={store: doppler, auth: irsa}' => there is no `doppler` with `auth: irsa`
        --set environments.dev.clouds.aws={} => not among the spec's clouds
        --set 'environments.dev={cluster: a, clusterSelector: {tier: a}}' => does not go with
        --set environments.dev.clusterSelector={} => every cluster
        --set 'apps.a={kind: manifests, platform: true, environments: [dev]}' => does not go with
        --set 'apps.a={kind: manifests, environments: [deb]}' => did you mean `dev`?
        --env c,b-c --set 'apps={a: {kind: manifests}, a-b: {kind: manifests}}' => `a-b-c` belongs to
        --set apps.infrastructure.kind=manifests => infrastructure-dev
        --cloud aws --set 'apis.a={cloud: aws, group: a.crossplane.io}' => a domain of your own
        "#,
    );
}

#[test]
fn a_credential_is_refused_and_never_repeated() {
    assert_flags_refused(
        r#"
        --repo-url https://me:hunter2@github.com/acme/platform.git => password
        --repo-url https://ghp_hunter2hunter2hunter2@github.com/acme/platform.git => token
        --repo-url me:hunter2@github.com:acme/platform.git => password
        --repo-url https://git.acme.example/a?token=hunter2 => query
        --set clouds.aws.secretAccessKey=hunter2 => goes into Git
        --set 'clouds.terraform.backend={kind: s3, settings: {secret_key: hunter2}}' => is a secret
        --set 'apps.a.chart={repo: "https://me:hunter2@a.example", name: a, version: "1"}' => credentials
        "#,
    );
    let sandbox = Sandbox::new();
    for spec in [
        spec_with("").replace(URL, "https://me:hunter2@github.com/a/b"),
        spec_with("").replace(URL, "me:hunter2@github.com:a/b"),
        spec_with("").replace(URL, "https://github.com/a/b?token=hunter2"),
        spec_with("  password: hunter2"),
        spec_with("argocd: {sso: {kind: okta, clientSecret: hunter2}}"),
        spec_with("clouds: {terraform: {backend: {kind: s3, settings: {token: hunter2}}}}"),
    ] {
        sandbox.write("spec.yaml", spec);
        refused(&sandbox, "init new --spec spec.yaml").says("spec.yaml:");
    }
}

#[test]
fn a_bad_spec_has_its_line() {
    let sandbox = Sandbox::new();
    for (rest, place, words) in [
        ("cloud: {}", "5:1", "did you mean `clouds`?"),
        ("clouds:\n  AWS: {}", "6:3", "did you mean `aws`?"),
        ("clouds:\n\taws: {}", "6:2", "tabs"),
        ("clouds:\n  aws:\n    services: [s3, s3]", "7:20", "listed twice"),
        ("clouds:\n  aws:\n    services:\n      - s3\n      - ec3", "9:9", "did you mean `ec2`?"),
        ("clouds: {aws: {region: Frankfurt}}", "5:24", "eu-central-1"),
        ("clouds: [aws]", "5:1", "has to be a map"),
        ("argocd:\n  install: Helm", "6:12", "did you mean `helm`?"),
        ("examples: yes", "5:11", "`true` or `false`"),
        ("name: b", "5:1", "appears twice"),
        ("environments:\n  Prod: {}", "6:3", "DNS label"),
        (
            "apps:\n  web:\n    chart: {repo: 'https://a.example', name: a}",
            "7:5",
            "version` is missing",
        ),
        ("versions: {crossplane: 1.20}\ncrossplane: {scope: namespaced}", "6:21", "no namespaced"),
        ("---\nname: b", "6:1", "a single YAML document"),
        ("examples:\u{a0}true\nreadme: false", "", "no-break space"),
        ("addons: [traefik", "", "invalid YAML"),
        ("<<<<<<< HEAD\nexamples: true\n=======\n>>>>>>> other", "", "conflict markers"),
    ] {
        sandbox.write("spec.yaml", spec_with(rest));
        refused(&sandbox, "init new --spec spec.yaml")
            .says(&format!("spec.yaml:{place}"))
            .says(words);
    }
}

#[test]
fn what_is_no_spec_or_past_a_limit_is_refused() {
    let laughs = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    let named = |count: usize, value: &str| {
        format!("{{{}}}", (0..count).map(|n| format!("n{n}: {value},")).collect::<String>())
    };
    let apps = named(150, "{kind: manifests}");
    let sandbox = Sandbox::new();
    for (content, words) in [
        (Vec::new(), "is empty"),
        (format!("```yaml\n{}```\n", spec_with("")).into(), "backticks"),
        (b"just words\n".into(), "has to be a map"),
        (b"name: caf\xe9\n".into(), "not UTF-8"),
        (spec_with("").replace("format: 1", "format: 2").into(), "newer planewright"),
        (spec_with("").replace("format: 1\n", "").into(), "`format` is missing"),
        (spec_with(&format!("environments: {}", named(1001, "{}"))).into(), "limit of 1000"),
        (spec_with(&format!("environments: {}\napps: {apps}", named(150, "{}"))).into(), "20000"),
        (vec![b'#'; 17 << 20], "16 MiB"),
        (spec_with(&format!("a: {}{}", "[".repeat(200), "]".repeat(200))).into(), "100"),
        (format!("a0: &a0 [x]\n{}", laughs.collect::<String>()).into(), "alias"),
    ] {
        sandbox.write("../spec.yaml", content);
        let run = refused(&sandbox, "init new --spec ../spec.yaml").says("spec.yaml").says(words);
        assert!(run.stderr.len() < 2000, "{words}: the message is {} bytes", run.stderr.len());
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    refused(&sandbox, &format!("init file --repo-url {URL}")).says("file is a file");
    sandbox.run_idle(&format!("init file/new --repo-url {URL}"), 4).says("file/new").says("hint: ");
}

#[test]
fn a_later_command_refuses_bad_input_too() {
    refused(&Sandbox::new(), "status").says("there is no planewright.yaml");
    let sandbox = Sandbox::init("--cloud aws");
    for (line, words) in [
        ("add service aws:ec3", "did you mean `ec2`?"),
        ("add service azure:network", "add cloud azure"),
        ("add env prod --cluster-selector prod", "tier=prod"),
        ("add app web --kind manifests --env deb", "--env: "),
        ("add app web --chart-repo charts.acme.example --version 1.0.0", "--chart-repo: "),
        ("add resource aws-bucket Logs", "DNS label"),
        ("add resource aws-bucket logs --env deb", "did you mean `dev`?"),
        ("add resource aws-bucket logs --module a/b", "has no parameter `module`"),
        ("remove cloud asw", "did you mean `aws`?"),
        ("remove env dev", "the only environment"),
        ("upgrade crosplane", "did you mean `crossplane`?"),
        ("regenerate --restore argocd/root.yml", "did you mean argocd/root.yaml?"),
        ("regenerate --restore ../elsewhere", "outside"),
    ] {
        refused(&sandbox, line).says(words);
    }
    sandbox.replace(SPEC, "region:", "regoin:");
    let misspelt = sandbox.read(SPEC).lines().position(|line| line.contains("regoin:")).unwrap();
    let place = format!("planewright.yaml:{}:5", misspelt + 1);
    for line in ["regenerate", "status --check", "diff", "upgrade", "add env prod"] {
        refused(&sandbox, line).says(&place).says("did you mean `region`?");
    }
    sandbox.git("mv planewright.yaml planewright.yml");
    refused(&sandbox, "regenerate").says("rename it");
}

#[test]
fn a_git_repository_is_refused_as_a_charts_and_warned_of_in_a_spec() {
    let (sandbox, git) = (Sandbox::init(""), "https://github.com/acme/charts.git");
    let add = |url| format!("add app web --chart-repo {url} --version 1.0.0");
    sandbox.run_idle(&add(git), 2).says("--chart-repo").says("is a Git repository");
    sandbox.run(&add("https://charts.acme.example")).success();
    sandbox.run_idle(&format!("regenerate --set apps.web.chart.repo={git}"), 2);

    sandbox.replace("planewright.yaml", "https://charts.acme.example", git);
    sandbox.run("add app web --sync manual").success().says("apps.web.chart.repo: this is a Git");
}

#[test]
fn a_gitlab_url_that_would_be_redirected_is_warned_of() {
    for (url, is_redirected) in [
        ("https://gitlab.acme.example/team/platform", true),
        ("https://gitlab.com/team/platform.git", false),
        ("git@gitlab.com:team/platform", false),
        ("https://github.com/gitlab/platform", false),
    ] {
        let run = Sandbox::new().run(&format!("init --repo-url {url} --yes")).success();
        assert_eq!(run.stderr.contains("end repo.url with `.git`"), is_redirected, "{url}");
    }
}
