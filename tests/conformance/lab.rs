//! A real Argo CD on a real Kubernetes API server, whose remote is a sandbox's working folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::manual;
use crate::support::{Run, Sandbox, project_path};
use crate::verdict::Verdict;

/// Seconds. Only a failing run waits this long, so it allows for a very busy machine.
const TIMEOUT: &str = "600";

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
        command.output().expect("the lab needs Python 3.11").into()
    }

    #[track_caller]
    #[expect(clippy::print_stderr, reason = "`--nocapture` shows where the time goes")]
    fn judge(&self, args: &[&str]) -> Verdict {
        let run = self.run(&[args, &["--json", "--timeout", TIMEOUT]].concat());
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
