use std::collections::{BTreeMap, HashMap, HashSet};

use crate::check::chart_values::{GivenValues, ReadValues, default_values, given_values, paths_in};
use crate::check::{Findings, Subject};
use crate::inventory::{Content, FileNode, Source};
use crate::yaml::Node;
use crate::{placeholder, text, tree};

/// A value that is given, and that a chart does not read.
struct Unread<'a> {
    node: FileNode<'a>,
    path: String,
    /// A key beside it that the chart does read, and that nothing here sets.
    meant: Option<String>,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut charts: HashMap<&str, Option<ReadValues>> = HashMap::new();
    // A file or a template may serve several charts, and one reader is enough.
    let mut by_file: BTreeMap<&str, Vec<Vec<Unread>>> = BTreeMap::new();
    let mut seen = HashSet::new();
    for source in subject.sources().filter(|source| source.content == Content::Helm) {
        let folder = source.folder.as_deref();
        let is_current = subject.context.stands_for(source.revision.as_deref());
        let read = folder.filter(|_| is_current).and_then(|folder| {
            charts.entry(folder).or_insert_with(|| read_by_plain_chart(subject, folder)).as_ref()
        });
        for values in given_values(subject, source) {
            let (GivenValues::Map(node) | GivenValues::Text(node, _)) = values;
            if seen.insert((node.file.id(), node.yaml.span.start, folder)) {
                let unread = read.map(|read| unread_in(&values, read)).unwrap_or_default();
                by_file.entry(&node.file.path).or_default().push(unread);
            }
        }
        if source.node.at("helm.parameters").is_some() {
            let unread = read.map(|read| unread_parameters(source, read)).unwrap_or_default();
            by_file.entry(&source.node.file.path).or_default().push(unread);
        }
    }
    for uses in by_file.values() {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        uses.iter().flatten().for_each(|it| *counts.entry(&it.path).or_default() += 1);
        let is_idle = |it: &&Unread| it.meant.is_some() || counts[&*it.path] >= uses.len();
        uses.iter().flatten().filter(is_idle).for_each(|unread| report(unread, findings));
    }
    // A chart's own defaults are full of leftovers, so only a misspelling counts.
    for (folder, read) in &charts {
        if let Some((read, defaults)) = read.as_ref().zip(default_values(subject, folder)) {
            let unread = unread_in(&GivenValues::Map(defaults), read);
            unread.iter().filter(|it| it.meant.is_some()).for_each(|it| report(it, findings));
        }
    }
}

/// `unnested-values` is for a chart with dependencies.
fn read_by_plain_chart(subject: &Subject, folder: &str) -> Option<ReadValues> {
    let in_chart = |name| tree::join(folder, name);
    let is_plain = subject.files.chart(folder)?.items_at("dependencies").next().is_none()
        && !subject.files.has_folder(&in_chart("charts"))
        && !subject.files.has_file(&in_chart("requirements.yaml"))
        && !subject.context.is_unread(folder);
    is_plain.then(|| ReadValues::of(subject, folder))
}

fn report(Unread { node, path, meant }: &Unread, findings: &mut Findings) {
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "remove it, or have a template use it".to_owned(),
    };
    findings.warn(*node, format!("no template of the chart reads `{path}`"), help);
}

fn unread_in<'a>(values: &GivenValues<'a>, read: &ReadValues) -> Vec<Unread<'a>> {
    let mut found = Vec::new();
    match values {
        GivenValues::Map(root) => {
            visit(root.yaml, "", read, &mut |key, path, meant| {
                found.push(Unread { node: root.to(key), path, meant });
            });
        }
        GivenValues::Text(node, root) => visit(root, "", read, &mut |_, path, meant| {
            found.push(Unread { node: *node, path, meant });
        }),
    }
    // A value may be a template that reads another, or an anchor that gives it.
    let (GivenValues::Map(node) | GivenValues::Text(node, _)) = values;
    let text = &node.file.text;
    let tops: HashSet<&str> = paths_in(text).filter_map(|path| path.split('.').next()).collect();
    let anchored: HashSet<&str> = anchored_tops(text).collect();
    found.retain(|it| {
        let top = it.path.split('.').next().unwrap_or_default();
        !tops.contains(top) && !anchored.contains(top)
    });
    found
}

/// The top-level keys of a values file that have an anchor at or under them.
fn anchored_tops(text: &str) -> impl Iterator<Item = &str> {
    let mut top = "";
    text.lines().filter_map(move |line| {
        if line.starts_with(|c: char| !c.is_whitespace() && !"#-".contains(c)) {
            top = line.split(':').next().unwrap_or_default().trim_start_matches('.');
        }
        line.contains(" &").then_some(top)
    })
}

fn visit<'n>(
    map: &'n Node,
    parent: &str,
    read: &ReadValues,
    add: &mut dyn FnMut(&'n Node, String, Option<String>),
) {
    let siblings = read.keys_under(parent);
    for entry in map.entries() {
        let key = entry.name();
        let path = if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") };
        if read.takes(&path) || matches!(key, "global" | "<<") || key.starts_with(['.', '_']) {
            continue;
        }
        if siblings.contains(key) {
            visit(&entry.value, &path, read, add);
        } else {
            let unset = siblings.iter().copied().filter(|other| map.get(other).is_none());
            add(&entry.key, path, misspelt(key, unset));
        }
    }
}

fn unread_parameters<'a>(source: &Source<'a>, read: &ReadValues) -> Vec<Unread<'a>> {
    let names = source.node.items_at("helm.parameters").filter_map(|it| it.node_and_text("name"));
    let unread =
        |(node, name): (FileNode<'a>, &str)| {
            let path = name.split(['[', '\\']).next().unwrap_or_default();
            let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
            let is_read = read.takes(path) || !read.keys_under(path).is_empty();
            let meant = misspelt(key, read.keys_under(parent).into_iter());
            (!is_read && !placeholder::in_name(name) && !path.starts_with("global."))
                .then(|| Unread { node, path: path.to_owned(), meant })
        };
    names.filter_map(unread).collect()
}

fn misspelt<'k>(key: &str, mut read: impl Iterator<Item = &'k str>) -> Option<String> {
    let slips = (key.len() / 5).min(2);
    let is_near = |other: &&str| text::is_within(slips, &other.to_lowercase(), &key.to_lowercase());
    read.find(is_near).map(str::to_owned)
}
