//! `planewright add resource`

use ipnet::Ipv4Net;

use super::Draft;
use super::ranges::{self, AddressRanges};
use crate::cli::ask;
use crate::error::{Error, Result};
use crate::inventory::Files;
use crate::names::{Label, ModuleSource};
use crate::render::{Resource, ResourceKind};
use crate::spec::layout::Layout;
use crate::spec::spelling;
use crate::tree::{self, Tree};
use crate::{text, yaml};

/// Write a cloud resource's manifest, which is yours from then on
#[derive(Default, clap::Args)]
#[command(after_help = "Examples:
  planewright add resource aws-bucket logs --env dev
  planewright add resource aws-vpc main --env dev --connection-secret main-vpc")]
pub struct Args {
    /// What to create
    #[arg(ignore_case = true)]
    kind: Option<ResourceKind>,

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
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let asker = draft.asker;
    let kind = ask::given_or(args.kind, "KIND", asker, |asker| asker.choose_value("Resource"))?;
    let (cloud, service) = kind.provider();
    draft.need(cloud, service, &spelling(&kind))?;
    let name: Label = ask::text_or_ask(args.name.as_deref(), "NAME", asker, "Its name")?;
    let environment = environment(args.environment, draft)?;

    let misplaced = [
        ("--module", &args.module, kind == ResourceKind::TerraformRemote, "terraform-remote"),
        (
            "--resource-group",
            &args.resource_group,
            kind == ResourceKind::AzureNetwork,
            "azure-network",
        ),
        ("--cidr", &args.cidr, kind.is_network(), "a network"),
    ];
    for (flag, value, is_taken, taker) in misplaced {
        if value.is_some() && !is_taken {
            let error = Error::input(format!("only {taker} takes this"));
            return Err(error.at_flag(flag).hint("leave it out"));
        }
    }
    let mut resource = Resource::new(kind, name.clone(), environment.clone());
    resource.connection_secret =
        args.connection_secret.map(|it| ask::parse(&it, "--connection-secret")).transpose()?;
    resource.resource_group =
        args.resource_group.map(|it| ask::parse(&it, "--resource-group")).transpose()?;
    if kind == ResourceKind::TerraformRemote {
        let module: ModuleSource =
            ask::text_or_ask(args.module.as_deref(), "--module", asker, "The module's address")?;
        module.check_fetchable().map_err(|error| error.at_flag("--module"))?;
        resource.module = Some(module);
    }
    if kind.is_network() {
        resource.cidr = Some(address_range(&resource, args.cidr.as_deref(), draft)?);
    }
    if kind == ResourceKind::AzureNetwork && resource.resource_group.is_none() {
        draft.resources.push(Resource::new(
            ResourceKind::AzureResourceGroup,
            name.clone(),
            environment.clone(),
        ));
    }
    draft.resources.push(resource);
    Ok(format!("Add the {} {name} to {environment}", spelling(&kind)))
}

fn address_range(network: &Resource, given: Option<&str>, draft: &mut Draft) -> Result<Ipv4Net> {
    let own_file = network.path(Layout::of(&draft.spec));
    let taken = AddressRanges::among(&Files::parse(&draft.project.files), &own_file);
    let Some(text) = given else { return taken.free(&own_file) };
    let prefix_lengths = if network.kind == ResourceKind::AwsVpc { 16..=28 } else { 8..=29 };
    let range = ranges::parse(text, prefix_lengths).map_err(|error| error.at_flag("--cidr"))?;
    draft.advice.extend(taken.overlap(range).map(|(other, file)| {
        format!("{range} overlaps {other} in {file}, so the two networks can never be peered")
    }));
    Ok(range)
}

/// Refuses an object that another file of its environment has, as the two would overwrite each other.
pub fn check_are_new(resources: &Tree, files: &Tree) -> Result<()> {
    for (path, content) in resources.iter().filter(|(path, _)| !files.contains_key(*path)) {
        let new = objects(content);
        for (other, content) in
            tree::under(files, tree::parent(path)).filter(|it| tree::is_yaml(it.0))
        {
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
    let names = known.iter().map(|known| -> &str { known });
    let (found, _) = draft.spec.environments.get_key_value(name.as_str()).ok_or_else(|| {
        let hint = text::suggest(&name, names);
        Error::input(format!("there is no environment `{name}`")).at_flag("--env").hint(hint)
    })?;
    Ok(found.clone())
}
