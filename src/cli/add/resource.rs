//! `planewright add resource`

use super::Draft;
use crate::cli::ask;
use crate::error::{Error, Result};
use crate::render::{Resource, ResourceKind};
use crate::spec::names::Label;
use crate::spec::spelling;
use crate::text;

/// Write a cloud resource's manifest, which is yours from then on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planewright add resource aws-bucket logs --env dev
  planewright add resource aws-vpc main --env dev --connection-secret main-vpc")]
pub struct Args {
    #[arg(ignore_case = true)]
    kind: Option<ResourceKind>,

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
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let asker = draft.asker;
    let kind = ask::given_or(args.kind, "KIND", asker, |asker| asker.choose_value("Resource"))?;
    let (cloud, service) = kind.provider();
    draft.need(cloud, service, &spelling(&kind))?;
    let name: Label = ask::text_or_ask(args.name.as_deref(), "NAME", asker, "Its name")?;
    let environment = environment(args.environment, draft)?;

    let only_for = [
        ("--module", &args.module, ResourceKind::TerraformRemote),
        ("--resource-group", &args.resource_group, ResourceKind::AzureNetwork),
    ];
    if let Some((flag, _, owner)) =
        only_for.iter().find(|(_, value, owner)| value.is_some() && *owner != kind)
    {
        return Err(Error::input(format!("only {} takes this", spelling(owner)))
            .at_flag(*flag)
            .hint("leave it out"));
    }
    let mut resource = Resource::new(kind, name.clone(), environment.clone());
    resource.connection_secret =
        args.connection_secret.map(|it| ask::parse(&it, "--connection-secret")).transpose()?;
    resource.resource_group =
        args.resource_group.map(|it| ask::parse(&it, "--resource-group")).transpose()?;
    if kind == ResourceKind::TerraformRemote {
        resource.module = Some(ask::text_or_ask(
            args.module.as_deref(),
            "--module",
            asker,
            "The module's address",
        )?);
    }
    if kind == ResourceKind::AzureNetwork && resource.resource_group.is_none() {
        draft.resources.push(Resource::new(
            ResourceKind::AzureResourceGroup,
            name.clone(),
            environment.clone(),
        ));
    }
    draft.resources.push(resource);
    Ok(format!("the {} {name} to {environment}", spelling(&kind)))
}

fn environment(given: Option<String>, draft: &Draft) -> Result<Label> {
    let known: Vec<&Label> = draft.spec.environments.keys().collect();
    let only = known.first().filter(|_| known.len() == 1).map(ToString::to_string);
    let name = ask::given_or(given.or(only), "--env", draft.asker, |asker| {
        Ok(asker.choose("Environment", &known)?.to_string())
    })?;
    known.iter().find(|known| ****known == *name).map(|known| (*known).clone()).ok_or_else(|| {
        let hint = text::suggest(&name, known.iter().map(|known| &***known));
        Error::input(format!("there is no environment `{name}`")).at_flag("--env").hint(hint)
    })
}
