//! Which values a chart of this repository reads, and which an Application gives it.

use std::collections::BTreeSet;

use super::Subject;
use crate::inventory::{FileNode, Source};
use crate::{tree, yaml};

/// The paths that follow `.Values` in a chart. The empty one stands for all of them at once.
pub struct ReadValues(BTreeSet<String>);

impl ReadValues {
    /// Any file may be a template, by way of `tpl`.
    pub fn of(subject: &Subject, chart: &str) -> Self {
        let texts = tree::under(&subject.files.tree, chart)
            .filter(|(path, _)| !path.ends_with(".md"))
            .filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        let texts: Vec<&str> = texts.collect();
        let names_after = |call: &'static str| {
            let rests = texts.iter().flat_map(move |text| text.split(call).skip(1));
            rests.filter_map(|rest| rest.split('"').next())
        };
        let defined: BTreeSet<&str> = names_after("define \"").collect();
        let mut called = names_after("include \"").chain(names_after("template \""));
        // A library's template, which is not here, may read anything.
        let is_open = called.any(|name| !defined.contains(name))
            || texts.iter().any(|text| text.contains("\"Values\"") || text.contains("toYaml $ "));
        let paths = texts.iter().flat_map(|text| paths_in(text)).chain(is_open.then_some(""));
        Self(paths.map(str::to_owned).collect())
    }

    /// Whether the value at `path` is taken as a whole, alone or with what is around it.
    pub fn takes(&self, path: &str) -> bool {
        let around = path.match_indices('.').map(|(end, _)| &path[..end]);
        around.chain(["", path]).any(|outer| self.0.contains(outer))
    }

    /// The keys that are read directly under `path`.
    pub fn keys_under(&self, path: &str) -> BTreeSet<&str> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}.") };
        let rests = self.0.range(prefix.clone()..).map_while(|read| read.strip_prefix(&prefix));
        rests.filter_map(|rest| rest.split('.').next()).collect()
    }
}

pub fn paths_in(template: &str) -> impl Iterator<Item = &str> {
    template.split(".Values").skip(1).map(|rest| {
        let ends_path = |c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_');
        rest.split(ends_path).next().unwrap_or_default().trim_matches('.')
    })
}

/// The maps of values that a source lays over its chart's own.
pub fn given_values<'a>(subject: &Subject<'a>, source: &Source<'a>) -> Vec<GivenValues<'a>> {
    let defaults = source.folder.as_deref().and_then(|chart| default_values(subject, chart));
    let is_default = |root: &FileNode| defaults.is_some_and(|it| std::ptr::eq(it.file, root.file));
    let files = source.value_files.iter().filter_map(|file| file.root());
    let maps = files.filter(|root| !is_default(root)).chain(source.node.at("helm.valuesObject"));
    let text = source.node.node_and_text("helm.values").and_then(|(node, text)| {
        Some(GivenValues::Text(node, yaml::parse_embedded(text).ok()?.into_iter().next()?))
    });
    maps.map(GivenValues::Map).chain(text).collect()
}

pub fn default_values<'a>(subject: &Subject<'a>, chart: &str) -> Option<FileNode<'a>> {
    subject.files.get(&tree::join(chart, "values.yaml"))?.root()
}

pub enum GivenValues<'a> {
    Map(FileNode<'a>),
    /// `helm.values`, and the map that its text is.
    Text(FileNode<'a>, yaml::Node),
}
