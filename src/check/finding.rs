//! What a rule reports.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use crate::credential;
use crate::inventory::{BlindSpot, File, FileId, FileNode, Files, Spot};
use crate::location::{Location, Locator};

/// The ids of the rules whose findings are treated specially.
pub const TOO_LARGE: &str = "too-large";
pub const EXPOSED_CREDENTIAL: &str = "exposed-credential";

/// The memory for one rule's findings, which is enough for about 15,000 of them.
const MAX_BYTES_PER_RULE: usize = 16 << 20;
/// What a finding takes besides its words, with its source line.
const BYTES_PER_FINDING: usize = 900;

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

/// What a rule points at.
pub(super) enum Position<'a> {
    Span(&'a File, Range<usize>),
    /// One that has been resolved before, as an error's has.
    Located(Location),
}

impl<'a> From<FileNode<'a>> for Position<'a> {
    fn from(node: FileNode<'a>) -> Self {
        Self::Span(node.file, node.yaml.span.clone())
    }
}

impl<'a> From<Spot<'a>> for Position<'a> {
    fn from(spot: Spot<'a>) -> Self {
        Self::Span(spot.file, spot.span)
    }
}

/// A finding whose line has not been looked up yet.
pub(super) struct Pending {
    rule: &'static str,
    severity: Severity,
    file: FileId,
    span: Range<usize>,
    location: Option<Location>,
    message: String,
    help: String,
    /// How the file came to be, if the finding has been traced from a derived one.
    label: Option<String>,
    /// Whether it has been traced only to a place nearby, which other findings may share.
    is_approximate: bool,
}

/// One rule's findings. A place is reported once, however many Applications lead to it.
pub(super) struct Findings {
    rule: &'static str,
    pub found: Vec<Pending>,
    /// What the rule could not judge.
    pub blind_spots: Vec<BlindSpot>,
    places: HashSet<(FileId, usize)>,
    bytes: usize,
}

impl Findings {
    pub fn new(rule: &'static str) -> Self {
        Self { rule, found: Vec::new(), blind_spots: Vec::new(), places: HashSet::new(), bytes: 0 }
    }

    pub fn add<'a>(
        &mut self,
        severity: Severity,
        at: impl Into<Position<'a>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let (file, span, location) = match at.into() {
            Position::Span(file, span) => (file.id(), span, None),
            Position::Located(location) => (
                FileId::Written(location.file.clone()),
                location.line..location.line,
                Some(location),
            ),
        };
        if self.bytes > MAX_BYTES_PER_RULE || !self.places.insert((file.clone(), span.start)) {
            return;
        }
        let (rule, message, help) = (self.rule, message.into(), help.into());
        self.bytes += BYTES_PER_FINDING + message.len() + help.len();
        let finding = Pending {
            rule,
            severity,
            file,
            span,
            location,
            message,
            help,
            label: None,
            is_approximate: false,
        };
        self.found.push(if self.bytes <= MAX_BYTES_PER_RULE {
            finding
        } else {
            Pending {
                rule: TOO_LARGE,
                severity: Severity::Error,
                message: format!("`{rule}` has too many findings, so further ones are left out"),
                help: "correct those that are shown, and check again".to_owned(),
                ..finding
            }
        });
    }

    pub fn error<'a>(
        &mut self,
        at: impl Into<Position<'a>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(Severity::Error, at, message, help);
    }

    pub fn warn<'a>(
        &mut self,
        at: impl Into<Position<'a>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(Severity::Warning, at, message, help);
    }
}

/// Looks up each finding's line and masks its credentials, in one pass over each written file.
pub(super) fn locate(pending: Vec<Pending>, files: &Files) -> Vec<Finding> {
    let mut pending: Vec<_> = pending.into_par_iter().filter_map(|it| traced(it, files)).collect();
    // Of the findings that have come to one place, an error stays.
    let place = |it: &Pending| (it.file.clone(), it.span.start, it.rule);
    pending.sort_by_cached_key(|it| (place(it), it.severity != Severity::Error));
    pending.dedup_by_key(|it| (place(it), it.is_approximate.then(|| it.message.clone())));
    let by_file = pending.par_chunk_by(|a, b| a.file == b.file);
    let mut found: Vec<_> = by_file.flat_map_iter(|it| locate_in_file(it, files)).collect();
    for (finding, pending) in found.iter_mut().zip(&pending) {
        finding.message.extend(pending.label.iter().map(|label| format!(" ({label})")));
    }
    found
}

/// Moves a finding in a derived file to what has caused it. `None` if nothing in the repository
/// has, and it may be due to a guess, or is only a remark on someone else's chart.
fn traced(finding: Pending, files: &Files) -> Option<Pending> {
    let Some((file, derivation)) =
        files.by_id(&finding.file).and_then(|it| Some((it, it.derivation()?)))
    else {
        return Some(finding);
    };
    let at = files.trace(file, finding.span.clone());
    let is_remark = derivation.is_foreign && finding.severity == Severity::Warning;
    let is_dropped =
        !at.is_exact && (derivation.is_guess || is_remark) && finding.rule != TOO_LARGE;
    let label = Some(derivation.label.clone()).filter(|label| !label.is_empty());
    let (file, span, is_approximate) = (at.file.id(), at.span, !at.is_exact);
    (!is_dropped).then_some(Pending { file, span, label, is_approximate, ..finding })
}

fn locate_in_file(pending: &[Pending], files: &Files) -> Vec<Finding> {
    let file = files.by_id(&pending[0].file);
    let path = file.map_or("", |file| &file.path);
    let (text, documents) = file.map_or(("", &[][..]), |file| (&file.text, &file.documents));
    let mut locator = Locator::new(path, text, &credential::in_parsed_file(text, documents));
    let locate = |pending: &Pending| {
        let location = locator.locate(pending.span.clone());
        // A message may repeat a value of its line.
        let hidden = locator.hidden();
        Finding {
            rule: pending.rule,
            severity: pending.severity,
            location: pending.location.clone().unwrap_or(location),
            message: hidden.mask(&pending.message).into_owned(),
            help: hidden.mask(&pending.help).into_owned(),
        }
    };
    pending.iter().map(locate).collect()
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
