//! Data to YAML text, in the style of the generated repository.

use itertools::Itertools;
use serde_json::Value;

use super::edit::Fragment;
use super::scalar::quote_in_flow;

/// Data on one line: `{a: [b, c]}`.
pub fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => quote_in_flow(text),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).join(", ")),
        Value::Object(map) => {
            let entries = map.iter().map(|(key, it)| quote_in_flow(key) + ": " + &flow(it));
            format!("{{{}}}", entries.format(", "))
        }
        other => other.to_string(),
    }
}

/// Data in block style, indented by two spaces a level, without a final line break.
pub fn block(value: &Value) -> String {
    Fragment::of_data_with(value, is_plain_text).to_yaml()
}

/// Whether text looks the same in every editor, and survives one that trims lines, as a `|` scalar.
pub fn is_plain_text(text: &str) -> bool {
    text.split('\n').all(|line| !line.ends_with(' '))
        && text.chars().all(|c| matches!(c, '\n' | ' '..='~'))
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
