//! One file that both sides changed. Each case is the base, the user's text and the new render.

use super::*;

#[track_caller]
fn merges_as(path: &str, texts: [&str; 3], expected: &str) {
    let outcome = Outcome::of_file(path, texts, Decision::Undecided);
    assert_eq!(outcome.merged.conflicts, []);
    assert_eq!(outcome.text(path), expected);
}

#[track_caller]
fn merges(texts: [&str; 3], expected: &str) {
    merges_as("a.yaml", texts, expected);
}

#[track_caller]
fn conflicts(texts: [&str; 3], key: &str, reason: Reason) {
    let outcome = Outcome::of_file("a.yaml", texts, Decision::Undecided);
    let found: Vec<_> = outcome.asked.iter().map(|it| (it.key.as_deref(), it.reason)).collect();
    assert_eq!(found, [(Some(key), reason)]);
}

#[test]
fn edits_to_far_and_to_neighbouring_lines_are_both_kept() {
    let base = "a: 1\nb: 1\nc: 1\n";
    merges([base, "a: 2\nb: 1\nc: 1\n", "a: 1\nb: 1\nc: 3\n"], "a: 2\nb: 1\nc: 3\n");
    let next = [base, "a: 2\nb: 1\nc: 1\n", "a: 1\nb: 3\nc: 1\n"];
    merges(next, "a: 2\nb: 3\nc: 1\n");
    merges_as("README.md", next, "a: 2\nb: 3\nc: 1\n");
}

#[test]
fn keys_added_at_one_place_are_both_kept_with_their_comments() {
    merges(
        ["m:\n  a: 1\n", "m:\n  a: 1\n  # mine\n  u: 1\n", "m:\n  a: 1\n  # why\n  r: 1 # so\n"],
        "m:\n  a: 1\n  # why\n  r: 1 # so\n  # mine\n  u: 1\n",
    );
}

#[test]
fn a_key_added_in_two_places_is_there_once_or_a_conflict() {
    let (base, user) = ("a: 1\nb: 1\nc: 1\n", "k: 1\na: 1\nb: 1\nc: 1\n");
    merges([base, user, "a: 1\nb: 1\nc: 1\nk: 1\n"], user);
    conflicts([base, user, "a: 1\nb: 1\nc: 1\nk: 2\n"], "k", Reason::BothAdded);
}

#[test]
fn a_pin_that_the_render_leaves_stays_raised() {
    merges(["v: 1.3.0\na: 1\n", "v: 1.5.0\na: 1\n", "v: 1.3.0\na: 2\n"], "v: 1.5.0\na: 2\n");
}

#[test]
fn changes_arrive_in_the_users_format() {
    let (base, rendered) =
        ("m:\n  a: x\n  l:\n    - p\n", "m:\n  a: z\n  l:\n    - p\n    - q\nn1:\n  o:\n    - r\n");
    merges(
        [base, "m:\n    a: 'x'\n    l:\n    - p\n", rendered],
        "m:\n    a: 'z'\n    l:\n    - p\n    - q\nn1:\n    o:\n    - r\n",
    );
    merges([base, "m: {l: [p], a: x}\n", rendered], "m: {l: [p, q], a: z}\nn1:\n  o:\n    - r\n");
}

#[test]
fn a_clean_line_merge_that_means_something_else_is_not_taken() {
    merges(
        ["s:\n  a: 1\nz: 1\n", "s:\n  a: 1\nu:\n  b: 1\nz: 1\n", "s:\n  a: 1\n  r: 1\nz: 1\n"],
        "s:\n  a: 1\n  r: 1\nu:\n  b: 1\nz: 1\n",
    );
    merges(["- a\n- b\n", "- k\n- a\n- b\n", "- a\n- b\n- k\n"], "- k\n- a\n- b\n");
}

#[test]
fn line_endings_and_a_byte_order_mark_are_kept() {
    let (base, rendered) = ("a: 1\nb: 1\n", "a: 1\nb: 2\nc: 3\n");
    merges([base, "\u{feff}a: 1\r\nb: 1\r\n", rendered], "\u{feff}a: 1\r\nb: 2\r\nc: 3\r\n");
    merges([base, "a: 5\r\nb: 1", rendered], "a: 5\r\nb: 2\r\nc: 3");
    merges(["a: 1\r\n", "a: 1\r\n", "a: 2\n"], "a: 2\r\n");
    assert!(same_content(b"\xef\xbb\xbfa\r\nb\r\n", b"a\nb\n"));
    assert!(!same_content(b"a\nb \n", b"a\nb\n"));
}

#[test]
fn list_items_added_by_both_are_both_kept_and_the_users_come_last() {
    merges(["o: [A=1]\n", "o: [A=1, U=1]\n", "o: [A=2, R=1]\n"], "o: [A=2, R=1, U=1]\n");
    merges(
        ["- path: a\n", "- path: a\n- path: u\n", "- path: a\n- path: r\n"],
        "- path: a\n- path: r\n- path: u\n",
    );
    merges(
        ["a: [--v]\n", "a: [--v, --u, 1]\n", "a: [--v, --r, 1]\n"],
        "a: [--v, --r, 1, --u, 1]\n",
    );
}

#[test]
fn list_items_are_followed_through_reordering_and_renaming() {
    let base = "- {name: a, v: 1, w: 1}\n- {name: b, v: 1, w: 2}\n";
    let rendered = "- {name: a, v: 2, w: 1}\n- {name: b, v: 1, w: 2}\n";
    let swapped = "- {name: b, v: 1, w: 2}\n- {name: a, v: 1, w: 1}\n";
    let both = "- {name: b, v: 1, w: 2}\n- {name: a, v: 2, w: 1}\n";
    merges([base, swapped, rendered], both);
    merges([base, rendered, swapped], both);
    merges(
        [base, &base.replace("name: a", "name: z"), rendered],
        &rendered.replace("name: a", "name: z"),
    );
}

#[test]
fn renovate_rules_merge_around_comments() {
    let rules = |rules: &str| format!("{{\n  \"packageRules\": [\n{rules}\n  ]\n}}\n");
    let first = r#"    {"description": "a"}"#;
    let mine = "    // ours\n    {\"description\": \"u\"} // really";
    let new = "    {\n      \"description\": \"r\",\n      \"matchManagers\": [\"helm\"]\n    }";
    merges_as(
        "renovate.json",
        [&rules(first), &rules(&format!("{first},\n{mine}")), &rules(&format!("{first},\n{new}"))],
        &rules(&format!("{first},\n{new},\n{mine}")),
    );
}

#[test]
fn comments_of_both_sides_survive() {
    merges(["a: 1\n", "a: 1 # mine\n", "a: 2\n"], "a: 2 # mine\n");
    merges(["a: 1\nb: 1\n", "a: 1\nb: 1 # mine\n", "a: 1\n"], "a: 1\n# mine\n");
    merges(
        [
            "# one\nm:\n  # old\n  a: 1\n",
            "# one\nm:\n    # old\n    a: 5\n",
            "# two\nm:\n  # new\n  a: 1\n",
        ],
        "# two\nm:\n    # new\n    a: 5\n",
    );
}

#[test]
fn block_scalars_merge_by_line_and_yaml_in_them_by_key() {
    merges(
        ["s: |\n  if a\n  then b\n", "s: |\n    if u\n    then b\n", "s: |\n  if a\n  then r\n"],
        "s: |\n    if u\n    then r\n",
    );
    merges(
        ["s: |\n  - a\n", "s: |\n  - a\n  - u\n", "s: |\n  - a\n  - r\n"],
        "s: |\n  - a\n  - r\n  - u\n",
    );
    merges(["s: >\n  a\n  b\n", "s: >\n  u\n  b\n", "s: >\n  a\n  r\n"], "s: >\n  u\n  r\n");
    let clash = ["s: |\n  a\n  b\n", "s: |\n  a\n  u\n", "s: |\n  a\n  r\n"];
    conflicts(clash, "s (line 2)", Reason::BothChanged);
    conflicts(["s: |\n  - a\n", "s: |\n  # - a\n", "s: |\n  - r\n"], "s", Reason::BothChanged);
    let with_crs = ["s: |\n  a\n  b\n", "s: \"a\\r\\nb\\r\\n\"\n", "s: |\n  a\n  r\n"];
    conflicts(with_crs, "s", Reason::BothChanged);
}

#[test]
fn documents_match_by_kind_and_name() {
    let object = |name: &str, value| format!("kind: K\nmetadata: {{name: {name}}}\nv: {value}\n");
    let file = |objects: &[(&str, u8)]| {
        objects.iter().map(|(name, value)| object(name, *value)).collect::<Vec<_>>().join("---\n")
    };
    let base = file(&[("a", 1), ("b", 1)]);
    merges(
        [&base, &file(&[("c", 1), ("b", 5), ("a", 1)]), &file(&[("b", 1), ("c", 1), ("d", 1)])],
        &file(&[("c", 1), ("d", 1), ("b", 5)]),
    );
    let clash = [&base, &file(&[("a", 1), ("b", 2)]), &file(&[("a", 1), ("b", 3)])];
    conflicts(clash.map(String::as_str), "K b: v", Reason::BothChanged);
}

#[test]
fn rules_added_at_the_end_are_both_kept_but_prose_conflicts() {
    let texts = ["a\n", "a\nu\n", "a\nr\n"];
    merges_as(".gitignore", texts, "a\nr\nu\n");
    let prose = Outcome::of_file("README.md", texts, Decision::Undecided);
    assert_eq!(prose.reasons(), [Reason::BothAdded]);
}

#[test]
fn helm_templates_merge_by_line() {
    merges(
        ["a: {{ .a }}\nb: 1\n", "a: {{ .u }}\nb: 1\n", "a: {{ .a }}\nb: {{ .r }}\n"],
        "a: {{ .u }}\nb: {{ .r }}\n",
    );
}

#[test]
fn a_file_of_comments_takes_the_users_values_and_the_renders_words() {
    merges(["# one\n", "# one\nu: 1\n", "# two\n"], "# two\nu: 1\n");
    merges(["# one\n", "# one\nu: 1\n", "# two\nr: 1\n"], "# two\nr: 1\nu: 1\n");
    merges(["# one\nr: 1\n", "# one\nr: 1\nu: 1\n", "# two\n"], "# two\nu: 1\n");
    merges(["# one\n{}\n", "# one\nu: 1\n", "# two\nr: 1\n"], "# two\nr: 1\nu: 1\n");
}

#[test]
fn disagreements_are_conflicts() {
    conflicts(["o: [P=1]\n", "o: [P=2]\n", "o: [P=3]\n"], "o[P]", Reason::BothChanged);
    conflicts(["o: [a]\n", "o: [b]\n", "o: [c]\n"], "o[0]", Reason::BothChanged);
    conflicts(["a: 1\nb: 1\n", "a: 1\n", "a: 1\nb: 2\n"], "b", Reason::DeletedButChanged);
    let kept = "a: 1\nb: {c: 1, u: 1}\n";
    conflicts(["a: 1\nb: {c: 1}\n", kept, "a: 1\n"], "b", Reason::EditedButDropped);
}

#[test]
fn each_decision_settles_the_conflict_and_keeps_the_clean_changes() {
    let texts = [
        "m:\n  a: 1\n  b: 1\n  c: 1\n",
        "m:\n  a: 2\n  b: 2\n  c: 1\n",
        "m:\n  a: 1\n  b: 3\n  c: 3\n",
    ];
    let marked = "<<<<<<< mine\n  b: 2\n=======\n  b: 3\n>>>>>>> new\n";
    for (decision, middle, left) in [
        (Decision::Mine, "  b: 2\n", 0),
        (Decision::New, "  b: 3\n", 0),
        (Decision::Markers, marked, 1),
    ] {
        let outcome = Outcome::of_file("a.yaml", texts, decision);
        assert_eq!(outcome.text("a.yaml"), format!("m:\n  a: 2\n{middle}  c: 3\n"));
        assert_eq!(outcome.merged.conflicts.len(), left);
        let shown = serde_json::json!([{
            "file": "a.yaml", "key": "m.b", "reason": "both-changed", "base": "1", "mine": "2", "new": "3"
        }]);
        assert_eq!(serde_json::json!(outcome.asked), shown);
    }
}

#[test]
fn a_change_to_an_anchor_needs_a_decision() {
    let texts = ["a: {k: 1}\nb: {k: 1}\n", "a: &x {k: 1}\nb: *x\n", "a: {k: 2}\nb: {k: 1}\n"];
    conflicts(texts, "a.k", Reason::NeedsRewrite);
    let outcome = Outcome::of_file("a.yaml", texts, Decision::New);
    assert_eq!(outcome.text("a.yaml"), "a: &x {k: 2}\nb:\n  k: 1\n");
}

#[test]
fn a_forced_change_keeps_the_users_comments() {
    let base = "a: {k: 1}\nb: {k: 1}\n";
    let merged = "# top\na: &x {k: 1} # why\nb:\n  <<: *x\n  u: 1 # mine\n";
    let in_a_key = "a: {k: &x 1} # why\nb: {k: 1}\n*x : u\n";
    for (user, rendered, expected) in [
        (
            merged,
            "a: {k: 2}\nb: {k: 1}\n",
            "# top\na: &x {k: 2} # why\n# mine\nb:\n  u: 1\n  k: 1\n",
        ),
        (merged, "a: {k: 1}\nb: {}\n", "# top\na: &x {k: 1} # why\n# mine\nb:\n  u: 1\n"),
        (in_a_key, "a: {k: 2}\nb: {k: 1}\n", "# why\na:\n  k: 2\nb:\n  k: 1\n\"1\": u\n"),
    ] {
        let outcome = Outcome::of_file("a.yaml", [base, user, rendered], Decision::New);
        assert_eq!(outcome.text("a.yaml"), expected);
    }
}

#[test]
fn no_decision_waves_markers_or_broken_yaml_through() {
    let marked = "<<<<<<< HEAD\na: 2\n=======\na: 3\n>>>>>>> topic\n";
    for (texts, reason) in [
        (["a: 3\n", marked, "a: 3\n"], Reason::HasMarkers),
        (["a: 1\n", "a: [1\n", "a: 2\n"], Reason::Invalid),
        (["a: 1\n", "a: 1\nb: 1\nb: 2\n", "a: 2\n"], Reason::Invalid),
    ] {
        let outcome = Outcome::of_file("a.yaml", texts, Decision::New);
        assert_eq!((outcome.reasons(), outcome.text("a.yaml")), (vec![reason], texts[1]));
    }
}

#[test]
fn conflicts_show_no_secret() {
    let secret = |value: &str| format!("kind: Secret\nstringData:\n  password: {value}\n");
    let url = |host: &str| format!("url: https://me:hunter2@{host}/x\n");
    let file = |value: &str| secret(value).replace("password", "metadata.xml");
    let values = ["a", "hunter2", "c"];
    for texts in [values.map(secret), values.map(file), ["a", "b", "c"].map(url)] {
        let outcome =
            Outcome::of_file("a.yaml", texts.each_ref().map(String::as_str), Decision::Mine);
        assert_eq!(outcome.asked.len(), 1);
        assert!(!format!("{:?}", outcome.asked).contains("hunter2"));
    }
}

#[test]
fn a_key_that_a_merge_key_brings_is_overridden() {
    merges(
        ["a: {k: 1}\nb: {k: 1}\n", "a: &x {k: 1}\nb:\n  <<: *x\n", "a: {k: 1}\nb: {k: 2}\n"],
        "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n",
    );
}

#[test]
fn an_edited_list_value_is_not_taken_for_a_new_one() {
    let list =
        |url: &str, more: &str| format!("- https://example.com/argo-cd/{url}/install.yaml\n{more}");
    let texts = [list("v3", ""), list("v3/ha", "- own.yaml\n"), list("v4", "")];
    conflicts(texts.each_ref().map(String::as_str), "[0]", Reason::BothChanged);
    let finalizers = ["f: [a.io]\n", "f: []\n", "f: [a.io/background]\n"];
    conflicts(finalizers, "f[0]", Reason::DeletedButChanged);
    merges(["[x-a.yaml]\n", "[x-a.yaml, x-b.yaml]\n", "[x-b.yaml]\n"], "[x-b.yaml]\n");
}

#[test]
fn a_new_comment_stays_out_of_a_file_that_the_user_made_json() {
    merges(["a: 1\n", "{\"a\": 1} // mine\n", "# why\na: 2\n"], "{\"a\": 2} // mine\n");
}
