use crate::check::{Findings, Position, Rule, Subject};
use crate::spec;

pub const RULE: Rule = Rule {
    id: "conflict-marker",
    summary: "A file contains the markers of an unresolved merge",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    for file in subject.files.iter() {
        if let Some(start) = file.conflict_marker() {
            findings.error(
                Position::Span(file, start..start + "<<<<<<<".len()),
                "the file contains an unresolved merge conflict",
                match file.path == spec::FILE_NAME {
                    true => spec::CONFLICT_HINT,
                    false => "keep one side of each conflict, and remove the markers",
                },
            );
        }
    }
}
