//! `planewright add resource`

use std::cell::LazyCell;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use super::Draft;
use super::arguments::{self, ParamArgs, Shorthand};
use super::ranges::AddressRanges;
use crate::catalog::kinds::ResourceKind;
use crate::catalog::{Catalog, Component, ParameterType};
use crate::cli::ask;
use crate::error::{Error, Result};
use crate::inventory::Files;
use crate::names::Label;
use crate::platform::Layout;
use crate::render::Resource;
use crate::tree::{self, Tree};
use crate::{text, yaml};

/// Write a cloud resource's manifest, which is yours from then on
#[derive(clap::Args)]
pub struct Args {
    /// What to create: one of these, or of your own catalog
    #[arg(value_parser = AnyKind)]
    kind: Option<String>,

    /// Its name in Kubernetes
    name: Option<String>,

    /// Its environment [default: the only one]
    #[arg(long = "env", value_name = "NAME")]
    environment: Option<String>,

    /// The module's address, for terraform-remote
    #[arg(long, value_name = "URL")]
    module: Option<String>,

    /// Write its outputs to this Secret in the environment's namespace
    #[arg(long, value_name = "NAME")]
    connection_secret: Option<String>,

    /// An existing resource group, for azure-network [default: a new one of the same name]
    #[arg(long, value_name = "NAME")]
    resource_group: Option<String>,

    /// A network's addresses, such as 10.20.0.0/16 [default: a /16 that no other network has]
    #[arg(long, value_name = "RANGE")]
    cidr: Option<String>,

    #[command(flatten)]
    params: ParamArgs,
}

/// Shows the built-in kinds in help and completions, and takes any name: only later is there a
/// repository whose catalog can judge it.
#[derive(Clone)]
struct AnyKind;

impl TypedValueParser for AnyKind {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let kinds = Catalog::built_in().resources.iter();
        let values =
            kinds.map(|kind| PossibleValue::new(&*kind.name).help(&kind.about.description));
        Some(Box::new(values))
    }
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let asker = draft.asker;
    let kind = arguments::choose(&draft.catalog.resources, args.kind, "KIND", asker)?;
    draft.need(kind.facts.cloud, kind.facts.service.as_deref(), &kind.name)?;
    let name: Label = draft.text(args.name, "NAME", "Its name")?;
    let environment = environment(args.environment, draft)?;

    let shorthand = |flag, parameter, value| Shorthand { flag, parameter, value };
    let shorthands = [
        shorthand("--module", "module", args.module),
        shorthand("--resource-group", "resourceGroup", args.resource_group),
        shorthand("--cidr", "cidr", args.cidr),
    ];
    let given = args.params.gather(kind, &shorthands, asker, |_| false)?;
    let mut resource = Resource::new(&kind.name, &name, &environment);
    resource.arguments = given.into_iter().map(|it| (it.name, it.value)).collect();
    let secret = args.connection_secret.map(|name| ask::parse(&name, "--connection-secret"));
    resource.connection_secret = secret.transpose()?;
    choose_ranges(&mut resource, kind, draft)?;
    for (parameter, about) in &kind.about.parameters {
        let Some(other) = &about.references else { continue };
        if !resource.arguments.contains_key(&**parameter) && about.default.is_none() {
            let ResourceKind { cloud, service, .. } = &draft.catalog.resources.get(other)?.facts;
            draft.need(*cloud, service.as_deref(), &kind.name)?;
            draft.resources.push(Resource::new(other, &name, &environment));
        }
    }
    draft.resources.push(resource);
    draft.advice.extend(kind.about.notice.iter().map(|notice| format!("{name}: {notice}")));
    Ok(format!("Add the {} {name} to {environment}", kind.name))
}

/// Gives a network a free address range, or warns if the one that it has overlaps another's.
fn choose_ranges(
    network: &mut Resource,
    kind: &Component<ResourceKind>,
    draft: &mut Draft,
) -> Result<()> {
    let own_file = network.path(Layout::of(&draft.spec));
    let taken =
        LazyCell::new(|| AddressRanges::among(&Files::parse(&draft.project.files), &own_file));
    let ranges = kind.about.parameters.iter().filter(|(_, it)| it.kind == ParameterType::Cidr);
    for (name, parameter) in ranges {
        let given = network.arguments.get(&**name).or(parameter.default.as_ref());
        let Some(range) = given.and_then(|range| range.as_str()?.parse().ok()) else {
            network.arguments.insert(name.to_string(), taken.free(&own_file)?.to_string().into());
            continue;
        };
        draft.advice.extend(taken.overlap(range).map(|(other, file)| {
            format!("{range} overlaps {other} in {file}, so the two networks can never be peered")
        }));
    }
    Ok(())
}

/// Refuses an object that another file of its environment has, as the two would overwrite each other.
pub fn check_are_new(resources: &Tree, files: &Tree) -> Result<()> {
    for (path, content) in resources.iter().filter(|(path, _)| !files.contains_key(*path)) {
        let new = objects(content);
        let neighbours = tree::under(files, tree::parent(path));
        for (other, content) in neighbours.filter(|(other, _)| tree::is_yaml(other)) {
            if let Some([_, kind, name]) = objects(content).iter().find(|it| new.contains(it)) {
                return Err(Error::input(format!("{other} has a {kind} named {name} already"))
                    .hint("choose another name, or edit that file"));
            }
        }
    }
    Ok(())
}

/// The API group, kind and name of each object in a file.
fn objects(content: &[u8]) -> Vec<[String; 3]> {
    let text = text::decode("", content).unwrap_or_default();
    let identity = |root: &yaml::Node| {
        let group = root.text_at("apiVersion")?.split('/').next()?;
        Some([group, root.text_at("kind")?, root.text_at("metadata.name")?].map(str::to_owned))
    };
    yaml::parse(&text).unwrap_or_default().iter().filter_map(identity).collect()
}

fn environment(given: Option<String>, draft: &Draft) -> Result<Label> {
    let known: Vec<&Label> = draft.spec.environments.keys().collect();
    let only = known.first().filter(|_| known.len() == 1).map(ToString::to_string);
    let name = ask::given_or(given.or(only), "--env", draft.asker, |asker| {
        Ok(asker.choose("Environment", &known)?.to_string())
    })?;
    draft.spec.environments.get_key_value(&*name).map(|(found, _)| found.clone()).ok_or_else(|| {
        let hint = text::suggest(&name, known.iter().map(|known| -> &str { known }));
        Error::input(format!("there is no environment `{name}`")).at_flag("--env").hint(hint)
    })
}
