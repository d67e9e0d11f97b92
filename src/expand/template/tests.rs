//! Runs `tests/tables/templates.yaml`.

use indexmap::IndexMap;
use serde::Deserialize;

use super::*;
use crate::yaml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Table {
    data: serde_json::Value,
    renders: IndexMap<String, String>,
    fails: IndexMap<String, String>,
    unknown: IndexMap<String, String>,
    unseen: Vec<String>,
    too_large: Vec<String>,
}

fn table() -> Table {
    yaml::read_built_in(include_str!("../../../tests/tables/templates.yaml"))
}

fn render(engine: &Engine, text: &str) -> Result<String> {
    Ok(engine.parse(text)?.render(&with_floats(table().data))?.text)
}

#[test]
fn the_table_holds() {
    let (table, engine) = (table(), Engine::default());
    let mut wrong = Vec::new();
    let mut expect = |text: &str, test: &dyn Fn(&Result<String>) -> bool| {
        let outcome = render(&engine, text);
        wrong.extend((!test(&outcome)).then(|| format!("{text} gives {outcome:?}")));
    };
    for (text, output) in table.renders.iter().chain(&table.unknown) {
        expect(text, &|it| it.as_ref().is_ok_and(|it| it == output));
    }
    for (text, words) in &table.fails {
        expect(text, &|it| {
            it.as_ref().is_err_and(|it| it.is_certain() && it.message.contains(words))
        });
    }
    for (texts, kind) in
        [(&table.unseen, ErrorKind::Unseen), (&table.too_large, ErrorKind::TooLarge)]
    {
        texts
            .iter()
            .for_each(|text| expect(text, &|it| it.as_ref().is_err_and(|it| it.kind == kind)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_options_say_what_a_missing_key_gives() {
    let with = |option| Engine::default().option(option).unwrap();
    assert_eq!(render(&with("missingkey=zero"), "{{.no}}").unwrap(), "<no value>");
    assert!(render(&with("missingkey=zero"), "{{.no.more}}").is_err());
    let error = render(&with("missingkey=error"), "a\n{{.map.c}}").unwrap_err();
    let (path, known) = (vec!["map".into(), "c".into()], vec!["a".into(), "b".into()]);
    assert_eq!(
        (error.kind, error.line, error.offset),
        (ErrorKind::MissingKey { path, known }, 2, 4)
    );
    assert!(Engine::default().option("missingkey=fail").is_err());
}

#[test]
fn a_caller_adds_functions_and_delimiters() {
    let engine = Engine::default()
        .delimiters("[[", "]]")
        .function("include", |call| Ok(call.template(call.text(0)?, call.value(1)?)?.into()));
    let text = r#"[[define "x"]]{{[[.]]}}[[end]][[include "x" .name | upper]]"#;
    assert_eq!(render(&engine, text).unwrap(), "{{WEB}}");
    let endless = r#"[[define "x"]][[include "x" .]][[end]][[include "x" .]]"#;
    assert_eq!(render(&engine, endless).unwrap_err().kind, ErrorKind::TooLarge);
}

#[test]
fn output_leads_back_to_its_line() {
    let engine = Engine::default();
    let template =
        engine.parse("{{- /* */ -}}\n\na\n{{range 2}}\nb{{\"\\nc\"}}\n{{end}}\nd").unwrap();
    let rendered = template.render(Value::Nil).unwrap();
    let line = |letter| rendered.line_of(rendered.text.rfind(letter).unwrap());
    assert_eq!(['a', 'b', 'c', 'd'].map(line), [3, 5, 5, 7]);
}

#[test]
fn no_damage_to_a_template_panics() {
    let (table, engine) = (table(), Engine::default());
    let mut random = fastrand::Rng::with_seed(1);
    let words = Vec::from_iter(table.renders.keys().flat_map(|text| text.split_inclusive(' ')));
    for text in table.renders.keys().cycle().take(5000) {
        let mut pieces = Vec::from_iter(text.split_inclusive([' ', '{', '(', '"']));
        let place = random.usize(..pieces.len());
        pieces[place] = if random.bool() { words[random.usize(..words.len())] } else { "" };
        let outcome = engine.parse(&pieces.concat()).and_then(|it| it.render(&table.data));
        assert!(outcome.err().is_none_or(|error| !error.message.is_empty()));
    }
}
