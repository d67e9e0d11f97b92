//! A quick look for any sign of a credential. Most files have none, and are spared the search.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::vocabulary::VOCABULARY;
use crate::words::Words;

/// What the searches start from, besides the vocabulary. An escape may spell anything.
const SIGNS: [&str; 10] =
    ["@", "?", "\\", "/data/", "Basic", "Bearer", "curl", "PRIVATE", "Secret", "stringData"];

static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let (names, tokens) = (&VOCABULARY.names, VOCABULARY.tokens.keys().map(String::as_str));
    let lists =
        [&names.secret, &names.ambiguous, &names.stems, &names.groups, &VOCABULARY.webhooks];
    let words = lists.into_iter().flat_map(Words::iter);
    // The other kinds search faster, but take longer to build than most commands take to run.
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .ascii_case_insensitive(true)
        .build(words.chain(tokens).chain(SIGNS).map(without_separators))
        .expect("the vocabulary is small")
});

/// If this is false, no search finds anything in `text`.
pub fn is_in(text: &str) -> bool {
    CUES.is_match(&without_separators(text))
}

fn without_separators(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.retain(|byte| !matches!(byte, b'_' | b'-' | b'.'));
    bytes
}
