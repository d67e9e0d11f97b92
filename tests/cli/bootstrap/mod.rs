//! `bootstrap`, against a script that stands in for kubectl and a bare repository as the remote.
#![cfg(unix)]

mod credentials;
mod preflight;
mod steps;
mod terminal;
mod waiting;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, URL, project_path};

/// In every secret of these tests.
const MARKER: &str = "PlantedMarker";
const AWS_INI: &str =
    "[default]\naws_access_key_id = AKIAPlantedMarker\naws_secret_access_key = s3/PlantedMarker+\n";
const SSH_KEY: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\n\
                       b3BlbnNzaC1rZXktdjEAAAAABG5vbmUA\nPlantedMarker000\n\
                       -----END OPENSSH PRIVATE KEY-----\n";
const SSH_URL: &str = "git@git.acme.invalid:acme/platform.git";
const APPS: &str = "applications.argoproj.io,applicationsets.argoproj.io";

/// A pushed platform, and an empty cluster that turns green at once.
struct Scene {
    repo: Sandbox,
}

impl Scene {
    fn new(flags: &str) -> Self {
        Self::at(URL, flags)
    }

    fn at(url: &str, flags: &str) -> Self {
        Self::made_by(Sandbox::new(), url, &format!("init --repo-url {url} --yes {flags}"))
    }

    fn adopted() -> Self {
        let (repo, url) =
            (Sandbox::copy_of("tests/fixtures/handwritten"), "https://github.com/acme/platform");
        repo.git(&format!("remote add origin {url}"));
        Self::made_by(repo, url, "adopt")
    }

    fn made_by(repo: Sandbox, url: &str, command: &str) -> Self {
        let scene = Self { repo };
        let (repo, remote) = (&scene.repo, scene.file("remote.git"));
        repo.git(&format!("init -q --bare {}", remote.display()));
        repo.git(&format!("config --global url.{}.insteadOf {url}", remote.display()));
        // Whatever goes wrong, no real host is reached.
        repo.git("config --global protocol.allow never");
        repo.git("config --global protocol.file.allow always");
        repo.run(command).success();
        scene.push();

        fs::create_dir(scene.file("bin")).unwrap();
        for program in ["bin/kubectl", "bin/helm"] {
            symlink(project_path("tests/cli/bootstrap/kubectl.sh"), scene.file(program)).unwrap();
        }
        scene.kubernetes("v1.34.3");
        scene.put("install", "kind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: {ours: 'yes'}\n");
        let ready = json!({"updatedReplicas": 1, "readyReplicas": 1});
        scene.list(
            "deployments,statefulsets",
            &[json!({"metadata": {"name": "argocd-application-controller"}, "status": ready})],
        );
        scene.list(APPS, &[app("root", "Synced", "Healthy", &[])]);
        scene
    }

    /// A platform that needs no Secret.
    fn keyless(flags: &str) -> Self {
        Self::new(&format!("--cloud aws --set clouds.aws.auth=pod-identity {flags}"))
    }

    fn push(&self) {
        self.repo.git("push -q origin HEAD:main");
    }

    /// A file outside the repository. Those that `kubectl.sh` knows are the cluster's state.
    fn file(&self, name: &str) -> PathBuf {
        self.repo.home().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.file(name), content).unwrap();
    }

    fn list(&self, name: &str, items: &[Value]) {
        self.put(name, json!({"items": items}).to_string());
    }

    fn kubernetes(&self, version: &str) {
        self.put("version", json!({"serverVersion": {"gitVersion": version}}).to_string());
    }

    /// The flag that supplies a Secret with this content.
    fn secret(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        self.put(name, content);
        format!(" --secret {name}={}", self.file(name).display())
    }

    fn command(&self, flags: &str) -> Command {
        self.with_cluster(self.repo.command(&format!("bootstrap {flags}")))
    }

    fn with_cluster(&self, mut command: Command) -> Command {
        let path = format!("{}:{}", self.file("bin").display(), std::env::var("PATH").unwrap());
        command.env("PATH", path).env("CLUSTER", self.repo.home());
        command
    }

    fn run(&self, flags: &str) -> Run {
        self.run_with(flags, &[])
    }

    fn run_with(&self, flags: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = self.command(&format!("--yes {flags}"));
        Run::from(command.envs(variables.iter().copied()).output().unwrap()).never_says(MARKER)
    }

    /// A run that has to stop before it changes anything.
    #[track_caller]
    fn refused(&self, flags: &str, code: i32) -> Run {
        let run = self.run(flags).exits(code).says("nothing was changed");
        assert_eq!(self.log("changes"), "");
        run
    }

    fn log(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap_or_default()
    }

    /// The Secret of this name, as it was last applied.
    fn applied(&self, name: &str) -> Option<Value> {
        let changes = self.log("changes");
        let mut objects = changes
            .lines()
            .filter_map(|it| serde_json::from_str::<Value>(it.split_once('\t')?.1).ok());
        objects.rfind(|object| object["kind"] == "Secret" && object["metadata"]["name"] == name)
    }

    #[track_caller]
    fn data(&self, name: &str) -> Value {
        self.applied(name).expect("the Secret was applied")["stringData"].take()
    }
}

/// An Application on automatic sync, as the cluster reports it.
fn app(name: &str, sync: &str, health: &str, children: &[&str]) -> Value {
    let child = |name| json!({"group": "argoproj.io", "kind": "Application", "namespace": "argocd", "name": name});
    json!({
        "kind": "Application",
        "metadata": {"name": name, "namespace": "argocd"},
        "spec": {
            "source": {"repoURL": URL, "path": "argocd"},
            "destination": {"server": "https://kubernetes.default.svc"},
            "syncPolicy": {"automated": {}},
        },
        "status": {
            "sync": {"status": sync},
            "health": {"status": health},
            "resources": children.iter().map(child).collect::<Vec<_>>(),
        },
    })
}
