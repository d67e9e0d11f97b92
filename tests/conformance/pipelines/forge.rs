//! A platform, the service that hosts it, and a runner that keeps nothing but caches between runs.

use std::env;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{MARKER, Request};
use crate::support::{Run, Sandbox, project_path};
use crate::tools;

/// As in forge.py, where each belongs to another user.
pub const JOB_TOKEN: &str = "job-token";
pub const COMMENT_TOKEN: &str = "comment-token";
pub const UPGRADE_TOKEN: &str = "upgrade-token";

pub const FILES: &str = "http://127.0.0.1/files";
/// More than a page of comments.
const EARLIER_COMMENTS: usize = 120;

pub struct Forge {
    pub repo: Sandbox,
    /// The generated file.
    pub pipeline: &'static str,
    source: Sandbox,
}

impl Forge {
    /// `ci` has the keys of the spec's section, but for `source`.
    pub fn new(pipeline: &'static str, ci: &str) -> Self {
        let repo = Sandbox::init(&format!(
            "--cloud aws --set argocd.install=helm --set 'ci={{{ci}, source: \"http://127.0.0.1/planewright\"}}'"
        ));
        repo.run("add resource aws-bucket logs --env dev").success();
        let forge = Self { repo, pipeline, source: Sandbox::new() };
        for folder in ["bin", "forge/files", "forge/acme"] {
            fs::create_dir_all(forge.path(folder)).unwrap();
        }
        forge.serve_source();
        forge.serve_charts();
        forge.repo.git("clone -q --bare . ../forge/acme/platform");
        forge.repo.git("remote set-url origin ../forge/acme/platform");
        forge.install(&["node/bin/node", "pipelines/bin/gh", "pipelines/bin/jq"]);
        let state = json!({"comments": earlier_comments(), "opened": []});
        forge.repo.write("../forge/state.json", state.to_string());
        forge
    }

    /// A path beside the repository.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.repo.dir().parent().unwrap().join(relative)
    }

    /// Gives the runner these of the suite's programs.
    pub fn install(&self, programs: &[&str]) {
        for program in programs.iter().map(|it| installed(it)) {
            symlink(&program, self.path("bin").join(program.file_name().unwrap())).unwrap();
        }
    }

    pub fn write_script(&self, relative: &str, body: &str) {
        self.repo.write(&format!("../{relative}"), format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// A crate that compiles in a second, and starts the real binary after noting what it was given.
    fn serve_source(&self) {
        let (seen, real) = (self.path("seen"), env!("CARGO_BIN_EXE_planewright"));
        let note = format!("{{ env; git config --list; }} >> '{}'", seen.display());
        self.write_script("observed", &format!("{note}\nexec '{real}' \"$@\""));
        let main = format!(
            "use std::os::unix::process::CommandExt;\n\
             fn main() {{ panic!(\"{{}}\", std::process::Command::new({:?}).args(std::env::args().skip(1)).exec()) }}",
            self.path("observed")
        );
        let package = "name = \"planewright\"\nversion = \"1.0.0\"\n";
        self.source.write("src/main.rs", main);
        self.source.write("Cargo.toml", format!("[package]\n{package}edition = \"2021\"\n"));
        self.source.write("Cargo.lock", format!("version = 4\n[[package]]\n{package}"));
        self.source.git("init -q");
        self.source.commit_all();
        self.source.git("tag v1");
        self.move_source();
        self.source.git("tag v2");
        symlink(self.source.path(".git"), self.path("forge/planewright")).unwrap();
    }

    pub fn move_source(&self) {
        self.source.git("commit -q --allow-empty -m 'Move on'");
    }

    /// Points the platform's two charts at empty ones on loopback.
    fn serve_charts(&self) {
        let helm = |args: &[&str]| {
            let mut helm = self.repo.program(installed("pipelines/bin/helm").to_str().unwrap());
            Run::from(helm.current_dir(self.path("forge/files")).args(args).output().unwrap())
                .success()
        };
        for wrapper in ["argocd/install/Chart.yaml", "crossplane/Chart.yaml"] {
            let chart: Value = serde_yaml::from_str(&self.repo.read(wrapper)).unwrap();
            let chart = &chart["dependencies"][0];
            let served =
                json!({"apiVersion": "v2", "name": chart["name"], "version": chart["version"]});
            self.repo.write("../chart/Chart.yaml", served.to_string());
            helm(&["package", "../../chart"]);
            self.repo.edit(wrapper, chart["repository"].as_str().unwrap(), FILES);
        }
        helm(&["repo", "index", "."]);
    }

    /// Pushes HEAD as request 1.
    pub fn publish(&self) -> Request {
        let [head, base] = ["HEAD", "main"].map(|it| self.repo.git(&format!("rev-parse {it}")));
        self.repo.git("push -q origin HEAD");
        self.set("head", json!(head));
        Request { head, base, is_fork: false }
    }

    /// One of the suite's programs, in a network that has nothing but the forge.
    pub fn runner(&self, program: &str) -> Command {
        self.set("requests", json!([]));
        let home = self.path("runner");
        _ = fs::remove_dir_all(&home);
        fs::create_dir(&home).unwrap();
        let toolchain = Path::new(env!("CARGO")).parent().unwrap().to_owned();
        let path = [
            self.path("bin"),
            home.join(".cargo/bin"),
            toolchain,
            "/usr/bin".into(),
            "/bin".into(),
        ];
        let mut command = self.repo.program("unshare");
        command.args(["--map-root-user", "--net", "python3"]);
        command.arg(project_path("tests/conformance/pipelines/forge.py")).arg(self.path("forge"));
        command.env("CARGO_TERM_COLOR", "never");
        command.arg("env").arg(format!("PATH={}", env::join_paths(path).unwrap().display()));
        command.arg(format!("HOME={}", home.display())).arg(installed(program));
        command
    }

    pub fn state(&self) -> Value {
        serde_json::from_str(&self.repo.read("../forge/state.json")).unwrap()
    }

    fn set(&self, key: &str, value: Value) {
        let mut state = self.state();
        state[key] = value;
        self.repo.write("../forge/state.json", state.to_string());
    }

    /// How many of the last run's requests had this in their path.
    pub fn requests_to(&self, part: &str) -> usize {
        let state = self.state();
        let requests = state["requests"].as_array().unwrap().iter();
        requests.filter(|it| it.as_str().unwrap().contains(part)).count()
    }

    /// What the pipelines have written, which may not have touched any other comment.
    #[track_caller]
    pub fn comments(&self) -> Vec<String> {
        let state = self.state();
        let (earlier, own) = state["comments"].as_array().unwrap().split_at(EARLIER_COMMENTS);
        assert!(earlier == earlier_comments(), "another's comment was edited");
        own.iter().map(|it| it["body"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn the_comment(&self) -> String {
        let [comment] = self.comments().try_into().expect("exactly one comment");
        assert!(comment.starts_with(MARKER), "{comment}");
        comment
    }

    #[track_caller]
    pub fn assert_no_token_reached_planewright(&self) {
        let seen = self.repo.read("../seen");
        assert!(seen.contains("CI=true") && seen.contains("remote.origin.url"), "{seen}");
        // actions/checkout would leave its token in a header, or in a file that Git includes.
        for secret in [JOB_TOKEN, COMMENT_TOKEN, UPGRADE_TOKEN, "extraheader", "includeif"] {
            assert_eq!(seen.lines().find(|line| line.contains(secret)), None);
        }
    }
}

/// A person's comments with the marker, and the pipelines' own users' that only quote it.
fn earlier_comments() -> Vec<Value> {
    let kinds = [
        json!({"user": {"id": 9, "login": "reviewer"}, "body": format!("{MARKER}\nA copy")}),
        json!({"user": {"id": 1, "login": "github-actions[bot]"}, "body": format!("> {MARKER}")}),
        json!({"user": {"id": 2, "login": "project-bot"}, "body": format!("> {MARKER}")}),
    ];
    kinds.into_iter().cycle().take(EARLIER_COMMENTS).collect()
}

#[track_caller]
pub fn installed(program: &str) -> PathBuf {
    let path = tools::folder().join(program);
    assert!(path.exists(), "{program} is missing: run tests/conformance/install-tools");
    path
}
