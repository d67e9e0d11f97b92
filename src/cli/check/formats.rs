//! A report in the formats that programs read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::{Finding, RULES, Report, Severity};
use crate::tree;

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// For code scanning, in SARIF 2.1.0.
pub fn sarif(report: &Report, prefix: &str) -> Value {
    let rules = RULES
        .iter()
        .map(|rule| json!({"id": rule.id, "shortDescription": {"text": rule.summary()}}));
    let results = report.findings.iter().map(|finding| sarif_result(finding, prefix));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules),
            }},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(results),
        }],
    })
}

fn sarif_result(finding: &Finding, prefix: &str) -> Value {
    let location = &finding.location;
    let path = tree::join(prefix, &location.file);
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": format!("{}\n{}", finding.message, finding.help)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&path, ESCAPED_IN_URI).to_string()},
            "region": {"startLine": location.line, "startColumn": location.column},
        }}],
    })
}

pub fn json(report: &Report) -> Value {
    let findings =
        report.findings.iter().map(|Finding { rule, severity, location, message, help }| {
            json!({
                "rule": rule,
                "severity": severity,
                "file": location.file,
                "line": location.line,
                "column": location.column,
                "message": message,
                "help": help,
            })
        });
    json!({
        "findings": Value::from_iter(findings),
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "silenced": report.silenced,
        "checked": {"files": report.files, "objects": report.objects, "applications": report.applications},
        "notChecked": report.not_checked,
    })
}

/// GitLab's Code Quality format, which annotates a merge request's lines.
pub fn gitlab(report: &Report, prefix: &str) -> Value {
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

/// GitHub Actions' workflow commands, which annotate a pull request's lines.
pub fn github(report: &Report, prefix: &str) -> String {
    let escape = |text: String| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let annotation = |Finding { rule, severity, location, message, help }: &Finding| {
        let command = if *severity == Severity::Error { "error" } else { "warning" };
        let file =
            escape(tree::join(prefix, &location.file)).replace(':', "%3A").replace(',', "%2C");
        let (line, column) = (location.line, location.column);
        let text = escape(format!("{message}\n{help}"));
        format!("::{command} file={file},line={line},col={column},title={rule}::{text}\n")
    };
    report.findings.iter().map(annotation).collect()
}
