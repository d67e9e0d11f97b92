//! An environment that is held back has a Chart.yaml of its own. What the user has set on the
//! dependency in the app's, such as an `alias` or a `condition`, has to hold there too.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::sides::Sides;
use crate::error::{Error, Result};
use crate::merge::{Conflict, Reason, same_but_for_format};
use crate::pins::{Pins, held_back_pin};
use crate::spec::Spec;
use crate::spec::layout::Layout;
use crate::text;
use crate::tree::{self, Bytes, Changes};
use crate::yaml::edit::{Action, END, Edit, EditError, Fragment, Piece, Source, normalize};
use crate::yaml::{Node, Route};

const CHART_FILE: &str = "Chart.yaml";

pub struct HeldCharts<'s> {
    sides: &'s Sides,
    /// The path in the base of each app's own Chart.yaml, by the app's name.
    app_charts: OnceLock<HashMap<String, &'s str>>,
}

impl<'s> HeldCharts<'s> {
    pub fn new(sides: &'s Sides) -> Self {
        Self { sides, app_charts: OnceLock::new() }
    }

    /// Gives the chart of each hold that begins in this run the edits of its app's dependency.
    pub fn begin(&self, spec: &Spec, pins: &Pins, changes: &mut Changes) -> Result<()> {
        for (name, app) in &spec.apps {
            for environment in app.versions.keys() {
                let is_new = pins
                    .get(&held_back_pin(name, environment))
                    .is_some_and(|pin| pin.current.is_none());
                let path = Layout::of(spec).chart_file(name, Some(environment));
                let Some(Some(chart)) = changes.get_mut(&path).filter(|_| is_new) else { continue };
                if self.sides.theirs.get(&path) == Some(chart) {
                    *chart = self.with_apps_edits(&path, chart).map_err(|cause| {
                        Error::input(format!(
                            "cannot copy your edits of {name}'s dependency to {path}: {cause}"
                        ))
                        .hint(format!("correct the {CHART_FILE} of {name} first"))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Whether a conflict is over a hold that ends, and whose chart has no edit that its app's lacks.
    pub fn loses_nothing(&self, conflict: &Conflict) -> bool {
        let path = conflict.file.as_str();
        let is_dropped_hold = conflict.reason == Reason::EditedButDropped
            && conflict.key.is_none()
            && tree::file_name(path) == CHART_FILE
            && !self.has_values(path);
        let versions = self.sides.base.get(path).zip(self.sides.ours.get(path));
        versions.filter(|_| is_dropped_hold).is_some_and(|(base, ours)| {
            self.with_apps_edits(path, base)
                .is_ok_and(|copy| same_but_for_format(path, &copy, ours))
        })
    }

    /// An app's own chart has values beside it, and a held-back one has not.
    fn has_values(&self, chart: &str) -> bool {
        self.sides.base.contains_key(&tree::join(tree::parent(chart), "values.yaml"))
    }

    fn app_chart(&self, app: &str) -> Option<&str> {
        let index = || {
            let charts = self.sides.base.iter();
            (charts
                .filter(|(path, _)| tree::file_name(path) == CHART_FILE && self.has_values(path)))
            .filter_map(|(path, chart)| Some((name_of(&read(chart).ok()?)?.to_owned(), &**path)))
            .collect()
        };
        self.app_charts.get_or_init(index).get(app).copied()
    }

    /// The `held` chart at `path`, with the user's edits of its app's dependency but for the version.
    fn with_apps_edits(&self, path: &str, held: &Bytes) -> Result<Bytes, EditError> {
        let chart = read(held)?;
        let app_chart = name_of(&chart).and_then(|app| self.app_chart(app));
        let Some((app_path, ours)) =
            app_chart.and_then(|it| Some((it, self.sides.users_version(it)?)))
        else {
            return Ok(held.clone());
        };
        let (base, ours) = (read(&self.sides.base[app_path])?, read(ours)?);
        let Some(rendered) = dependencies(&base).first() else { return Ok(held.clone()) };
        // Of two uses of the chart, the one without an alias has the pin.
        let uses =
            dependencies(&ours).iter().filter(|it| it.text_at("name") == rendered.text_at("name"));
        let Some(edited) = uses.min_by_key(|it| it.get("alias").is_some()) else {
            return Ok(held.clone());
        };

        let route = Route::dotted("dependencies").index(0);
        let mut edits = Vec::new();
        for member in ours.members(edited) {
            let piece = Piece::of(&ours, &member);
            let key = route.key(piece.name());
            match rendered.get(piece.name()) {
                None => edits.push(Edit::new(route.clone(), Action::Insert(END, piece))),
                Some(old) if piece.name() == "version" || old.text() == member.value.text() => {}
                Some(_) => {
                    let local = member.value.text().and_then(|url| relinked(url, app_path, path));
                    let value = local.map_or(Fragment::of(&ours, member.value), |url| {
                        Fragment::of_data(&url.into())
                    });
                    edits.push(Edit::new(key, Action::Replace(value)));
                }
            }
        }
        let removed = rendered.entries().iter().filter(|entry| edited.get(entry.name()).is_none());
        edits.extend(removed.map(|entry| Edit::new(route.key(entry.name()), Action::Remove)));
        Ok(chart.apply_all(0, &edits)?.text.into_bytes().into())
    }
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

/// A repository on disk, which the chart `from` names by a relative path, as the chart `to` has to.
fn relinked(repository: &str, from: &str, to: &str) -> Option<String> {
    let relative = repository.strip_prefix("file://").filter(|path| !path.starts_with('/'))?;
    let to_the_top = "../".repeat(tree::folders_of(to).count());
    Some(format!("file://{to_the_top}{}", tree::resolve(tree::parent(from), relative)?))
}
