//! `planewright add api`

use super::{Draft, verb};
use crate::catalog::Cloud;
use crate::cli::ask;
use crate::error::Result;
use crate::names::{DnsName, Label, ModuleSource};
use crate::spec::Api;

/// Add an API of your own: a definition, a Composition and an example to copy
#[derive(Default, clap::Args)]
#[command(after_help = "Examples:
  planewright add api object-store --cloud aws --group platform.acme.example")]
pub struct Args {
    /// Its name: object-store gives the kind ObjectStore
    name: Option<String>,

    /// The cloud whose bucket backs it, or terraform for a module
    #[arg(long, ignore_case = true)]
    cloud: Option<Cloud>,

    /// Its API group, such as platform.acme.example
    #[arg(long)]
    group: Option<String>,

    /// The module's address, for --cloud terraform
    #[arg(long, value_name = "URL")]
    module: Option<String>,
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let asker = draft.asker;
    let name: Label =
        ask::text_or_ask(args.name.as_deref(), "NAME", asker, "API's name, such as object-store")?;
    let cloud =
        ask::given_or(args.cloud, "--cloud", asker, |asker| asker.choose_value("Backed by"))?;
    let group: DnsName = ask::text_or_ask(
        args.group.as_deref(),
        "--group",
        asker,
        "API group, such as platform.acme.example",
    )?;
    let module = (cloud == Cloud::Terraform || args.module.is_some())
        .then(|| {
            ask::text_or_ask::<ModuleSource>(
                args.module.as_deref(),
                "--module",
                asker,
                "The module's address",
            )
        })
        .transpose()?;
    let api = Api { cloud, group, module };
    draft.need(cloud, api.service(), "--cloud")?;
    draft.set(&format!("apis.{name}.cloud"), Some(cloud), "--cloud")?;
    draft.set(&format!("apis.{name}.group"), Some(api.group), "--group")?;
    draft.set(&format!("apis.{name}.module"), api.module, "--module")?;
    Ok(format!("{} the API {name}", verb(!draft.spec.apis.contains_key(&name))))
}
