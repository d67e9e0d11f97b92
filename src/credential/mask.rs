//! Text with its credentials replaced by stars: one a byte, so that spans into it stay right.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde_json::Value;

use super::{Credential, in_file, prose, span_of, value, words};
use crate::yaml::{self, Node};

/// Masks the credentials in a message, or in any other text of no known structure.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_found(text, &prose::find(text))
}

/// Masks the credentials in a whole file. Every line stays where it is.
pub fn mask_file(text: &str) -> Cow<'_, str> {
    mask_found(text, &in_file(text))
}

/// Masks the credentials in a manifest. Each stays text, where stars in YAML would be an alias.
pub fn mask_data(data: &Value) -> Value {
    fn masked(node: &Node, found: &[Credential]) -> Value {
        let overlaps =
            |it: &Credential| it.span.start < node.span.end && node.span.start < it.span.end;
        match &node.value {
            _ if !found.iter().any(overlaps) => node.to_json(),
            yaml::Value::Scalar(text) => {
                let mut known = Known::default();
                found.iter().filter(|it| overlaps(it)).for_each(|it| known.add(&it.value));
                // One that is written with escapes, or is encoded, is not found in the text itself.
                let partly = known.mask(text);
                if partly == **text { "*".repeat(text.len()).into() } else { partly.into() }
            }
            yaml::Value::List(items) => items.iter().map(|item| masked(item, found)).collect(),
            yaml::Value::Map(entries) => {
                entries.iter().map(|it| (it.name(), masked(&it.value, found))).collect()
            }
        }
    }
    let text = yaml::block(data) + "\n";
    let found = in_file(&text);
    match yaml::parse(&text).as_deref() {
        _ if found.is_empty() => data.clone(),
        Ok([root]) => masked(root, &found),
        _ => mask_found(&text, &found).into(),
    }
}

pub fn mask_found<'t>(text: &'t str, credentials: &[Credential]) -> Cow<'t, str> {
    mask_spans(text, credentials.iter().map(|credential| credential.span.clone()))
}

/// Masks input that was refused. A secret may have been typed in the wrong place, where no name
/// gives it away, so every word that looks random is masked too.
pub fn mask_refused(text: &str) -> Cow<'_, str> {
    let words = words(text, &prose::PUNCTUATION);
    let random = words.filter(|word| value::looks_random(word)).map(|word| span_of(word, text));
    mask_spans(text, random.chain(prose::find(text).into_iter().map(|found| found.span)))
}

pub fn mask_spans(text: &str, spans: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let mut spans: Vec<Range<usize>> = spans.collect();
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    spans.sort_by_key(|span| span.start);
    let mut masked = String::with_capacity(text.len());
    for span in spans {
        let start = text.floor_char_boundary(span.start).max(masked.len());
        let end = text.ceil_char_boundary(span.end).max(start);
        masked += &text[masked.len()..start];
        for line in text[start..end].split_inclusive('\n') {
            let content = span_of(line.trim(), line);
            let stars = "*".repeat(content.len());
            masked.extend([&line[..content.start], &stars, &line[content.end..]]);
        }
    }
    masked += &text[masked.len()..];
    Cow::Owned(masked)
}

/// The credentials of some files, for masking pieces that were cut out of them and so have lost
/// the keys that gave them away.
#[derive(Default)]
pub struct Known {
    lines: BTreeSet<String>,
    /// Finds all of the lines in one pass. Without it, which takes gigabytes of them, all is masked.
    search: OnceCell<Option<AhoCorasick>>,
}

impl Known {
    pub fn in_files<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut known = Self::default();
        for text in texts {
            for credential in in_file(text) {
                known.add(&credential.value);
                known.add(text.get(credential.span).unwrap_or_default());
            }
        }
        known
    }

    pub fn add(&mut self, value: &str) {
        let lines = value.lines().map(str::trim).filter(|line| !line.is_empty());
        self.lines.extend(lines.map(str::to_owned));
        self.search.take();
    }

    pub fn mask<'t>(&self, piece: &'t str) -> Cow<'t, str> {
        // A short value is also found within words that have nothing to do with it.
        let stands_alone = |span: &Range<usize>| {
            !piece[..span.start].ends_with(char::is_alphanumeric)
                && !piece[span.end..].starts_with(char::is_alphanumeric)
        };
        let spans = self.find(piece).into_iter().filter(stands_alone);
        mask_spans(piece, spans.chain(prose::find(piece).into_iter().map(|found| found.span)))
    }

    fn find(&self, piece: &str) -> Vec<Range<usize>> {
        if self.lines.is_empty() {
            return Vec::new();
        }
        let kind = Some(AhoCorasickKind::NoncontiguousNFA);
        match self.search.get_or_init(|| AhoCorasick::builder().kind(kind).build(&self.lines).ok())
        {
            Some(search) => search.find_overlapping_iter(piece).map(|it| it.range()).collect(),
            None => vec![span_of(piece, piece)],
        }
    }
}
