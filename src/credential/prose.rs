//! Credentials in text of no known structure: a message, a comment, a script, a piece of HCL.

use itertools::Itertools;

use super::name::Name;
use super::vocabulary::VOCABULARY;
use super::{Certainty, Credential, CredentialKind, span_of, url, value, words};

/// Only a name's end counts, so no more of it is read.
const MAX_NAME_LENGTH: usize = 64;
pub const PUNCTUATION: [char; 8] = ['"', '\'', '`', ',', '[', ']', '{', '}'];

pub fn find(text: &str) -> Vec<Credential> {
    let mut found = url::find(text);
    found.extend(tokens(text));
    found.extend(private_keys(text));
    found.extend(assignments(text));
    found.extend(elements(text));
    found.extend(introduced_by_word(text));
    found.extend(curl_passwords(text));
    found
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Tokens that their issuer marks with a prefix.
fn tokens(text: &str) -> impl Iterator<Item = Credential> {
    const SHORTEST: usize = 16;
    let is_token = |word: &&str| {
        VOCABULARY.tokens.iter().any(|(prefix, &length)| {
            word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= length)
        })
    };
    let words = text.split(|c| !is_name_character(c)).map(|word| word.trim_matches(['.', '-']));
    words.filter(|word| word.len() >= SHORTEST).filter(is_token).filter_map(|token| {
        Some(Credential::new(CredentialKind::Token, token, text, value::judge(token)?))
    })
}

/// What lies between the `BEGIN` and `END` lines of a private key, or after a `BEGIN` alone.
fn private_keys(text: &str) -> impl Iterator<Item = Credential> {
    const SHORTEST_LINE: usize = 8;
    text.split("-----BEGIN ").skip(1).filter_map(|block| {
        let (_, rest) = block.split_once("-----").filter(|(label, _)| label.contains("PRIVATE"))?;
        let body = match rest.split_once("-----END") {
            Some((body, _)) => body.trim(),
            None => rest.split(['"', '\'', '`', ':']).next()?.trim(),
        };
        let is_key = body.split_whitespace().any(|line| line.len() >= SHORTEST_LINE);
        let certainty = value::judge(body).filter(|_| is_key)?;
        Some(Credential::new(CredentialKind::PrivateKey, body, text, certainty))
    })
}

/// `name=value`, `name = "value"`, `"name": "value"`, `name: value`, and those with `:=` or `=>`.
fn assignments(text: &str) -> Vec<Credential> {
    let mut found = Vec::new();
    let mut read_up_to = 0;
    for (at, sign) in text.match_indices([':', '=']) {
        let written = if at < read_up_to { "" } else { name_before(&text[..at]) };
        if written.is_empty() || !Name::new(written).is_sensitive() {
            continue;
        }
        // An annotation's prefix can say that it is about something else: `checksum/secret`.
        let prefix = text[..span_of(written, text).start].strip_suffix('/').map(name_before);
        if prefix.is_some_and(|prefix| Name::new(prefix).is_unrelated()) {
            continue;
        }
        let after = &text[at + 1..];
        let (sign, after) = match after.strip_prefix(if sign == ":" { '=' } else { '>' }) {
            Some(rest) => ("=", rest),
            None => (sign, after),
        };
        // `secret:key` is one word.
        if sign == ":" && !after.starts_with([' ', '\t', '"', '\'', '\\']) {
            continue;
        }
        let Some(Assigned { value, is_quoted }) = assigned(after) else { continue };
        // "Invalid token: expired" is a sentence.
        if sign == ":" && !is_quoted && is_plain_word(value) {
            continue;
        }
        let certainty = Name::new(written).judge(value);
        // A harmless value in quotes may be JSON, with assignments of its own.
        if certainty.is_some() || !is_quoted {
            read_up_to = span_of(value, text).end;
        }
        let kind = CredentialKind::Value(written.to_owned());
        found.extend(certainty.map(|certainty| Credential::new(kind, value, text, certainty)));
    }
    found
}

fn is_plain_word(value: &str) -> bool {
    value.trim_end_matches(['.', ':', '!', '?']).chars().all(char::is_alphabetic)
}

/// The name that `text` ends with, in quotes or not.
pub fn name_before(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '\t']).trim_end_matches(['"', '\'', '\\']);
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_NAME_LENGTH))..];
    &text[text.trim_end_matches(is_name_character).len()..]
}

struct Assigned<'t> {
    value: &'t str,
    is_quoted: bool,
}

/// The single value that `text` starts with. A list, a map, an alias or a tag is none, but a
/// generated password may start like any of them.
fn assigned<'t>(text: &'t str) -> Option<Assigned<'t>> {
    const SYNTAX: [char; 12] = ['{', '[', '(', '|', '>', '<', '*', '&', '!', '=', '#', '/'];
    /// Keeps one long word from being read again for each name in it.
    const PASSWORD_SAMPLE: usize = 64;
    let text = text.trim_start_matches([' ', '\t']);
    for quote in ["\\\"", "\"", "'"] {
        if let Some(rest) = text.strip_prefix(quote) {
            return Some(Assigned { value: within_quotes(rest, quote), is_quoted: true });
        }
    }
    let ends = |c: char| c.is_whitespace() || c.is_control() || "\"'`\\,;&".contains(c);
    let word = |text: &'t str| {
        text.split(ends).next().unwrap_or_default().trim_end_matches(['}', ']', ')'])
    };
    let sign = text.len() - text.strip_prefix(SYNTAX).unwrap_or(text).len();
    if sign > 0 {
        let start = word(&text[sign..text.floor_char_boundary(PASSWORD_SAMPLE)]);
        // In a query, `&` starts the next parameter. After a `{`, a key ends with its colon.
        let is_entry = text.starts_with(['&', '{', '[']) && start.contains([':', '=']);
        if is_entry || !value::looks_random(start) {
            return None;
        }
    }
    Some(Assigned { value: &text[..sign + word(&text[sign..]).len()], is_quoted: false })
}

/// `<name>value</name>`, as in Maven's settings.
fn elements(text: &str) -> impl Iterator<Item = Credential> {
    text.split('<').tuple_windows().filter_map(|(element, next)| {
        let (name, content) = element.split_once('>')?;
        next.strip_prefix('/')?.strip_prefix(name)?;
        let kind = CredentialKind::Value(name.to_owned());
        Some(Credential::new(kind, content.trim(), text, Name::new(name).judge(content)?))
    })
}

/// The start of `text`, up to the closing `quote` or the end of the line.
fn within_quotes<'t>(text: &'t str, quote: &str) -> &'t str {
    let closes = |&(at, c): &(usize, char)| {
        c == '\n' || text[at..].starts_with(quote) && !text[..at].ends_with('\\')
    };
    text.char_indices().find(closes).map_or(text, |(at, _)| &text[..at])
}

/// `--password value`, "the token is value", and the `Bearer value` of an HTTP header.
fn introduced_by_word(text: &str) -> impl Iterator<Item = Credential> {
    word_pairs(text).filter_map(|(before, word)| {
        let is_name = || before.chars().all(is_name_character) && Name::new(before).is_secret();
        let is_value = || !word.starts_with('-') && !is_plain_word(word);
        let is_scheme = matches!(before, "Bearer" | "Basic");
        let certainty = if value::looks_random(word) && (is_scheme || is_name()) {
            value::judge(word)?
        } else if (before == "Bearer" || before.starts_with("--") && is_name()) && is_value() {
            value::judge(word).and(Some(Certainty::Possible))?
        } else {
            return None;
        };
        Some(Credential::new(CredentialKind::Value(before.to_owned()), word, text, certainty))
    })
}

/// The password of `curl -u user:password`. To other programs, that is a user and a group.
fn curl_passwords(text: &str) -> impl Iterator<Item = Credential> {
    let pairs = text.contains("curl").then(|| word_pairs(text)).into_iter().flatten();
    pairs.filter(|(flag, _)| matches!(*flag, "-u" | "--user")).filter_map(|(flag, word)| {
        let (_, password) = word.split_once(':').filter(|(_, it)| value::looks_random(it))?;
        let kind = CredentialKind::Value(flag.to_owned());
        Some(Credential::new(kind, password, text, value::judge(password)?))
    })
}

/// Each word with the next, be they in a sentence, a command or a list.
fn word_pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let words = words(text, &PUNCTUATION).filter(|word| !matches!(*word, "-" | "is" | "was"));
    words.tuple_windows()
}
