//! Both sides change a file, and both changes are kept.

use super::diverged;
use super::{render_next, rendering};
use crate::support::{Sandbox, utf16};

/// A file's name, and its text in the base, for the user, in the new render and after the merge.
const ROWS: [(&str, [&str; 4]); 15] = [
    ("far-line.txt", ["a\nb\nc\nd\n", "A\nb\nc\nd\n", "a\nb\nc\nD\n", "A\nb\nc\nD\n"]),
    (
        "next-line.yaml",
        ["a: 1\nb: 1\n", "a: 2 # why\nb: 1\n", "a: 1\nb: 2\n", "a: 2 # why\nb: 2\n"],
    ),
    ("next-line.md", ["a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"]),
    ("end-of-map.yaml", ["a: 1\n", "a: 1\nb: 1\n", "a: 1\nc: 1\n", "a: 1\nc: 1\nb: 1\n"]),
    (
        "same-key.yaml",
        ["a: 1\nb: 1\n", "k: 1\na: 1\nb: 1\n", "a: 1\nb: 1\nk: 1\n", "k: 1\na: 1\nb: 1\n"],
    ),
    (
        "indented.yaml",
        [
            "a:\n  b: x\n",
            "a:\n    b: 'x'\n",
            "a:\n  b: z\n  c:\n    d: 1\n",
            "a:\n    b: 'z'\n    c:\n        d: 1\n",
        ],
    ),
    ("flow.yaml", ["a:\n  - x\n", "a: [x]\n", "a:\n  - x\n  - z\n", "a: [x, z]\n"]),
    ("windows.yaml", ["a: 1\n", "\u{feff}a: 2\r\n", "a: 1\nb: 1\n", "\u{feff}a: 2\r\nb: 1\r\n"]),
    ("cr.yaml", ["# c\na: 1\n", "# c\ra: 2\r", "# c\na: 1\nb: 1\n", "# c\ra: 2\rb: 1\r"]),
    ("only-crlf.txt", ["a\n", "a\r\n", "a\nb\n", "a\r\nb\r\n"]),
    (
        "patches.yaml",
        [
            "p:\n  - path: a\n",
            "p:\n  - path: a\n  - path: mine\n",
            "p:\n  - path: a\n  - path: new\n",
            "p:\n  - path: a\n  - path: new\n  - path: mine\n",
        ],
    ),
    (
        "rules.json",
        [
            "{\"r\": [{\"description\": \"a\"}]}\n",
            "{\"r\": [{\"description\": \"a\"}, {\"description\": \"mine\"}]}\n",
            "{\"r\": [{\"description\": \"a\"}, {\"description\": \"new\"}]}\n",
            "{\"r\": [{\"description\": \"a\"}, {\"description\": \"new\"}, {\"description\": \"mine\"}]}\n",
        ],
    ),
    (
        "reordered-items.yaml",
        [
            "- {name: a, v: 1}\n- {name: b, v: 1}\n",
            "- {name: b, v: 1}\n- {name: a, v: 1}\n",
            "- {name: a, v: 2}\n- {name: b, v: 1}\n",
            "- {name: b, v: 1}\n- {name: a, v: 2}\n",
        ],
    ),
    (
        "reordered-documents.yaml",
        [
            "kind: A\nv: 1\n---\nkind: B\nv: 1\n",
            "kind: B\nv: 1\n---\nkind: A\nv: 1\n",
            "kind: A\nv: 2\n---\nkind: B\nv: 1\n",
            "kind: B\nv: 1\n---\nkind: A\nv: 2\n",
        ],
    ),
    (
        "script.yaml",
        ["s: |\n  a\n  b\n", "s: |\n    A\n    b\n", "s: |\n  a\n  B\n", "s: |\n    A\n    B\n"],
    ),
];

fn column(index: usize) -> [(&'static str, &'static str); ROWS.len()] {
    ROWS.map(|(path, texts)| (path, texts[index]))
}

fn edited() -> Sandbox {
    let sandbox = rendering(&column(0));
    column(1).iter().for_each(|(path, text)| sandbox.write(path, text));
    render_next(&sandbox, &column(2));
    sandbox.commit_all();
    sandbox
}

#[track_caller]
fn assert_merges(sandbox: &Sandbox, folder: &str) {
    sandbox.run(&format!("-C {folder} regenerate")).success();
    let merged = |(path, text): (&str, &str)| {
        let merged = sandbox.read(&format!("{folder}/{path}"));
        (merged != text).then(|| format!("{path}: {merged:?}"))
    };
    assert_eq!(column(3).into_iter().filter_map(merged).collect::<Vec<_>>(), [""; 0]);
    sandbox.run(&format!("-C {folder} regenerate")).success().says("Nothing to do");
}

#[test]
fn both_changes_are_kept_in_the_users_format() {
    let sandbox = edited();
    assert_merges(&sandbox, ".");
    sandbox.assert_clean();
}

#[test]
fn the_result_needs_no_history() {
    let sandbox = edited();
    sandbox.git("clone -q --no-local --depth 1 . ../shallow");
    assert_merges(&sandbox, "../shallow");

    sandbox.git("checkout-index --all --prefix=../unzipped/");
    assert_merges(&sandbox, "../unzipped");
    assert!(!sandbox.exists("../unzipped/.git"));

    sandbox.git("checkout -q --orphan squashed");
    sandbox.commit_all();
    assert_merges(&sandbox, ".");
}

#[test]
fn a_checkout_with_windows_line_endings_is_no_edit() {
    let sandbox = Sandbox::init("--cloud aws");
    sandbox.git("clone -q -c core.autocrlf=true . ../windows");
    let run = |line: &str| sandbox.run(&format!("-C ../windows {line}")).success();
    run("status --check").never_says("Edited");
    run("regenerate").says("Nothing to do");
    run("regenerate --set repo.branch=next");
    sandbox.assert_holds("../windows/argocd/root.yaml", "targetRevision: next\r\n");
    assert_eq!(sandbox.git("-C ../windows status --porcelain"), "");
}

#[test]
fn cr_line_endings_are_no_edit_and_hide_no_markers() {
    let (sandbox, root) = (Sandbox::init(""), "argocd/root.yaml");
    sandbox.write(root, sandbox.read(root).replace('\n', "\r"));
    sandbox.commit_all();
    sandbox.run("status --check").success().never_says("Edited");
    sandbox.run("regenerate --set repo.branch=next").success();
    sandbox.edit(root, "targetRevision: next\r", "targetRevision: mine\r");
    sandbox.run("regenerate --set repo.branch=other --conflicts markers").exits(3);
    sandbox.commit_all();
    sandbox.run_idle("regenerate", 3).says("still has conflict markers");
}

#[test]
fn a_file_saved_as_utf_16_is_merged_and_that_is_said() {
    let sandbox = rendering(&[("a.yaml", "a: 1\nb: 1\n")]);
    sandbox.write("a.yaml", utf16("a: é\nb: 1\n"));
    render_next(&sandbox, &[("a.yaml", "a: 1\nb: 2\n")]);
    sandbox.commit_all();
    sandbox.run("regenerate").success().says("a.yaml was UTF-16");
    assert_eq!(sandbox.read("a.yaml"), "a: é\nb: 2\n");
}

#[test]
fn a_raised_pin_wins_over_a_lower_one_in_the_render() {
    let (sandbox, chart) = (Sandbox::init("--crossplane-version 2.0.0"), "crossplane/Chart.yaml");
    sandbox.edit(chart, "2.0.0", "2.0.5");
    sandbox.run("regenerate --set versions.crossplane=2.0.3").success();
    sandbox.assert_holds(chart, "version: 2.0.5");
}

#[test]
fn a_replacement_across_the_whole_repository_is_never_reverted() {
    let sandbox = Sandbox::init("--cloud aws");
    for (path, content) in sandbox.files() {
        let text = String::from_utf8(content).unwrap();
        sandbox.write(&path, text.replace("maxDuration: 1m", "maxDuration: 7m"));
    }
    sandbox.commit_all();
    let count = || sandbox.git("grep -l 'maxDuration: 7m' -- argocd");
    let edited = count();

    sandbox.run_idle("regenerate --set repo.branch=next", 3).says("its base was altered");
    sandbox.run("regenerate").success();
    assert_eq!(count(), edited);
    sandbox.run("regenerate --set repo.branch=next").success();
    assert_eq!(count(), edited);
    sandbox.assert_holds("argocd/root.yaml", "targetRevision: next");
}

#[test]
fn a_respelled_number_or_a_tag_is_an_edit() {
    for (base, mine) in [
        ("a: 1.1", "a: 1.10"),
        ("a: [0755]", "a: [493]"),
        ("a: x", "a: !secret x"),
        ("a:\n  b: x", "a: !set # why\n  b: x"),
    ] {
        let [base, mine] = [base, mine].map(|it| format!("{it}\nz: 1\n"));
        for new in ["a: 7\nz: 1\n", "z: 1\n"] {
            diverged("a.yaml", [&base, &mine, new]).run_idle("regenerate", 3).says("a.yaml at a");
        }
        let sandbox = diverged("a.yaml", [&base, &mine, &base.replace("z: 1", "z: 2")]);
        sandbox.run("regenerate").success();
        assert_eq!(sandbox.read("a.yaml"), mine.replace("z: 1", "z: 2"));
    }
}
