//! `planewright add resource`

mod fields;
mod kinds;

use std::cell::LazyCell;

use super::Draft;
use super::arguments::{ParamArgs, Shorthand};
use super::ranges::AddressRanges;
use crate::catalog::kinds::ResourceKind;
use crate::catalog::{Component, ParameterType};
use crate::cli::ask;
use crate::error::{Error, Result};
use crate::inventory::Files;
use crate::names::Label;
use crate::platform::Layout;
use crate::render::{Blueprint, Resource};
use crate::resource::{EXTERNAL_NAME, Form, Provider, ProviderKind};
use crate::tree::{self, Tree};
use crate::{text, yaml};

/// Write a cloud resource's manifest, which is yours from then on
#[derive(clap::Args)]
pub struct Args {
    /// What to create: a provider's kind such as aws:sqs/Queue, one of your APIs, or a resource of the catalog
    #[arg(value_parser = kinds::AnyKind)]
    kind: Option<String>,

    /// Its name in Kubernetes
    name: Option<String>,

    /// Its environment [default: the only one]
    #[arg(long = "env", value_name = "NAME")]
    environment: Option<String>,

    /// A field's value, typed by the kind's schema; PATH may start at `forProvider`, `spec` or the top
    #[arg(long = "field", value_name = "PATH=VALUE")]
    fields: Vec<String>,

    /// The module's address, for terraform-remote
    #[arg(long, value_name = "URL")]
    module: Option<String>,

    /// Write its outputs to this Secret in the environment's namespace
    #[arg(long, value_name = "NAME")]
    connection_secret: Option<String>,

    /// An existing resource group, on Azure [default: a new one of the same name]
    #[arg(long, value_name = "NAME")]
    resource_group: Option<String>,

    /// A network's addresses, such as 10.20.0.0/16 [default: a /16 that no other network has]
    #[arg(long, value_name = "RANGE")]
    cidr: Option<String>,

    #[command(flatten)]
    params: ParamArgs,
}

pub fn add(mut args: Args, draft: &mut Draft) -> Result<String> {
    let blueprint = kinds::choose(args.kind.take(), draft)?;
    need_provider(&blueprint, draft)?;
    let name: Label = draft.text(args.name.take(), "NAME", "Its name")?;
    let environment = environment(args.environment.take(), draft)?;
    let mut resource = Resource::new(blueprint.clone(), &name, &environment);
    let secret = args.connection_secret.take().map(|name| ask::parse(&name, "--connection-secret"));
    resource.connection_secret = secret.transpose()?;

    let (fields, group) = (std::mem::take(&mut args.fields), args.resource_group.clone());
    match &blueprint {
        Blueprint::Catalog(kind) => give_arguments(&mut resource, kind, args, draft)?,
        _ => refuse_parameters(&args, &blueprint)?,
    }
    // Without fields, a catalog's manifest is as its author meant it.
    if !(fields.is_empty() && matches!(blueprint, Blueprint::Catalog(_))) {
        let mut form = fields::open(&resource, &fields, draft)?;
        if let Blueprint::Provider(kind) = blueprint {
            form = put_into_container(form, &resource, kind, group, draft)?;
        }
        let form = fields::complete(form, &resource, draft.asker)?;
        if matches!(blueprint, Blueprint::Provider(_)) {
            draft.advice.extend(notes_on(&form, &name, &fields));
        }
        resource.fields = form.finish()?;
    }
    draft.resources.push(resource);
    Ok(format!("Add the {blueprint} {name} to {environment}"))
}

fn need_provider(blueprint: &Blueprint, draft: &mut Draft) -> Result<()> {
    let flag = blueprint.to_string();
    match blueprint {
        Blueprint::Catalog(name) => {
            let ResourceKind { cloud, service, .. } = &draft.catalog.resources.get(name)?.facts;
            draft.need(*cloud, service.as_deref(), &flag)
        }
        Blueprint::Provider(kind) => match kind.provider {
            Provider::Cloud(cloud) => draft.need(cloud, kind.service, &flag),
            other => draft.need_provider(other.name(), &flag),
        },
        Blueprint::Api(_) => Ok(()),
    }
}

/// Gives a resource of the catalog its parameters, and adds the resources that it refers to.
fn give_arguments(
    resource: &mut Resource,
    kind: &Label,
    args: Args,
    draft: &mut Draft,
) -> Result<()> {
    let kind = draft.catalog.resources.get(kind)?;
    let shorthand = |flag, parameter, value| Shorthand { flag, parameter, value };
    let shorthands = [
        shorthand("--module", "module", args.module),
        shorthand("--resource-group", "resourceGroup", args.resource_group),
        shorthand("--cidr", "cidr", args.cidr),
    ];
    let given = args.params.gather(kind, &shorthands, draft.asker, |_| false)?;
    resource.arguments = given.into_iter().map(|it| (it.name, it.value)).collect();
    choose_ranges(resource, kind, draft)?;
    for (parameter, about) in &kind.about.parameters {
        let Some(other) = &about.references else { continue };
        if !resource.arguments.contains_key(&**parameter) && about.default.is_none() {
            add_namesake(resource, other, draft)?;
        }
    }
    let name = &resource.name;
    draft.advice.extend(kind.about.notice.iter().map(|notice| format!("{name}: {notice}")));
    Ok(())
}

/// Adds a resource of the catalog, with the name and the environment of another.
fn add_namesake(resource: &Resource, kind: &Label, draft: &mut Draft) -> Result<()> {
    let blueprint = Blueprint::Catalog(kind.clone());
    need_provider(&blueprint, draft)?;
    draft.resources.push(Resource::new(blueprint, &resource.name, &resource.environment));
    Ok(())
}

fn refuse_parameters(args: &Args, blueprint: &Blueprint) -> Result<()> {
    let flags = [
        ("--module", args.module.is_some()),
        ("--cidr", args.cidr.is_some()),
        ("--param", !args.params.is_empty()),
        (
            "--resource-group",
            args.resource_group.is_some() && matches!(blueprint, Blueprint::Api(_)),
        ),
    ];
    match flags.iter().find(|(_, is_given)| *is_given) {
        Some((flag, _)) => Err(no_parameter(flag, blueprint)),
        None => Ok(()),
    }
}

fn no_parameter(flag: &str, blueprint: &Blueprint) -> Error {
    Error::input(format!("{blueprint} has no such parameter"))
        .at_flag(flag)
        .hint("set its fields with --field PATH=VALUE")
}

/// Refers to the resource group that was `given`, or else to a new one.
fn put_into_container(
    form: Form,
    resource: &Resource,
    kind: ProviderKind,
    given: Option<String>,
    draft: &mut Draft,
) -> Result<Form> {
    const FLAG: &str = "--resource-group";
    let Some(container) = kind.container(form.schema()) else {
        return given.map_or(Ok(form), |_| Err(no_parameter(FLAG, &resource.blueprint)));
    };
    // What has no region of its own is a part of something else, and belongs into the group of that.
    let needs_one = form.open_references().contains(&container.field.as_str())
        && !kind.region_fields(form.schema()).is_empty();
    let name: Label = match given {
        Some(name) => ask::parse(&name, FLAG)?,
        None if needs_one => {
            add_namesake(resource, &container.resource, draft)?;
            resource.name.clone()
        }
        None => return Ok(form),
    };
    let name = resource.object_name(&name, draft.spec.crossplane.is_namespaced());
    form.with(&format!("{}Ref.name", container.field), &name)
}

/// What no schema can say of a provider's resource. `given` are its `--field`s.
fn notes_on(form: &Form, name: &str, given: &[String]) -> Vec<String> {
    let mut notes = Vec::new();
    let chosen = form.manifest().at("metadata.annotations").and_then(|it| it.get(EXTERNAL_NAME));
    let is_users = given.iter().any(|field| field.contains("external-name"));
    if let Some(chosen) = chosen.and_then(yaml::Node::text).filter(|_| !is_users) {
        notes.push(format!(
            "in the cloud {name} is named {chosen}: if that does not suit it, change its annotation {EXTERNAL_NAME} before you push"
        ));
    }
    let open = form.open_references();
    if !open.is_empty() {
        notes.push(format!(
            "{name} names no other resource by {}: the schema allows that, but the cloud may not",
            text::join_and(&open)
        ));
    }
    notes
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
