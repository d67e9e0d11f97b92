//! The merge by line, and Git's conflict markers.
//!
//! Git's own merge conflicts wherever two changes touch. Here only changes that overlap do.

use std::collections::HashSet;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::conflict::{Ask, Decision, Dispute, Reason, Versions};
use super::three::Three;

const OPENING_MARKER: &str = "<<<<<<< mine\n";
const CLOSING_MARKER: &str = ">>>>>>> new\n";

/// A run of the old text's lines, and those that replace it.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

enum Chunk {
    Clean(String),
    /// With the index of its first line in ours.
    Clash(usize, Three<String>),
}

fn split(text: &str) -> Vec<&str> {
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
struct Cursor<'t> {
    lines: Vec<&'t str>,
    hunks: std::iter::Peekable<std::vec::IntoIter<Hunk>>,
    /// The ends of the last hunk taken, in the base and here.
    reached: (usize, usize),
}

impl<'t> Cursor<'t> {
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
        (Cursor::new(&base, texts.user), Cursor::new(&base, texts.rendered));
    let mut chunks = Vec::new();
    let mut done = 0;
    while let Some(first) = user.next_span().into_iter().chain(rendered.next_span()).min() {
        let mut region = first.0..first.1;
        chunks.push(Chunk::Clean(base[done..region.start].concat()));
        let starts = (user.place_of(region.start), rendered.place_of(region.start));
        let opener = if user.next_span() == Some(first) { &mut user } else { &mut rendered };
        opener.take_into(&mut region);
        loop {
            if user.reaches(&region, rendered.since(starts.1, &region)) {
                user.take_into(&mut region);
            } else if rendered.reaches(&region, user.since(starts.0, &region)) {
                rendered.take_into(&mut region);
            } else {
                break;
            }
        }
        done = region.end;
        let (mine, new) = (user.since(starts.0, &region), rendered.since(starts.1, &region));
        let lines = Three { base: &base[region], user: mine, rendered: new };
        chunks.push(match settle(lines) {
            Some(text) => Chunk::Clean(text),
            None => Chunk::Clash(starts.0, lines.map(<[_]>::concat)),
        });
    }
    chunks.push(Chunk::Clean(base[done..].concat()));
    chunks
}

/// A region that one side changed, or that both changed line for line without disagreeing.
fn settle(lines: Three<&[&str]>) -> Option<String> {
    fn pick<T: PartialEq>(Three { base, user, rendered }: Three<T>) -> Option<T> {
        if user == base {
            Some(rendered)
        } else {
            (rendered == base || rendered == user).then_some(user)
        }
    }
    let length = lines.base.len();
    pick(lines).map(<[_]>::concat).or_else(|| {
        let is_aligned = lines.user.len() == length && lines.rendered.len() == length;
        is_aligned.then(|| (0..length).map(|at| pick(lines.map(|side| side[at]))).collect())?
    })
}

/// The merged text, unless changes overlap.
pub fn merge_cleanly(texts: Three<&str>) -> Option<String> {
    let clean = |chunk| if let Chunk::Clean(text) = chunk { Some(text) } else { None };
    chunks(texts).into_iter().map(clean).collect()
}

/// Merges texts whose lines all end. In a set of rules, two additions at one place are both kept.
pub fn merge(texts: Three<&str>, is_rule_set: bool, ask: &mut Ask) -> Versions {
    let mut merged = Versions::default();
    for chunk in chunks(texts) {
        match chunk {
            Chunk::Clean(text) => merged.push(Decision::Mine, &text, ""),
            Chunk::Clash(_, clash) if is_rule_set && clash.base.is_empty() => {
                // Later rules win, so the user's come last.
                let known: HashSet<&str> = split(&clash.user).into_iter().collect();
                let added = clash.rendered.split_inclusive('\n').filter(|it| !known.contains(it));
                merged.push(Decision::Mine, &(added.collect::<String>() + &clash.user), "");
            }
            Chunk::Clash(line, clash) => {
                let values =
                    clash.each_ref().map(|text| Some(text.as_str()).filter(|it| !it.is_empty()));
                let reason = match values {
                    Three { base: None, .. } => Reason::BothAdded,
                    Three { user: None, .. } => Reason::DeletedButChanged,
                    Three { rendered: None, .. } => Reason::EditedButDropped,
                    _ => Reason::BothChanged,
                };
                merged.push(ask(dispute(line, reason, values)), &clash.user, &clash.rendered);
            }
        }
    }
    merged
}

/// Without a base to tell who changed what, each difference is a conflict.
pub fn merge_without_base(user: &str, rendered: &str, ask: &mut Ask) -> Versions {
    let mut merged = Versions::default();
    for (line, same, mine, new) in differences(user, rendered) {
        merged.push(Decision::Mine, &same, "");
        if mine != new {
            let values = Three { base: "", user: &mine, rendered: &new };
            let values = values.map(|text| Some(text).filter(|it| !it.is_empty()));
            merged.push(ask(dispute(line, Reason::UnknownBase, values)), &mine, &new);
        }
    }
    merged
}

fn dispute(line: usize, reason: Reason, values: Three<Option<&str>>) -> Dispute {
    let key = Some(format!("line {}", line + 1));
    Dispute { key, reason, values: values.map(|value| value.map(str::to_owned)) }
}

/// Each difference: its line in `old`, the text before it, and its two sides. The last is empty.
fn differences(old: &str, new: &str) -> Vec<(usize, String, String, String)> {
    let (old, new) = (split(old), split(new));
    let end = Hunk { old: old.len()..old.len(), new: 0..0 };
    let mut done = 0;
    let describe = |hunk: Hunk| {
        let same = old[std::mem::replace(&mut done, hunk.old.end)..hunk.old.start].concat();
        (hunk.old.start, same, old[hunk.old].concat(), new[hunk.new].concat())
    };
    hunks(&old, &new).into_iter().chain([end]).map(describe).collect()
}

/// One text, with markers around just the lines in which the two versions differ.
pub fn with_markers(versions: Versions) -> String {
    if versions.mine == versions.new {
        return versions.mine;
    }
    let marked = |(_, same, mine, new): (usize, String, String, String)| match mine == new {
        true => same,
        false => format!("{same}{OPENING_MARKER}{mine}=======\n{new}{CLOSING_MARKER}"),
    };
    differences(&versions.mine, &versions.new).into_iter().map(marked).collect()
}

/// The index of the first line that opens or closes a conflict, whoever wrote it.
pub fn first_marker(text: &str) -> Option<usize> {
    let markers = ["<<<<<<< ", ">>>>>>> "];
    let is_marker = |line: &str| markers.iter().any(|marker| line.starts_with(marker));
    markers.iter().any(|it| text.contains(it)).then(|| text.lines().position(is_marker))?
}

/// Whether a file opens with markers of ours, as one does that the render dropped with a conflict.
pub fn opens_with_our_marker(content: &[u8]) -> bool {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    content.starts_with(OPENING_MARKER.trim_end().as_bytes())
}
