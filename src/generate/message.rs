//! What a plan changes, in words: for the terminal and for the commit.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Plan, Project, Review};
use crate::pins::Pin;
use crate::plan::ALLOW_DELETE_TRAILER;
use crate::plan::guard::Assessment;
use crate::repo::base;
use crate::{spec, text, tree};

/// A longer list says nothing that the diff does not.
const MAX_LISTED: usize = 30;
const MAX_SUBJECT: usize = 72;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Added,
    Changed,
    Removed,
}

#[derive(Serialize)]
pub struct FileChange<'p> {
    pub path: &'p str,
    pub change: Effect,
}

impl Plan {
    pub fn all_files(&self, project: &Project) -> Vec<FileChange<'_>> {
        let files = self.changes.iter().map(|(path, content)| {
            let change = match content {
                None => Effect::Removed,
                Some(_) if project.disk.contains_key(path) => Effect::Changed,
                Some(_) => Effect::Added,
            };
            FileChange { path, change }
        });
        files.collect()
    }

    /// All but planewright's own records.
    pub fn visible_files(&self, project: &Project) -> Vec<FileChange<'_>> {
        self.all_files(project).into_iter().filter(|file| !base::is_own(file.path)).collect()
    }

    pub fn changing_pins(&self) -> Vec<&Pin> {
        self.pins.iter().filter(|pin| pin.is_changing).collect()
    }

    /// A subject for a change that no command names, such as an edit to the spec.
    pub fn subject(&self, project: &Project) -> String {
        let pins = self.changing_pins();
        if !pins.is_empty() {
            let rises =
                |pin: &&Pin| pin.current.as_ref().is_some_and(|it| !it.is_above(&pin.version));
            let verb = if pins.iter().all(rises) { "Upgrade " } else { "Pin " };
            let versions = pins.iter().map(|pin| format!("{} to {}", pin.name, pin.version));
            return shortened(verb, versions.collect());
        }
        let mut files = self.visible_files(project);
        // Changed files, and those at the top such as the README, mostly follow from the others.
        files.sort_by_key(|file| (!file.path.contains('/'), file.change == Effect::Changed));
        let files = files.iter().filter(|file| file.path != spec::FILE_NAME).map(|file| {
            let verb = match file.change {
                Effect::Added => "add",
                Effect::Changed if self.restored.contains(file.path) => "restore",
                Effect::Changed => "update",
                Effect::Removed => "remove",
            };
            format!("{verb} {}", short_name(file.path))
        });
        match files.collect::<Vec<_>>() {
            files if files.is_empty() => "Record the platform's settings".to_owned(),
            files => shortened("Regenerate: ", files),
        }
    }
}

impl Review<'_> {
    /// The commit's message: the user's own or else a description, and a trailer for each allowed hazard.
    pub(super) fn message(&self, subject: &str, own: Option<&str>) -> String {
        let mut message = own.map_or_else(|| self.description(subject), |own| format!("{own}\n"));
        let Assessment { hazards, foreseen, .. } = &self.assessment;
        let foreseen = foreseen.iter().filter(|_| !hazards.is_empty());
        let allowed: BTreeSet<_> = hazards.iter().map(|it| &it.object).chain(foreseen).collect();
        message.extend((!allowed.is_empty()).then_some('\n'));
        message.extend(allowed.iter().map(|object| format!("{ALLOW_DELETE_TRAILER}: {object}\n")));
        message
    }

    fn description(&self, subject: &str) -> String {
        let plan = self.plan;
        let files = plan.visible_files(self.project);
        let paths = |effect| {
            files.iter().filter(|it| it.change == effect).map(|it| it.path.to_owned()).collect()
        };
        let Assessment { hazards, warnings, leaving, .. } = &self.assessment;
        let notes = plan.notes.iter().map(ToString::to_string).chain(plan.pins.advice.clone());
        let sections: [(&str, Vec<String>); 8] = [
            ("Versions", plan.changing_pins().iter().map(|pin| pin.movement()).collect()),
            ("Added", paths(Effect::Added)),
            ("Changed", paths(Effect::Changed)),
            ("Removed", paths(Effect::Removed)),
            ("Allowed with --allow-delete", hazards.iter().map(ToString::to_string).collect()),
            ("No longer synced", leaving.iter().map(|it| it.object.clone()).collect()),
            ("Warnings", warnings.clone()),
            ("Notes", notes.collect()),
        ];
        let mut message = format!("{subject}\n");
        for (title, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            let lines = text::capped(lines, MAX_LISTED, "").join("\n- ");
            message += &format!("\n{title}:\n- {lines}\n");
        }
        crate::credential::mask(&message).into_owned()
    }
}

/// A file's name, or its whole path where many have that name.
fn short_name(path: &str) -> &str {
    let name = tree::file_name(path);
    let is_telling = name.contains('-') && !name.starts_with("values");
    if is_telling { name.trim_end_matches(".yaml") } else { path }
}

/// Names as many of `parts` as fit into a subject, but no more than five, and counts the rest.
fn shortened(start: &str, parts: Vec<String>) -> String {
    let with = |kept: usize| {
        let mut named = parts[..kept].to_vec();
        named.extend((kept < parts.len()).then(|| format!("{} more", parts.len() - kept)));
        format!("{start}{}", text::join_and(&named))
    };
    let mut longer = (2..=parts.len().min(5)).rev().map(with);
    longer.find(|subject| subject.len() <= MAX_SUBJECT).unwrap_or_else(|| with(1))
}
