use std::collections::HashSet;

use super::project_violation;
use crate::check::{Findings, Position, Subject};
use crate::expand::compose::Reason;
use crate::text;

const HELP: &str = "look for something that multiplies by mistake, or check one folder at a time";

/// Each limit is reported where it is first reached, since all that follows has the same cause.
pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut left_out = subject.files.iter().filter(|file| file.is_left_out);
    if let Some(file) = left_out.next()
        && let Some(error) = &file.error
    {
        let files = text::count(1 + left_out.count(), "file");
        let message = format!("{}, which leaves {files} unread", error.message);
        findings.error(Position::Span(file, 0..0), message, HELP);
    }
    let mut reported = HashSet::new();
    for overrun in subject.overruns.iter().filter(|overrun| reported.insert(overrun.limit)) {
        findings.error(overrun.node, overrun.to_string(), HELP);
    }
    let mut gaps = subject
        .composites
        .all
        .iter()
        .flat_map(|it| it.outcome.unseen.iter().map(move |gap| (it, gap)));
    if let Some((composite, gap)) = gaps.find(|(_, gap)| gap.reason == Reason::Limit) {
        let message = format!("composing {} passes a limit here", composite.outermost);
        findings.error(composite.spot(&gap.place), message, HELP);
    }
    if let (_, Some(project)) = project_violation::projects_within_limit(subject) {
        let message = "the projects have too many patterns, so those from here on are not checked";
        findings.error(project.node_at("kind"), message, HELP);
    }
    if let Some(root) = subject.first_uncompared_root {
        let message = "too many root Applications share too much to compare what each one syncs";
        findings.error(subject.apps[root].object.node_at("kind"), message, HELP);
    }
}
