//! Places in a Composition, and the way back to them from a composed resource's fields.

use std::sync::Arc;

use crate::expand::template::Rendered;
use crate::yaml::{Node, Route, Step};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub route: Route,
    /// If the value there is a template: which of its lines, from 1.
    pub line: Option<usize>,
}

impl From<Route> for Place {
    fn from(route: Route) -> Self {
        Self { route, line: None }
    }
}

/// Where the texts lie that a step joins into one template, in their order.
#[derive(Clone, Debug)]
pub(super) struct Parts(pub Vec<Part>);

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub lines_before: usize,
    pub at: Route,
}

impl Parts {
    /// The place of a line of the whole template.
    pub fn place(&self, line: usize) -> Place {
        let line = line.max(1);
        let part = self.0.iter().rfind(|part| part.lines_before < line);
        let place = |it: &Part| Place { route: it.at.clone(), line: Some(line - it.lines_before) };
        part.map(place).unwrap_or_default()
    }
}

/// What a template has written.
#[derive(Debug)]
pub(super) struct Written {
    pub parts: Parts,
    pub rendered: Rendered,
    pub documents: Vec<Node>,
}

impl Written {
    /// The line that has written a field of a document, or as much of the way to it as there is.
    pub fn place(&self, document: usize, field: &[Step]) -> Place {
        let mut node = &self.documents[document];
        let mut offset = node.span.start;
        for step in field {
            let next = match step {
                Step::Key(key) => node.entry(key).map(|entry| (&entry.key, &entry.value)),
                Step::Index(index) => node.items().get(*index).map(|item| (item, item)),
            };
            let Some((start, value)) = next else { break };
            (offset, node) = (start.span.start, value);
        }
        self.parts.place(self.rendered.line_of(offset))
    }
}

/// What has made a resource, or set one of its fields.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// The `base` at this route.
    Base(Route),
    Template {
        written: Arc<Written>,
        document: usize,
    },
    /// `field` is the first on the way to `target` that the patch has made or set.
    Patch {
        field: Route,
        target: Route,
        at: Route,
        copies: bool,
    },
}

/// What kind of thing a field comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker<'r> {
    Base,
    Template,
    /// `copies`: whether it has neither a transform nor a `combine`.
    Patch {
        target: &'r Route,
        copies: bool,
    },
}

impl Origin {
    pub fn covers(&self, field: &Route) -> bool {
        match self {
            Self::Patch { field: own, .. } => field.0.starts_with(&own.0),
            _ => true,
        }
    }

    pub fn place_of(&self, field: &Route) -> Place {
        match self {
            Self::Base(at) => Route([&at.0[..], &field.0].concat()).into(),
            Self::Template { written, document } => written.place(*document, &field.0),
            Self::Patch { at, .. } => at.clone().into(),
        }
    }

    pub fn maker(&self) -> Maker<'_> {
        match self {
            Self::Base(_) => Maker::Base,
            Self::Template { .. } => Maker::Template,
            Self::Patch { target, copies, .. } => Maker::Patch { target, copies: *copies },
        }
    }
}
