//! `planewright render`

use std::collections::HashSet;
use std::process::ExitCode;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::reading::{self, ReadingArgs};
use super::ui::{Format, Ui};
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::inventory::{App, BlindSpot, Composed, Composites, Files, Inventory, Managed, Scope};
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

    /// Also print what Crossplane would compose of its composite resources and claims
    #[arg(long)]
    composed: bool,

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
    #[serde(skip_serializing_if = "Option::is_none")]
    composed: Option<Vec<ComposedObject>>,
}

#[derive(Serialize)]
struct RenderedObject {
    /// The manifest or the template that it comes from.
    file: String,
    manifest: Value,
}

#[derive(Serialize)]
struct ComposedObject {
    /// The one that the Application syncs.
    composite: String,
    /// The names of the nested composites that lie between.
    within: Vec<String>,
    /// Its name in the Composition.
    name: String,
    composition: String,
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
    let wanted = inventory.apps.iter().enumerate().filter(|(_, app)| is_wanted(Some(&app.name)));
    let (indices, apps): (Vec<usize>, Vec<&App>) = wanted.unzip();
    let mut blind_spots = inventory.blind_spots();
    if let Some(name) = args.application.as_ref().filter(|_| apps.is_empty()) {
        reading::name_blind_spots("Not seen", &blind_spots, ui);
        let names = inventory.apps.iter().map(|app| app.name.as_str());
        let error = Error::input(format!("there is no Application `{name}`"));
        return Err(error.hint(text::suggest(name, names)));
    }
    blind_spots.extend(apps.iter().filter(|app| app.is_broken).map(|app| app.broken_spot()));
    let composites = if args.composed { inventory.composites() } else { Composites::default() };
    let synced =
        composites.blind_spots(&inventory.apps).into_iter().filter(|it| it.application.is_some());
    blind_spots.extend(synced);
    let own_files: HashSet<&str> =
        apps.iter().filter(|app| app.is_assumed).map(|app| app.object.path()).collect();
    blind_spots.retain(|it: &BlindSpot| {
        is_wanted(it.application.as_ref()) || own_files.contains(&*it.file)
    });

    let by_app = composites.all.iter().into_group_map_by(|it| it.outermost.app);
    let (mut rendered, mut faults) = (Vec::new(), Vec::new());
    for (index, app) in indices.into_iter().zip(&apps) {
        let own = by_app.get(&Some(index)).map_or(&[][..], Vec::as_slice);
        let composed = own.iter().flat_map(|it| it.resources()).map(ComposedObject::new);
        rendered.push(Rendered {
            composed: args.composed.then(|| composed.collect()),
            ..Rendered::new(&inventory, app, args)
        });
        faults.extend(own.iter().filter_map(|it| it.failure()));
    }
    if ui.format == Format::Json {
        ui.print_json(&json!({"applications": rendered, "notSeen": blind_spots}))?;
    } else {
        rendered.iter().try_for_each(|app| ui.print(app.to_yaml()))?;
        reading::name_blind_spots("Not seen", &blind_spots, ui);
    }
    faults.iter().for_each(|fault| ui.note(fault.replace(char::is_control, " ")));
    if apps.is_empty() {
        ui.note(format_args!("No Application is in {}.", folder.display()));
    }
    reading::suggest_url(inventory.likely_own_url(&context.origin).as_deref(), ui);
    let mut failures = inventory.failures.iter().filter(|failure| !failure.is_guess);
    let fails = failures.any(|it| it.application.is_some() && is_wanted(it.application.as_ref()));
    Ok(if fails || !faults.is_empty() || apps.iter().any(|app| app.is_broken) {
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
            composed: None,
        }
    }

    fn to_yaml(&self) -> String {
        let comment = |text: &str| text.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        let partly = if self.complete { "" } else { " (not all of it is seen)" };
        let heading = format!("# Application: {}{partly}\n", comment(&self.name));
        let document = |RenderedObject { file, manifest }: &RenderedObject| {
            format!("---\n{heading}# Source: {}\n{}\n", comment(file), yaml::block(manifest))
        };
        let composed = |it: &ComposedObject| {
            let path = [&it.composite].into_iter().chain(&it.within).join(" > ");
            let source =
                format!("# Composite: {}\n# Source: {}", comment(&path), comment(&it.file));
            format!("---\n{heading}{source}\n{}\n", yaml::block(&it.manifest))
        };
        if self.objects.is_empty() {
            heading.clone()
        } else {
            self.objects
                .iter()
                .map(document)
                .chain(self.composed.iter().flatten().map(composed))
                .collect()
        }
    }
}

impl ComposedObject {
    fn new(Composed { object, resource, composite }: Composed) -> Self {
        Self {
            composite: composite.outermost.to_string().replace('`', ""),
            within: composite.nesting.clone(),
            name: resource.name.clone(),
            composition: composite.composition.map(|it| it.name.to_owned()).unwrap_or_default(),
            file: object.path().to_owned(),
            manifest: credential::mask_data(&resource.manifest),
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
