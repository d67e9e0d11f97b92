//! An organisation's habits: its labels, its templates, its pipeline and its Renovate file.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::draft::Proposal;
use super::survey::Survey;
use crate::catalog::RENOVATE_FILES;
use crate::inventory::App;
use crate::spec::Spec;
use crate::tree;

pub fn habits(survey: &Survey, _: &Spec) -> Vec<Proposal> {
    let habits = [renovate(survey), pipeline(survey), labels(survey), templates(survey)];
    habits.into_iter().flatten().collect()
}

/// The file that Renovate reads, unless it is the usual one or in a dialect that we do not write.
fn renovate(survey: &Survey) -> Option<Proposal> {
    let file = RENOVATE_FILES.iter().find(|file| survey.project.files.contains_key(**file))?;
    let is_plain_json = !file.ends_with(".jsonc") && !file.ends_with(".json5");
    let mut proposal = Proposal::default();
    proposal.set("layout.renovate.file", file, file);
    (is_plain_json && *file != RENOVATE_FILES[0]).then_some(proposal)
}

fn pipeline(survey: &Survey) -> Option<Proposal> {
    [("github", ".github/workflows/planewright.yaml"), ("gitlab", ".gitlab-ci.yml")]
        .into_iter()
        .find_map(|(kind, file)| {
            let text = survey.text_of(file)?;
            let (_, command) = text
                .lines()
                .filter(|it| it.contains(" planewright"))
                .find_map(|it| it.split_once("cargo install --locked --git "))?;
            let words: Vec<&str> = command.split_whitespace().collect();
            let tag = words.get(2).filter(|_| words.get(1) == Some(&"--tag"));
            let mut proposal = Proposal::default();
            proposal.set("ci", json!({"kind": kind, "source": words.first()?, "tag": tag}), file);
            Some(proposal)
        })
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
    let mut proposal = Proposal::default();
    proposal.set("patches", [patch], survey.root.object.path());
    Some(proposal)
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
    let mut proposal = Proposal::default();
    proposal.set("templates", folder, folder);
    Some(proposal)
}
