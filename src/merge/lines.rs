//! The merge by line, and Git's conflict markers.
//!
//! Git's own merge conflicts wherever two changes touch. Here only changes that overlap do.

use std::collections::HashSet;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::conflict::Decision;
use super::raw::{Ask, MergedText, RawConflict};
use super::three::{Mode, Three};

const OPENING_MARKER: &str = "<<<<<<< mine\n";
const CLOSING_MARKER: &str = ">>>>>>> new\n";

/// A run of the old text's lines, and those that replace it.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

enum Chunk {
    Clean(String),
    Conflict { users_line: usize, texts: Three<String> },
}

pub fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let old = old_at..old_at + operation.old_range().len();
        let new = new_at..new_at + operation.new_range().len();
        (old_at, new_at) = (old.end, new.end);
        match hunks.last_mut() {
            _ if operation.tag() == DiffTag::Equal => {}
            Some(last) if last.old.end == old.start => {
                (last.old.end, last.new.end) = (old.end, new.end)
            }
            _ => hunks.push(Hunk { old, new }),
        }
    }
    hunks
}

/// One side's changes, taken from first to last.
struct Hunks<'t> {
    lines: Vec<&'t str>,
    hunks: std::iter::Peekable<std::vec::IntoIter<Hunk>>,
    /// The ends of the last hunk taken, in the base and here.
    reached: (usize, usize),
}

impl<'t> Hunks<'t> {
    fn new(base: &[&str], text: &'t str) -> Self {
        let lines = split(text);
        Self { hunks: hunks(base, &lines).into_iter().peekable(), lines, reached: (0, 0) }
    }

    /// Where a line of the base that is past every hunk taken lies here.
    fn place_of(&self, base_line: usize) -> usize {
        self.reached.1 + base_line - self.reached.0
    }

    /// Where the next hunk starts and ends in the base.
    fn next_span(&mut self) -> Option<(usize, usize)> {
        self.hunks.peek().map(|hunk| (hunk.old.start, hunk.old.end))
    }

    /// Whether the next hunk has to be settled with `region`, where the other side has `other`.
    fn reaches(&mut self, region: &Range<usize>, other: &[&str]) -> bool {
        let Some(Hunk { old, new }) = self.hunks.peek() else { return false };
        // Changes that touch and add the same line are two tries at one change.
        let is_repeated = |line: &&str| !line.trim().is_empty() && other.contains(line);
        old.start < region.end
            || old == region
            || (old.start == region.end && self.lines[new.clone()].iter().any(is_repeated))
    }

    fn take_into(&mut self, region: &mut Range<usize>) {
        if let Some(hunk) = self.hunks.next() {
            region.end = region.end.max(hunk.old.end);
            self.reached = (hunk.old.end, hunk.new.end);
        }
    }

    /// The lines from `start` to the end of `region`, once every hunk in it is taken.
    fn since(&self, start: usize, region: &Range<usize>) -> &[&'t str] {
        self.lines.get(start..self.place_of(region.end)).unwrap_or_default()
    }
}

fn chunks(texts: Three<&str>) -> Vec<Chunk> {
    let base = split(texts.base);
    let (mut user, mut rendered) =
        (Hunks::new(&base, texts.user), Hunks::new(&base, texts.rendered));
    let mut chunks = Vec::new();
    let mut done = 0;
    while let Some(first) = user.next_span().into_iter().chain(rendered.next_span()).min() {
        let mut region = first.0..first.1;
        chunks.push(Chunk::Clean(base[done..region.start].concat()));
        let (user_start, render_start) =
            (user.place_of(region.start), rendered.place_of(region.start));
        let opener = if user.next_span() == Some(first) { &mut user } else { &mut rendered };
        opener.take_into(&mut region);
        loop {
            if user.reaches(&region, rendered.since(render_start, &region)) {
                user.take_into(&mut region);
            } else if rendered.reaches(&region, user.since(user_start, &region)) {
                rendered.take_into(&mut region);
            } else {
                break;
            }
        }
        done = region.end;
        let (mine, new) = (user.since(user_start, &region), rendered.since(render_start, &region));
        let lines = Three { base: &base[region], user: mine, rendered: new };
        chunks.push(match settle(lines) {
            Some(text) => Chunk::Clean(text),
            None => Chunk::Conflict { users_line: user_start, texts: lines.map(<[_]>::concat) },
        });
    }
    chunks.push(Chunk::Clean(base[done..].concat()));
    chunks
}

/// A region that one side changed, or that both changed line for line without disagreeing.
fn settle(lines: Three<&[&str]>) -> Option<String> {
    let length = lines.base.len();
    lines.merged().map(<[_]>::concat).or_else(|| {
        let is_aligned = lines.user.len() == length && lines.rendered.len() == length;
        is_aligned.then(|| (0..length).map(|at| lines.map(|side| side[at]).merged()).collect())?
    })
}

/// The merged text, unless changes overlap.
pub fn merge_cleanly(texts: Three<&str>) -> Option<String> {
    let clean = |chunk| if let Chunk::Clean(text) = chunk { Some(text) } else { None };
    chunks(texts).into_iter().map(clean).collect()
}

/// Merges texts whose lines all end. In a set of rules, two additions at one place are both kept.
///
/// Without a base to tell who changed what, each difference is a conflict.
pub fn merge(texts: Three<&str>, mode: Mode, is_rule_set: bool, ask: &mut Ask) -> MergedText {
    let has_base = mode != Mode::UnknownBase;
    let mut merged = MergedText::default();
    for chunk in if has_base { chunks(texts) } else { differences(texts.user, texts.rendered) } {
        match chunk {
            Chunk::Clean(text) => merged.push(Decision::Mine, &text, ""),
            Chunk::Conflict { texts, .. } if is_rule_set && has_base && texts.base.is_empty() => {
                // Later rules win, so the user's come last.
                let known: HashSet<&str> = split(&texts.user).into_iter().collect();
                let added = texts.rendered.split_inclusive('\n').filter(|it| !known.contains(it));
                merged.push(Decision::Mine, &(added.collect::<String>() + &texts.user), "");
            }
            Chunk::Conflict { users_line, texts } => {
                let sides = texts.as_str().map(|text| Some(text).filter(|it| !it.is_empty()));
                let ask = |reason| ask(RawConflict::new(Some(label(users_line)), reason, sides));
                merged.push(sides.verdict(mode).decision(ask), &texts.user, &texts.rendered);
            }
        }
    }
    merged
}

/// How a conflict names the line at this index.
pub fn label(line: usize) -> String {
    format!("line {}", line + 1)
}

/// What two texts have in common, and as conflicts with an empty base, where they differ.
fn differences(user: &str, rendered: &str) -> Vec<Chunk> {
    let (user, rendered) = (split(user), split(rendered));
    let (mut chunks, mut done) = (Vec::new(), 0);
    for Hunk { old, new } in hunks(&user, &rendered) {
        let lines = Three { base: &[][..], user: &user[old.clone()], rendered: &rendered[new] };
        chunks.push(Chunk::Clean(user[done..old.start].concat()));
        chunks.push(Chunk::Conflict { users_line: old.start, texts: lines.map(<[_]>::concat) });
        done = old.end;
    }
    chunks.push(Chunk::Clean(user[done..].concat()));
    chunks
}

/// One text, with markers around just the lines in which the two versions differ.
pub fn with_markers(versions: MergedText) -> String {
    let marked = |chunk| match chunk {
        Chunk::Clean(text) => text,
        Chunk::Conflict { texts: Three { user, rendered, .. }, .. } => {
            format!("{OPENING_MARKER}{user}=======\n{rendered}{CLOSING_MARKER}")
        }
    };
    differences(&versions.mine, &versions.new).into_iter().map(marked).collect()
}

/// The index of the first line that opens or closes a conflict, whoever wrote it.
pub fn first_marker(text: &str) -> Option<usize> {
    let markers = ["<<<<<<< ", ">>>>>>> "];
    let is_marker = |line: &str| markers.iter().any(|marker| line.starts_with(marker));
    markers.iter().any(|it| text.contains(it)).then(|| text.lines().position(is_marker))?
}

/// Whether a file opens with planewright's marker. That is left of a conflict over dropping the file.
pub fn opens_with_our_marker(content: &[u8]) -> bool {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    content.starts_with(OPENING_MARKER.trim_end().as_bytes())
}
