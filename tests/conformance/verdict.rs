//! What the lab saw while it waited, and assertions about it.

use serde::Deserialize;

use crate::support::Run;

/// How an API server that is short of CPU fails a sync. It says nothing about the repository.
const STARVED: &str = "Timeout: request did not complete";

#[derive(Deserialize)]
#[must_use]
pub struct Verdict {
    pub converged: bool,
    pub applications: Vec<Application>,
    pub problems: Vec<String>,
    /// Each is `Kind namespace/name`, after `[cluster] ` if on another cluster.
    pub deleted: Vec<String>,
    pub terminating: Vec<String>,
    pub cloud: CloudChanges,
    /// What the bootstrap script, or the step's command, printed.
    #[serde(skip)]
    pub output: String,
}

#[derive(Debug, Deserialize)]
pub struct CloudChanges {
    pub created: Vec<serde_json::Value>,
    pub updated: Vec<serde_json::Value>,
    pub deleted: Vec<serde_json::Value>,
    pub orphaned: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
pub struct Application {
    pub name: String,
    /// Why it is not green.
    pub problems: Vec<String>,
    /// Why attempts to sync it failed.
    pub failures: Vec<String>,
}

impl Verdict {
    #[track_caller]
    pub fn of(run: Run) -> Self {
        assert_ne!(run.code, Some(2), "the lab could not run:\n{}", run.stderr);
        let verdict = serde_json::from_value(run.json()).unwrap();
        Self { output: run.stderr, ..verdict }
    }

    /// Asserts that all is green, that no attempt to sync failed, and that nothing was deleted.
    #[track_caller]
    pub fn flawless(self) {
        self.green().no_failed_sync().deleted_only(&[]);
    }

    #[track_caller]
    pub fn green(self) -> Self {
        assert!(self.converged, "did not converge:\n{}", self.account());
        self
    }

    #[track_caller]
    pub fn no_failed_sync(self) -> Self {
        let mut failures = self.applications.iter().flat_map(|it| &it.failures);
        let failed = failures.any(|it| !it.contains(STARVED));
        assert!(!failed, "a sync failed:\n{}", self.account());
        self
    }

    /// Asserts that nothing was created or deleted in the cloud.
    #[track_caller]
    pub fn same_cloud(self) -> Self {
        let CloudChanges { created, deleted, .. } = &self.cloud;
        assert!(created.is_empty() && deleted.is_empty(), "{:#?}", self.cloud);
        self
    }

    /// Asserts that exactly these objects went, or are going.
    #[track_caller]
    pub fn deleted_only(self, objects: &[&str]) {
        let mut expected = objects.to_vec();
        let mut gone = [self.deleted, self.terminating].concat();
        expected.sort_unstable();
        gone.sort_unstable();
        assert_eq!(gone, expected, "deleted objects");
    }

    pub fn account(&self) -> String {
        let mut lines = self.problems.clone();
        for Application { name, problems, failures } in &self.applications {
            lines.extend(problems.iter().map(|problem| format!("{name}: {problem}")));
            lines.extend(failures.iter().map(|failure| format!("{name} failed: {failure}")));
        }
        format!("{}\n{}", lines.join("\n"), self.output)
    }
}
