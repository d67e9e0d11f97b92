//! Random commands, hand edits, `--no-commit` and partial commits, one after the other.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use super::for_seeds;
use crate::support::{SPEC, Sandbox};

const COMMANDS: [&str; 18] = [
    "add app api --kind manifests",
    "add app web --kind kustomize",
    "add app db --chart-repo https://charts.example --version 1.0.0",
    "add env qa",
    "add service aws:rds",
    "add cloud azure",
    "add resource aws-bucket logs --env dev",
    "add api store --cloud aws --group acme.example",
    "remove app api",
    "remove app web",
    "remove env prod",
    "remove service aws:ec2",
    "regenerate",
    "regenerate --set argocd.ha=true",
    "regenerate --set layout.infrastructure-prod.path=cloud/prod",
    "regenerate --set layout.api.path=services/api",
    "regenerate --set environments.dev.protect=true --conflicts new",
    "regenerate --restore argocd",
];

/// Changes one file by hand, and commits nothing.
fn edit(sandbox: &Sandbox, random: &mut Rng) -> String {
    let files = sandbox.files().into_keys();
    let is_manifest =
        |path: &String| path.ends_with(".yaml") && !path.starts_with('.') && path != SPEC;
    let file = random.choice(files.filter(is_manifest).collect::<Vec<_>>()).unwrap();
    let text = sandbox.read(&file);
    let (what, path, new) = match random.u8(..5) {
        0 => ("delete", None, text),
        1 => ("rename", Some(file.replace(".yaml", "-mine.yaml")), text),
        2 => ("bump", Some(file.clone()), text.replace(":v2.", ":v2.9")),
        3 => ("keep from pruning", Some(file.clone()), text.replace("prune: true", "prune: false")),
        _ => ("comment", Some(file.clone()), text + "# mine\n"),
    };
    fs::remove_file(sandbox.path(&file)).unwrap();
    path.into_iter().for_each(|path| sandbox.write(&path, &new));
    format!("{what} {file}")
}

/// Commits each uncommitted file with this chance.
fn commit_some(sandbox: &Sandbox, chance: f64, random: &mut Rng) -> String {
    sandbox.git("add -A");
    let staged = sandbox.git("diff --cached --name-only --no-renames");
    let left_out: Vec<&str> = staged.lines().filter(|_| random.f64() >= chance).collect();
    if !left_out.is_empty() {
        sandbox.git(&format!("reset -q -- {}", left_out.join(" ")));
    }
    sandbox.git("commit -q --allow-empty -m 'By hand'");
    format!("commit all but {left_out:?}")
}

/// What `check` and `status --check` say of a fresh clone of a commit, if either fails.
fn complaint(sandbox: &Sandbox, revision: &str) -> Option<String> {
    let clone = Sandbox::new();
    clone.git(&format!("clone -q --no-checkout '{}' .", sandbox.dir().display()));
    clone.git(&format!("checkout -q {}", sandbox.git(&format!("rev-parse {revision}"))));
    let runs = ["check", "status --check"].map(|line| clone.run(line));
    runs.into_iter().find(|run| run.code != Some(0)).map(|run| run.stdout + &run.stderr)
}

#[test]
fn each_commit_is_sound_in_a_clone_unless_its_parent_was_not() {
    let judged_beside_uncommitted_work = AtomicUsize::new(0);
    for_seeds(24, |random| {
        let sandbox = Sandbox::init("--service aws:s3,aws:ec2 --env dev,prod");
        let mut story = Vec::new();
        for _ in 0..14 {
            let command = random.choice(COMMANDS).unwrap();
            match random.u8(..10) {
                0 | 1 => story.push(edit(&sandbox, random)),
                2 => story.push(commit_some(&sandbox, 0.5, random)),
                3 => story.push(commit_some(&sandbox, 1.0, random)),
                4 => {
                    story.push(format!("{command} --no-commit"));
                    sandbox.run(&story[story.len() - 1]);
                }
                _ => {
                    story.push(command.to_owned());
                    let run = sandbox.run(&format!("{command} --output json"));
                    assert!(matches!(run.code, Some(0 | 2 | 3)), "{story:#?}\n{}", run.stderr);
                    if run.code != Some(0) || run.json()["commit"].is_null() {
                        continue;
                    }
                    if let Some(complaint) = complaint(&sandbox, "HEAD") {
                        assert!(
                            self::complaint(&sandbox, "HEAD~").is_some(),
                            "{story:#?}\n{complaint}"
                        );
                    } else if !sandbox.git("status --porcelain").is_empty() {
                        judged_beside_uncommitted_work.fetch_add(1, Ordering::Relaxed);
                    }
                }
            }
        }
    });
    // Refusing every commit beside uncommitted work would pass all of the above.
    assert!(judged_beside_uncommitted_work.into_inner() >= 5);
}
