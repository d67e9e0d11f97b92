//! What Argo CD would refuse in an ApplicationSet, what looks like a slip, and what cannot be seen.

use indexmap::IndexMap;

use super::{Total, Unseen};
use crate::yaml::Route;

/// Of one set. More would only repeat these.
const MAX_PROBLEMS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    /// From the set's root. It may lead further than the manifest goes.
    pub route: Route,
    /// The part of the text at `route` that is meant, or else empty.
    pub excerpt: String,
    pub message: String,
    pub help: String,
    /// Whether it is sure to break the set or an Application.
    pub is_certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    UnknownParameter,
    /// Go's syntax without `goTemplate`, or the reverse.
    WrongLanguage,
    /// A generator, a template or the patch fails.
    Failure,
    /// A selector matches nothing.
    NoMatch,
    /// A Git pattern matches nothing under this folder of the repository that is being read.
    NoPath(String),
    InvalidPattern,
    Unseen,
    TooLarge(Total),
}

impl Problem {
    pub(super) fn new(
        kind: ProblemKind,
        route: &Route,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (route, message, help) = (route.clone(), message.into(), help.into());
        Self { kind, route, excerpt: String::new(), message, help, is_certain: false }
    }

    pub(super) fn failure(route: &Route, message: impl Into<String>, help: &str) -> Self {
        Self { is_certain: true, ..Self::new(ProblemKind::Failure, route, message, help) }
    }

    /// Whether the set's Applications cannot be listed, or the controller would leave them as they are.
    pub fn hides_applications(&self) -> bool {
        use ProblemKind::{Failure, InvalidPattern, TooLarge, Unseen};
        matches!(self.kind, Failure | InvalidPattern | TooLarge(_) | Unseen)
    }

    pub(super) fn unseen(route: &Route, Unseen { cause, remedy }: Unseen) -> Self {
        Self::new(ProblemKind::Unseen, route, cause, remedy)
    }
}

/// One for each place, however many Applications lead there.
#[derive(Default)]
pub(super) struct Problems {
    found: IndexMap<(Route, String), Problem>,
    /// What is to be said of each selector and pattern, until it has matched something. The second
    /// generator of a matrix runs many times.
    unmatched: IndexMap<Route, Option<Problem>>,
}

impl Problems {
    pub fn has(&self, route: &Route, excerpt: &str) -> bool {
        self.found.len() >= MAX_PROBLEMS
            || self.found.contains_key(&(route.clone(), excerpt.to_owned()))
    }

    pub fn add(&mut self, problem: Problem) {
        let place = (problem.route.clone(), problem.excerpt.clone());
        // A gap in sight must not be lost among findings.
        match problem.kind {
            ProblemKind::TooLarge(_) => drop(self.found.insert(place, problem)),
            ProblemKind::Unseen => drop(self.found.entry(place).or_insert(problem)),
            _ if self.has(&place.0, &place.1) => {}
            _ => drop(self.found.insert(place, problem)),
        }
    }

    pub fn matched(&mut self, route: &Route) {
        self.unmatched.insert(route.clone(), None);
    }

    pub fn add_unless_matched(&mut self, problem: Problem) {
        self.unmatched.entry(problem.route.clone()).or_insert(Some(problem));
    }

    pub fn into_all(self) -> Vec<Problem> {
        self.found.into_values().chain(self.unmatched.into_values().flatten()).collect()
    }
}
