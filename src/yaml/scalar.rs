//! How Kubernetes' YAML 1.1 types a plain scalar, and so when text needs quotes.

use serde_json::Value;

use super::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    Null,
    Bool(bool),
    Integer,
    Float,
    Text,
}

pub fn plain_type(text: &str) -> ScalarType {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => ScalarType::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            ScalarType::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            ScalarType::Bool(false)
        }
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            ScalarType::Text
        }
        _ if integer(text).is_some() => ScalarType::Integer,
        _ if float(text).is_some() => ScalarType::Float,
        _ => ScalarType::Text,
    }
}

pub(super) fn plain_value(text: &str) -> Value {
    let number = match plain_type(text) {
        ScalarType::Null => return Value::Null,
        ScalarType::Bool(truth) => return truth.into(),
        ScalarType::Integer => integer(text).and_then(serde_json::Number::from_i128),
        ScalarType::Float => float(text).and_then(serde_json::Number::from_f64),
        ScalarType::Text => None,
    };
    number.map_or_else(|| text.into(), Value::Number)
}

fn integer(text: &str) -> Option<i128> {
    let bare = text.replace('_', "").to_ascii_lowercase();
    let unsigned = bare.strip_prefix(['+', '-']).unwrap_or(&bare);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some(i128::from(magnitude) * if bare.starts_with('-') { -1 } else { 1 })
}

fn float(text: &str) -> Option<f64> {
    match text.trim_start_matches(['+', '-']) {
        ".inf" | ".Inf" | ".INF" => Some(f64::INFINITY),
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        digits if digits.contains(|c: char| c.is_ascii_digit()) => {
            text.replace('_', "").parse().ok()
        }
        _ => None,
    }
}

/// `text` as a scalar that every reader takes for that same text: bare where that is safe.
pub fn quote(text: &str) -> String {
    if is_safe_bare(text) { text.to_owned() } else { double_quoted(text) }
}

/// Like [`quote`], for use between brackets or braces.
pub fn quote_in_flow(text: &str) -> String {
    if text.contains('?') { double_quoted(text) } else { quote(text) }
}

/// `text` in the quotes that a scalar of this style has, if it has any.
pub fn quote_like(style: Style, text: &str) -> Option<String> {
    match style {
        Style::SingleQuoted => Some(format!("'{}'", text.replace('\'', "''"))),
        Style::DoubleQuoted => Some(double_quoted(text)),
        _ => None,
    }
}

fn is_safe_bare(text: &str) -> bool {
    let is_harmless = |c: char| c.is_ascii_alphanumeric() || "-_./@+=:?&*()$~' ".contains(c);
    // Other YAML 1.1 readers take these for dates and base-60 numbers.
    let is_date_or_time = text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(['-', ':'])
        && text.chars().all(|c| c.is_ascii_digit() || "-+:._ tTZ".contains(c));
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || "/_.$".contains(c))
        && text.chars().all(is_harmless)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.starts_with("...")
        && !is_date_or_time
        && plain_type(text) == ScalarType::Text
}

/// A JSON string, with the characters escaped that JSON allows and YAML does not.
fn double_quoted(text: &str) -> String {
    let json = Value::from(text).to_string();
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    json.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_kubernetes_would_retype_is_quoted() {
        for text in
            ["no", "y", "Off", "1.10", "012345678901", "1_000", "1e3", "0x1f", "~", "", "12:30"]
        {
            assert_eq!(quote(text), format!("\"{text}\""));
        }
    }

    #[test]
    fn harmless_text_stays_bare() {
        for text in
            ["dev", "2.3.4", "v1.10", "git@github.com:acme/x.git", "10.0.0.0/16", "Prune=false"]
        {
            assert_eq!(quote(text), text);
        }
    }

    #[test]
    fn any_text_survives_quoting() {
        let alphabet: Vec<char> =
            "ab01 :#-?,[]{}&*!|>'\"%@`\\\n\t._eé\u{85}\u{2028}".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..6)).filter_map(|_| random.choice(&alphabet)).collect();
            let yaml = format!("a: {}\nb: [{}]\n", quote(&text), quote_in_flow(&text));
            let read = crate::yaml::parse(&yaml).unwrap()[0].to_json();
            assert_eq!(read, serde_json::json!({"a": text, "b": [text]}), "{yaml}");
        }
    }
}
