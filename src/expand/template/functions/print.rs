//! Values as text, by Go's `fmt`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use crate::expand::template::{Call, Result, Value};
use crate::placeholder;

/// The widest that the crate pads a value.
const MAX_WIDTH: usize = u16::MAX as usize;

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let all = call.arguments;
    let present = || all.iter().filter(|value| **value != Value::Nil);
    Ok(Value::from(match name {
        "print" => print(all),
        "println" => format!("{}\n", all.iter().format(" ")),
        "printf" => printf(call)?,
        "html" => gotmpl::html_escape(&print(all)),
        "js" => gotmpl::js_escape(&print(all)),
        "urlquery" => gotmpl::url_encode(&print(all)),
        "toString" => all[0].to_string(),
        "cat" => present().join(" "),
        "squote" => present().map(|value| format!("'{value}'")).join(" "),
        "quote" => {
            let quoted = present().map(|it| format(call, "%q", &[it.to_string().into()]));
            quoted.collect::<Result<Vec<_>>>()?.join(" ")
        }
        _ => return Err(call.lacking()),
    }))
}

/// A space goes between two values if neither is text.
fn print(values: &[Value]) -> String {
    let mut text = values.first().map(Value::to_string).unwrap_or_default();
    for (before, value) in values.iter().tuple_windows() {
        text.extend((before.text().is_none() && value.text().is_none()).then_some(' '));
        text += &value.to_string();
    }
    text
}

fn printf(call: &Call) -> Result<String> {
    let (layout, values) = (call.text(0)?, &call.arguments[1..]);
    let weight = call.run.meter.weigh(values)?;
    let repeated = if layout.contains("%[") { weight.bytes } else { 0 };
    let width =
        if layout.contains(|c: char| c.is_ascii_digit() || c == '*') { MAX_WIDTH } else { 0 };
    call.expect(layout.matches('%').count(), repeated + width)?;
    let mut values = values.to_vec();
    let text = format(call, &preformat_floats(layout, &mut values), &values)?;
    // Go's complaint about a type, which an unknown value need not have.
    Ok(if placeholder::has_unknown(&text) && text.contains("%!") {
        placeholder::unknown(&text)
    } else {
        text
    })
}

/// The crate prints a float under `%v` and `%d` as a person would want it, which Go does not.
fn preformat_floats(layout: &str, values: &mut [Value]) -> String {
    static VERB: LazyLock<Regex> = LazyLock::new(|| Regex::new("%[^a-zA-Z%]*[a-zA-Z%]").unwrap());
    let mut values = values.iter_mut().filter(|_| !layout.contains("%[") && !layout.contains("%*"));
    let replace = |found: &Captures| {
        let verb = &found[0];
        let (flags, letter) = verb.split_at(verb.len() - 1);
        match (letter != "%").then(|| values.next()).flatten() {
            Some(value @ Value::Float(_)) if letter == "v" => *value = value.to_string().into(),
            Some(value @ Value::Float(_)) if letter == "d" => {
                *value = format!("%!d(float64={value})").into();
            }
            _ => return verb.to_owned(),
        }
        format!("{flags}s")
    };
    VERB.replace_all(layout, replace).into_owned()
}

/// The crate offers its `printf` only to templates.
fn format(call: &Call, layout: &str, values: &[Value]) -> Result<String> {
    let arguments = Vec::from_iter([layout.into()].into_iter().chain(values.iter().map(foreign)));
    let operands = (0..arguments.len()).map(|index| format!("(index . {index})"));
    let template = format!("{{{{printf {}}}}}", operands.format(" "));
    gotmpl::execute(&template, &arguments.into()).map_err(|_| call.lacking())
}

fn foreign(value: &Value) -> gotmpl::Value {
    match value {
        Value::Nil => gotmpl::Value::Nil,
        Value::Bool(truth) => gotmpl::Value::Bool(*truth),
        Value::Int(number) => gotmpl::Value::Int(*number),
        Value::Float(number) => gotmpl::Value::Float(*number),
        other => other.to_string().into(),
    }
}
