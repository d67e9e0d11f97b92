//! `planewright catalog`

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::ui::{BOLD, DIM, Format, Ui};
use crate::catalog::kinds::ComponentKind;
use crate::catalog::{About, Catalog, Components, Parameter};
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::spec::{self, spelling};
use crate::{text, yaml};

/// List the add-ons, API templates, resources and providers, or show one with its parameters
///
/// In a repository, its own `catalogs` are included.
#[derive(clap::Args)]
pub struct Args {
    /// The component to show
    name: Option<String>,
}

/// A component of any kind.
#[derive(Serialize)]
struct Entry<'c> {
    kind: &'static str,
    name: &'c str,
    /// Null for a built-in one.
    folder: Option<&'c str>,
    #[serde(flatten)]
    about: &'c About,
    /// The keys of its `component.yaml` that only its kind has.
    details: Value,
}

pub fn run(args: &Args, ui: &Ui) -> Result<()> {
    let top = Project::nearest_top()?;
    let catalog = if top.join(spec::FILE_NAME).exists() {
        let project = Project::read(&top)?;
        project.catalog(&project.spec_file()?)?
    } else {
        Catalog::built_in().clone()
    };
    let mut entries = entries_of(&catalog.addons);
    entries.extend(entries_of(&catalog.apis));
    entries.extend(entries_of(&catalog.resources));
    entries.extend(entries_of(&catalog.providers));
    if let Some(name) = args.name.as_deref().map(str::to_lowercase) {
        let hint = text::suggest(&name, entries.iter().map(|entry| entry.name));
        entries.retain(|entry| entry.name == name);
        if entries.is_empty() {
            return Err(Error::input(format!("the catalog has no component `{name}`")).hint(hint));
        }
    }
    match (ui.format, &args.name) {
        (Format::Json, _) => ui.print_json(&json!({"components": entries})),
        (_, None) => ui.print(list(&entries)),
        (_, Some(_)) => ui.print(entries.iter().map(page).join("\n")),
    }
}

fn entries_of<K: ComponentKind>(components: &Components<K>) -> Vec<Entry<'_>> {
    Vec::from_iter(components.iter().map(|component| Entry {
        kind: K::COMMAND,
        name: &component.name,
        folder: (!component.is_built_in).then_some(&component.folder),
        about: &component.about,
        details: json!(component.facts),
    }))
}

fn list(entries: &[Entry]) -> String {
    let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or_default();
    let mut text = String::new();
    for of_kind in entries.chunk_by(|one, other| one.kind == other.kind) {
        text += &format!("{BOLD}{}{BOLD:#}\n", command(of_kind[0].kind, "NAME"));
        for Entry { name, folder, about, .. } in of_kind {
            let origin = folder.map(|it| format!(" {DIM}({it}){DIM:#}")).unwrap_or_default();
            text += &format!("  {name:width$}  {}{origin}\n", about.description.trim_end());
        }
        text.push('\n');
    }
    text + "`planewright catalog NAME` shows one with its parameters.\n"
}

fn page(Entry { kind, name, folder, about, details }: &Entry) -> String {
    let mut details = details.as_object().cloned().unwrap_or_default();
    details.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    let mut text = format!("{BOLD}{name}{BOLD:#}: {}\n\n", about.description.trim_end());
    text += &format!("  {}\n\nfrom: {}\n", command(kind, name), folder.unwrap_or("built in"));
    for (key, value) in &details {
        let value = value.as_str().map_or_else(|| yaml::flow(value), str::to_owned);
        text += &format!("{key}: {value}\n");
    }
    text.extend(about.notice.iter().map(|notice| format!("notice: {}\n", notice.trim_end())));
    if !about.parameters.is_empty() {
        text += &format!("\n{BOLD}Parameters{BOLD:#}, each given as --param NAME=VALUE\n");
    }
    for (name, parameter) in &about.parameters {
        let description = parameter.description.trim_end();
        text += &format!("  {name} ({})\n      {description}\n", limits(parameter));
    }
    text
}

fn command(kind: &str, name: &str) -> String {
    match kind {
        "api" => format!("planewright add api API --template {name}"),
        "resource" => format!("planewright add resource {name} RESOURCE"),
        _ => format!("planewright add {kind} {name}"),
    }
}

/// `integer, min 1, default 2`
fn limits(parameter: &Parameter) -> String {
    let Parameter { kind, required, default, choices, pattern, min, max, .. } = parameter;
    let limits = [
        Some(spelling(kind)),
        required.then(|| "required".to_owned()),
        (!choices.is_empty()).then(|| format!("one of {}", choices.join(" | "))),
        pattern.as_ref().map(|pattern| format!("matching {pattern}")),
        min.map(|min| format!("min {min}")),
        max.map(|max| format!("max {max}")),
        default.as_ref().map(|default| format!("default {}", yaml::flow(default))),
    ];
    limits.into_iter().flatten().join(", ")
}
