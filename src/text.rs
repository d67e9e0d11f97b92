//! Small things done to text on every floor.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::tree::Bytes;
use crate::yaml::edit;

/// Comparing two words costs the product of their lengths, and no one types a longer one.
const MAX_COMPARED_LENGTH: usize = 400;

/// A file's text, without its byte order mark.
pub fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        _ => Err(Error::input(format!("{file} is not UTF-8 text")).hint("save it as UTF-8")),
    }
}

/// A file's text. A byte order mark stays if it is UTF-8's, so that an edit keeps it.
pub fn editable(content: &[u8]) -> Cow<'_, str> {
    str::from_utf8(content).map_or_else(|_| encoding_rs::UTF_8.decode(content).0, Cow::Borrowed)
}

/// A file's text in the form that edits and merges work on: see [`edit::normalize`].
pub fn plain(content: &[u8]) -> Option<String> {
    decode("", content).ok().filter(|text| !text.contains('\0')).map(|text| edit::normalize(&text))
}

/// The way back from [`plain`]: UTF-8, with the byte order mark and line endings of `original`.
pub fn saved_like(original: &[u8], plain: &str) -> Bytes {
    edit::restore(&editable(original), plain).into_bytes().into()
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| word.len().max(candidate.len()) <= MAX_COMPARED_LENGTH)
        .map(|candidate| {
            let lower = candidate.to_lowercase();
            let edits = strsim::normalized_damerau_levenshtein(&word, &lower);
            (edits + strsim::jaro_winkler(&word, &lower), candidate)
        })
        .filter(|(likeness, _)| *likeness >= 1.15)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// Whether at most `edits` slips of the keyboard lie between two words.
pub fn is_within(edits: usize, one: &str, other: &str) -> bool {
    // Each slip changes the length by one at most, and this is far cheaper to see.
    one.len().max(other.len()) <= MAX_COMPARED_LENGTH
        && one.chars().count().abs_diff(other.chars().count()) <= edits
        && strsim::osa_distance(one, other) <= edits
}

/// A hint for an unknown `word`: the nearest candidate, or else all of them if they are few.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(word, candidates.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => "there are none to choose from".to_owned(),
        None if candidates.len() > 24 => {
            format!("choose one such as {}", candidates[..6].join(", "))
        }
        None => format!("choose from {}", candidates.join(", ")),
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A clause with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    let (first, rest) = clause.split_at(clause.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_uppercase())
}

/// `a`, `a and b`, `a, b and c`.
pub fn join_and(words: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// `A`, `A and B`, `A, B and 3 more`; nothing for none.
pub fn some_of(all: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    const NAMED: usize = 2;
    let all: indexmap::IndexSet<String> = all.into_iter().map(|it| it.to_string()).collect();
    let more = (all.len() > NAMED).then(|| format!("{} more", all.len() - NAMED));
    let names: Vec<String> = all.into_iter().take(NAMED).chain(more).collect();
    (!names.is_empty()).then(|| join_and(&names))
}

/// The first `max` of some lines, and then one such as `and 3 more{note}` if there are others.
pub fn capped(lines: impl IntoIterator<Item = String>, max: usize, note: &str) -> Vec<String> {
    let mut lines = lines.into_iter();
    let mut shown: Vec<String> = lines.by_ref().take(max).collect();
    let hidden = lines.count();
    shown.extend((hidden > 0).then(|| format!("and {hidden} more{note}")));
    shown
}

/// One word of a POSIX shell command.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_word_is_near() {
        assert_eq!(nearest("s33", ["ses", "s3", "sqs"]), Some("s3"));
        assert_eq!(nearest("Brnach", ["url", "branch"]), Some("branch"));
        assert_eq!(nearest("zzz", ["url", "branch"]), None);
    }
}
