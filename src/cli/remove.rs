//! `planewright remove`

use super::add::Service;
use super::ask::{self, Asker};
use super::ui::Ui;
use super::write::{ChangeArgs, Writer};
use crate::error::{Error, Result};
use crate::generate::Request;
use crate::names::{Label, PackageReference};
use crate::spec::{Spec, SpecFile};
use crate::text;
use crate::yaml::Route;

/// Remove a cloud, service, environment, app, API, add-on or provider, in one commit
///
/// A change that could delete or strand a cloud resource is refused without --allow-delete.
#[derive(clap::Args)]
pub struct Args {
    /// What to remove
    #[arg(ignore_case = true)]
    part: Option<Part>,

    /// Its name; for a service, CLOUD:SERVICE
    name: Option<String>,

    #[command(flatten)]
    change: ChangeArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Cloud,
    Service,
    Env,
    App,
    Api,
    Addon,
    Provider,
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let writer = Writer::find(&args.change, ui)?;
    let mut file = writer.project.spec_file()?;
    let spec = file.parse()?;
    let asker = writer.asker.as_ref();
    let part = ask::given_or(args.part, "PART", asker, |asker| asker.choose_value("Remove"))?;
    let name = part.choose(args.name, &spec, asker)?;
    match part {
        Part::Cloud => remove_cloud(&name, &spec, &mut file),
        Part::Service => {
            let Service { cloud, name } = name.parse()?;
            let key = format!("clouds.{cloud}.services");
            file.pull(&key, &spec.clouds.services(cloud), &name, SpecFile::IMPLIED)
        }
        Part::Env => remove_environment(&name, &spec, &mut file),
        Part::App => file.remove(&format!("apps.{name}")),
        Part::Api => file.remove(&format!("apis.{name}")),
        Part::Addon => {
            file.remove(&format!("versions.{name}"))?;
            remove_entry("addons", &name, &part.known(&spec), &mut file)
        }
        Part::Provider => {
            file.remove(&format!("versions.provider-{name}"))?;
            remove_entry("crossplane.providers", &name, &part.known(&spec), &mut file)
        }
    }?;
    writer.change(file, Request::default(), Some(format!("Remove the {} {name}", part.noun())))
}

impl Part {
    fn noun(self) -> &'static str {
        match self {
            Self::Cloud => "cloud",
            Self::Service => "service",
            Self::Env => "environment",
            Self::App => "app",
            Self::Api => "API",
            Self::Addon => "add-on",
            Self::Provider => "provider",
        }
    }

    /// The names of those that the spec has, in its order.
    fn known(self, spec: &Spec) -> Vec<String> {
        let clouds = spec.clouds.iter();
        match self {
            Self::Cloud => clouds.map(|it| it.cloud().to_string()).collect(),
            Self::Service => {
                clouds.flat_map(|it| Service::names(it.cloud(), it.services())).collect()
            }
            Self::Env => spec.environments.keys().map(Label::to_string).collect(),
            Self::App => spec.apps.keys().map(Label::to_string).collect(),
            Self::Api => spec.apis.keys().map(Label::to_string).collect(),
            Self::Addon => spec.addons.names().into_iter().map(str::to_owned).collect(),
            Self::Provider => (spec.crossplane.providers.iter())
                .map(|reference| PackageReference::split(reference).provider().to_owned())
                .collect(),
        }
    }

    fn choose(self, given: Option<String>, spec: &Spec, asker: Option<&Asker>) -> Result<String> {
        let known = self.known(spec);
        let question = format!("Remove which {}?", self.noun());
        let name = ask::given_or(given, "NAME", asker.filter(|_| !known.is_empty()), |asker| {
            asker.search(&question, &known).cloned()
        })?;
        if known.contains(&name.to_lowercase()) {
            return Ok(name.to_lowercase());
        }
        let hint = text::suggest(&name, known.iter().map(String::as_str));
        Err(Error::input(format!("this platform has no {} `{name}`", self.noun())).hint(hint))
    }
}

/// Removes `name` from a list or a map that has these `names`. With its last entry, the key goes too.
fn remove_entry(key: &str, name: &str, names: &[String], file: &mut SpecFile) -> Result<()> {
    let is_list = !file.root()?.items_at(key).is_empty();
    match names.iter().position(|listed| listed == name) {
        _ if names.len() == 1 => file.remove(key),
        Some(index) if is_list => file.remove_all([Route::dotted(key).index(index)]),
        _ => file.remove(&format!("{key}.{name}")),
    }
}

fn remove_cloud(cloud: &str, spec: &Spec, file: &mut SpecFile) -> Result<()> {
    for environment in spec.environments.keys() {
        file.remove(&format!("environments.{environment}.clouds.{cloud}"))?;
    }
    file.remove(&format!("versions.provider-{cloud}"))?;
    file.remove(&format!("clouds.{cloud}"))
}

fn remove_environment(environment: &str, spec: &Spec, file: &mut SpecFile) -> Result<()> {
    if spec.environments.len() == 1 {
        return Err(Error::input(format!("{environment} is the only environment"))
            .hint("add another one first"));
    }
    let mut mentions = Vec::new();
    for (name, app) in spec.apps.iter().filter(|(_, app)| app.runs_in(environment)) {
        let route = Route::dotted("apps").key(name);
        let listed = app.environments.as_deref().unwrap_or_default();
        if listed.len() == 1 {
            return Err(Error::input(format!("the app {name} runs only in {environment}"))
                .hint(format!("run `planewright remove app {name}` first")));
        }
        let index = listed.iter().position(|listed| **listed == *environment);
        mentions.extend(index.map(|index| route.key("environments").index(index)));
        if app.versions.contains_key(environment) {
            let versions = route.key("versions");
            let is_only = app.versions.len() == 1;
            mentions.push(if is_only { versions } else { versions.key(environment) });
        }
    }
    file.remove_all(mentions)?;
    file.remove(&format!("environments.{environment}"))
}
