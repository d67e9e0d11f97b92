//! `planewright status`

use std::collections::BTreeSet;

use serde::Serialize;

use super::summary::{file_line, hazard_line, listed};
use super::ui::{BOLD, Format, Ui};
use super::{Outcome, conflicts, write};
use crate::adopt::improvements::{self, Improvement};
use crate::error::Result;
use crate::generate::{FileChange, Intent, Review};
use crate::guard::Hazard;
use crate::merge::{Conflict, same_but_for_format};
use crate::pins::Pin;

/// Show what is edited, what `regenerate` would change, and which pins are behind
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planewright status
  planewright status --check --output json")]
pub struct Args {
    /// Exit with 1 if `regenerate` would change a file that Argo CD or Renovate reads
    #[arg(long)]
    check: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'p> {
    drift: bool,
    edited: BTreeSet<&'p str>,
    deleted: Vec<&'p str>,
    /// Generated files that an adopted repository has never had.
    absent: Vec<&'p str>,
    moved: Vec<Move<'p>>,
    pending: Vec<FileChange<'p>>,
    conflicts: &'p [Conflict],
    hazards: &'p [Hazard],
    pins: Vec<PinStatus<'p>>,
    improvements: Vec<&'static Improvement>,
}

#[derive(Serialize)]
struct Move<'p> {
    from: &'p str,
    to: &'p str,
}

#[derive(Serialize)]
struct PinStatus<'p> {
    #[serde(flatten)]
    pin: &'p Pin,
    behind: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Outcome> {
    let (project, plan) = write::preview(ui)?;
    let review = plan.review(&project, Intent::default())?;
    let status = Status::of(&review);
    if ui.format == Format::Json {
        ui.print_json(&status)?;
    } else {
        ui.print(status.text())?;
        plan.advice.iter().for_each(|line| ui.advise(line));
        review.warnings().iter().for_each(|warning| ui.warn(warning));
    }
    Ok(if args.check && status.drift { Outcome::Findings } else { Outcome::Done })
}

impl<'p> Status<'p> {
    fn of(review: &'p Review) -> Self {
        let (project, plan) = (review.project, review.plan);
        let mut status = Self {
            drift: plan.has_drift(),
            pending: plan.visible_files(project),
            conflicts: &plan.conflicts,
            hazards: &review.assessment.hazards,
            pins: plan.pins.iter().map(|pin| PinStatus { pin, behind: pin.is_behind() }).collect(),
            improvements: improvements::available(project, plan),
            ..Self::default()
        };
        let reassembled = plan.regrouping.reassembled(&project.files);
        for (path, generated) in &plan.base {
            let mut places = plan.regrouping.hosts_of(path);
            places.extend(plan.moves.get(path).map(String::as_str));
            let elsewhere = places.iter().filter(|to| **to != path);
            status.moved.extend(elsewhere.map(|to| Move { from: path, to }));
            if places.is_empty() || project.files.contains_key(path) {
                places.insert(path);
            }
            match reassembled.get(path).or_else(|| project.files.get(*places.first()?)) {
                _ if plan.absent.contains(path) => status.absent.push(path),
                Some(content) if !same_but_for_format(path, content, generated) => {
                    status.edited.extend(places)
                }
                // A write-once file that the user's own files make needless may never have been written.
                None if plan.rendered.write_once.get(path).is_none_or(|unless| unless == path) => {
                    status.deleted.push(path)
                }
                _ => {}
            }
        }
        status
    }

    fn text(&self) -> String {
        let behind =
            self.pins.iter().filter(|it| it.behind).filter_map(|PinStatus { pin, .. }| {
                Some(format!("{} {} → {}", pin.name, pin.lowest, pin.latest.as_ref()?))
            });
        let conflicts = self.conflicts.iter().map(conflicts::describe);
        let sections: [(&str, Vec<String>); 7] = [
            ("Edited", self.edited.iter().map(ToString::to_string).collect()),
            ("Deleted", self.deleted.iter().map(ToString::to_string).collect()),
            ("Moved", self.moved.iter().map(|it| format!("{} → {}", it.from, it.to)).collect()),
            ("Pending, for `planewright regenerate`", self.pending.iter().map(file_line).collect()),
            ("Conflicts", conflicts.map(|it| it.replace('\n', "\n  ")).collect()),
            ("Would delete or strand", self.hazards.iter().map(hazard_line).collect()),
            ("Behind the catalog, for `planewright upgrade`", behind.collect()),
        ];
        let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        let mut text: String = sections
            .map(|(title, lines)| format!("{BOLD}{title}:{BOLD:#}\n{}", listed(lines)))
            .collect();
        text += &super::improve::offers(&self.improvements);
        if self.pending.is_empty() && self.conflicts.is_empty() {
            text += "Up to date with planewright.yaml.\n";
        }
        text
    }
}
