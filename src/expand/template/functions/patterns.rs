//! Regular expressions. The crate's syntax is Go's, less the Unicode classes.

use regex_lite::{NoExpand, Regex};

use crate::expand::template::{Call, Result, Value};

/// Compiling a pattern takes about as long as this many steps.
const STEPS_TO_COMPILE: usize = 50;

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let pattern = call.text(0)?;
    if name == "regexQuoteMeta" {
        let escape = |c| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]);
        return Ok(String::from_iter(pattern.chars().flat_map(escape)).into());
    }
    let text = call.text(1)?;
    call.run.meter.step(STEPS_TO_COMPILE)?;
    call.run.meter.read(pattern.len().saturating_mul(text.len()))?;
    let regex = Regex::new(pattern).map_err(|_| call.lacking())?;
    let limit = || call.int(2).map(|limit| usize::try_from(limit).unwrap_or(usize::MAX));
    match name {
        "regexMatch" => Ok(regex.is_match(text).into()),
        "regexFind" => Ok(regex.find(text).map_or("", |found| found.as_str()).into()),
        "regexFindAll" => {
            call.expect(text.len(), size_of::<Value>())?;
            call.made_anew(regex.find_iter(text).take(limit()?).map(|it| it.as_str()).collect())
        }
        "regexSplit" => {
            call.expect(text.len(), size_of::<Value>())?;
            call.made_anew(regex.splitn(text, limit()?).collect())
        }
        "regexReplaceAll" | "regexReplaceAllLiteral" => {
            let new = call.text(2)?;
            call.expect(regex.find_iter(text).count(), new.len())?;
            call.expect(new.matches('$').count(), text.len())?;
            Ok(Value::from(&*match name {
                "regexReplaceAll" => regex.replace_all(text, new),
                _ => regex.replace_all(text, NoExpand(new)),
            }))
        }
        _ => Err(call.lacking()),
    }
}
