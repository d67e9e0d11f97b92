//! Runs the tables in `tests/tables/merge/`, and the cases that YAML cannot express.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Data, json};

use super::*;

/// Three versions of some files, and what has to come of their merge.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Case {
    /// For files that are given as one text. By default it is `a.yaml`.
    path: Option<String>,
    base: Files,
    user: Files,
    /// By default, the base.
    rendered: Option<Files>,
    #[serde(default)]
    unknown_base: Vec<String>,
    /// For every conflict. By default they stay undecided.
    decision: Option<Decision>,

    /// By default, the user's files.
    merged: Option<Files>,
    moves: Option<BTreeMap<String, String>>,
    /// The conflicts that a decision is asked for, as their whole JSON.
    asked: Option<Data>,
    /// Those that are left, each with some fields of its JSON.
    #[serde(default)]
    conflicts: Vec<BTreeMap<String, Data>>,
    #[serde(default)]
    notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Files {
    One(String),
    ByPath(BTreeMap<String, String>),
}

impl Case {
    fn tree(&self, files: &Files) -> Tree {
        match files {
            Files::One(text) => tree([(self.path.as_deref().unwrap_or(PATH), text.as_str())]),
            Files::ByPath(texts) => tree(texts.iter().map(|(path, text)| (&**path, &**text))),
        }
    }

    fn check(&self, name: &str) {
        let sides = [&self.base, &self.user, self.rendered.as_ref().unwrap_or(&self.base)];
        let trees = sides.map(|files| self.tree(files));
        let decision = self.decision.unwrap_or(Decision::Undecided);
        let outcome = Outcome::of(trees.each_ref(), &self.unknown_base, decision);

        let expected = self.tree(self.merged.as_ref().unwrap_or(&self.user));
        assert_eq!(texts(&outcome.files), texts(&expected), "{name}");
        assert_eq!(outcome.notes(), self.notes, "{name}");
        let conflicts = &outcome.merged.conflicts;
        assert_eq!(conflicts.len(), self.conflicts.len(), "{name}: {conflicts:?}");
        for (found, fields) in conflicts.iter().map(|it| json!(it)).zip(&self.conflicts) {
            assert!(fields.iter().all(|(key, value)| found[key] == *value), "{name}: {found}");
        }
        if let Some(asked) = &self.asked {
            assert_eq!(json!(outcome.asked), *asked, "{name}");
        }
        if let Some(moves) = &self.moves {
            assert_eq!(*find_moves(&trees[0], &trees[1]), *moves, "{name}");
        }
    }
}

fn texts(files: &Tree) -> Vec<(&String, &str)> {
    files.iter().map(|(path, content)| (path, str::from_utf8(content).unwrap())).collect()
}

#[test]
fn each_case_of_the_tables_merges_as_it_says() {
    for table in [
        include_str!("../../../tests/tables/merge/texts.yaml"),
        include_str!("../../../tests/tables/merge/files.yaml"),
        include_str!("../../../tests/tables/merge/moves.yaml"),
    ] {
        for (name, cases) in crate::yaml::read_built_in::<BTreeMap<String, Vec<Case>>>(table) {
            (1..).zip(cases).for_each(|(number, case)| case.check(&format!("{name} ({number})")));
        }
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_are_no_content() {
    assert!(same_content(b"\xef\xbb\xbfa\r\nb\r\n", b"a\nb\n"));
    assert!(!same_content(b"a\nb \n", b"a\nb\n"));
}

#[test]
fn utf_16_is_merged_and_binary_content_is_a_conflict() {
    let utf_16 = "\u{feff}a: 1\r\nu: 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let user = Tree::from([(PATH.to_owned(), utf_16), ("b".to_owned(), [0xff, 0].into())]);
    let [base, rendered] = ["a: 1\n", "a: 2\n"].map(|text| tree([(PATH, text), ("b", text)]));
    let outcome = Outcome::of([&base, &user, &rendered], &[], Decision::Markers);
    assert_eq!(outcome.text(PATH), "a: 2\r\nu: 1\r\n");
    assert_eq!(outcome.notes(), ["a.yaml was UTF-16, and is now UTF-8"]);
    assert!(outcome.merged.conflicts.iter().map(|it| it.reason).eq([Reason::BothChanged]));
    assert_eq!(outcome.files["b"], user["b"]);
}
