//! Formatting is no edit.

use super::{diverged, render_next, rendering};
use crate::support::{Sandbox, snapshot_names};

/// Markdown with its tables' columns aligned, as Prettier writes them.
fn with_padded_tables(text: &str) -> String {
    let pad = |line: &str| match line.strip_prefix("| ").and_then(|row| row.strip_suffix(" |")) {
        Some(row) => {
            let cell = |cell| if cell == "---" { "-".repeat(90) } else { format!("{cell:90}") };
            format!("| {} |\n", Vec::from_iter(row.split(" | ").map(cell)).join(" | "))
        }
        None => format!("{line}\n"),
    };
    text.lines().map(pad).collect()
}

fn reformatted(path: &str, text: &str) -> Option<String> {
    let indented =
        |line: &str| if line == "---" { "---\n".to_owned() } else { format!("  {line}\n") };
    match path.rsplit_once('.')?.1 {
        "md" => Some(with_padded_tables(text)),
        "json" => Some(text.replace("\n  ", "\n\t")),
        "yaml" if path == "planewright.yaml" => Some(format!("---\n{text}")),
        "yaml" => Some(format!("---\n{}", text.lines().map(indented).collect::<String>())),
        _ => None,
    }
}

#[test]
fn no_snapshot_gets_a_conflict_or_an_edit_from_a_formatter() {
    for name in snapshot_names() {
        let sandbox = Sandbox::snapshot(&name);
        for (path, content) in sandbox.files() {
            let text = String::from_utf8(content).unwrap();
            if let Some(text) = reformatted(&path, &text).filter(|_| !path.ends_with(".j2")) {
                sandbox.write(&path, text);
            }
        }
        sandbox.commit_all();
        sandbox.run_idle("regenerate", 0);
        let status = sandbox.run("status --output json").success().json();
        assert_eq!(status["edited"], serde_json::json!([]), "{name}");
        // This drops most of the files, and changes the manual all over.
        let drops =
            ["apps", "apis", "addons", "secrets", "ci", "argocd", "layout", "patches", "versions"];
        let settings = drops.map(|key| format!("--set {key}=null")).join(" ");
        sandbox.run(&format!("add env extra --allow-delete {settings}")).success();
    }
}

#[test]
fn a_padded_table_keeps_its_padding_and_gets_its_rows() {
    let table = |rows: &str| format!("Some *text*.\n\n| A | B |\n| --- | --- |\n{rows}");
    let (base, new) = (table("| a | 1 |\n| b | 2 |\n"), table("| a | 1 |\n| c | 3 |\n"));
    let mine = with_padded_tables(&base).replace('*', "_");
    let sandbox = diverged("a.md", [&base, &mine, &new]);
    sandbox.run("regenerate").success();
    let kept: String = mine.split_inclusive('\n').take(5).collect();
    assert_eq!(sandbox.read("a.md"), kept + "| c | 3 |\n");
}

#[test]
fn a_dropped_file_goes_if_it_was_only_reformatted() {
    const YAML: &str = "# Note.\na: {b: 'x y', c: 1.10}\n";
    for (path, base, mine, is_edit) in [
        ("a.yaml", YAML, "---\n# Note.\na:\n    c: 1.10\n    b: \"x y\"\n", false),
        ("a.yaml", YAML, "a: {b: 'x y', c: 1.10}\n", false),
        ("a.yaml", YAML, "# Note.\na: {b: 'x  y', c: 1.10}\n", true),
        ("a.yaml", YAML, "# Note.\na: {b: 'x y', c: 1.1}\n", true),
        ("a.yaml", YAML, "# Note.\na: {b: 'x y', c: 1.10} # Mine.\n", true),
        ("a.yaml", "# Empty.\n", "---\n# Empty.\n", false),
        ("a.yaml", "# Empty.\n", "# Empty.\na: 1\n", true),
        ("a.json", "{\"a\": [1]}\n", "{\n\t\"a\": [\n\t\t1\n\t]\n}\n", false),
        ("a.md", "* a_b\n", "\n- a\\_b\n", false),
        ("a.md", "* a\n", "* b\n", true),
    ] {
        let sandbox = rendering(&[(path, base)]);
        sandbox.write(path, mine);
        render_next(&sandbox, &[]);
        sandbox.commit_all();
        sandbox.run("regenerate").exits(if is_edit { 3 } else { 0 });
        assert_eq!(sandbox.exists(path), is_edit, "{mine}");
    }
}

#[test]
fn the_starter_helm_template_has_no_braces_that_a_formatter_takes_for_a_map() {
    let sandbox = Sandbox::init("--set apps.a.kind=local-chart");
    sandbox.assert_holds("apps/a/templates/configmap.yaml", ": \"{{ .Values.greeting }}\"\n");
}
