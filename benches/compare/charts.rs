//! A repository in which charts dominate: many Applications of one chart, each with its own values.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::lab::{Lab, succeed};
use crate::measure::Job;

const URL: &str = "https://github.com/acme/platform.git";

const TEMPLATE: &str = r#"{{- range $name := list "web" "worker" "mailer" "search" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
spec:
  replicas: {{ $.Values.replicas }}
  selector:
    matchLabels: {app: {{ $name }}}
  template:
    metadata:
      labels: {app: {{ $name }}}
    spec:
      containers:
        - name: {{ $name }}
          image: {{ tpl "registry.example/{{ .Release.Name }}:1.0.0" $ }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
spec:
  selector: {app: {{ $name }}}
  ports: [{port: 80}]
{{- end }}
"#;

pub struct Charts<'l> {
    lab: &'l Lab,
    dir: PathBuf,
    applications: usize,
}

impl<'l> Charts<'l> {
    /// Without a `chart`, it has a small one of four Deployments and their Services.
    pub fn new(lab: &'l Lab, chart: Option<&Path>, applications: usize) -> Self {
        let dir = lab.folder();
        let write = |path: &str, text: &str| {
            fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
            fs::write(dir.join(path), text).unwrap();
        };
        match chart {
            Some(chart) => _ = succeed(lab.command("cp", &dir).arg("-r").arg(chart).arg("chart")),
            None => {
                write("chart/Chart.yaml", "apiVersion: v2\nname: service\nversion: 1.0.0\n");
                write("chart/templates/all.yaml", TEMPLATE);
            }
        }
        for number in 1..=applications {
            let name = format!("app-{number}");
            let helm = json!({"valueFiles": [format!("/values/{name}.yaml")]});
            let spec = json!({
                "project": "default",
                "source": {"repoURL": URL, "path": "chart", "helm": helm},
                "destination": {"name": "in-cluster", "namespace": name},
            });
            let metadata = json!({"name": name});
            let application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec});
            write(&format!("apps/{name}.json"), &application.to_string());
            write(&format!("values/{name}.yaml"), &format!("replicas: {number}\n"));
        }
        Self { lab, dir, applications }
    }

    pub fn assert_rendered(&self) {
        let mut render = self.lab.command(&self.lab.planewright, &self.dir);
        let report = succeed(render.args(["render", "--repo-url", URL]));
        assert!(!report.contains("not all of it is seen"), "the benchmark needs helm on PATH");
    }

    /// Commits it, keeps a copy of the values in `base`, and changes one values file.
    pub fn with_a_change(self) -> Self {
        let script = format!(
            "git init -qb main && git remote add origin {URL} && git add -A && git commit -qm Start \
             && cp -r values .git/base && echo 'replicas: 0' > values/app-1.yaml"
        );
        succeed(self.lab.command("sh", &self.dir).args(["-c", &script]));
        let plan = succeed(self.lab.command(&self.lab.planewright, &self.dir).arg("plan"));
        assert!(plan.contains("+ spec.replicas: 0"), "the benchmark needs helm on PATH:\n{plan}");
        self
    }

    /// With an empty cache.
    pub fn plan(&self) -> Job<'l> {
        let [program, dir] = [&self.lab.planewright, &self.dir].map(|it| it.to_str().unwrap());
        Job::new(self.lab).then("env", ["PLANEWRIGHT_CACHE=cache", program, "plan", dir])
    }

    pub fn helm_and_diff(&self) -> Job<'l> {
        let (dir, count) = (self.dir.display(), self.applications);
        let side = |values: &str, out: &str| {
            format!(
                "mkdir {out} && seq {count} | xargs -P 2 -I % sh -c 'helm template {dir}/chart --name-template app-% \
                 --namespace app-% --values {dir}/{values}/app-%.yaml --include-crds > {out}/%'"
            )
        };
        let script =
            format!("{} && {} && diff -r a b", side(".git/base", "a"), side("values", "b"));
        Job::new(self.lab).allow_findings().then("sh", ["-c", &script])
    }

    /// Each run starts in an empty folder, and has its cache there.
    pub fn first_run(&self) -> Job<'l> {
        let [program, dir] = [&self.lab.planewright, &self.dir].map(|it| it.to_str().unwrap());
        let arguments = ["PLANEWRIGHT_CACHE=cache", program, "check", dir, "--repo-url", URL];
        Job::new(self.lab).allow_findings().then("env", arguments)
    }

    pub fn second_run(&self) -> Job<'l> {
        Job::inside(self.lab, &self.dir).allow_findings().planewright(["check", "--repo-url", URL])
    }

    pub fn helm_alone(&self) -> Job<'l> {
        let template = "helm template chart --name-template app-% --namespace app-% \
                        --values values/app-%.yaml --include-crds";
        let script = format!("seq {} | xargs -P 2 -I % {template} >/dev/null", self.applications);
        Job::inside(self.lab, &self.dir).then("sh", ["-c", &script])
    }
}
