//! A report in GitLab's Code Quality format, which annotates a merge request's lines.

use serde_json::{Value, json};

use crate::check::{Finding, Report, Severity};
use crate::tree;

pub fn document(report: &Report, prefix: &str) -> Value {
    let issue = |Finding { rule, severity, location, message, help }: &Finding| {
        let path = tree::join(prefix, &location.file);
        json!({
            "check_name": rule,
            "description": format!("{message}: {help}"),
            "severity": if *severity == Severity::Error { "critical" } else { "minor" },
            // Without the line, so that a finding stays the same one when lines above it change.
            "fingerprint": format!("{rule} {path} {message}"),
            "location": {"path": path, "lines": {"begin": location.line}},
        })
    };
    report.findings.iter().map(issue).collect()
}
