//! A report for code scanning, in SARIF 2.1.0.

use serde_json::{Value, json};

use crate::check::{Finding, RULES, Report};
use crate::tree;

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
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": format!("{}\n{}", finding.message, finding.help)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&tree::join(prefix, &location.file))},
            "region": {"startLine": location.line, "startColumn": location.column},
        }}],
    })
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
