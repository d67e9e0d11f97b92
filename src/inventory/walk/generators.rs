//! The Applications that an ApplicationSet's generators yield, as far as the tree tells.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Walk;
use crate::inventory::app::Destination;
use crate::inventory::budget::Limit;
use crate::inventory::parameters::Parameters;
use crate::inventory::{App, FileNode, Object, Obstacle, Source, Text};
use crate::placeholder;
use crate::tree;
use crate::yaml::{Node, Value};

/// Why a generator yields no known Applications.
enum Stop<'a> {
    /// It needs a server, another repository or a template's logic.
    NotOffline,
    InvalidPattern(FileNode<'a>),
    Limit(Limit),
}

impl From<Limit> for Stop<'_> {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// One set of parameters for each Application.
type Sets<'b> = Vec<Parameters<'b>>;

impl<'a, 'w> Walk<'a, 'w> {
    /// The Applications of one of `set`'s generators. Past a limit, a single one with the
    /// template's literal fields stands for all of them.
    pub(super) fn generate_apps(
        &mut self,
        set: Object<'a>,
        template: FileNode<'a>,
        generator: FileNode<'a>,
        outer: &Parameters<'w>,
    ) -> Vec<App<'a>> {
        let budget = self.budget;
        let read = |parameters: &Parameters| {
            let app = App::read(set, template, parameters);
            parameters.check_filled()?;
            budget.spend(Limit::Bytes, bytes_of_fields(&app)).map(|()| app)
        };
        let apps = self.generate(generator, outer).and_then(|sets| {
            budget.spend(Limit::Applications, sets.len())?;
            // Every reader of an Application looks its fields up in the template.
            budget.spend(Limit::Steps, sets.len().saturating_mul(count_nodes(template.yaml)))?;
            sets.iter().map(read).collect()
        });
        apps.unwrap_or_else(|limit| {
            self.cut_short(generator, limit);
            let stand_in = read(&outer.unknown()).ok();
            stand_in.map(|app| App { has_all_objects: false, ..app }).into_iter().collect()
        })
    }

    /// A generator that cannot be run offline yields one set without values of its own, so that the
    /// template's literal fields are still followed.
    fn generate(
        &mut self,
        generator: FileNode<'a>,
        outer: &Parameters<'w>,
    ) -> Result<Sets<'w>, Limit> {
        self.budget.spend(Limit::Steps, 1 + generator.yaml.entries().len())?;
        let known = if let Some(list) = generator.at("list") {
            list_elements(list, outer)
        } else if let Some(git) = generator.at("git") {
            self.git_entries(git, outer)
        } else if let Some(matrix) = generator.at("matrix") {
            self.combinations(matrix, outer).map_err(Stop::Limit)
        } else {
            Err(Stop::NotOffline)
        };
        let mut sets = known.or_else(|stop| {
            match stop {
                Stop::Limit(limit) => return Err(limit),
                Stop::InvalidPattern(pattern) => self.cannot_follow(pattern, Obstacle::Pattern),
                Stop::NotOffline => {}
            }
            self.cannot_follow(generator, Obstacle::Generator);
            let mut parameters = outer.try_clone()?;
            parameters.is_sure_to_exist = false;
            Ok(vec![parameters])
        })?;
        let has_template = |node: &Node| node.get("template").is_some();
        let is_adjusted = generator.yaml.entries().iter().any(|entry| has_template(&entry.value))
            || generator.items_at("list.elements").any(|element| has_template(element.yaml));
        let has_selector = generator.at("selector").is_some();
        for parameters in &mut sets {
            parameters.has_final_fields &= !is_adjusted;
            parameters.is_sure_to_exist &= !has_selector;
        }
        Ok(sets)
    }

    fn combinations(
        &mut self,
        matrix: FileNode<'a>,
        outer: &Parameters<'w>,
    ) -> Result<Sets<'w>, Limit> {
        let mut sets = vec![outer.try_clone()?];
        for generator in matrix.items_at("generators") {
            let mut product = Vec::new();
            for parameters in &sets {
                product.extend(self.generate(generator, parameters)?);
                if product.len() > Limit::Applications.size() {
                    return Err(Limit::Applications);
                }
            }
            sets = product;
        }
        Ok(sets)
    }

    fn git_entries(
        &mut self,
        git: FileNode<'a>,
        outer: &Parameters<'w>,
    ) -> Result<Sets<'w>, Stop<'a>> {
        let url = outer.fill(git.text_at("repoURL").ok_or(Stop::NotOffline)?);
        outer.check_filled()?;
        if !self.origin.is_this_repository(&url) {
            return Err(Stop::NotOffline);
        }
        let name = git.text_at("pathParamPrefix").into_iter().chain(["path"]).join(".");
        let mut sets = Vec::new();
        for folder in self.matching(git, "directories", outer)? {
            let mut parameters = outer.try_clone()?;
            parameters.add_folder(&name, &self.origin.repository_path(folder))?;
            sets.push(parameters);
        }
        for path in self.matching(git, "files", outer)? {
            let file = self.files.get(path).filter(|file| !file.is_past_limit());
            let root = file.ok_or(Stop::NotOffline)?.root();
            let entries = match root.map(|root| (root.yaml, &root.yaml.value)) {
                Some((_, Value::List(items))) => items.iter().map(Some).collect(),
                single => vec![single.map(|(node, _)| node)],
            };
            for entry in entries {
                let mut parameters = outer.try_clone()?;
                entry.into_iter().try_for_each(|node| parameters.add("", node))?;
                parameters.add_folder(&name, &self.origin.repository_path(tree::parent(path)))?;
                parameters.add_file_name(&name, tree::file_name(path))?;
                sets.push(parameters);
            }
        }
        if let Some(values) = git.at("values") {
            sets.iter_mut().try_for_each(|parameters| parameters.add("values", values.yaml))?;
        }
        Ok(sets)
    }

    /// What the patterns under `key`, which is `directories` or `files`, select in the tree.
    fn matching(
        &mut self,
        git: FileNode<'a>,
        key: &str,
        outer: &Parameters,
    ) -> Result<BTreeSet<&'a str>, Stop<'a>> {
        let wants_folders = key == "directories";
        let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
        for item in git.items_at(key) {
            let (node, written) = item.node_and_text("path").ok_or(Stop::NotOffline)?;
            let pattern = self.origin.local_path(&outer.fill(written));
            outer.check_filled()?;
            let pattern =
                pattern.filter(|path| !placeholder::is_templated(path)).ok_or(Stop::NotOffline)?;
            let matcher = self.glob(&pattern, wants_folders)?.ok_or(Stop::InvalidPattern(node))?;
            let literal = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
            let depth = pattern.matches('/').count();
            let found = self.paths_under(tree::parent(literal))?.filter_map(|path| {
                if !wants_folders {
                    return Some(path);
                }
                let (end, _) = path.match_indices('/').nth(depth)?;
                Some(&path[..end]).filter(|f| !f.split('/').any(|part| part.starts_with('.')))
            });
            let into = if item.is_true_at("exclude") { &mut excluded } else { &mut included };
            into.extend(found.filter(|path| matcher.is_match(path)));
        }
        Ok(&included - &excluded)
    }
}

fn list_elements<'a, 'b>(list: FileNode, outer: &Parameters<'b>) -> Result<Sets<'b>, Stop<'a>> {
    if list.at("elementsYaml").is_some() {
        return Err(Stop::NotOffline);
    }
    let element = |element: FileNode| {
        let mut parameters = outer.try_clone()?;
        parameters.add("", element.yaml)?;
        Ok(parameters)
    };
    list.items_at("elements").map(element).collect()
}

/// The keys and values in which Argo CD's own fields are looked up: not those of Helm's values.
fn count_nodes(node: &Node) -> usize {
    let entries = node.entries().iter().map(|entry| match entry.name() {
        "valuesObject" => 1 + entry.value.entries().len(),
        _ => 1 + count_nodes(&entry.value),
    });
    1 + entries.chain(node.items().iter().map(count_nodes)).sum::<usize>()
}

/// The memory of the fields that a template can make as large as it likes, for each Application.
fn bytes_of_fields(app: &App) -> usize {
    let of_source = |source: &Source| {
        let texts =
            [&source.url, &source.path, &source.revision, &source.chart].into_iter().flatten();
        let texts = texts.chain(&source.value_paths).map(|text| size_of::<Text>() + text.len());
        size_of::<Source>() + texts.sum::<usize>()
    };
    let Destination { server, name, namespace } = &app.destination;
    let texts = [&app.project, server, name, namespace].into_iter().flatten();
    let names = [app.name.as_str(), app.object.name, app.object.path()];
    texts.map(|text| text.len()).chain(names.map(str::len)).sum::<usize>()
        + app.sources.iter().map(of_source).sum::<usize>()
}
