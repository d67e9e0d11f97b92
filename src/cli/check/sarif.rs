//! A report for code scanning, in SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::{Finding, RULES, Report};
use crate::tree;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn document(report: &Report, prefix: &str) -> Value {
    let rules =
        RULES.iter().map(|rule| json!({"id": rule.id, "shortDescription": {"text": rule.summary}}));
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
            "results": Value::from_iter(report.findings.iter().map(|finding| result(finding, prefix))),
        }],
    })
}

fn result(finding: &Finding, prefix: &str) -> Value {
    let location = &finding.location;
    let path = tree::join(prefix, &location.file);
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": format!("{}\n{}", finding.message, finding.help)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&path, ESCAPED).to_string()},
            "region": {"startLine": location.line, "startColumn": location.column},
        }}],
    })
}
