//! An organisation's conventions: its labels, its templates and its Renovate file.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::proposal::Proposal;
use super::survey::Survey;
use crate::catalog::RENOVATE_FILES;
use crate::inventory::App;
use crate::spec::Spec;
use crate::tree;

pub fn conventions(survey: &Survey, _: &Spec) -> Vec<Proposal> {
    let conventions = [renovate(survey), labels(survey), templates(survey)];
    conventions.into_iter().flatten().collect()
}

/// The file that Renovate reads, unless it is the usual one or in a dialect that we do not write.
fn renovate(survey: &Survey) -> Option<Proposal> {
    let file = RENOVATE_FILES.iter().find(|file| survey.project.files.contains_key(**file))?;
    let is_plain_json = !file.ends_with(".jsonc") && !file.ends_with(".json5");
    (is_plain_json && *file != RENOVATE_FILES[0])
        .then(|| Proposal::of("layout.renovate.file", file, file))
}

/// The labels that every Application has, which a new one should have too.
fn labels(survey: &Survey) -> Option<Proposal> {
    let labels_of = |app: &&App| -> Map<String, Value> {
        let entries =
            app.object.root.at("metadata.labels").into_iter().flat_map(|it| it.yaml.entries());
        entries.map(|it| (it.name().to_owned(), json!(it.value.text()))).collect()
    };
    let all = survey.apps.iter().filter(|app| !app.is_generated()).map(labels_of);
    let shared = all.reduce(|shared, own| {
        shared.into_iter().filter(|(key, value)| own.get(key) == Some(value)).collect()
    });
    let shared = shared.filter(|it| !it.is_empty() && survey.apps.len() > 2)?;
    let patch =
        json!({"target": {"kind": "Application"}, "patch": {"metadata": {"labels": shared}}});
    Some(Proposal::of("patches", [patch], survey.root.object.path()))
}

/// A top-level folder of Jinja files whose outputs lie at the same paths in the repository.
fn templates(survey: &Survey) -> Option<Proposal> {
    let files = &survey.project.files;
    let templates: Vec<(&str, &str)> =
        files.keys().filter_map(|path| path.strip_suffix(".j2")?.split_once('/')).collect();
    let has_outputs = |folder: &&str| {
        let mut outputs = templates
            .iter()
            .filter(|(it, output)| it == folder && !tree::file_name(output).starts_with('_'))
            .peekable();
        outputs.peek().is_some() && outputs.all(|(_, output)| files.contains_key(*output))
    };
    let folder = templates
        .iter()
        .map(|(folder, _)| *folder)
        .collect::<IndexSet<_>>()
        .into_iter()
        .find(has_outputs)?;
    Some(Proposal::of("templates", folder, folder))
}
