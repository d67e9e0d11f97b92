//! Leads from a place in a derived file back to the line of the repository that brought it.
//!
//! Neither Helm nor kustomize says where a value comes from. So the derived file's causes are
//! searched for its route, then for its key and its value, and at last for what is nearest.

use std::ops::Range;

use super::derivation::{Cause, CauseKind};
use super::{File, Files};
use crate::yaml::{Entry, Node, Step};

/// A shorter value, such as `1` or `on`, may stand anywhere by chance.
const MIN_TELLING_LENGTH: usize = 3;
/// How many matches in one cause are weighed against each other.
const MAX_MATCHES: usize = 1000;
const QUOTES: [char; 2] = ['"', '\''];

pub struct Traced<'f> {
    /// A written one.
    pub file: &'f File,
    pub span: Range<usize>,
    /// Whether the key or the value itself stands there, and not only something around it.
    pub is_exact: bool,
}

impl Files {
    pub fn trace<'f>(&'f self, file: &'f File, span: Range<usize>) -> Traced<'f> {
        let mut traced = Traced { file, span, is_exact: true };
        if !file.is_derived() {
            return traced;
        }
        let mut clue = Clue::of(Spot::at(file, &traced.span));
        while let Some(derivation) = traced.file.derivation() {
            // Inline values are one scalar of their Application, so only the route changes.
            clue.route = Spot::at(traced.file, &traced.span).route;
            let causes = derivation.causes.iter();
            let causes = causes.filter_map(|cause| Some((self.by_id(&cause.file)?, cause)));
            let Some(next) = clue.find_in(&causes.collect::<Vec<_>>()) else { break };
            traced = Traced { is_exact: traced.is_exact && next.is_exact, ..next };
        }
        traced
    }
}

/// The innermost node of a file that has a span.
#[derive(Default)]
struct Spot<'f> {
    root: Option<&'f Node>,
    route: Vec<Step>,
    /// The entry of which it is the key or the value.
    entry: Option<&'f Entry>,
    node: Option<&'f Node>,
    is_key: bool,
}

impl<'f> Spot<'f> {
    fn at(file: &'f File, span: &Range<usize>) -> Self {
        let starts_in_time = |node: &Node| node.span.start <= span.start;
        let root = file.documents.iter().rfind(|root| starts_in_time(root));
        let mut spot = Self { root, node: root, ..Self::default() };
        while let Some(node) = spot.node.filter(|node| node.span != *span && !spot.is_key) {
            if let Some(entry) = node.entries().iter().rfind(|it| starts_in_time(&it.key)) {
                spot.route.push(Step::Key(entry.name().to_owned()));
                (spot.entry, spot.node) = (Some(entry), Some(&entry.value));
                spot.is_key = entry.key.span == *span;
            } else if let Some(index) = node.items().iter().rposition(starts_in_time) {
                spot.route.push(Step::Index(index));
                (spot.entry, spot.node) = (None, Some(&node.items()[index]));
            } else {
                break;
            }
        }
        spot
    }
}

/// What is being looked for.
struct Clue<'f> {
    route: Vec<Step>,
    /// The object's.
    name: Option<&'f str>,
    key: Option<&'f str>,
    /// A scalar's text.
    value: Option<&'f str>,
    is_key: bool,
    /// Whether it is null or empty, as it is where a template's value has not been set.
    is_empty: bool,
}

impl<'f> Clue<'f> {
    fn of(Spot { root, route, entry, node, is_key }: Spot<'f>) -> Self {
        let value = node.and_then(Node::text).filter(|text| !text.is_empty());
        Self {
            route,
            name: root.and_then(|root| root.text_at("metadata.name")),
            key: entry.map(Entry::name).filter(|key| !key.is_empty()),
            value,
            is_key,
            is_empty: value.is_none() && node.is_none_or(|it| it.children().next().is_none()),
        }
    }

    fn find_in(&self, causes: &[(&'f File, &Cause)]) -> Option<Traced<'f>> {
        type Search<'s> = &'s dyn Fn(&File, &Cause) -> Option<Range<usize>>;
        let first_in = |causes: &[(&'f File, &Cause)], is_exact, search: Search| {
            let mut searched = causes.iter().filter(|(_, it)| it.kind != CauseKind::Occasion);
            searched
                .find_map(|&(file, it)| Some(Traced { file, span: search(file, it)?, is_exact }))
        };
        let &(file, first) = causes.first()?;
        let is_filled = !self.is_empty;
        let key: Search = &|file, cause| self.key_in(file, cause, self.key?);
        let own_key: Search = &|file, cause| key(file, cause).filter(|_| self.is_key);
        first_in(causes, true, &|file, cause| self.at_route(file, cause))
            // A key that the template spells out is the template's, whatever gives its value.
            .or_else(|| first_in(&causes[..1], is_filled, own_key))
            .or_else(|| first_in(causes, true, &|file, cause| self.value_in(file, cause, true)))
            .or_else(|| first_in(causes, is_filled, own_key))
            .or_else(|| first_in(causes, true, &|file, cause| self.value_in(file, cause, false)))
            .or_else(|| first_in(&causes[..1], false, &|file, cause| self.nearest(file, cause)))
            .or(Some(Traced { file, span: first.span.clone(), is_exact: false }))
    }

    /// The same key, or the same value, at the same route of a manifest.
    fn at_route(&self, file: &File, cause: &Cause) -> Option<Range<usize>> {
        let root = manifest(file, cause)?;
        let node = root.follow(&self.route)?;
        match self.route.split_last() {
            Some((Step::Key(key), parents)) if self.is_key => {
                Some(root.follow(parents)?.entry(key)?.key.span.clone())
            }
            _ => (node.text() == self.value).then(|| node.span.clone()),
        }
    }

    /// As far along the route as the cause goes.
    fn nearest(&self, file: &File, cause: &Cause) -> Option<Range<usize>> {
        if let Some(root) = manifest(file, cause) {
            return Some(root.towards(&self.route).span.clone());
        }
        self.keys().rev().find_map(|key| self.key_in(file, cause, key))
    }

    /// Where the key stands several times, a line that has its value too is the likelier.
    fn key_in(&self, file: &File, cause: &Cause, key: &str) -> Option<Range<usize>> {
        self.value.into_iter().chain([""]).find_map(|value| {
            self.best_match(file, cause, key, |before, after| {
                let before = before.trim_end_matches(QUOTES).trim_end();
                (before.is_empty() || before.ends_with(['-', '{', ',']))
                    && after.trim_start_matches(QUOTES).starts_with(':')
                    && after.contains(value)
            })
        })
    }

    /// The value as a whole scalar, if `needs_key` then under its key or as an item.
    fn value_in(&self, file: &File, cause: &Cause, needs_key: bool) -> Option<Range<usize>> {
        let value = self.value?;
        let is_telling = value.len() >= MIN_TELLING_LENGTH && !matches!(value, "true" | "false");
        self.best_match(file, cause, value, |before, after| {
            let before = before.trim_end_matches(QUOTES).trim_end();
            let after = after.trim_start_matches(QUOTES).trim_start();
            let is_in_place = match (self.key, before.strip_suffix(':')) {
                (Some(key), Some(rest)) if rest.trim_end_matches(QUOTES).ends_with(key) => true,
                (None, None) if needs_key => before.ends_with(['-', '[', ',']),
                _ => !needs_key && is_telling && before.ends_with([':', '-', '[', ',', '=']),
            };
            is_in_place && (after.is_empty() || after.starts_with(['#', ',', ']', '}']))
        })
    }

    /// Of the places where `word` `fits` between the rest of its line, the first that comes after
    /// the object's name and the keys of the route, as far as those are there.
    fn best_match(
        &self,
        file: &File,
        cause: &Cause,
        word: &str,
        fits: impl Fn(&str, &str) -> bool,
    ) -> Option<Range<usize>> {
        let text = file.text.get(cause.span.clone())?;
        let starts = text.match_indices(word).map(|(start, _)| start).take(MAX_MATCHES);
        let fitting = |start: &usize| {
            let before = text[..*start].rsplit('\n').next().unwrap_or_default();
            let after = text[start + word.len()..].lines().next().unwrap_or_default();
            !before.trim_start().starts_with('#') && fits(before, after)
        };
        let starts: Vec<usize> = starts.filter(fitting).collect();
        let (last, mut passed) = (*starts.last()?, 0);
        for landmark in self.name.into_iter().chain(self.keys()) {
            passed += text[passed..last].find(landmark).filter(|_| landmark != word).unwrap_or(0);
        }
        let start = cause.span.start + starts.into_iter().find(|start| *start >= passed)?;
        Some(start..start + word.len())
    }

    fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.route.iter().filter_map(|step| match step {
            Step::Key(key) if !key.is_empty() => Some(key.as_str()),
            _ => None,
        })
    }
}

fn manifest<'f>(file: &'f File, cause: &Cause) -> Option<&'f Node> {
    (cause.kind == CauseKind::Manifest).then(|| Spot::at(file, &cause.span).node)?
}
