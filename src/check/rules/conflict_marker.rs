use crate::check::{Findings, Rule, Subject};
use crate::error::Location;

pub const RULE: Rule = Rule {
    id: "conflict-marker",
    summary: "A file holds the markers of an unresolved merge",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    for file in subject.files.iter() {
        if let Some(start) = file.conflict_marker() {
            findings.error(
                Location::new(&file.path, &file.text, start..start + "<<<<<<<".len()),
                "the file holds an unresolved merge conflict",
                "keep one side of each conflict, and remove the markers",
            );
        }
    }
}
