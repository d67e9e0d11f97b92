use std::collections::HashMap;

use crate::check::chart_values::ReadValues;
use crate::check::finding::nearest_or;
use crate::check::{Findings, Subject};
use crate::inventory::FileNode;
use crate::tree;
use crate::yaml::Entry;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut given: HashMap<&str, Vec<FileNode>> = HashMap::new();
    for source in subject.sources() {
        let Some(folder) = source.folder.as_deref() else { continue };
        // A file from elsewhere may be shared with other charts.
        let own = source.value_files.iter().filter(|file| file.path.starts_with(folder));
        let roots = own.filter_map(|file| file.root()).chain(source.node.at("helm.valuesObject"));
        given.entry(folder).or_default().extend(roots);
    }
    for file in subject.files.iter().filter(|file| file.name() == "Chart.yaml") {
        let Some(chart) = file.root() else { continue };
        let defaults = subject.files.get(&tree::join(file.folder(), "values.yaml"));
        let defaults = defaults.and_then(|file| file.root());
        for values in defaults.iter().chain(given.get(file.folder()).into_iter().flatten()) {
            check_values(subject, chart, *values, findings);
        }
    }
}

fn check_values(subject: &Subject, chart: FileNode, values: FileNode, findings: &mut Findings) {
    let dependencies = || chart.items_at("dependencies");
    let names: Vec<&str> =
        dependencies().filter_map(|d| d.text_at("alias").or(d.text_at("name"))).collect();
    let Some(first) = names.first() else { return };
    let in_chart = |name: &str| tree::join(chart.file.folder(), name);
    let templates: Vec<_> = tree::under(&subject.files.tree, &in_chart("templates"))
        .map(|(_, bytes)| String::from_utf8_lossy(bytes))
        .collect();
    let read = ReadValues::of(subject, chart.file.folder());
    let is_read = |entry: &&Entry| {
        let key = entry.name();
        let written = values.file.text.get(entry.key.span.start..entry.value.span.end);
        let is_anchor = written.is_some_and(|text| text.contains(" &"));
        matches!(key, "global" | "tags" | "<<")
            || names.contains(&key)
            || is_anchor
            || dependencies().any(|d| d.text_at("condition").is_some_and(|path| path.contains(key)))
            || templates.iter().any(|text| text.contains(key) || text.contains("tpl "))
            || read.takes(key)
            || !read.keys_under(key).is_empty()
            || subject.files.has_folder(&in_chart(&format!("charts/{key}")))
    };
    if let Some(entry) = values.yaml.entries().iter().find(|entry| !is_read(entry)) {
        let key = entry.name();
        findings.warn(
            values.to(&entry.key),
            format!("nothing reads `{key}`: a dependency sees only the values under its own name"),
            nearest_or(key, names.iter().copied(), &format!("nest it under `{first}:`")),
        );
    }
}
