//! A small healthy repository, and ways to damage it.

use serde_json::Value;

use crate::support::{Run, Sandbox, URL};

pub const DEV: &str = "argocd/apps/dev.yaml";
pub const PROJECT: &str = "argocd/apps/project.yaml";
pub const BUCKET: &str = "infrastructure/dev/bucket.yaml";

pub struct Platform(pub Sandbox);

/// The files of `platform.txt`, with neither Git nor a spec.
pub fn platform() -> Platform {
    let sandbox = Sandbox::new();
    for file in include_str!("platform.txt").split("== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        sandbox.write(path, text);
    }
    Platform(sandbox)
}

impl Platform {
    #[track_caller]
    pub fn edit(self, path: &str, old: &str, new: &str) -> Self {
        self.0.replace(path, old, new);
        self
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.write(path, content);
        self
    }

    pub fn append(self, path: &str, text: &str) -> Self {
        let text = self.0.read(path) + text;
        self.with(path, text)
    }

    pub fn copy(self, from: &str, to: &str) -> Self {
        let text = self.0.read(from);
        self.with(to, text)
    }

    pub fn without(self, path: &str) -> Self {
        std::fs::remove_file(self.0.path(path)).unwrap();
        self
    }

    pub fn run(&self, line: &str) -> Run {
        self.0.run(&format!("{line} --repo-url {URL}"))
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.run("check --strict").success();
        self
    }

    /// Asserts that the only finding is `severity rule file:line`, and that it says `words`.
    #[track_caller]
    pub fn finds(self, expected: &str, words: &str) -> Self {
        let report =
            self.run("check --output json").exits(expected.starts_with("error").into()).json();
        let findings = report["findings"].as_array().unwrap();
        let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
        let place = |f| {
            format!("{} {} {}:{}", text(f, "severity"), text(f, "rule"), text(f, "file"), f["line"])
        };
        assert_eq!(findings.iter().map(place).collect::<Vec<_>>(), [expected], "{findings:#?}");
        let said = format!("{}\n{}", text(&findings[0], "message"), text(&findings[0], "help"));
        assert!(said.contains(words), "expected {words:?} in {said:?}");
        self
    }
}
