//! Showing a conflict, and getting a decision on it.

use clap::ValueEnum;

use super::ask::Asker;
use super::ui::{BOLD, Ui};
use crate::error::{Error, Result};
use crate::merge::{Conflict, Decision, Reason};
use crate::text;

const MAX_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Policy {
    /// Keep your side of each
    Mine,
    /// Take the new render's side of each
    New,
    /// Write Git's conflict markers, and commit nothing
    Markers,
}

pub struct Referee<'a> {
    policy: Option<Policy>,
    asker: Option<&'a Asker>,
    ui: &'a Ui,
    /// Once a question has failed or been declined, no further one is asked.
    stopped: Option<Result<()>>,
}

impl<'a> Referee<'a> {
    pub fn new(policy: Option<Policy>, asker: Option<&'a Asker>, ui: &'a Ui) -> Self {
        Self { policy, asker, ui, stopped: None }
    }

    pub fn decide(&mut self, conflict: &Conflict) -> Decision {
        const MINE: &str = "Keep mine";
        const NEW: &str = "Take the new render's";
        match (self.policy, self.asker) {
            (Some(Policy::Mine), _) => Decision::Mine,
            (Some(Policy::New), _) => Decision::New,
            (Some(Policy::Markers), _) => Decision::Markers,
            (None, Some(asker)) if self.stopped.is_none() => {
                self.ui.tell(describe(conflict));
                match asker.choose("Which side?", &[MINE, NEW, "Stop, and write nothing"]) {
                    Ok(&MINE) => Decision::Mine,
                    Ok(&NEW) => Decision::New,
                    other => {
                        self.stopped = Some(other.map(drop));
                        Decision::Undecided
                    }
                }
            }
            (None, _) => Decision::Undecided,
        }
    }

    pub fn finish(self) -> Result<()> {
        self.stopped.unwrap_or(Ok(()))
    }
}

pub fn describe(conflict: &Conflict) -> String {
    let key = conflict.key.as_ref().map(|key| format!(" at {key}")).unwrap_or_default();
    let mut text = format!("{BOLD}{}{BOLD:#}{key}: {}", conflict.file, conflict.reason);
    if conflict.reason.is_decidable() {
        for (side, value) in
            [("base", &conflict.base), ("mine", &conflict.mine), ("new ", &conflict.new)]
        {
            let lines: Vec<&str> = value.as_deref().unwrap_or("(absent)").lines().collect();
            let more = if lines.len() > MAX_LINES { "\n        …" } else { "" };
            text += &format!(
                "\n  {side}: {}{more}",
                lines[..lines.len().min(MAX_LINES)].join("\n        ")
            );
        }
    } else if let (Reason::Invalid, Some(detail), _) | (Reason::EditFailed, _, Some(detail)) =
        (conflict.reason, &conflict.mine, &conflict.new)
    {
        text += &format!("\n  {}", detail.replace('\n', "\n  "));
    }
    text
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
    Error::decision(format!(
        "{} written between markers; nothing was committed",
        text::count(conflicts.len(), "conflict")
    ))
    .details(conflicts.iter().map(describe))
    .hint("keep one side of each, then commit everything that changed, .planewright/ included")
}
