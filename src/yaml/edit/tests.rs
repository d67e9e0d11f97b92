use fastrand::Rng;
use serde_json::Value as Data;

use super::*;
use crate::yaml::samples;

fn route(path: &str) -> Route {
    let step = |part: &str| part.parse().map_or_else(|_| Step::Key(part.to_owned()), Step::Index);
    Route(path.split('.').map(step).collect())
}

#[test]
fn setting_changes_nothing_else() {
    for (before, path, value, after) in [
        ("a: 1  # why\nb: 2\n", "a", "1.10", "a: 1.10  # why\nb: 2\n"),
        ("a: 'x'\nb: \"y\"\n", "a", "it's", "a: 'it''s'\nb: \"y\"\n"),
        ("dev: {} # d\nz: 1\n", "dev.protect", "true", "dev: # d\n  protect: true\nz: 1\n"),
        ("dev:\n# z\nz: 1\n", "dev.a.b", "[x, y]", "dev:\n  a:\n    b: [x, y]\n# z\nz: 1\n"),
        (
            "a:\n    b: 1\n\nz: 1\n",
            "a.c",
            "d:\n  - 1",
            "a:\n    b: 1\n    c:\n        d:\n            - 1\n\nz: 1\n",
        ),
        ("a:\n- x\n", "b", "# why\nc: # so\n  - 1", "a:\n- x\nb:\n  # why\n  c: # so\n  - 1\n"),
        ("a: {b: 1}\n", "a.c.d", "x, y", "a: {b: 1, c: {d: \"x, y\"}}\n"),
        ("a: {b: }\n", "a.c", "1", "a: {b: , c: 1 }\n"),
        ("a: |\n  x\n\nb: 1\n", "a", "z", "a: z\n\nb: 1\n"),
        ("a: 1 # c\n", "a", "|\n  x\n   y", "a: | # c\n  x\n   y\n"),
        ("a:\n- b: 1\n  c: 2\n", "a.0", "d: 3", "a:\n- d: 3\n"),
        ("\u{feff}a: 1\r\nb: 2", "c", "3", "\u{feff}a: 1\r\nb: 2\r\nc: 3"),
        ("a: 1\r\nb: 2\nc: 3\r\n", "d", "4", "a: 1\r\nb: 2\nc: 3\r\nd: 4\r\n"),
        ("{} # c\n", "a", "|\n  x", "# c\na: |\n  x\n"),
        ("// c\n{}\n", "a", "x", "// c\n{\n  \"a\": \"x\"\n}\n"),
        ("# nothing yet\n", "a.b", "1", "# nothing yet\na:\n  b: 1\n"),
        ("a: &x {b: 1}\nc: *x\n", "c.b", "2", "a: &x {b: 1}\nc:\n  b: 2\n"),
        ("a: &x {b: 1}\nc:\n  <<: *x\n", "c.b", "2", "a: &x {b: 1}\nc:\n  <<: *x\n  b: 2\n"),
        (
            "{\n\t\"a\": 1 // c\n}\n",
            "b.c",
            "x",
            "{\n\t\"a\": 1, // c\n\t\"b\": {\n\t\t\"c\": \"x\"\n\t}\n}\n",
        ),
    ] {
        assert_eq!(set(before, 0, &route(path), value).as_deref(), Ok(after));
    }
}

#[test]
fn only_the_named_document_changes() {
    let after = set("a: 1\n---\na: 1\n---\na: 1\n", 1, &route("b"), "2");
    assert_eq!(after.as_deref(), Ok("a: 1\n---\na: 1\nb: 2\n---\na: 1\n"));
}

#[test]
fn removing_takes_own_comments_and_leaves_the_neighbours() {
    for (before, path, after) in [
        ("a: 1\n# b\nb: 2 # b\n# c\nc: 3\n", "b", "a: 1\n# c\nc: 3\n"),
        ("[\n  1,\n  2\n,]\n", "1", "[\n  1,\n]\n"),
        ("# header\na: 1\nb: 2\n", "a", "# header\nb: 2\n"),
        ("a: 1\n\nb:\n  c: 1\n  # d: 2\n\ne: 3\n", "b", "a: 1\n\ne: 3\n"),
        ("a: # why\n  b: 1\nc: 2\n", "a.b", "a: {} # why\nc: 2\n"),
        ("a:\n- x\nc: 2\n", "a.0", "a: []\nc: 2\n"),
        ("- a: 1\n  b: 2\n", "0.a", "- b: 2\n"),
        ("a: [x, y, z]\n", "a.1", "a: [x, z]\n"),
        ("a: [ x, y ]\n", "a.1", "a: [ x ]\n"),
        ("{\n  \"a\": 1, // a\n  // b\n  \"b\": 2\n}\n", "b", "{\n  \"a\": 1 // a\n}\n"),
    ] {
        assert_eq!(remove(before, 0, &route(path)).as_deref(), Ok(after));
    }
}

#[test]
fn pushing_follows_the_list() {
    for (before, value, after) in [
        ("a: [x]\n", "z", "a: [x, z]\n"),
        ("a: []\n", "z", "a: [z]\n"),
        ("a: []\n", "b: 1\nc: 2", "a:\n  - b: 1\n    c: 2\n"),
        ("a:\n- x # c\nb: 1\n", "z", "a:\n- x # c\n- z\nb: 1\n"),
        ("a:\n- # c\n  x\n-\n", "z", "a:\n- # c\n  x\n-\n- z\n"),
        ("a:\n- - x\n", "z", "a:\n- - x\n- z\n"),
        ("a: [\n  x,\n]\n", "z", "a: [\n  x,\n  z,\n]\n"),
        ("b: 1\n", "z", "b: 1\na:\n  - z\n"),
    ] {
        assert_eq!(push(before, 0, &route("a"), value).as_deref(), Ok(after));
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
