//! Files that are added, deleted, dropped or moved.

use super::*;

const APP: &str =
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: a\nv: 1\n";

fn undecided(base: &[(&str, &str)], user: &[(&str, &str)], rendered: &[(&str, &str)]) -> Outcome {
    Outcome::of(&tree(base), &tree(user), &tree(rendered), Decision::Undecided)
}

fn notes(outcome: &Outcome) -> Vec<String> {
    outcome.merged.notes.iter().map(Note::to_string).collect()
}

#[test]
fn a_deleted_file_stays_deleted_and_is_reported_if_the_render_changes_it() {
    let outcome = undecided(&[("a", "1"), ("b", "1")], &[], &[("a", "2"), ("b", "1")]);
    assert!(outcome.merged.changes.is_empty());
    assert_eq!(notes(&outcome), ["a stays deleted, though the new render changes it"]);
}

#[test]
fn a_moved_file_gets_the_change_and_a_moved_folder_the_new_files() {
    let changed = APP.replace("v: 1", "v: 2");
    let rendered = [("x/a.yaml", changed.as_str()), ("x/new.yaml", "n: 1\n")];
    let outcome = undecided(&[("x/a.yaml", APP)], &[("y/mine.yml", APP)], &rendered);
    assert_eq!(outcome.files, tree(&[("y/mine.yml", &changed), ("y/new.yaml", "n: 1\n")]));
    assert_eq!(
        notes(&outcome)[0],
        "the change to x/a.yaml went to y/mine.yml, following your move"
    );
}

#[test]
fn an_edit_moves_along_with_the_render() {
    let (edited, changed) = (format!("{APP}u: 1\n"), APP.replace("v: 1", "v: 2"));
    let outcome = undecided(&[("a.yaml", APP)], &[("a.yaml", &edited)], &[("b/c.yaml", &changed)]);
    assert_eq!(outcome.files, tree(&[("b/c.yaml", &format!("{changed}u: 1\n"))]));
    assert_eq!(notes(&outcome), ["a.yaml moved to b/c.yaml, with your edits"]);
    assert!(undecided(&[("a.yaml", APP)], &[], &[("b/c.yaml", APP)]).files.is_empty());
}

#[test]
fn an_edit_does_not_move_to_another_environment() {
    let outcome = undecided(
        &[("values-dev.yaml", "a: 1\n")],
        &[("values-dev.yaml", "a: 2\n")],
        &[("values-prod.yaml", "a: 1\n")],
    );
    assert_eq!(outcome.reasons(), [Reason::EditedButDropped]);
    assert_eq!(outcome.text("values-prod.yaml"), "a: 1\n");
}

#[test]
fn a_dropped_folder_goes_but_for_edited_and_own_files() {
    let base = tree(&[("d/edited", "1\n"), ("d/same", "1\n")]);
    let user = tree(&[("d/edited", "2\n"), ("d/own", "x\n"), ("d/same", "1\r\n")]);
    let after = |decision| Outcome::of(&base, &user, &Tree::new(), decision);
    assert_eq!(after(Decision::Undecided).reasons(), [Reason::EditedButDropped]);
    assert_eq!(after(Decision::Mine).paths(), ["d/edited", "d/own"]);
    assert_eq!(after(Decision::New).paths(), ["d/own"]);

    let marked = after(Decision::Markers);
    assert_eq!(marked.text("d/edited"), "<<<<<<< mine\n2\n=======\n>>>>>>> new\n");
    let again = Outcome::of(&Tree::new(), &marked.files, &Tree::new(), Decision::Mine);
    assert_eq!(again.reasons(), [Reason::HasMarkers]);
}

#[test]
fn an_own_file_at_a_new_path_is_merged_or_a_conflict() {
    let outcome = undecided(
        &[],
        &[(".gitignore", "u\nboth\n"), ("README.md", "# Mine\n\nText\n"), ("v.yaml", "u: 1\n")],
        &[(".gitignore", "both\nr\n"), ("README.md", "# New\n\nWords\n"), ("v.yaml", "r: 1\n")],
    );
    assert_eq!(outcome.reasons(), [Reason::BothAdded]);
    assert_eq!(outcome.text("README.md"), "# Mine\n\nText\n");
    assert_eq!(outcome.text(".gitignore"), "r\nu\nboth\n");
    assert_eq!(outcome.text("v.yaml"), "r: 1\nu: 1\n");
}

#[test]
fn an_own_file_where_a_folder_has_to_go_is_in_the_way() {
    let outcome = undecided(&[], &[("a", "1"), ("b/c", "1")], &[("a/x", "2"), ("b", "2")]);
    assert_eq!(outcome.reasons(), [Reason::InTheWay; 2]);
    assert!(outcome.merged.changes.is_empty());
}

#[test]
fn without_a_trusted_base_every_difference_is_a_conflict() {
    let user = tree(&[("a.yaml", "a: 2\nu: 1\n"), ("b.md", "x\nsame\n"), ("same", "1\n")]);
    let rendered = tree(&[
        ("a.yaml", "a: 1\nr: 1\n"),
        ("b.md", "y\nsame\n"),
        ("gone", "1\n"),
        ("same", "1\n"),
    ]);
    let paths = ["a.yaml", "b.md", "gone", "same"];
    // A search and replace made the base equal to the user's files.
    let after = |decision| Outcome::distrusting(&paths, [&user, &user, &rendered], decision);
    assert_eq!(after(Decision::Undecided).reasons(), [Reason::UnknownBase; 4]);
    assert_eq!(after(Decision::Mine).files, user);
    assert_eq!(after(Decision::New).paths(), ["a.yaml", "b.md", "same"]);
    assert_eq!(after(Decision::New).text("a.yaml"), "a: 1\nr: 1\n");
}

#[test]
fn utf_16_is_merged_and_binary_content_is_a_conflict() {
    let utf_16: Vec<u8> =
        "\u{feff}a: 1\r\nu: 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let user =
        Tree::from([("a.yaml".to_owned(), utf_16.into()), ("b".to_owned(), [0xff, 0].into())]);
    let [base, rendered] = ["a: 1\n", "a: 2\n"].map(|text| tree(&[("a.yaml", text), ("b", text)]));
    let outcome = Outcome::of(&base, &user, &rendered, Decision::Markers);
    assert_eq!(outcome.text("a.yaml"), "a: 2\r\nu: 1\r\n");
    assert_eq!(notes(&outcome), ["a.yaml was UTF-16, and is now UTF-8"]);
    assert_eq!((outcome.reasons(), &outcome.files["b"]), (vec![Reason::BothChanged], &user["b"]));
}
