//! A report for people.

use annotate_snippets::Level;

use crate::check::{Finding, Report, Severity};
use crate::cli::ui::{self, BOLD, GREEN, RED, YELLOW};
use crate::text;

pub fn findings(report: &Report) -> String {
    report.findings.iter().map(finding).collect()
}

fn finding(Finding { rule, severity, location, message, help }: &Finding) -> String {
    let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let diagnostic = ui::diagnostic(level, Some(rule), message, Some(location));
    format!("{diagnostic}\n{BOLD}help:{BOLD:#} {help}\n\n")
}

pub fn summary(report: &Report) -> String {
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let [of_errors, of_warnings] = [text::count(errors, "error"), text::count(warnings, "warning")];
    let (style, verdict) = match (errors, warnings) {
        (0, 0) => (GREEN, "No findings".to_owned()),
        (0, _) => (YELLOW, of_warnings),
        (_, 0) => (RED, of_errors),
        _ => (RED, format!("{of_errors} and {of_warnings}")),
    };
    let silenced = match report.silenced {
        0 => String::new(),
        count => format!("; {count} silenced"),
    };
    let blind = match report.not_checked.len() {
        0 => String::new(),
        count => format!("; {YELLOW}{}{YELLOW:#}", text::count(count, "blind spot")),
    };
    format!(
        "{style}{verdict}{style:#} in {} ({}, {}){silenced}{blind}.\n",
        text::count(report.files, "file"),
        text::count(report.objects, "object"),
        text::count(report.applications, "Application"),
    )
}
