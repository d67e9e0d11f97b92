//! Findings that a comment or the spec silences.

use std::collections::{HashMap, HashSet};

use super::{Context, Finding};
use crate::inventory::{Files, Glob, glob};
use crate::tree;

const COMMENT: &str = "planewright: ignore";

pub struct Silencer<'a> {
    files: &'a Files,
    /// A rule, and the files in which it is silenced if not in all.
    entries: Vec<(&'a str, Option<Glob>)>,
    /// What the comments silence, for each file that has been asked about.
    comments: HashMap<&'a str, HashSet<(usize, &'a str)>>,
}

impl<'a> Silencer<'a> {
    pub fn new(files: &'a Files, context: &'a Context) -> Self {
        let ignored = context.spec.iter().flat_map(|spec| &spec.check.ignore);
        let entries = ignored.filter_map(|entry| match &entry.path {
            Some(path) => Some((&*entry.rule, Some(glob(path.trim_end_matches('/'), false)?))),
            None => Some((&*entry.rule, None)),
        });
        Self { files, entries: entries.collect(), comments: HashMap::new() }
    }

    pub fn silences(&mut self, finding: &Finding) -> bool {
        let file = &finding.location.file;
        let covers = |glob: &Glob| {
            glob.is_match(file) || tree::folders_of(file).any(|folder| glob.is_match(folder))
        };
        let mut of_rule = self.entries.iter().filter(|(rule, _)| *rule == finding.rule);
        of_rule.any(|(_, glob)| glob.as_ref().is_none_or(covers))
            || self.is_silenced_by_comment(finding)
    }

    fn is_silenced_by_comment(&mut self, finding: &Finding) -> bool {
        let Some(file) = self.files.get(&finding.location.file) else { return false };
        let silenced = self.comments.entry(&file.path).or_insert_with(|| comments(&file.text));
        silenced.contains(&(finding.location.line, finding.rule))
    }
}

/// Each line's number with each rule that a comment on it, or alone on the line above, names.
fn comments(text: &str) -> HashSet<(usize, &str)> {
    let mut silenced = HashSet::new();
    for (line, number) in text.lines().zip(1..) {
        let comment = line.split_once(COMMENT).filter(|(before, _)| before.contains('#'));
        let Some((_, rules)) = comment else { continue };
        let last = if line.trim_start().starts_with('#') { number + 1 } else { number };
        for rule in rules.split([' ', ',']) {
            silenced.extend((number..=last).map(|number| (number, rule)));
        }
    }
    silenced
}
