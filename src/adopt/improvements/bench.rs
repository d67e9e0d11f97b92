//! The user's generated files beside their render, and ways to move pieces from one to the other.

use crate::generate::{Plan, Project};
use crate::merge::same_content;
use crate::spec::Spec;
use crate::spec::layout::Layout;
use crate::tree::{Bytes, Tree};
use crate::yaml::edit::{self, EditError};
use crate::yaml::{self, Node, Route};

pub struct Bench<'a> {
    pub project: &'a Project,
    pub plan: &'a Plan,
    pub spec: &'a Spec,
    pub layout: Layout<'a>,
    pub edits: Tree,
}

/// One document, as rendered and as the user has it.
pub struct Pair {
    pub path: String,
    index: usize,
    pub rendered: Node,
    pub held: Node,
}

impl<'a> Bench<'a> {
    pub fn new(project: &'a Project, plan: &'a Plan) -> Self {
        Self { project, plan, spec: &plan.spec, layout: Layout::of(&plan.spec), edits: Tree::new() }
    }

    fn content(&self, path: &str) -> Option<&Bytes> {
        let held = self.plan.moves.get(path).map_or(path, String::as_str);
        self.edits.get(path).or_else(|| self.project.files.get(held))
    }

    pub fn has(&self, path: &str) -> bool {
        self.content(path).is_some()
    }

    /// Writes a generated file that the user lacks. One that is about to come anyway is left to come.
    pub fn supply(&mut self, path: &str) {
        if let Some(content) = self
            .plan
            .rendered
            .files
            .get(path)
            .filter(|_| !self.has(path) && self.plan.base.contains_key(path))
        {
            self.edits.insert(path.to_owned(), content.clone());
        }
    }

    /// The generated files that the user has in a form of their own.
    pub fn edited(&self) -> Vec<String> {
        let is_edited = |(path, base): &(&String, &Bytes)| {
            self.content(path).is_some_and(|held| !same_content(held, base))
        };
        self.plan.base.iter().filter(is_edited).map(|(path, _)| path.clone()).collect()
    }

    /// The documents of a file that both sides have, matched by kind and name.
    pub fn pairs(&self, path: &str) -> Vec<Pair> {
        let documents = |content: Option<&Bytes>| {
            let text = content.and_then(|content| str::from_utf8(content).ok()).unwrap_or_default();
            yaml::parse(&edit::normalize(text)).unwrap_or_default()
        };
        let identity = |node: &Node| {
            ["kind", "metadata.name"].map(|path| node.text_at(path).map(str::to_owned))
        };
        let rendered = documents(self.plan.rendered.files.get(path));
        let pair = |(index, held): (usize, Node)| {
            let rendered = rendered
                .iter()
                .find(|it| !held.is_null() && identity(it) == identity(&held))?
                .clone();
            Some(Pair { path: path.to_owned(), index, rendered, held })
        };
        documents(self.content(path)).into_iter().enumerate().filter_map(pair).collect()
    }

    pub fn pair(&self, path: &str) -> Option<Pair> {
        self.pairs(path).into_iter().next()
    }

    /// Gives the user's document the render's value at `route`.
    pub fn graft(&mut self, pair: &Pair, route: &Route) -> Option<()> {
        let value = yaml::block(&pair.rendered.follow(&route.0)?.to_json());
        self.edit(pair, |text, index| edit::set(text, index, route, &format!("{value}\n")))
    }

    pub fn push(&mut self, pair: &Pair, route: &Route, item: &serde_json::Value) -> Option<()> {
        self.edit(pair, |text, index| edit::push(text, index, route, &yaml::block(item)))
    }

    pub fn remove(&mut self, pair: &Pair, route: &Route) -> Option<()> {
        self.edit(pair, |text, index| edit::remove(text, index, route))
    }

    fn edit(
        &mut self,
        pair: &Pair,
        change: impl FnOnce(&str, usize) -> Result<String, EditError>,
    ) -> Option<()> {
        let edited = change(str::from_utf8(self.content(&pair.path)?).ok()?, pair.index).ok()?;
        self.edits.insert(pair.path.clone(), edited.into_bytes().into());
        Some(())
    }
}
