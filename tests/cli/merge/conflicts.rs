//! Both sides change one value, and somebody has to decide.

use serde_json::json;

use super::diverged;
use crate::support::Sandbox;

/// `spec.size` is in conflict, and each side has one more change that is not.
fn in_conflict() -> Sandbox {
    let texts = [
        "spec:\n  size: small\na: 1\nb: 1\n",
        "spec:\n  size: medium\na: 2\nb: 1\n",
        "spec:\n  size: large\na: 1\nb: 2\n",
    ];
    diverged("a.yaml", texts)
}

#[test]
fn by_default_nothing_is_written_and_the_three_values_are_shown() {
    let sandbox = in_conflict();
    let values = "base: small\n    mine: medium\n    new : large";
    for line in
        ["regenerate", "upgrade", "add env prod", "regenerate --conflicts markers --dry-run"]
    {
        sandbox.run_idle(line, 3).says("a.yaml at spec.size").says(values).says("--conflicts mine");
    }
    sandbox.run_idle("status --check", 1).says("a.yaml at spec.size");
    sandbox.run_idle("diff", 0).says("+b: 2").says("left out: a.yaml at spec.size");
    let expected = json!([{
        "file": "a.yaml", "key": "spec.size", "reason": "both-changed",
        "base": "small", "mine": "medium", "new": "large",
    }]);
    assert_eq!(sandbox.run_idle("regenerate --output json", 3).json()["conflicts"], expected);
}

#[test]
fn one_key_added_twice_with_two_values_is_a_conflict() {
    let sandbox = diverged("a.yaml", ["a: 1\nb: 1\n", "k: 1\na: 1\nb: 1\n", "a: 1\nb: 1\nk: 2\n"]);
    sandbox.run_idle("regenerate", 3).says("a.yaml at k").says("base: (absent)");
}

#[test]
fn a_decision_settles_only_the_conflict_and_it_does_not_return() {
    for (side, size) in [("mine", "medium"), ("NEW", "large")] {
        let sandbox = in_conflict();
        sandbox.run(&format!("regenerate --conflicts {side}")).success();
        assert_eq!(sandbox.read("a.yaml"), format!("spec:\n  size: {size}\na: 2\nb: 2\n"));
        sandbox.assert_clean();
        sandbox.run_idle("regenerate", 0);
        sandbox.run("add env prod").success();
    }
}

#[test]
fn markers_are_written_and_never_committed() {
    let sandbox = in_conflict();
    let commits = sandbox.commit_count();
    sandbox.run("regenerate --conflicts markers").exits(3).says("nothing was committed");
    let marked = sandbox.read("a.yaml");
    let lines: Vec<&str> = marked.lines().map(|line| &line[..line.len().min(9)]).collect();
    let expected =
        ["spec:", "<<<<<<< m", "  size: m", "=======", "  size: l", ">>>>>>> n", "a: 2", "b: 2"];
    assert_eq!(lines, expected, "{marked}");
    assert_eq!(sandbox.commit_count(), commits);
    for line in ["regenerate", "regenerate --conflicts mine", "add env prod"] {
        sandbox.run_idle(line, 3).says("still has conflict markers");
    }

    sandbox.write("a.yaml", "spec:\n  size: huge\na: 2\nb: 2\n");
    sandbox.commit_all();
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn a_file_that_does_not_parse_is_not_merged_into() {
    let sandbox = diverged("a.yaml", ["a: 1\nb: 1\n", "a: [1\nb: 1\n", "a: 1\nb: 2\n"]);
    sandbox.run_idle("regenerate --conflicts new", 3).says("a.yaml").says("does not parse");
}

#[test]
fn values_are_hidden_for_a_secret_but_not_for_a_mention_of_that_kind() {
    let secret =
        ["changeme", "hunter2", "c"].map(|it| format!("kind: Secret\nstringData:\n  key: {it}\n"));
    let sandbox = diverged("a.yaml", secret.each_ref().map(String::as_str));
    sandbox.edit("argocd/root.yaml", "targetRevision: main", "targetRevision: ours");
    for output in ["text", "json"] {
        let run =
            sandbox.run_idle(&format!("regenerate --set repo.branch=next --output {output}"), 3);
        run.says("stringData.key").never_says("hunter2").says("mine: ours");
    }
}

#[test]
fn a_long_value_is_shown_where_the_user_has_edited_it() {
    let base: String = (0..40).map(|line| format!("key{line}: rendered\n")).collect();
    let sandbox = super::rendering(&[("a.yaml", &base)]);
    sandbox.write("a.yaml", format!("---\n{}", base.replace("key30: rendered", "key30: edited")));
    super::render_next(&sandbox, &[]);
    sandbox.commit_all();
    sandbox.run_idle("regenerate", 3).says("key30: rendered").says("key30: edited");
}
