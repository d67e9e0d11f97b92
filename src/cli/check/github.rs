//! A report as GitHub Actions' workflow commands, which annotate a pull request's lines.

use crate::check::{Finding, Report, Severity};
use crate::tree;

pub fn annotations(report: &Report, prefix: &str) -> String {
    report.findings.iter().map(|finding| annotation(finding, prefix)).collect()
}

fn annotation(finding: &Finding, prefix: &str) -> String {
    let Finding { rule, location, message, help, .. } = finding;
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let file = escape(&tree::join(prefix, &location.file)).replace(':', "%3A").replace(',', "%2C");
    let text = escape(&format!("{message}\n{help}"));
    format!(
        "::{command} file={file},line={},col={},title={rule}::{text}\n",
        location.line, location.column
    )
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
