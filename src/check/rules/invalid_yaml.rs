use std::collections::HashSet;

use crate::check::facts::FACTS;
use crate::check::{Findings, Position, Severity, Subject};
use crate::yaml::MAX_FILE_BYTES;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let listed = subject.sources().flat_map(|source| &source.manifest_files);
    let listed: HashSet<&str> = listed.map(|file| &*file.path).collect();
    let values = subject.sources().flat_map(|source| &source.value_files);
    let values: HashSet<&str> = values.map(|file| &*file.path).collect();
    for file in subject.files.iter().filter(|file| file.conflict_marker().is_none()) {
        // `too-large` reports the files that a total has left out.
        let Some(error) = file.error.as_ref().filter(|_| !file.is_left_out) else { continue };
        let bytes = &subject.files.tree[&file.path];
        let text = String::from_utf8_lossy(if bytes.len() > MAX_FILE_BYTES { &[] } else { bytes });
        let is_json = file.path.ends_with(".json");
        let is_needed = subject.is_kustomized(file)
            || file.name() == "Chart.yaml"
            || values.contains(&*file.path)
            || is_json && listed.contains(&*file.path)
            || ["apiVersion:", "kind:", "metadata:"].iter().all(|key| text.contains(key));
        let is_other_data = is_json || file.text.is_empty() || text.contains('\0');
        let is_reported_elsewhere = file.path == crate::spec::FILE_NAME;
        if bytes.len() > MAX_FILE_BYTES && (is_needed || !is_json) {
            let (start, help) = (Position::Span(file, 0..0), "split it");
            findings.add(Severity::Warning, start, format!("not read: {}", error.message), help);
        }
        if bytes.len() > MAX_FILE_BYTES || is_reported_elsewhere || is_other_data && !is_needed {
            continue;
        }
        let location = Position::Span(file, error.offset..error.offset);
        let (before, after) = file.text.split_at(file.text.floor_char_boundary(error.offset));
        let mut line = before.rsplit('\n').take(1).chain(after.lines().take(1));
        let help = if error.is_limit {
            "split the file, or write it with fewer aliases and levels"
        } else if file.text.is_empty() {
            "save it as UTF-8"
        } else if line.any(|half| half.contains('\t')) {
            "indent with spaces: YAML does not allow tabs there"
        } else {
            "correct the file at or just before this place"
        };
        let message = format!("invalid YAML: {}", error.message);
        let is_tolerated = FACTS.tolerated_faults.any_starts(&error.message);
        findings.add(Severity::error_if(is_needed && !is_tolerated), location, message, help);
    }
}
