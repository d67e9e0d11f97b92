//! The parameters that an ApplicationSet's generators yield, as far as the tree tells.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::Spot;
use super::walk::{Obstacle, Walk, glob};
use crate::tree;
use crate::yaml::{Node, Value};

/// A larger matrix is left unexpanded.
const MAX_COMBINATIONS: usize = 20_000;

/// The values for one generated Application, by their dotted names.
#[derive(Clone, Debug, Default)]
pub(super) struct Parameters {
    values: BTreeMap<String, String>,
    /// Whether the Application comes from the template alone.
    pub is_exact: bool,
    /// Whether it is sure to be generated.
    pub is_sure: bool,
}

impl Parameters {
    pub fn exact() -> Self {
        Self { values: BTreeMap::new(), is_exact: true, is_sure: true }
    }

    /// Fills in each `{{name}}`, `{{ .name }}` and `{{ index .name 0 }}`. Logic stays as it is.
    pub fn fill<'t>(&self, template: &'t str) -> Cow<'t, str> {
        if self.values.is_empty() || !template.contains("{{") {
            return template.into();
        }
        let mut filled = String::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once("{{")
            && let Some((expression, tail)) = after.split_once("}}")
        {
            filled += before;
            match self.evaluate(expression) {
                Some(value) => filled += value,
                None => filled.extend(["{{", expression, "}}"]),
            }
            rest = tail;
        }
        (filled + rest).into()
    }

    fn evaluate(&self, expression: &str) -> Option<&String> {
        match expression.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => self.values.get(name.trim_start_matches('.')),
            ["index", name, key] => {
                let (name, key) = (name.trim_start_matches('.'), key.trim_matches('"'));
                self.values.get(&format!("{name}.{key}"))
            }
            _ => None,
        }
    }

    fn set(&mut self, name: &str, value: &str) {
        self.values.insert(name.to_owned(), value.to_owned());
    }

    fn add(&mut self, name: &str, node: &Node) {
        let dot = if name.is_empty() { "" } else { "." };
        for entry in node.entries() {
            self.add(&format!("{name}{dot}{}", entry.name()), &entry.value);
        }
        for (index, item) in node.items().iter().enumerate() {
            self.add(&format!("{name}{dot}{index}"), item);
        }
        if let Some(text) = node.text() {
            self.set(name, &self.fill(text));
        }
    }

    /// Adds a Git generator's `path` parameters, in the spellings of both template languages.
    fn add_folder(&mut self, name: &str, folder: &str) {
        let basename = tree::file_name(folder);
        self.set(name, folder);
        self.set(&format!("{name}.path"), folder);
        self.set(&format!("{name}.basename"), basename);
        self.set(&format!("{name}.basenameNormalized"), &normalized(basename));
        for (index, segment) in folder.split('/').enumerate() {
            self.set(&format!("{name}[{index}]"), segment);
            self.set(&format!("{name}.segments.{index}"), segment);
        }
    }
}

fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    name.trim_matches(['-', '.']).to_owned()
}

impl<'a> Walk<'a, '_> {
    /// One set of parameters for each Application. A generator that cannot be run offline yields
    /// one without values, so that the template's literal fields are still followed.
    pub(super) fn generate(&mut self, generator: Spot<'a>, outer: &Parameters) -> Vec<Parameters> {
        let known = if let Some(list) = generator.at("list") {
            list_elements(list, outer)
        } else if let Some(git) = generator.at("git") {
            self.git_entries(git, outer)
        } else if let Some(matrix) = generator.at("matrix") {
            self.combinations(matrix, outer)
        } else {
            None
        };
        let mut sets = known.unwrap_or_else(|| {
            self.cannot_follow(generator, Obstacle::Generator);
            vec![Parameters { is_sure: false, ..outer.clone() }]
        });
        let has_template = |node: &Node| node.get("template").is_some();
        let is_adjusted = generator.node.entries().iter().any(|entry| has_template(&entry.value))
            || generator.items_at("list.elements").any(|element| has_template(element.node));
        for parameters in &mut sets {
            parameters.is_exact &= !is_adjusted;
            parameters.is_sure &= generator.at("selector").is_none();
        }
        sets
    }

    fn combinations(&mut self, matrix: Spot<'a>, outer: &Parameters) -> Option<Vec<Parameters>> {
        let mut sets = vec![outer.clone()];
        for generator in matrix.items_at("generators") {
            let mut product = Vec::new();
            for parameters in &sets {
                product.extend(self.generate(generator, parameters));
                if product.len() > MAX_COMBINATIONS {
                    return None;
                }
            }
            sets = product;
        }
        Some(sets)
    }

    fn git_entries(&self, git: Spot<'a>, outer: &Parameters) -> Option<Vec<Parameters>> {
        if !self.origin.is_this_repository(&outer.fill(git.text_at("repoURL")?)) {
            return None;
        }
        let name = match git.text_at("pathParamPrefix") {
            Some(prefix) => format!("{prefix}.path"),
            None => "path".to_owned(),
        };
        let mut sets = Vec::new();
        for folder in self.matching(git, "directories", outer)? {
            let mut parameters = outer.clone();
            parameters.add_folder(&name, &self.origin.repository_path(folder));
            sets.push(parameters);
        }
        for path in self.matching(git, "files", outer)? {
            let root = self.files.get(path)?.root();
            let entries = match root.map(|root| (root.node, &root.node.value)) {
                Some((_, Value::List(items))) => items.iter().map(Some).collect(),
                single => vec![single.map(|(node, _)| node)],
            };
            for entry in entries {
                let mut parameters = outer.clone();
                entry.into_iter().for_each(|node| parameters.add("", node));
                parameters.add_folder(&name, &self.origin.repository_path(tree::parent(path)));
                parameters.set(&format!("{name}.filename"), tree::file_name(path));
                let normalized = normalized(tree::file_name(path));
                parameters.set(&format!("{name}.filenameNormalized"), &normalized);
                sets.push(parameters);
            }
        }
        if let Some(values) = git.at("values") {
            sets.iter_mut().for_each(|parameters| parameters.add("values", values.node));
        }
        Some(sets)
    }

    /// What the patterns under `key`, which is `directories` or `files`, select in the tree.
    fn matching(&self, git: Spot<'a>, key: &str, outer: &Parameters) -> Option<BTreeSet<&'a str>> {
        let wants_folders = key == "directories";
        let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
        for item in git.items_at(key) {
            let pattern = outer.fill(item.text_at("path")?);
            let pattern = self.origin.local_path(&pattern).filter(|path| !path.contains("{{"))?;
            let matcher = glob(&pattern, wants_folders)?;
            let literal = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
            let depth = pattern.matches('/').count();
            let candidates = tree::under(&self.files.tree, tree::parent(literal));
            let found = candidates.filter_map(|(path, _)| {
                if !wants_folders {
                    return Some(path);
                }
                let (end, _) = path.match_indices('/').nth(depth)?;
                Some(&path[..end]).filter(|f| !f.split('/').any(|part| part.starts_with('.')))
            });
            let into = if item.is_true_at("exclude") { &mut excluded } else { &mut included };
            into.extend(found.filter(|path| matcher.is_match(path)));
        }
        Some(&included - &excluded)
    }
}

fn list_elements(list: Spot, outer: &Parameters) -> Option<Vec<Parameters>> {
    let element = |element: Spot| {
        let mut parameters = outer.clone();
        parameters.add("", element.node);
        parameters
    };
    list.at("elementsYaml").is_none().then(|| list.items_at("elements").map(element).collect())
}
