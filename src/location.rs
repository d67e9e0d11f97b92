//! A place in a file, with the piece of its line that is shown along with it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::credential::{self, Credential, Known};

/// How much of a long line is shown on either side of a place's start. A file may be one line.
const CONTEXT_BYTES: usize = 240;

/// A stretch of one line in a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// With its credentials masked, and cut short if it is very long.
    pub source_line: String,
    /// The bytes of `source_line` to mark.
    pub marked: Range<usize>,
}

impl Location {
    /// Resolves a byte span of `text`. A span of several lines marks its first.
    ///
    /// This reads all of the text. For many places in one file, use a [`Locator`].
    pub fn new(file: &str, text: &str, span: Range<usize>) -> Self {
        Locator::new(file, text, &credential::in_file(text)).locate(span)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Resolves spans of one file. Given in the order of the text, all of them cost one pass over it.
pub struct Locator<'t> {
    file: &'t str,
    text: &'t str,
    masked: Cow<'t, str>,
    cursor: Cursor,
}

#[derive(Default)]
struct Cursor {
    offset: usize,
    line_start: usize,
    lines_before: usize,
    characters_before: usize,
}

impl<'t> Locator<'t> {
    /// `credentials` are those of `text`.
    pub fn new(file: &'t str, text: &'t str, credentials: &[Credential]) -> Self {
        let masked = credential::mask_found(text, credentials);
        Self { file, text, masked, cursor: Cursor::default() }
    }

    pub fn locate(&mut self, span: Range<usize>) -> Location {
        self.move_to(self.text.floor_char_boundary(span.start));
        let (start, shown) = (self.cursor.offset, self.shown());
        let source_line = &self.masked[shown.clone()];
        let within = |offset: usize| source_line.floor_char_boundary(offset - shown.start);
        Location {
            file: self.file.to_owned(),
            line: self.cursor.lines_before + 1,
            column: self.cursor.characters_before + 1,
            source_line: source_line.to_owned(),
            marked: within(start)..within(span.end.max(start)),
        }
    }

    /// What is masked in the line of the last place, for masking it in a message about that place.
    pub fn hidden(&self) -> Known {
        let shown = self.shown();
        let (text, masked) = (&self.text[shown.clone()], self.masked[shown].as_bytes());
        let (mut known, mut offset) = (Known::default(), 0);
        for run in masked.chunk_by(|a, b| (*a == b'*') == (*b == b'*')) {
            let original = text.get(offset..offset + run.len()).unwrap_or_default();
            if original.as_bytes() != run {
                known.add(original);
            }
            offset += run.len();
        }
        known
    }

    fn move_to(&mut self, offset: usize) {
        if offset < self.cursor.offset {
            self.cursor = Cursor::default();
        }
        let cursor = &mut self.cursor;
        let passed = &self.text[cursor.offset..offset];
        if let Some(last_break) = passed.rfind('\n') {
            cursor.lines_before += passed.matches('\n').count();
            cursor.line_start = cursor.offset + last_break + 1;
            (cursor.offset, cursor.characters_before) = (cursor.line_start, 0);
        }
        cursor.characters_before += self.text[cursor.offset..offset].chars().count();
        cursor.offset = offset;
    }

    /// The part of the cursor's line to show.
    fn shown(&self) -> Range<usize> {
        let Cursor { offset, line_start, .. } = self.cursor;
        let start =
            self.text.ceil_char_boundary(offset.saturating_sub(CONTEXT_BYTES)).max(line_start);
        let reach = &self.text[start..self.text.floor_char_boundary(offset + CONTEXT_BYTES)];
        start..start + reach.lines().next().unwrap_or_default().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_counts_characters_and_stops_at_the_line_end() {
        let location = Location::new("a.yaml", "a: 1\r\né: two\r\nb: 3\r\n", 10..99);
        assert_eq!((location.line, location.column), (2, 4));
        assert_eq!(&location.source_line[location.marked], "two");
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let text = format!("{0} here {0}", "é".repeat(5000));
        let location = Location::new("a.yaml", &text, 10_001..10_005);
        assert_eq!((location.column, &location.source_line[location.marked]), (5002, "here"));
        assert!(location.source_line.len() <= 2 * CONTEXT_BYTES);
    }

    #[test]
    fn places_come_out_the_same_in_any_order() {
        let text = "a: é\n\nbé: [1, 2]\nc";
        let mut locator = Locator::new("a.yaml", text, &[]);
        for offset in (0..text.len() + 2).chain((0..text.len()).rev()) {
            assert_eq!(
                locator.locate(offset..offset),
                Location::new("a.yaml", text, offset..offset)
            );
        }
    }
}
