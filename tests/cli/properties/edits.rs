//! Random edits to the snapshots, against a spec that changes at the same time.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde::Deserialize;

use super::for_seeds;
use crate::support::{Files, SPEC, Sandbox, snapshot_files, snapshot_names};

const CHANGES: [&str; 7] = [
    "repo.branch=next",
    "argocd.ha=true",
    "argocd.namespace=delivery",
    "crossplane.namespace=planes",
    "environments.extra.protect=true",
    "clouds.terraform.gitCredentials=true",
    "'patches=[{target: {kind: Application}, patch: {metadata: {labels: {team: ops}}, spec: {revisionHistoryLimit: 3}}}]'",
];

fn holding(files: &Files) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, content)| sandbox.write(path, content));
    sandbox
}

/// `text` with `word` in a new comment or as a new key, somewhere that keeps it valid.
fn edited(text: &str, word: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let is_entry = |line: &str| {
        line.trim_start()
            .split_once(':')
            .is_some_and(|(key, _)| key.chars().all(char::is_alphabetic))
    };
    let entries: Vec<usize> = (0..lines.len()).filter(|at| is_entry(&lines[*at])).collect();
    let Some(at) = random.choice(entries) else { return format!("# {word}\n{text}") };
    let margin = " ".repeat(lines[at].len() - lines[at].trim_start().len());
    match random.u8(..3) {
        0 => lines.insert(at, format!("{margin}# {word}")),
        1 => lines.insert(at, format!("{margin}{word}: mine")),
        _ => lines[at] += &format!(" # {word}"),
    }
    lines.join("\n") + "\n"
}

fn resaved(text: String, random: &mut Rng) -> String {
    match random.u8(..5) {
        0 => format!("\u{feff}{}", text.replace('\n', "\r\n")),
        1 => {
            let margin = |line| if line == "---" { "" } else { "  " };
            text.lines().map(|line| format!("{}{line}\n", margin(line))).collect()
        }
        _ => text,
    }
}

#[track_caller]
fn assert_valid(path: &str, text: &str) {
    for document in serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}')) {
        // This type refuses a repeated key.
        serde_yaml::Value::deserialize(document)
            .unwrap_or_else(|cause| panic!("{path}: {cause}\n{text}"));
    }
}

/// A text's lines, apart from their indentation and comments.
fn bare_lines(text: &str) -> BTreeSet<&str> {
    text.lines()
        .map(|line| line.split(" #").next().unwrap().trim_matches([' ', '\u{feff}']))
        .collect()
}

#[test]
fn no_edit_of_either_side_is_lost_and_a_second_run_changes_nothing() {
    for_seeds(30, |random| {
        let name = random.choice(snapshot_names()).unwrap();
        let before = snapshot_files(&name);
        let changes = random.choose_multiple(CHANGES, 2).join(" --set ");
        let line = format!("regenerate --no-commit --allow-delete --set {changes}");
        let (unedited, sandbox) = (holding(&before), holding(&before));
        unedited.run(&line).success();

        let is_manifest = |path: &&String| {
            path.ends_with(".yaml")
                && *path != SPEC
                && !path.starts_with(".planewright/")
                && !path.contains("/templates/")
                && unedited.exists(path)
        };
        let paths: Vec<&String> = before.keys().filter(is_manifest).collect();
        let words = ["firstEdit", "secondEdit", "thirdEdit"];
        for path in &paths {
            let text =
                words.iter().fold(sandbox.read(path), |text, word| edited(&text, word, random));
            assert_valid(path, &text);
            sandbox.write(path, resaved(text, random));
        }
        sandbox.run(&format!("{line} --conflicts mine")).success();

        for path in paths {
            let (text, rendered) = (sandbox.read(path), unedited.read(path));
            let story = format!("{name} with {changes}, {path}:\n{text}");
            assert_valid(path, &text);
            for word in words {
                assert_eq!(text.matches(word).count(), 1, "{word} in {story}");
            }
            let (old, merged) = (String::from_utf8_lossy(&before[path]), bare_lines(&text));
            for new in bare_lines(&rendered).difference(&bare_lines(&old)) {
                assert!(merged.contains(new), "{new:?} in {story}");
            }
        }
        sandbox.run_idle("regenerate", 0);
    });
}
