//! `planewright render`

use std::collections::HashSet;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};

use super::reading::{self, ReadingArgs};
use super::ui::{Format, Ui};
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::inventory::{App, BlindSpot, Files, Inventory, Managed, Scope};
use crate::{credential, repo, text, yaml};

/// Print the manifests that Argo CD would apply, in any Argo CD repository
#[derive(clap::Args)]
pub struct Args {
    /// The Application whose manifests to print [default: all]
    #[arg(value_name = "APP")]
    application: Option<String>,

    /// Also print the Applications that its ApplicationSets generate
    #[arg(long)]
    generated: bool,

    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Serialize)]
struct Rendered {
    name: String,
    cluster: String,
    /// Whether `objects` is all that it syncs, as it syncs them.
    complete: bool,
    /// The Application itself, unless it stands for a chart that none syncs.
    manifest: Option<Value>,
    objects: Vec<RenderedObject>,
}

#[derive(Serialize)]
struct RenderedObject {
    /// The manifest or the template that it comes from.
    file: String,
    manifest: Value,
}

pub fn run(args: &Args, ui: &Ui) -> Result<ExitCode> {
    let folder = Project::nearest_top()?;
    let (tree, context) = args.reading.read(&folder, repo::read_folder(&folder)?)?;
    let files = Files::parse(&tree);
    let inventory = context.inventory(&files);
    inventory.check_within_limits()?;

    let is_wanted =
        |name: Option<&String>| args.application.is_none() || args.application.as_ref() == name;
    let apps = Vec::from_iter(inventory.apps.iter().filter(|app| is_wanted(Some(&app.name))));
    let mut blind_spots = inventory.blind_spots();
    if let Some(name) = args.application.as_ref().filter(|_| apps.is_empty()) {
        reading::name_blind_spots("Not seen", &blind_spots, ui);
        let names = inventory.apps.iter().map(|app| app.name.as_str());
        let error = Error::input(format!("there is no Application `{name}`"));
        return Err(error.hint(text::suggest(name, names)));
    }
    blind_spots.extend(apps.iter().filter(|app| app.is_broken).map(|app| app.broken_spot()));
    let own_files: HashSet<&str> =
        apps.iter().filter(|app| app.is_assumed).map(|app| app.object.path()).collect();
    blind_spots.retain(|it: &BlindSpot| {
        is_wanted(it.application.as_ref()) || own_files.contains(&*it.file)
    });

    let rendered = Vec::from_iter(apps.iter().map(|app| Rendered::new(&inventory, app, args)));
    if ui.format == Format::Json {
        ui.print_json(&json!({"applications": rendered, "notSeen": blind_spots}))?;
    } else {
        rendered.iter().try_for_each(|app| ui.print(app.to_yaml()))?;
        reading::name_blind_spots("Not seen", &blind_spots, ui);
    }
    if apps.is_empty() {
        ui.note(format_args!("No Application is in {}.", folder.display()));
    }
    reading::suggest_url(inventory.likely_own_url(&context.origin).as_deref(), ui);
    let mut failures = inventory.failures.iter().filter(|failure| !failure.is_guess);
    let fails = failures.any(|it| it.application.is_some() && is_wanted(it.application.as_ref()));
    Ok(if fails || apps.iter().any(|app| app.is_broken) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

impl Rendered {
    fn new(inventory: &Inventory, app: &App, args: &Args) -> Self {
        let object = |managed: &Managed| RenderedObject {
            file: managed.object.path().to_owned(),
            manifest: credential::mask_data(&as_applied(inventory, app, managed)),
        };
        let manifest = |app: &App| credential::mask_data(&app.manifest.yaml.to_json());
        let children = app.children.iter().map(|&child| &inventory.apps[child]);
        let generated = children.filter(|child| args.generated && child.is_generated());
        let generated = generated.map(|child| RenderedObject {
            file: child.object.path().to_owned(),
            manifest: manifest(child),
        });
        Self {
            manifest: (!app.is_assumed).then(|| manifest(app)),
            name: app.name.clone(),
            cluster: app.destination.cluster().to_owned(),
            complete: app.has_all_objects,
            objects: app.objects.iter().map(object).chain(generated).collect(),
        }
    }

    fn to_yaml(&self) -> String {
        let comment = |text: &str| text.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        let partly = if self.complete { "" } else { " (not all of it is seen)" };
        let heading = format!("# Application: {}{partly}\n", comment(&self.name));
        let document = |RenderedObject { file, manifest }: &RenderedObject| {
            format!("---\n{heading}# Source: {}\n{}\n", comment(file), yaml::block(manifest))
        };
        if self.objects.is_empty() {
            heading.clone()
        } else {
            self.objects.iter().map(document).collect()
        }
    }
}

/// With the name and the namespace that it gets, as far as the scope of its kind is known.
fn as_applied(inventory: &Inventory, app: &App, managed: &Managed) -> Value {
    let mut manifest = managed.object.root.yaml.to_json();
    let Some(Value::Object(metadata)) = manifest.get_mut("metadata") else { return manifest };
    if !managed.name.is_empty() {
        metadata.insert("name".to_owned(), (*managed.name).into());
    }
    let namespace = match inventory.scope(&managed.object) {
        Some(Scope::Cluster) => None,
        Some(Scope::Namespaced) => {
            managed.namespace.as_deref().or(app.destination.namespace.as_deref())
        }
        None => managed.namespace.as_deref(),
    };
    match namespace {
        Some(namespace) => metadata.insert("namespace".to_owned(), namespace.into()),
        None => metadata.shift_remove("namespace"),
    };
    manifest
}
