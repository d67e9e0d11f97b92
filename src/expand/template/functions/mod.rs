//! The functions of Go and sprig. `functions.yaml` lists them.

mod dicts;
mod encodings;
mod lists;
mod logic;
mod numbers;
mod paths;
mod patterns;
mod print;
mod strings;
mod versions;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::call::Call;
use super::error::{Error, Result};
use super::value::Value;
use crate::{placeholder, yaml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    families: HashMap<Family, HashMap<String, String>>,
    selecting: HashSet<String>,
    carrying: HashSet<String>,
    changing: HashSet<String>,
    unrepeatable: HashSet<String>,
    lacking: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Family {
    Logic,
    Print,
    Strings,
    Paths,
    Lists,
    Dicts,
    Numbers,
    Patterns,
    Versions,
    Encodings,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| yaml::read_built_in(include_str!("functions.yaml")));

struct Signature {
    family: Family,
    arity: &'static str,
}

impl Signature {
    fn of(name: &str) -> Option<Self> {
        let mut families = TABLE.families.iter();
        families.find_map(|(family, all)| Some(Self { family: *family, arity: all.get(name)? }))
    }

    fn takes(&self, count: usize) -> bool {
        let least = self.arity.trim_end_matches('+').parse().unwrap_or(0);
        count == least || count > least && self.arity.ends_with('+')
    }
}

/// `mustMerge` is `merge`: the two differ in whether they fail by an error or by a panic.
fn without_must(name: &str) -> String {
    match name.strip_prefix("must").and_then(|rest| rest.split_at_checked(1)) {
        Some((initial, rest)) if initial != "_" => initial.to_lowercase() + rest,
        _ => name.to_owned(),
    }
}

pub fn exists(name: &str) -> bool {
    let name = without_must(name);
    Signature::of(&name).is_some()
        || TABLE.unrepeatable.contains(&name)
        || TABLE.lacking.contains(&name)
}

pub fn changes_dicts(name: &str) -> bool {
    TABLE.changing.contains(&without_must(name))
}

pub fn apply(call: &Call) -> Result<Value> {
    let name = &without_must(call.name);
    if TABLE.unrepeatable.contains(name) {
        return Err(Error::unseen(format!("`{name}` gives another result each time")));
    }
    let signature = Signature::of(name).ok_or_else(|| call.lacking())?;
    if !signature.takes(call.len()) {
        let wanted = signature.arity.replace('+', " or more");
        return Err(call.fail(format!("is given {} arguments, and takes {wanted}", call.len())));
    }
    let function = match signature.family {
        Family::Logic => logic::apply,
        Family::Print => print::apply,
        Family::Strings => strings::apply,
        Family::Paths => paths::apply,
        Family::Lists => lists::apply,
        Family::Dicts => dicts::apply,
        Family::Numbers => numbers::apply,
        Family::Patterns => patterns::apply,
        Family::Versions => versions::apply,
        Family::Encodings => encodings::apply,
    };
    if TABLE.selecting.contains(name) {
        call.run.meter.read(call.arguments.iter().filter_map(Value::text).map(str::len).sum())?;
        return function(name, call);
    }
    if call.run.meter.weigh(call.arguments)?.has_unknown && !TABLE.carrying.contains(name) {
        return Ok(computed_from_unknown(call, signature.family));
    }
    let value = function(name, call)?;
    if name == "set" { Ok(value) } else { call.made(value) }
}

/// A comparison is only ever branched on, and the message about that should name its source.
fn computed_from_unknown(call: &Call, family: Family) -> Value {
    let printed = call.arguments.iter().map(Value::to_string).collect::<String>();
    match placeholder::first_unknown(&printed) {
        Some(source) if family == Family::Logic => Value::unknown(source),
        _ => Value::unknown(&(printed + call.name)),
    }
}
