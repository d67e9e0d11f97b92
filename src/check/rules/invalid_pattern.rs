use regex_lite::Regex;

use super::{project_violation, unwatched_pin};
use crate::check::{Findings, Subject};
use crate::inventory::crossplane::{API_GROUP, XRD};
use crate::inventory::{FileNode, Obstacle};

const HELP: &str = "close each `[`, `{` and `(`, or make it simpler";

/// These are warnings, since the tool that a pattern is meant for may read more than we can.
pub fn check(subject: &Subject, findings: &mut Findings) {
    for entry in subject.unfollowed.iter().filter(|entry| entry.obstacle == Obstacle::Pattern) {
        findings.warn(entry.node, "the pattern cannot be read, so its files are not checked", HELP);
    }
    for project in project_violation::projects_within_limit(subject).0 {
        for pattern in project_violation::unreadable_patterns(project) {
            let message = "the pattern cannot be read, so what it allows is not checked";
            findings.warn(pattern, message, HELP);
        }
    }
    for definition in subject.of_kind(API_GROUP, XRD) {
        schema_patterns(definition.root, findings);
    }
    if let Some(config) = unwatched_pin::config_with_unreadable_pattern(subject) {
        let message = "a file pattern in here cannot be read, so it is taken to match every file";
        findings.warn(config, message, HELP);
    }
}

fn schema_patterns(schema: FileNode, findings: &mut Findings) {
    // Kubernetes knows Unicode's classes, and the library here does not.
    let is_unreadable = |pattern: &str| !pattern.contains(r"\p") && Regex::new(pattern).is_err();
    if let Some((node, pattern)) = schema.node_and_text("pattern")
        && schema.text_at("type") == Some("string")
        && is_unreadable(pattern)
    {
        findings.warn(node, "the pattern cannot be read, so no value is checked against it", HELP);
    }
    let values = schema.yaml.entries().iter().map(|entry| schema.to(&entry.value));
    values.chain(schema.items()).for_each(|inner| schema_patterns(inner, findings));
}
