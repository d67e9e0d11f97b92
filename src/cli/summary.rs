//! The result of a writing command, as text or JSON.

use serde::Serialize;

use super::ui::{BOLD, Format, GREEN, RED, Ui, YELLOW};
use crate::error::{Error, Result};
use crate::generate::{Effect, FileChange, Review};
use crate::merge::{Conflict, Note};
use crate::pins::Pin;
use crate::plan::guard::{Hazard, Leaving};
use crate::text;

const MAX_LISTED: usize = 40;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary<'p> {
    pub subject: String,
    pub dry_run: bool,
    pub written: bool,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub pushed: bool,
    pub files: Vec<FileChange<'p>>,
    pins: Vec<&'p Pin>,
    conflicts: &'p [Conflict],
    hazards: Vec<Hazard>,
    leaving: Vec<Leaving>,
    notes: &'p [Note],
    /// What may be lost where the guard cannot see. `advice` has these too.
    warnings: Vec<String>,
    pub advice: Vec<String>,
    #[serde(skip)]
    pub visible_files: Vec<FileChange<'p>>,
}

impl<'p> Summary<'p> {
    pub fn new(review: &Review<'p>, subject: String, dry_run: bool) -> Self {
        let (plan, project, warnings) = (review.plan, review.project, review.warnings());
        let visible_files = plan.visible_files(project);
        let mut advice = [plan.advice.clone(), warnings.clone()].concat();
        if project.is_generated() {
            advice.extend(review.consequences(&visible_files));
        }
        Self {
            subject,
            dry_run,
            files: plan.all_files(project),
            pins: plan.changing_pins(),
            conflicts: &plan.conflicts,
            hazards: [review.blockers.clone(), review.assessment.hazards.clone()].concat(),
            leaving: review.assessment.leaving.clone(),
            warnings,
            notes: &plan.notes,
            advice,
            visible_files,
            ..Self::default()
        }
    }

    /// Passes an error on. A program that reads JSON first gets to know how far things came.
    pub fn failing(&self, ui: &Ui, error: Error) -> Error {
        if ui.format == Format::Json {
            // The error at hand matters more than one about printing.
            let _ = ui.print_json(self);
        } else if self.written {
            self.warnings.iter().for_each(|warning| ui.warn(warning));
        }
        error
    }

    pub fn print(&self, ui: &Ui) -> Result<()> {
        self.print_as(ui, &self.text())
    }

    /// Prints JSON if that was asked for, and otherwise `text` and the advice.
    pub fn print_as(&self, ui: &Ui, text: &str) -> Result<()> {
        if ui.format == Format::Json {
            return ui.print_json(self);
        }
        if !ui.quiet || self.dry_run {
            ui.print(text)?;
        }
        let advice = self.advice.iter().filter(|line| !self.warnings.contains(line));
        for line in self.notes.iter().map(ToString::to_string).chain(advice.cloned()) {
            ui.advise(line);
        }
        // Even with --quiet, since silence means safe.
        self.warnings.iter().for_each(|warning| ui.warn(warning));
        Ok(())
    }

    pub fn text(&self) -> String {
        if self.files.is_empty() && self.pushed {
            return "Nothing to commit. Pushed the branch.\n".to_owned();
        } else if self.files.is_empty() {
            return "Nothing to do.\n".to_owned();
        }
        let mut text = format!("{BOLD}{}{BOLD:#}\n", self.subject);
        text += &listed(self.pins.iter().map(|pin| pin.movement()));
        text += &listed(self.visible_files.iter().map(file_line));
        if !self.hazards.is_empty() {
            text += "Allowed with --allow-delete:\n";
            text += &listed(self.hazards.iter().map(hazard_line));
        }
        if !self.leaving.is_empty() {
            text += "Argo CD will no longer manage:\n";
            text += &listed(self.leaving.iter().map(|it| format!("{} ({})", it.object, it.file)));
        }
        text + &self.outcome() + "\n"
    }

    pub fn outcome(&self) -> String {
        let on_branch = self.branch.as_ref().map(|it| format!(" on {it}")).unwrap_or_default();
        let pushed = if self.pushed { ", and pushed it" } else { "" };
        match &self.commit {
            Some(commit) => format!("Committed {commit:.7}{on_branch}{pushed}."),
            None if self.dry_run => "This was a dry run: nothing was written.".to_owned(),
            None => "The files are written, but no commit was made.".to_owned(),
        }
    }
}

pub fn file_line(file: &FileChange) -> String {
    let (colour, sign) = match file.change {
        Effect::Added => (GREEN, '+'),
        Effect::Changed => (YELLOW, '~'),
        Effect::Removed => (RED, '-'),
    };
    format!("{colour}{sign}{colour:#} {}", file.path)
}

pub fn hazard_line(hazard: &Hazard) -> String {
    format!("{hazard} ({})", hazard.file)
}

/// A list under its title, or nothing if it is empty.
pub fn section(title: &str, lines: impl IntoIterator<Item: ToString>) -> String {
    let lines = listed(lines.into_iter().map(|line| line.to_string()));
    if lines.is_empty() { lines } else { format!("{BOLD}{title}:{BOLD:#}\n{lines}") }
}

/// Indented lines, and a count in place of those beyond what anyone reads.
fn listed(lines: impl IntoIterator<Item = String>) -> String {
    let lines = text::capped(lines, MAX_LISTED, "; --output json lists them all");
    lines.iter().map(|line| format!("  {line}\n")).collect()
}
