//! The spec's keys, from `planewright schema`: as a page of the manual, and as a frozen list.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use super::markdown::{codes, introduction, link, table};
use super::{assert_current, assert_frozen};
use crate::support::{Sandbox, project_path, snapshot_names};

const PAGE: &str = "docs/spec.md";

#[test]
fn the_reference_is_current() {
    let root = schema();
    let mut page = Page { headings: BTreeMap::new(), text: introduction(PAGE) };
    page.add_section("", Schema { root: &root, node: &root });
    assert_current(PAGE, &page.text);
}

#[test]
fn the_examples_of_the_reference_are_specs() {
    let introduction = introduction(PAGE);
    let examples: Vec<&str> = introduction.split("```yaml\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let sandbox = Sandbox::new();
        sandbox.write("planewright.yaml", example.split_once("```").unwrap().0);
        sandbox.run("init --spec planewright.yaml").success();
    }
}

#[test]
fn no_key_or_choice_is_taken_away() {
    let (root, mut facts) = (schema(), BTreeSet::new());
    Schema { root: &root, node: &root }.list_facts("", &mut facts);
    assert_frozen("spec", &facts);
}

/// The conformance suite validates the snapshots, and so only the choices that they make.
#[test]
fn some_snapshot_makes_each_choice() {
    let (root, mut made, mut offered) = (schema(), BTreeSet::new(), BTreeSet::new());
    let top = Schema { root: &root, node: &root };
    for name in snapshot_names() {
        let spec = fs::read(project_path(&format!("snapshots/{name}/planewright.yaml"))).unwrap();
        top.list_choices_made("", &serde_yaml::from_slice(&spec).unwrap(), &mut made);
    }
    top.list_facts("", &mut offered);
    // An environment's account has the choices of its cloud, and the same templates.
    let by_cloud = |fact: &String| fact.replace("environments.NAME.clouds", "clouds");
    let made: BTreeSet<String> = made.iter().map(by_cloud).collect();
    let choices = offered.iter().filter(|fact| fact.contains(" = ")).map(by_cloud);
    let missing: Vec<String> = choices.filter(|choice| !made.contains(choice)).collect();
    assert!(missing.is_empty(), "no snapshot has {missing:#?}");
}

fn schema() -> Value {
    Sandbox::new().run("schema").success().json()
}

/// One value's schema, with its references followed.
#[derive(Clone, Copy)]
struct Schema<'s> {
    root: &'s Value,
    node: &'s Value,
}

impl<'s> Schema<'s> {
    fn at(self, node: &'s Value) -> Self {
        let wrapped = node.pointer("/allOf/0").or(node.pointer("/anyOf/0"));
        let referred = node["$ref"].as_str().map(|it| self.root.pointer(&it[1..]).unwrap());
        wrapped.or(referred).map_or(Self { node, ..self }, |inner| self.at(inner))
    }

    fn kind(self) -> &'s str {
        let kinds = [&self.node["type"], &self.node["type"][0], &self.node["oneOf"][0]["type"]];
        kinds.into_iter().find_map(Value::as_str).expect("every value has a type")
    }

    /// Its fixed keys, each with its description.
    fn keys(self) -> impl Iterator<Item = (&'s str, &'s str, Self)> {
        self.node["properties"].as_object().into_iter().flatten().map(move |(key, node)| {
            (key.as_str(), node["description"].as_str().unwrap_or_default(), self.at(node))
        })
    }

    /// What a list or a map holds, and how a path goes on to it.
    fn member(self) -> Option<(&'static str, Self)> {
        let value = self.node["patternProperties"].as_object().and_then(|it| it.values().next());
        let item = self.node.get("items").map(|item| ("[]", self.at(item)));
        item.or(value.map(|value| (".NAME", self.at(value))))
    }

    /// The values that it takes, each with its meaning where the schema gives one.
    fn choices(self) -> Vec<(&'s str, Option<&'s str>)> {
        let listed = ["enum", "oneOf"].into_iter().filter_map(|key| self.node[key].as_array());
        let choices = listed.flatten().flat_map(|choice| match choice.get("const") {
            Some(name) => vec![(name.as_str().unwrap(), choice["description"].as_str())],
            None if choice.is_object() => self.at(choice).choices(),
            None => vec![(choice.as_str().unwrap(), None)],
        });
        choices.collect()
    }

    fn is_required(self, key: &str) -> bool {
        self.node["required"].as_array().is_some_and(|keys| keys.iter().any(|it| it == key))
    }

    fn list_facts(self, path: &str, facts: &mut BTreeSet<String>) {
        facts.extend(self.choices().iter().map(|(choice, _)| format!("{path} = {choice}")));
        for (key, _, value) in self.keys() {
            let path = below(path, key);
            facts.insert(format!("{path} is {}", value.kind()));
            facts.extend((!self.is_required(key)).then(|| format!("{path} is optional")));
            value.list_facts(&path, facts);
        }
        if let Some((step, member)) = self.member() {
            facts.insert(format!("{path}{step} is {}", member.kind()));
            member.list_facts(&format!("{path}{step}"), facts);
        }
    }

    /// The choices that `value` makes, by naming them or by leaving a key to its default.
    fn list_choices_made(self, path: &str, value: &Value, made: &mut BTreeSet<String>) {
        made.extend(value.as_str().map(|choice| format!("{path} = {choice}")));
        // A list of names may also be written as a map.
        let names = value.as_object().filter(|_| self.node.get("items").is_some());
        made.extend(names.into_iter().flatten().map(|(name, _)| format!("{path}[] = {name}")));
        for (key, description, schema) in self.keys() {
            let default = description.split_once("Absent: ").map_or("", |(_, rest)| rest);
            let defaults = default.split('`').skip(1).step_by(2).map(Value::from);
            let values = value.get(key).map_or_else(|| defaults.collect(), |it| vec![it.clone()]);
            values.iter().for_each(|it| schema.list_choices_made(&below(path, key), it, made));
        }
        if let Some((step, member)) = self.member() {
            let entries = value.as_object().into_iter().flat_map(|map| map.values());
            for item in value.as_array().into_iter().flatten().chain(entries) {
                member.list_choices_made(&format!("{path}{step}"), item, made);
            }
        }
    }
}

fn below(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

struct Page {
    /// The heading of each set of keys, by its schema. A set that recurs is described once.
    headings: BTreeMap<String, String>,
    text: String,
}

impl Page {
    fn add_section(&mut self, path: &str, section: Schema) {
        let mut inner = Vec::new();
        let rows = section.keys().map(|(key, description, value)| {
            let required = if section.is_required(key) { " (required)" } else { "" };
            let choices = value.choices().into_iter();
            let meanings = choices.filter_map(|(name, it)| Some(format!("<br>`{name}`: {}", it?)));
            [
                format!("`{key}`{required}"),
                self.describe(&below(path, key), value, &mut inner),
                format!("{description}{}", meanings.collect::<String>()),
            ]
        });
        let table = table(["Key", "Value", "Meaning"], rows);
        let level = if path.replace(".NAME", "").contains('.') { "###" } else { "##" };
        let heading = if path.is_empty() { "Top level".to_owned() } else { codes([path]) };
        self.text += &format!("\n{level} {heading}\n{table}");
        for (path, section) in inner {
            self.add_section(&path, section);
        }
    }

    /// What a value is. One with keys of its own goes into `inner`, to get a section.
    fn describe<'s>(
        &mut self,
        path: &str,
        value: Schema<'s>,
        inner: &mut Vec<(String, Schema<'s>)>,
    ) -> String {
        if let Some((step, member)) = value.member() {
            let member = self.describe(&format!("{path}{step}"), member, inner);
            return format!("{} of {member}", if step == "[]" { "list" } else { "map" });
        }
        if value.keys().next().is_some() {
            let heading = self.headings.entry(value.node.to_string()).or_insert_with(|| {
                inner.push((path.to_owned(), value));
                path.to_owned()
            });
            return link("keys", heading);
        }
        match (value.kind(), value.choices()) {
            ("string", choices) if choices.is_empty() => "text".to_owned(),
            ("string", choices) => codes(choices.iter().map(|(name, _)| name)),
            ("boolean", _) => codes(["true", "false"]),
            ("object", _) => "map".to_owned(),
            (other, _) => other.to_owned(),
        }
    }
}
