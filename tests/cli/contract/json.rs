//! The fields of each command's JSON, with their types.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{adopted, assert_frozen, handwritten};
use crate::support::Sandbox;
use crate::support::edits::Edits;

/// The shape of one kind of output, as far as the runs have shown it.
#[derive(Default)]
struct Shape {
    facts: BTreeSet<String>,
    /// Places that have been null or an empty list, which says nothing of a type.
    blanks: BTreeSet<String>,
}

impl Shape {
    #[track_caller]
    fn see(&mut self, sandbox: &Sandbox, line: &str, code: i32) {
        self.add("$", &sandbox.run(&format!("{line} --output json")).exits(code).json());
    }

    fn add(&mut self, path: &str, value: &Value) {
        let kind = match value {
            Value::Null => {
                self.blanks.insert(path.to_owned());
                return;
            }
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(items) => {
                let path = format!("{path}[]");
                items.iter().for_each(|item| self.add(&path, item));
                self.blanks.insert(path);
                "array"
            }
            // A tree has the same fields at every depth.
            Value::Object(_) if path.ends_with(".children[]") => "object",
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| self.add(&format!("{path}.{key}"), field));
                "object"
            }
        };
        self.facts.insert(format!("{path} is {kind}"));
    }

    #[track_caller]
    fn assert_frozen(&self, name: &str) {
        let is_typed = |path: &str| self.facts.iter().any(|it| it.starts_with(&format!("{path} ")));
        let unseen: Vec<_> = self.blanks.iter().filter(|path| !is_typed(path)).collect();
        assert!(unseen.is_empty(), "no run of `{name}` fills {unseen:?}");
        assert_frozen(&format!("json-{name}"), &self.facts);
    }
}

/// A platform with a moved and a deleted file, whose next render conflicts with an edit.
fn disputed() -> Sandbox {
    let sandbox = Sandbox::init("--cloud aws --examples --argocd-version v3.3.6");
    sandbox.git("mv argocd/applications/argocd.yaml argocd/applications/self.yaml");
    sandbox.git("rm -q renovate.json");
    sandbox.replace("argocd/root.yaml", "targetRevision: main", "targetRevision: stable");
    sandbox.replace("planewright.yaml", "branch: main", "branch: trunk");
    sandbox.commit_all();
    sandbox
}

/// A platform whose next render takes away the provider of a bucket.
fn endangered() -> Sandbox {
    let sandbox = Sandbox::init("--cloud aws --examples");
    sandbox.replace("planewright.yaml", "[s3]", "[ec2]");
    sandbox
}

#[test]
fn writing_commands_keep_their_fields() {
    let mut shape = Shape::default();
    shape.see(&Sandbox::new(), "init --repo-url https://github.com/acme/platform.git", 0);
    let sandbox = disputed();
    shape.see(&sandbox, "regenerate", 3);
    shape.see(&sandbox, "upgrade --conflicts mine", 0);
    shape.see(&sandbox, "add service aws:ec2", 0);
    shape.see(&sandbox, "remove service aws:ec2", 0);
    shape.see(&endangered(), "regenerate", 3);
    shape.assert_frozen("write");
}

#[test]
fn status_and_diff_keep_their_fields() {
    let sandboxes = [disputed(), endangered(), adopted()];
    for command in ["status", "diff"] {
        let mut shape = Shape::default();
        sandboxes.iter().for_each(|sandbox| shape.see(sandbox, command, 0));
        shape.assert_frozen(command);
    }
}

#[test]
fn check_and_graph_keep_their_fields() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.write("argocd/applications/broken.yaml", "a: [");
    for (command, flags, code) in [("check", "--strict", 1), ("graph", "", 0)] {
        let mut shape = Shape::default();
        shape.see(&sandbox, &format!("{command} {flags}"), code);
        shape.assert_frozen(command);
    }
}

#[test]
fn plan_keeps_its_fields() {
    let edits = Edits::start(|case| {
        ["folder-gone", "revision-pinned", "volume", "pruned"].contains(&&*case.name)
    });
    let mut shape = Shape::default();
    edits.cases.iter().for_each(|case| shape.add("$", &edits.commit_and_plan(case)));
    shape.see(&edits.repo, "plan --base HEAD --head HEAD", 0);
    shape.assert_frozen("plan");
}

#[test]
fn catalog_keeps_its_fields() {
    let sandbox = Sandbox::with_example_catalog();
    let mut shape = Shape::default();
    shape.see(&sandbox, "catalog trust-manager", 0);
    shape.see(&sandbox, "catalog registry", 0);
    shape.blanks.remove("$.components[].details.clusterKinds[]");
    shape.assert_frozen("catalog");
}

#[test]
fn adopt_keeps_its_own_fields() {
    let sandbox = handwritten();
    let mut report = sandbox.run("adopt --output json").success().json();
    let summary = sandbox.run("regenerate --dry-run --output json").success().json();
    for key in summary.as_object().unwrap().keys() {
        assert!(report.as_object_mut().unwrap().remove(key).is_some(), "adopt lacks {key}");
    }
    let mut shape = Shape::default();
    shape.add("$", &report);
    shape.assert_frozen("adopt");
}

#[test]
fn a_dry_run_of_bootstrap_keeps_its_fields() {
    let mut shape = Shape::default();
    shape.see(&Sandbox::init("--cloud aws"), "bootstrap --dry-run", 0);
    shape.assert_frozen("bootstrap");
}

#[test]
fn check_keeps_the_names_of_its_rules() {
    let sarif = Sandbox::init("").run("check --output sarif").success().json();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert_frozen("rules", &rules.iter().map(|it| it["id"].as_str().unwrap().into()).collect());
}
