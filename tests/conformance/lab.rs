//! A real Argo CD on a real Kubernetes API server, whose remote is a sandbox's working folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, thread};

use crate::manual;
use crate::support::{Run, Sandbox, project_path};
use crate::verdict::Verdict;

const REAL_CROSSPLANE: [&str; 2] = ["LAB_CROSSPLANE", "LAB_CHARTS"];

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

/// Stops when it is dropped. If its test fails, its logs are copied to `target/tmp/failed-labs/`.
pub struct Lab<'r> {
    repo: &'r Sandbox,
    name: String,
    delay: u32,
    clusters: &'r [&'r str],
    /// Further arguments of `converge`.
    options: Vec<&'r str>,
    has_real_crossplane: bool,
    created: Instant,
}

impl<'r> Lab<'r> {
    /// A lab that has not started yet. No two tests may share a name.
    pub fn new(name: &str, repo: &'r Sandbox) -> Self {
        // The same in every run of one checkout, so that a run ends what a killed one left behind.
        let mut checkout = DefaultHasher::new();
        project_path("").hash(&mut checkout);
        let name = format!("{name}-{:04x}", checkout.finish() as u16);
        let lab = Self {
            repo,
            name,
            delay: 2,
            clusters: &[],
            options: Vec::new(),
            has_real_crossplane: false,
            created: Instant::now(),
        };
        lab.run(&["down"]).success();
        lab.run(&["cloud", "clear"]).success();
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

    /// Has the Helm repository at `https://USER:PASSWORD@HOST/PATH` demand that login.
    pub fn private_charts(mut self, url: &'r str) -> Self {
        self.options.extend(["--private-charts", url]);
        self
    }

    /// Runs the real Crossplane and functions in place of their stand-in.
    #[track_caller]
    pub fn real_crossplane(mut self) -> Self {
        for variable in REAL_CROSSPLANE {
            assert!(
                env::var_os(variable).is_some(),
                "{variable} is not set: see docs/conformance.md"
            );
        }
        self.has_real_crossplane = true;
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
        args.extend(&self.options);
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

    /// Publishes the working folder, and watches for so many seconds or until all is green.
    #[track_caller]
    pub fn resync_for(&self, seconds: u32) -> Verdict {
        Verdict::of(self.run(&["resync", "--json", &format!("--timeout={seconds}")]))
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

    /// Waits until the value at a JSONPath in an object holds `part`.
    #[track_caller]
    pub fn wait_until_says(&self, object: &str, path: &str, part: &str) {
        let (start, allowed) = (Instant::now(), Duration::from_secs(timeout().parse().unwrap()));
        loop {
            let value = self.kubectl(&format!("get {object} -o 'jsonpath={{{path}}}'")).stdout;
            if value.contains(part) {
                return;
            }
            assert!(start.elapsed() < allowed, "{object} has {value:?} at {path}, not {part:?}");
            thread::sleep(Duration::from_secs(2));
        }
    }

    /// Each resource in the cloud, as `KIND REGION NAME`.
    #[track_caller]
    pub fn cloud(&self) -> Vec<String> {
        let resources = self.run(&["cloud", "--json"]).success().json();
        let line = |resource: &serde_json::Value| {
            ["kind", "region", "name"].map(|key| resource[key].as_str().unwrap_or("-")).join(" ")
        };
        resources.as_array().unwrap().iter().map(line).collect()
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
        command.envs(self.environment()).output().unwrap().into()
    }

    /// The variables that point those programs at this lab.
    pub fn environment(&self) -> Vec<(String, String)> {
        let words = shlex::split(&self.run(&["env"]).success().stdout).unwrap();
        let pairs = words.iter().filter_map(|word| word.split_once('='));
        pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    /// Any command of the lab.
    pub fn run(&self, args: &[&str]) -> Run {
        let mut command = program();
        command.args(args).env("LAB_NAME", &self.name).env("LAB_DELAY", self.delay.to_string());
        // At the lab's own 30 seconds, comparing Argo CD's install takes much of the CPU.
        command.env("LAB_POLL", "90");
        // The cloud outlives the cluster, as a real one does.
        command.env("LAB_CLOUD", &self.name);
        for variable in REAL_CROSSPLANE.iter().filter(|_| !self.has_real_crossplane) {
            command.env_remove(variable);
        }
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
        if thread::panicking() {
            self.keep_logs();
        }
    }
}

impl Lab<'_> {
    /// The lab's next start would overwrite them.
    #[expect(clippy::print_stderr, reason = "a failed test shows it")]
    fn keep_logs(&self) {
        let home = env::var_os("LAB_HOME")
            .map_or_else(|| env::home_dir().unwrap().join(".cache/gitops-lab"), PathBuf::from);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let kept =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("failed-labs/{}-{now}", self.name));
        let logs = home.join("runs").join(&self.name).join("logs");
        let copied = fs::create_dir_all(&kept).and_then(|()| {
            fs::read_dir(logs)?.try_for_each(|log| {
                let log = log?;
                fs::copy(log.path(), kept.join(log.file_name())).map(drop)
            })
        });
        match copied {
            Ok(()) => eprintln!("the lab's logs are in {}", kept.display()),
            Err(cause) => eprintln!("cannot keep the lab's logs: {cause}"),
        }
    }
}
