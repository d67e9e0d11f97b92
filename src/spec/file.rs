//! The spec as text: edited in place, so that its comments and order stay.

use std::sync::OnceLock;

use indexmap::IndexMap;
use serde::Serialize;

use super::canonical::{SCHEMA_LINE, heading, own_comments};
use super::validate::refuse_credentials;
use super::{FILE_NAME, FORMAT, Setting, Spec, order, read};
use crate::catalog::Version;
use crate::error::{Error, Place, Result};
use crate::names::PackageReference;
use crate::text;
use crate::yaml::edit::{self, Action, Edit, Fragment, Piece};
use crate::yaml::{self, Entry, Node, Route, Step};

#[derive(Clone)]
pub struct SpecFile {
    /// What errors call it. A spec made of flags alone has no name.
    name: Option<String>,
    text: String,
    /// The nodes of `text`, once they have been asked for.
    root: OnceLock<Node>,
    /// The text as the user has it, whose lines errors have to name.
    as_read: String,
    /// The keys that flags have set, each with its flag.
    flags: Vec<(String, String)>,
}

impl SpecFile {
    /// In place of a flag, for an edit that follows from others and is not to be blamed.
    pub const IMPLIED: &str = FILE_NAME;

    pub fn new(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = text::decode(name, bytes)?.into_owned();
        Ok(Self { name: Some(name.to_owned()), as_read: text.clone(), ..Self::unnamed(text) })
    }

    /// A spec with no answers yet.
    pub fn blank() -> Self {
        Self::unnamed(format!("format: {FORMAT}\n"))
    }

    /// A spec that no person wrote, and that has no lines to point at.
    pub fn unnamed(text: String) -> Self {
        Self { name: None, text, root: OnceLock::new(), as_read: String::new(), flags: Vec::new() }
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(FILE_NAME)
    }

    pub fn is_from_flags(&self) -> bool {
        self.name.is_none()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse(&self) -> Result<Spec> {
        let spec = self.root().and_then(read::read).map_err(|error| self.locate(error))?;
        refuse_credentials(&self.as_read, &self.text).map_err(|error| self.locate(error))?;
        Ok(spec)
    }

    /// The text's nodes, whether or not they are a valid spec yet.
    pub fn root(&self) -> Result<&Node> {
        if let Some(root) = self.root.get() {
            return Ok(root);
        }
        let root = read::root(self.name(), &self.text)?;
        Ok(self.root.get_or_init(|| root))
    }

    fn replace_text(&mut self, text: String) {
        if text != self.text {
            (self.text, self.root) = (text, OnceLock::new());
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.root().is_ok_and(|root| root.at(path).is_some())
    }

    /// Whether a flag has set the key at `path`, or one around it.
    pub fn is_set_by_flag(&self, path: &str) -> bool {
        self.flags.iter().any(|(set, _)| is_within(path, set))
    }

    /// Points an error about a key at the flag that set it, or else at its line.
    pub fn locate(&self, error: Error) -> Error {
        let Some(Place::Key(path)) = error.place.as_deref() else { return error };
        let setter = self.flags.iter().rfind(|(set, _)| is_within(path, set));
        // A flag may also have made the key on its way to a deeper one.
        match setter.or_else(|| self.flags.iter().rfind(|(set, _)| is_within(set, path))) {
            Some((_, flag)) => error.at_flag(flag),
            None if self.name.is_none() => error,
            None => read::locate(error, self.name(), &self.as_read),
        }
    }

    pub fn set(&mut self, setting: &Setting) -> Result<()> {
        if setting.route.0.len() > 1 && setting.route.0[0] == Step::Key("environments".into()) {
            self.spell_out_environments()?;
        }
        if let [Step::Key(section), Step::Key(_), ..] = &setting.route.0[..]
            && section == "addons"
        {
            self.turn_addons_into_map()?;
        }
        let root = self.root()?;
        let (current, sections) = (root.follow(&setting.route.0), root.entries().len());
        let edited = match &setting.value {
            None if current.is_none() => return Ok(()),
            Some(value) if current.is_some_and(|node| means(value, node)) => return Ok(()),
            None => edit::remove(&self.text, 0, &setting.route),
            Some(value) => Fragment::parse(value).and_then(|value| {
                let edit = edit::setting(root, &setting.route, value)
                    .ok_or_else(|| edit::EditError::Missing(setting.route.clone()))?;
                edit::apply_all(&self.text, 0, &[order::sorted_in(root, edit)])
            }),
        };
        self.accept(edited, setting.route.to_dotted(), &setting.flag)?;
        if let Some(Step::Key(section)) = setting.route.0.first()
            && self.root()?.entries().len() > sections
        {
            self.head_section(section)?;
        }
        Ok(())
    }

    /// Sets a new section apart, as `init` would have, unless the next one follows without a gap.
    fn head_section(&mut self, name: &str) -> Result<()> {
        let mut plain = edit::normalize(&self.text);
        let root = read::root(self.name(), &plain)?;
        let Some(section) = root.entries().iter().find(|it| it.name() == name) else {
            return Ok(());
        };
        let start = section.key.span.start;
        let (before, after) = (&plain[..start], &plain[section.value.span.end..]);
        if before.ends_with('\n') && (after.trim().is_empty() || after.starts_with("\n\n")) {
            let heading = heading(name);
            let has_gap = before.ends_with("\n\n");
            plain.insert_str(start, if has_gap { heading.trim_start() } else { &heading });
            self.replace_text(edit::restore(&self.text, &plain));
        }
        Ok(())
    }

    /// Sets the dotted `path` unless the spec has it already.
    pub fn fill(&mut self, path: &str, value: impl Serialize, flag: &str) -> Result<()> {
        if self.has(path) { Ok(()) } else { self.set(&Setting::new(path, value, flag)) }
    }

    /// Removes the dotted `path`, and then the map around it if that is left empty.
    pub fn remove(&mut self, path: &str) -> Result<()> {
        let Some(route) = removal(self.root()?, path) else { return Ok(()) };
        self.remove_all([route])?;
        if is_within(path, "environments") { self.fold_environments() } else { Ok(()) }
    }

    /// Removes keys and list items, in about the time that one takes.
    pub fn remove_all(&mut self, routes: impl IntoIterator<Item = Route>) -> Result<()> {
        let edits =
            Vec::from_iter(routes.into_iter().map(|route| Edit::new(route, Action::Remove)));
        let text = edit::apply_all(&self.text, 0, &edits).map_err(|cause| {
            Error::input(format!("cannot edit {}: {cause}", self.name()))
                .hint("make the change by hand, then run `planewright regenerate`")
        })?;
        self.replace_text(text);
        Ok(())
    }

    /// Adds a word to the list at the dotted `path`, which is `implied` where the spec lacks it.
    pub fn push(&mut self, path: &str, implied: &[&str], word: &str, flag: &str) -> Result<()> {
        let root = self.root()?;
        match root.items_at(path) {
            items if items.iter().any(|item| item.text() == Some(word)) => Ok(()),
            [] if implied.contains(&word) => Ok(()),
            [] => self.set(&Setting::new(path, [implied, &[word]].concat(), flag)),
            items => {
                let position = order::position_in_list(root.at(path), word).min(items.len());
                let item = Piece::new(None, Fragment::of_data(&word.into()));
                let edit = Edit::new(Route::dotted(path), Action::Insert(position, item));
                let edited = edit::apply_all(&self.text, 0, &[edit]);
                self.accept(edited, format!("{path}.{position}"), flag)
            }
        }
    }

    /// Takes a word out of the list at the dotted `path`, which is `implied` where the spec lacks it.
    pub fn pull(&mut self, path: &str, implied: &[&str], word: &str, flag: &str) -> Result<()> {
        match self.root()?.items_at(path).iter().position(|item| item.text() == Some(word)) {
            Some(index) => self.set(&Setting {
                route: Route::dotted(path).index(index),
                value: None,
                flag: flag.to_owned(),
            }),
            None => {
                let rest: Vec<_> = implied.iter().filter(|other| **other != word).collect();
                self.set(&Setting::new(path, rest, flag))
            }
        }
    }

    /// Sets the version at `key`, which may be that of a package in `crossplane.providers`.
    pub fn set_version(&mut self, key: &str, version: &Version, flag: &str) -> Result<()> {
        const PACKAGES: &str = "crossplane.providers";
        let index =
            key.strip_prefix(PACKAGES).and_then(|rest| rest.strip_prefix('.')?.parse().ok());
        let Some(index) = index else { return self.set(&Setting::new(key, version, flag)) };
        let route = Route::dotted(PACKAGES).index(index);
        let old = self.root()?.follow(&route.0).and_then(Node::text).unwrap_or_default();
        let package = old.trim_end_matches(PackageReference::split(old).version.unwrap_or(""));
        self.set(&Setting { route, ..Setting::new(key, format!("{package}{version}"), flag) })
    }

    /// Only the map form has room for an add-on's parameters.
    fn turn_addons_into_map(&mut self) -> Result<()> {
        let Some(yaml::Value::List(items)) = self.root()?.get("addons").map(|it| &it.value) else {
            return Ok(());
        };
        let names = items.iter().filter_map(Node::text);
        let map: IndexMap<_, _> = names.map(|name| (name, serde_json::json!({}))).collect();
        let (setting, comments) =
            (Setting::new("addons", map, Self::IMPLIED), own_comments(&self.text));
        self.set(&setting)?;
        if own_comments(&self.text) < comments {
            let error = Error::input("`addons` has to become a map, which would lose its comments");
            return Err(
                self.locate(error.at_key("addons").hint("write each `- NAME` as `NAME: {}`"))
            );
        }
        Ok(())
    }

    /// The first environment to be named would otherwise take the place of the implied one.
    fn spell_out_environments(&mut self) -> Result<()> {
        if self.has("environments") {
            return Ok(());
        }
        self.set(&Setting::new("environments", super::environments::only_dev(), Self::IMPLIED))
    }

    /// Undoes [`Self::spell_out_environments`], once the section says nothing that its absence would not.
    fn fold_environments(&mut self) -> Result<()> {
        let implied = serde_json::json!(super::environments::only_dev());
        let is_implied = self.root()?.get("environments").is_some_and(|it| it.to_json() == implied);
        let mut folded = self.clone();
        if is_implied && self.text.contains(heading("environments").trim()) {
            folded.set(&Setting::new("environments", (), Self::IMPLIED))?;
        }
        if own_comments(&folded.text) == own_comments(&self.text) {
            *self = folded;
        }
        Ok(())
    }

    fn accept(
        &mut self,
        edited: Result<String, edit::EditError>,
        path: String,
        flag: &str,
    ) -> Result<()> {
        let text = edited.map_err(|cause| {
            Error::input(format!("cannot set `{path}` in {}: {cause}", self.name()))
                .at_flag(flag)
                .hint("check the key, or edit the file by hand")
        })?;
        self.replace_text(text);
        if flag != Self::IMPLIED {
            self.flags.push((path, flag.to_owned()));
        }
        Ok(())
    }

    /// The spec of a new repository: in the canonical form, unless that would lose someone's comments.
    pub fn into_first(mut self) -> Result<Self> {
        let canonical = self.parse()?.canonical_text();
        refuse_credentials("", &self.text).map_err(|error| self.locate(error))?;
        let own = self.text.replace("\r\n", "\n");
        let text = if self.name.is_none() || own_comments(&own) == 0 {
            canonical
        } else if own.contains("yaml-language-server:") {
            own
        } else {
            format!("{SCHEMA_LINE}{own}")
        };
        self.replace_text(text);
        Ok(self)
    }
}

/// What to remove for `path` to go: its key, or the map around it if that has no other.
fn removal(root: &Node, path: &str) -> Option<Route> {
    root.at(path)?;
    let parent = path.rsplit_once('.').map(|(parent, _)| parent);
    let has_one_key = |parent: &&str| root.at(parent).is_some_and(|map| map.entries().len() == 1);
    Some(Route::dotted(parent.filter(has_one_key).unwrap_or(path)))
}

fn is_within(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn means(yaml: &str, node: &Node) -> bool {
    let value = yaml::parse(yaml).ok().and_then(|documents| documents.into_iter().next());
    value.is_some_and(|value| value.to_json() == node.to_json() && is_spelt_like(&value, node))
}

/// Whether equal data was typed alike too, which `1.1` and `1.10` are not.
fn is_spelt_like(a: &Node, b: &Node) -> bool {
    let has_entry =
        |entry: &Entry| b.get(entry.name()).is_some_and(|b| is_spelt_like(&entry.value, b));
    a.text() == b.text()
        && a.effective_entries().all(has_entry)
        && a.items().iter().zip(b.items()).all(|(a, b)| is_spelt_like(a, b))
}
