//! JSON as Renovate reads it, with comments and trailing commas.

use super::node::Node;
use super::parse::SyntaxError;

/// The nodes, with their spans in `text`. JSON5 is read too, as far as it is also YAML.
pub fn parse(text: &str) -> Result<Vec<Node>, SyntaxError> {
    super::parse(&bare(text))
}

/// Whether a text is JSON. `{}` alone is not: in a values file, it is meant to grow into a block.
pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '/'])
        && text.trim() != "{}"
        && serde_json::from_str::<serde_json::Value>(&bare(text)).is_ok()
}

/// `text` with spaces, byte for byte, in place of its comments, tabs and trailing commas.
fn bare(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    let (mut comma, mut follows_value) = (None, false);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => string_length(rest),
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        let is_comment =
            token.starts_with("//") || (token.starts_with("/*") && token.ends_with("*/"));
        if first.is_ascii_whitespace() || is_comment {
            bare.extend(token.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            if let (Some(at), ']' | '}') = (comma, first) {
                bare.replace_range(at..=at, " ");
            }
            // A comma after no value is a fault, and stays for the parser to find.
            comma = (first == ',' && follows_value).then_some(bare.len());
            follows_value = !matches!(first, ',' | '[' | '{');
            bare += token;
        }
        rest = after;
    }
    bare
}

/// How long the string is that `text` opens with, its quotes included.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let closes = |byte: u8| {
        let closes = byte == text.as_bytes()[0] && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    text.bytes().skip(1).position(closes).map_or(text.len(), |inner| inner + 2)
}
