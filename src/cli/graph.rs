//! `planewright graph`

use std::collections::HashSet;

use serde::Serialize;

use super::reading::{self, RepositoryArgs};
use super::ui::{BOLD, DIM, Format, Ui};
use crate::error::Result;
use crate::inventory::{App, Files, Inventory, Source};
use crate::{credential, repo};

/// A longer chain of Applications is cut off.
const MAX_DEPTH: usize = 64;

/// Show the tree of Applications in sync order, with waves and destinations
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryArgs,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Vertex {
    name: String,
    /// `Application`, the `ApplicationSet` that generates it, or a `Chart` that none syncs.
    kind: String,
    file: String,
    wave: i64,
    project: Option<String>,
    destination: Destination,
    sources: Vec<String>,
    /// How many of its objects can be seen offline.
    objects: usize,
    /// Whether that is all of them.
    complete: bool,
    /// Whether its children are left out, because it has been shown before.
    repeated: bool,
    children: Vec<Vertex>,
    #[serde(skip)]
    index: usize,
}

#[derive(Serialize)]
struct Destination {
    cluster: String,
    namespace: Option<String>,
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let folder = args.repository.folder()?;
    let (tree, context) = args.repository.reading.read(&folder, repo::read_manifests(&folder)?)?;
    let files = Files::parse(&tree);
    let inventory = context.inventory(&files);
    inventory.check_within_limits()?;
    let mut shown = HashSet::new();
    let vertex = |root| Vertex::new(&inventory, root, 0, &mut shown);
    let roots: Vec<Vertex> = inventory.roots().into_iter().map(vertex).collect();

    let blind_spots = inventory.blind_spots();
    let mut lines = String::new();
    match ui.format {
        Format::Json => {
            ui.print_json(&serde_json::json!({"roots": roots, "notSeen": blind_spots}))?
        }
        Format::Mermaid => {
            lines += "flowchart LR\n";
            roots.iter().for_each(|root| root.write_mermaid(&mut lines));
        }
        _ if roots.is_empty() => ui.note(format!("No Application is in {}.", folder.display())),
        _ => roots.iter().for_each(|root| root.write_tree(None, "", &mut lines)),
    }
    ui.print(lines)?;
    for file in files.iter() {
        let why = match &file.error {
            Some(error) if error.is_limit => &error.message,
            Some(_) if file.text.contains("kind: Application") => "it is not valid YAML",
            _ => continue,
        };
        ui.warn(format_args!("{} is left out, as {why}; `check` says more", file.path));
    }
    if roots.iter().any(|root| root.depth() > MAX_DEPTH) {
        ui.warn(format_args!("Applications more than {MAX_DEPTH} levels deep are left out"));
    }
    if ui.format != Format::Json {
        reading::name_blind_spots("Not seen", &blind_spots, ui);
    }
    reading::suggest_url(inventory.likely_own_url(&context.origin).as_deref(), ui);
    Ok(())
}

impl Vertex {
    fn new(inventory: &Inventory, index: usize, depth: usize, shown: &mut HashSet<usize>) -> Self {
        let app: &App = &inventory.apps[index];
        let repeated = !shown.insert(index);
        let children = if repeated || depth > MAX_DEPTH { &[][..] } else { &app.children };
        let children = children.iter().map(|&child| Self::new(inventory, child, depth + 1, shown));
        Self {
            name: app.name.clone(),
            kind: if app.is_assumed { "Chart" } else { app.object.kind }.to_owned(),
            file: app.object.path().to_owned(),
            wave: app.object.wave(),
            project: app.project.as_deref().map(str::to_owned),
            destination: Destination {
                cluster: app.destination.cluster().to_owned(),
                namespace: app.destination.namespace.as_deref().map(str::to_owned),
            },
            sources: app.sources.iter().filter_map(describe).collect(),
            objects: app.objects.len(),
            complete: app.has_all_objects,
            repeated,
            children: children.collect(),
            index,
        }
    }

    fn depth(&self) -> usize {
        self.children.iter().map(|child| 1 + child.depth()).max().unwrap_or(0)
    }

    fn place(&self) -> String {
        let Destination { cluster, namespace } = &self.destination;
        namespace.as_ref().map_or(cluster.clone(), |namespace| format!("{cluster}/{namespace}"))
    }

    /// `is_last` says where it stands among its siblings; a root has none.
    fn write_tree(&self, is_last: Option<bool>, indent: &str, lines: &mut String) {
        let (branch, stem) = match is_last {
            None => ("", ""),
            Some(false) => ("├── ", "│   "),
            Some(true) => ("└── ", "    "),
        };
        let wave = is_last.map(|_| format!("wave {}  ", self.wave)).unwrap_or_default();
        let again = if self.repeated { "  (shown above)" } else { "" };
        let details = format!("{wave}{} → {}{again}", self.sources.join(", "), self.place());
        let [name, details] =
            [&self.name, &details].map(|text| text.replace(char::is_control, " "));
        *lines += &format!("{indent}{branch}{BOLD}{name}{BOLD:#}  {DIM}{details}{DIM:#}\n");
        for (position, child) in self.children.iter().enumerate() {
            let is_last = position + 1 == self.children.len();
            child.write_tree(Some(is_last), &format!("{indent}{stem}"), lines);
        }
    }

    fn write_mermaid(&self, lines: &mut String) {
        if !self.repeated {
            let label = format!("{}<br>{}", mermaid_text(&self.name), mermaid_text(&self.place()));
            *lines += &format!("  app{}[\"{label}\"]\n", self.index);
        }
        for child in &self.children {
            child.write_mermaid(lines);
            *lines += &format!("  app{} -->|wave {}| app{}\n", self.index, child.wave, child.index);
        }
    }
}

/// A folder of this repository, a chart with its version, or a path in another repository.
fn describe(source: &Source) -> Option<String> {
    let url = source.url.as_deref().unwrap_or_default();
    let revision = source.revision.as_deref().unwrap_or_default();
    let text = match (&source.folder, source.chart.as_deref(), source.path.as_deref()) {
        (Some(_), _, path) => path?.to_owned(),
        (_, Some(chart), _) => format!("chart {chart} {revision}"),
        (.., path) => format!("{url}//{}", path?),
    };
    Some(text.trim_end().to_owned())
}

fn mermaid_text(text: &str) -> String {
    let escape = |c: char| match c {
        '-' | '.' | '/' | ':' | ' ' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    // Once it is escaped, a credential cannot be recognised any more.
    credential::mask(text).chars().map(escape).collect()
}
