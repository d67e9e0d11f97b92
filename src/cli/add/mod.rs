//! `planewright add`: each part edits the spec, and the one road does the rest.

mod addon;
mod api;
mod app;
mod arguments;
mod cloud;
mod env;
mod provider;
mod ranges;
mod resource;
mod service;

use clap::{CommandFactory, Parser};
pub use cloud::spell_out_cloud;
pub use service::Service;

use super::ask::{self, Asker, CheckedText};
use super::ui::Ui;
use super::write::{ChangeArgs, Writer};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::generate::{Project, Request};
use crate::render::Resource;
use crate::spec::{Setting, Spec, SpecFile};

/// Add a cloud, service, environment, app, resource, API, add-on or provider, in one commit
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    part: Option<Part>,

    #[command(flatten)]
    change: ChangeArgs,
}

#[derive(Parser)]
enum Part {
    Cloud(cloud::Args),
    Service(service::Args),
    Env(env::Args),
    App(app::Args),
    Resource(resource::Args),
    Api(api::Args),
    Addon(addon::Args),
    Provider(provider::Args),
}

impl Part {
    /// One with no arguments yet, which then asks for its own.
    fn ask(asker: &Asker) -> Result<Self> {
        let command = Self::command();
        let parts = Vec::from_iter(command.get_subcommands().map(clap::Command::get_name));
        Ok(Self::parse_from(["add", asker.choose("Add", &parts)?]))
    }
}

/// A spec on its way to being changed.
struct Draft<'a> {
    /// The spec as it was.
    spec: Spec,
    file: SpecFile,
    catalog: &'a Catalog,
    project: &'a Project,
    writer: &'a Writer<'a>,
    resources: Vec<Resource>,
    advice: Vec<String>,
    /// What `--set` will add afterwards, and so need not be asked for.
    settings: Vec<Setting>,
    asker: Option<&'a Asker>,
}

impl Draft<'_> {
    /// Sets a key, if its flag was given.
    fn set(&mut self, key: &str, value: Option<impl serde::Serialize>, flag: &str) -> Result<()> {
        value.map_or(Ok(()), |value| self.file.set(&Setting::new(key, value, flag)))
    }

    /// An argument that is checked text: as given, or else as asked for.
    fn text<T: CheckedText>(&self, given: Option<String>, flag: &str, question: &str) -> Result<T> {
        let text = ask::given_or(given, flag, self.asker, |it| it.text::<T>(question, None))?;
        ask::parse(&text, flag)
    }

    fn will_have(&self, key: &str) -> bool {
        let mut file = self.file.clone();
        self.settings.iter().all(|setting| file.set(setting).is_ok()) && file.has(key)
    }
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let writer = Writer::find(&args.change, ui)?;
    let file = writer.project.spec_file()?;
    let (spec, settings) = (file.parse()?, args.change.write.settings()?);
    // `--set catalogs=…` may bring the very component that is added.
    let mut with_settings = file.clone();
    let of_catalogs = |setting: &&Setting| setting.is_within("catalogs");
    settings.iter().filter(of_catalogs).try_for_each(|setting| with_settings.set(setting))?;
    let catalog = writer.project.catalog(&with_settings)?;
    let mut draft = Draft {
        spec,
        catalog: &catalog,
        file,
        project: &writer.project,
        writer: &writer,
        resources: Vec::new(),
        advice: Vec::new(),
        settings,
        asker: writer.asker.as_ref(),
    };
    let part = ask::given_or(args.part, "COMMAND", draft.asker, Part::ask)?;
    let subject = match part {
        Part::Cloud(args) => cloud::add(args, &mut draft),
        Part::Service(args) => service::add(args, &mut draft),
        Part::Env(args) => env::add(args, &mut draft),
        Part::App(args) => app::add(args, &mut draft),
        Part::Resource(args) => resource::add(args, &mut draft),
        Part::Api(args) => api::add(args, &mut draft),
        Part::Addon(args) => addon::add(args, &mut draft),
        Part::Provider(args) => provider::add(args, &mut draft),
    }?;
    let request = Request { resources: draft.resources, is_addition: true, ..Request::default() };
    let mut plan = writer.plan(draft.file, request)?;
    plan.advice.extend(draft.advice);
    resource::check_are_new(&plan.rendered.resources, &writer.project.files)?;
    writer.finish(&plan, Some(subject), false)?.print(ui)
}

/// How a commit's subject starts: `add` with other flags changes a part that is there.
fn verb(is_new: bool) -> &'static str {
    if is_new { "Add" } else { "Change" }
}

/// A list flag's values, if it was given.
fn non_empty<T>(values: Vec<T>) -> Option<Vec<T>> {
    Some(values).filter(|values| !values.is_empty())
}
