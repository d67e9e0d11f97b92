//! Functions on text.

use heck::{ToKebabCase, ToPascalCase, ToSnakeCase};

use crate::expand::template::{Call, Dict, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    match name {
        "toStrings" => return Ok(texts(call.value(0)?).into_iter().collect()),
        "sortAlpha" => return Ok(itertools::sorted(texts(call.value(0)?)).collect()),
        "join" => {
            let (separator, texts) = (call.text(0)?, texts(call.value(1)?));
            call.expect(texts.len(), separator.len())?;
            return Ok(texts.join(separator).into());
        }
        "plural" => return Ok(call.text(usize::from(call.int(2)? != 1))?.into()),
        _ => {}
    }
    // The text comes last, so that it can be piped in.
    let text = call.text(call.len() - 1)?;
    Ok(match name {
        "upper" => text.to_uppercase().into(),
        "lower" => text.to_lowercase().into(),
        "title" => recase(text, |c| !c.is_alphanumeric() && c != '_', char::to_ascii_uppercase),
        "untitle" => recase(text, char::is_whitespace, char::to_ascii_lowercase),
        "trim" => text.trim().into(),
        "trimAll" | "trimall" => {
            text.trim_matches(&Vec::from_iter(call.text(0)?.chars())[..]).into()
        }
        "trimPrefix" => text.strip_prefix(call.text(0)?).unwrap_or(text).into(),
        "trimSuffix" => text.strip_suffix(call.text(0)?).unwrap_or(text).into(),
        "nospace" => String::from_iter(text.split_whitespace()).into(),
        "initials" => {
            String::from_iter(text.split_whitespace().flat_map(|it| it.chars().next())).into()
        }
        "contains" => text.contains(call.text(0)?).into(),
        "hasPrefix" => text.starts_with(call.text(0)?).into(),
        "hasSuffix" => text.ends_with(call.text(0)?).into(),
        "trunc" => match (call.int(0)?, text.len() as i64) {
            (count @ 0.., _) => bytes(call, text, 0, count)?.into(),
            (count, length) => bytes(call, text, length + count, length)?.into(),
        },
        "substr" => bytes(call, text, call.int(0)?, call.int(1)?)?.into(),
        "abbrev" => match call.int(0)? {
            width @ 4.. if text.len() as i64 > width => {
                (bytes(call, text, 0, width - 3)? + "...").into()
            }
            _ => text.into(),
        },
        "repeat" => repeat(call, text, 1)?.into(),
        "indent" | "nindent" => {
            let margin = format!("\n{}", repeat(call, " ", text.matches('\n').count() + 1)?);
            let start = &margin[usize::from(name == "indent")..];
            format!("{start}{}", text.replace('\n', &margin)).into()
        }
        "replace" => {
            let (old, new) = (call.text(0)?, call.text(1)?);
            call.expect(text.matches(old).count(), new.len())?;
            text.replace(old, new).into()
        }
        "snakecase" | "kebabcase" | "camelcase" if !has_plain_words(name, text) => {
            return Err(call.lacking());
        }
        "snakecase" => text.to_snake_case().into(),
        "kebabcase" => text.to_kebab_case().into(),
        "camelcase" => text.to_pascal_case().into(),
        "splitList" => split(call, text, -1)?.into_iter().collect(),
        "split" | "splitn" => {
            let parts = split(call, text, if name == "split" { -1 } else { call.int(1)? })?;
            let entries =
                parts.iter().zip(0..).map(|(it, index)| (format!("_{index}"), (*it).into()));
            Dict::from_iter(entries).of_strings().into()
        }
        _ => return Err(call.lacking()),
    })
}

fn texts(value: &Value) -> Vec<String> {
    let items = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
    items.iter().filter(|item| **item != Value::Nil).map(Value::to_string).collect()
}

/// Changes the first letter of each word.
fn recase(text: &str, ends_word: fn(char) -> bool, change: fn(&char) -> char) -> Value {
    let pairs = " ".chars().chain(text.chars()).zip(text.chars());
    String::from_iter(pairs.map(|(before, c)| if ends_word(before) { change(&c) } else { c }))
        .into()
}

/// Libraries agree on where words end only between letters and at single separators.
fn has_plain_words(function: &str, text: &str) -> bool {
    let is_letter =
        |c: char| c.is_ascii_lowercase() || c.is_ascii_uppercase() && function != "camelcase";
    let is_plain = |word: &str| !word.is_empty() && word.chars().all(is_letter);
    text.is_empty() || text.split(['-', '_', ' ']).all(is_plain)
}

/// An end that is negative or too large is the text's own.
fn bytes(call: &Call, text: &str, start: i64, end: i64) -> Result<String> {
    let end = usize::try_from(end).map_or(text.len(), |end| end.min(text.len()));
    let part = text.as_bytes().get(usize::try_from(start).unwrap_or(0)..end);
    let part = part.ok_or_else(|| call.fail("starts past the end of its text"))?;
    Ok(String::from_utf8_lossy(part).into_owned())
}

/// `text` as often as the first argument says, if there is room for that many `copies`.
fn repeat(call: &Call, text: &str, copies: usize) -> Result<String> {
    let count =
        usize::try_from(call.int(0)?).map_err(|_| call.fail("is given a negative count"))?;
    call.expect(count, text.len() * copies)?;
    Ok(text.repeat(count))
}

/// Into at most `limit` parts, unless that is negative.
fn split<'t>(call: &Call, text: &'t str, limit: i64) -> Result<Vec<&'t str>> {
    let (separator, limit) = (call.text(0)?, usize::try_from(limit).unwrap_or(usize::MAX));
    call.expect(text.matches(separator).count(), 2 * size_of::<Value>())?;
    call.run.meter.made(text.len())?;
    Ok(match separator {
        "" => text.split_inclusive(|_| true).collect(),
        _ => text.splitn(limit, separator).collect(),
    })
}
