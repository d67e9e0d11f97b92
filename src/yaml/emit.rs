//! Data to YAML text, in the style of the generated repository.

use serde_json::Value;

use super::scalar::{quote, quote_in_flow};

/// Data on one line: `{a: [b, c]}`.
pub fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => quote_in_flow(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Object(map) => {
            let entry =
                |(key, value): (&String, _)| format!("{}: {}", quote_in_flow(key), flow(value));
            format!("{{{}}}", map.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Data in block style, indented by two spaces a level, without a final line break.
pub fn block(value: &Value) -> String {
    let lines: Vec<String> = match value {
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| entry(key, value)).collect()
        }
        Value::Array(items) if !items.is_empty() => items.iter().map(item).collect(),
        Value::String(text) => vec![literal(text).unwrap_or_else(|| quote(text))],
        other => vec![flow(other)],
    };
    lines.join("\n")
}

fn is_nested(value: &Value) -> bool {
    value.as_object().is_some_and(|map| !map.is_empty())
        || value.as_array().is_some_and(|items| !items.is_empty())
}

fn entry(key: &str, value: &Value) -> String {
    if is_nested(value) {
        format!("{}:\n{}", quote(key), indent(&block(value)))
    } else {
        format!("{}: {}", quote(key), block(value))
    }
}

fn item(value: &Value) -> String {
    let text = block(value);
    format!("- {}", if is_nested(value) { indent(&text).split_off(2) } else { text })
}

/// Text of several lines as a `|` scalar, where that needs no further indicator.
fn literal(text: &str) -> Option<String> {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let fits = text.contains('\n')
        && body.starts_with(|c: char| c.is_ascii_graphic())
        && body.split('\n').all(|line| !line.ends_with(' '))
        && !body.ends_with('\n')
        && body.chars().all(|c| matches!(c, '\n' | ' '..='~'));
    let header = if text.ends_with('\n') { "|" } else { "|-" };
    fits.then(|| format!("{header}\n{}", indent(body)))
}

fn indent(text: &str) -> String {
    let indented = |line: &str| if line.is_empty() { String::new() } else { format!("  {line}") };
    text.split('\n').map(indented).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_styles_read_back_as_the_data() {
        let data = serde_json::json!({
            "no": ["1.10", {"a": "x\n\ny\n", "b": []}, ["p\nq"], " lead\n"], "e": {}, "n": null
        });
        for text in [block(&data) + "\n", flow(&data)] {
            assert_eq!(crate::yaml::parse(&text).unwrap()[0].to_json(), data, "{text}");
        }
    }
}
