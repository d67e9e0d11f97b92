//! `render` equals what Argo CD renders, object for object.
//!
//! The lab does not expose Argo CD's API. So its program is started once more, on loopback, as a
//! server and a repo-server with no controller: they render each Application, and sync none.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::sources::fixture;
use crate::support::{Sandbox, URL, project_path, snapshot_names};
use crate::tools::{of_lab, with_real_tools};

const INSTALL: &str = "../shared/upstream/argo-cd/v3.4.3/install.yaml";
/// One that the `production` snapshot selects.
const CLUSTER: &str = "\
apiVersion: v1
kind: Secret
metadata: {name: eu, labels: {argocd.argoproj.io/secret-type: cluster, tier: prod}}
stringData: {name: eu, server: 'https://eu.acme.example'}
";
const TRACKING: &str = "argocd.argoproj.io/tracking-id";

#[test]
#[ignore = "second tier"]
fn render_equals_argo_cds_for_each_source_type_and_every_snapshot() {
    let home = Sandbox::new();
    let lab = Lab::new("parity", &home);
    // The lab serves the charts that its repository asks for.
    let all = Sandbox::copy_of("snapshots");
    fixture().files().iter().for_each(|(path, text)| all.write(&format!("sources/{path}"), text));
    lab.run(&["up", all.dir().to_str().unwrap(), "--url", URL]).success();
    let argocd = ArgoCd::start(&lab, &home);
    assert_eq!(argocd.compare(&fixture()), Compared { applications: 10, not_seen: Vec::new() });
    for name in snapshot_names() {
        let compared = argocd.compare(&with_real_tools(Sandbox::snapshot(&name)));
        assert!(compared.applications > 2, "{name}: {compared:?}");
        // The lab serves no OCI registry, and no Git repository but Argo CD's.
        let is_unserved = |cause: &String| cause.contains("could not be downloaded");
        assert!(compared.not_seen.iter().all(is_unserved), "{name}: {compared:?}");
    }
}

#[derive(Debug, PartialEq)]
struct Compared {
    applications: usize,
    /// The causes of the blind spots of the Applications that were left out.
    not_seen: Vec<String>,
}

struct ArgoCd<'l> {
    lab: &'l Lab<'l>,
    home: &'l Sandbox,
    port: u16,
    processes: Vec<Child>,
}

impl<'l> ArgoCd<'l> {
    fn start(lab: &'l Lab<'l>, home: &'l Sandbox) -> Self {
        let install = fs::read_to_string(project_path(INSTALL)).unwrap();
        let is_needed = |it: &&str| {
            ["CustomResourceDefinition", "ConfigMap", "Secret"]
                .iter()
                .any(|kind| it.contains(&format!("\nkind: {kind}\n")))
        };
        home.write(
            "install.yaml",
            Vec::from_iter(install.split("\n---").filter(is_needed)).join("\n---"),
        );
        lab.kubectl("apply --server-side -f install.yaml").success();
        let settings = r#"{"data": {"kustomize.buildOptions": "--enable-helm"}}"#;
        lab.kubectl(&format!("patch configmap argocd-cm --patch '{settings}'")).success();
        lab.kubectl("wait --for=condition=Established crd --all").success();

        let listeners = [(); 5].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [redis, repo, repo_metrics, port, metrics] =
            listeners.map(|it| it.local_addr().unwrap().port());
        let shared =
            format!("--address=127.0.0.1 --metrics-address=127.0.0.1 --redis=127.0.0.1:{redis}");
        let mut argocd = Self { lab, home, port, processes: Vec::new() };
        argocd.spawn("redis-server", "", &format!("--bind 127.0.0.1 --port {redis} --save ''"));
        argocd.spawn(
            "argocd",
            "argocd-repo-server",
            &format!("{shared} --port={repo} --metrics-port={repo_metrics}"),
        );
        let server =
            format!("--port={port} --metrics-port={metrics} --repo-server=127.0.0.1:{repo}");
        argocd.spawn(
            "argocd",
            "argocd-server",
            &format!("{shared} {server} --insecure --disable-auth"),
        );
        argocd
    }

    fn spawn(&mut self, program: &str, component: &str, arguments: &str) {
        let mut command = self.home.program(of_lab(program).to_str().unwrap());
        command.args(shlex::split(arguments).unwrap()).envs(self.lab.environment());
        command.env("ARGOCD_BINARY_NAME", component).env("ARGOCD_FAKE_IN_CLUSTER", "true");
        command
            .env("ARGOCD_GPG_ENABLED", "false")
            .env("ARGOCD_ASK_PASS_SOCK", self.home.path("ask"));
        command.envs(["TMPDIR", "ARGOCD_PLUGINSOCKFILEPATH"].map(|name| (name, self.home.home())));
        self.processes.push(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    }

    fn compare(&self, repo: &Sandbox) -> Compared {
        let mut render = repo.command("render --download --kube-version 1.34 --output json");
        self.home.write("clusters.yaml", CLUSTER);
        render.arg("--clusters").arg(self.home.path("clusters.yaml"));
        render.env("PLANEWRIGHT_CACHE", self.home.path("cache"));
        let report = self.lab.inside(render).success().json();
        let all = report["applications"].as_array().unwrap();
        let (seen, unseen): (Vec<_>, Vec<_>) = all.iter().partition(|app| app["complete"] == true);
        let copies = Vec::from_iter(seen.iter().map(|app| unsynced_copy(&app["manifest"], repo)));
        self.home.write(
            "apps.json",
            json!({"apiVersion": "v1", "kind": "List", "items": copies}).to_string(),
        );
        // `kubectl apply` would drop the nulls in a `valuesObject`.
        self.lab.kubectl("create -f apps.json").success();
        for (app, copy) in seen.iter().zip(&copies) {
            let namespace = &copy["spec"]["destination"]["namespace"];
            let objects =
                app["objects"].as_array().unwrap().iter().map(|it| it["manifest"].clone());
            let ours = comparable(objects, namespace);
            let theirs = comparable(self.manifests(app["name"].as_str().unwrap()), namespace);
            assert_eq!(
                Vec::from_iter(ours.keys()),
                Vec::from_iter(theirs.keys()),
                "{}",
                app["name"]
            );
            for (key, manifest) in &ours {
                assert_equal(&format!("{key} of {}", app["name"]), manifest, &theirs[key]);
            }
        }
        self.lab.kubectl("delete -f apps.json").success();
        let spots = report["notSeen"].as_array().unwrap().iter();
        let spots =
            spots.filter(|spot| unseen.iter().any(|app| app["name"] == spot["application"]));
        let not_seen = spots.map(|spot| spot["cause"].to_string()).collect();
        Compared { applications: seen.len(), not_seen }
    }

    /// The server takes a while to start, and to learn of a new Application.
    fn manifests(&self, application: &str) -> impl Iterator<Item = Value> {
        let ask = || -> std::io::Result<String> {
            let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
            let request = format!("GET /api/v1/applications/{application}/manifests HTTP/1.0");
            stream.write_all(format!("{request}\r\nHost: localhost\r\n\r\n").as_bytes())?;
            let mut response = String::new();
            stream.read_to_string(&mut response).map(|_| response)
        };
        let start = Instant::now();
        let body = loop {
            let response = ask().unwrap_or_else(|cause| cause.to_string());
            match response.split_once("\r\n\r\n") {
                Some((head, body)) if head.contains(" 200 ") => break body.to_owned(),
                _ => {
                    assert!(start.elapsed() < Duration::from_secs(90), "{application}: {response}")
                }
            }
            thread::sleep(Duration::from_secs(1));
        };
        let body: Value = serde_json::from_str(&body).unwrap();
        let manifests = body["manifests"].as_array().cloned().unwrap_or_default();
        manifests.into_iter().map(|text| serde_json::from_str(text.as_str().unwrap()).unwrap())
    }
}

impl Drop for ArgoCd<'_> {
    fn drop(&mut self) {
        for process in &mut self.processes {
            _ = process.kill().and_then(|()| process.wait());
        }
    }
}

/// The Application for the lab's own cluster and the default project, with the sandbox as its remote.
fn unsynced_copy(manifest: &Value, repo: &Sandbox) -> Value {
    let spec = &manifest["spec"];
    let mut sources = spec["sources"].as_array().cloned().unwrap_or(vec![spec["source"].clone()]);
    for source in &mut sources {
        let folder = source["path"].as_str().map(|path| repo.path(path));
        if source["ref"].is_string() || folder.is_some_and(|folder| folder.exists()) {
            source["repoURL"] = format!("file://{}", repo.dir().display()).into();
            source["targetRevision"] = repo.git("rev-parse HEAD").into();
        }
    }
    let destination = json!({"name": "in-cluster", "namespace": spec["destination"]["namespace"]});
    let mut spec = json!({"project": "default", "destination": destination});
    match &sources[..] {
        [source] => spec["source"] = source.clone(),
        _ => spec["sources"] = sources.into(),
    }
    let metadata = json!({"name": manifest["metadata"]["name"]});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec})
}

/// Without what is added only to track an object or to apply it, and without a Secret's values,
/// which both programs hide.
fn comparable(
    manifests: impl Iterator<Item = Value>,
    namespace: &Value,
) -> BTreeMap<String, Value> {
    let keyed = manifests.map(|mut manifest| {
        let metadata = manifest["metadata"].as_object_mut().unwrap();
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.remove(TRACKING);
        }
        metadata.retain(|key, value| match key.as_str() {
            "annotations" => !value.is_null() && *value != json!({}),
            "namespace" => value != namespace,
            _ => true,
        });
        if manifest["kind"] == "Secret" {
            let fields =
                ["data", "stringData"].map(|it| manifest.as_object_mut().unwrap().remove(it));
            let maps = fields.iter().flatten().filter_map(Value::as_object);
            let mut keys = Vec::from_iter(maps.flat_map(|map| map.keys().cloned()));
            keys.sort();
            manifest["keys"] = keys.into();
        }
        let metadata = &manifest["metadata"];
        (format!("{} {} {}", manifest["kind"], metadata["namespace"], metadata["name"]), manifest)
    });
    keyed.collect()
}

/// Names the first field that differs, since a CRD is too long to read.
fn assert_equal(place: &str, ours: &Value, theirs: &Value) {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) if ours.len() == theirs.len() => {
            for (key, value) in ours {
                let other = theirs.get(key).unwrap_or_else(|| panic!("{place} has `{key}`"));
                assert_equal(&format!("{place}.{key}"), value, other);
            }
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_equal(place, ours, theirs));
        }
        // A CRD's description may look as if it gave a credential away, and is then masked in part.
        (Value::String(ours), Value::String(theirs)) if place.ends_with(".description") => {
            let is_alike = ours.bytes().zip(theirs.bytes()).all(|(a, b)| a == b || a == b'*');
            assert!(is_alike && ours.len() == theirs.len(), "{place}: {ours:?} is not {theirs:?}");
        }
        _ => assert_eq!(ours, theirs, "{place}"),
    }
}
