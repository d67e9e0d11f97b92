//! The user's generated files beside their render, and ways to move pieces from one to the other.

use std::borrow::Cow;
use std::fmt::Display;

use crate::error::{Error, Result};
use crate::generate::{Plan, Project};
use crate::merge::same_content;
use crate::spec::Spec;
use crate::spec::layout::Layout;
use crate::tree::{Bytes, Tree};
use crate::yaml::edit::{self, EditError, Fragment};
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
    /// The file that the user has it in: by its path in the base, unless it is a host.
    file: String,
    document: usize,
    /// The way to it within that document, if it is an item of a `List`.
    route: Route,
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
        self.content(path).is_some() || !self.plan.regrouping.hosts_of(path).is_empty()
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
            self.content(path).map_or(self.has(path), |held| !same_content(held, base))
        };
        self.plan.base.iter().filter(is_edited).map(|(path, _)| path.clone()).collect()
    }

    /// The objects of a generated file that both sides have, matched by kind and name.
    pub fn pairs(&self, path: &str) -> Vec<Pair> {
        let rendered = documents(self.plan.rendered.files.get(path));
        let mut files = self.plan.regrouping.hosts_of(path);
        files.insert(path);
        let mut pairs = Vec::new();
        for file in files {
            for (document, root) in documents(self.content(file)).iter().enumerate() {
                let items = root.items_at("items").iter().enumerate();
                let items = items.map(|(index, item)| (Route::dotted("items").index(index), item));
                for (route, held) in [(Route::default(), root)].into_iter().chain(items) {
                    let Some(rendered) = rendered.iter().find(|it| is_same_object(it, held)) else {
                        continue;
                    };
                    let (rendered, held) = (rendered.clone(), held.clone());
                    pairs.push(Pair { file: file.to_owned(), document, route, rendered, held });
                }
            }
        }
        pairs
    }

    pub fn pair(&self, path: &str) -> Option<Pair> {
        self.pairs(path).into_iter().next()
    }

    /// Gives the user's document the render's value at `route`, if the render has one.
    pub fn graft(&mut self, pair: &Pair, route: &Route) -> Result<()> {
        let Some(value) = pair.rendered.follow(&route.0) else { return Ok(()) };
        let value = Fragment::of_node(value).to_yaml() + "\n";
        self.edit(pair, route, |text, route| edit::set(text, pair.document, route, &value))
    }

    pub fn push(&mut self, pair: &Pair, route: &Route, item: &Fragment) -> Result<()> {
        self.edit(pair, route, |text, route| {
            edit::push(text, pair.document, route, &item.to_yaml())
        })
    }

    pub fn remove(&mut self, pair: &Pair, route: &Route) -> Result<()> {
        self.edit(pair, route, |text, route| edit::remove(text, pair.document, route))
    }

    fn edit(
        &mut self,
        pair: &Pair,
        route: &Route,
        change: impl FnOnce(&str, &Route) -> Result<String, EditError>,
    ) -> Result<()> {
        let route = Route([&pair.route.0[..], &route.0].concat());
        let text = self.content(&pair.file).map(|it| text_of(it)).unwrap_or_default();
        let edited = change(&text, &route).map_err(|cause| self.failure(&pair.file, cause))?;
        self.edits.insert(pair.file.clone(), edited.into_bytes().into());
        Ok(())
    }

    /// Why the user's version of a generated file cannot be improved.
    pub fn failure(&self, path: &str, cause: impl Display) -> Error {
        let file = self.plan.moves.get(path).map_or(path, String::as_str);
        Error::input(format!("cannot edit {file}: {cause}"))
    }
}

/// A file's text. A byte order mark stays if it is UTF-8's, so that an edit keeps it.
fn text_of(content: &[u8]) -> Cow<'_, str> {
    str::from_utf8(content).map_or_else(|_| encoding_rs::UTF_8.decode(content).0, Cow::Borrowed)
}

fn documents(content: Option<&Bytes>) -> Vec<Node> {
    let text = content.map(|it| text_of(it)).unwrap_or_default();
    yaml::parse(&edit::normalize(&text)).unwrap_or_default()
}

fn is_same_object(rendered: &Node, held: &Node) -> bool {
    !held.is_null()
        && ["kind", "metadata.name"].iter().all(|path| rendered.text_at(path) == held.text_at(path))
}
