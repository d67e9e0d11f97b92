//! Runs `tests/tables/guard.yaml`, in memory and without Git.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::repo::Snapshot;

type Texts = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Table {
    url: String,
    files: Texts,
    cases: BTreeMap<String, Case>,
}

/// A change, made in the order of these fields, and what has to be found in it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// Files that are otherwise before the change already.
    given: Texts,
    write: Texts,
    /// By path, each old text with the new one.
    edit: BTreeMap<String, Texts>,
    delete: Vec<String>,

    /// How each hazard begins. By default there must be none.
    hazards: Vec<String>,
    warnings: Option<Vec<String>>,
    /// Each with its file and its leftover.
    leaving: Option<Vec<String>>,
    /// The files that Crossplane 2 refuses.
    blockers: Option<Vec<String>>,
}

#[test]
fn each_change_has_its_hazards() {
    let table: Table = crate::yaml::read_built_in(include_str!("../../../tests/tables/guard.yaml"));
    let origin = &Origin { urls: vec![table.url], prefix: String::new() };
    for (name, case) in table.cases {
        let before: Texts = table.files.clone().into_iter().chain(case.given).collect();
        let mut after: Texts = before.clone().into_iter().chain(case.write).collect();
        for (path, replacements) in case.edit {
            for (old, new) in replacements {
                assert!(after[&path].contains(&old), "{name}: {path} lacks {old}");
                after.insert(path.clone(), after[&path].replace(&old, &new));
            }
        }
        case.delete.iter().for_each(|path| drop(after.remove(path).expect(path)));
        let snapshots = [before, after].map(|texts| Snapshot {
            files: texts.into_iter().map(|(path, text)| (path, text.as_bytes().into())).collect(),
            ..Snapshot::default()
        });
        let [before, after] = snapshots.each_ref().map(|snapshot| RepoState { snapshot, origin });
        let found = assess(before, after, Repository::new(None, Some("main"), "main")).unwrap();

        let hazards = Vec::from_iter(found.hazards.iter().map(Hazard::to_string));
        let all_match = hazards.iter().zip(&case.hazards).all(|(it, start)| it.starts_with(start));
        assert!(all_match && hazards.len() == case.hazards.len(), "{name}: {hazards:#?}");
        let describe = |it: &Leaving| format!("{} in {}: {:?}", it.object, it.file, it.leftover);
        let blockers = crossplane_2_blockers(&after.snapshot.files).into_iter().map(|it| it.file);
        for (expected, actual) in [
            (case.warnings, found.warnings),
            (case.leaving, found.leaving.iter().map(describe).collect()),
            (case.blockers, blockers.collect()),
        ] {
            assert!(expected.is_none_or(|it| it == actual), "{name}: {actual:#?}");
        }
    }
}
