//! The generated Terraform configurations, read by the Terraform that the provider ships.
//!
//! No cloud is asked. Validation configures neither a provider nor a backend, and the sign-ins go
//! to a listener on loopback, which is also the proxy for anything else.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_yaml::Value;

use crate::support::{Run, Sandbox, files_in, project_path, snapshot_names};
use crate::tools;

const CONFIGURATION: &str = "crossplane-provider-config.tf";
const ROLE: &str = "arn:aws:iam::111111111111:role/management";
const PROD_ROLE: &str = "arn:aws:iam::222222222222:role/prod";
const S3: &str = "{kind: s3, settings: {bucket: state, key: state, region: eu-central-1}}";
const GCS: &str = "{kind: gcs, settings: {bucket: state}}";
const AZURERM: &str =
    "{kind: azurerm, settings: {storage_account_name: a, container_name: b, key: c}}";
const AZURE_IDS: &str = "subscriptionId: 11111111-1111-1111-1111-111111111111, \
    tenantId: 22222222-2222-2222-2222-222222222222, clientId: 33333333-3333-3333-3333-333333333333";

/// Terraform validates a provider's block only if something uses that provider.
const USERS: &str = r#"
data "aws_caller_identity" "it" {}
data "azurerm_client_config" "it" {}
data "google_client_config" "it" {}
"#;

fn platform(cloud: &str, default: &str, prod: &str, backend: &str) -> Sandbox {
    Sandbox::init(&format!(
        "--env dev,prod --set 'clouds.{cloud}={default}' --set 'environments.prod.clouds.{cloud}={prod}' \
         --set 'clouds.terraform={{gitCredentials: false, backend: {backend}}}'"
    ))
}

fn with_role(auth: &str, role: &str) -> String {
    format!("{{auth: {auth}, roleArn: \"{role}\"}}")
}

/// Every way of signing in, with the backend of its cloud.
fn platforms() -> Vec<Sandbox> {
    let [irsa, web_identity] = ["irsa", "web-identity"].map(|auth| with_role(auth, ROLE));
    let azure = |auth| format!("{{auth: {auth}, {AZURE_IDS}}}");
    let gcp = |account| {
        format!(
            "{{auth: workload-identity, project: acme-dev, serviceAccount: {account}@a.iam.gserviceaccount.com}}"
        )
    };
    vec![
        platform("aws", "{}", &with_role("irsa", PROD_ROLE), S3),
        platform("aws", &irsa, &with_role("secret", PROD_ROLE), S3),
        platform("aws", &web_identity, &with_role("irsa", PROD_ROLE), S3),
        platform("azure", "{}", &azure("managed-identity"), AZURERM),
        platform("azure", &azure("workload-identity"), "{auth: secret}", AZURERM),
        platform("azure", &azure("managed-identity"), &azure("workload-identity"), AZURERM),
        platform("gcp", "{project: acme-dev}", &gcp("prod"), GCS),
        platform("gcp", &gcp("dev"), &gcp("prod"), GCS),
    ]
}

fn config(repo: &Sandbox, name: &str) -> Value {
    serde_yaml::from_str(&repo.read(&format!("providers/terraform/config/{name}.yaml"))).unwrap()
}

/// Each distinct configuration and inline module of the snapshots and of [`platforms`].
fn all_code() -> BTreeSet<String> {
    let snapshots = snapshot_names().into_iter();
    let snapshots = snapshots.map(|name| files_in(&project_path("snapshots").join(name)));
    let files =
        snapshots.chain(platforms().iter().map(Sandbox::files).collect::<Vec<_>>()).flatten();
    let manifests = files.filter(|(path, _)| path.contains("terraform") && path.ends_with(".yaml"));
    let code = manifests.filter_map(|(_, content)| {
        let spec = &serde_yaml::from_slice::<Value>(&content).ok()?["spec"];
        Some(spec["configuration"].as_str().or(spec["forProvider"]["module"].as_str())?.to_owned())
    });
    code.collect()
}

/// A module's working folder, in which Terraform can reach nothing but `server`.
struct Module {
    folder: Sandbox,
    server: String,
    requests: Receiver<String>,
}

impl Module {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = format!("http://{}", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                client.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
                let mut request = Vec::new();
                // The client keeps the connection open, so this ends with the timeout.
                let _ = client.read_to_end(&mut request);
                let _ = sender.send(String::from_utf8_lossy(&request).into_owned());
                let _ = client.write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n");
            }
        });
        Self { folder: Sandbox::new(), server, requests }
    }

    fn run(&self, line: &str, variables: &[(&str, &str)]) -> Run {
        let mut terraform = tools::tool("terraform", &self.folder);
        terraform.args(line.split(' ')).arg("-no-color").envs(variables.iter().copied());
        terraform
            .envs(["HTTP_PROXY", "HTTPS_PROXY", "AWS_ENDPOINT_URL"].map(|it| (it, &self.server)));
        terraform.env("CHECKPOINT_DISABLE", "1").env("AWS_EC2_METADATA_DISABLED", "true");
        terraform.output().unwrap().into()
    }

    fn install_providers(&self) {
        let plugins = tools::folder().join("terraform/plugins");
        self.run(&format!("init -backend=false -plugin-dir={}", plugins.display()), &[]).success();
    }

    /// Writes what the provider would, with each Secret's name as its access key.
    fn take(&self, config: &Value) {
        self.folder.write(CONFIGURATION, config["spec"]["configuration"].as_str().unwrap());
        for file in config["spec"]["credentials"].as_sequence().into_iter().flatten() {
            let key = file["secretRef"]["name"].as_str().unwrap();
            let ini = format!("[default]\naws_access_key_id = {key}\naws_secret_access_key = x\n");
            self.folder.write(file["filename"].as_str().unwrap(), ini);
        }
    }

    /// The first request that a command sends, in a pod that has the identity `role`.
    fn sign_in(&self, line: &str, role: &str) -> String {
        self.folder.write("token", "made-up");
        let identity = [("AWS_ROLE_ARN", role), ("AWS_WEB_IDENTITY_TOKEN_FILE", "token")];
        let run = self.run(line, &identity);
        let requests: Vec<String> = self.requests.try_iter().collect();
        requests.into_iter().next().unwrap_or_else(|| panic!("nothing was sent: {run:#?}"))
    }
}

#[test]
fn every_configuration_is_valid() {
    let module = Module::new();
    module.folder.write("users.tf", USERS);
    module.install_providers();
    let ids = r#"{"subscriptionId": "a", "tenantId": "b", "clientId": "c", "clientSecret": "d"}"#;
    module.folder.write("azure-credentials", ids);
    let all = all_code();
    assert!(all.len() >= 16, "{all:#?}");
    for code in &all {
        let is_used = |user: &&str| {
            code.contains(&format!("provider {}\"", &user[5..user.find('_').unwrap()]))
        };
        let users: Vec<&str> = USERS.trim().lines().filter(is_used).collect();
        module.folder.write("users.tf", users.join("\n"));
        module.folder.write("gcp-credentials", r#"{"type": "service_account"}"#);
        module.folder.write(CONFIGURATION, code);
        let run = module.run("validate", &[]);
        assert_eq!(run.code, Some(0), "{code}\n{}", run.stderr);

        // Only `init` reads a backend's settings. One that is wrong stops it before it connects.
        if let Some((before, after)) =
            code.split_once("\" {\n").filter(|_| code.contains("backend"))
        {
            module.folder.write(CONFIGURATION, format!("{before}\" {{\nstop_here = true\n{after}"));
            let errors = module.run("init", &[]).exits(1).says("stop_here").stderr;
            assert_eq!(errors.matches("Error: ").count(), 1, "{code}\n{errors}");
        }
    }
    assert_eq!(module.requests.try_iter().next(), None);
}

#[test]
fn a_module_signs_in_with_its_own_key_in_a_pod_that_has_another_role() {
    let repo = platform("aws", "{}", &with_role("irsa", PROD_ROLE), "null");
    let module = Module::new();
    module.take(&config(&repo, "default"));
    let code = module.folder.read(CONFIGURATION);
    let provider = &code[code.find("provider ").unwrap()..];
    module.folder.write(CONFIGURATION, provider);
    let endpoint =
        format!("provider \"aws\" {{\nendpoints {{\nsts = \"{}\"\n}}\n}}\n", module.server);
    module.folder.write("override.tf", endpoint);
    module.folder.write("main.tf", r#"data "aws_caller_identity" "it" {}"#);
    module.install_providers();
    let request = module.sign_in("plan", PROD_ROLE);
    assert!(request.contains("Credential=aws-credentials/"), "{request}");

    module.folder.replace(CONFIGURATION, "profile = \"default\"", "");
    let request = module.sign_in("plan", PROD_ROLE);
    assert!(request.contains("222222222222"), "without the profile: {request}");
}

#[test]
fn the_s3_backend_signs_in_to_the_default_account() {
    let first_request = |repo: &Sandbox, pod_role: &str| {
        let module = Module::new();
        module.take(&config(repo, "prod"));
        let endpoints = ["endpoint", "sts_endpoint", "iam_endpoint"];
        let endpoints = endpoints.map(|name| format!("{name} = \"{}\"\n", module.server)).concat();
        fs::write(
            module.folder.path("mock.tfbackend"),
            endpoints + "skip_metadata_api_check = true\nmax_retries = 1\n",
        )
        .unwrap();
        module.sign_in("init -backend-config=mock.tfbackend", pod_role)
    };
    let request = first_request(&platform("aws", "{}", "{}", S3), PROD_ROLE);
    assert!(request.contains("Credential=aws-credentials/"), "{request}");

    let repo = platform("aws", &with_role("web-identity", ROLE), "{auth: secret}", S3);
    let pod = repo.read("providers/terraform/provider/runtime-config.yaml");
    let role = pod.split_once("name: AWS_ROLE_ARN").unwrap().1.split_whitespace().nth(1).unwrap();
    let request = first_request(&repo, role);
    assert!(
        request.contains("AssumeRoleWithWebIdentity") && request.contains("111111111111"),
        "{request}"
    );
}
