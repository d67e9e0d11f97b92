//! Where Secrets come from, what is accepted, and where they never go.

use std::fs::File;

use serde_json::{Value, json};

use super::{APPS, AWS_INI, MARKER, SSH_KEY, Scene, app};
use crate::support::{Run, URL, files_in};

const AZURE_SHORT: &str =
    r#"{"appId": "app", "displayName": "x", "password": "az~PlantedMarker", "tenant": "tenant"}"#;
const RSA_KEY: &str =
    "-----BEGIN RSA PRIVATE KEY-----\nPlantedMarker000\n-----END RSA PRIVATE KEY-----\n";
const GIT_CREDENTIALS: &str = "https://me:git-PlantedMarker@git.acme.example\n";
const AWS_VARIABLES: [(&str, &str); 2] =
    [("AWS_ACCESS_KEY_ID", "AKIAPlantedMarker"), ("AWS_SECRET_ACCESS_KEY", "s3/PlantedMarker+")];

fn azure() -> String {
    let principal = json!({"clientId": "app", "clientSecret": "az~PlantedMarker", "tenantId": "tenant", "subscriptionId": "sub"});
    format!("{principal:#}\n")
}

fn gcp() -> String {
    let key =
        json!({"type": "service_account", "client_email": "a@b.example", "private_key": RSA_KEY});
    format!("{key:#}\n")
}

/// A platform with a Secret of every format that a file is kept in, and each one's right content.
fn everything() -> (Scene, [(&'static str, &'static str, String); 6]) {
    let scene = Scene::at(
        "git@github.com:acme/platform.git",
        "--cloud aws,azure,gcp,terraform --set clouds.gcp.project=acme-dev \
         --set 'argocd.expose={kind: ingress, host: argocd.acme.example}' \
         --set 'argocd.sso={kind: oidc, issuer: \"https://id.acme.example\", clientId: argocd}'",
    );
    let secrets = [
        ("repo-credentials", "sshPrivateKey", SSH_KEY.to_owned()),
        ("aws-credentials", "credentials", AWS_INI.to_owned()),
        ("azure-credentials", "credentials", azure()),
        ("gcp-credentials", "credentials", gcp()),
        ("git-credentials", ".git-credentials", GIT_CREDENTIALS.to_owned()),
        ("argocd-sso", "clientSecret", "sso-PlantedMarker".to_owned()),
    ];
    (scene, secrets)
}

/// `Scene::run` itself asserts that no output has the marker.
#[test]
fn a_marker_in_every_secret_is_found_nowhere_but_on_standard_input() {
    let (scene, secrets) = everything();
    let flags: String = secrets.iter().map(|(name, _, it)| scene.secret(name, it)).collect();
    let before = scene.repo.git("log --all --patch");
    scene.run(&flags).success();
    scene.run(&format!("{flags} --output json")).success();
    scene.run(&format!("{flags} --dry-run")).success();
    for (name, key, content) in &secrets {
        assert_eq!(scene.data(name)[key], *content);
        // A server that refuses the Secret, and quotes it.
        scene.put("refuse", format!(r#""name":"{name}""#));
        scene.run(&flags).exits(4).says("***");
    }
    scene.put("refuse", "nothing");
    let mut root = app("root", "Unknown", "Healthy", &[]);
    root["status"]["conditions"] =
        json!([{"type": "SyncError", "message": "bad key AKIAPlantedMarker"}]);
    scene.list(APPS, &[root]);
    scene.run(&format!("{flags} --timeout 1s --output json")).exits(4).says("bad key ***");

    let has_marker =
        |(_, content): &(String, Vec<u8>)| String::from_utf8_lossy(content).contains(MARKER);
    let files = files_in(scene.repo.home().parent().unwrap()).into_iter().filter(has_marker);
    let mut expected: Vec<String> =
        secrets.iter().map(|(name, ..)| format!("home/{name}")).collect();
    expected.extend(["home/changes".to_owned(), format!("home/{APPS}")]);
    expected.sort();
    assert_eq!(files.map(|(path, _)| path).collect::<Vec<_>>(), expected);
    assert_eq!(scene.repo.git("log --all --patch"), before);
    scene.repo.assert_clean();
}

#[test]
fn files_as_windows_saves_them_give_the_same_secrets() {
    let (scene, secrets) = everything();
    let with_bom = |text: &str| format!("\u{feff}{}\r\n", text.trim_end().replace('\n', "\r\n"));
    let utf16 = |text: &str| with_bom(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for save in [&(|text: &str| with_bom(text).into_bytes()) as &dyn Fn(&str) -> Vec<u8>, &utf16] {
        let flags: String =
            secrets.iter().map(|(name, _, it)| scene.secret(name, save(it))).collect();
        scene.run(&flags).success();
        for (name, key, content) in &secrets {
            assert_eq!(scene.data(name)[key], *content);
        }
    }
}

#[test]
fn a_wrong_format_is_named_and_not_shown() {
    let (scene, _) = everything();
    let locked = SSH_KEY.replace("BG5vbmUA", "CmFlczI1");
    for (name, content, message) in [
        ("aws-credentials", "", "is empty"),
        (
            "aws-credentials",
            "[default]\naws_access_key_id=PlantedMarker",
            "lacks `aws_secret_access_key`",
        ),
        ("aws-credentials", "[a]\n[PlantedMarker]\n", "several profiles"),
        ("aws-credentials", "[default]\nPlantedMarker\n", "no NAME=value on line 2"),
        ("aws-credentials", &format!("{AWS_INI}aws_access_key_id=B"), "second value on line 4"),
        (
            "aws-credentials",
            "aws_access_key_id=ASIA1\naws_secret_access_key=x",
            "`aws_session_token`",
        ),
        ("azure-credentials", "{\"clientSecret\": PlantedMarker}", "is not JSON"),
        ("azure-credentials", AZURE_SHORT, "or set AZURE_SUBSCRIPTION_ID"),
        ("gcp-credentials", "\"PlantedMarker\"", "not a JSON object"),
        ("gcp-credentials", r#"{"type": "authorized_user"}"#, "a person's login"),
        ("gcp-credentials", &azure(), "lacks `type`"),
        ("repo-credentials", "ssh-ed25519 PlantedMarker", "is a public key"),
        ("repo-credentials", &locked, "has a passphrase"),
        ("repo-credentials", &SSH_KEY[..90], "cut short"),
        ("repo-credentials", &SSH_KEY.replace("000", "00"), "damaged"),
        ("git-credentials", "https://PlantedMarker@host", "on line 1"),
        ("argocd-sso", "PlantedMarker\nmore", "several lines"),
    ] {
        scene.refused(&(scene.secret(name, content) + " --dry-run"), 2).says(name).says(message);
    }
    for (argument, message) in [
        ("PlantedMarker", "not NAME=FILE"),
        ("PlantedMarker==", "not NAME=FILE"),
        ("argocd-sso=PlantedMarker", "cannot read the file for `argocd-sso`"),
        ("aws-credential=x", "did you mean `aws-credentials`?"),
    ] {
        scene.refused(&format!("--secret {argument} --dry-run"), 2).says(message);
    }
}

#[test]
fn other_shapes_are_converted() {
    let scene =
        Scene::new("--cloud aws,azure,gcp --set clouds.gcp.project=acme-dev --set repo.auth=token");
    let loose_key = gcp().replace("-----BEGIN", " -----BEGIN").replace('\n', "");
    let profiles =
        format!("[work]\naws_access_key_id = other\n\n{AWS_INI}region = eu-west-1 # home\n");
    let flags =
        scene.secret("aws-credentials", profiles) + &scene.secret("azure-credentials", AZURE_SHORT);
    let flags = flags + &scene.secret("gcp-credentials", loose_key);
    scene.put("token", "token\n");
    let mut command = scene.command(&format!("--yes {flags} --secret repo-credentials=-"));
    command.env("AZURE_SUBSCRIPTION_ID", "sub").stdin(File::open(scene.file("token")).unwrap());
    Run::from(command.output().unwrap()).success();

    assert_eq!(scene.data("aws-credentials")["credentials"], AWS_INI);
    assert_eq!(scene.data("azure-credentials")["credentials"], azure());
    assert_eq!(scene.data("gcp-credentials")["credentials"], gcp());
    let expected =
        json!({"type": "git", "url": URL, "username": "x-token-auth", "password": "token"});
    assert_eq!(scene.data("repo-credentials"), expected);
    let labels = &scene.applied("repo-credentials").unwrap()["metadata"]["labels"];
    assert_eq!(labels["argocd.argoproj.io/secret-type"], "repository");
}

#[test]
fn the_usual_variables_serve_the_default_accounts() {
    let scene = Scene::new("--cloud aws,azure,gcp --set clouds.gcp.project=acme-dev");
    scene.put("key.json", gcp());
    let file = scene.file("key.json");
    let others = [
        ("AWS_SESSION_TOKEN", "session-PlantedMarker"),
        ("ARM_CLIENT_ID", "app"),
        ("ARM_CLIENT_SECRET", "az~PlantedMarker"),
        ("ARM_TENANT_ID", "tenant"),
        ("ARM_SUBSCRIPTION_ID", "sub"),
        ("GOOGLE_APPLICATION_CREDENTIALS", file.to_str().unwrap()),
    ];
    (scene.run_with("", &[&AWS_VARIABLES[..], &others].concat()).success())
        .says("aws-credentials: from $AWS_*")
        .says("stops working when that expires");
    let temporary = format!("{AWS_INI}aws_session_token = session-PlantedMarker\n");
    assert_eq!(scene.data("aws-credentials")["credentials"], temporary);
    assert_eq!(scene.data("azure-credentials")["credentials"], azure());
    assert_eq!(scene.data("gcp-credentials")["credentials"], gcp());
}

#[test]
fn the_usual_variables_never_serve_an_environments_own_account() {
    let own = "--set 'environments.prod.clouds={aws: {}, azure: {}}'";
    let scene = Scene::new(&format!("--cloud aws,azure --env dev,prod {own}"));
    let flags = scene.secret("azure-credentials", AZURE_SHORT)
        + &scene.secret("azure-credentials-prod", AZURE_SHORT);
    let variables = [&AWS_VARIABLES[..], &[("AZURE_SUBSCRIPTION_ID", "sub")]].concat();
    (scene.run_with(&flags, &variables).exits(2))
        .says("2 problems")
        .says("`aws-credentials-prod` is missing")
        .says("azure-credentials-prod lacks `subscriptionId`")
        .never_says("or set");
}

#[test]
fn a_secret_that_is_there_is_kept_unless_it_is_given_again() {
    let scene = Scene::new("--cloud aws --set repo.auth=token");
    scene.put("secret-aws-credentials", json!({"data": {"another-key": "eA=="}}).to_string());
    scene.put("repositories", "repository https://github.com/acme/plat\n");
    scene.refused("", 2).says("2 problems");

    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": MARKER});
    let secret = json!({"metadata": {"annotations": annotations}, "data": {"credentials": "eA=="}});
    scene.put("secret-aws-credentials", secret.to_string());
    scene.put("repositories", "repo-creds https://github.com/acme\n");
    let action = |run: Run| run.success().json()["secrets"][1]["action"].take();
    assert_eq!(action(scene.run_with("--output json", &AWS_VARIABLES)), "keep");
    assert!(!scene.log("changes").contains("stringData"));

    assert_eq!(
        action(scene.run(&(scene.secret("aws-credentials", AWS_INI) + " --output json"))),
        "replace"
    );
    assert!(scene.log("changes").contains("last-applied-configuration-\t"));
    assert_eq!(scene.applied("aws-credentials").unwrap()["metadata"]["annotations"], Value::Null);
}

#[test]
fn with_a_store_only_the_stores_own_secret_is_created() {
    let scene = Scene::new("--cloud aws --set secrets.store=aws-secrets-manager");
    scene.run_with("", &AWS_VARIABLES).exits(2).says("`secret-store-credentials` is missing");
    scene.refused(&scene.secret("aws-credentials", AWS_INI), 2).says("as platform-aws-credentials");
    (scene.run(&scene.secret("secret-store-credentials", AWS_INI)).success())
        .says("has to be in the store, as platform-aws-credentials");
    assert_eq!(scene.data("secret-store-credentials"), Value::from_iter(AWS_VARIABLES));
    assert_eq!(scene.applied("aws-credentials"), None);

    let vault = "{store: azure-key-vault, url: \"https://acme.vault.azure.net\", \
                 tenantId: 22222222-2222-2222-2222-222222222222}";
    let scene = Scene::new(&format!("--cloud azure --set 'secrets={vault}'"));
    scene.run(&scene.secret("secret-store-credentials", AZURE_SHORT)).success();
    let expected = json!({"AZURE_CLIENT_ID": "app", "AZURE_CLIENT_SECRET": "az~PlantedMarker"});
    assert_eq!(scene.data("secret-store-credentials"), expected);
}

#[test]
fn a_github_app_needs_its_ids_and_its_own_key() {
    let scene = Scene::keyless("--set repo.auth=github-app");
    scene.refused(&scene.secret("repo-credentials", RSA_KEY), 2).says("repo.appId");
    scene.repo.run("regenerate --set repo.appId=12 --set repo.installationId=34").success();
    scene.push();
    scene.refused(&scene.secret("repo-credentials", SSH_KEY), 2).says("is an SSH key");
    scene.run(&scene.secret("repo-credentials", RSA_KEY)).success();
    let data = scene.data("repo-credentials");
    assert_eq!([&data["githubAppID"], &data["githubAppPrivateKey"]], ["12", RSA_KEY]);
}

const ONE_SECRET: &str =
    "--cloud aws,azure --set clouds.aws.secretName=cloud --set clouds.azure.secretName=cloud";

#[test]
fn each_key_of_a_shared_secret_is_supplied() {
    let scene = Scene::new(&format!("{ONE_SECRET} --set clouds.azure.secretKey=azure"));
    let create =
        "generic cloud --from-file=credentials=cloud.ini --from-file=azure=cloud-azure.json\n";
    scene.repo.assert_holds("README.md", create);
    let aws = scene.secret("cloud", AWS_INI);
    scene.refused(&aws, 2).says("--secret cloud-azure=");
    scene.run(&format!("{aws}{}", scene.secret("cloud-azure", azure()))).success();
    assert_eq!(scene.data("cloud"), json!({"azure": azure()}));
    let changes = scene.log("changes");
    assert!(changes.contains("aws_access_key_id") && changes.contains("manager=planewright-azure"));

    scene.repo.run("regenerate --set secrets.store=aws-secrets-manager").success();
    for (key, stored) in [("credentials", "platform-cloud"), ("azure", "platform-cloud-azure")] {
        let entry = format!("secretKey: {key}\n      remoteRef:\n        key: {stored}\n");
        scene.repo.assert_holds("secrets/cloud.yaml", &entry);
    }
}

#[test]
fn namesakes_in_two_namespaces_are_two_secrets_and_one_key_cannot_serve_two_clouds() {
    let scene = Scene::new(ONE_SECRET);
    scene.repo.run_idle("regenerate", 0).says("the Azure account cannot authenticate");
    scene.run("--dry-run").success().says("the Azure account cannot authenticate");
    scene
        .repo
        .run("regenerate --set clouds.azure.secretNamespace=team")
        .success()
        .never_says("cannot authenticate");
    scene.repo.assert_holds("README.md", "-n team create secret generic cloud --from-file");
}

#[test]
fn the_secret_store_takes_no_temporary_key() {
    let scene = Scene::new("--set secrets.store=aws-secrets-manager");
    let temporary = format!("{AWS_INI}aws_session_token = session-PlantedMarker\n");
    let flag = scene.secret("secret-store-credentials", temporary);
    scene.refused(&flag, 2).says("is a temporary key").says("irsa");
}
