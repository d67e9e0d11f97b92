//! A report for programs.

use serde_json::{Value, json};

use crate::check::{Report, Severity};

pub fn document(report: &Report) -> Value {
    let findings = report.findings.iter().map(|finding| {
        json!({
            "rule": finding.rule,
            "severity": finding.severity,
            "file": finding.location.file,
            "line": finding.location.line,
            "column": finding.location.column,
            "message": finding.message,
            "help": finding.help,
        })
    });
    let not_checked =
        report.not_checked.iter().map(|it| json!({"reason": it.obstacle, "file": it.file}));
    json!({
        "findings": Value::from_iter(findings),
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "silenced": report.silenced,
        "checked": {"files": report.files, "objects": report.objects, "applications": report.applications},
        "notChecked": Value::from_iter(not_checked),
    })
}
