//! `planewright add`: each part edits the spec, and the one road does the rest.

mod api;
mod app;
mod cloud;
mod env;
mod resource;
mod service;

pub use cloud::spell_out_cloud;
pub use service::Service;

use super::Outcome;
use super::ask::Asker;
use super::ui::Ui;
use super::write::{ChangeArgs, Writer};
use crate::error::Result;
use crate::generate::Request;
use crate::render::Resource;
use crate::spec::{Setting, Spec, SpecFile};

/// Add a cloud, service, environment, app, resource or API, in one commit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planewright add service aws:ec2
  planewright add env prod --protect")]
pub struct Args {
    #[command(subcommand)]
    part: Part,

    #[command(flatten)]
    change: ChangeArgs,
}

#[derive(clap::Subcommand)]
enum Part {
    Cloud(cloud::Args),
    Service(service::Args),
    Env(env::Args),
    App(app::Args),
    Resource(resource::Args),
    Api(api::Args),
}

/// A spec on its way to being changed.
struct Draft<'a> {
    /// The spec as it was.
    spec: Spec,
    file: SpecFile,
    resources: Vec<Resource>,
    /// What `--set` will add afterwards, and so need not be asked for.
    settings: Vec<Setting>,
    asker: Option<&'a Asker>,
}

impl Draft<'_> {
    /// Sets a key, if its flag was given.
    fn set(&mut self, key: &str, value: Option<impl serde::Serialize>, flag: &str) -> Result<()> {
        value.map_or(Ok(()), |value| self.file.set(&Setting::new(key, value, flag)))
    }

    fn will_have(&self, key: &str) -> bool {
        let mut file = self.file.clone();
        self.settings.iter().all(|setting| file.set(setting).is_ok()) && file.has(key)
    }
}

pub fn run(args: Args, ui: &Ui) -> Result<Outcome> {
    let writer = Writer::find(&args.change, ui)?;
    let file = writer.project.spec_file()?;
    let (spec, settings) = (file.parse()?, args.change.write.settings()?);
    let mut draft =
        Draft { spec, file, resources: Vec::new(), settings, asker: writer.asker.as_ref() };
    let what = match args.part {
        Part::Cloud(args) => cloud::add(args, &mut draft),
        Part::Service(args) => service::add(args, &mut draft),
        Part::Env(args) => env::add(args, &mut draft),
        Part::App(args) => app::add(args, &mut draft),
        Part::Resource(args) => resource::add(args, &mut draft),
        Part::Api(args) => api::add(args, &mut draft),
    }?;
    writer.change(
        draft.file,
        Request { resources: draft.resources, ..Request::default() },
        Some(format!("Add {what}")),
    )?;
    Ok(Outcome::Done)
}

/// A list flag's values, if it was given.
fn non_empty<T>(values: Vec<T>) -> Option<Vec<T>> {
    Some(values).filter(|values| !values.is_empty())
}
