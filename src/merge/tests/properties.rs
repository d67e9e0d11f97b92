//! Random edits on both sides. Set `PLANEWRIGHT_FUZZ_SECONDS` to run each test for that long.

use fastrand::Rng;
use serde_json::{Value as Data, json};

use super::*;
use crate::yaml::edit::normalize;
use crate::yaml::samples::{self, for_seeds, garbled, handwritten, manifest, read, rendered};
use crate::yaml::{Route, Step};

/// A change to the value at a route, which leaves a word found nowhere else, or removes it.
type Change = (Route, Option<String>);

fn changes(side: &str, base: &Data, random: &mut Rng) -> Vec<Change> {
    let names = ["name", "path", "description", "group", "kind"].map(|it| Step::Key(it.to_owned()));
    let mut routes = samples::routes(base, &Route::default());
    let first = routes.iter().find(|route| route.0.len() == 1).unwrap().clone();
    routes.retain(|route| !names.contains(route.0.last().unwrap()));
    random.shuffle(&mut routes);
    let mut changes: Vec<Change> = Vec::new();
    for (number, route) in routes.into_iter().take(random.usize(1..5)).enumerate() {
        // The first key stays, since an emptied file is another matter.
        let is_kept = random.u8(..4) > 0 || route == first;
        let change = (route, is_kept.then(|| format!("{side}{number}x")));
        if !changes.iter().any(|other| collide(other, &change)) {
            changes.push(change);
        }
    }
    changes
}

fn collide(a: &Change, b: &Change) -> bool {
    let covers = |a: &Change, b: &Change| a.1.is_none() && b.0.0.starts_with(&a.0.0);
    covers(a, b) || covers(b, a)
}

/// `data` after `changes`: a map, a list or a script gains a member, and any other value is replaced.
fn changed(data: &Data, route: &Route, changes: &[Change]) -> Option<Data> {
    let mut after = match data {
        Data::Object(map) => (map.iter())
            .filter_map(|(key, it)| Some((key.clone(), changed(it, &route.key(key), changes)?)))
            .collect(),
        Data::Array(items) => (items.iter().enumerate())
            .filter_map(|(at, item)| changed(item, &route.index(at), changes))
            .collect(),
        scalar => scalar.clone(),
    };
    for (_, word) in changes.iter().filter(|(at, _)| at == route) {
        let word = word.as_ref()?;
        match &mut after {
            Data::Object(map) => drop(map.insert(word.clone(), json!({"k": [word]}))),
            Data::Array(items) if data[0].is_object() => items.push(json!({"name": word})),
            Data::Array(items) => items.push(json!(word)),
            Data::String(script) if script.ends_with('\n') && word.starts_with('u') => {
                *script = format!("{word}\n{script}");
            }
            Data::String(script) if script.ends_with('\n') => *script += &format!("{word}\n"),
            other => *other = json!(word),
        }
    }
    Some(after)
}

fn sorted(data: &Data) -> Data {
    match data {
        Data::Object(map) => map.iter().map(|(key, it)| (key.clone(), sorted(it))).collect(),
        Data::Array(items) => {
            let mut items: Vec<Data> = items.iter().map(sorted).collect();
            items.iter_mut().for_each(Data::sort_all_objects);
            items.sort_by_key(Data::to_string);
            items.into()
        }
        scalar => scalar.clone(),
    }
}

/// The base, the user's text and the new render.
fn texts(base: &Data, user: &[Change], new: &[Change], random: &mut Rng) -> [String; 3] {
    let after = |changes| changed(base, &Route::default(), changes).unwrap();
    [rendered(base), handwritten(&after(user), random), rendered(&after(new))]
}

fn merged(texts: &[String; 3], decision: Decision) -> Outcome {
    Outcome::of_file(PATH, texts.each_ref().map(String::as_str), decision)
}

#[test]
fn edits_to_different_values_are_all_kept_and_so_is_every_comment() {
    for_seeds(200, |random| {
        let base = manifest(random);
        let (user, mut new) = (changes("user", &base, random), changes("new", &base, random));
        let routes = samples::routes(&base, &Route::default());
        let is_scalar = |at: &Route| !routes.iter().any(|it| it != at && it.0.starts_with(&at.0));
        let clash = |a: &Change, b: &Change| collide(a, b) || (a.0 == b.0 && is_scalar(&a.0));
        new.retain(|it| !user.iter().any(|other| clash(it, other)));
        let texts = texts(&base, &user, &new, random);
        let outcome = merged(&texts, Decision::Undecided);
        let (text, story) = (outcome.text(PATH), texts.join("\n=====\n"));
        assert_eq!(outcome.asked, [], "{story}");
        let both = changed(&base, &Route::default(), &[user, new].concat()).unwrap();
        assert_eq!(sorted(&read(text)[0]), sorted(&both), "{story}\n=====\n{text}");
        for note in texts[1].split_whitespace().filter(|word| word.starts_with("note")) {
            assert_eq!(text.matches(note).count(), 1, "{note} in {story}\n=====\n{text}");
        }
        assert_eq!(text.contains('\r'), texts[1].contains('\r'));
    });
}

/// One side of every marked conflict.
fn resolved(text: &str, dropped_from: &str, dropped_to: &str) -> String {
    let mut is_dropping = false;
    let mut keeps = |line: &&str| {
        is_dropping =
            (is_dropping || line.starts_with(dropped_from)) && !line.starts_with(dropped_to);
        !is_dropping && !["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it))
    };
    text.trim_start_matches('\u{feff}').split_inclusive('\n').filter(&mut keeps).collect()
}

#[test]
fn a_decision_keeps_its_whole_side_and_markers_have_both() {
    for_seeds(100, |random| {
        let base = manifest(random);
        let (user, new) = (changes("user", &base, random), changes("new", &base, random));
        let texts = texts(&base, &user, &new, random);
        let (marked, story) = (merged(&texts, Decision::Markers), texts.join("\n=====\n"));
        for (decision, changes, (from, to)) in [
            (Decision::Mine, user, ("=======", ">>>>>>>")),
            (Decision::New, new, ("<<<<<<<", "=======")),
        ] {
            let outcome = merged(&texts, decision);
            let text = outcome.text(PATH);
            for word in changes.iter().filter_map(|(_, word)| word.as_deref()) {
                assert!(text.contains(word), "{word} in {story}\n=====\n{text}");
            }
            assert_eq!(read(&resolved(marked.text(PATH), from, to)), read(text), "{story}");
            let again = merged(&[texts[2].clone(), text.to_owned(), texts[2].clone()], decision);
            assert!(again.merged.changes.is_empty() && again.asked.is_empty(), "{story}");
        }
    });
}

#[test]
fn lines_that_one_side_alone_touched_are_kept() {
    for_seeds(500, |random| {
        // Each line of the base is kept, removed, replaced or followed by another, by one side.
        let mut texts = [const { String::new() }; 4];
        for number in 0..random.usize(..12) {
            let (line, new) = (format!("line {number}\n"), format!("new {number}\n"));
            let after = [line.clone(), String::new(), new.clone(), format!("{line}{new}")];
            let (after, side) = (random.choice(&after).unwrap(), random.usize(1..3));
            for (index, text) in texts.iter_mut().enumerate() {
                *text += if index == side || index == 3 { after } else { &line };
            }
        }
        let outcome = Outcome::of_file("a.md", [&texts[0], &texts[1], &texts[2]], Decision::Mine);
        assert_eq!(outcome.text("a.md"), texts[3], "{texts:?}");
        assert_eq!(outcome.asked, [], "{texts:?}");
    });
}

#[test]
fn garbage_never_panics_and_a_valid_file_stays_valid() {
    for_seeds(400, |random| {
        let base = manifest(random);
        let (user, new) = (changes("user", &base, random), changes("new", &base, random));
        let mut texts = texts(&base, &user, &new, random);
        for text in &mut texts {
            if random.u8(..4) == 0 {
                *text += &format!("\n---\n{}", rendered(&manifest(random)));
            }
        }
        let is_json = texts[1].trim_start_matches('\u{feff}').starts_with('{');
        let path = random.choice([PATH, PATH, PATH, "a.json", ".gitignore"]).unwrap();
        let trees =
            texts.map(|text| Tree::from([(path.to_owned(), garbled(&text, random).into())]));
        let decision = random.choice([Decision::Mine, Decision::New, Decision::Markers]).unwrap();
        let distrusted = &[path.to_owned()][..usize::from(random.u8(..6) == 0)];
        let outcome = Outcome::of(trees.each_ref(), distrusted, decision);
        let is_valid = |tree: &Tree| {
            let text = crate::text::plain(&tree[path]).filter(|text| !text.contains("{{"));
            text.is_some_and(|text| split::split(&normalize(&text), false).is_ok())
        };
        if path == PATH && outcome.merged.conflicts.is_empty() && trees[1..].iter().all(is_valid) {
            let [base, user, rendered] =
                trees.each_ref().map(|it| String::from_utf8_lossy(&it[path]));
            let text = outcome.text(path);
            // JSON with comments or tabs is valid alone in a file, but not beside other documents.
            let mixes_formats = is_json && text.contains("---");
            assert!(
                is_valid(&outcome.files) || mixes_formats,
                "{decision:?}\n{base:?}\n{user:?}\n{rendered:?}\n{text:?}"
            );
        }
    });
}
