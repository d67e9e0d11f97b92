//! What a rule reports.

use std::collections::HashSet;

use serde::Serialize;

use crate::error::Location;
use crate::inventory::Spot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The sync will fail or do harm.
    Error,
    Warning,
}

impl Severity {
    pub(super) fn error_if(is_certain: bool) -> Self {
        if is_certain { Self::Error } else { Self::Warning }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// With credentials masked in its source line.
    pub location: Location,
    pub message: String,
    /// What to do.
    pub help: String,
}

impl Finding {
    pub(super) fn order(&self) -> impl Ord {
        (&self.location.file, self.location.line, self.location.column, self.rule)
    }
}

/// One rule's findings. A place is reported once, however many Applications lead to it.
pub(super) struct Findings {
    rule: &'static str,
    found: Vec<Finding>,
    places: HashSet<(String, usize, usize)>,
}

impl From<Spot<'_>> for Location {
    fn from(spot: Spot) -> Self {
        spot.location()
    }
}

impl Findings {
    pub fn new(rule: &'static str) -> Self {
        Self { rule, found: Vec::new(), places: HashSet::new() }
    }

    pub fn add(
        &mut self,
        severity: Severity,
        at: impl Into<Location>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let location = at.into();
        if self.places.insert((location.file.clone(), location.line, location.column)) {
            let (message, help) = (message.into(), help.into());
            self.found.push(Finding { rule: self.rule, severity, location, message, help });
        }
    }

    pub fn error(
        &mut self,
        at: impl Into<Location>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(Severity::Error, at, message, help);
    }

    pub fn warn(
        &mut self,
        at: impl Into<Location>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(Severity::Warning, at, message, help);
    }

    pub fn into_vec(self) -> Vec<Finding> {
        self.found
    }
}

/// "did you mean …?" where a candidate is near, and else `otherwise`.
pub(super) fn nearest_or<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    match crate::text::nearest(word, candidates) {
        Some(near) => format!("did you mean `{near}`? If not, {otherwise}"),
        None => otherwise.to_owned(),
    }
}
