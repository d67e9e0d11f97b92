use crate::check::{Findings, Position, Subject};
use crate::spec;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for file in subject.files.iter() {
        let Some(start) = file.conflict_marker() else { continue };
        let help = match file.path.as_str() {
            spec::FILE_NAME => spec::CONFLICT_HINT,
            _ => "keep one side of each conflict, and remove the markers",
        };
        let marker = Position::Span(file, start..start + "<<<<<<<".len());
        findings.error(marker, "the file contains an unresolved merge conflict", help);
    }
}
