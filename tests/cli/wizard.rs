//! The questions that a terminal gets: of `init`, of `add` and `remove`, and about conflicts.

use crate::support::terminal::{CTRL_C, ENTER, SECOND, THIRD, Terminal};
use crate::support::{Run, SPEC, Sandbox, URL, assert_same_files, files_in, project_path};

type Dialogue<'d> = &'d [(&'d str, &'d str)];

const TYPED_URL: &str = "https://github.com/acme/platform.git\r";

#[track_caller]
fn assert_its_command_line_does_the_same(sandbox: &Sandbox, run: &Run) {
    let line = run.stdout.lines().find_map(|line| line.strip_prefix("  planewright init"));
    let again = Sandbox::new();
    again.run(&format!("init{}", line.expect(&run.stdout))).success();
    assert_same_files(&again.files(), &sandbox.files(), &run.stdout);
}

#[test]
fn the_wizard_writes_what_flags_and_a_spec_write() {
    let sandbox = Sandbox::new();
    let terminal = sandbox.on_terminal("init").answer(&[
        ("Repository URL", TYPED_URL),
        ("Platform name [platform]", ENTER),
        ("credentials for it", ENTER),
        ("Clouds", "\x1b[B \r"),
        ("AWS services: s3.", ENTER),
        ("AWS region", ENTER),
        ("Azure services: network.", ENTER),
        ("Azure location", ENTER),
        ("Environments", ENTER),
        ("They cost money", "y\r"),
        ("More options?", ENTER),
        ("services: [network]", ""),
        ("files into .?", ENTER),
    ]);
    let run = terminal.finish().success();
    assert_same_files(&sandbox.files(), &files_in(&project_path("snapshots/default")), "wizard");
    assert_eq!(sandbox.commit_count(), 1);
    assert_its_command_line_does_the_same(&sandbox, &run);
}

#[test]
fn answers_are_checked_as_typed_and_services_are_searched() {
    let sandbox = Sandbox::new();
    let terminal = sandbox.on_terminal("init --set repo.auth=token --no-commit").answer(&[
        ("Repository URL", "github.com/acme/platform\r"),
        ("lacks a scheme", TYPED_URL),
        ("Platform name", "My Platform\r"),
        ("is not a DNS name", "1.10\r"),
        ("Clouds", ENTER),
        ("AWS services: s3.", "dynamodb\r"),
        ("AWS services: s3, dynamodb.", ENTER),
        ("AWS region", "frankfurt\r"),
        ("is not an AWS region", "eu-west-1\r"),
        ("Environments", "dev, default\r"),
        ("a namespace of Kubernetes' own", "dev, no\r"),
        ("They cost money", ENTER),
        ("More options?", ENTER),
        ("files into", ENTER),
    ]);
    let run = terminal.finish().success().says(" --no-commit --yes");
    for part in ["name: \"1.10\"", "[s3, dynamodb]", "region: eu-west-1", "\"no\": {}"] {
        sandbox.assert_holds(SPEC, part);
    }
    assert_its_command_line_does_the_same(&sandbox, &run);
}

#[test]
fn what_a_flag_has_answered_is_not_asked_and_origin_is_offered() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox.git("remote add origin git@github.com:acme/base.git");
    let flags = "--name a --service aws:s3 --set clouds.aws.region=eu-west-1 --env dev --examples";
    let terminal = sandbox.on_terminal(&format!("init {flags}")).answer(&[
        ("Repository URL [git@github.com:acme/base.git]", ENTER),
        ("More options?", ENTER),
        ("files into", ENTER),
    ]);
    terminal.finish().success();
    sandbox.assert_holds(SPEC, "url: git@github.com:acme/base.git");
}

#[test]
fn yes_and_a_spec_ask_nothing() {
    let sandbox = Sandbox::new();
    sandbox.on_terminal("init --yes").finish().exits(2).says("--repo-url");
    sandbox.on_terminal(&format!("init a --repo-url {URL} --yes")).finish().success();
    sandbox.on_terminal("init b --spec a/planewright.yaml").finish().success();
}

#[test]
fn more_options_reach_all_that_production_needs() {
    let sandbox = Sandbox::new();
    let flags = "--name a --service aws:s3 --set clouds.aws.region=eu-west-1 --env prod --examples";
    let line = format!("init --repo-url git@github.com:acme/a.git {flags}");
    let terminal = sandbox.on_terminal(&line).answer(&[
        ("More options?", "y\r"),
        ("AWS authentication", SECOND),
        ("Its role's ARN", "arn:aws:iam::012345678901:role/crossplane\r"),
        ("secret store:", SECOND),
        ("Authentication to the store", ENTER),
        ("Reach Argo CD through", "\x1b[B\x1b[B\x1b[B\r"),
        ("Its host name", "argocd.acme.example\r"),
        ("Certificate from cert-manager", THIRD),
        ("Install these", ENTER),
        ("Single sign-on", THIRD),
        ("Issuer URL", "https://login.acme.example\r"),
        ("Client ID", "012345\r"),
        ("Administrators' groups", "on, Bob's team\r"),
        ("Install Argo CD with", SECOND),
        ("highly available?", "y\r"),
        ("outlive their manifests?", "y\r"),
        ("The apps of prod run", THIRD),
        ("label `tier`", "null\r"),
        ("Pipeline", SECOND),
        ("install planewright from", "https://git.acme.example/tools/planewright.git\r"),
        ("your own templates", ENTER),
        ("files into", ENTER),
    ]);
    let run = terminal.finish().success();
    for part in [
        "auth: irsa",
        "store: aws-secrets-manager",
        "issuer: letsencrypt",
        "addons: [traefik, cert-manager]",
        "clientId: \"012345\"",
        "adminGroups: [\"on\", Bob's team]",
        "install: helm\n  ha: true",
        "protect: true\n    clusterSelector:\n      tier: \"null\"",
        "kind: github",
    ] {
        sandbox.assert_holds(SPEC, part);
    }
    assert_its_command_line_does_the_same(&sandbox, &run);
}

#[test]
fn each_cloud_and_store_is_asked_for_what_its_authentication_needs() {
    const ID: &str = "11111111-1111-1111-1111-111111111111\r";
    let sandbox = Sandbox::new();
    let flags = "--name a --service azure:network,gcp:storage --env dev --examples";
    let line = format!("init --repo-url git@github.com:acme/a.git {flags}");
    let terminal = sandbox.on_terminal(&line).answer(&[
        ("Azure location", ENTER),
        ("GCP project ID", "acme-dev\r"),
        ("GCP region", ENTER),
        ("More options?", "y\r"),
        ("Azure authentication", SECOND),
        ("Subscription ID", "mine\r"),
        ("is not a UUID", ID),
        ("Tenant ID", ID),
        ("The identity's client ID", ID),
        ("GCP authentication", SECOND),
        ("Its service account", "crossplane@acme-dev.iam.gserviceaccount.com\r"),
        ("secret store:", THIRD),
        ("Authentication to the store", ENTER),
        ("The store's URL", "http://acme.vault.azure.net\r"),
        ("is not an https URL", "https://acme.vault.azure.net\r"),
        ("The store's tenant ID", ID),
        ("Reach Argo CD through", ENTER),
        ("Install Argo CD with", ENTER),
        ("highly available?", ENTER),
        ("outlive their manifests?", ENTER),
        ("The apps of dev run", ENTER),
        ("Pipeline", ENTER),
        ("your own templates", ENTER),
        ("files into", ENTER),
    ]);
    let run = terminal.finish().success();
    assert_eq!(sandbox.read(SPEC).matches("auth: workload-identity").count(), 2);
    sandbox.assert_holds(SPEC, "store: azure-key-vault");
    assert_its_command_line_does_the_same(&sandbox, &run);
}

#[test]
fn ctrl_c_or_a_no_writes_nothing_and_restores_the_terminal() {
    let start = [("Platform name", ENTER), ("credentials for it", ENTER), ("Clouds", " \r")];
    let declining = [("Environments", ENTER), ("More options?", ENTER), ("files into", "n\r")];
    for dialogue in [
        vec![("Platform name", "a\x03")],
        vec![start[0], start[1], ("terraform", CTRL_C)],
        [start, declining].concat(),
    ] {
        let sandbox = Sandbox::new();
        let mut shell = sandbox.program("sh");
        let script =
            format!("trap : INT; \"$0\" init new --repo-url {URL}; echo ended $?; stty -a");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_planewright")]);
        let run = Terminal::start(shell).answer(&dialogue).finish();
        let screen = run.says("ended 130").says("icanon").never_says("-icanon").stdout;
        assert!(screen.rfind("\x1b[?25l") <= screen.rfind("\x1b[?25h"), "the cursor is hidden");
        assert!(!sandbox.exists("new"));
    }
}

#[test]
fn add_and_remove_ask_for_what_is_missing() {
    let [asked, told] = [(); 2].map(|()| Sandbox::init("--cloud aws --env dev,prod"));
    let cases: [(&str, Dialogue, &str); 8] = [
        (
            "add",
            &[("resource", ENTER), ("Cloud", THIRD), ("GCP project ID", "acme-prod\r")],
            "add cloud gcp --set clouds.gcp.project=acme-prod",
        ),
        ("add service", &[("Service", "aws:dynamodb\r")], "add service aws:dynamodb"),
        ("add env --protect", &[("name", "qa\r")], "add env qa --protect"),
        (
            "add app",
            &[
                ("App's name", "web\r"),
                ("Helm chart", ENTER),
                ("Chart repository", "oci://ghcr.io/acme\r"),
                ("Chart's name", ENTER),
                ("Chart's version", "1.10\r"),
            ],
            "add app web --chart-repo oci://ghcr.io/acme --version 1.10",
        ),
        (
            "add app shop",
            &[("Helm chart", "n\r"), ("Its folder contains", THIRD)],
            "add app shop --kind kustomize",
        ),
        (
            "add resource",
            &[("Which resource?", SECOND), ("Its name", "main\r"), ("Environment", SECOND)],
            "add resource aws-vpc main --env prod",
        ),
        (
            "add api",
            &[("API's name", "store\r"), ("Backed by", ENTER), ("API group", "acme.example\r")],
            "add api store --cloud aws --group acme.example",
        ),
        (
            "remove",
            &[("Remove", "\x1b[B\x1b[B\x1b[B\r"), ("which app?", "shop\r")],
            "remove app shop",
        ),
    ];
    for (bare, dialogue, full) in cases {
        asked.on_terminal(bare).answer(dialogue).finish().success();
        told.run(full).success();
        assert_same_files(&asked.files(), &told.files(), full);
    }
}

#[test]
fn each_conflict_is_asked_about() {
    let sandbox = Sandbox::init("");
    let files = ["argocd/applications/argocd.yaml", "argocd/root.yaml"];
    for file in files {
        sandbox.edit(file, "targetRevision: main", "targetRevision: mine");
    }
    let (before, line) = (sandbox.files(), "regenerate --set repo.branch=next");
    for (keys, code) in [(THIRD, 3), (CTRL_C, 130)] {
        let dialogue = [("Stop,", SECOND), ("argocd/root.yaml at", ""), ("Stop,", keys)];
        sandbox.on_terminal(line).answer(&dialogue).finish().exits(code);
        assert_same_files(&sandbox.files(), &before, "stopped");
    }
    let dialogue = [("mine: mine", ""), ("Stop,", SECOND), (files[1], ""), ("Stop,", ENTER)];
    sandbox.on_terminal(line).answer(&dialogue).finish().success();
    sandbox.assert_holds(files[0], "targetRevision: next");
    sandbox.assert_holds(files[1], "targetRevision: mine");
    sandbox.assert_clean();
}
