//! What Helm prints, with its templates' names turned into this repository's paths.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::expand::tools::{Failure, Job, Piece};
use crate::process;

pub fn pieces(job: &Job, output: &str) -> Vec<Piece> {
    let piece = |headed: &str| {
        let (source, text) = headed.split_once('\n')?;
        Some(Piece { text: format!("{text}\n"), template: job.own_path(source.trim()) })
    };
    format!("\n{output}").split("\n---\n# Source: ").skip(1).filter_map(piece).collect()
}

pub fn failure(job: &Job, complaint: &str) -> Failure {
    static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([^\s:()"]+/templates/[^\s:()"]+)(?::(\d+))?"#).expect("the pattern is valid")
    });
    // Warnings come before the error, and after it the advice to pass a flag that we do not have.
    let error = complaint.split_once("Error: ").map_or(complaint, |(_, error)| error);
    let error = error.split("Use --debug flag").next().unwrap_or_default();
    // Of a chain of includes, the first is the manifest and the last the helper that failed.
    let blamed = TEMPLATE.captures(error);
    Failure {
        message: process::one_line(error),
        file: blamed.as_ref().and_then(|found| job.own_path(&found[1])),
        line: blamed.and_then(|found| found.get(2)?.as_str().parse().ok()),
    }
}
