//! Edits the user's versions of generated files, by copying pieces of the render into them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;

use crate::error::{Error, Result};
use crate::generate::{Plan, Project};
use crate::merge::same_content;
use crate::platform::Layout;
use crate::spec::Spec;
use crate::text;
use crate::tree::{Bytes, Tree};
use crate::yaml::edit::{self, EditError, Fragment};
use crate::yaml::{self, Node, Route};

pub struct Editor<'a> {
    pub project: &'a Project,
    pub plan: &'a Plan,
    pub spec: &'a Spec,
    pub layout: Layout<'a>,
    edits: Tree,
    /// Whether to note only which files would be edited. That is all that an offer needs.
    pub is_dry_run: bool,
    /// The user's files that have been parsed. One may contain the objects of many generated files.
    parsed: RefCell<HashMap<String, ByIdentity>>,
}

/// A document's kind and name, as far as it has them.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    kind: Option<String>,
    name: Option<String>,
}

type ByIdentity = HashMap<Identity, Vec<Found>>;

/// A document of the user's, or an item of a `List`.
#[derive(Clone)]
struct Found {
    document: usize,
    /// The way to it within that document.
    route: Route,
    node: Node,
}

/// One document, as rendered and as the user has it.
pub struct Pair {
    /// The file that the user has it in: a generated file, by its path in the base, or a host file.
    file: String,
    document: usize,
    route: Route,
    pub rendered: Node,
    pub user: Node,
}

impl<'a> Editor<'a> {
    pub fn new(project: &'a Project, plan: &'a Plan) -> Self {
        Self {
            project,
            plan,
            spec: &plan.spec,
            layout: Layout::of(&plan.spec),
            edits: Tree::new(),
            is_dry_run: false,
            parsed: RefCell::default(),
        }
    }

    fn content(&self, path: &str) -> Option<&Bytes> {
        self.edits.get(path).or_else(|| self.project.files.get(self.plan.moves.current_path(path)))
    }

    pub fn has(&self, path: &str) -> bool {
        self.content(path).is_some() || !self.plan.regrouping.hosts_of(path).is_empty()
    }

    /// Writes a generated file that the user lacks. One that is new in this render comes by the merge.
    pub fn copy_file(&mut self, path: &str) {
        let is_lacking = !self.has(path) && self.plan.base.contains_key(path);
        if let Some(content) = self.plan.rendered.files.get(path).filter(|_| is_lacking) {
            self.write(path, content.clone());
        }
    }

    /// The edits so far. The next one starts from the user's files again.
    pub fn take_edits(&mut self) -> Tree {
        self.parsed.get_mut().retain(|path, _| !self.edits.contains_key(path));
        std::mem::take(&mut self.edits)
    }

    fn write(&mut self, path: &str, content: Bytes) {
        self.parsed.get_mut().remove(path);
        self.edits.insert(path.to_owned(), content);
    }

    /// The generated files that the user has in a form of their own.
    pub fn edited(&self) -> Vec<String> {
        let is_edited = |(path, base): &(&String, &Bytes)| {
            self.content(path).map_or(self.has(path), |user| !same_content(user, base))
        };
        self.plan.base.iter().filter(is_edited).map(|(path, _)| path.clone()).collect()
    }

    /// The objects of a generated file that both sides have, matched by kind and name.
    pub fn pairs(&self, path: &str) -> Vec<Pair> {
        let rendered = documents(self.plan.rendered.files.get(path));
        let mut files = self.plan.regrouping.hosts_of(path);
        files.insert(path);
        let (mut parsed, mut pairs) = (self.parsed.borrow_mut(), Vec::new());
        for file in files {
            let user =
                parsed.entry(file.to_owned()).or_insert_with(|| by_identity(self.content(file)));
            for rendered in &rendered {
                let found = user.get(&identity(rendered)).into_iter().flatten().cloned();
                pairs.extend(found.map(|Found { document, route, node }| Pair {
                    file: file.to_owned(),
                    document,
                    route,
                    rendered: rendered.clone(),
                    user: node,
                }));
            }
        }
        pairs
    }

    pub fn pair(&self, path: &str) -> Option<Pair> {
        self.pairs(path).into_iter().next()
    }

    /// Gives the user's document the render's value at `route`, if the render has one.
    pub fn copy_value(&mut self, pair: &Pair, route: &Route) -> Result<()> {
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
        if self.is_dry_run {
            let content = self.content(&pair.file).cloned();
            self.edits.extend(content.map(|content| (pair.file.clone(), content)));
            return Ok(());
        }
        let route = Route([&pair.route.0[..], &route.0].concat());
        let text = self.content(&pair.file).map(|it| text::editable(it)).unwrap_or_default();
        let edited = change(&text, &route).map_err(|cause| self.failure(&pair.file, cause))?;
        self.write(&pair.file, edited.into_bytes().into());
        Ok(())
    }

    /// Why the user's version of a generated file cannot be improved.
    pub fn failure(&self, path: &str, cause: impl Display) -> Error {
        let file = self.plan.moves.current_path(path);
        Error::input(format!("cannot edit {file}: {cause}"))
    }
}

fn documents(content: Option<&Bytes>) -> Vec<Node> {
    let text = content.map(|it| text::editable(it)).unwrap_or_default();
    yaml::parse(&edit::normalize(&text)).unwrap_or_default()
}

fn identity(node: &Node) -> Identity {
    let text = |path| node.text_at(path).map(str::to_owned);
    Identity { kind: text("kind"), name: text("metadata.name") }
}

fn by_identity(content: Option<&Bytes>) -> ByIdentity {
    let mut all = ByIdentity::new();
    for (document, root) in
        documents(content).iter().enumerate().filter(|(_, root)| !root.is_null())
    {
        let items = root.items_at("items").iter().enumerate();
        let items = items.map(|(index, item)| (Route::dotted("items").index(index), item));
        for (route, node) in [(Route::default(), root)].into_iter().chain(items) {
            all.entry(identity(node)).or_default().push(Found {
                document,
                route,
                node: node.clone(),
            });
        }
    }
    all
}
