use std::collections::{HashMap, HashSet};

use crate::check::chart_values::{GivenValues, default_values, given_values};
use crate::check::facts::FACTS;
use crate::check::{Findings, Subject};
use crate::inventory::{App, Content, FileNode, Source};

/// What Go's `printf` and `print` write for a value that is not set.
const NIL: &str = "<nil>";

/// A chart's default that only shows what belongs there.
struct StandIn<'a> {
    path: String,
    node: FileNode<'a>,
    value: &'a str,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut by_chart: HashMap<&str, Vec<StandIn>> = HashMap::new();
    let mut searched = HashSet::new();
    for app in subject.apps.iter().filter(|app| app.has_final_fields && !app.is_assumed) {
        for source in app.sources.iter().filter(|source| source.content == Content::Helm) {
            let Some(folder) = source.folder.as_deref() else { continue };
            if !subject.context.stands_for(source.revision.as_deref()) {
                continue;
            }
            let stand_ins = by_chart.entry(folder).or_insert_with(|| {
                let defaults = default_values(subject, folder);
                defaults.map(|root| stand_ins(root, "")).unwrap_or_default()
            });
            // A values file that is not found may be the one that sets it.
            if source.value_files.len() > source.value_paths.len() {
                report_stand_ins(subject, app, source, stand_ins, findings);
            }
        }
        for object in app.objects.iter().map(|managed| managed.object) {
            let file = object.root.file;
            if file.is_derived()
                && !file.is_guess()
                && searched.insert(object.id)
                && file.text.contains(NIL)
            {
                let is_nil = |text: &str| text.contains(NIL) && !text.contains('\n');
                if let Some(node) = find_scalar(object.root, &is_nil) {
                    let message = format!("{object} has `{NIL}` here, for a value that is not set");
                    findings.warn(node, message, "set the value, or give it a default");
                }
            }
        }
    }
}

fn report_stand_ins(
    subject: &Subject,
    app: &App,
    source: &Source,
    stand_ins: &[StandIn],
    findings: &mut Findings,
) {
    if stand_ins.is_empty() {
        return;
    }
    let given = given_values(subject, source);
    for StandIn { path, node, value } in stand_ins {
        let sets_it = |values: &GivenValues| match values {
            GivenValues::Map(root) => root.yaml.at(path).is_some(),
            GivenValues::Text(_, root) => root.at(path).is_some(),
        };
        let mut parameters = source.node.items_at("helm.parameters");
        if given.iter().any(sets_it) || parameters.any(|it| it.text_at("name") == Some(path)) {
            continue;
        }
        let objects = app.objects.iter().map(|managed| managed.object);
        let mut rendered = objects.filter(|object| object.root.file.is_derived());
        let has_it = |text: &str| text == *value;
        if let Some(object) = rendered.find(|it| find_scalar(it.root, &has_it).is_some()) {
            findings.warn(
                *node,
                format!("`{}` does not set `{path}`, so {object} gets this stand-in", app.name),
                format!("set it in {}", source.node.file.path),
            );
        }
    }
}

fn stand_ins<'a>(map: FileNode<'a>, parent: &str) -> Vec<StandIn<'a>> {
    let of_entry = |entry: &'a crate::yaml::Entry| {
        let path = [parent, entry.name()].join(".").trim_start_matches('.').to_owned();
        let node = map.to(&entry.value);
        match node.text() {
            Some(value) if is_stand_in(value) => vec![StandIn { path, node, value }],
            _ => stand_ins(node, &path),
        }
    };
    map.yaml.entries().iter().flat_map(of_entry).collect()
}

fn is_stand_in(value: &str) -> bool {
    !value.contains('\n')
        && FACTS.stand_in_values.any_within(&value.to_lowercase().replace('_', "-"))
}

fn find_scalar<'a>(node: FileNode<'a>, test: &dyn Fn(&str) -> bool) -> Option<FileNode<'a>> {
    if let Some(text) = node.text() {
        return test(text).then_some(node);
    }
    let values = node.yaml.entries().iter().map(|entry| node.to(&entry.value));
    values.chain(node.items()).find_map(|inner| find_scalar(inner, test))
}
