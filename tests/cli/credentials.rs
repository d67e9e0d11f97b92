//! A planted credential reaches neither Git nor any output, whatever the command and the format.

use crate::support::{SPEC, Sandbox, URL};

const MARKER: &str = "hunter2SECRET";
const HELM_SECRET: &str = "argocd/crossplane-bootstrap/crossplane-helm-secret.yaml";
const BACKEND: &str = "--set 'clouds.terraform.backend={kind: azurerm, settings: {key: a.tfstate, oidc_token: TOKEN}}'";

/// Every command that only reads, in every format that it has.
const READERS: [&str; 15] = [
    "status",
    "status --output json",
    "diff",
    "diff --output json",
    "diff --color always",
    "regenerate --dry-run",
    "regenerate --dry-run --output json",
    "check",
    "check --output json",
    "check --output sarif",
    "check --output github",
    "check --output gitlab",
    "graph",
    "graph --output json",
    "graph --output mermaid",
];

/// `text` with the marker in place of each `§`.
fn planted(text: &str) -> String {
    text.replace('§', MARKER)
}

fn append(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(path, sandbox.read(path) + &planted(text));
}

/// What all readers print, none of which may crash or show the marker.
#[track_caller]
fn all_output(sandbox: &Sandbox) -> String {
    let output = READERS.map(|line| {
        let run = sandbox.run(line).never_says(MARKER);
        assert!(matches!(run.code, Some(0..=3)), "{line}: {run:#?}");
        if line.ends_with("json") && !run.stdout.is_empty() {
            assert!(run.json().is_object(), "{line}");
        }
        run.stdout + &run.stderr
    });
    output.concat()
}

#[test]
fn no_flag_brings_a_credential_into_git() {
    let sandbox = Sandbox::init("--cloud aws,terraform");
    let backend = |settings| {
        format!(
            "regenerate --set \"clouds.terraform.backend={{kind: a, settings: {{{settings}}}}}\""
        )
    };
    let patch = |kind, patch| {
        format!("regenerate --set \"patches=[{{target: {{kind: {kind}}}, patch: {patch}}}]\"")
    };
    let module = |address| format!("add resource terraform-remote m --module '{address}'");
    for line in [
        backend("address: 'https://me:§@state.example/a'"),
        backend("conn_str: 'host=db password=§'"),
        backend("client_certificate_password: §"),
        backend("credentials: §"),
        patch("Secret", "{stringData: {anything: §}}"),
        patch(
            "Application",
            "{spec: {source: {helm: {parameters: [{name: db.password, value: §}]}}}}",
        ),
        patch("Application", "{metadata: {annotations: {hook: 'https://ci.example/?token=§'}}}"),
        module("https://store.example/m.zip?sv=2020&sig=§"),
        module("git::https://§@git.example/a/b.git"),
        "add api a --cloud terraform --group a.example --module 'https://a.example/m?sshkey=§'"
            .into(),
        "regenerate --set clouds.aws.secretKey=§".into(),
        "regenerate --set repo.url=https://§@git.example/a/b.git".into(),
        "add env prod -m 'Use https://me:§@git.example/a'".into(),
        "add env prod --new-branch ghp_§".into(),
    ] {
        for flags in ["", "--no-commit", "--dry-run --output json"] {
            let run = sandbox.run_idle(&planted(&format!("{line} {flags}")), 2).never_says(MARKER);
            assert!(run.stderr.contains("is a secret") || flags == "--no-commit", "{run:#?}");
        }
    }
}

#[test]
fn a_credential_typed_into_the_spec_or_a_template_is_not_committed() {
    let patch = "patches: [{target: {kind: Secret}, patch: {stringData: {password: §}}}]\n";
    for (text, template) in
        [(patch, ""), ("templates: house\n", "token: {{ 'hunter2' ~ 'SECRET' }}\n")]
    {
        let sandbox = Sandbox::init("");
        append(&sandbox, SPEC, text);
        sandbox.write("house/config.yaml.j2", planted(template));
        sandbox.run_idle("regenerate", 2).says("is a secret").never_says(MARKER);
        all_output(&sandbox);
    }
}

#[test]
fn a_waiver_in_the_spec_lets_a_value_through() {
    let sandbox = Sandbox::init("");
    let patch = "patches:\n- target: {kind: Secret}\n  patch:\n    stringData:\n      token: §";
    append(&sandbox, SPEC, &format!("{patch} # notsecret\n"));
    sandbox.run("regenerate").success();
    sandbox.assert_holds(HELM_SECRET, MARKER);
}

#[test]
fn a_repository_that_has_a_credential_already_is_told_and_keeps_working() {
    let sandbox = Sandbox::init(&format!("--cloud terraform {BACKEND}"));
    for (path, content) in sandbox.files() {
        if !path.starts_with(".planewright/") {
            let text = String::from_utf8(content).unwrap();
            sandbox.write(
                &path,
                text.replace("TOKEN\"", &planted("§\"")).replace(": TOKEN", &planted(": §")),
            );
        }
    }
    sandbox.commit_all();
    sandbox.assert_holds(SPEC, MARKER);
    sandbox.run("status").success().says("`oidc_token` is a secret");
    sandbox.run("check").exits(1).says("exposed-credential");
    all_output(&sandbox);
    sandbox.run("add env prod").success().never_says(MARKER);
}

#[test]
fn a_remote_gives_its_url_without_its_token() {
    let sandbox = Sandbox::new();
    sandbox.git("init -q");
    sandbox.git(&planted("remote add origin https://§@github.com/acme/platform.git"));
    sandbox.run("init --yes").success().never_says(MARKER);
    sandbox.assert_holds(SPEC, URL);
    assert!(!sandbox.git("log -p").contains(MARKER));
}

#[test]
fn adopt_infers_nothing_that_holds_a_credential() {
    let sandbox = Sandbox::init(&format!("--cloud terraform {BACKEND}"));
    sandbox.git("rm -rq planewright.yaml .planewright");
    for (path, content) in sandbox.files() {
        let text = String::from_utf8(content).unwrap();
        sandbox.write(&path, text.replace("= \"TOKEN\"", &planted("= \"§\"")));
    }
    sandbox.commit_all();
    assert!(sandbox.git("show").contains(MARKER));
    sandbox.run("adopt --dry-run --output json").success().never_says(MARKER);
    sandbox.run("adopt").success().says("is a secret").never_says(MARKER);
    assert!(!sandbox.git("show").contains(MARKER));
}

#[test]
fn refused_input_is_not_repeated() {
    let sandbox = Sandbox::init("--cloud aws");
    for line in [
        "regenerate --set clouds.aws.secretKey=wJalr/§+K7",
        "regenerate --set clouds.aws.secretKey=lower/hunter2",
        "regenerate --set clouds.aws.region=§",
        "regenerate --set clouds.aws.auth=§",
        "regenerate --set clouds.aws.§=a",
        "regenerate --pin §",
        "regenerate --conflicts §",
        "regenerate --token=§ §",
        "add app a --version 1.0.0 --chart-repo https://charts.example?token=hunter2",
        "add env §",
        "add service aws:§",
        "remove app §",
        "upgrade §",
        "§",
    ] {
        sandbox.run_idle(&planted(line), 2).never_says("hunter2");
    }
}

#[test]
fn a_faulty_spec_is_quoted_without_its_credentials() {
    for fault in [
        "token: §\n",
        "secrets:\n  store: vault\n   token: §\n",
        "secrets: {password: §, store: valut}\n",
        "secrets:\n  store: vault\n  url: https://vault.example/?token=§\n",
        "templates: ../§\n",
        "x: [{name: API_KEY, value: §}\n",
    ] {
        let sandbox = Sandbox::init("");
        append(&sandbox, SPEC, fault);
        assert!(all_output(&sandbox).contains("planewright.yaml:"), "{fault}");
    }
}

#[test]
fn a_diff_masks_its_context_and_nothing_else() {
    let sandbox = Sandbox::init("");
    append(&sandbox, HELM_SECRET, "  pin: §\n");
    append(
        &sandbox,
        SPEC,
        "patches: [{target: {kind: Secret}, patch: {stringData: {project: x}}}]\n",
    );
    all_output(&sandbox);
    sandbox.run("diff").success().says("   pin: *************\n").says("+  project: x\n");
}

#[test]
fn a_conflict_masks_a_value_that_is_cut_off_from_its_key() {
    let sandbox = Sandbox::init(
        "--set 'argocd.expose={kind: ingress, host: a.example}' \
         --set 'argocd.sso={kind: oidc, issuer: https://x.example, clientId: a}'",
    );
    sandbox.edit("argocd/install/argocd-cm-patch.yaml", "$argocd-sso:clientSecret", "hunter");
    for format in ["text", "json"] {
        let line = format!("regenerate --set argocd.sso=null --output {format}");
        sandbox.run_idle(&line, 3).says("clientSecret: ******").never_says("hunter");
    }
}

#[test]
fn graph_and_check_mask_the_urls_of_applications() {
    let sandbox = Sandbox::init("");
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: z}\n\
        spec:\n  project: default\n  source: {repoURL: 'https://git.example/a.git?token=§', path: a}\n  \
        destination: {server: 'https://me:§@cluster.example'}\n";
    sandbox.write("argocd/applications/z.yaml", planted(application));
    assert!(all_output(&sandbox).contains("cluster.example"));
}
