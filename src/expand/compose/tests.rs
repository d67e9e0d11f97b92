//! Runs `tests/tables/compose.yaml`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};

use super::json::{Merge, group, items, text};
use super::{Composer, Library, Manifest, Outcome, field_path};
use crate::yaml::{self, Node};

/// The table explains a case's keys.
fn outcome_of(table: &Value, case: &Value) -> Outcome {
    let overlaid = |key: &str| {
        let mut object = table[key].clone();
        Merge::OVERRIDE.apply(&mut object, case.get(key).cloned().unwrap_or(json!({})));
        object
    };
    let step = |(key, given): (&String, &Value)| {
        let (mut step, field) = (table["steps"].get(key)?.clone(), "/input/inline/template");
        match step.pointer_mut(field) {
            Some(template) => *template = given.clone(),
            None => Merge::OVERRIDE.apply(&mut step["input"], given.clone()),
        }
        Some(step)
    };
    let mut composition = overlaid("composition");
    let steps: Value = case.as_object().unwrap().iter().filter_map(step).collect();
    if !items(&steps).is_empty() {
        composition["spec"]["pipeline"] = steps;
    }
    let mut objects = vec![composition, overlaid("definition")];
    objects.extend_from_slice(items(&case["others"]));
    let roots: Vec<Node> =
        objects.iter().flat_map(|it| yaml::parse(&it.to_string()).unwrap()).collect();
    let manifests = objects.iter().zip(&roots).enumerate().map(|(id, (object, root))| Manifest {
        id,
        group: group(object),
        kind: text(&object["kind"]),
        name: text(&object["metadata"]["name"]),
        namespace: None,
        root,
        path: "all.yaml",
        is_synced: true,
    });
    let library = Library::new(manifests, false);
    let composer = Composer::new(&library);
    match case["composite"].as_str() {
        Some("none") => composer.try_out(0),
        _ => composer.compose(overlaid("composite"), "all.yaml"),
    }
    .unwrap()
}

fn check(table: &Value, case: &Value) {
    let mut outcome = &outcome_of(table, case);
    while case["innermost"] == true
        && let Some(nested) = outcome.resources.first().and_then(|it| it.nested.as_ref())
    {
        outcome = nested;
    }
    let chosen = format!("{:?}", outcome.composition);
    assert!(chosen.contains(case["chosen"].as_str().unwrap_or("Ok(0)")), "{chosen}");

    let faults = Vec::from_iter(outcome.faults.iter().map(|it| {
        let line = it.place.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{:?} {}{line}: {}; {}", it.kind, it.place.route, it.message, it.help)
    }));
    assert_eq!(faults.len(), usize::from(case.get("fault").is_some()), "{faults:#?}");
    for part in items(&case["fault"]) {
        assert!(faults[0].contains(text(part)), "{}", faults[0]);
    }
    let unseen: Vec<Value> =
        outcome.unseen.iter().map(|it| format!("{:?}", it.reason).into()).collect();
    assert_eq!(unseen, items(&case["unseen"]));

    let Some(wanted) = case["gives"].as_object() else { return };
    let names = Vec::from_iter(outcome.resources.iter().map(|it| &it.name));
    assert_eq!(names, Vec::from_iter(wanted.keys()));
    for (resource, fields) in outcome.resources.iter().zip(wanted.values()) {
        for (path, value) in fields.as_object().unwrap() {
            let route = field_path::parse(path).unwrap();
            let found = field_path::get(&resource.manifest, &route).unwrap().cloned();
            let absent = if resource.may_gain(&route) { "may come" } else { "absent" };
            assert_eq!(&found.unwrap_or(absent.into()), value, "{path} of {}", resource.manifest);
        }
    }
}

#[test]
fn tables() {
    let table =
        yaml::parse(include_str!("../../../tests/tables/compose.yaml")).unwrap()[0].to_json();
    let fails = |case| catch_unwind(AssertUnwindSafe(|| check(&table, case))).is_err();
    let cases = table["cases"].as_object().unwrap();
    let failed = Vec::from_iter(cases.iter().filter(|(_, case)| fails(case)).map(|(name, _)| name));
    assert!(failed.is_empty(), "these cases fail: {failed:#?}");
}

#[test]
fn a_path_is_read_as_crossplane_reads_it() {
    let steps = |path| field_path::parse(path).map(|route| format!("{:?}", route.0));
    assert_eq!(
        steps("a[0].1['b.c']d").unwrap(),
        r#"[Key("a"), Index(0), Key("1"), Key("b.c"), Key("d")]"#
    );
    for invalid in ["", ".a", "a.", "a..b", "a.[0]", "a[", "a[]", "a]", "a[[0]]"] {
        assert!(steps(invalid).is_err(), "{invalid}");
    }
}
