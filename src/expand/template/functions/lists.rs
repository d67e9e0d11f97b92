//! Functions on lists. None changes its argument.

use crate::expand::template::{Call, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let all = call.arguments;
    let copy = |items: &[Value]| items.iter().cloned().collect();
    match name {
        "list" | "tuple" => return Ok(copy(all)),
        "concat" => {
            let lists = (0..all.len()).map(|index| call.list(index));
            return Ok(copy(&lists.collect::<Result<Vec<_>>>()?.concat()));
        }
        "has" => return Ok((all[1] != Value::Nil && call.list(1)?.contains(&all[0])).into()),
        "chunk" => {
            let size = usize::try_from(call.int(0)?).ok().filter(|size| *size > 0);
            let size = size.ok_or_else(|| call.fail("needs a size above 0"))?;
            return call.made_anew(call.list(1)?.chunks(size).map(copy).collect());
        }
        _ => {}
    }
    let items = call.list(0)?;
    Ok(match name {
        "append" | "push" => copy(&[items, &all[1..]].concat()),
        "prepend" => copy(&[&all[1..], items].concat()),
        "first" => items.first().cloned().unwrap_or_default(),
        "last" => items.last().cloned().unwrap_or_default(),
        "rest" => copy(items.get(1..).unwrap_or_default()),
        "initial" => copy(&items[..items.len().saturating_sub(1)]),
        "reverse" => items.iter().rev().cloned().collect(),
        "compact" => items.iter().filter(|it| it.is_true().unwrap_or(true)).cloned().collect(),
        "without" => {
            call.run.meter.read(items.len().saturating_mul(all.len()))?;
            items.iter().filter(|item| !all[1..].contains(item)).cloned().collect()
        }
        "uniq" => {
            call.run.meter.read(items.len().saturating_mul(items.len()))?;
            let is_first = |(index, item): &(usize, &Value)| !items[..*index].contains(item);
            items.iter().enumerate().filter(is_first).map(|(_, item)| item.clone()).collect()
        }
        "slice" if items.is_empty() => Value::Nil,
        "slice" => {
            let bound =
                |index, usual| all.get(index).map_or(usual, |it| super::numbers::int(it) as usize);
            let part = items.get(bound(1, 0)..bound(2, items.len()));
            copy(part.ok_or_else(|| call.fail("is given bounds that are out of range"))?)
        }
        _ => return Err(call.lacking()),
    })
}
