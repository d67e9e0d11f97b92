//! `planewright status`

use std::collections::BTreeSet;
use std::process::ExitCode;

use serde::Serialize;

use super::summary::{file_line, hazard_line, section};
use super::ui::{Format, Ui};
use super::{conflicts, write};
use crate::adopt::improvements::{self, Improvement};
use crate::error::Result;
use crate::generate::{FileChange, Intent, Review};
use crate::merge::{Conflict, same_but_for_format};
use crate::pins::Pin;
use crate::plan::guard::Hazard;

/// Show what is edited, what `regenerate` would change, and which pins are behind
#[derive(clap::Args)]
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

pub fn run(args: Args, ui: &Ui) -> Result<ExitCode> {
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
    Ok(if args.check && status.drift { ExitCode::FAILURE } else { ExitCode::SUCCESS })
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
                Some(it) if !same_but_for_format(path, it, generated) => {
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
        let mut text = section("Edited", &self.edited);
        text += &section("Deleted", &self.deleted);
        text += &section("Moved", self.moved.iter().map(|it| format!("{} → {}", it.from, it.to)));
        text +=
            &section("Pending, for `planewright regenerate`", self.pending.iter().map(file_line));
        text += &section("Conflicts", conflicts.map(|it| it.replace('\n', "\n  ")));
        text += &section("Would delete or strand", self.hazards.iter().map(hazard_line));
        text += &section("Behind the catalog, for `planewright upgrade`", behind);
        text += &super::improve::offers(&self.improvements);
        if self.pending.is_empty() && self.conflicts.is_empty() {
            text += "Up to date with planewright.yaml.\n";
        }
        text
    }
}
