use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value as Data;

use super::*;
use crate::yaml::{read_built_in, samples};

fn route(path: &str) -> Route {
    let step = |part: &str| part.parse().map_or_else(|_| Step::Key(part.to_owned()), Step::Index);
    Route(path.split('.').map(step).collect())
}

/// A value to `set` or to `push` at a dotted route. With neither, what is there is removed.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    before: String,
    #[serde(default)]
    document: u16,
    at: String,
    set: Option<String>,
    push: Option<String>,
    after: String,
}

#[test]
fn each_case_of_the_table_gives_its_text() {
    let table = include_str!("../../../tests/tables/edits.yaml");
    for (name, cases) in read_built_in::<BTreeMap<String, Vec<Case>>>(table) {
        for case in cases {
            let (text, document, at) = (&case.before, case.document.into(), &route(&case.at));
            let edited = match (case.set, case.push) {
                (Some(value), _) => set(text, document, at, &value),
                (_, Some(item)) => push(text, document, at, &item),
                _ => remove(text, document, at),
            };
            assert_eq!(edited, Ok(case.after), "{name}: {text:?}");
        }
    }
}

#[test]
fn what_cannot_be_done_is_refused() {
    let at = route("a.b");
    assert_eq!(set("a: text\n", 0, &at, "1"), Err(EditError::Missing(route("a"))));
    assert_eq!(remove("a: {}\n", 0, &at), Err(EditError::Missing(at.clone())));
    assert_eq!(set("a: &x {b: 1}\nc: *x\n", 0, &at, "2"), Err(EditError::NeedsRewrite(at.clone())));
    assert_eq!(set("a: 1\na: 2\n", 0, &at, "2"), Err(EditError::RepeatedKey("a".to_owned())));
    assert!(matches!(set("a: {}\n", 0, &at, "[1"), Err(EditError::Syntax(_))));
}

const VALUES: [&str; 7] = [
    "1.10",
    "a, b",
    "",
    "[x, {y1: z}]",
    "# why\nk:\n  - l: 1 # so\n    m: []",
    "- - é",
    "|\n  a\n\n   b",
];

/// One random edit to `text`, and the data that it should give.
fn random_edit(text: &str, data: &Data, random: &mut Rng) -> (Result<String, EditError>, Data) {
    let route = random.choice(samples::routes(data, &Route::default())).unwrap_or_default();
    let yaml = random.choice(VALUES).unwrap();
    let value = samples::read(&format!("{yaml}\n")).pop().unwrap_or_default();
    let token = |step: &Step| match step {
        Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        Step::Index(index) => format!("/{index}"),
    };
    let mut after = data.clone();
    let steps = if random.u8(..3) == 0 { route.0.len().saturating_sub(1) } else { route.0.len() };
    let pointer: String = route.0[..steps].iter().map(token).collect();
    let result = match (after.pointer_mut(&pointer).unwrap(), route.0.get(steps)) {
        (Data::Object(map), Some(Step::Key(key))) => {
            map.remove(key);
            remove(text, 0, &route)
        }
        (Data::Array(items), Some(Step::Index(index))) => {
            items.remove(*index);
            remove(text, 0, &route)
        }
        (Data::Array(items), _) if random.bool() => {
            items.push(value);
            push(text, 0, &route, yaml)
        }
        (Data::Object(map), _) if route.0.is_empty() || random.bool() => {
            map.insert("added".to_owned(), value);
            set(text, 0, &route.key("added"), yaml)
        }
        (old, _) => {
            *old = value;
            set(text, 0, &route, yaml)
        }
    };
    (result, after)
}

#[test]
fn random_edits_to_any_format_succeed_and_give_the_intended_data() {
    samples::for_seeds(150, |random| {
        let mut data = samples::manifest(random);
        let mut text = samples::handwritten(&data, random);
        for _ in 0..4 {
            let (result, after) = random_edit(&text, &data, random);
            let edited = result.unwrap_or_else(|error| panic!("{error}:\n{text}\nwanted {after}"));
            assert_eq!(samples::read(&edited), std::slice::from_ref(&after), "{text}\n{edited}");
            (text, data) = (edited, after);
        }
    });
}

#[test]
fn edits_to_garbled_text_are_right_or_refused() {
    samples::for_seeds(400, |random| {
        let manifest = samples::manifest(random);
        let bytes = samples::garbled(&samples::handwritten(&manifest, random), random);
        let text = String::from_utf8_lossy(&bytes);
        // A text of comments alone is edited as an empty map.
        let first = |it: Source| it.data().into_iter().next().unwrap_or(serde_json::json!({}));
        let data = Source::read(normalize(&text)).ok().map(first);
        if let (Ok(edited), after) = random_edit(&text, &data.unwrap_or(manifest), random) {
            assert_eq!(samples::read(&edited)[0], after, "{text:?}\n{edited:?}");
        }
    });
}
