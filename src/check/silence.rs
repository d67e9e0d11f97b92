//! Findings that a comment or the spec has asked not to hear of.

use globset::GlobMatcher;

use super::{Finding, Settings};
use crate::inventory::{Files, glob};

const COMMENT: &str = "planewright: ignore";

pub struct Silencer<'a> {
    files: &'a Files,
    /// A rule, and the files in which it is silenced if not in all.
    entries: Vec<(&'a str, Option<GlobMatcher>)>,
}

impl<'a> Silencer<'a> {
    pub fn new(files: &'a Files, settings: &'a Settings) -> Self {
        let ignored = settings.spec.iter().flatten().flat_map(|spec| &spec.check.ignore);
        let entries = ignored.filter_map(|entry| match &entry.path {
            Some(pattern) => {
                Some((&*entry.rule, Some(glob(pattern.trim_end_matches('/'), false)?)))
            }
            None => Some((&*entry.rule, None)),
        });
        Self { files, entries: entries.collect() }
    }

    pub fn silences(&self, finding: &Finding) -> bool {
        let file = &finding.location.file;
        let folders = || file.match_indices('/').map(|(end, _)| &file[..end]);
        let covers =
            |glob: &GlobMatcher| glob.is_match(file) || folders().any(|f| glob.is_match(f));
        self.entries
            .iter()
            .any(|(rule, glob)| *rule == finding.rule && glob.as_ref().is_none_or(covers))
            || names_rule(&finding.location.source_line, finding.rule)
            || self.comment_above(finding).is_some_and(|line| names_rule(line, finding.rule))
    }

    fn comment_above(&self, finding: &Finding) -> Option<&str> {
        let text = &self.files.get(&finding.location.file)?.text;
        let line = text.lines().nth(finding.location.line.checked_sub(2)?)?;
        line.trim_start().starts_with('#').then_some(line)
    }
}

fn names_rule(line: &str, rule: &str) -> bool {
    line.split_once(COMMENT).is_some_and(|(before, rules)| {
        before.contains('#') && rules.split([' ', ',']).any(|word| word == rule)
    })
}
