//! An environment that overrides an app's version has a Chart.yaml of its own. What the user has set
//! on the dependency in the app's, such as an `alias` or a `condition`, has to apply there too.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::sides::Sides;
use crate::error::{Error, Result};
use crate::merge::{Conflict, Reason, same_but_for_format};
use crate::pins::{Pins, override_pin};
use crate::platform::Layout;
use crate::spec::Spec;
use crate::text;
use crate::tree::{self, Bytes, Changes};
use crate::yaml::edit::{Action, END, Edit, EditError, Fragment, Piece, Source, normalize};
use crate::yaml::{Node, Route};

const CHART_FILE: &str = "Chart.yaml";

pub struct OverrideCharts<'s> {
    sides: &'s Sides,
    /// The path in the base of each app's own Chart.yaml, by the app's name.
    app_charts: OnceLock<HashMap<String, &'s str>>,
}

/// An app's own Chart.yaml.
struct AppChart<'c> {
    path: &'c str,
    generated: &'c Bytes,
    user: &'c Bytes,
}

impl<'s> OverrideCharts<'s> {
    pub fn new(sides: &'s Sides) -> Self {
        Self { sides, app_charts: OnceLock::new() }
    }

    /// Gives the chart of each override that begins in this run the edits of its app's dependency.
    pub fn copy_edits(&self, spec: &Spec, pins: &Pins, changes: &mut Changes) -> Result<()> {
        for (name, app) in &spec.apps {
            for environment in app.versions.keys() {
                let pin = pins.get(&override_pin(name, environment));
                let is_new = pin.is_some_and(|pin| pin.current.is_none());
                let path = Layout::of(spec).chart_file(name, Some(environment));
                let Some(Some(chart)) = changes.get(&path).filter(|_| is_new) else { continue };
                if self.sides.rendered.get(&path) == Some(chart) {
                    let app = self.after_merge(name, changes).or_else(|| self.before_merge(name));
                    let chart = with_edits_of(app, &path, chart).map_err(|cause| {
                        Error::input(format!(
                            "cannot copy your edits of {name}'s dependency to {path}: {cause}"
                        ))
                        .hint(format!("correct the {CHART_FILE} of {name} first"))
                    })?;
                    changes.insert(path, Some(chart));
                }
            }
        }
        Ok(())
    }

    /// Whether a conflict is over an override that ends, and whose chart has only its app's edits.
    pub fn loses_nothing(&self, conflict: &Conflict) -> bool {
        let path = conflict.file.as_str();
        let is_dropped_override = conflict.reason == Reason::EditedButDropped
            && conflict.key.is_none()
            && tree::file_name(path) == CHART_FILE
            && !self.has_values(path);
        let versions = self.sides.base.get(path).zip(self.sides.user.get(path));
        versions.filter(|_| is_dropped_override).is_some_and(|(base, user)| {
            let app = read(base).ok().and_then(|chart| self.before_merge(name_of(&chart)?));
            with_edits_of(app, path, base).is_ok_and(|copy| same_but_for_format(path, &copy, user))
        })
    }

    /// An app's own chart has values beside it, and an override's has not.
    fn has_values(&self, chart: &str) -> bool {
        self.sides.base.contains_key(&tree::join(tree::parent(chart), "values.yaml"))
    }

    fn app_chart(&self, app: &str) -> Option<&str> {
        let index = || {
            let is_apps = |path: &str| tree::file_name(path) == CHART_FILE && self.has_values(path);
            let charts = self.sides.base.iter().filter(|(path, _)| is_apps(path));
            let name = |chart| Some(name_of(&read(chart).ok()?)?.to_owned());
            charts.filter_map(|(path, chart)| Some((name(chart)?, &**path))).collect()
        };
        self.app_charts.get_or_init(index).get(app).copied()
    }

    fn before_merge(&self, app: &str) -> Option<AppChart<'_>> {
        let path = self.app_chart(app)?;
        let user = self.sides.users_version(path)?;
        Some(AppChart { path, generated: &self.sides.base[path], user })
    }

    /// `None` unless the merge changes it where it is, and leaves no markers in it.
    fn after_merge<'c>(&'c self, app: &str, changes: &'c Changes) -> Option<AppChart<'c>> {
        let path = self.app_chart(app)?;
        let kept_at = self.sides.moves.current_path(path);
        let user = changes.get(kept_at)?.as_ref().filter(|it| read(it).is_ok())?;
        Some(AppChart { path, generated: self.sides.rendered.get(path)?, user })
    }
}

/// The override's chart `file` at `path`, with the user's edits of its app's dependency but for the version.
fn with_edits_of(app: Option<AppChart>, path: &str, file: &Bytes) -> Result<Bytes, EditError> {
    let Some(app) = app else { return Ok(file.clone()) };
    let (chart, base, user) = (read(file)?, read(app.generated)?, read(app.user)?);
    let Some(generated) = dependencies(&base).first() else { return Ok(file.clone()) };
    let Some(edited) = counterpart(generated, dependencies(&user)) else { return Ok(file.clone()) };

    let route = Route::dotted("dependencies").index(0);
    let mut edits = Vec::new();
    for member in user.members(edited) {
        let piece = Piece::of(&user, &member);
        let key = route.key(piece.name());
        match generated.get(piece.name()) {
            None => edits.push(Edit::new(route.clone(), Action::Insert(END, piece))),
            Some(old) if piece.name() == "version" || old.text() == member.value.text() => {}
            Some(_) => {
                let local = member.value.text().and_then(|url| relinked(url, app.path, path));
                let local = local.map(|url| Fragment::of_data(&url.into()));
                let value = local.unwrap_or_else(|| Fragment::of(&user, member.value));
                edits.push(Edit::new(key, Action::Replace(value)));
            }
        }
    }
    let removed = generated.entries().iter().filter(|entry| edited.get(entry.name()).is_none());
    edits.extend(removed.map(|entry| Edit::new(route.key(entry.name()), Action::Remove)));
    Ok(chart.apply_all(0, &edits)?.text.into_bytes().into())
}

/// The user's version of the `generated` dependency.
fn counterpart<'n>(generated: &Node, user: &'n [Node]) -> Option<&'n Node> {
    let name = generated.text_at("name");
    // Of two uses of the chart, the one without an alias has the pin.
    let uses = user.iter().filter(|it| it.text_at("name") == name);
    // A fork may stand in for it: under its name as an alias, or as the only dependency.
    (uses.min_by_key(|it| it.get("alias").is_some()))
        .or_else(|| user.iter().find(|it| it.text_at("alias") == name))
        .or(user.first().filter(|_| user.len() == 1))
}

fn read(chart: &[u8]) -> Result<Source, EditError> {
    let text = text::decode(CHART_FILE, chart).map_err(|error| EditError::Syntax(error.message))?;
    Source::read(normalize(&text))
}

fn name_of(chart: &Source) -> Option<&str> {
    chart.documents.first()?.text_at("name")
}

fn dependencies(chart: &Source) -> &[Node] {
    chart.documents.first().map_or(&[], |root| root.items_at("dependencies"))
}

/// Rewrites a relative `file://` repository of the chart at `from` for the chart at `to`.
fn relinked(repository: &str, from: &str, to: &str) -> Option<String> {
    let relative = repository.strip_prefix("file://").filter(|path| !path.starts_with('/'))?;
    let to_the_top = "../".repeat(tree::folders_of(to).count());
    Some(format!("file://{to_the_top}{}", tree::resolve(tree::parent(from), relative)?))
}
