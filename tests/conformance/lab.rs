//! A real Argo CD on a real Kubernetes API server, whose remote is a sandbox's working folder.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::manual;
use crate::support::{Run, Sandbox, project_path};
use crate::verdict::Verdict;

/// The seconds after which a step has failed.
fn timeout() -> String {
    env::var("CONFORMANCE_TIMEOUT").unwrap_or_else(|_| "600".to_owned())
}

fn wait_line(application: &str) -> String {
    format!("wait -n argocd application/{application} --timeout={}s", timeout())
}

/// The lab's program, for what needs no cluster.
pub fn program() -> Command {
    let path = project_path("../shared/lab/lab");
    assert!(path.exists(), "there is no lab at {}: see docs/conformance.md", path.display());
    let mut command = Command::new(path);
    command.stdin(Stdio::null());
    command
}

/// Stops when it is dropped. Its logs stay in `$LAB_HOME/runs/`.
pub struct Lab<'r> {
    repo: &'r Sandbox,
    name: String,
    delay: u32,
    clusters: &'r [&'r str],
    created: Instant,
}

impl<'r> Lab<'r> {
    /// A lab that has not started yet. No two tests may share a name.
    pub fn new(name: &str, repo: &'r Sandbox) -> Self {
        // The same in every run of one checkout, so that a run ends what a killed one left behind.
        let mut checkout = DefaultHasher::new();
        project_path("").hash(&mut checkout);
        let name = format!("{name}-{:04x}", checkout.finish() as u16);
        let lab = Self { repo, name, delay: 2, clusters: &[], created: Instant::now() };
        lab.run(&["down"]).success();
        lab
    }

    /// Seconds that each slow step of the stand-in Crossplane takes. Ten or more expose races.
    pub fn delay(mut self, seconds: u32) -> Self {
        self.delay = seconds;
        self
    }

    /// Further clusters, which Argo CD knows by these names.
    pub fn clusters(mut self, names: &'r [&'r str]) -> Self {
        self.clusters = names;
        self
    }

    /// Starts, creates the Secrets and bootstraps as the repository's manual says, and waits.
    #[track_caller]
    pub fn converge(&self) -> Verdict {
        self.converge_by(&manual::bootstrap_script(self.repo))
    }

    /// Starts, bootstraps with a shell script that runs in the repository, and waits.
    #[track_caller]
    pub fn converge_by(&self, script: &str) -> Verdict {
        let (folder, clusters) = (self.repo.dir(), self.clusters.join(","));
        let mut args = vec!["converge", folder.to_str().unwrap(), "--keep"];
        args.extend(["--bootstrap-cmd", script]);
        if !clusters.is_empty() {
            args.extend(["--clusters", &clusters]);
        }
        self.judge(&args)
    }

    /// Publishes the working folder as it is now, and waits.
    #[track_caller]
    pub fn resync(&self) -> Verdict {
        self.judge(&["resync"])
    }

    /// Publishes the working folder and waits for nothing, for a change that will not turn green.
    #[track_caller]
    pub fn publish(&self) {
        let _ = Verdict::of(self.run(&["resync", "--json", "--timeout=0", "--settle=0"]));
    }

    /// Waits until an Application exists, and its status has each `field` or `field=value`.
    #[track_caller]
    pub fn wait_for(&self, application: &str, fields: &[&str]) {
        let wait = wait_line(application);
        self.kubectl(&format!("{wait} --for=create")).success();
        for field in fields {
            let (path, value) = field.split_at(field.find('=').unwrap_or(field.len()));
            self.kubectl(&format!("{wait} --for=jsonpath={{.status.{path}}}{value}")).success();
        }
    }

    #[track_caller]
    pub fn wait_until_gone(&self, application: &str) {
        let wait = wait_line(application);
        self.kubectl(&format!("{wait} --for=delete")).success();
    }

    /// The value at a JSONPath in an object, which has to exist.
    #[track_caller]
    pub fn get(&self, object: &str, path: &str) -> String {
        self.kubectl(&format!("get {object} -o 'jsonpath={{{path}}}'")).success().stdout
    }

    /// kubectl on one of the further clusters.
    #[track_caller]
    pub fn kubectl_on(&self, cluster: &str, line: &str) -> Run {
        let mut shell = self.repo.program("sh");
        shell.args(["-c", &format!(r#"kubectl --kubeconfig "$KUBECONFIG-{cluster}" {line}"#)]);
        self.inside(shell)
    }

    /// kubectl on the management cluster, with the arguments of a shell-like line.
    pub fn kubectl(&self, line: &str) -> Run {
        let mut kubectl = self.repo.program("kubectl");
        kubectl.args(shlex::split(line).expect("balanced quotes"));
        self.inside(kubectl)
    }

    /// Runs a command whose kubectl, kustomize, Helm and git reach this lab and nothing else.
    pub fn inside(&self, mut command: Command) -> Run {
        let words = shlex::split(&self.run(&["env"]).success().stdout).unwrap();
        command.envs(words.iter().filter_map(|word| word.split_once('=')));
        command.output().unwrap().into()
    }

    /// Any command of the lab.
    pub fn run(&self, args: &[&str]) -> Run {
        let mut command = program();
        command.args(args).env("LAB_NAME", &self.name).env("LAB_DELAY", self.delay.to_string());
        // At the lab's own 30 seconds, comparing Argo CD's install takes much of the CPU.
        command.env("LAB_POLL", "90");
        command.output().expect("the lab needs Python 3.11").into()
    }

    #[track_caller]
    #[expect(clippy::print_stderr, reason = "`--nocapture` shows where the time goes")]
    fn judge(&self, args: &[&str]) -> Verdict {
        let run = self.run(&[args, &["--json", "--timeout", &timeout()]].concat());
        let (step, elapsed) = (std::panic::Location::caller(), self.created.elapsed());
        eprintln!("lab {}: {step} ended after {elapsed:.0?}", self.name);
        Verdict::of(run)
    }
}

impl Drop for Lab<'_> {
    fn drop(&mut self) {
        self.run(&["down"]);
    }
}
