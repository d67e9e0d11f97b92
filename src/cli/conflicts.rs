//! Showing a conflict, and getting a decision on it.

use clap::ValueEnum;

use super::ask::Asker;
use super::ui::{BOLD, Ui};
use crate::error::{Error, Result};
use crate::merge::{Conflict, Decision, Reason};
use crate::text;

const MAX_LINES: usize = 12;
const CONTEXT_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Policy {
    /// Keep your side of each
    Mine,
    /// Take the new render's side of each
    New,
    /// Write Git's conflict markers, and commit nothing
    Markers,
}

impl Policy {
    pub fn decision(self) -> Decision {
        match self {
            Self::Mine => Decision::Mine,
            Self::New => Decision::New,
            Self::Markers => Decision::Markers,
        }
    }
}

pub fn ask(conflict: &Conflict, asker: &Asker, ui: &Ui) -> Result<Decision> {
    const MINE: &str = "Keep mine";
    const NEW: &str = "Take the new render's";
    ui.tell(describe(conflict));
    Ok(match *asker.choose("Which side?", &[MINE, NEW, "Stop, and write nothing"])? {
        MINE => Decision::Mine,
        NEW => Decision::New,
        _ => Decision::Undecided,
    })
}

pub fn describe(conflict: &Conflict) -> String {
    let key = conflict.key.as_ref().map(|key| format!(" at {key}")).unwrap_or_default();
    let mut text = format!("{BOLD}{}{BOLD:#}{key}: {}", conflict.file, conflict.reason);
    if conflict.reason.is_decidable() {
        let Conflict { base, mine, new, .. } = conflict;
        let start = match (base, mine, new) {
            (Some(a), Some(b), _) | (Some(a), None, Some(b)) | (None, Some(a), Some(b)) => {
                start_of_excerpt(a, b)
            }
            _ => 0,
        };
        for (side, value) in [("base", base), ("mine", mine), ("new ", new)] {
            let lines = value.as_deref().map_or(vec!["(absent)"], |it| excerpt(it, start));
            text += &format!("\n  {side}: {}", lines.join("\n        "));
        }
    } else if let (Reason::Invalid, Some(detail), _) | (Reason::EditFailed, _, Some(detail)) =
        (conflict.reason, &conflict.mine, &conflict.new)
    {
        text += &format!("\n  {}", detail.replace('\n', "\n  "));
    }
    text
}

/// The line to show two long values from, so that their first difference is in sight.
fn start_of_excerpt(a: &str, b: &str) -> usize {
    let [a, b] = [a, b].map(|value| value.strip_prefix("---\n").unwrap_or(value).lines());
    let same = a.zip(b).take_while(|(a, b)| a.trim() == b.trim()).count();
    if same + CONTEXT_LINES < MAX_LINES { 0 } else { same - CONTEXT_LINES }
}

/// As many lines as are shown, from `start` or else the last ones, with a sign for what is left out.
fn excerpt(value: &str, start: usize) -> Vec<&str> {
    let lines: Vec<&str> = value.lines().collect();
    let start = start.min(lines.len().saturating_sub(CONTEXT_LINES));
    let start = if lines.len() <= MAX_LINES { 0 } else { start };
    let end = lines.len().min(start + MAX_LINES);
    let (before, after) = ((start > 0).then_some("…"), (end < lines.len()).then_some("…"));
    before.into_iter().chain(lines[start..end].iter().copied()).chain(after).collect()
}

pub fn undecided(conflicts: &[Conflict]) -> Error {
    let hint = if conflicts.iter().all(|conflict| conflict.reason.is_decidable()) {
        "decide with --conflicts mine, new or markers, or one by one on a terminal"
    } else {
        "correct the files, or put one back with `regenerate --restore PATH`"
    };
    Error::decision(format!("{}; nothing was written", text::count(conflicts.len(), "conflict")))
        .details(conflicts.iter().map(describe))
        .hint(hint)
}

pub fn marked(conflicts: &[Conflict]) -> Error {
    let count = text::count(conflicts.len(), "conflict");
    Error::decision(format!("{count} written between markers; nothing was committed"))
        .details(conflicts.iter().map(describe))
        .hint("keep one side of each, then commit everything that changed, .planewright/ included")
}
