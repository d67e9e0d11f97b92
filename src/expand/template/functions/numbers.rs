//! Arithmetic. Whatever is no number counts as 0.

use itertools::Itertools;

use crate::expand::template::{Call, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let all = call.arguments;
    let ints = |step: fn(i64, i64) -> i64| all.iter().map(int).reduce(step).unwrap_or(0).into();
    let floats =
        |step: fn(f64, f64) -> f64| decimal(all.iter().map(float).reduce(step).unwrap_or(0.0));
    Ok(match name {
        "int" | "int64" => int(&all[0]).into(),
        "float64" => float(&all[0]).into(),
        "atoi" => call.text(0)?.parse().unwrap_or(0i64).into(),
        "toDecimal" => i64::from_str_radix(&all[0].to_string(), 8).unwrap_or(0).into(),
        "add" => ints(i64::wrapping_add),
        "add1" => int(&all[0]).wrapping_add(1).into(),
        "sub" => ints(i64::wrapping_sub),
        "mul" => ints(i64::wrapping_mul),
        "div" | "mod" if int(&all[1]) == 0 => return Err(call.fail("divides by zero")),
        "div" => ints(i64::wrapping_div),
        "mod" => ints(i64::wrapping_rem),
        "max" | "biggest" => ints(i64::max),
        "min" => ints(i64::min),
        "addf" => floats(|one, other| one + other),
        "add1f" => decimal(float(&all[0]) + 1.0),
        "subf" => floats(|one, other| one - other),
        "mulf" => floats(|one, other| one * other),
        "divf" if all[1..].iter().any(|it| float(it) == 0.0) => {
            return Err(call.fail("divides by zero"));
        }
        "divf" => floats(|one, other| one / other),
        "maxf" => floats(f64::max),
        "minf" => floats(f64::min),
        "floor" => float(&all[0]).floor().into(),
        "ceil" => float(&all[0]).ceil().into(),
        "round" => {
            let scale = 10f64.powf(call.int(1)? as f64);
            let scaled = float(&all[0]) * scale;
            let is_up = scaled.fract() >= all.get(2).map_or(0.5, float);
            (if is_up { scaled.ceil() } else { scaled.floor() } / scale).into()
        }
        "until" => steps(call, 0, call.int(0)?, call.int(0)?.signum())?.collect(),
        "untilStep" => steps(call, call.int(0)?, call.int(1)?, call.int(2)?)?.collect(),
        "seq" if !(1..=3).contains(&all.len()) => "".into(),
        "seq" => {
            let start = if all.len() == 1 { 1 } else { call.int(0)? };
            let last = call.int(all.len() - 1)?;
            let direction = if last < start { -1 } else { 1 };
            let step = if all.len() == 3 { call.int(1)? } else { direction };
            steps(call, start, last.saturating_add(direction), step)?.join(" ").into()
        }
        _ => return Err(call.lacking()),
    })
}

pub fn int(value: &Value) -> i64 {
    match value {
        Value::Int(number) => *number,
        // `08` is no octal number, and so 0, but `1.0` is 1.
        Value::Text(text) => {
            let whole =
                text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|it| it == b'0'));
            let digits = whole.map_or(&**text, |(whole, _)| whole);
            let (radix, digits) = match digits.strip_prefix("0x") {
                Some(digits) => (16, digits),
                None => (if digits.starts_with('0') { 8 } else { 10 }, digits),
            };
            i64::from_str_radix(digits, radix).unwrap_or(0)
        }
        other => float(other) as i64,
    }
}

fn float(value: &Value) -> f64 {
    match value {
        Value::Bool(truth) => f64::from(*truth),
        Value::Int(number) => *number as f64,
        Value::Float(number) => *number,
        Value::Text(text) => text.parse().unwrap_or(0.0),
        _ => 0.0,
    }
}

/// sprig calculates in decimals, where 0.1 and 0.2 make 0.3.
fn decimal(number: f64) -> Value {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if (rounded - number).abs() <= number.abs() * 2.0 * f64::EPSILON { rounded } else { number }
        .into()
}

fn steps(call: &Call, start: i64, stop: i64, step: i64) -> Result<impl Iterator<Item = i64>> {
    let count = match stop.cmp(&start) == step.cmp(&0) && step != 0 {
        true => stop.abs_diff(start).div_ceil(step.unsigned_abs()),
        false => 0,
    };
    call.expect(usize::try_from(count).unwrap_or(usize::MAX), size_of::<Value>())?;
    Ok((0..count as i64).map(move |index| start.wrapping_add(index.wrapping_mul(step))))
}
